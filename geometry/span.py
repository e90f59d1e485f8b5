"""The one factorisation: an orthonormal basis of a column space, found left to right.

Vectors are stored as rows here, so that each is contiguous in memory.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from regression_geometry.geometry.arrays import DEPENDENCE, ROUNDING, Array, norm
from regression_geometry.geometry.precise import SlicedMatrix

# Past this much cancellation, plain Gram-Schmidt keeps fewer than 13 digits.
ILL_CONDITIONED = 1024.0


class Span(NamedTuple):
    axes: Array
    """rank × n, orthonormal under the weights."""
    duals: Array
    """The axes times the weights: `duals @ v` gives the coordinates of v's projection."""
    recipes: Array
    """rank × p, with `axes = recipes @ columns`: the transpose of R⁻¹, zero where aliased."""
    kept: list[int]
    """The columns that each added a dimension."""
    relations: list[Array]
    """For each other column, a combination of it and those before it that comes to zero."""
    sizes: Array
    """The length of each column."""
    cancellation: float
    """The most that the terms of an axis outweigh it: an estimate of the condition number."""

    @property
    def tilt(self) -> float:
        """How far, in radians, rounding the columns may have turned the space."""
        return min(ROUNDING * self.cancellation, 1e-7)

    def split(self, vector: Array) -> tuple[Array, Array]:
        """The coordinates of a vector's projection, and its perpendicular remainder."""
        return split(vector, self.axes, self.duals)

    def contains(self, vector: Array, weights: Array | None = None) -> bool:
        """Whether the vector would be aliased if it were one more column."""
        coordinates, remainder = self.split(vector)
        terms = norm(vector, weights) + np.abs(coordinates.dot(self.recipes)).dot(self.sizes)
        return bool(norm(remainder, weights) <= DEPENDENCE * terms)


def split(vector: Array, axes: Array, duals: Array) -> tuple[Array, Array]:
    """Project twice: the second pass removes what rounding left of the first."""
    coordinates = duals.dot(vector)
    remainder = vector - coordinates.dot(axes)
    correction = duals.dot(remainder)
    remainder -= correction.dot(axes)
    return coordinates + correction, remainder


def rescaled(rows: Array) -> tuple[Array, Array]:
    """Divide each row by the power of two that puts its largest entry in [1, 2)."""
    units = np.ldexp(0.5, np.frexp(np.maximum.reduce(np.abs(rows), axis=1))[1])
    return np.divide(rows, units[:, None], order="C"), units


def span_of(columns: Array, weights: Array | None = None) -> Span:
    """Factorise columns that have been through `rescaled`."""
    span = _all_at_once(columns, weights) if 2 < len(columns) <= columns.shape[1] else None
    if span is not None:
        return span
    span = _gram_schmidt(columns, weights)
    if span.cancellation <= ILL_CONDITIONED:
        return span
    # The recipes are inexact, but followed exactly they give well-separated vectors of the
    # true space. Orthonormalising those loses nothing, whatever the offsets or powers in X.
    separated, rest = SlicedMatrix(columns).combine(span.recipes)
    separated += rest
    again = _gram_schmidt(separated, weights)
    return span._replace(
        axes=again.axes, duals=again.duals, recipes=again.recipes.dot(span.recipes)
    )


def _all_at_once(columns: Array, weights: Array | None) -> Span | None:
    """The same basis by Cholesky QR, in a few matrix products; None unless well conditioned."""
    p = len(columns)
    bordered, lower, diagonal = _templates(p)
    bordered = bordered.copy()
    bordered[:p, :p] = gram = columns.dot((columns if weights is None else columns * weights).T)
    try:
        recipes = np.linalg.cholesky(bordered)[p:, :p].T
    except np.linalg.LinAlgError:
        return None
    sizes = np.sqrt(gram.diagonal())
    terms = np.abs(recipes).dot(sizes)
    cancellation = terms.item(terms.argmax())
    # WebAssembly has no floating-point flags, so there a failed factorisation is NaN, not an error.
    if not cancellation <= ILL_CONDITIONED:
        return None
    # Forming XᵀX left the axes out of square by κ²ε. One first-order step removes that.
    axes = recipes.dot(columns)
    squaring = diagonal - lower * axes.dot((axes if weights is None else axes * weights).T)
    axes = squaring.dot(axes)
    duals = axes if weights is None else axes * weights
    return Span(axes, duals, squaring.dot(recipes), list(range(p)), [], sizes, cancellation)


@lru_cache(maxsize=16)
def _templates(p: int) -> tuple[Array, Array, Array]:
    """The border, and the two parts of I − (the lower half of QᵀQ − I).

    The Cholesky factor of [[XᵀX, I], [I, cI]] has R⁻¹ as its lower left block, for any large c.
    """
    identity = np.eye(p)
    bordered = np.block([[identity, identity], [identity, 1e12 * identity]])
    return bordered, np.tri(p) - identity / 2, 1.5 * identity


def _gram_schmidt(columns: Array, weights: Array | None) -> Span:
    p, n = columns.shape
    axes = np.empty((min(p, n), n))
    duals = axes if weights is None else np.empty_like(axes)
    recipes = np.zeros((len(axes), p))
    sizes = np.zeros(p)
    kept: list[int] = []
    relations = []
    cancellation = 1.0
    for j in range(p):
        rank, remainder = len(kept), columns[j]
        sizes[j] = length = terms = norm(remainder, weights)
        if rank:
            coordinates, remainder = split(remainder, axes[:rank], duals[:rank])
            length = norm(remainder, weights)
            recipe = (-coordinates).dot(recipes[:rank])
            # A small difference of large columns inherits their rounding, not its own.
            terms += float(np.abs(recipe).dot(sizes))
        else:
            recipe = np.zeros(p)
        recipe[j] = 1.0
        if length <= DEPENDENCE * terms or rank == n:
            recipe[np.abs(recipe) * sizes < DEPENDENCE * terms] = 0.0
            recipe[j] = 1.0
            relations.append(recipe)
            continue
        np.divide(remainder, length, out=axes[rank])
        np.divide(recipe, length, out=recipes[rank])
        if weights is not None:
            np.multiply(axes[rank], weights, out=duals[rank])
        kept.append(j)
        cancellation = max(cancellation, terms / length)
    rank = len(kept)
    return Span(axes[:rank], duals[:rank], recipes[:rank], kept, relations, sizes, cancellation)
