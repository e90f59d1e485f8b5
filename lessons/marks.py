"""What a view is made of: small plain values that the browser paints, in the order given.

Points have two coordinates in a plot and three on a stage. Sizes and widths are in pixels.
"""

from binascii import b2a_base64
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from regression_geometry.lessons.formula import Tone, spans

Mark = dict[str, Any]
Side = Literal["left", "right", "above", "below", "on"]


def packed(points: ArrayLike) -> str:
    """Coordinates as base64 of float64, which is exact and far quicker than JSON numbers."""
    return b2a_base64(np.asarray(points, "<f8").tobytes(), newline=False).decode()


def line(
    points: ArrayLike, tone: Tone, width: float = 3, *, dashed: bool = False, opacity: float = 1
) -> Mark:
    """A path through `points`. A row of NaN lifts the pen."""
    return {
        "kind": "line",
        "at": packed(points),
        "tone": tone,
        "width": width,
        "dashed": dashed,
        "opacity": opacity,
    }


def segments(
    starts: ArrayLike,
    ends: ArrayLike,
    tone: Tone,
    width: float = 3,
    *,
    dashed: bool = False,
    opacity: float = 1,
) -> Mark:
    """One straight piece from each start to its end."""
    count, dimensions = np.shape(ends)
    points = np.empty((count, 3, dimensions))
    points[:, 0], points[:, 1], points[:, 2] = starts, ends, np.nan
    return line(points, tone, width, dashed=dashed, opacity=opacity)


def area(points: ArrayLike, tone: Tone, opacity: float = 0.12, *, outline: float = 0) -> Mark:
    """A filled polygon, or several parted by rows of NaN. `outline` is the edge's width."""
    return {
        "kind": "area",
        "at": packed(points),
        "tone": tone,
        "opacity": opacity,
        "width": outline,
    }


def squares(x: ArrayLike, bottoms: ArrayLike, tops: ArrayLike, tone: Tone) -> Mark:
    """In a plot: a square on each vertical gap, square on the screen whatever the axes' scales."""
    return {"kind": "squares", "at": packed(np.array([x, bottoms, x, tops]).T), "tone": tone}


def dots(
    points: ArrayLike,
    tone: Tone,
    size: float = 12,
    *,
    hollow: bool = False,
    opacity: float = 1,
    rows: bool | Sequence[int] = False,
) -> Mark:
    """Round marks. With `rows` they are observations (all in order, or those listed), and light
    up when that observation is pointed at anywhere on the page."""
    return {
        "kind": "dots",
        "at": packed(points),
        "tone": tone,
        "size": size,
        "hollow": hollow,
        "opacity": opacity,
        "rows": rows,
    }


def cloud(points: ArrayLike, tone: Tone, size: float = 4, opacity: float = 0.5) -> Mark:
    """Hundreds of small dots. A plot paints them under all else, and only when they change."""
    return {"kind": "cloud", "at": packed(points), "tone": tone, "size": size, "opacity": opacity}


def arrow(
    start: ArrayLike,
    end: ArrayLike,
    tone: Tone,
    width: float = 3.5,
    *,
    dashed: bool = False,
    opacity: float = 1,
) -> Mark:
    """An arrow. One that points at the camera becomes a ringed dot."""
    mark = line(np.array([start, end]), tone, width, dashed=dashed, opacity=opacity)
    mark["kind"] = "arrow"
    return mark


def ball(centre: ArrayLike, semi_axes: ArrayLike, tone: Tone, opacity: float = 0.08) -> Mark:
    """On a stage: the outline of the ellipsoid centre + Σ uᵢ semi_axes[i], with ‖u‖ = 1."""
    points = np.vstack([np.zeros(3), centre, semi_axes])
    return {"kind": "ball", "at": packed(points), "tone": tone, "opacity": opacity}


def grid(first: ArrayLike, second: ArrayLike, outline: ArrayLike, tone: Tone) -> Mark:
    """On a stage: lines at whole multiples of two floor vectors, cut off at `outline`."""
    return {"kind": "grid", "at": packed(np.vstack([first, second, outline])), "tone": tone}


def label(
    at: ArrayLike,
    text: str,
    tone: Tone,
    side: Side = "right",
    *,
    away_from: ArrayLike | None = None,
    optional: bool = False,
) -> Mark:
    """Text beside a point: a symbol if written as `$formula$`, else small plain words or numbers.

    It goes to `side`, or opposite `away_from`, and steps aside for handles, lines and earlier
    labels; "on" centres it and never moves. An `optional` label is left out where there is no room.
    """
    symbol = len(text) > 2 and text[0] == "$" == text[-1]
    return {
        "kind": "label",
        "at": packed(at if away_from is None else np.array([at, away_from])),
        "text": spans(text[1:-1], tone) if symbol else text,
        "tone": tone,
        "side": side,
        "optional": optional,
    }


def note(at: ArrayLike, text: str, tone: Tone, side: Side = "right") -> Mark:
    """A label whose text is never read as a formula: for a user's own words."""
    return label(at, "", tone, side) | {"text": text}


def when_pointed_at(row: int, mark: Mark) -> Mark:
    """`mark`, shown only while that observation is pointed at or dragged."""
    mark["only"] = row
    return mark
