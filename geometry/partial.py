"""What "controlling for" does: partial regression, the omitted-variable identity and VIF."""

import math
from dataclasses import dataclass

import numpy as np

from regression_geometry.geometry.arrays import (
    Array,
    ArrayLike,
    as_index,
    as_matrix,
    as_problem,
    as_vector,
    frozen,
    norm,
)
from regression_geometry.geometry.least_squares import Fit
from regression_geometry.geometry.vectors import deviations

DEPENDENT = "the column is a combination of the others"


@dataclass(frozen=True, eq=False)
class PartialRegression:
    """The added-variable plot of one column: x̃ and ỹ have the other columns projected out."""

    x_residuals: Array
    y_residuals: Array
    slope: float
    """x̃ᵀỹ/x̃ᵀx̃, which is the column's coefficient in the full fit."""
    residuals: Array
    """ỹ − slope·x̃, which are the full fit's residuals."""
    correlation: float
    """The partial correlation: the cosine of the angle between x̃ and ỹ."""
    reason: str | None
    """Why the slope or the correlation is NaN, if either is."""


@dataclass(frozen=True, eq=False)
class OmittedVariable:
    """short = long + omitted_coefficient·delta, with one entry for each remaining column."""

    short: Array
    long: Array
    delta: Array
    """The coefficients of the omitted column on the remaining ones."""
    omitted_coefficient: float
    gap: Array
    """omitted_coefficient·delta."""
    reason: str | None


def residualise(v: ArrayLike, controls: ArrayLike, weights: ArrayLike | None = None) -> Array:
    """The part of v perpendicular to the columns of `controls`; zeros if v depends on them."""
    vector = as_vector(v, "v")
    model = Fit(as_matrix(controls, "controls", len(vector)), vector, weights)
    if model._span.contains(model._rows[-1], model._weights):
        return frozen(np.zeros(len(vector)))
    return model.residuals


def partial_regression(
    X: ArrayLike, y: ArrayLike, column: int, weights: ArrayLike | None = None
) -> PartialRegression:
    """Frisch-Waugh-Lovell for one column of X."""
    others, own, response = _set_apart(X, y, column, "column")
    full = Fit(np.column_stack([others, own]), response, weights)
    across = residualise(own, others, weights)
    without = Fit(others, response, weights)
    slope = float(full.coefficients[-1])
    correlation, reason = math.nan, None
    if math.isnan(slope):
        reason = DEPENDENT
    elif not without.residuals.any():
        reason = "the other columns already fit y perfectly"
    else:
        gain = norm(without._solution.residuals - full._solution.residuals, full._weights)
        correlation = math.copysign(gain, slope) / math.hypot(gain, full._miss) if slope else 0.0
    return PartialRegression(across, without.residuals, slope, full.residuals, correlation, reason)


def omitted_variable(
    X: ArrayLike, y: ArrayLike, omitted: int, weights: ArrayLike | None = None
) -> OmittedVariable:
    """How the other coefficients change when one column of X is left out."""
    others, own, response = _set_apart(X, y, omitted, "omitted")
    long = Fit(np.column_stack([others, own]), response, weights).coefficients
    delta = Fit(others, own, weights).coefficients
    effect = float(long[-1])
    return OmittedVariable(
        short=Fit(others, response, weights).coefficients,
        long=frozen(np.where(math.isnan(effect) & (delta != 0), math.nan, long[:-1])),
        delta=delta,
        omitted_coefficient=effect,
        gap=frozen(effect * delta + 0.0),
        reason="a column is a combination of the others" if np.isnan(long).any() else None,
    )


def vif(X: ArrayLike, weights: ArrayLike | None = None) -> Array:
    """1/(1 − R²) of each column on the others: infinite if dependent, NaN if constant.

    R² is centred if the constant is in the column space, so include it in X.
    """
    columns = as_matrix(X, "X")
    model = Fit(columns, np.zeros(len(columns)), weights)
    rows, shares = model._rows[:-1], model._weights
    spreads = np.array(
        [norm(deviations(row, shares) if model.has_constant else row, shares) for row in rows]
    )
    factors: Array = np.maximum((spreads * model._sensitivities) ** 2, 1.0)
    for relation in model._span.relations:
        factors[relation != 0] = math.inf
    factors[spreads == 0] = math.nan
    return factors


def _set_apart(X: ArrayLike, y: ArrayLike, column: int, name: str) -> tuple[Array, Array, Array]:
    columns, response = as_problem(X, y)
    index = as_index(column, name, columns.shape[1])
    return np.delete(columns, index, axis=1), columns[:, index], response
