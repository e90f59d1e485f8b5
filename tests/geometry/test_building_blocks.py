"""Vectors, design columns, candidate fits, fractions and the textbook solvers."""

from fractions import Fraction

import numpy as np
import pytest

from regression_geometry import geometry as g
from support.designs import A, B, C, assert_close, problems, with_constant


def test_angles():
    assert_close(g.angle([1, 0], [1, 1e-10]), np.degrees(1e-10))
    assert_close(g.angle([1e300, 0], [1e-300, 1e-300]), 45)
    assert [g.angle([0.1, 0.2], v) for v in ([0.3, 0.6], [-0.6, 0.3], [-0.7, -1.4])] == [0, 90, 180]
    assert np.isnan(g.angle([0, 0], [1, 2]))


def test_centring_and_correlation():
    assert not g.centred([0.3, 0.1 + 0.2, 0.3]).any() and g.centred([0.1, 0.2, 0.3])[1] == 0
    assert g.mean([0.1] * 3) == 0.1 and g.mean([0.1, 0.2, -0.3]) == 0
    assert_close(g.centroid([1, 2], [3, 7], [3, 1]), [1.25, 4])
    assert g.correlation([2020.1, 2020.2, 2020.3], [0.7, 0.1, 0.7]) == 0
    assert g.correlation([0.1, 0.2, 0.7], [-0.5, -0.8, -2.3]) == -1
    assert np.isnan([g.correlation([0.1] * 3, [1, 2, 3]), g.covariance([1], [2])]).all()
    for X, y in problems("scaled", 30):
        assert_close(g.correlation(X[:, 1], y), np.corrcoef(X[:, 1], y)[0, 1])
        assert_close(g.covariance(X[:, 1], y), np.cov(X[:, 1], y)[0, 1])
    assert_close(g.length([3e200, 4e200]), 5e200)


def test_columns():
    groups, levels = g.indicators(["b", "a", "c", "b"])
    assert levels == ["b", "c"] and groups.tolist() == [[1, 0], [0, 0], [0, 1], [1, 0]]
    assert g.indicators([10, 9], [10, 9], drop_first=False)[0].tolist() == [[1, 0], [0, 1]]
    assert g.interactions([[1, 2]], [[3, 5]]).tolist() == [[3, 6, 5, 10]]
    assert g.design([7, 8], g.powers([2, -3], 2)).tolist() == [[1, 7, 2, 4], [1, 8, -3, 9]]
    assert g.design(g.powers([2, 3], 0)).tolist() == g.design(n=2).tolist() == [[1], [1]]
    assert_close(g.log_column([1, np.e]), [0, 1])
    assert_close(g.standardised([3, 7]), [-1, 1])


def test_fractions_and_decimals_are_read_exactly():
    third = Fraction(1, 3)
    exact = g.exact_fit([[1, third, 1], [1, 2 * third, 2], [1, 1, 3]], np.array([0.1, 0.2, 0.2]))
    assert exact.coefficients == [Fraction(1, 15), Fraction(3, 20), None]
    assert exact.rss == Fraction(1, 600)
    assert g.exact_fit([[1e-20]], [1e22]).coefficients == [10**42]


def test_a_candidate_misses_by_pythagoras():
    for X, y in problems("dependent", 20):
        model, b = g.fit(X, y, 1 + np.arange(len(y))), np.arange(X.shape[1])
        guess = g.candidate(model, b)
        assert_close([model.rss + guess.excess, g.rss_at(model, b)], [guess.rss] * 2)
        best = g.candidate(model, model.basic_coefficients)
        assert best.excess == 0 and not best.dots.any()
        assert_close(best.angles[X.any(axis=0)], 90)


@pytest.mark.parametrize(
    "X, columns, count",
    [
        (B[0], (0, 1), 1),
        (B[0], (1, 0), 1),
        (C[0], (1, 2), 1),
        (with_constant([2] * 5), (0, 1), 2),
        (with_constant(range(5), 3 * np.arange(5) + 1), (1, 2), 2),
        (with_constant([2] * 5, range(5)), (1, 2), 2),
    ],
)
def test_contours_lie_at_their_level(X, columns, count):
    y, others = B[1], np.delete(X, columns, axis=1)
    model = g.fit(X, y)
    below, lines = g.rss_contours(model, [model.rss - 1, model.rss + 5], columns, points=9)
    assert not below and len(lines) == count
    for point in np.vstack(lines):
        assert_close(g.fit(others, y - X[:, columns] @ point).rss, model.rss + 5)


def test_solvers_agree_until_the_columns_nearly_coincide():
    X, y = A
    for way in g.solvers(X, y).values():
        assert_close(way.coefficients, [2, 1])
    errors = {
        k: abs(v.coefficients[1] - 1) for k, v in g.solvers(X + np.array([0, 1e7]), y).items()
    }
    assert errors["normal equations"] > 1e-4 and errors["qr"] < 1e-6 and errors["fit"] == 0
    assert g.solve_svd(X + np.array([0, 1e8]), y).rank == 1
    for solve in (g.solve_normal_equations, g.solve_qr):
        broken = solve(X * [1, 0], y)
        assert "singular" in broken.reason and np.isnan(broken.coefficients).all()


def test_condition_numbers():
    X = A[0] - [0, 1]
    assert_close(g.condition_number(X), (8 / 3) ** 0.5)
    assert_close(g.condition_number(X * [1, 1e9], scaled=True), 1)
    # For two columns, κ + 1/κ = ‖X‖²/√det(XᵀX).
    assert_close(g.condition_number(X + np.array([0, 1e10])), 3e20 / 24**0.5)
    assert g.condition_number(with_constant([2, 2, 2])) == np.inf


def test_factorisations_rebuild_the_matrix():
    for X, _ in problems("dependent", 20):
        parts = g.svd(X, 1e-12)
        assert_close(parts.u * parts.singular_values @ parts.vt, X, atol=1e-12)
        axes = np.zeros((0, len(X)))
        for step in g.gram_schmidt(X):
            assert_close(step.coordinates @ axes, step.shadow, atol=1e-12)
            assert_close(step.shadow + step.remainder, step.column, atol=1e-12)
            assert_close(g.length(step.remainder), step.length)
            axes = axes if step.axis is None else np.vstack([axes, step.axis])
        assert_close(axes @ axes.T, np.eye(parts.rank), atol=1e-13)
