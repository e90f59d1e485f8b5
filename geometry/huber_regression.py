"""Huber's loss, solved exactly: it is piecewise quadratic, so Newton's method ends."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace

import numpy as np

from regression_geometry.geometry.arrays import (
    EPSILON,
    ROUNDING,
    Array,
    ArrayLike,
    as_numbers,
    frozen,
    largest,
    norm,
)
from regression_geometry.geometry.estimators import Coordinates, TiedFit
from regression_geometry.geometry.ties import TOLERANCE, Ties

NORMAL_MAD = 0.6744897501960817


@dataclass(frozen=True, eq=False)
class HuberFit(TiedFit):
    pulls: Array
    """ψ, each residual clipped to ±δ, with Xᵀψ = 0."""
    delta: float
    scale: float | None = None
    """The estimated scale, from `huber_mad` only."""


def huber_loss(residuals: ArrayLike, delta: float) -> Array:
    """e²/2 up to |e| = δ, and δ|e| − δ²/2 beyond."""
    misses = as_numbers(residuals, "residuals")
    pulls = huber_pull(misses, delta)
    return pulls * (misses - pulls / 2)


def huber_pull(residuals: ArrayLike, delta: float) -> Array:
    """ψ, the slope of the loss: e clipped to ±δ."""
    return _clip(as_numbers(residuals, "residuals"), _positive(delta, "delta"))


def huber(X: ArrayLike, y: ArrayLike, delta: float) -> HuberFit:
    """Minimise the sum of `huber_loss`, with δ in y's units."""
    space = Coordinates(X, y)
    threshold = _positive(delta, "delta") / space.unit
    return _result(space, *_descend(space, threshold, space.response @ space.basis), float(delta))


def huber_mad(
    X: ArrayLike, y: ArrayLike, k: float = 1.345, mad_constant: float = NORMAL_MAD
) -> HuberFit:
    """The Huber fit whose δ is k·scale, where scale = median|e|/mad_constant of that same fit.

    If most points lie exactly on a line the scale falls towards 0, and `converged` is False.
    """
    space = Coordinates(X, y)
    ratio = _positive(k, "k") / _positive(mad_constant, "mad_constant")
    position = space.response @ space.basis
    threshold = ratio * float(np.median(np.abs(space.ols.residuals))) / space.unit
    converged, change, rate = space.perfect, math.nan, math.nan
    for _ in range(300 if threshold else 0):
        position, solved = _descend(space, threshold, position)
        noise = float(np.median(space.noise(position)))
        wanted = ratio * float(np.median(np.abs(space.residuals(position))))
        collapsed = wanted <= 1e3 * noise
        if collapsed or abs(wanted - threshold) <= 1e-12 * threshold + noise / 8:
            converged = solved and not collapsed
            break
        earlier_rate, rate, change = rate, (wanted - threshold) / change, wanted - threshold
        threshold = wanted
        if abs(rate) < 1 and abs(rate - earlier_rate) < 1e-6:
            # The steps have become a geometric series: go straight to its sum.
            threshold = max(wanted + change * rate / (1 - rate), 1e-3 * wanted)
            change = rate = math.nan
    delta = threshold * space.unit
    return replace(_result(space, position, converged, delta), scale=delta / k)


def _positive(value: float, name: str) -> float:
    if not 0 < value < math.inf:
        raise ValueError(f"{name} must be positive and finite, but is {value}")
    return float(value)


def _clip(values: Array, limit: float) -> Array:
    return np.minimum(np.maximum(values, -limit), limit)


def _result(space: Coordinates, position: Array, converged: bool, delta: float) -> HuberFit:
    ordinary = largest(space.ols.residuals) <= delta
    point = space.least_squares() if ordinary else space.point(position)
    residuals = point["residuals"]
    pulls = _clip(residuals, delta)

    def find_ties() -> Ties:
        beyond = (np.abs(residuals) - delta) / space.unit
        beyond[np.abs(beyond) <= space.noise(position) + TOLERANCE * delta / space.unit] = 0.0
        inside = (beyond < 0) | (residuals == 0)
        moves = -np.sign(residuals[~inside, None]) * space.basis[~inside]
        return Ties(position, space.basis[inside], moves, beyond[~inside], space.coefficients)

    return HuberFit(
        **point,
        objective=float(np.vdot(pulls, residuals - pulls / 2)),
        converged=converged,
        _find_ties=find_ties,
        pulls=frozen(pulls),
        delta=delta,
    )


def _descend(space: Coordinates, threshold: float, position: Array) -> tuple[Array, bool]:
    basis, response = space.basis, space.response
    rank, space.cap = basis.shape[1], threshold
    if space.perfect or not rank:
        return position, True
    if np.abs(response).sum() < np.abs(response - basis.dot(position)).sum():
        # A gross outlier has dragged the start far off; the median is nearer.
        position = np.zeros(rank)
    for _ in range(100 * (rank + 5)):
        residuals = response - basis.dot(position)
        pulls = _clip(residuals, threshold)
        inside = np.abs(residuals) <= threshold
        downhill = pulls.dot(basis)
        inner = basis[inside]
        blur = EPSILON * norm(position) * norm(space.reach[inside])
        noise = ROUNDING * norm(pulls) + 2 * blur
        if norm(downhill) <= noise:
            return position, noise <= 1e-3 * threshold
        curvatures, directions = np.linalg.eigh(inner.T.dot(inner))
        parts = downhill.dot(directions)
        flat = curvatures <= 1e-14 * curvatures[-1]
        if norm(parts[flat]) > noise:
            # The loss is straight that way, so slide until another point comes inside.
            step = directions[:, flat].dot(parts[flat])
        else:
            step = directions[:, ~flat].dot(parts[~flat] / curvatures[~flat])
        moved = position + step * _lowest_point(residuals, basis.dot(step), threshold)
        if np.array_equal(moved, position):
            return position, norm(downhill) <= 1e3 * noise <= threshold
        position = moved
    return position, False


def _lowest_point(residuals: Array, rates: Array, threshold: float) -> float:
    """The t ≥ 0 that minimises the loss of residuals − t·rates, whose slope is piecewise linear."""

    def slope(t: float) -> float:
        return -float(rates.dot(_clip(residuals - t * rates, threshold)))

    start = slope(0.0)
    if start >= 0:
        return 0.0
    if abs(slope(1.0)) <= -1e-10 * start:
        return 1.0
    moving = np.abs(rates) > EPSILON * largest(rates)
    knots = ((residuals[moving] + [[-threshold], [threshold]]) / rates[moving]).ravel()
    knots = np.sort(np.append(0.0, knots[knots > 0]))
    # On a level stretch rounding could put the slope either side of 0; stop where it begins.
    level = 1e-13 * start
    after = bisect_left(knots, level, key=slope)
    if after == len(knots):
        return float(knots[-1])
    low, high = float(knots[after - 1]), float(knots[after])
    falling = slope(low)
    return low + (high - low) * min(falling / (falling - slope(high)), 1.0)
