"""The projection of y onto a column space: coefficients, fit and residuals."""

import math

import numpy as np

from regression_geometry.geometry.arrays import (
    ROUNDING,
    Array,
    ArrayLike,
    Mask,
    as_matrix,
    as_problem,
    as_vector,
    as_weights,
    frozen,
    largest,
    norm,
    power_of_two,
)
from regression_geometry.geometry.lazy import lazy
from regression_geometry.geometry.solve import Solution, solve
from regression_geometry.geometry.span import Span, rescaled, span_of


class Projection:
    """The first layer of `Fit`.

    Private values cover only the rows of positive weight, and are in rescaled units, where no
    square overflows. Public ones cover every row, in the data's own units.
    """

    def __init__(self, X: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None) -> None:
        design, response = as_problem(X, y)
        data = np.empty((design.shape[1] + 1, len(response)))
        data[:-1], data[-1] = design.T, response
        frozen(data)
        self.X: Array = data[:-1].T
        self.y: Array = data[-1]
        self.weights: Array | None = None
        self._used: Mask | None = None
        self._weights: Array | None = None
        self._root_weight = 1.0
        if weights is not None:
            self.weights = frozen(as_weights(weights, len(response)).copy())
            self._root_weight = power_of_two(math.sqrt(largest(self.weights)))
            self._weights = self.weights / self._root_weight / self._root_weight
            if np.count_nonzero(self._weights) < len(response):
                self._used = self._weights > 0
                data, self._weights = data[:, self._used], self._weights[self._used]
        self._rows, self._units = rescaled(data)
        self._y_unit = float(self._units[-1])
        self.n: int = data.shape[1]
        self.p: int = design.shape[1]

    @lazy
    def _span(self) -> Span:
        return span_of(self._rows[:-1], self._weights)

    @lazy
    def _solution(self) -> Solution:
        return solve(self._rows, self._units, self._weights, self._span)

    @lazy
    def _miss(self) -> float:
        return norm(self._solution.residuals, self._weights)

    def _per_row(self, values: Array, unused: float | Array) -> Array:
        """Put back the rows of zero weight."""
        if self._used is None:
            return frozen(values)
        everywhere = np.empty(len(self.y))
        everywhere[self._used], everywhere[~self._used] = values, unused
        return frozen(everywhere)

    def _per_column(self, values: Array) -> Array:
        """Convert to the units of the coefficients, with NaN for aliased columns."""
        converted = values * (self._y_unit / self._units[:-1]) + 0.0
        if self._span.relations:
            converted[self.aliased] = math.nan
        return frozen(converted)

    def _squared(self, length: float) -> float:
        """A sum of squares in the data's units."""
        length *= self._y_unit * self._root_weight
        return length * length

    # The column space

    @property
    def rank(self) -> int:
        return len(self._span.kept)

    @property
    def df_residual(self) -> int:
        return self.n - self.rank

    @property
    def df_model(self) -> int:
        """The rank, less one if the constant is in the column space."""
        return self.rank - self.has_constant

    @property
    def aliased(self) -> Mask:
        """True for each column that depends on those to its left."""
        aliased = np.ones(self.p, dtype=bool)
        aliased[self._span.kept] = False
        return aliased

    @lazy
    def has_constant(self) -> bool:
        """Whether 1 is in the column space, as a column or as a combination of columns."""
        if not self.rank:
            return False
        first = self._rows[self._span.kept[0]]
        if not np.count_nonzero(first != first[0]):
            return True
        return self._span.contains(np.ones(self.n), self._weights)

    @lazy
    def basis(self) -> Array:
        """Q, rows × rank: the Gram-Schmidt basis of the column space, with QᵀWQ = I."""
        if self._used is None:
            return frozen(self._span.axes.T / self._root_weight)
        basis = self._coordinates(self.X)
        basis[self._used] = self._span.axes.T
        return frozen(basis / self._root_weight)

    @lazy
    def inverse_r(self) -> Array:
        """R⁻¹, p × rank, with `basis = X @ inverse_r`. An aliased column's row is zero."""
        return frozen((self._span.recipes / self._units[:-1]).T / self._root_weight)

    @lazy
    def _sensitivities(self) -> Array:
        """The root of the diagonal of (XᵀWX)⁻¹."""
        lengths: Array = np.hypot.reduce(self._span.recipes, axis=0)
        return lengths

    def _coordinates(self, rows: Array) -> Array:
        """Rows of a design, written in the orthonormal basis."""
        return (rows / self._units[:-1]) @ self._span.recipes.T

    @lazy
    def null_space(self) -> Array:
        """p × (p − rank), orthonormal: the changes to b that leave the fit where it is."""
        if not self._span.relations:
            return frozen(np.zeros((self.p, 0)))
        relations, _ = rescaled(np.array(self._span.relations) / self._units[:-1])
        return frozen(np.linalg.qr(relations.T)[0] + 0.0)

    # Coefficients, fit and residuals

    @lazy
    def coefficients(self) -> Array:
        """b, with NaN for a column that depends on those to its left."""
        return self._per_column(self._solution.coefficients)

    @lazy
    def basic_coefficients(self) -> Array:
        """b with 0 for an aliased column, so that Xb is always the fit."""
        return frozen(np.where(self.aliased, 0.0, self.coefficients))

    @lazy
    def minimum_norm_coefficients(self) -> Array:
        """X⁺y, the shortest b that gives the fit. It depends on the columns' units."""
        basic, null = self.basic_coefficients, self.null_space
        shortest = basic - null @ (basic @ null)
        noise = 4 * ROUNDING * (np.abs(null) @ (np.abs(basic) @ np.abs(null)))
        shortest -= null @ (shortest @ null)
        sizes = self._span.sizes * self._units[:-1]
        invisible = np.abs(shortest) * sizes <= 1e-12 * self._y_unit
        return frozen(np.where((np.abs(shortest) <= noise) & invisible, 0.0, shortest))

    @lazy
    def _leverage(self) -> Array:
        leverage: Array = np.einsum("kn,kn->n", self._span.axes, self._span.duals)
        return leverage

    def _hat_column(self, row: int) -> Array:
        """How the fit responds to one row's y."""
        column: Array = self._span.duals[:, row] @ self._span.axes
        return column

    @lazy
    def _remote_rows(self) -> list[int]:
        """The rows whose leverage is 1 or nearly so. There are at most about `rank` of them."""
        leverage = self._leverage
        if leverage[leverage.argmax()] <= 0.999:
            return []
        rows: list[int] = (leverage > 0.999).nonzero()[0].tolist()
        return rows

    @lazy
    def _freedom(self) -> Array:
        """1 − h, accurate even where the subtraction would cancel, and 0 where h is 1."""
        if not self.df_residual:
            return np.zeros(self.n)
        freedom = 1.0 - self._leverage
        for row in self._remote_rows:
            # H is idempotent, so h(1 − h) is the sum of the other squares in its column.
            column = self._hat_column(row)
            column[row] = 0.0
            own_weight = 1.0 if self._weights is None else float(self._weights[row])
            others = norm(column, self._weights) / math.sqrt(own_weight * self._leverage[row])
            freedom[row] = others * others if others > 4 * self._span.tilt else 0.0
        return freedom

    @lazy
    def _residuals(self) -> Array:
        _, residuals, noise = self._solution
        if not self._miss:
            return residuals
        sizes = np.abs(residuals)
        if self._weights is not None:
            sizes *= np.sqrt(self._weights)
        # The data's rounding may hide a residual only if that is nothing beside the others.
        noise = min(noise + self._span.tilt * self._miss, 1e-10 * self._miss)
        arithmetic = ROUNDING * self._miss
        if sizes[sizes.argmin()] > noise + arithmetic:
            return residuals
        freedom = self._freedom
        limit = (noise * np.sqrt(freedom) + arithmetic) * np.sqrt(self._leverage + 1 / self.n)
        cleared = np.where((sizes <= limit) | (freedom == 0), 0.0, residuals)
        if self._weights is None:
            return cleared
        # A row of tiny weight can miss by a lot and still add nothing to the weighted length.
        return np.where(np.abs(residuals) > 1e-10, residuals, cleared)

    @lazy
    def residuals(self) -> Array:
        """e = y − ŷ, unweighted."""
        residuals = self._residuals * self._y_unit + 0.0
        if self._used is None:
            return frozen(residuals)
        terms = np.abs(self.X[~self._used]) @ np.abs(self.basic_coefficients)
        terms += min(self._span_reach * self._miss, 1e3) * self._y_unit
        gaps = self.y[~self._used] - self.predict(self.X[~self._used])
        return self._per_row(residuals, np.where(np.abs(gaps) <= ROUNDING * terms, 0.0, gaps))

    @lazy
    def fitted(self) -> Array:
        """ŷ = Hy."""
        fitted = self._rows[-1] - self._residuals
        if self._miss:
            fitted[np.abs(fitted) <= 2 * ROUNDING * self._span_reach] = 0.0
        fitted = fitted * self._y_unit + 0.0
        if self._used is None:
            return frozen(fitted)
        return self._per_row(fitted, self.predict(self.X[~self._used]))

    @property
    def _span_reach(self) -> float:
        """How much projecting can magnify the rounding of a y whose entries are about 1."""
        return min(self._span.cancellation, 4096.0) + 1.0

    def predict(self, X: ArrayLike) -> Array:
        """Xb for new rows. An aliased column counts for nothing, as in R."""
        rows = self._new_rows(X)
        values = rows @ self.basic_coefficients
        noise = ROUNDING * (np.abs(rows) @ np.abs(self.basic_coefficients))
        return np.where(np.abs(values) <= noise, 0.0, values)

    def _new_rows(self, X: ArrayLike) -> Array:
        rows = as_matrix(X, "X")
        if rows.shape[1] != self.p:
            raise ValueError(f"X has {rows.shape[1]} columns, but the fit has {self.p}")
        return rows

    def project(self, v: ArrayLike) -> Array:
        """Hv for any vector, without forming H."""
        vector = as_vector(v, "v", len(self.y))
        used = vector if self._used is None else vector[self._used]
        projected = self.basis @ (self._span.split(used)[0] * self._root_weight)
        noise = ROUNDING * self._span_reach * largest(used)
        return np.where(np.abs(projected) <= noise, 0.0, projected)
