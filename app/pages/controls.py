"""Which control each of a lesson's parameters and buttons gets on the page."""

from dataclasses import dataclass

import param

from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.state import bounds_of


@dataclass(frozen=True)
class Control:
    name: str
    kind: str
    label: str
    bounds: tuple[float, float] = (0, 0)
    step: float = 0


def controls_of(lesson: type[Lesson]) -> list[Control]:
    names = dict.fromkeys(name for step in lesson.steps for name in step.controls)
    return [_control(lesson, name) for name in names]


def _control(lesson: type[Lesson], name: str) -> Control:
    if name in lesson.buttons:
        return Control(name, "button", lesson.buttons[name].label)
    parameter = lesson.parameters()[name]
    label, soft = parameter.label, getattr(parameter, "softbounds", None)
    match parameter:
        case param.Boolean():
            kind = "switch"
        case param.ListSelector():
            kind = "several"
        case param.Selector() if 0 < len(parameter.objects) <= 4:
            kind = "one"
        case param.Selector():
            kind = "list"
        case param.Number():
            low, high = soft or bounds_of(parameter)
            step = parameter.step or (1 if isinstance(parameter, param.Integer) else 0.01)
            return Control(name, "slider", label, (low, high), step)
        case _:
            raise TypeError(f"{lesson.slug}: no control suits the parameter {name!r}")
    return Control(name, kind, label)
