"""Assignment links and result files, as the homework pages write them."""

import base64
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from regression_geometry.lessons.refusal import Refusal

FORMAT = "regression-geometry-result"
VERSION = 1
LARGEST_FILE = 1_000_000
LONGEST_NAME = 200
LONGEST_SENTENCE = 1000

_DAMAGED = "damaged: parts of it are missing or changed"
_NEWER = "made by a newer release of Regression Geometry"


class TaskName(NamedTuple):
    lesson: str
    step: str

    def __str__(self) -> str:
        return f"{self.lesson}/{self.step}"


@dataclass(frozen=True)
class Assignment:
    id: str
    tasks: tuple[TaskName, ...]
    title: str = field(compare=False)


@dataclass(frozen=True)
class Answer:
    prediction: int | None = None
    state: object = None
    """Unchecked: only the lesson knows what a state of its own may be."""
    sentence: str = ""


@dataclass(frozen=True)
class Result:
    name: str
    browser: str
    """A random mark of the browser that wrote the file, the same for each of its downloads."""
    saved: datetime
    assignment: Assignment
    answers: Mapping[TaskName, Answer]


def read_result(path: Path) -> Result:
    """Raises a `Refusal` that gives the reason, if this is no result file that can be graded."""
    match _json_in(path):
        case {"format": kind, "version": int(version)} if kind == FORMAT and version > VERSION:
            raise Refusal(_NEWER)
        case {
            "format": kind,
            "version": 1,
            "name": str(name),
            "browser": str(browser),
            "saved": str(saved),
            "assignment": assignment,
            "answers": list(entries),
        } if kind == FORMAT:
            if not 0 < len(name.strip()) <= LONGEST_NAME:
                raise Refusal(f"damaged: the name must have 1 to {LONGEST_NAME} characters")
            assigned, answers = _assignment(assignment), dict(map(_answer, entries))
            if len(answers) != len(entries) or answers.keys() != set(assigned.tasks):
                raise Refusal("damaged: its answers are not one for each of its tasks")
            return Result(name.strip(), browser, _time(saved), assigned, answers)
        case {"format": kind} if kind == FORMAT:
            raise Refusal(_DAMAGED)
    raise Refusal("not a result file")


def assignment_in(link: str) -> Assignment:
    found = re.search(r"[#&]assignment=([\w-]+)", link, re.ASCII)
    try:
        return _assignment(json.loads(base64.urlsafe_b64decode(found[1] + "==") if found else ""))
    except (ValueError, RecursionError):
        raise Refusal(
            "That is not a whole assignment link. Copy all of it, and put it in quotes."
        ) from None


def _json_in(path: Path) -> object:
    try:
        with path.open("rb") as stream:
            contents = stream.read(LARGEST_FILE + 1)
    except OSError as error:
        raise Refusal(f"cannot be read: {error.strerror}") from None
    if path.suffix.lower() == ".zip":
        raise Refusal("a zip archive: unpack it into this folder")
    if len(contents) > LARGEST_FILE:
        raise Refusal(f"not a result file: it is larger than {LARGEST_FILE // 10**6} MB")
    if not contents.strip():
        raise Refusal("empty")
    try:
        return json.loads(contents)
    except UnicodeDecodeError:
        problem = "saved again in an encoding other than UTF-8"
    except (ValueError, RecursionError):
        problem = "cut short or edited"
    ours = FORMAT.encode() in contents
    raise Refusal(f"damaged: {problem}" if ours else "not a result file")


def _assignment(document: object) -> Assignment:
    match document:
        case {"version": int(version)} if version > VERSION:
            raise Refusal(_NEWER)
        case {"version": 1, "id": str(key), "title": str(title), "tasks": [_, *_] as listed}:
            tasks = tuple(map(_task_name, listed))
            if len(set(tasks)) == len(tasks):
                return Assignment(key, tasks, title)
    raise Refusal(_DAMAGED)


def _task_name(entry: object) -> TaskName:
    match entry:
        case [str(lesson), str(step)]:
            return TaskName(lesson, step)
    raise Refusal(_DAMAGED)


def _answer(entry: object) -> tuple[TaskName, Answer]:
    match entry:
        case {
            "lesson": str(lesson),
            "step": str(step),
            "prediction": int() | None as prediction,
            "state": state,
            "sentence": str(sentence),
        } if not isinstance(prediction, bool):
            if len(sentence) > LONGEST_SENTENCE:
                raise Refusal(f"damaged: a sentence has over {LONGEST_SENTENCE} characters")
            return TaskName(lesson, step), Answer(prediction, state, sentence.strip())
    raise Refusal(_DAMAGED)


def _time(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text)
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise Refusal("damaged: the time at which it was saved cannot be read") from None
