"""Least squares in fractions, for pencil-sized data and as a check on the floating-point fit."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from operator import mul
from typing import Any

import numpy as np

from regression_geometry.geometry.arrays import as_problem, as_weights

# Entries grow with the number of columns, and the time with roughly its fifth power.
EXACT_ROWS, EXACT_COLUMNS = 2000, 20


@dataclass(frozen=True)
class ExactFit:
    coefficients: list[Fraction | None]
    """None for a column that depends on those to its left."""
    fitted: list[Fraction]
    residuals: list[Fraction]
    rss: Fraction
    rank: int


def exact_fit(X: Any, y: Any, weights: Any = None) -> ExactFit:
    """Fit without rounding. A float is read as the decimal that it prints as, so 0.1 is 1/10."""
    n, p = as_problem(X, y)[0].shape
    if n > EXACT_ROWS or p > EXACT_COLUMNS:
        raise ValueError(
            f"X is {n} by {p}, but exact fits take at most {EXACT_ROWS} by {EXACT_COLUMNS}"
        )
    if weights is not None:
        as_weights(weights, n)
    # Each column becomes whole numbers over one denominator, which is far quicker than Fractions.
    columns = [_whole(column) for column in np.asarray(X, dtype=object).T]
    response, y_denominator = _whole(y)
    shares, weight_denominator = ([1] * n, 1) if weights is None else _whole(weights)
    vectors = [*(values for values, _ in columns), response]
    weighted = [list(map(mul, shares, values)) for values in vectors[:-1]]
    equations = [[sum(map(mul, row, values)) for values in vectors] for row in weighted]
    kept, determinant = _eliminate(equations)

    solved = {j: equations[j][-1] for j in kept}
    fitted = [sum(solved[j] * vectors[j][i] for j in kept) for i in range(n)]
    misses = [value * determinant - foot for value, foot in zip(response, fitted, strict=True)]
    denominator = determinant * y_denominator
    squares = sum(share * miss * miss for share, miss in zip(shares, misses, strict=True))
    return ExactFit(
        coefficients=[
            Fraction(solved[j] * columns[j][1], denominator) if j in solved else None
            for j in range(p)
        ],
        fitted=[Fraction(value, denominator) for value in fitted],
        residuals=[Fraction(value, denominator) for value in misses],
        rss=Fraction(squares, weight_denominator * denominator**2),
        rank=len(kept),
    )


def _whole(values: Iterable[Any]) -> tuple[list[int], int]:
    fractions = [_fraction(value) for value in values]
    denominator = math.lcm(*(value.denominator for value in fractions))
    return [v.numerator * (denominator // v.denominator) for v in fractions], denominator


def _fraction(value: Any) -> Fraction | int:
    if isinstance(value, Fraction):
        return value
    if isinstance(value, int | np.integer | np.bool_):
        return int(value)
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return int(value)
    return Fraction(str(value))


def _eliminate(equations: list[list[int]]) -> tuple[list[int], int]:
    """Fraction-free Gauss-Jordan elimination of the normal equations, in place.

    Returns the pivot columns and their determinant, by which the last column is to be divided.
    """
    kept, previous = [], 1
    for j, pivot_row in enumerate(equations):
        pivot = pivot_row[j]
        if not pivot:
            continue
        for row in equations:
            if row is not pivot_row:
                factor = row[j]
                pairs = zip(row, pivot_row, strict=True)
                row[:] = [(pivot * own - factor * other) // previous for own, other in pairs]
        kept.append(j)
        previous = pivot
    return kept, previous
