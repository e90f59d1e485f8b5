"""Rechecks one answer with the lesson's own engine. A file holds no score to trust."""

import re
from dataclasses import dataclass

from regression_geometry.app.homework.results import Answer, TaskName
from regression_geometry.lessons import catalogue
from regression_geometry.lessons.engine.work import entered, solves
from regression_geometry.lessons.formula import TONES
from regression_geometry.lessons.prose import prose_of
from regression_geometry.lessons.refusal import Refusal, quoted

_NOTATION = re.compile(rf"[$*]|\[([^\]]*)\]\((?:{'|'.join(TONES)}|\w+:[\w-]+)\)")


@dataclass(frozen=True)
class Mark:
    solved: bool
    prediction: str
    predicted_right: bool | None
    problems: list[str]


class Marker:
    """Marks answers to one task."""

    def __init__(self, task: TaskName) -> None:
        if task.lesson not in catalogue.slugs():
            raise Refusal(
                f"The assignment uses the lesson {quoted(task.lesson, 40)}, which is not in the "
                "course. If it is one of your own, add --lessons DIR."
            )
        self.lesson = catalogue.lesson_class(task.lesson)
        steps = {step.key: step for step in self.lesson.steps if step.task}
        if task.step not in steps:
            raise Refusal(f"The lesson “{task.lesson}” has no task {quoted(task.step, 40)}.")
        self.step = steps[task.step]
        self.choices = prose_of(self.lesson).steps[task.step].choices

    def mark(self, answer: Answer) -> Mark:
        solved, problems = False, []
        try:
            solved = answer.state is not None and solves(
                entered(self.lesson, self.step, answer.state)
            )
        except Refusal as refusal:
            problems.append(f"its state is not a possible one. {refusal}")
        except Exception as error:
            # One student's state must not cost the class its gradebook.
            problems.append(f"the lesson failed on its state ({type(error).__name__})")
        if answer.prediction is None:
            return Mark(solved, "", None, problems)
        if not 0 <= answer.prediction < len(self.choices):
            return Mark(solved, "", None, [*problems, "its prediction is not one of the choices"])
        choice = self.choices[answer.prediction]
        return Mark(solved, _NOTATION.sub(r"\1", choice.text), choice.right, problems)


def can_mark(task: TaskName) -> bool:
    try:
        Marker(task)
    except Refusal:
        return False
    return True
