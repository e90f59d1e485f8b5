"""Generalised least squares: the same projection under another ruler."""

from dataclasses import dataclass

import numpy as np

from regression_geometry.geometry import undefined
from regression_geometry.geometry.arrays import Array, ArrayLike, frozen
from regression_geometry.geometry.estimators import Coordinates, LinearFit
from regression_geometry.geometry.least_squares import Fit
from regression_geometry.geometry.metric import Metric


@dataclass(frozen=True, eq=False)
class GeneralisedFit(LinearFit):
    objective: float
    """eᵀWe."""
    sigma: float
    """√(objective/df): the standard deviation of an error of weight 1."""
    standard_errors: Array
    weighted_residuals: Array
    """We, which is perpendicular to every column."""
    rank: int
    df_residual: int
    metric: Metric
    reason: str | None
    """Why a coefficient or a standard error is NaN, if one is."""


def gls(
    X: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None, rho: float = 0.0
) -> GeneralisedFit:
    """Minimise eᵀΣ⁻¹e for Σᵢⱼ = ρ^|i−j|/√(wᵢwⱼ), with ρ given and the rows in their order."""
    space = Coordinates(X, y, weights)
    ols = space.ols
    metric = Metric(len(ols.y), ols.weights, rho)
    if rho:
        white = metric.whiten(np.vstack([space.basis.T, space.response]))[:, metric.weights > 0]
        inner = Fit(white[:-1].T, white[-1])
        point = space.point(inner.basic_coefficients)
        unit = 0.0 if space.perfect else space.unit
        objective, sigma = inner.rss * unit * unit, inner.sigma * unit
        errors = space.standard_errors(sigma * inner.inverse_r)
    else:
        point, objective, sigma = space.least_squares(), ols.rss, ols.sigma
        errors = ols.standard_errors
    reason = None if ols.df_residual else undefined.NO_FREEDOM
    return GeneralisedFit(
        **point,
        objective=objective,
        sigma=sigma,
        standard_errors=errors,
        weighted_residuals=frozen(metric.weigh(point["residuals"])),
        rank=ols.rank,
        df_residual=ols.df_residual,
        metric=metric,
        reason=ols.why_undefined("coefficients") or reason,
    )
