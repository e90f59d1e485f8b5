"""`fit`, and the inference that its result offers on top of the geometry."""

import math

import numpy as np

from regression_geometry.geometry.arrays import (
    ROUNDING,
    Array,
    ArrayLike,
    as_index,
    as_problem,
    frozen,
)
from regression_geometry.geometry.distributions import f_p_value, t_critical, t_p_value
from regression_geometry.geometry.influence import Influence
from regression_geometry.geometry.lazy import lazy
from regression_geometry.geometry.undefined import why_undefined
from regression_geometry.geometry.vectors import deviations, length


def fit(X: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None) -> "Fit":
    """Minimise Σw(y − Xb)², at any rank. X holds its own constant column, if it has one."""
    return Fit(X, y, weights)


class Fit(Influence):
    """A least-squares fit. Each value is computed when first read; undefined ones are NaN."""

    def __repr__(self) -> str:
        return f"Fit(n={self.n}, rank={self.rank}, coefficients={self.coefficients.tolist()})"

    def why_undefined(self, attribute: str, index: int | None = None) -> str | None:
        """Why an attribute (or one entry of it) is NaN or infinite; None if it is a number."""
        return why_undefined(self, attribute, index)

    def without(self, row: int) -> "Fit":
        """The fit to the other rows."""
        others = np.arange(len(self.y)) != as_index(row, "row", len(self.y))
        weights = None if self.weights is None else self.weights[others]
        return Fit(self.X[others], self.y[others], weights)

    @property
    def _sigma(self) -> float:
        return self._miss / math.sqrt(self.df_residual) if self.df_residual else math.nan

    @property
    def sigma(self) -> float:
        """s = √(RSS/df), the residual standard deviation."""
        return self._sigma * self._y_unit * self._root_weight

    @lazy
    def standard_errors(self) -> Array:
        """Classical: they assume uncorrelated errors of variance σ²/w."""
        return self._per_column(self._sigma * self._sensitivities)

    @lazy
    def covariance(self) -> Array:
        """s²(XᵀWX)⁻¹, with NaN in the row and column of an aliased coefficient."""
        root = self._span.recipes * self._per_column(np.full(self.p, self._sigma))
        covariance = root.T @ root
        covariance[self.aliased] = covariance[:, self.aliased] = math.nan
        return frozen(covariance)

    @lazy
    def coefficient_weights(self) -> Array:
        """p × rows, (XᵀWX)⁻¹XᵀW: each coefficient is its row of this times y."""
        weights = np.zeros((self.p, len(self.y)))
        used = self._span.recipes.T @ self._span.duals
        noise = ROUNDING * np.abs(self._span.recipes).sum(axis=0) * np.abs(used).any(axis=1)
        used[np.abs(used) <= noise[:, None] * np.hypot.reduce(self._span.duals, axis=0)] = 0.0
        weights[:, slice(None) if self._used is None else self._used] = used
        weights[self.aliased] = math.nan
        return frozen(weights / self._units[:-1, None])

    @lazy
    def hc3_standard_errors(self) -> Array:
        """From the sandwich with e²/(1 − h)²: they allow unequal variances."""
        pulls = self._span.recipes.T @ self._span.duals
        pulls *= self._residuals / self._deletable_freedom
        return self._per_column(np.sqrt(np.einsum("pn,pn->p", pulls, pulls)))

    @lazy
    def t_values(self) -> Array:
        if not self._miss:
            return frozen(np.full(self.p, math.nan))
        errors = np.where(self.aliased, math.nan, self._sigma * self._sensitivities)
        return frozen(self._solution.coefficients / errors)

    @lazy
    def p_values(self) -> Array:
        """Two-sided, for each coefficient being 0."""
        return frozen(np.array([t_p_value(t, self.df_residual) for t in self.t_values.tolist()]))

    @property
    def f_statistic(self) -> float:
        """Against the mean alone, or against 0 without a constant. Infinite for a perfect fit."""
        explained = self._explained if self.has_constant else self._explained_uncentred
        return f_ratio(explained, self.df_model, self._miss, self.df_residual)

    @property
    def f_p_value(self) -> float:
        return finite_f_p_value(self.f_statistic, self.df_model, self.df_residual)

    def confidence_intervals(self, level: float = 0.95, *, hc3: bool = False) -> Array:
        """p × 2: the lower and upper limit for each coefficient."""
        errors = self.hc3_standard_errors if hc3 else self.standard_errors
        return self._interval(self.coefficients, errors, level)

    def mean_intervals(self, X: ArrayLike, level: float = 0.95) -> Array:
        """rows × 2: limits for the mean of y at new rows."""
        return self._band(X, level, 0.0)

    def prediction_intervals(self, X: ArrayLike, level: float = 0.95) -> Array:
        """rows × 2: limits for one new y of weight 1 at new rows."""
        return self._band(X, level, 1.0)

    def _band(self, X: ArrayLike, level: float, own_error: float) -> Array:
        rows = self._new_rows(X)
        reach = np.hypot.reduce(self._coordinates(rows), axis=1) / self._root_weight
        for relation in self._span.relations:
            # The data say nothing about a row that breaks a dependence among their columns.
            terms = rows / self._units[:-1] * relation
            reach[np.abs(terms.sum(axis=1)) > 1e-9 * np.abs(terms).sum(axis=1)] = math.nan
        return self._interval(self.predict(rows), self.sigma * np.hypot(reach, own_error), level)

    def _interval(self, centres: Array, errors: Array, level: float) -> Array:
        margins = t_critical(level, self.df_residual) * errors
        return np.column_stack([centres - margins, centres + margins])

    def out_of_sample_r_squared(self, X: ArrayLike, y: ArrayLike) -> float:
        """1 − Σ(y − Xb)²/Σ(y − ȳ)² on new rows, about their own mean; NaN if they do not vary."""
        rows, response = as_problem(X, y)
        spread = length(deviations(response))
        ratio = length(response - self.predict(rows)) / spread if spread else math.nan
        return 1 - ratio * ratio


def f_ratio(gain: float, df_gain: int, miss: float, df_residual: int) -> float:
    """F from two lengths: squared length per dimension, of the gain over that of the miss."""
    if not df_gain or not df_residual or not (gain or miss):
        return math.nan
    ratio = gain / miss if miss else math.inf
    return ratio * ratio * df_residual / df_gain


def finite_f_p_value(f: float, df1: int, df2: int) -> float:
    """A perfect fit has no error to test against, so it gets no p-value."""
    return f_p_value(f, df1, df2) if math.isfinite(f) else math.nan
