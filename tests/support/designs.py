"""The course's small data sets, and seeded random problems, for the geometry tests."""

import json
from pathlib import Path

import numpy as np

REFERENCE = Path(__file__).parents[1] / "geometry" / "reference"
KINDS = ["plain", "dependent", "scaled", "whole", "wide"]


def with_constant(*columns):
    return np.column_stack([np.ones(len(columns[0])), *columns])


A = with_constant([-1, 1, 3]), np.array([2.0, 1, 6])
B = with_constant(range(5)), np.array([2.0, 0, 7, 8, 8])
C = with_constant(range(5), [1, 0, 4, 3, 2]), np.array([7.0, 1, 11, 12, 4])
D = with_constant([0, 1, 2, 3, 9]), np.array([2.0, 1, 2, 5, 10])
E = with_constant(range(-3, 4), np.arange(-3, 4) ** 2), np.array([8.0, 2, -1, 4, 1, 9, 12])
F = with_constant(range(7)), np.array([1.0, 3, 2, 4, 6, 14, 7])


def reference(name):
    return json.loads((REFERENCE / f"{name}.json").read_text(encoding="utf-8"))


def problems(kind, count, seed=0):
    """Designs with a constant. "whole" ones are full of ties; any dependence is exact."""
    random = np.random.default_rng([seed, KINDS.index(kind)])
    for _ in range(count):
        k = int(random.integers(1, 5))
        n = int(random.integers(1, k + 2) if kind == "wide" else random.integers(k + 3, 16))
        columns, y = random.normal(size=(k, n)), random.normal(size=n)
        if kind == "whole":
            columns, y = random.integers(0, 3, (k, n)), random.integers(0, 4, n).astype(float)
        if kind == "dependent":
            columns = random.integers(-9, 10, (k, n))
            extra = random.integers(-2, 3, k) @ columns + random.integers(0, 2)
            columns = np.insert(columns, random.integers(k + 1), extra, axis=0)
        if kind == "scaled":
            columns = columns * 10.0 ** random.integers(-8, 9, (k, 1))
            y = y * 10.0 ** random.integers(-8, 9)
        yield with_constant(*columns), y


def assert_close(actual, expected, rtol=1e-9, atol=0.0):
    """None stands for NaN. With no `atol`, an expected zero must be exactly zero."""
    np.testing.assert_allclose(actual, np.array(expected, dtype=float), rtol=rtol, atol=atol)
