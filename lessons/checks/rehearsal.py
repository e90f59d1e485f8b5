"""Plays every step of a lesson as a student might, to find what only shows when it runs."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress

from regression_geometry.lessons import catalogue
from regression_geometry.lessons.checks.places import in_markdown, in_python
from regression_geometry.lessons.engine.conversation import to_json
from regression_geometry.lessons.engine.engine import Action, Engine
from regression_geometry.lessons.formula import TONES
from regression_geometry.lessons.handles import Handle
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.mistake import LessonMistake
from regression_geometry.lessons.prose import prose_of, prose_path
from regression_geometry.lessons.readouts import encode
from regression_geometry.lessons.refusal import Refusal
from regression_geometry.lessons.steps import Step
from regression_geometry.lessons.views import Card, Drawing, Plot

_READOUT = re.compile(r"(?<!\\)\{([\w-]+)\}")
_CODE_SPAN = re.compile(r"(`+).+?\1", re.DOTALL)


def rehearse(kind: type[Lesson], neighbours: Collection[str]) -> None:
    """`neighbours` holds the slugs of lessons that are being added with this one.

    A mistake that comes of an error has that error as its cause, which may know a better line.
    """
    prose_of(kind)
    for slug in re.findall(r"\]\(lesson:([^)]*)\)", prose_path(kind).read_text("utf-8-sig")):
        if slug not in (*catalogue.NUMBERED, *catalogue.EXTRAS, *catalogue.slugs(), *neighbours):
            raise in_markdown(kind, f"(lesson:{slug})", problem=f"there is no lesson “{slug}”")
    for step in kind.steps:
        with _blamed_on(kind, "steps", step.key, doing=f"in the step “{step.key}”"):
            lesson = kind()
            lesson.enter(step)
            _check_figures(lesson)
            _check_readouts(lesson)
            _check_code(lesson)
            _play(kind, step)


@contextmanager
def _blamed_on(kind: type[Lesson], member: str, *texts: str, doing: str) -> Iterator[None]:
    try:
        yield
    except LessonMistake:
        raise
    except Exception as error:
        cause = str(error) if isinstance(error, Refusal) else f"{type(error).__name__}: {error}"
        raise in_python(kind, member, *texts, problem=f"{doing}: {cause}") from error


def _check_figures(lesson: Lesson) -> None:
    kind = type(lesson)
    for name in lesson.step.views:
        view, method = kind.views[name], f"draw_{name}"
        if isinstance(view, Card):
            continue
        with _blamed_on(kind, method, doing=f"in {method}"):
            if problem := _fault_of(getattr(lesson, method)(), isinstance(view, Plot)):
                raise in_python(kind, method, problem=f"{method} {problem}")


def _fault_of(drawing: object, is_plot: bool) -> str:
    if not isinstance(drawing, Drawing):
        return "must return a Drawing, such as plot.drawing()"
    if (drawing.box if is_plot else drawing.keep) is None:
        return f"must give its Drawing a “{'box' if is_plot else 'keep'}”: the part to show"
    if not all(isinstance(mark, dict) for mark in drawing.marks):
        return "must list only marks, such as marks.line(…)"
    if not all(isinstance(handle, Handle) for handle in drawing.handles):
        return "must list only Handle(…) as its handles"
    for tone in [mark["tone"] for mark in drawing.marks] + [h.tone for h in drawing.handles]:
        if tone not in TONES:
            return f"uses the colour “{tone}”, which is not one of {', '.join(TONES)}"
    to_json(drawing.marks)
    return ""


def _check_readouts(lesson: Lesson) -> None:
    kind, step = type(lesson), lesson.step
    with _blamed_on(kind, "readouts", doing="readouts() must return a dictionary of readouts"):
        known = {name: encode(value) for name, value in lesson.readouts().items()}.keys()
    cells = tuple(f"{column.name}-" for column in lesson.table())

    def missing(*texts: str) -> Iterator[tuple[str, str]]:
        for name in _READOUT.findall(_CODE_SPAN.sub("", "\n".join(texts))):
            if name not in known and not name.startswith(cells):
                yield f"{{{name}}}", f"readouts() gives no “{name}” in the step “{step.key}”"

    for member in ("views", "cards"):
        for name in getattr(step, member):
            panel = getattr(kind, member)[name]
            lines = panel.lines if isinstance(panel, Card) else [panel.caption]
            for text, problem in missing(panel.title, panel.subtitle, *lines):
                raise in_python(kind, member, name, text, problem=problem)
    words = prose_of(kind).steps[step.key]
    for text, problem in missing(*words.texts()):
        raise in_markdown(kind, f"{{#{step.key}}}", text, problem=problem)


def _check_code(lesson: Lesson) -> None:
    kind, values = type(lesson), lesson.code_values()
    for name in re.findall(r"<<(\w+)>>", "".join(prose_of(kind).code.values())):
        if name not in values:
            problem = f"<<{name}>> is not a parameter, nor in code_values()"
            raise in_markdown(kind, "## Code", f"<<{name}>>", problem=problem)


def _play(kind: type[Lesson], step: Step) -> None:
    engine = Engine(kind)
    to_json(engine.act({"do": "step", "to": step.key}))
    if engine.frame["solved"]:
        problem = f"the task “{step.key}” is solved before the student does anything"
        raise in_python(kind, "steps", step.key, problem=problem)
    for action in list(_actions(engine)):
        # A lesson may turn an action down, as long as nothing breaks.
        with suppress(Refusal):
            to_json(engine.act(action))
        engine.act({"do": "reset"})
    if step.task and not engine.act({"do": "show"})["solved"]:
        problem = (
            f"the solution of the task “{step.key}” does not meet its goal, "
            "or changes a parameter that is not in its “edits”"
        )
        raise in_python(kind, "steps", step.key, problem=problem)


def _actions(engine: Engine) -> Iterator[Action]:
    """A nudge of each handle, a press of each button, and each setting of each control."""
    lesson = engine.lesson
    for drawing in engine.drawings.values():
        for handle in drawing.handles:
            yield {"do": "nudge", "handle": handle.name, "by": [1] * len(handle.values)}
    for name in lesson.step.controls:
        if name in lesson.buttons:
            yield {"do": "press", "name": name}
            continue
        control, parameter = engine.frame["controls"][name], lesson.parameters()[name]
        values = [value for value, _ in control.get("options", ())]
        if isinstance(control["value"], list):
            values = [[value] for value in values]
        ends = getattr(parameter, "softbounds", None) or getattr(parameter, "bounds", None)
        for value in values or ends or (False, True):
            yield {"do": "set", "name": name, "value": value}
