"""Lengths, angles and centring: the statistics of one or two vectors."""

import math

import numpy as np

from regression_geometry.geometry.arrays import (
    ROUNDING,
    Array,
    ArrayLike,
    as_vector,
    as_weights,
    largest,
    norm,
    power_of_two,
)


def length(v: ArrayLike) -> float:
    """‖v‖, without overflow or underflow."""
    vector = as_vector(v, "v")
    unit = power_of_two(largest(vector))
    return norm(vector / unit) * unit


def dot(u: ArrayLike, v: ArrayLike) -> float:
    """uᵀv, and exactly 0 when its terms cancel to rounding."""
    first = as_vector(u, "u")
    terms = first * as_vector(v, "v", len(first))
    total = float(terms.sum())
    return total if abs(total) > 4 * ROUNDING * float(np.abs(terms).sum()) else 0.0


def mean(v: ArrayLike, weights: ArrayLike | None = None) -> float:
    """The (weighted) mean: exact for a constant vector, and 0 when only rounding is left."""
    vector = as_vector(v, "v")
    shares = None if weights is None else as_weights(weights, len(vector))
    centre = average(vector, shares)
    centre += average(vector - centre, shares)
    return centre if abs(centre) > ROUNDING * average(np.abs(vector), shares) else 0.0


def centroid(x: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None) -> tuple[float, float]:
    """(x̄, ȳ), which a line with an intercept passes through."""
    across = as_vector(x, "x")
    return mean(across, weights), mean(as_vector(y, "y", len(across)), weights)


def centred(v: ArrayLike) -> Array:
    """v minus its mean; exact zeros for a constant vector."""
    return deviations(as_vector(v, "v"))


def covariance(x: ArrayLike, y: ArrayLike) -> float:
    """The sample covariance, with divisor n − 1; NaN for one row."""
    across = as_vector(x, "x")
    products = dot(deviations(across), deviations(as_vector(y, "y", len(across))))
    return products / (len(across) - 1) if len(across) > 1 else math.nan


def angle(u: ArrayLike, v: ArrayLike) -> float:
    """The angle between two vectors, from 0 to 180 degrees; NaN if either is zero."""
    first = as_vector(u, "u")
    along, across = _legs(first, as_vector(v, "v", len(first)), 4 * ROUNDING)
    return math.degrees(math.atan2(across, along))


def correlation(x: ArrayLike, y: ArrayLike) -> float:
    """r, the cosine of the angle between the centred vectors; NaN if either is constant."""
    first = as_vector(x, "x")
    second = as_vector(y, "y", len(first))
    u, v = deviations(first), deviations(second)
    spreads = largest(u), largest(v)
    if not all(spreads):
        return math.nan
    # Centring keeps the rounding of the offsets, which then counts for more.
    noise = ROUNDING * (largest(first) / spreads[0] + largest(second) / spreads[1])
    along, across = _legs(u, v, min(noise, 1e-10))
    return along / math.hypot(along, across)


def average(vector: Array, weights: Array | None) -> float:
    if weights is None:
        return float(np.add.reduce(vector)) / len(vector)
    return float(vector.dot(weights) / weights.sum())


def deviations(vector: Array, weights: Array | None = None) -> Array:
    """Centre a checked vector. Shifting it first takes any large offset out exactly."""
    anchor = float(vector[0 if weights is None else weights.argmax()])
    shifted = vector - anchor
    spread = largest(shifted)
    if spread <= ROUNDING * abs(anchor):
        return np.zeros(len(vector))
    shifted -= average(shifted, weights)
    shifted[np.abs(shifted) <= min(ROUNDING * (abs(anchor) + spread), 1e-13 * spread)] = 0.0
    return shifted


def _legs(u: Array, v: Array, noise: float) -> tuple[float, float]:
    """The parts of v along and across u, up to scale. Unlike a cosine, they keep small angles."""
    sizes = largest(u), largest(v)
    if not all(sizes):
        return math.nan, math.nan
    u, v = u / sizes[0], v / sizes[1]
    size = norm(u)
    along = float(u.dot(v)) / size
    across = norm(v - (along / size) * u)
    if abs(along) <= noise * across:
        return 0.0, across
    return along, across if across > noise * abs(along) else 0.0
