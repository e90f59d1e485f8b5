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

_CHOICE = re.compile(r"^- \[([ x])\] (.+)\n((?:[ \t]+\S.*\n?)*)", re.MULTILINE)
_FENCE = re.compile(r"^```(python|r)\n(.*?)^```", re.MULTILINE | re.DOTALL)
_STEP_HEADING = re.compile(r"(.+?)\s*\{#([\w-]+)\}")
_TASK_PARTS = ("Predict", "Try", "Hint", "Solved")


class ProseError(ValueError):
    """A mistake in a lesson's Markdown, with its file and line."""

    def __init__(self, path: Path, line: int, problem: str) -> None:
        super().__init__(f"{path}, line {line}: {problem}")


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


@dataclass(frozen=True)
class Prose:
    title: str
    summary: str
    steps: Mapping[str, StepProse]
    code: Mapping[str, str]


@cache
def prose_of(lesson: type[Lesson]) -> Prose:
    path = Path(inspect.getfile(lesson)).with_suffix(".md")
    text = path.read_text(encoding="utf-8-sig") + "\n"
    (_, _, opening), *sections = _sections(text, "##", 1)
    title, _, summary = opening.strip().partition("\n")
    if not title.startswith("# "):
        raise ProseError(path, 1, "the file must begin with “# Title”")
    steps, code = {}, {}
    declared = {step.key: step for step in lesson.steps}
    for line, heading, body in sections:
        if heading == "Code":
            code = dict(_FENCE.findall(body))
            continue
        match = _STEP_HEADING.fullmatch(heading)
        if match is None or match[2] not in declared:
            keys = ", ".join(f"{{#{key}}}" for key in declared)
            raise ProseError(path, line, f"a step's heading must end with one of {keys}")
        steps[match[2]] = _step(path, line, match[1], body, declared[match[2]].task is not None)
    for key in declared.keys() - steps.keys():
        raise ProseError(path, text.count("\n"), f"the step “{key}” has no “## … {{#{key}}}”")
    return Prose(title[2:].strip(), summary.strip(), steps, code)


def _step(path: Path, line: int, heading: str, body: str, is_task: bool) -> StepProse:
    (_, _, text), *sections = _sections(body, "###", line + 1)
    parts = {}
    for part_line, name, part in sections:
        if name not in _TASK_PARTS:
            raise ProseError(path, part_line, f"“{name}” is not one of {', '.join(_TASK_PARTS)}")
        parts[name] = part
    for name in _TASK_PARTS if is_task else ():
        if name not in parts:
            raise ProseError(path, line, f"this task has no “### {name}”")
    predict = parts.get("Predict", "")
    choices = [
        Choice(words.strip(), mark == "x", " ".join(explanation.split()))
        for mark, words, explanation in _CHOICE.findall(predict)
    ]
    if predict and (
        sum(choice.right for choice in choices) != 1 or not all(c.explanation for c in choices)
    ):
        raise ProseError(
            path, line, "a prediction needs one “- [x]” choice, and an explanation under each"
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
