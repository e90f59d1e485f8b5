"""Least absolute deviations, solved exactly by walking between fits that pass through points."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from regression_geometry.geometry.arrays import Array, ArrayLike, Indices, frozen, norm
from regression_geometry.geometry.estimators import Coordinates, TiedFit
from regression_geometry.geometry.ties import TOLERANCE, Ties

# With more rows than this, the walk starts among those nearest to an approximate fit.
NEAR_ROWS = 1500


@dataclass(frozen=True, eq=False)
class L1Fit(TiedFit):
    pulls: Array
    """ψ, with Xᵀψ = 0: the sign of each residual, or a balancing value in [−1, 1] at a zero."""


class _Vertex(NamedTuple):
    position: Array
    residuals: Array
    pulls: Array
    optimal: bool


def l1(X: ArrayLike, y: ArrayLike) -> L1Fit:
    """Minimise Σ|y − Xb|."""
    space = Coordinates(X, y)
    space.cap = 0.0
    n, rank = space.basis.shape
    if space.perfect or not rank:
        position = space.response @ space.basis
        vertex = _Vertex(position, space.ols.residuals / space.unit, np.zeros(n), True)
    else:
        vertex = _search(space)
    position, residuals, pulls, optimal = vertex
    pulls = np.where(residuals == 0, _evened(space.basis, residuals, pulls), np.sign(residuals))
    point = space.point(position, residuals)

    def find_ties() -> Ties:
        pinned = np.abs(pulls) < 1
        moves = -pulls[~pinned, None] * space.basis[~pinned]
        slack = np.abs(residuals[~pinned])
        return Ties(position, space.basis[pinned], moves, slack, space.coefficients)

    objective = float(np.abs(point["residuals"]).sum())
    return L1Fit(
        **point, objective=objective, converged=optimal, _find_ties=find_ties, pulls=frozen(pulls)
    )


def _evened(basis: Array, residuals: Array, pulls: Array) -> Array:
    """Where more points lie on the fit than it needs, share the balancing among them if allowed."""
    on_fit = residuals == 0
    evened = pulls.copy()
    if np.count_nonzero(on_fit) > basis.shape[1]:
        shared = np.linalg.lstsq(basis[on_fit].T, pulls[on_fit] @ basis[on_fit])[0]
        if np.abs(shared).max() <= 1 + TOLERANCE:
            evened[on_fit] = shared
    whole = np.rint(evened)
    return np.where(np.abs(evened - whole) <= TOLERANCE, whole + 0.0, evened)


def _search(space: Coordinates) -> _Vertex:
    """Walk among the rows near the fit, trusting the signs of the rest until one proves wrong."""
    basis = space.basis
    n, rank = basis.shape
    count = max(NEAR_ROWS, 60 * rank)
    guess = _approximate_residuals(basis, space.response, 20 if n > count else 0)
    distances = np.abs(guess) / np.maximum(space.reach, 1e-300)
    order = distances.argsort(kind="stable")
    through = _independent_rows(basis, order, space.reach)
    near = np.zeros(n, dtype=bool)
    near[through] = near[order[:count]] = True
    signs = np.where(guess < 0, -1.0, 1.0)
    while True:
        rows = near.nonzero()[0]
        local = rows.searchsorted(through)
        vertex = _walk(space, rows, local, np.where(near, 0.0, signs) @ basis)
        through = rows[local]
        if len(rows) == n:
            return vertex
        residuals = space.residuals(vertex.position)
        residuals[rows] = vertex.residuals
        wrong = ~near & (residuals * signs < 0)
        if vertex.optimal and not wrong.any():
            signs[rows] = vertex.pulls
            return _Vertex(vertex.position, residuals, signs, True)
        if vertex.optimal and np.count_nonzero(wrong) < count // 4:
            near |= wrong
        else:
            count *= 2
            near[order[:count]] = True


def _approximate_residuals(basis: Array, response: Array, passes: int) -> Array:
    """Least squares, then some passes that reweight each row by 1/|e|."""
    residuals: Array = response - basis @ (response @ basis)
    for _ in range(passes):
        sizes = np.abs(residuals)
        roots = np.maximum(sizes, 1e-6 * sizes.mean() or 1.0) ** -0.5
        weighted = basis * roots[:, None]
        residuals -= (
            basis @ np.linalg.lstsq(weighted.T @ weighted, (residuals * roots) @ weighted)[0]
        )
    return residuals


def _independent_rows(basis: Array, order: Indices, reach: Array) -> Indices:
    """As many clearly independent rows as there are columns, from early in `order` if possible."""
    rank = basis.shape[1]
    for pool in (order[: 10 * rank], order):
        left = basis[pool]
        chosen = []
        for _ in range(rank):
            sizes = np.einsum("ij,ij->i", left, left)
            best = int(sizes.argmax())
            if len(pool) < len(order) and sizes[best] <= 1e-6 * reach[pool].max() ** 2:
                break
            chosen.append(best)
            left -= np.outer(left @ left[best], left[best] / sizes[best])
        else:
            break
    return pool[chosen]


@lru_cache(maxsize=4)
def _nudges(n: int) -> Array:
    return frozen(np.random.default_rng(0).random(n))


def _walk(space: Coordinates, rows: Indices, through: Indices, outside_pull: Array) -> _Vertex:
    """The simplex method. It leaves in `through` the rows that the last fit passes through.

    Each step frees the row whose balancing value is furthest outside [−1, 1] and slides to the
    lowest point on that edge. Ties are broken as if y were nudged infinitesimally, which makes
    every step a descent, so the walk cannot cycle.
    """
    basis, response, nudges = space.basis[rows], space.response[rows], _nudges(len(rows))
    for _ in range(200 * (len(through) + 5)):
        corner = basis[through]
        inverse = np.linalg.inv(corner)
        position = inverse.dot(response[through])
        position += inverse.dot(response[through] - corner.dot(position))
        residuals = response - basis.dot(position)
        noise = space.noise(position, rows)
        # A point far from those that fix the line inherits their rounding, magnified.
        unsure = (np.abs(residuals) <= 1e4 * noise).nonzero()[0]
        noise[unsure] += np.abs(basis[unsure].dot(inverse)).dot(noise[through]) / 8
        residuals[np.abs(residuals) <= noise] = residuals[through] = 0.0
        nudged = nudges - basis.dot(inverse.dot(nudges[through]))
        pulls = np.sign(np.where(residuals == 0, nudged, residuals))
        pulls[through] = 0.0
        balance = -(pulls.dot(basis) + outside_pull).dot(inverse)
        excess = np.abs(balance) - 1
        if excess.max() <= TOLERANCE:
            pulls[through] = balance
            return _Vertex(position, residuals, pulls, True)

        freed = int((np.where(excess > TOLERANCE, excess, 0) / np.hypot.reduce(inverse)).argmax())
        edge = -np.sign(balance[freed]) * inverse[:, freed]
        rates = basis.dot(edge)
        closing = (rates * pulls > 1e-14 * norm(edge) * space.reach[rows]).nonzero()[0]
        rates = rates[closing]
        order = np.lexsort((nudged[closing] / rates, residuals[closing] / rates))
        # Each point that is crossed turns the slope up by twice its rate.
        stop = int(np.abs(rates[order]).cumsum().searchsorted((excess[freed] - TOLERANCE) / 2))
        if stop == len(order):
            break
        through[freed] = closing[order[stop]]
    return _Vertex(position, residuals, pulls, False)
