"""Sums of squares and R², each from the length of a vector and never from a difference."""

import math

import numpy as np

from regression_geometry.geometry.arrays import ROUNDING, Array, norm
from regression_geometry.geometry.lazy import lazy
from regression_geometry.geometry.projection import Projection
from regression_geometry.geometry.vectors import average, deviations


class SumsOfSquares(Projection):
    """The second layer of `Fit`."""

    @lazy
    def _deviations(self) -> Array:
        centred = deviations(self._rows[-1], self._weights)
        return centred if norm(centred, self._weights) > self._solution.noise else np.zeros(self.n)

    @lazy
    def _spread(self) -> float:
        return norm(self._deviations, self._weights)

    def _beyond_rounding(self, length: float) -> float:
        """The length of a part of the fit, or 0 if rounding could explain it."""
        floor = self._solution.noise + (self._span.tilt + ROUNDING) * self._miss
        return length if length > floor else 0.0

    @lazy
    def _explained(self) -> float:
        part = self._deviations - self._solution.residuals
        return self._beyond_rounding(norm(part, self._weights))

    @lazy
    def _explained_uncentred(self) -> float:
        part = self._rows[-1] - self._solution.residuals
        return self._beyond_rounding(norm(part, self._weights))

    @property
    def rss(self) -> float:
        """Σw·e²."""
        return self._squared(self._miss)

    @property
    def total_ss(self) -> float:
        """Σw(y − ȳ)², with or without a constant."""
        return self._squared(self._spread)

    @property
    def model_ss(self) -> float:
        """Σw(ŷ − ȳ)², with or without a constant."""
        return self._squared(self._explained)

    @property
    def cross_term(self) -> float:
        """total − model − residual = −2ȳΣw·e, which is 0 with a constant."""
        if self.has_constant:
            return 0.0
        centre, lean = (average(v, self._weights) for v in (self._rows[-1], self._residuals))
        if min(abs(centre), abs(lean)) <= ROUNDING * self._span_reach:
            return 0.0
        mass = self.n if self._weights is None else float(self._weights.sum())
        return -2 * centre * lean * mass * self._squared(1.0)

    @property
    def total_ss_uncentred(self) -> float:
        """Σw·y²."""
        return self._squared(norm(self._rows[-1], self._weights))

    @property
    def model_ss_uncentred(self) -> float:
        """Σw·ŷ²."""
        return self._squared(self._explained_uncentred)

    @property
    def r_squared_centred(self) -> float:
        """1 − RSS/TSS, which can be negative without a constant."""
        if not self._spread:
            return math.nan
        if self.has_constant:
            return _share(self._explained, self._miss)
        share = 1 - (self._miss / self._spread) ** 2
        return share if abs(share) > 4 * ROUNDING else 0.0

    @property
    def r_squared_uncentred(self) -> float:
        """‖ŷ‖²/‖y‖²."""
        return _share(self._explained_uncentred, self._miss)

    @property
    def r_squared(self) -> float:
        """Centred if the constant is in the column space, else uncentred."""
        return self.r_squared_centred if self.has_constant else self.r_squared_uncentred

    @property
    def adjusted_r_squared(self) -> float:
        if not self.df_residual:
            return math.nan
        adjusted = 1 - (1 - self.r_squared) * (self.n - self.has_constant) / self.df_residual
        return 0.0 if abs(adjusted) <= 4 * ROUNDING else adjusted


def _share(leg: float, other: float) -> float:
    """The share of a right triangle's squared hypotenuse that one leg accounts for."""
    return leg * leg / (leg * leg + other * other) if leg or other else math.nan
