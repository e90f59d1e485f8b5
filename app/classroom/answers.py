"""What a class has voted, solved and fitted in one lesson."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

from regression_geometry.lessons.engine.engine import NOT_UNDERSTOOD
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.prose import prose_of
from regression_geometry.lessons.refusal import Refusal

LINE_KINDS = ("fitted", "own")


class Answers:
    """Everything is kept by student, so a report that comes twice counts once."""

    def __init__(self, lesson: type[Lesson]) -> None:
        self.lesson = lesson
        self.prose = prose_of(lesson)
        self.students: set[str] = set()
        self.votes: dict[str, dict[str, int]] = {
            key: {} for key, words in self.prose.steps.items() if words.choices
        }
        self.solvers: dict[str, set[str]] = {step.key: set() for step in lesson.steps if step.task}
        self.box: list[float] | None = None
        self.points: list[list[float]] = []
        """With `box`, the instructor's latest scatterplot: the backdrop for the lines."""
        self.lines: dict[str, dict[str, list[float]]] = {kind: {} for kind in LINE_KINDS}

    def record(self, student: str, report: Mapping[str, Any], closed: Collection[str]) -> None:
        """Steps that the lesson does not have are passed over: a browser may remember old ones."""
        match report:
            case {"votes": dict(votes), "solved": list(solved), "lines": dict(lines)}:
                self.students.add(student)
            case _:
                raise Refusal(NOT_UNDERSTOOD)
        for step, cast in self.votes.items():
            choice = votes.get(step)
            offered = type(choice) is int and 0 <= choice < len(self.prose.steps[step].choices)
            if offered and not (step in closed and student in cast):
                cast[student] = votes[step]
        for step, solvers in self.solvers.items():
            if step in solved:
                solvers.add(student)
        for kind, drawn in self.lines.items():
            if are_numbers(lines.get(kind), 2):
                drawn[student] = lines[kind]
            else:
                drawn.pop(student, None)

    def tally(self, step: str) -> list[int]:
        counts = Counter(self.votes[step].values())
        return [counts[choice] for choice in range(len(self.prose.steps[step].choices))]


def are_numbers(values: object, count: int) -> bool:
    return (
        isinstance(values, list)
        and len(values) == count
        and all(type(value) in (int, float) and abs(value) < 1e100 for value in values)
    )
