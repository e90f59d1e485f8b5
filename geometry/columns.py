"""Building a design matrix: the constant, powers, logs, indicators and interactions."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from regression_geometry.geometry.arrays import (
    Array,
    ArrayLike,
    as_matrix,
    as_numbers,
    as_vector,
    require_finite,
)
from regression_geometry.geometry.vectors import deviations, length

# 400 MB. A column of names, taken for a category, would otherwise ask for n × n.
MOST_CELLS = 50_000_000


def design(*blocks: ArrayLike, intercept: bool = True, n: int | None = None) -> Array:
    """Vectors and matrices side by side, after the constant. With no blocks, give `n`."""
    parts = []
    for index, block in enumerate(blocks):
        parts.append(_as_block(block, f"block {index}", n))
        n = len(parts[0])
    if n is None or n < 1:
        raise ValueError("design needs at least one block, or a positive n")
    return np.hstack([np.ones((n, int(intercept))), *parts])


def powers(x: ArrayLike, degree: int) -> Array:
    """n × degree: x, x², …"""
    base = as_vector(x, "x")
    if not isinstance(degree, int | np.integer) or degree < 0:
        raise ValueError(f"degree must be a whole number, 0 or more, but is {degree}")
    _require_room(len(base), degree, "powers")
    with np.errstate(over="ignore"):
        columns: Array = base[:, None] ** np.arange(1, degree + 1)
    require_finite(columns, "powers of x")
    return columns


def log_column(x: ArrayLike) -> Array:
    """The natural logarithm of a positive vector."""
    values = as_vector(x, "x")
    if values.min() <= 0:
        row = int((values <= 0).argmax())
        raise ValueError(f"x[{row}] is {values[row]:g}, but a logarithm needs positive values")
    return np.log(values)


def indicators(
    labels: Iterable[Hashable], levels: Sequence[Hashable] | None = None, *, drop_first: bool = True
) -> tuple[Array, list[Any]]:
    """A 0/1 column for each level (sorted, unless given), and the level of each column."""
    values: list[Any] = labels.tolist() if isinstance(labels, np.ndarray) else list(labels)
    if not values:
        raise ValueError("labels has no rows")
    for row, value in enumerate(values):
        if value is None or value != value:
            raise ValueError(f"labels[{row}] is missing")
    if levels is None:
        levels = sorted(set(values), key=lambda value: (isinstance(value, str), value))
    position = {level: index for index, level in enumerate(levels)}
    if unknown := [value for value in values if value not in position]:
        raise ValueError(f"labels holds {unknown[0]!r}, which is not in levels")
    _require_room(len(values), len(levels), "indicators")
    codes = np.array([position[value] for value in values])
    columns = codes[:, None] == np.arange(int(drop_first), len(levels))
    return columns.astype(np.float64), list(levels)[int(drop_first) :]


def interactions(a: ArrayLike, b: ArrayLike) -> Array:
    """Every column of a times every column of b, with a's changing fastest, as in R."""
    left = _as_block(a, "a", None)
    right = _as_block(b, "b", len(left))
    _require_room(len(left), left.shape[1] * right.shape[1], "interactions")
    with np.errstate(over="ignore"):
        products = (right[:, :, None] * left[:, None, :]).reshape(len(left), -1)
    require_finite(products, "products of a and b")
    return products


def standardised(x: ArrayLike) -> Array:
    """Mean 0 and standard deviation 1 (divisor n); zeros for a constant vector."""
    centred = deviations(as_vector(x, "x"))
    scaled: Array = centred / (length(centred) or 1.0) * len(centred) ** 0.5
    return scaled


def _as_block(values: ArrayLike, name: str, n: int | None) -> Array:
    block = as_numbers(values, name)
    return as_vector(block, name, n)[:, None] if block.ndim == 1 else as_matrix(block, name, n)


def _require_room(rows: int, columns: int, what: str) -> None:
    if rows * columns > MOST_CELLS:
        raise ValueError(f"{what} would take {rows} by {columns} cells; the most is {MOST_CELLS:,}")
