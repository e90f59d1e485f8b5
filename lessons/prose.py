"""A lesson's Markdown file, cut into the parts that the page needs.

# Title, then a sentence for the home page
## A step's heading {#key}, then its text
### Predict, then a question and choices: "- [x] right", "- [ ] wrong", each with its
    explanation indented beneath it
### Try, ### Hint and ### Solved, for a task
## Code, then a ```python and an ```r block
"""

import inspect
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.mistake import LessonMistake

_CHOICE = re.compile(r"^- \[([ xX])\] (.+)\n((?:[ \t]+\S.*\n?)*)", re.MULTILINE)
_FENCE = re.compile(r"^```(python|r)\n(.*?)^```", re.MULTILINE | re.DOTALL)
_STEP_HEADING = re.compile(r"(.+?)\s*\{#([\w-]+)\}")
_TASK_PARTS = ("Predict", "Try", "Hint", "Solved")


@dataclass(frozen=True)
class Choice:
    text: str
    right: bool
    explanation: str


@dataclass(frozen=True)
class StepProse:
    heading: str
    text: str
    question: str = ""
    choices: Sequence[Choice] = ()
    goal: str = ""
    hint: str = ""
    solved: str = ""

    def texts(self) -> list[str]:
        choices = [text for choice in self.choices for text in (choice.text, choice.explanation)]
        return [self.heading, self.text, self.question, *choices, self.goal, self.hint, self.solved]


@dataclass(frozen=True)
class Prose:
    title: str
    summary: str
    steps: Mapping[str, StepProse]
    code: Mapping[str, str]


def prose_path(lesson: type[Lesson]) -> Path:
    return Path(inspect.getfile(lesson)).with_suffix(".md")


@cache
def prose_of(lesson: type[Lesson]) -> Prose:
    path = prose_path(lesson)
    text = _read(path)
    (_, _, opening), *sections = _sections(text, "##", 1)
    title, _, summary = opening.strip().partition("\n")
    if not title.startswith("# "):
        raise LessonMistake(path, 1, "the file must begin with “# Title”")
    steps, code = {}, {}
    declared = {step.key: step for step in lesson.steps}
    for line, heading, body in sections:
        if heading == "Code":
            code = dict(_FENCE.findall(body))
            continue
        match = _STEP_HEADING.fullmatch(heading)
        if match is None or match[2] not in declared:
            keys = ", ".join(f"{{#{key}}}" for key in declared)
            raise LessonMistake(path, line, f"a step's heading must end with one of {keys}")
        if match[2] in steps:
            raise LessonMistake(path, line, f"{{#{match[2]}}} already has a heading above")
        steps[match[2]] = _step(path, line, match[1], body, declared[match[2]].task is not None)
    for key in declared.keys() - steps.keys():
        raise LessonMistake(
            path, text.rstrip().count("\n") + 1, f"the step “{key}” has no “## … {{#{key}}}”"
        )
    return Prose(title[2:].strip(), summary.strip(), steps, code)


def _read(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig") + "\n"
    except OSError as error:
        raise LessonMistake(path, 0, f"the lesson's words belong here ({error.strerror})") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise LessonMistake(path, line, "save this file as UTF-8") from None
    fences = [at for at, line in enumerate(text.split("\n"), 1) if line.startswith("```")]
    if len(fences) % 2:
        raise LessonMistake(path, fences[-1], "this ``` is never closed")
    return text


def _step(path: Path, line: int, heading: str, body: str, is_task: bool) -> StepProse:
    (_, _, text), *sections = _sections(body, "###", line + 1)
    parts, lines = {}, {}
    for part_line, name, part in sections:
        if name not in _TASK_PARTS:
            raise LessonMistake(path, part_line, f"“{name}” is not one of {', '.join(_TASK_PARTS)}")
        parts[name], lines[name] = part, part_line
    for name in _TASK_PARTS if is_task else ():
        if name not in parts:
            raise LessonMistake(path, line, f"this task has no “### {name}”")
    predict = parts.get("Predict", "")
    choices = [
        Choice(words.strip(), mark != " ", " ".join(explanation.split()))
        for mark, words, explanation in _CHOICE.findall(predict)
    ]
    if predict and (
        sum(choice.right for choice in choices) != 1 or not all(c.explanation for c in choices)
    ):
        raise LessonMistake(
            path,
            lines["Predict"],
            "a prediction needs one “- [x]” choice, and an explanation under each",
        )
    goal, hint, solved = (parts.get(name, "").strip() for name in _TASK_PARTS[1:])
    question = _CHOICE.sub("", predict).strip()
    return StepProse(heading, text.strip(), question, choices, goal, hint, solved)


def _sections(text: str, marker: str, first_line: int) -> Iterator[tuple[int, str, str]]:
    """(line, heading, body) for the text before the first heading, then for each heading."""
    start, heading, body, fenced = first_line, "", "", False
    for number, line in enumerate(text.splitlines(keepends=True), first_line):
        fenced ^= line.startswith("```")
        if not fenced and line.startswith(marker + " "):
            yield start, heading, body
            start, heading, body = number, line[len(marker) :].strip(), ""
        else:
            body += line
    yield start, heading, body
