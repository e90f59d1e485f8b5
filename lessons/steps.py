"""The script of a lesson: what each step shows, allows and asks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from regression_geometry.lessons.handles import Changes

FREE_PLAY = "free"


@dataclass(frozen=True)
class Task:
    """Any state for which `goal(lesson)` holds solves it. `solution` is the one "Show me" gives."""

    goal: Callable[[Any], bool]
    solution: Mapping[str, Any]


@dataclass(frozen=True)
class Button:
    """A control that changes the state in one go: a preset, or a function of the lesson."""

    label: str
    changes: Mapping[str, Any] | Callable[[Any], Changes]


@dataclass(frozen=True)
class Step:
    """One screen of a lesson. Its words stand under `## … {#key}` in the lesson's Markdown.

    Steps share the free-play state, unless they have a `start` or a `task`: then they keep one of
    their own, beginning from the lesson's defaults overlaid with `start`.
    """

    key: str
    views: Sequence[str]
    cards: Sequence[str] = ()
    controls: Sequence[str] = ()
    """Names of parameters and buttons."""
    show: Sequence[str] = ()
    """Words that the lesson's drawing code can ask about, with `self.shows(word)`."""
    handles: Sequence[str] = ("*",)
    """Patterns for the handles that move. The others are drawn locked."""
    edits: Sequence[str] | None = None
    """The parameters that may change here; by default, all."""
    start: Mapping[str, Any] | None = None
    task: Task | None = None

    @property
    def state_key(self) -> str:
        return FREE_PLAY if self.start is None and self.task is None else self.key

    def unlocks(self, handle_name: str) -> bool:
        return "*" in self.handles or any(fnmatchcase(handle_name, p) for p in self.handles)
