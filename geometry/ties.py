"""Sets of equally good answers. For L1, Huber and the lasso each is a bounded polytope."""

import math
from collections.abc import Callable
from itertools import combinations

import numpy as np
import numpy.typing as npt

from regression_geometry.geometry.arrays import Array, frozen, largest, norm
from regression_geometry.geometry.lazy import lazy

TOLERANCE = 1e-9
MOST_COMBINATIONS = 5000


class Ties:
    """The positions start + t with `fixed @ t = 0` and `slack + moves @ t ≥ 0`."""

    def __init__(
        self,
        start: Array,
        fixed: Array,
        moves: Array,
        slack: Array,
        to_coefficients: Callable[[Array], Array],
    ) -> None:
        self._start, self._to_coefficients = start, to_coefficients
        self._free = null_directions(fixed)
        moves_freely = moves @ self._free
        sizes = np.hypot.reduce(moves_freely, axis=1)
        binding = sizes > TOLERANCE * np.hypot.reduce(moves, axis=1)
        self._walls = moves_freely[binding] / sizes[binding, None]
        self._room = np.maximum(slack[binding], 0.0) / sizes[binding]

    @lazy
    def _escape(self) -> Array | None:
        """A direction in which the start can move and stay optimal, if there is one."""
        if not self._free.size:
            return None
        touching = self._walls[self._room == 0]
        along = null_directions(touching)
        if along.size:
            return along[:, 0]
        # The walls hem the start in exactly when a positive mix of their normals is zero.
        direction = _beyond_cone(touching, -touching.mean(axis=0))
        return None if direction is None else -direction / norm(direction)

    @property
    def unique(self) -> bool:
        return self._escape is None

    @lazy
    def corners(self) -> Array:
        """One row of coefficients for each corner, or the ends of one chord if there are many."""
        steps = np.zeros((1, self._free.shape[1]))
        if self._escape is not None:
            found = _corners(self._walls, self._room) if len(self._escape) > 1 else None
            steps = self._chord(self._escape) if found is None else found
        rows = np.array([self._to_coefficients(self._start + self._free @ t) for t in steps])
        return frozen(_in_order(rows))

    def _chord(self, direction: Array) -> Array:
        ends = []
        for heading in (direction, -direction):
            approach = -self._walls @ heading
            closing = approach > TOLERANCE
            ends.append(heading * (self._room[closing] / approach[closing]).min())
        return np.array(ends)


def null_directions(rows: Array) -> Array:
    """Orthonormal columns perpendicular to the rows, whose entries are at most about 1."""
    if not rows.size:
        return np.eye(rows.shape[1])
    _, values, vt = np.linalg.svd(rows, full_matrices=len(rows) < rows.shape[1])
    free: Array = vt[np.count_nonzero(values > 1e-11 * values[0]) :].T
    return free


def _beyond_cone(rays: Array, target: Array) -> Array | None:
    """The target minus its nearest non-negative mix of the rays (Lawson-Hanson); None if zero."""
    used = np.zeros(0, dtype=np.intp)
    shares: npt.NDArray[np.floating] = np.zeros(0)
    gap = target
    for _ in range(100 * (len(target) + 1)):
        if norm(gap) <= 1e-3 * TOLERANCE:
            return None
        gains = rays @ gap
        if gains.max() <= TOLERANCE * norm(gap):
            break
        used, shares = np.append(used, gains.argmax()), np.append(shares, 0.0)
        while (best := np.linalg.lstsq(rays[used].T, target)[0]).min(initial=0.0) < 0:
            falling = (best < 0).nonzero()[0]
            steps = shares[falling] / (shares[falling] - best[falling])
            shares = shares + steps.min() * (best - shares)
            first = falling[steps.argmin()]
            used, shares = np.delete(used, first), np.delete(shares, first)
        shares = best
        gap = target - shares @ rays[used]
    return gap


def _corners(walls: Array, room: Array) -> Array | None:
    """Cut a large simplex by the worst-broken walls until none is broken; None if too many."""
    k = walls.shape[1]
    walls = np.vstack([np.eye(k), -np.ones((1, k)), walls])
    room = np.append(np.full(k + 1, 1e6 * largest(room)), room)
    working = set(range(k + 1))
    while math.comb(len(working), k) <= MOST_COMBINATIONS:
        chosen = np.array(list(combinations(sorted(working), k)))
        chosen = chosen[np.abs(np.linalg.det(walls[chosen])) > TOLERANCE]
        points = np.linalg.solve(walls[chosen], -room[chosen][..., None])[..., 0]
        allowance = TOLERANCE * np.hypot.reduce(points, axis=1)
        rows = list(working)
        inside = (points @ walls[rows].T + room[rows]).min(axis=1) >= -allowance
        broken = set()
        for point, allowed in zip(points[inside], allowance[inside], strict=True):
            clearance = walls @ point + room
            if clearance.min() < -allowed:
                broken.add(int(clearance.argmin()))
        if broken <= working:
            return _distinct(points[inside])
        working |= broken
    return None


def _distinct(points: Array) -> Array:
    apart = TOLERANCE * float(np.abs(points).max())
    kept = points[:1]
    for point in points[1:]:
        if np.abs(kept - point).max(axis=1).min() > apart:
            kept = np.vstack([kept, point])
    return kept


def _in_order(corners: Array) -> Array:
    """Round the outline if two coefficients vary, so that the rows draw a polygon."""
    filled = np.nan_to_num(corners)
    varying = filled[:, np.ptp(filled, axis=0) > 0]
    if len(corners) > 2 and varying.shape[1] == 2:
        offsets = varying - varying.mean(axis=0)
        outline: Array = corners[np.arctan2(offsets[:, 1], offsets[:, 0]).argsort()]
        return outline
    return corners[np.lexsort(varying.T[::-1])] if varying.size else corners
