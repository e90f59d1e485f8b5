"""Angle marks and squares, built in three dimensions so that they are true from every side."""

import math

import numpy as np

from regression_geometry.geometry import Array
from regression_geometry.lessons import marks
from regression_geometry.lessons.formula import Tone

_ARC = np.linspace(0, 1, 13)[:, None]
_SHORTEST_LEG = 1e-7


def length(vector: Array) -> float:
    return math.hypot(*vector.tolist())


def right_angle(
    corner: Array, first: Array, second: Array, size: float, tone: Tone = "residual", text: str = ""
) -> list[marks.Mark]:
    """The little square between the legs from `corner` to two points; nothing if a leg is zero."""
    one, other = first - corner, second - corner
    legs = length(one), length(other)
    if min(legs) <= _SHORTEST_LEG * size:
        return []
    side = min(size, 0.45 * min(legs))
    one, other = corner + one * (side / legs[0]), other * (side / legs[1])
    found = [marks.area([corner, one, one + other, corner + other], tone, 0.15, outline=1.75)]
    if text:
        found.append(marks.label(one + other, text, tone, away_from=corner, optional=True))
    return found


def arc(
    corner: Array, first: Array, second: Array, size: float, tone: Tone, text: str = ""
) -> list[marks.Mark]:
    """An arc of radius `size` between the legs from `corner`; nothing if a leg is zero."""
    one, other = first - corner, second - corner
    legs = length(one), length(other)
    if min(legs) <= _SHORTEST_LEG * size:
        return []
    one, other = one / legs[0], other / legs[1]
    cosine = float(one @ other)
    across = other - cosine * one
    sine = length(across)
    turns = math.atan2(sine, cosine) * _ARC
    radius = min(size, 0.7 * min(legs))
    points = corner + radius * (np.cos(turns) * one + np.sin(turns) * across / (sine or 1))
    found = [marks.line(points, tone, 1.75)]
    if text:
        found.append(marks.label(points[len(points) // 2], text, tone, away_from=corner))
    return found


def square_on(start: Array, end: Array, away_from: Array) -> Array:
    """The corners of the square on a side, in a flat scene, on the far side from a point."""
    side = end - start
    outward = np.array([-side[2], 0.0, side[0]])
    if outward @ (away_from - start) > 0:
        outward = -outward
    return np.array([start, end, end + outward, start + outward])
