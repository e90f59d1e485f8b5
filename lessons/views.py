"""The panels that a lesson declares, and the drawing that fills a figure for one frame."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from numpy.typing import ArrayLike

from regression_geometry.lessons.handles import Changes, Handle
from regression_geometry.lessons.marks import Mark

ALWAYS = "always true"
ASSUMED = "needs assumptions"

CAMERAS = {
    "home": "Home",
    "edge": "Edge-on",
    "above": "From above",
    "triangle": "Face the triangle",
}


@dataclass(frozen=True)
class Plot:
    """A Bokeh chart with axes, filled by the lesson's `draw_NAME()`.

    `caption` is a line under it, in the notation of a card. With `equal`, a unit is as long across
    as up. `named_ticks` lists the axes ("x", "y", "xy") whose ticks the drawing supplies.
    """

    title: str = "Data space"
    subtitle: str = "a point per observation"
    x: str = "x"
    y: str = "y"
    caption: str = ""
    equal: bool = False
    named_ticks: Literal["", "x", "y", "xy"] = ""


@dataclass(frozen=True)
class Stage:
    """An orthographic view of three dimensions, filled by the lesson's `draw_NAME()`.

    The first two axes are the floor. A stage with no `cameras` is flat: it faces the plane of the
    first and third axes and does not orbit. `mirrored` puts the second axis in front of the first.
    """

    title: str = "Vector space"
    subtitle: str = "an arrow per variable"
    caption: str = ""
    cameras: Mapping[str, str] = field(default_factory=lambda: CAMERAS)
    mirrored: bool = True


@dataclass(frozen=True)
class Card:
    """Live statements. Each line is Markdown with `$formulas$` and `{readouts}`.

    A card stands in the strip under the figures or, if listed among a lesson's views, beside them.
    """

    title: str
    lines: Sequence[str]
    subtitle: str = ALWAYS


View = Plot | Stage | Card


class Box(NamedTuple):
    """The part of the plane that a plot shows."""

    left: float
    right: float
    bottom: float
    top: float


@dataclass(slots=True)
class Drawing:
    """One figure in one frame. While a handle is held, `box`, `keep` and `cameras` stand still."""

    marks: list[Mark]
    handles: list[Handle] = field(default_factory=list)
    description: str = ""
    """What the figure shows, in words and with its numbers, for those who cannot see it."""

    box: Box | None = None
    axis_labels: tuple[str, str] | None = None
    ticks: Mapping[str, Sequence[tuple[float, str]]] | None = None
    tap: Callable[[Sequence[float], Sequence[float]], Changes] | None = None
    """What a tap on a plot's background does, given the point and the pixels per unit."""

    keep: ArrayLike | None = None
    """The points that a stage's camera keeps in view."""
    cameras: Mapping[str, tuple[float, float]] | None = None
    """Per camera: the floor direction laid across the screen, and the elevation, in degrees."""
