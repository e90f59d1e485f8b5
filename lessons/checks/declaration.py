"""What can be wrong with a lesson's declaration, before any of it runs."""

import re
from collections.abc import Collection, Mapping, Sequence

import param

from regression_geometry.lessons import catalogue
from regression_geometry.lessons.checks.places import in_python
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.refusal import Refusal, quoted
from regression_geometry.lessons.state import checked
from regression_geometry.lessons.steps import FREE_PLAY, Button, Step, Task
from regression_geometry.lessons.views import Card, Plot, Stage

_SLUG = re.compile(r"(?=.{1,40}\Z)[a-z0-9]+(-[a-z0-9]+)*")
_NAME = re.compile(r"[A-Za-z][\w-]*", re.ASCII)
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")
_PANELS: dict[str, tuple[type, ...]] = {
    "views": (Plot, Stage, Card),
    "cards": (Card,),
    "buttons": (Button,),
}


def check_declaration(lesson: type[Lesson], taken: Collection[str]) -> None:
    """`taken` holds the slugs of lessons that are being added with this one."""
    _check_slug(lesson, taken)
    _check_parameters(lesson)
    _check_panels(lesson)
    steps = getattr(lesson, "steps", None)
    if not (isinstance(steps, Sequence) and steps and all(isinstance(s, Step) for s in steps)):
        raise in_python(lesson, "steps", problem="“steps” must be a list of at least one Step(…)")
    for index, step in enumerate(steps):
        _check_step(lesson, step, [earlier.key for earlier in steps[:index]])
    figures = [
        name for step in steps for name in step.views if not isinstance(lesson.views[name], Card)
    ]
    if not set(figures) & set(steps[0].views):
        raise in_python(lesson, "steps", problem="the first step must show a Plot or a Stage")
    if lesson.cover and lesson.cover not in figures:
        raise in_python(lesson, "cover", problem="“cover” must name a figure that a step shows")


def _check_slug(lesson: type[Lesson], taken: Collection[str]) -> None:
    slug = getattr(lesson, "slug", None)
    if not isinstance(slug, str) or not _SLUG.fullmatch(slug):
        problem = 'a lesson needs a slug such as "my-lesson": up to 40 of a-z, 0-9 and hyphens'
        raise in_python(lesson, "slug", problem=problem)
    if catalogue.is_taken(slug) or slug in taken or _WINDOWS_DEVICE.fullmatch(slug):
        raise in_python(lesson, "slug", problem=f"the slug “{slug}” is taken; choose another")


def _check_parameters(lesson: type[Lesson]) -> None:
    for name, parameter in lesson.parameters().items():
        if name in ("step", "memory", "held_view") or hasattr(Lesson, name):
            raise in_python(lesson, name, problem=f"every lesson has a “{name}”; rename this one")
        try:
            checked(parameter, parameter.default)
        except Refusal as refusal:
            raise in_python(lesson, name, problem=str(refusal)) from None


def _check_panels(lesson: type[Lesson]) -> None:
    for member, kinds in _PANELS.items():
        panels = getattr(lesson, member, None)
        wanted = " or ".join(f"{kind.__name__}(…)" for kind in kinds)
        if not isinstance(panels, Mapping):
            raise in_python(lesson, member, problem=f"“{member}” must be a dictionary of {wanted}")
        for name, panel in panels.items():
            if not isinstance(name, str) or not _NAME.fullmatch(name):
                problem = f"{quoted(name)} must be a name of letters, digits, “-” and “_”"
            elif not isinstance(panel, kinds):
                problem = f"“{name}” must be a {wanted}"
            elif isinstance(panel, Card) and not _is_list_of_text(panel.lines):
                problem = f"the lines of “{name}” must be a list of strings"
            elif isinstance(panel, Plot | Stage) and not hasattr(lesson, f"draw_{name}"):
                problem = f"the view “{name}” needs a method draw_{name}(self)"
            else:
                continue
            raise in_python(lesson, member, name, problem=problem)


def _check_step(lesson: type[Lesson], step: Step, earlier_keys: Sequence[str]) -> None:
    def refuse(problem: str, *texts: object) -> Exception:
        problem = f"in the step {quoted(step.key)}, {problem}"
        return in_python(lesson, "steps", step.key, *texts, problem=problem)

    if not isinstance(step.key, str) or not _NAME.fullmatch(step.key):
        raise refuse("the key must be a name of letters, digits, “-” and “_”")
    if step.key in earlier_keys or (step.key == FREE_PLAY and (step.task or step.start)):
        raise refuse("the key is taken; choose another")
    for field in ("views", "cards", "controls", "show", "handles", "edits"):
        value = getattr(step, field)
        if not _is_list_of_text(value) and not (field == "edits" and value is None):
            raise refuse(f'“{field}” must be a list of names, such as ["data"]')
    if step.task and not (
        isinstance(step.task, Task)
        and callable(step.task.goal)
        and isinstance(step.task.solution, Mapping)
    ):
        raise refuse("“task” must be Task(a function of the lesson, a dictionary that solves it)")
    if not isinstance(step.start or {}, Mapping):
        raise refuse("“start” must be a dictionary of parameters")
    parameters = lesson.parameters()
    controls = [
        name
        for name, parameter in parameters.items()
        if isinstance(parameter, param.Boolean | param.Selector | param.Number)
    ]
    for kind, names, known in (
        ("views", step.views, list(lesson.views)),
        ("cards", step.cards, list(lesson.cards)),
        ("buttons, switches, selectors or numbers", step.controls, [*lesson.buttons, *controls]),
        ("parameters", step.edits or (), list(parameters)),
        ("parameters", step.start or (), list(parameters)),
        ("parameters", step.task.solution if step.task else (), list(parameters)),
    ):
        for name in names:
            if name not in known:
                listed = ", ".join(known) or "it has none"
                raise refuse(f"{quoted(name)} is not among the lesson's {kind} ({listed})", name)


def _is_list_of_text(value: object) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(item, str) for item in value)
