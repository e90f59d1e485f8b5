"""Where a stage's camera stands, and how much of the floor it shows."""

import math
from collections.abc import Sequence

import numpy as np

from regression_geometry.geometry import Array

_ELEVATIONS = (24, 19, 30, 15, 36)
_CLEAR_ANGLE = 6.0
_LEAN = 0.14


def cameras(
    azimuth: float, tips: Sequence[Array], mirrored: bool
) -> dict[str, tuple[float, float]]:
    """The named cameras. From home, a leg along `azimuth` is parallel to the screen, so its right
    angle with an upright looks right."""
    best = max(
        _ELEVATIONS, key=lambda tilt: min(_CLEAR_ANGLE, _closest(azimuth, tilt, tips, mirrored))
    )
    return {
        "home": (azimuth, best),
        "edge": (azimuth + 50, 0),
        "above": (azimuth, 90),
        "triangle": (azimuth, 0),
    }


def floor_patch(azimuth: float, points: Sequence[Array], reach: float, mirrored: bool) -> Array:
    """A parallelogram around the origin and `points`; its first corner is the near left one."""
    across, depth = _floor_axes(azimuth, mirrored)
    spots = np.array([np.zeros(3), *points])
    deep = spots @ depth
    wide = spots @ across - _LEAN * deep
    left, right = wide.min() - 0.13 * reach, max(wide.max() + 0.2 * reach, 0.7 * reach)
    near, far = min(deep.min() - 0.2 * reach, -0.55 * reach), max(deep.max(), 0.35 * reach)
    far += 0.2 * reach
    corners = ((left, near), (right, near), (right, far), (left, far))
    return np.array([(a + _LEAN * d) * across + d * depth for a, d in corners])


def _floor_axes(azimuth: float, mirrored: bool) -> tuple[Array, Array]:
    cos, sin = math.cos(math.radians(azimuth)), math.sin(math.radians(azimuth))
    return np.array([cos, sin, 0.0]), np.array([-sin, cos, 0.0]) * (-1 if mirrored else 1)


def _closest(azimuth: float, elevation: float, tips: Sequence[Array], mirrored: bool) -> float:
    """The smallest angle on the screen between an arrow off the floor and one in it."""
    across, depth = _floor_axes(azimuth, mirrored)
    up = depth * math.sin(math.radians(elevation))
    up[2] = math.cos(math.radians(elevation))
    raised: list[float] = []
    lying: list[float] = []
    for tip in tips:
        angle = math.degrees(math.atan2(tip @ up, tip @ across))
        (raised if abs(tip[2]) > 1e-6 * np.abs(tip).max() else lying).append(angle)
    return min((abs(high - low) for high in raised for low in lying), default=_CLEAR_ANGLE)
