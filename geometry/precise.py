"""Matrix products in nearly twice float64's precision, from float64 operations alone.

Each factor is cut into slices so short that their products add up without rounding (Ozaki's
error-free splitting), so the work is still done by ordinary matrix multiplication.
"""

import numpy as np

from regression_geometry.geometry.arrays import Array


class SlicedMatrix:
    """A matrix with entries below 2 in size, cut up once for any number of products."""

    def __init__(self, matrix: Array) -> None:
        self._bits = (50 - max(matrix.shape).bit_length()) // 2
        self._slices = self._cut(matrix)

    def combine(self, coefficients: Array) -> tuple[Array, Array]:
        """`coefficients @ matrix`, as a rounded value and what the rounding left out."""
        return self._product(coefficients, *self._slices)

    def dots(self, vector: Array) -> Array:
        """`matrix @ vector`, right even when its terms nearly cancel."""
        value, rest = self._product(vector, *(piece.T for piece in self._slices))
        return value + rest

    def _cut(self, values: Array) -> tuple[Array, Array, Array]:
        # Adding and removing a large number rounds to a multiple of its last bit.
        coarse, fine = 1.5 * 2.0 ** (52 - self._bits), 1.5 * 2.0 ** (52 - 2 * self._bits)
        high = values + coarse
        high -= coarse
        low = values - high
        middle = low + fine
        middle -= fine
        low -= middle
        return high, middle, low

    def _product(self, left: Array, high: Array, middle: Array, low: Array) -> tuple[Array, Array]:
        _, exponents = np.frexp(np.abs(left).max(axis=-1, keepdims=True))
        left = np.ldexp(left, -exponents)
        left_high, left_middle, left_low = self._cut(left)
        first = left_high.dot(high)
        second = left_high.dot(middle) + left_middle.dot(high)
        rest = left_low.dot(high) + (left - left_high).dot(middle) + left.dot(low)
        value = first + second
        absorbed = value - first
        rest += (first - (value - absorbed)) + (second - absorbed)
        return np.ldexp(value, exponents), np.ldexp(rest, exponents)
