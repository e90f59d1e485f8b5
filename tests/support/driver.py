"""Driving a lesson's engine with only what its page offers."""

import importlib.util
from functools import cache
from pathlib import Path

import numpy as np

from regression_geometry.lessons import catalogue
from regression_geometry.lessons.engine.engine import Engine

SLUGS = catalogue.slugs()
STEPS = [(slug, step.key) for slug in SLUGS for step in catalogue.lesson_class(slug).steps]
TASKS = [(slug, key) for slug, key in STEPS if catalogue.lesson_class(slug).find_step(key).task]


@cache
def script(slug):
    """What the shared tests need to know about one lesson, from tests/lessons/scripts/.

    - `ROUTES`: for each task, a function that solves it with a driver's drag, set and press;
    - `check_identities(driver)`: asserts what must hold in every state, from the readouts;
    - optionally `code_agrees(name, printed, readouts)`, where rounding or simulation makes equality
      the wrong test (None for all other names), and `ROUNDING`, the readouts that show rounding.
    """
    path = Path(__file__).parents[1] / "lessons" / "scripts" / f"{slug.replace('-', '_')}.py"
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


class Driver:
    def __init__(self, slug, step=None, **values):
        """`values` puts the lesson straight into a state, as a link would."""
        kind = catalogue.lesson_class(slug)
        start = kind.find_step(step) if step else kind.steps[0]
        states = {start.state_key: values}
        self.engine = Engine(
            kind, {"version": 1, "lesson": slug, "step": start.key, "states": states}
        )

    @property
    def lesson(self):
        return self.engine.lesson

    @property
    def frame(self):
        return self.engine.frame

    @property
    def readouts(self):
        """The full value of each numeric readout; None where it is undefined."""
        return {name: r[2] for name, r in self.frame["readouts"].items() if r[0] == "number"}

    def text(self, name):
        readout = self.frame["readouts"][name]
        return "".join(span[0] for span in readout[1]) if readout[0] == "formula" else readout[1]

    def column(self, name):
        return np.array([self.readouts[f"{name}-{row}"] for row in self.frame["table"]["rows"]])

    def handle(self, name):
        return self.engine.handle(name)

    def free_handles(self):
        views = self.frame["views"].values()
        return [name for view in views for name, h in view["handles"].items() if not h["locked"]]

    def act(self, do, **fields):
        return self.engine.act({"do": do, **fields})

    def hold(self, name, *values):
        """Move a handle to these values of its own, without letting go."""
        self.act("move", handle=name, to=self.handle(name).position(values).tolist())

    def drag(self, name, *values):
        """Drag a handle to these values of its own, and let it snap."""
        self.act("drop", handle=name, to=self.handle(name).position(values).tolist())

    def set(self, name, value):
        assert name in self.lesson.step.controls, f"this step has no control {name}"
        self.act("set", name=name, value=value)

    def press(self, name):
        assert name in self.lesson.step.controls, f"this step has no button {name}"
        self.act("press", name=name)
