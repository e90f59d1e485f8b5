"""An instructor's plan for a lesson, worked out from its declaration and its prose."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from regression_geometry.app.pages.controls import controls_of
from regression_geometry.lessons.engine.engine import Engine
from regression_geometry.lessons.engine.frame import Frame
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.prose import StepProse, prose_of

_WORDS_A_MINUTE = 50
_MINUTES_TO_VOTE = 2
_MINUTES_TO_SOLVE = 2
_NUMBER_OR_SUBSCRIPT = re.compile(r"[0-9₀-₉]+")


@dataclass(frozen=True)
class PlannedStep:
    start: int
    end: int
    words: StepProse
    point: str
    """The step's opening paragraph and, if another one says what to do, that too."""
    handles: Sequence[str]
    controls: Sequence[str]


def plan_of(lesson: type[Lesson]) -> list[PlannedStep]:
    engine = Engine(lesson)
    labels = {control.name: control.label for control in controls_of(lesson)}
    planned: list[PlannedStep] = []
    for step in lesson.steps:
        opening = engine.act({"do": "step", "to": step.key})
        solved = engine.act({"do": "show"}) if step.task else opening
        words = _with_numbers(prose_of(lesson).steps[step.key], opening, solved)
        start = planned[-1].end if planned else 0
        handles = _free_handles(opening)
        earlier = [number for number, one in enumerate(planned, 1) if one.handles == handles]
        planned.append(
            PlannedStep(
                start,
                start + _minutes(words),
                words,
                _point(words.text),
                [f"as in step {earlier[0]}"] if earlier and len(handles) > 1 else handles,
                [labels[name] for name in step.controls],
            )
        )
    return planned


def _minutes(words: StepProse) -> int:
    """Time to talk the text through while dragging, then for the vote and the task."""
    talk = 1 + round(len(words.text.split()) / _WORDS_A_MINUTE)
    return talk + _MINUTES_TO_VOTE * bool(words.choices) + _MINUTES_TO_SOLVE * bool(words.goal)


def _point(text: str) -> str:
    # A paragraph that ends in a colon belongs with the next.
    first, *others = re.split(r"(?<![:\s])\s*\n\s*\n", text)
    later = [part for part in others if "**" in part][-1:] or others[-1:]
    gap = " " if later == others[:1] else " … "
    return re.sub(r"(?m)^- ", "", gap.join([first, *later]))


def _free_handles(frame: Frame) -> list[str]:
    """Their labels up to the first comma, with those that differ only in a number as one."""
    groups: dict[str, list[str]] = {}
    for view in frame["views"].values():
        for handle in view["handles"].values():
            if not handle["locked"]:
                label = handle["label"].partition(", ")[0]
                groups.setdefault(_NUMBER_OR_SUBSCRIPT.sub("", label), []).append(label)
    return [
        f"{first} to {alike[-1]}" if len(alike) > 1 else "; ".join([first, *alike])
        for first, *alike in map(dict.fromkeys, groups.values())
    ]


def _with_numbers(words: StepProse, opening: Frame, solved: Frame) -> StepProse:
    """Paper has no live readouts, so each is written as it stands when those words are read."""

    def filled(text: str, frame: Frame = opening) -> str:
        return re.sub(r"\{([\w-]+)\}", lambda match: _written(frame, match), text)

    return StepProse(
        filled(words.heading),
        filled(words.text),
        filled(words.question),
        [replace(c, text=filled(c.text), explanation=filled(c.explanation)) for c in words.choices],
        filled(words.goal),
        filled(words.hint),
        filled(words.solved, solved),
    )


def _written(frame: Frame, placeholder: re.Match[str]) -> str:
    match frame["readouts"].get(placeholder[1]):
        case ("number" | "text", text, *_):
            return str(text)
        case ("formula", spans):
            return "".join(span[0] for span in spans)
        case None:
            return placeholder[0]
    return "(see the screen)"
