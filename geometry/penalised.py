"""What ridge and the lasso share: a free intercept, and the problem shrunk to rank × p."""

import math

import numpy as np

from regression_geometry.geometry.arrays import (
    ROUNDING,
    Array,
    ArrayLike,
    as_problem,
    frozen,
    largest,
)
from regression_geometry.geometry.estimators import Point
from regression_geometry.geometry.least_squares import Fit
from regression_geometry.geometry.vectors import deviations, dot, length, mean


class Penalised:
    """RSS = the least-squares RSS + ‖target − factor @ slopes‖².

    `slopes` are the penalised coefficients, times their columns' standard deviations if those are
    standardised. The first column of ones, if X has one, is the unpenalised intercept.
    """

    def __init__(self, X: ArrayLike, y: ArrayLike, standardise: bool) -> None:
        design, response = as_problem(X, y)
        n, self.p = design.shape
        self.intercept: list[int] = (design == 1).all(axis=0).nonzero()[0][:1].tolist()
        self.penalised = [j for j in range(self.p) if j not in self.intercept]
        self.ols = ols = Fit(design[:, self.intercept + self.penalised], response)
        free = len(self.intercept)
        raw = ols.X.T[free:]
        self._means = np.array([mean(column) if free else 0.0 for column in raw])
        self._centre = mean(response) if free else 0.0
        centred = [deviations(column) for column in raw] if free or standardise else []
        spreads = [length(column) / math.sqrt(n) or 1.0 for column in centred]
        self._scales = np.array(spreads) if standardise else np.ones(len(raw))
        self._columns = np.reshape(centred if free else raw, raw.shape) / self._scales[:, None]
        self._response = ols._deviations * ols._y_unit if free else ols.y
        axes = ols.basis.T[free:]
        self.factor: Array = axes @ self._columns.T
        # Each column lies in the span of the axes up to its own; the rest is rounding.
        self.factor[np.arange(len(axes))[:, None] >= (~ols.aliased[free:]).cumsum()] = 0.0
        explained = ols._explained if free else ols._explained_uncentred
        self.target: Array = axes @ self._response if explained else np.zeros(len(axes))
        self.sizes: Array = np.hypot.reduce(self.factor, axis=0)
        offsets = np.abs(self._means) / self._scales * math.sqrt(n)
        self.blur: Array = 4 * ROUNDING * self.sizes + np.minimum(
            4 * ROUNDING * offsets, 1e-11 * self.sizes
        )
        """How much of each column may be rounding."""
        size = math.hypot(*self.target)
        self.target_blur = 4 * ROUNDING * size + min(
            ROUNDING * abs(self._centre) * math.sqrt(n), 1e-11 * size
        )
        for name, sizes in (("a column of X", self.sizes), ("y", [size])):
            if any(value and not 1e-100 < value < 1e100 for value in sizes):
                raise ValueError(f"{name} is beyond 1e±100 in size; rescale it before penalising")

    @property
    def least_squares_slopes(self) -> Array:
        return self.ols.basic_coefficients[len(self.intercept) :] * self._scales

    def coefficients(self, slopes: Array) -> Array:
        """In X's own order and units, for one vector of slopes or a stack of them."""
        b = np.empty((*slopes.shape[:-1], self.p))
        b[..., self.penalised] = raw = slopes / self._scales + 0.0
        if self.intercept:
            height = self._centre - raw @ self._means
            doubts = np.abs(self._means) * self.blur / np.where(self.sizes > 0, self.sizes, 1.0)
            noise = 4 * ROUNDING * abs(self._centre) + np.abs(raw) @ doubts
            b[..., self.intercept[0]] = np.where(np.abs(height) <= noise, 0.0, height)
        return b

    def point(self, slopes: Array, *, unpenalised: bool) -> Point:
        fitted, residuals = self.ols.fitted, self.ols.residuals
        if not unpenalised:
            foot = slopes @ self._columns
            noise = 4 * ROUNDING * (largest(foot) + largest(self._response))
            fitted, residuals = (
                frozen(np.where(np.abs(v) <= noise, 0.0, v))
                for v in (foot + self._centre, self._response - foot)
            )
        b = frozen(self.coefficients(slopes))
        return {"coefficients": b, "fitted": fitted, "residuals": residuals}

    def dots(self, residuals: Array) -> Array:
        """xⱼᵀe for each column as it is penalised, and 0 for the intercept."""
        dots = np.zeros(self.p)
        dots[self.penalised] = [dot(column, residuals) for column in self._columns]
        return frozen(dots)
