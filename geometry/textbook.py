"""The textbook routes to least squares, left unprotected so that their errors can be seen.

`condition_number`, `pseudoinverse` and `gram_schmidt` instead share the rank and accuracy of `fit`.
"""

import math
from dataclasses import dataclass

import numpy as np

from regression_geometry.geometry.arrays import (
    EPSILON,
    Array,
    ArrayLike,
    as_amount,
    as_matrix,
    as_problem,
    frozen,
)
from regression_geometry.geometry.least_squares import Fit
from regression_geometry.geometry.vectors import dot


@dataclass(frozen=True, eq=False)
class Solved:
    coefficients: Array
    """All NaN if the method broke down."""
    rank: int | None = None
    """Only the SVD and `fit` judge the rank."""
    reason: str | None = None
    """Why the method broke down, if it did."""


@dataclass(frozen=True, eq=False)
class SVD:
    """X = u·diag(singular_values)·vt, with the largest entry of each row of vt positive."""

    u: Array
    singular_values: Array
    vt: Array
    rank: int
    """How many singular values exceed the cutoff."""
    cutoff: float


@dataclass(frozen=True, eq=False)
class GramSchmidtStep:
    """column = shadow + remainder, and remainder = length·axis."""

    column: Array
    coordinates: Array
    """Along the earlier axes: the column of R above its diagonal."""
    shadow: Array
    remainder: Array
    length: float
    axis: Array | None
    """None if the column adds no direction."""


def solve_normal_equations(X: ArrayLike, y: ArrayLike) -> Solved:
    """b = (XᵀX)⁻¹Xᵀy, with the inverse formed."""
    columns, response = as_problem(X, y)
    with np.errstate(all="ignore"):
        return _by_inverse(columns.T @ columns, columns.T @ response)


def solve_qr(X: ArrayLike, y: ArrayLike) -> Solved:
    """Rb = Qᵀy, from Householder QR."""
    columns, response = as_problem(X, y)
    q, r = np.linalg.qr(columns)
    if len(r) < r.shape[1] or not r.diagonal().all():
        return _broken(r.shape[1], "R is singular, so it cannot be solved")
    return _checked(np.linalg.solve(r, q.T @ response))


def solve_svd(X: ArrayLike, y: ArrayLike, tolerance: float | None = None) -> Solved:
    """b = VΣ⁺Uᵀy on the unscaled columns, dropping the singular values that `svd` does."""
    columns, response = as_problem(X, y)
    parts = svd(columns, tolerance)
    kept = slice(parts.rank)
    b = (response @ parts.u[:, kept] / parts.singular_values[kept]) @ parts.vt[kept]
    return Solved(frozen(b), parts.rank)


def solvers(X: ArrayLike, y: ArrayLike, tolerance: float | None = None) -> dict[str, Solved]:
    """One problem by "normal equations", "qr", "svd" and this library's "fit"."""
    model = Fit(X, y)
    return {
        "normal equations": solve_normal_equations(X, y),
        "qr": solve_qr(X, y),
        "svd": solve_svd(X, y, tolerance),
        "fit": Solved(model.coefficients, model.rank, model.why_undefined("coefficients")),
    }


def svd(X: ArrayLike, tolerance: float | None = None) -> SVD:
    """The thin SVD. The cutoff is `tolerance` (by default max(n, p)·ε) times the largest value."""
    columns = as_matrix(X, "X")
    share = max(columns.shape) * EPSILON if tolerance is None else as_amount(tolerance, "tolerance")
    u, values, vt = np.linalg.svd(columns, full_matrices=False)
    signs = np.array([math.copysign(1.0, row[np.abs(row).argmax()]) for row in vt])
    cutoff = share * float(values.max(initial=0.0))
    rank = int(np.count_nonzero(values > cutoff))
    return SVD(frozen(u * signs), frozen(values), frozen(vt * signs[:, None]), rank, cutoff)


def condition_number(X: ArrayLike, *, scaled: bool = False) -> float:
    """κ(X), infinite for dependent columns. `scaled` first gives every column length 1."""
    model = _column_space(X)
    if model.rank < model.p or not model.p:
        return math.inf if model.p else math.nan
    sizes = model._span.sizes * model._units[:-1] if scaled else np.ones(model.p)
    # ‖X‖‖R⁻¹‖ needs only largest singular values, which are the accurate ones.
    factors = model.basis.T @ (model.X / sizes), model.inverse_r * sizes[:, None]
    stretch, shrink = np.linalg.svd(np.array(factors), compute_uv=False)[:, 0].tolist()
    return float(max(stretch * shrink, 1.0))


def pseudoinverse(X: ArrayLike) -> Array:
    """X⁺, p × n, so that H = XX⁺."""
    model = _column_space(X)
    basic = np.where(model.aliased[:, None], 0.0, model.coefficient_weights)
    return basic - model.null_space @ (model.null_space.T @ basic)


def gram_schmidt(X: ArrayLike) -> list[GramSchmidtStep]:
    """One step for each column, from left to right."""
    model = _column_space(X)
    steps: list[GramSchmidtStep] = []
    rank = 0
    for column, aliased in zip(model.X.T, model.aliased, strict=True):
        coordinates = np.array([dot(axis, column) for axis in model.basis.T[:rank]])
        axis, size, remainder = None, 0.0, np.zeros(model.n)
        if not aliased:
            axis = model.basis[:, rank]
            size = 1 / float(model.inverse_r[len(steps), rank])
            remainder = size * axis if rank else column
            rank += 1
        shadow = column - remainder if coordinates.any() else np.zeros(model.n)
        steps.append(
            GramSchmidtStep(
                column, frozen(coordinates), frozen(shadow), frozen(remainder), size, axis
            )
        )
    return steps


def _column_space(X: ArrayLike) -> Fit:
    columns = as_matrix(X, "X")
    return Fit(columns, np.zeros(len(columns)))


def _by_inverse(gram: Array, moments: Array) -> Solved:
    if np.linalg.slogdet(gram).sign == 0:
        return _broken(len(gram), "XᵀX is singular as stored, so it has no inverse")
    return _checked(np.linalg.inv(gram) @ moments)


def _checked(b: Array) -> Solved:
    return Solved(frozen(b)) if np.isfinite(b).all() else _broken(len(b), "the numbers overflow")


def _broken(p: int, reason: str) -> Solved:
    return Solved(frozen(np.full(p, math.nan)), reason=reason)
