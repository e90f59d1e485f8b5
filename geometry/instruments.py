"""Instrumental variables: an oblique projection, along the directions that Z cannot see."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from regression_geometry.geometry import undefined
from regression_geometry.geometry.arrays import (
    Array,
    ArrayLike,
    as_index,
    as_matrix,
    as_vector,
    frozen,
)
from regression_geometry.geometry.columns import design
from regression_geometry.geometry.estimators import Coordinates, LinearFit, Point
from regression_geometry.geometry.least_squares import Fit
from regression_geometry.geometry.nested import compare
from regression_geometry.geometry.vectors import length

# The usual rule of thumb for the first-stage F.
WEAK_BELOW = 10.0
UNRELATED = "the instrument is unrelated to the predictor in this sample"
TOO_FEW = "the instruments span fewer directions than the predictors"


@dataclass(frozen=True, eq=False)
class InstrumentalFit(LinearFit):
    """Its residuals use X itself, not the first stage. All is NaN if it is not identified."""

    sigma: float
    standard_errors: Array
    """From σ²(X̂ᵀX̂)⁻¹, with σ² = RSS/(n − rank)."""
    first_stage_fitted: Array
    """X̂, the projection of each column onto the instruments."""
    first_stage_f: float
    """F for the excluded instruments: the least, over the endogenous columns."""
    identified: bool
    reason: str | None
    """Why a coefficient or a standard error is NaN, if one is."""

    @property
    def weak(self) -> bool:
        return not self.identified or self.first_stage_f < WEAK_BELOW


def iv(z: ArrayLike, x: ArrayLike, y: ArrayLike) -> InstrumentalFit:
    """One instrument for one predictor, with an intercept: the slope is z꜀ᵀy/z꜀ᵀx."""
    instrument = as_vector(z, "z")
    n = len(instrument)
    X = design(as_vector(x, "x", n))
    return two_stage_least_squares(X, as_vector(y, "y", n), design(instrument), exogenous=[0])


def two_stage_least_squares(
    X: ArrayLike, y: ArrayLike, Z: ArrayLike, exogenous: Sequence[int] | None = None
) -> InstrumentalFit:
    """Minimise ‖P(y − Xb)‖², P projecting onto Z, which holds every instrument and the constant.

    `exogenous` lists the columns of X that are their own instruments: by default, those in Z.
    """
    space = Coordinates(X, y)
    ols = space.ols
    instruments = Fit(as_matrix(Z, "Z", ols.n), ols.y)
    cosines = instruments.basis.T @ space.basis
    u, values, vt = np.linalg.svd(cosines, full_matrices=False)
    blur = 2 * (ols._span.tilt + instruments._span.tilt)
    identified = bool(np.count_nonzero(values > blur) == ols.rank)
    point: Point
    if identified:
        root = vt.T / values
        point = space.point(root @ (space.response @ instruments.basis @ u))
        df = ols.df_residual
        sigma = length(point["residuals"]) / math.sqrt(df) if df else math.nan
        errors = space.standard_errors(sigma * root)
        reason = ols.why_undefined("coefficients") or (None if df else undefined.NO_FREEDOM)
    else:
        sigma, errors = math.nan, frozen(np.full(ols.p, math.nan))
        nowhere = frozen(np.full(ols.n, math.nan))
        point = {"coefficients": errors, "fitted": nowhere, "residuals": nowhere}
        reason = TOO_FEW if instruments.rank < ols.rank else UNRELATED
    first_stage, f = _first_stage(ols.X, instruments, exogenous)
    return InstrumentalFit(
        **point,
        sigma=sigma,
        standard_errors=errors,
        first_stage_fitted=first_stage,
        first_stage_f=f,
        identified=identified,
        reason=reason,
    )


def _first_stage(
    X: Array, instruments: Fit, exogenous: Sequence[int] | None
) -> tuple[Array, float]:
    Z, p = instruments.X, X.shape[1]
    if exogenous is None:
        given = {column.tobytes() for column in Z.T}
        exogenous = [j for j in range(p) if X[:, j].tobytes() in given]
    own = [as_index(j, "exogenous", p) for j in exogenous]
    fitted, statistics = X.copy(), []
    for j in sorted(set(range(p)) - set(own)):
        stage = Fit(Z, X[:, j])
        fitted[:, j] = stage.fitted
        try:
            statistics.append(compare(Fit(X[:, own], X[:, j]), stage).f_statistic)
        except ValueError:
            raise ValueError("Z must include every exogenous column of X") from None
    return frozen(fitted), min((f for f in statistics if not math.isnan(f)), default=math.nan)
