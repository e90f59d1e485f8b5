"""What the other estimators share: their result, and a well-conditioned place to work."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypedDict

import numpy as np

from regression_geometry.geometry.arrays import (
    ROUNDING,
    Array,
    ArrayLike,
    Indices,
    frozen,
    largest,
    norm,
    power_of_two,
)
from regression_geometry.geometry.lazy import lazy
from regression_geometry.geometry.least_squares import Fit
from regression_geometry.geometry.ties import Ties


@dataclass(frozen=True, eq=False)
class LinearFit:
    """A point Xb of the column space, chosen by some rule."""

    coefficients: Array
    fitted: Array
    residuals: Array

    @property
    def rss(self) -> float:
        """Σe², unweighted, whatever the estimator minimised."""
        unit = power_of_two(largest(self.residuals))
        size = norm(self.residuals / unit) * unit
        return size * size


@dataclass(frozen=True, eq=False)
class TiedFit(LinearFit):
    """A fit whose objective is flat in places, so that it may have many minimisers."""

    objective: float
    converged: bool
    """False if the search stopped before the optimality condition held."""
    _find_ties: Callable[[], Ties] = field(repr=False)

    @lazy
    def _ties(self) -> Ties:
        return self._find_ties()

    @property
    def unique(self) -> bool:
        return not self.converged or self._ties.unique

    @property
    def minimisers(self) -> Array:
        """k × p: the corners of the set of equally good coefficients; one row if unique."""
        return self.coefficients[None] if self.unique else self._ties.corners


class Point(TypedDict):
    """The fields of `LinearFit`."""

    coefficients: Array
    fitted: Array
    residuals: Array


class Coordinates:
    """A problem rewritten on an orthonormal basis, with y centred and scaled.

    An estimator finds a position g, fitting `response` by `basis @ g`. No choice of units, offsets
    or dependent columns in X can then affect it.
    """

    def __init__(self, X: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None) -> None:
        self.ols = ols = Fit(X, y, weights)
        self.basis = ols.basis
        # The median, because a mean would carry an outlier's rounding into every row.
        used = ols.y if ols.weights is None else ols.y[ols.weights > 0]
        self.centre = float(np.sort(used)[ols.n // 2]) if ols.has_constant else 0.0
        self.unit = power_of_two(largest(used - self.centre))
        self.response = (ols.y - self.centre) / self.unit
        self.reach: Array = np.hypot.reduce(self.basis, axis=1)
        self.perfect = not ols._miss
        self.cap = math.inf
        """The most that one row can pull on the position. Robust estimators lower it."""

    def _slack(self, position: Array) -> float:
        """How far rounding, in the data or in finding it, may have moved the position."""
        pulls = np.minimum(np.abs(self.response), self.cap)
        size = norm(position) + norm(pulls, self.ols.weights)
        data = self.ols._span.tilt * size + ROUNDING * abs(self.centre) / self.unit
        return 8 * ROUNDING * size + min(2 * data, 1e-11 * size)

    def noise(self, position: Array, rows: Indices | slice = slice(None)) -> Array:
        """For each row, the residual that rounding could leave at this position."""
        own = 8 * ROUNDING * np.abs(self.response[rows])
        noise: Array = own + self.reach[rows] * self._slack(position)
        return noise

    def residuals(self, position: Array) -> Array:
        residuals: Array = self.response - self.basis.dot(position)
        residuals[np.abs(residuals) <= self.noise(position)] = 0.0
        return residuals

    def coefficients(self, position: Array) -> Array:
        ols = self.ols
        b: Array = ols.inverse_r.dot(position) * self.unit
        noise = self._slack(position) * self.unit * np.abs(ols.inverse_r).sum(axis=1)
        if self.centre:
            b += self.centre * self._constant()
        b[np.abs(b) <= noise] = 0.0
        b[ols.aliased] = math.nan
        return b

    def point(self, position: Array, residuals: Array | None = None) -> Point:
        if self.perfect:
            return self.least_squares()
        misses = self.residuals(position) if residuals is None else residuals
        foot = self.basis.dot(position)
        fitted = foot * self.unit + self.centre
        fitted[np.abs(fitted) <= self._slack(position) * self.unit * self.reach] = 0.0
        return {
            "coefficients": frozen(self.coefficients(position)),
            "fitted": frozen(np.where(misses == 0, self.ols.y, fitted)),
            "residuals": frozen(misses * self.unit),
        }

    def least_squares(self) -> Point:
        ols = self.ols
        return {"coefficients": ols.coefficients, "fitted": ols.fitted, "residuals": ols.residuals}

    def standard_errors(self, root: Array) -> Array:
        """Of the coefficients, given a root of the position's covariance in y's units."""
        errors: Array = np.hypot.reduce(self.ols.inverse_r @ root, axis=1)
        errors[self.ols.aliased] = math.nan
        return frozen(errors)

    def _constant(self) -> Array:
        """The coefficients that give the vector 1."""
        X = self.ols.X
        if np.count_nonzero(X[:, 0] != 1):
            return Fit(X, np.ones(len(X)), self.ols.weights).basic_coefficients
        return np.eye(1, self.ols.p).ravel()
