"""A student's work on one lesson, as links and the browser store it."""

from dataclasses import dataclass, field
from typing import Any

from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.refusal import Refusal
from regression_geometry.lessons.steps import Step

VERSION = 1


@dataclass
class Work:
    """The current step, and the state of free play and of each step that keeps its own."""

    lesson: type[Lesson]
    step: Step
    states: dict[str, dict[str, Any]] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return {
            "version": VERSION,
            "lesson": self.lesson.slug,
            "step": self.step.key,
            "states": dict(self.states),
        }

    @classmethod
    def from_json(cls, lesson: type[Lesson], document: object) -> "Work":
        """Read stored work, refusing it whole if any part of it is wrong."""
        match document:
            case {"version": int(version)} if version > VERSION:
                raise Refusal("It was saved by a newer release of Regression Geometry.")
            case {"version": 1, "lesson": slug} if slug != lesson.slug:
                raise Refusal("It belongs to another lesson.")
            case {"version": 1, "lesson": _, "step": key, "states": dict(states)}:
                steps = {step.state_key: step for step in lesson.steps}
                if states.keys() <= steps.keys():
                    states = {k: entered(lesson, steps[k], v).values() for k, v in states.items()}
                    return cls(lesson, lesson.find_step(key), states)
        raise Refusal("It is damaged or incomplete.")


def entered(lesson_class: type[Lesson], step: Step, values: object) -> Lesson:
    """A lesson at `step` in the stored state `values`."""
    if not isinstance(values, dict):
        raise Refusal("It is damaged or incomplete.")
    lesson = lesson_class()
    lesson.enter(step, values)
    return lesson


def solves(lesson: Lesson) -> bool:
    """Whether the state meets its step's task, having changed only what the task allows."""
    step = lesson.step
    if step.task is None:
        return False
    start = lesson.start_of(step)
    changed = [name for name, value in lesson.values().items() if value != start[name]]
    return all(map(lesson.may_edit, changed)) and bool(step.task.goal(lesson))
