"""What the instructor has decided. Their browser keeps it, and sends it whenever it connects."""

from dataclasses import dataclass
from typing import Any

from regression_geometry.app.classroom.answers import are_numbers
from regression_geometry.lessons.catalogue import lesson_class
from regression_geometry.lessons.engine.engine import NOT_UNDERSTOOD
from regression_geometry.lessons.refusal import Refusal


@dataclass(frozen=True)
class Plan:
    lesson: str
    step: str
    following: bool
    holding: bool
    """Whether phones keep a prediction's answer back until it is revealed."""
    revealed: dict[str, list[str]]
    """Steps, by lesson."""
    sent: dict[str, Any] | None
    """The state that everyone was last sent to: an "id", and the "work"."""
    box: list[float] | None
    """The edges of the instructor's scatterplot, for the dashboard; and its points."""
    points: list[list[float]]

    @classmethod
    def from_json(cls, document: object) -> "Plan":
        match document:
            case {
                "lesson": str(lesson),
                "step": str(step),
                "following": bool(following),
                "holding": bool(holding),
                "revealed": dict(revealed),
                "sent": None | {"id": int(), "work": {"lesson": str()}} as sent,
                "box": box,
                "points": list(points),
            } if (
                all(map(_are_words, revealed.values()))
                and (box is None or are_numbers(box, 4))
                and all(are_numbers(point, 2) for point in points)
            ):
                lesson_class(lesson).find_step(step)
                return cls(lesson, step, following, holding, revealed, sent, box, points)
        raise Refusal(NOT_UNDERSTOOD)


def _are_words(values: object) -> bool:
    return isinstance(values, list) and all(isinstance(value, str) for value in values)
