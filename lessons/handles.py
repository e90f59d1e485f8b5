"""A handle: a point that moves along a line or in a plane, and what moving it does."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from regression_geometry.lessons.formula import Tone

Changes = dict[str, Any]

_MAGNET_SPACING = 10
_MAGNET_REACH = 1.5


@dataclass(slots=True)
class Handle:
    """It sits at `origin + Σ values[i] · along[i]`; `move(*values)` gives the parameters to set.

    A drag keeps calling the `move` that was drawn when it began, so `move` may close over the
    data as they were then. Arrow keys change a value by its step. On release a value is rounded to
    its step, and drawn to every tenth step and to its `magnets` when near one.
    """

    name: str
    label: str
    values: Sequence[float]
    along: Sequence[ArrayLike]
    move: Callable[..., Changes]
    origin: ArrayLike = 0.0
    tone: Tone = "ink"
    steps: Sequence[float] = (0.1, 0.1)
    limits: Sequence[tuple[float, float]] = ()
    magnets: Sequence[Sequence[float]] = ()
    row: int = -1
    small: bool = False
    remove: Callable[[], Changes] | None = None

    def position(self, values: Sequence[float] | None = None) -> ArrayLike:
        along = np.asarray(self.along, float)
        return np.add(np.dot(self.values if values is None else values, along), self.origin)

    def values_at(self, position: Sequence[float]) -> list[float]:
        """The values that bring the handle nearest to `position`."""
        along, offset = np.asarray(self.along, float).T, np.subtract(position, self.origin)
        found: list[float] = np.linalg.lstsq(along, offset)[0].tolist()
        return found

    def clamped(self, values: Sequence[float]) -> list[float]:
        if not self.limits:
            return list(values)
        # A handle that already stands outside its limits may stay there.
        return [
            min(max(value, min(low, start)), max(high, start))
            for value, start, (low, high) in zip(values, self.values, self.limits, strict=True)
        ]

    def released(self, values: Sequence[float]) -> list[float]:
        """Where the handle comes to rest when let go at `values`."""
        return self.clamped([self._rest(axis, value) for axis, value in enumerate(values)])

    def nudged(self, counts: Sequence[float]) -> list[float]:
        """The values after so many steps along each axis, stopping at a magnet on the way."""
        values = list(self.values)
        for axis, count in enumerate(counts):
            if count:
                start, step = values[axis], self.steps[axis]
                end = _multiple(start + count * step, step)
                passed = [
                    magnet
                    for magnet in self._magnets(axis)
                    if min(start, end) < magnet < max(start, end)
                    and abs(magnet - start) > 1e-6 * step
                ]
                values[axis] = min(passed, key=lambda m: abs(m - start), default=end)
        return self.clamped(values)

    def _magnets(self, axis: int) -> Sequence[float]:
        return self.magnets[axis] if self.magnets else ()

    def _rest(self, axis: int, value: float) -> float:
        step, start = self.steps[axis], self.values[axis]
        if abs(value - start) <= step / 2:
            return start
        for magnets in (self._magnets(axis), [_multiple(value, _MAGNET_SPACING * step)]):
            nearest = min(magnets, key=lambda magnet: abs(magnet - value), default=math.inf)
            if abs(nearest - value) <= _MAGNET_REACH * step:
                return nearest
        return _multiple(value, step)


def _multiple(value: float, step: float) -> float:
    # Through text, so that three steps of 0.1 are 0.3 and not 0.30000000000000004.
    return float(f"{round(value / step) * step:.15g}")


def step_for(span: float) -> float:
    """A power of ten that divides `span` into roughly 30 to 300 steps."""
    return float(10.0 ** math.floor(math.log10(span / 30)))
