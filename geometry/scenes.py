"""Exact three-dimensional pictures of n-dimensional vectors, and the way back to the data."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from regression_geometry.geometry.arrays import (
    Array,
    ArrayLike,
    as_index,
    as_matrix,
    as_numbers,
    as_vector,
    frozen,
    largest,
    norm,
    power_of_two,
)
from regression_geometry.geometry.axes import USABLE, choose_axes, stand_in
from regression_geometry.geometry.least_squares import Fit
from regression_geometry.geometry.metric import Metric
from regression_geometry.geometry.nested import require_nested
from regression_geometry.geometry.span import rescaled, span_of


@dataclass(frozen=True, eq=False)
class Scene:
    """Axes 0 and 1 are the floor and axis 2 is up. In their span, lengths and angles are true."""

    basis: Array
    """n × 3. The columns are orthonormal, or zero where n leaves no room."""
    flat: bool = False
    """Whether the picture lies in the plane of axes 0 and 2."""
    removed: Array | None = None
    """Orthonormal rows for what is projected out first: the constant and any controls."""
    metric: Metric | None = None
    """The ruler of a whitened scene."""

    @property
    def hidden_dimensions(self) -> int:
        """n minus the number of axes that the picture uses."""
        axes = self.basis[:, ::2] if self.flat else self.basis
        return len(axes) - round(float(np.vdot(axes, axes)))

    def at(self, v: ArrayLike) -> Array:
        """Scene coordinates of a raw n-vector, or k × 3 of them for a k × n stack."""
        vectors = as_numbers(v, "v")
        if vectors.shape[-1:] != self.basis.shape[:1]:
            raise ValueError(
                f"v must have {len(self.basis)} values a vector, but has shape {vectors.shape}"
            )
        if self.metric is not None:
            vectors = self.metric.whiten(vectors)
        if self.removed is not None:
            # The axes are blind to an offset, but its rounding would still show.
            vectors = vectors - vectors.dot(self.removed.T).dot(self.removed)
        coordinates: Array = vectors.dot(self.basis)
        return coordinates

    def to_data(self, d: ArrayLike) -> Array:
        """The smallest change of data that moves a tip by d."""
        change: Array = self.basis.dot(as_vector(d, "d", 3))
        return change if self.metric is None else self.metric.unwhiten(change)


def scene(
    floor: Sequence[ArrayLike], above: ArrayLike | None, previous: Scene | None = None
) -> Scene:
    """The scene whose floor holds one or two vectors, with `above` standing over it."""
    if len(floor) not in (1, 2):
        raise ValueError(f"floor must hold one or two vectors, but holds {len(floor)}")
    second = floor[1] if len(floor) == 2 else None
    return _build({"floor[0]": floor[0], "floor[1]": second, "above": above}, previous)


def raw_scene(x: ArrayLike, y: ArrayLike, previous: Scene | None = None) -> Scene:
    """1 and x in the floor, y above."""
    across = as_vector(x, "x")
    return _build({"1": np.ones(len(across)), "x": across, "y": y}, previous)


def centred_scene(x: ArrayLike, y: ArrayLike, previous: Scene | None = None) -> Scene:
    """Flat: centred x along axis 0, centred y above it. Drags keep the means."""
    return _build({"x": x, "": None, "y": y}, previous, _constant(len(as_vector(x, "x"))))


def case_scene(fit: Fit, row: int, previous: Scene | None = None) -> Scene:
    """Flat: Huᵢ along axis 0 and the unit vector uᵢ above it, at an angle with cos² = hᵢ."""
    _require_unweighted(fit)
    unit = np.zeros(fit.n)
    unit[as_index(row, "row", fit.n)] = 1.0
    return _build({"fit": fit.project(unit), "": None, "row": unit}, previous)


def pair_scene(
    x1: ArrayLike,
    x2: ArrayLike,
    y: ArrayLike,
    controls: ArrayLike | None = None,
    previous: Scene | None = None,
) -> Scene:
    """x₁ and x₂ in the floor, y above, with 1 and the n × k `controls` projected out."""
    n = len(as_vector(x1, "x1"))
    removed = _constant(n)
    if controls is not None:
        columns = np.vstack([removed, as_matrix(controls, "controls", n).T])
        removed = span_of(rescaled(columns)[0]).axes
    return _build({"x1": x1, "x2": x2, "y": y}, previous, removed)


def instrument_scene(
    z: ArrayLike, x: ArrayLike, y: ArrayLike, previous: Scene | None = None
) -> Scene:
    """Centred z and x in the floor, centred y above."""
    return _build({"z": z, "x": x, "y": y}, previous, _constant(len(as_vector(z, "z"))))


def whitened_scene(
    x: ArrayLike,
    y: ArrayLike,
    weights: ArrayLike | None = None,
    rho: float = 0.0,
    previous: Scene | None = None,
) -> Scene:
    """The raw scene after whitening: `at` whitens and `to_data` undoes it."""
    across = as_vector(x, "x")
    n = len(across)
    metric = Metric(n, weights, rho)
    ones, across, up = metric.whiten([np.ones(n), across, as_vector(y, "y", n)])
    # Whitened vectors have no extent along a row of zero weight, so no axis may either.
    used = metric.weights > 0
    before = _previous_axes(previous, n)
    inner = _build(
        {"weights": ones[used], "x": across[used], "y": up[used]},
        None if before is None else Scene(before.T[used]),
    )
    basis = np.zeros((n, 3))
    basis[used] = inner.basis
    return replace(inner, basis=frozen(basis), metric=metric)


def nested_scene(smaller: Fit, larger: Fit, previous: Scene | None = None) -> Scene:
    """Axis 0 is ŷ₀ − ȳ1, axis 1 is ŷ₁ − ŷ₀ and axis 2 is e. Each stands for a whole subspace.

    A leg of length zero keeps an axis in its own subspace, or gets none if that is empty. If the
    smaller model has no constant, axis 0 is ŷ₀ itself.
    """
    require_nested(smaller, larger)
    _require_unweighted(larger)
    n = larger.n
    removed = _constant(n) if smaller.has_constant else np.zeros((0, n))
    before = _previous_axes(previous, n)
    spaces = [removed, smaller.basis.T, larger.basis.T, None]
    legs = [smaller.fitted, smaller.residuals - larger.residuals, larger.residuals]
    axes = np.zeros((3, n))
    for axis, leg in enumerate(legs):
        inner, outer = spaces[axis], spaces[axis + 1]
        assert inner is not None
        if len(inner) < (n if outer is None else len(outer)):
            hint = None if before is None else before[axis]
            axes[axis] = _leg_axis(leg / power_of_two(largest(larger.y)), inner, outer, hint)
    return Scene(frozen(axes.T), removed=removed if len(removed) else None)


def _leg_axis(leg: Array, inner: Array, outer: Array | None, hint: Array | None) -> Array:
    """A unit vector along the leg, inside the space `outer` and perpendicular to `inner`."""
    if outer is not None:
        within = None if hint is None else outer.dot(hint)
        axis: Array = _leg_axis(outer.dot(leg), inner.dot(outer.T), None, within).dot(outer)
        return axis
    leg = leg - inner.dot(leg).dot(inner)
    size = norm(leg)
    if size <= 1e-14:
        return stand_in(inner, hint)
    axis = stand_in(inner, leg / size)
    return -axis if hint is not None and axis.dot(hint) < -USABLE else axis


def _build(
    named: dict[str, ArrayLike | None], previous: Scene | None, removed: Array | None = None
) -> Scene:
    vectors: list[Array | None] = []
    sizes = []
    n = None
    for name, values in named.items():
        if values is None:
            vectors.append(None)
            sizes.append(0.0)
            continue
        vector = as_vector(values, name, n)
        n, size = len(vector), largest(vector)
        if not 1e-100 < size < 1e100:
            vector = vector / power_of_two(size)
        vectors.append(vector)
        sizes.append(norm(vector))
    assert n is not None
    known = np.zeros((0, n)) if removed is None else removed
    axes = choose_axes(vectors, sizes, known, _previous_axes(previous, n))
    return Scene(frozen(axes.T), vectors[1] is None, removed)


def _previous_axes(previous: Scene | None, n: int) -> Array | None:
    return previous.basis.T if previous is not None and len(previous.basis) == n else None


def _constant(n: int) -> Array:
    return np.full((1, n), 1 / math.sqrt(n))


def _require_unweighted(fit: Fit) -> None:
    if fit.weights is not None:
        raise ValueError("this scene needs a fit without weights; fit the whitened data instead")
