"""Coefficients other than the best: how they miss, and the bowl of RSS around the best."""

import math
from dataclasses import dataclass

import numpy as np

from regression_geometry.geometry.arrays import (
    ROUNDING,
    Array,
    ArrayLike,
    as_amount,
    as_index,
    as_numbers,
    as_vector,
    frozen,
    require_finite,
)
from regression_geometry.geometry.least_squares import Fit
from regression_geometry.geometry.vectors import angle, dot, length


@dataclass(frozen=True, eq=False)
class Candidate:
    """Any b, measured with the fit's weights."""

    fitted: Array
    gap: Array
    """g = y − Xb."""
    rss: float
    excess: float
    """‖Xb − ŷ‖², so that rss = the best RSS + excess."""
    dots: Array
    """XᵀWg."""
    angles: Array
    """Degrees between g and each column; NaN where either is zero."""


def candidate(fit: Fit, coefficients: ArrayLike) -> Candidate:
    b = as_vector(coefficients, "coefficients", fit.p)
    fitted = fit.X @ b
    noise = 2 * ROUNDING * (np.abs(fit.X) @ np.abs(b) + np.abs(fit.y))
    gap, offset = (
        np.where(np.abs(v - fitted) <= noise, 0.0, v - fitted) for v in (fit.y, fit.fitted)
    )
    if not offset.any():
        gap = fit.residuals
    roots = np.ones(len(gap)) if fit.weights is None else np.sqrt(fit.weights)
    columns, miss = fit.X.T * roots, gap * roots
    return Candidate(
        fitted=frozen(fitted + 0.0),
        gap=frozen(gap),
        rss=dot(miss, miss),
        excess=dot(offset * roots, offset * roots),
        dots=frozen(np.array([dot(column, miss) for column in columns])),
        angles=frozen(np.array([angle(column, miss) for column in columns])),
    )


def rss_at(fit: Fit, coefficients: ArrayLike) -> Array:
    """The RSS of every b in a … × p array, at a cost for each that does not grow with n."""
    grid = as_numbers(coefficients, "coefficients")
    if grid.shape[-1:] != (fit.p,):
        raise ValueError(f"coefficients must have {fit.p} values each, but has shape {grid.shape}")
    require_finite(grid, "coefficients")
    weighted = fit.X if fit.weights is None else fit.X * fit.weights[:, None]
    offsets = (grid - fit.basic_coefficients) @ (weighted.T @ fit.basis)
    return np.asarray(fit.rss + (offsets * offsets).sum(axis=-1))


def rss_contours(
    fit: Fit,
    levels: ArrayLike,
    columns: tuple[int, int] = (0, 1),
    *,
    points: int = 97,
    reach: float = 1e3,
) -> list[list[Array]]:
    """For each RSS level, the k × 2 polylines on which two coefficients give it.

    Any other coefficients are refitted. A level gives one closed ellipse; none if it is below the
    minimum; or, where the columns are dependent, two parallel lines extending `reach` each way.
    """
    pair = [as_index(column, "columns", fit.p) for column in columns]
    if len(set(pair)) != 2:
        raise ValueError(f"columns must be two different columns, but is {columns}")
    heights, reach = as_vector(levels, "levels"), as_amount(reach, "reach")
    ordered = fit
    if pair != [fit.p - 2, fit.p - 1]:
        others = np.delete(fit.X, pair, axis=1)
        ordered = Fit(np.column_stack([others, fit.X[:, pair]]), fit.y, fit.weights)
    free = np.count_nonzero(~ordered.aliased[-2:])
    centre = ordered.basic_coefficients[-2:]
    # The last columns of R⁻¹ carry a unit circle in the model space to the pair's coefficients.
    semi_axes = ordered.inverse_r[-2:, ordered.rank - free :]
    turns = np.linspace(0, 2 * math.pi, points)
    circle = np.column_stack([np.cos(turns), np.sin(turns)])
    circle[-1] = circle[0]
    radii = [math.sqrt(level - fit.rss) if level >= fit.rss else None for level in heights]
    if free == 2:
        return [[] if r is None else [centre + r * circle @ semi_axes.T] for r in radii]
    if not free:
        return [[] for _ in radii]
    valley = _valley(ordered)
    line = centre + np.outer([-reach, reach], valley)
    return [
        [] if r is None else [line + side * r * semi_axes[:, 0] for side in (-1, 1)] for r in radii
    ]


def _valley(ordered: Fit) -> Array:
    """The unit direction in which the last two coefficients can move without changing the RSS."""
    direction: Array = ordered._span.relations[-1][-2:] / ordered._units[-3:-1]
    return direction / length(direction)
