"""Seeded repeated samples on a fixed design, each summary with its simulation error."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from regression_geometry.geometry.arrays import (
    ROUNDING,
    Array,
    ArrayLike,
    as_amount,
    as_index,
    as_matrix,
    as_numbers,
    as_vector,
    frozen,
)
from regression_geometry.geometry.lazy import lazy
from regression_geometry.geometry.least_squares import Fit
from regression_geometry.geometry.metric import Metric
from regression_geometry.geometry.vectors import dot

MOST_VALUES = 10_000_000
# Small sets of draws are kept, so that a drag reuses them and the results move smoothly.
KEPT_VALUES = 1_000_000


class MonteCarlo(NamedTuple):
    value: float
    error: float
    """The standard error that comes from making only so many draws."""


class Sampling:
    """One estimator's value in every draw."""

    def __init__(self, values: Array) -> None:
        self.values = frozen(values)

    @lazy
    def mean(self) -> MonteCarlo:
        error = math.sqrt(self.variance.value / len(self.values))
        return MonteCarlo(float(self.values.mean()), error)

    @lazy
    def variance(self) -> MonteCarlo:
        draws = len(self.values)
        shifted = self.values - self.values[0]
        squares = (shifted - shifted.mean()) ** 2
        error = float(squares.std(ddof=1)) / math.sqrt(draws)
        return MonteCarlo(float(squares.sum()) / (draws - 1), error)

    @lazy
    def median(self) -> MonteCarlo:
        """The summary to use for IV, whose sampling distribution has no mean."""
        # The median's rank has standard deviation √draws/2; measure two of those on each side.
        spread = min(1 / math.sqrt(len(self.values)), 0.5)
        low, middle, high = np.quantile(self.values, [0.5 - spread, 0.5, 0.5 + spread]).tolist()
        return MonteCarlo(middle, (high - low) / 4)


class LinearSampling(Sampling):
    """The draws of aᵀy, beside the values that they estimate."""

    def __init__(self, values: Array, exact_mean: float, exact_variance: float) -> None:
        super().__init__(values)
        self.exact_mean, self.exact_variance = exact_mean, exact_variance


class Simulation:
    """Draws of y = Xβ + ε, and least squares on each. Arrays have one row for each draw."""

    def __init__(
        self, truth: Fit, beta: Array, shocks: Array, sds: Array, rho: float, means: Array
    ) -> None:
        self._truth, self._shocks, self._sds, self._rho = truth, shocks, sds, rho
        self._means = means
        self.beta = frozen(beta.copy())
        self.draws = len(shocks)

    @lazy
    def _errors(self) -> Array:
        shocks = self._shocks
        if self._rho:
            shocks = Metric(self._truth.n, rho=self._rho).unwhiten(shocks)
        errors = shocks * self._sds
        if self._means.any():
            errors += self._means
        return errors

    @lazy
    def responses(self) -> Array:
        return frozen(self._truth.y + self._errors)

    @lazy
    def residuals(self) -> Array:
        basis = self._truth.basis
        if not self._truth.df_residual:
            return frozen(np.zeros_like(self._errors))
        projected = (self._errors @ basis) @ basis.T
        return frozen(np.subtract(self._errors, projected, out=projected))

    @lazy
    def fitted(self) -> Array:
        return frozen(self.responses - self.residuals)

    @lazy
    def coefficients(self) -> Array:
        return frozen(self._truth.coefficients + self._errors @ self._truth.coefficient_weights.T)

    @lazy
    def standard_errors(self) -> Array:
        rss = np.einsum("dn,dn->d", self.residuals, self.residuals)
        sigmas = np.sqrt(rss / (self._truth.df_residual or math.nan))
        return frozen(np.outer(sigmas, np.hypot.reduce(self._truth.coefficient_weights, axis=1)))

    @lazy
    def hc3_standard_errors(self) -> Array:
        pulls = self._truth.coefficient_weights / self._truth._deletable_freedom
        return frozen(np.sqrt(self.residuals**2 @ (pulls**2).T))

    def estimator(self, a: ArrayLike) -> LinearSampling:
        """The sampling distribution of aᵀy, for any weights a."""
        weights = as_vector(a, "a", self._truth.n)
        return LinearSampling(
            dot(weights, self._truth.y) + self._errors @ weights,
            dot(weights, self._truth.y + self._means),
            estimator_variance(weights, self._sds, self._rho),
        )

    def coefficient(self, column: int) -> LinearSampling:
        """The sampling distribution of one least-squares coefficient; all NaN if it is aliased."""
        if self._truth.aliased[as_index(column, "column", self._truth.p)]:
            return LinearSampling(np.full(self.draws, math.nan), math.nan, math.nan)
        return self.estimator(self._truth.coefficient_weights[column])

    def intervals(self, column: int, level: float = 0.95, *, hc3: bool = False) -> Array:
        """draws × 2: each draw's confidence limits for one coefficient."""
        errors = self.hc3_standard_errors if hc3 else self.standard_errors
        centres = self.coefficients[:, as_index(column, "column", self._truth.p)]
        return self._truth._interval(centres, errors[:, column], level)

    def coverage(self, column: int, level: float = 0.95, *, hc3: bool = False) -> MonteCarlo:
        """The share of those intervals that hold the true coefficient; NaN if undefined."""
        low, high = self.intervals(column, level, hc3=hc3).T
        if math.isnan(low[0]):
            return MonteCarlo(math.nan, math.nan)
        true = self.beta[column]
        noise = 4 * ROUNDING * abs(true)
        share = float(np.count_nonzero((low <= true + noise) & (true - noise <= high)) / self.draws)
        return MonteCarlo(share, math.sqrt(share * (1 - share) / self.draws))


def simulate(
    X: ArrayLike,
    beta: ArrayLike,
    sds: ArrayLike = 1.0,
    *,
    rho: float = 0.0,
    skewed: bool = False,
    error_means: ArrayLike | None = None,
    draws: int = 5000,
    seed: int = 0,
) -> Simulation:
    """Errors have these SDs and AR(1) correlation, and are normal, or exponential if `skewed`.

    `error_means` is E[ε|X]: give it c·x² for curvature, or c·x for errors tied to x.
    """
    design = as_matrix(X, "X")
    n, p = design.shape
    truth = as_vector(beta, "beta", p)
    means = np.zeros(n) if error_means is None else as_vector(error_means, "error_means", n).copy()
    spreads, correlation = _as_sds(sds, n), Metric(n, rho=rho).rho
    shocks = standard_draws(draws, n, seed, skewed)
    return Simulation(Fit(design, design @ truth), truth, shocks, spreads, correlation, means)


def estimator_variance(a: ArrayLike, sds: ArrayLike = 1.0, rho: float = 0.0) -> float:
    """Var(aᵀy) = aᵀΣa exactly, for errors with these SDs and AR(1) correlation."""
    weights = as_vector(a, "a")
    scaled = weights * _as_sds(sds, len(weights))
    if not rho:
        return float(scaled @ scaled)
    # Run backwards, the AR(1) recursion gives each independent shock's share of aᵀε.
    metric, innovation = Metric(len(scaled), rho=rho), math.sqrt((1 - rho) * (1 + rho))
    backwards = scaled[::-1].copy()
    backwards[1:] /= innovation
    shares = metric.unwhiten(backwards)
    shares[:-1] *= innovation
    return float(shares @ shares)


def standard_draws(draws: int, n: int, seed: int, skewed: bool = False) -> Array:
    """draws × n independent values of mean 0 and variance 1."""
    for name, value, least in (("draws", draws, 2), ("seed", seed, 0)):
        if not isinstance(value, int | np.integer) or value < least:
            raise ValueError(f"{name} must be a whole number, {least} or more, but is {value}")
    if draws * n > MOST_VALUES:
        raise ValueError(
            f"{draws} draws need {draws * n:,} random values, and the most is {MOST_VALUES:,}"
        )
    return (_kept_draws if draws * n <= KEPT_VALUES else _draw)(draws, n, seed, skewed)


def _draw(draws: int, n: int, seed: int, skewed: bool) -> Array:
    random = np.random.default_rng(seed)
    shape = (draws, n)
    return frozen(
        random.standard_exponential(shape) - 1 if skewed else random.standard_normal(shape)
    )


_kept_draws = lru_cache(maxsize=6)(_draw)


def _as_sds(sds: ArrayLike, n: int) -> Array:
    values = as_numbers(sds, "sds")
    spreads = as_vector(np.full(n, values) if values.ndim == 0 else values, "sds", n).copy()
    as_amount(float(spreads.min()), "sds")
    return spreads
