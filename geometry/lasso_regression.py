"""The lasso: minimise ½RSS + λ‖b‖₁, exactly, by following its piecewise linear path."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from regression_geometry.geometry.arrays import (
    Array,
    ArrayLike,
    as_amount,
    as_vector,
    frozen,
)
from regression_geometry.geometry.estimators import LinearFit, TiedFit
from regression_geometry.geometry.penalised import Penalised
from regression_geometry.geometry.ties import TOLERANCE, Ties

# Penalties this close, relative to their size, are one knot: rounded data blur an exact tie.
SAME_KNOT = 5e-11


@dataclass(frozen=True, eq=False)
class LassoFit(TiedFit):
    penalty: float
    radius: float
    """‖b‖₁ of the penalised coefficients: the diamond that the RSS ellipse touches."""
    dots: Array
    """Xᵀe: within ±λ, and equal to λ·sign(b) where b is not zero."""


class LassoPath:
    """The lasso fits of one data set. Between knots the coefficients are straight in λ."""

    def __init__(self, X: ArrayLike, y: ArrayLike, *, standardise: bool = False) -> None:
        self._problem = problem = Penalised(X, y, standardise)
        knots, slopes = _follow(problem)
        if not knots[-1] and problem.ols.rank == problem.p:
            slopes[-1] = problem.least_squares_slopes
        self._slopes = np.array(slopes)
        self.knots = frozen(np.array(knots))
        """The λ at which a column joins or leaves, falling to 0."""
        self.knot_coefficients = frozen(problem.coefficients(self._slopes))
        self.largest_penalty = knots[0]
        """The least λ that makes every slope zero."""

    def at(self, penalty: float) -> LassoFit:
        problem, penalty = self._problem, as_amount(penalty, "penalty")
        slopes = self._between(np.array([penalty]))[0]
        point = problem.point(slopes, unpenalised=not penalty)
        radius = float(np.abs(slopes).sum())
        return LassoFit(
            **point,
            objective=LinearFit(**point).rss / 2 + penalty * radius,
            converged=bool(penalty >= self.knots[-1]),
            _find_ties=lambda: self._ties(slopes, penalty),
            penalty=penalty,
            radius=radius,
            dots=problem.dots(point["residuals"]),
        )

    def coefficients(self, penalties: ArrayLike) -> Array:
        """k × p: one row for each λ."""
        amounts = as_vector(penalties, "penalties")
        as_amount(float(amounts.min()), "penalties")
        return self._problem.coefficients(self._between(amounts))

    def penalty_for(self, radius: float) -> float:
        """The least λ that keeps ‖b‖₁ within the radius."""
        radii = np.abs(self._slopes).sum(axis=1)
        return float(np.interp(as_amount(radius, "radius"), radii, self.knots))

    def _between(self, penalties: Array) -> Array:
        knots, slopes = self.knots[::-1], self._slopes[::-1]
        places = np.interp(penalties, knots, np.arange(len(knots)))
        nearest = np.rint(places).astype(np.intp)
        places = np.where(abs(knots[nearest] - penalties) <= SAME_KNOT * penalties, nearest, places)
        below = places.astype(np.intp)
        above = np.minimum(below + 1, len(knots) - 1)
        between: Array = slopes[below] + (places - below)[:, None] * (slopes[above] - slopes[below])
        return between

    def _ties(self, slopes: Array, penalty: float) -> Ties:
        """The fit is unique; the columns whose |xᵀe| is λ may share it out in several ways."""
        problem = self._problem
        # At λ = 0 the ties meant are those of least ‖b‖₁, whose signs the last stretch shows.
        level = penalty or (float(self.knots[-2]) / 2 if len(self.knots) > 1 else 1.0)
        misses = problem.target - problem.factor @ self._between(np.array([level]))[0]
        dots = misses @ problem.factor
        tied = (np.abs(dots) >= level * (1 - TOLERANCE)) | (slopes != 0)
        sizes = np.where(problem.sizes > 0, problem.sizes, 1.0)
        each = np.eye(len(slopes))

        def to_coefficients(position: Array) -> Array:
            cleared = np.abs(position) <= TOLERANCE * np.abs(position).sum()
            return problem.coefficients(np.where(cleared, 0.0, position / sizes))

        fixed = np.vstack([problem.factor / sizes * tied, each[~tied]])
        moves = np.sign(dots[tied, None]) * each[tied]
        return Ties(slopes * sizes, fixed, moves, np.abs(slopes * sizes)[tied], to_coefficients)


def lasso(X: ArrayLike, y: ArrayLike, penalty: float, *, standardise: bool = False) -> LassoFit:
    """Minimise ½RSS + λΣ|sⱼbⱼ|, where sⱼ is 1, or column j's SD (divisor n) if `standardise`."""
    as_amount(penalty, "penalty")
    return LassoPath(X, y, standardise=standardise).at(penalty)


def lasso_path(X: ArrayLike, y: ArrayLike, *, standardise: bool = False) -> LassoPath:
    return LassoPath(X, y, standardise=standardise)


def _follow(problem: Penalised) -> tuple[list[float], list[Array]]:
    """The knots from the largest down, and the slopes at each."""
    signs = np.zeros(problem.factor.shape[1])
    knots: list[float] = []
    slopes: list[Array] = []
    penalty, left = math.inf, False
    invisible = 1e-9 * math.hypot(*problem.target)
    for _ in range(100 * (len(signs) + 1)):
        end, drift, events, entering = _stretch(problem, signs)
        along = partial(_slopes_along, end, drift, signs, problem.sizes, invisible)
        if left and not np.isinf(events).any():
            # The same knot from the side with fewer columns, where less cancels.
            slopes[-1] = along(penalty)
        events = np.minimum(events, penalty)
        upcoming = float(events.max(initial=0.0))
        if upcoming < penalty:
            here = along(upcoming)
            # Nearly equal columns can trade places within one knot's width, and then it takes two.
            if (
                upcoming < penalty * (1 - SAME_KNOT)
                or np.abs(here - slopes[-1]).dot(problem.sizes) > invisible
            ):
                knots.append(upcoming)
                slopes.append(here)
            penalty = upcoming
        if not penalty:
            break
        # One change at a time, lowest column first, settles any tie without cycling (Murty's rule).
        column = int(events.argmax())
        left = bool(signs[column])
        signs[column] = 0.0 if left else entering[column]
        slopes[-1][column] = 0.0
    return knots, slopes


def _slopes_along(
    end: Array, drift: Array, signs: Array, sizes: Array, invisible: float, penalty: float
) -> Array:
    slopes = end - penalty * drift
    slopes[(np.abs(slopes) * sizes <= invisible) & (slopes * signs <= SAME_KNOT * abs(end))] = 0.0
    return slopes


def _stretch(problem: Penalised, signs: Array) -> tuple[Array, Array, Array, Array]:
    """While the signs hold, the slopes are end − λ·drift.

    Also returns the λ at which each column would join or leave (0 for never), and its new sign.
    """
    factor, target = problem.factor, problem.target
    active = signs != 0
    end, drift, events = np.zeros((3, len(signs)))
    misses, heading, blur = target, np.zeros(len(target)), problem.blur
    if active.any():
        q, r = np.linalg.qr(factor[:, active])
        inverse = np.linalg.inv(r)
        coordinates, lean = target @ q, signs[active] @ inverse
        found = inverse @ coordinates
        found[np.abs(found) <= problem.target_blur * np.abs(inverse).sum(axis=1)] = 0.0
        end[active], drift[active] = found, inverse @ lean
        misses, heading = target - q @ coordinates, q @ lean
        misses -= q @ (misses @ q)
        # A column also inherits the rounding of the active columns that it is made of.
        blur = blur + blur[active] @ np.abs(inverse @ (q.T @ factor))
        across = np.hypot.reduce(factor - q @ (q.T @ factor), axis=0)
    else:
        across = problem.sizes
    # Each xᵀe is dots + λ·rates, so a column with no dot left never reaches ±λ before λ = 0.
    dots, rates = misses @ factor, heading @ factor
    entering = np.sign(dots)
    noise = blur * math.hypot(*misses) + problem.target_blur * across
    joining = ~active & (across > blur) & (np.abs(dots) > noise)
    events[joining] = np.abs(dots[joining]) / np.maximum(1 - (entering * rates)[joining], 1e-16)
    events[end * signs < 0] = math.inf
    leaving = (end * signs < 0) & (drift * signs < 0)
    events[leaving] = end[leaving] / drift[leaving]
    return end, drift, events, entering
