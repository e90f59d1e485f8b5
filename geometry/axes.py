"""Choosing a scene's three axes, so that the picture is exact and moves no more than it must."""

import math
from collections.abc import Sequence

import numpy as np

from regression_geometry.geometry.arrays import DEPENDENCE, Array, norm

# What is left of a unit vector must be at least this long to serve as a stand-in axis.
USABLE = 1e-6


def choose_axes(
    vectors: Sequence[Array | None], sizes: Sequence[float], removed: Array, previous: Array | None
) -> Array:
    """Three rows, each a unit vector or zero, perpendicular to the orthonormal rows of `removed`.

    `vectors` has one entry for each axis, and `sizes` the length that its rounding is relative
    to. A None in the middle makes the scene flat.
    """
    known = np.zeros((3 + len(removed), removed.shape[1]))
    known[3:] = removed
    missing = _gram_schmidt(vectors, sizes, known)
    flat = vectors[1] is None
    if flat:
        missing.sort(key=lambda axis: axis == 1)
    for axis in missing:
        known[axis] = stand_in(known, _hint(axis, known, previous, flat))
    axes = known[:3]
    if previous is None:
        return axes
    (a, b, _), (c, d, _), (_, _, up) = previous.dot(axes.T).tolist()
    if flat or (missing and not (axes[0].any() and axes[1].any())):
        turn = [[_sign(a), 0.0, 0.0], [0.0, _sign(d), 0.0]]
    else:
        turn = _nearest_turn(a, b, c, d)
    turned: Array = np.array([*turn, [0.0, 0.0, _sign(up)]]).dot(axes)
    return turned


def stand_in(known: Array, hint: Array | None) -> Array:
    """A unit vector perpendicular to the rows of `known`, near the hint; zero if none exists."""
    if hint is not None:
        remainder = _remainder(hint, known)
        if (size := norm(remainder)) > USABLE:
            return _remainder(remainder / size, known)
    unit = np.zeros(known.shape[1])
    unit[(known * known).sum(axis=0).argmin()] = 1.0
    remainder = _remainder(unit, known)
    size = norm(remainder)
    return remainder / size if size > USABLE else np.zeros(len(unit))


def _gram_schmidt(
    vectors: Sequence[Array | None], sizes: Sequence[float], known: Array
) -> list[int]:
    """Write each vector's own direction into `known`, and list the axes that got none."""
    missing = []
    blur = [0.0, 0.0]
    started = len(known) > 3
    for axis, vector in enumerate(vectors):
        if vector is None:
            missing.append(axis)
            continue
        noise = sizes[axis]
        if started:
            coordinates = known.dot(vector)
            first, second = coordinates[:2].tolist()
            noise += abs(first) * blur[0] + abs(second) * blur[1]
            vector = vector - coordinates.dot(known)
        size = norm(vector)
        if size < 0.25 * sizes[axis]:
            vector = _remainder(vector, known)
            size = norm(vector)
        if size <= DEPENDENCE * noise:
            missing.append(axis)
            continue
        np.divide(vector, size, out=known[axis])
        started = True
        if axis < 2:
            blur[axis] = noise / size
    return missing


def _remainder(vector: Array, known: Array) -> Array:
    remainder: Array = vector - known.dot(vector).dot(known)
    return remainder


def _hint(axis: int, known: Array, previous: Array | None, flat: bool) -> Array | None:
    if previous is None:
        return None
    hint: Array = previous[axis]
    if axis < 2 and not flat:
        # The floor may have turned: take its old direction across the axis that survives.
        first, second = previous[:2].dot(known[1 - axis]).tolist()
        if math.hypot(first, second) > USABLE:
            hint = (first * previous[1] - second * previous[0]) / math.hypot(first, second)
    return hint


def _nearest_turn(a: float, b: float, c: float, d: float) -> list[list[float]]:
    """The rotation or reflection of the floor that is nearest to [[a, b], [c, d]]."""
    rotation, reflection = math.hypot(a + d, b - c), math.hypot(a - d, b + c)
    if max(rotation, reflection) < USABLE:
        return [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]
    if rotation >= reflection:
        cosine, sine = (a + d) / rotation, (b - c) / rotation
        return [[cosine, sine, 0.0], [-sine, cosine, 0.0]]
    cosine, sine = (a - d) / reflection, (b + c) / reflection
    return [[cosine, sine, 0.0], [sine, -cosine, 0.0]]


def _sign(value: float) -> float:
    return -1.0 if value < -USABLE else 1.0
