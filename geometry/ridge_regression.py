"""Ridge regression: minimise RSS + λ‖b‖², the intercept going free."""

import math
from dataclasses import dataclass

import numpy as np

from regression_geometry.geometry.arrays import (
    EPSILON,
    ROUNDING,
    Array,
    ArrayLike,
    as_amount,
    as_vector,
    frozen,
)
from regression_geometry.geometry.estimators import LinearFit
from regression_geometry.geometry.least_squares import Fit
from regression_geometry.geometry.penalised import Penalised


@dataclass(frozen=True, eq=False)
class RidgeFit(LinearFit):
    penalty: float
    objective: float
    radius: float
    """‖b‖ of the penalised coefficients: the disc that the RSS ellipse touches."""
    dots: Array
    """Xᵀe, which equals λb for the penalised columns."""
    eigenvalues: Array
    """d²/(d² + λ), largest first: the smoother's, without the intercept's 1."""
    effective_df: float
    """The smoother's trace, with the intercept."""


class RidgePath:
    """The ridge fits of one data set, factorised once for every λ."""

    def __init__(self, X: ArrayLike, y: ArrayLike, *, standardise: bool = False) -> None:
        self._problem = Penalised(X, y, standardise)
        self._u, self._values, _ = np.linalg.svd(self._problem.factor, full_matrices=False)

    def at(self, penalty: float) -> RidgeFit:
        problem, penalty = self._problem, as_amount(penalty, "penalty")
        slopes = self._slopes(np.array([penalty]))[0]
        point = problem.point(slopes, unpenalised=not penalty)
        radius = math.hypot(*slopes)
        eigenvalues = np.ones(len(self._values))
        if penalty:
            eigenvalues = (self._values / np.hypot(self._values, math.sqrt(penalty))) ** 2
        return RidgeFit(
            **point,
            penalty=penalty,
            objective=LinearFit(**point).rss + penalty * radius * radius,
            radius=radius,
            dots=problem.dots(point["residuals"]),
            eigenvalues=frozen(eigenvalues),
            effective_df=len(problem.intercept) + float(eigenvalues.sum()),
        )

    def coefficients(self, penalties: ArrayLike) -> Array:
        """k × p: one row for each λ."""
        amounts = as_vector(penalties, "penalties")
        as_amount(float(amounts.min()), "penalties")
        return self._problem.coefficients(self._slopes(amounts))

    def penalty_for(self, radius: float) -> float:
        """The least λ that keeps ‖b‖ within the radius; infinite for radius 0."""
        radius = as_amount(radius, "radius")
        pulls = self._values * (self._problem.target @ self._u)
        if not radius:
            return math.inf if pulls.any() else 0.0
        squares, penalty = self._values**2, 0.0
        # 1/‖b‖ is concave and nearly straight in λ, so Newton's steps rise quickly to the answer.
        for _ in range(100):
            slopes = pulls / (squares + penalty)
            size = math.hypot(*slopes)
            if size <= radius * (1 + ROUNDING):
                break
            penalty += (size / radius - 1) / float(
                ((slopes / size) ** 2 / (squares + penalty)).sum()
            )
        return penalty

    def _slopes(self, penalties: Array) -> Array:
        problem = self._problem
        p = problem.factor.shape[1]
        slopes = np.zeros((len(penalties), p))
        if not problem.target.any():
            return slopes
        felt = np.sqrt(penalties) > EPSILON * problem.sizes[problem.sizes > 0].min()
        if not felt.all():
            slopes[~felt] = self._unpenalised_slopes()
        chosen = felt.nonzero()[0]
        for batch in np.array_split(chosen, 1 + len(chosen) * p * p // 1_000_000):
            slopes[batch] = self._penalised_slopes(penalties[batch, None])
        return slopes

    def _penalised_slopes(self, penalties: Array) -> Array:
        """Least squares with p more rows, √λ·I. Unlike the SVD, QR is indifferent to units."""
        factor, target, sizes = self._problem.factor, self._problem.target, self._problem.sizes
        rank, p = factor.shape
        stacked = np.zeros((len(penalties), rank + p, p + 1))
        stacked[:, :rank, :p], stacked[:, :rank, p] = factor, target
        stacked[:, rank:, :p] = np.sqrt(penalties)[:, None] * np.eye(p)
        r = np.asarray(np.linalg.qr(stacked, mode="r"))
        inverse = np.linalg.inv(r[:, :p, :p])
        slopes = (inverse @ r[:, :p, p:])[..., 0]
        # One correction restores the digits of a slope that the penalty has made tiny.
        downhill = (target - slopes @ factor.T) @ factor - penalties * slopes
        slopes += (downhill[:, None] @ inverse @ inverse.mT)[:, 0]
        blur = self._problem.target_blur + np.abs(slopes) @ self._problem.blur
        heights = np.hypot(sizes, np.sqrt(penalties))
        noise = blur[:, None] * (sizes / heights) / heights
        return np.where(np.abs(slopes) <= noise, 0.0, slopes)

    def _unpenalised_slopes(self) -> Array:
        """The limit as λ falls to 0, which is the shortest of the least-squares solutions."""
        problem = self._problem
        if problem.ols.rank == problem.p:
            return problem.least_squares_slopes
        return Fit(problem.factor, problem.target).minimum_norm_coefficients


def ridge(X: ArrayLike, y: ArrayLike, penalty: float, *, standardise: bool = False) -> RidgeFit:
    """Minimise RSS + λΣ(sⱼbⱼ)², where sⱼ is 1, or column j's SD (divisor n) if `standardise`."""
    return RidgePath(X, y, standardise=standardise).at(penalty)


def ridge_path(X: ArrayLike, y: ArrayLike, *, standardise: bool = False) -> RidgePath:
    return RidgePath(X, y, standardise=standardise)
