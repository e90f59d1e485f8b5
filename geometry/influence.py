"""Leverage and what deleting one row would do, all without refitting and without forming H."""

import math

import numpy as np

from regression_geometry.geometry.arrays import ROUNDING, Array, as_index, frozen, norm
from regression_geometry.geometry.lazy import lazy
from regression_geometry.geometry.sums_of_squares import SumsOfSquares

HAT_MATRIX_ROWS = 5000


class Influence(SumsOfSquares):
    """The third layer of `Fit`."""

    @lazy
    def leverage(self) -> Array:
        """The diagonal of H; 0 for a row of zero weight."""
        leverage = self._leverage
        if remote := self._remote_rows:
            leverage = leverage.copy()
            leverage[remote] = 1.0 - self._freedom[remote]
        return self._per_row(leverage, 0.0)

    @lazy
    def hat_matrix(self) -> Array:
        """H = X(XᵀWX)⁺XᵀW, the only n × n array in a fit."""
        if len(self.y) > HAT_MATRIX_ROWS:
            raise ValueError(
                f"H is formed for at most {HAT_MATRIX_ROWS} rows, and X has {len(self.y)}; "
                "use leverage, hat_column or project"
            )
        hat = self.basis @ self.basis.T
        reach = np.hypot.reduce(self.basis, axis=1)
        hat[np.abs(hat) <= np.outer(ROUNDING * self._span_reach * reach, reach)] = 0.0
        if self.weights is not None:
            hat *= self.weights
        np.fill_diagonal(hat, self.leverage)
        hat += 0.0
        return frozen(hat)

    def hat_column(self, row: int) -> Array:
        """Huᵢ: how every fitted value moves when one y rises by 1."""
        unit = np.zeros(len(self.y))
        unit[as_index(row, "row", len(self.y))] = 1.0
        return self.project(unit)

    @lazy
    def _deletable_freedom(self) -> Array:
        """1 − h, with NaN for a row that the fit cannot do without."""
        freedom = self._freedom
        return np.where(freedom > 0, freedom, math.nan) if self._remote_rows else freedom

    @lazy
    def _deletion_lengths(self) -> Array:
        """√w·e/√(1 − h), whose square is what deleting the row takes off the RSS."""
        lengths: Array = self._residuals / np.sqrt(self._deletable_freedom)
        return lengths if self._weights is None else lengths * np.sqrt(self._weights)

    @lazy
    def _standardised(self) -> Array:
        if not self._miss:
            return np.full(self.n, math.nan)
        return self._deletion_lengths * (math.sqrt(self.df_residual) / self._miss)

    @lazy
    def standardised_residuals(self) -> Array:
        """√w·e/(s√(1 − h)), R's `rstandard`."""
        return self._per_row(self._standardised, math.nan)

    @lazy
    def cooks_distance(self) -> Array:
        """w·e²h/(rank·s²(1 − h)²)."""
        misses = self._residuals / self._deletable_freedom
        moves = misses * misses * self._leverage
        if self._weights is not None:
            moves *= self._weights
        scale = self.df_residual / (self.rank * self._miss**2 or math.nan)
        return self._per_row(moves * scale, math.nan)

    @lazy
    def _studentised(self) -> Array:
        if not self._miss or self.df_residual < 2:
            return np.full(self.n, math.nan)
        left = self._miss**2 - self._deletion_lengths**2
        for row in (left < 1e-3 * self._miss**2).nonzero()[0].tolist():
            # One row holds nearly all the RSS, so measure the others' residuals directly.
            shift = self._hat_column(row) * (self._residuals[row] / self._freedom[row])
            others = self._solution.residuals + shift
            others[row] = 0.0
            miss = norm(others, self._weights)
            magnified = min(1 / self._freedom[row], 1e3 + 1 / math.sqrt(self._freedom[row]))
            blur = min(self._span.tilt * magnified, 1e-7) * self._miss
            left[row] = self._beyond_rounding(miss) ** 2 if miss > blur else 0.0
        with np.errstate(divide="ignore"):
            studentised: Array = self._deletion_lengths / np.sqrt(left / (self.df_residual - 1))
        return studentised

    @lazy
    def studentised_residuals(self) -> Array:
        """As standardised, but with s from the other rows: R's `rstudent`."""
        return self._per_row(self._studentised, math.nan)

    @lazy
    def dffits(self) -> Array:
        """How far deleting a row moves its own fitted value, in standard errors."""
        with np.errstate(invalid="ignore"):
            moves = self._studentised * np.sqrt(self._leverage / self._deletable_freedom)
        return self._per_row(moves, math.nan)

    @lazy
    def leave_one_out_residuals(self) -> Array:
        """e/(1 − h): each y minus its prediction from the other rows."""
        misses = self._residuals / self._deletable_freedom * self._y_unit
        return self._per_row(misses, 0.0 if self._used is None else self.residuals[~self._used])

    @lazy
    def leave_one_out_coefficients(self) -> Array:
        """rows × p: row i holds b fitted without row i."""
        pulls = self._span.duals * (self._residuals / self._deletable_freedom)
        shifts = pulls.T @ self._span.recipes
        without = self._solution.coefficients - shifts
        noise = (self._solution.noise + self._span.tilt * self._miss) / self._deletable_freedom
        noise = np.outer(np.minimum(noise, 1e-10 * self._miss), self._sensitivities)
        without[np.abs(without) <= noise] = 0.0
        without *= self._y_unit / self._units[:-1]
        without[:, self.aliased] = math.nan
        if self._used is None:
            return frozen(without)
        everywhere = np.full((len(self.y), self.p), self.coefficients)
        everywhere[self._used] = without
        return frozen(everywhere)

    @property
    def press(self) -> float:
        """The sum of squared leave-one-out residuals, weighted."""
        return self._squared(norm(self._residuals / self._deletable_freedom, self._weights))
