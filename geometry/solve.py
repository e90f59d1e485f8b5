"""Coefficients and residuals over a span: refined where digits were lost, zero where only
rounding is left. Everything here is in rescaled units, with y as the last row of `rows`.
"""

import math
from typing import NamedTuple

import numpy as np

from regression_geometry.geometry.arrays import ROUNDING, Array, largest, norm
from regression_geometry.geometry.precise import SlicedMatrix
from regression_geometry.geometry.span import ILL_CONDITIONED, Span

# Refine when a result is this much smaller than the terms that it came from.
TOLERABLE_LOSS = 256.0


class Solution(NamedTuple):
    coefficients: Array
    """Zero for an aliased column."""
    residuals: Array
    noise: float
    """The length of a change in y that rounding alone could explain."""


def solve(rows: Array, units: Array, weights: Array | None, span: Span) -> Solution:
    y = rows[-1]
    coordinates, residuals = span.split(y)
    coefficients = coordinates.dot(span.recipes)
    sizes = np.abs(coefficients)
    terms = norm(y, weights) + float(sizes.dot(span.sizes))
    miss = norm(residuals, weights)
    # Rounding errors are independent from row to row, so a coefficient averages them out.
    reach = (terms + span.cancellation * miss) / (TOLERABLE_LOSS * math.sqrt(len(y)))
    saturated = len(span.kept) == len(y)
    if (
        span.cancellation <= ILL_CONDITIONED
        and (saturated or miss * TOLERABLE_LOSS > terms)
        and not np.count_nonzero(sizes < reach * np.hypot.reduce(span.recipes, axis=0))
    ):
        return Solution(
            coefficients, np.zeros(len(y)) if saturated else residuals, ROUNDING * terms
        )

    _refine(rows, weights, span, coefficients, residuals)
    doubt = _doubt(rows, units, coefficients)
    row_noise = (doubt[:-1] * np.abs(coefficients)).dot(np.abs(rows[:-1])) + doubt[-1] * np.abs(y)
    noise = norm(row_noise, weights)
    if saturated or norm(residuals, weights) <= noise:
        residuals = np.zeros(len(y))
    _clear_coefficients(rows, weights, span, coefficients, residuals, doubt, row_noise)
    return Solution(coefficients, residuals, noise)


def _refine(
    rows: Array, weights: Array | None, span: Span, coefficients: Array, residuals: Array
) -> None:
    """Björck's refinement, in place, of the pair of equations e + Xb = y and XᵀWe = 0."""
    sliced = SlicedMatrix(rows)
    combination = np.ones(len(rows))
    for _ in range(1 if span.cancellation <= ILL_CONDITIONED else 3):
        combination[:-1] = -coefficients
        value, rest = sliced.combine(combination)
        gap = (value - residuals) + rest
        lean = sliced.dots(residuals if weights is None else residuals * weights)[:-1]
        step = span.duals.dot(gap) + span.recipes.dot(lean)
        coefficients += step.dot(span.recipes)
        residuals += gap - step.dot(span.axes)


def _doubt(rows: Array, units: Array, coefficients: Array) -> Array:
    """The relative rounding error to allow for in each column, and in y.

    Whole numbers are stored exactly, so a large offset in them (timestamps) hides nothing. They
    get only what could not matter beside the spread of y, for a y that was computed from them.
    """
    y = rows[-1]
    terms = 2 + 2 * float(np.abs(coefficients).sum())
    allowance = max(1e-11 * largest(y - y[0]) / terms, 1e-9 * ROUNDING)
    if allowance >= ROUNDING:
        return np.full(len(rows), ROUNDING)
    raw = rows * units[:, None]
    whole = (raw == np.rint(raw)).all(axis=1) & (units < 2.0**51)
    return np.where(whole, allowance, ROUNDING)


def _clear_coefficients(
    rows: Array,
    weights: Array | None,
    span: Span,
    coefficients: Array,
    residuals: Array,
    doubt: Array,
    row_noise: Array,
) -> None:
    """Zero, in place, each coefficient that rounding the data could have produced."""
    recipes, sizes = span.recipes, np.abs(coefficients)
    # A coefficient that visibly moves the fit stays, however uncertain it is.
    invisible = sizes < 1e-7 * norm(rows[-1], weights) * np.hypot.reduce(recipes, axis=0)
    if not np.count_nonzero(invisible):
        return
    suspects = recipes.T[invisible]
    pull = np.abs(residuals if weights is None else residuals * weights)
    noise = np.abs(suspects.dot(span.duals)).dot(row_noise)
    noise += np.abs(suspects.dot(recipes)).dot(doubt[:-1] * np.abs(rows[:-1]).dot(pull))
    noise += 1e-9 * ROUNDING * np.abs(suspects).sum(axis=1)
    cleared = invisible.nonzero()[0][sizes[invisible] <= noise]
    if len(cleared) and span.cancellation > ILL_CONDITIONED:
        # The other coefficients had made up for this noise; take that back too.
        scales = np.hypot.reduce(recipes[:, cleared], axis=0)
        step = np.linalg.lstsq((recipes[:, cleared] / scales).T, coefficients[cleared] / scales)[0]
        coefficients -= step.dot(recipes)
    coefficients[cleared] = 0.0
