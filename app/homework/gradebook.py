"""The gradebook: a row for each student, in order of name."""

from collections.abc import Sequence
from dataclasses import dataclass

from regression_geometry.app.homework.collection import Collection, person
from regression_geometry.app.homework.marking import Mark, Marker
from regression_geometry.app.homework.results import Result, TaskName
from regression_geometry.lessons.tables.writing import write_csv

_TOTALS = ("name", "solved", "tasks", "predictions right", "sentences")
_PER_TASK = ("solved", "prediction", "prediction right", "sentence")
_RECORD = ("saved (UTC)", "file", "notes")


@dataclass(frozen=True)
class Entry:
    file: str
    result: Result
    marks: dict[TaskName, Mark]
    notes: list[str]


def marked(found: Collection, tasks: Sequence[TaskName]) -> list[Entry]:
    markers = {task: Marker(task) for task in tasks}
    entries = []
    for file, result in sorted(found.results.items(), key=lambda item: person(item[1])):
        marks = {task: marker.mark(result.answers[task]) for task, marker in markers.items()}
        problems = [f"{task}: {problem}" for task in tasks for problem in marks[task].problems]
        entries.append(Entry(file, result, marks, found.notes.get(file, []) + problems))
    return entries


def gradebook(entries: Sequence[Entry], tasks: Sequence[TaskName]) -> bytes:
    per_task = [f"{task} {heading}" for task in tasks for heading in _PER_TASK]
    return write_csv([*_TOTALS, *per_task, *_RECORD], map(_row, entries))


def _row(entry: Entry) -> list[object]:
    result, marks = entry.result, entry.marks
    row: list[object] = [
        result.name,
        sum(mark.solved for mark in marks.values()),
        len(marks),
        sum(mark.predicted_right is True for mark in marks.values()),
        sum(bool(answer.sentence) for answer in result.answers.values()),
    ]
    for task, mark in marks.items():
        right = None if mark.predicted_right is None else int(mark.predicted_right)
        row += [int(mark.solved), mark.prediction, right, result.answers[task].sentence]
    return [*row, f"{result.saved:%Y-%m-%d %H:%M}", entry.file, "; ".join(entry.notes)]
