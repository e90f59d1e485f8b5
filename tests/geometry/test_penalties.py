"""Ridge and the lasso: optimality conditions, paths and ties."""

import numpy as np
import pytest

from regression_geometry import geometry as g
from support.designs import KINDS, C, assert_close, problems, with_constant


def dot_noise(X, y):
    return 1e-10 * np.linalg.norm(X, axis=0) * np.linalg.norm(y)


def test_ridge_by_hand():
    model = g.ridge(*C, 15)
    assert_close(model.coefficients, [5, 0, 1])
    assert_close(model.eigenvalues, [15 / 30, 5 / 20])
    assert_close(model.dots, [0, 0, 15])
    assert_close(g.ridge(*C, 75**0.5).effective_df, 2)


def test_lasso_by_hand():
    path = g.lasso_path(*C)
    assert_close(path.knots, [25, 5, 0])
    assert_close(path.knot_coefficients, [[7, 0, 0], [3, 0, 2], [3, -1, 3]])
    assert_close(path.coefficients([2.5, 5, 25, 99])[:, 1:], [[-0.5, 2.5], [0, 2], [0, 0], [0, 0]])


@pytest.mark.parametrize("kind", KINDS)
def test_ridge_is_optimal(kind):
    for X, y in problems(kind, 60):
        for penalty in (0, 1e-9, 0.3, 1e7):
            model = g.ridge(X, y, penalty)
            b = model.coefficients
            pull = penalty * np.append(0, b[1:])
            assert (np.abs((y - X @ b) @ X - pull) <= dot_noise(X, y)).all()
            assert_close(model.fitted, X @ b, atol=1e-10 * np.abs(y).max())


@pytest.mark.parametrize("kind", KINDS)
def test_lasso_is_optimal_at_and_between_knots(kind):
    for X, y in problems(kind, 150):
        path = g.lasso_path(X, y)
        assert path.knots[-1] == 0
        for penalty in [*path.knots, *(path.knots * 0.7)]:
            b = path.at(penalty).coefficients
            dots, noise = (y - X @ b) @ X, dot_noise(X, y)
            assert (np.abs(dots) <= penalty + noise).all() and abs(dots[0]) <= noise[0]
            assert (np.abs(dots - penalty * np.sign(b)) <= noise)[1:][b[1:] != 0].all()


def test_lasso_ties_are_equally_good():
    tied = 0
    for X, y in problems("dependent", 150):
        path = g.lasso_path(X, y)
        for model in (path.at(0), path.at(path.largest_penalty / 7)):
            for corner in model.minimisers:
                assert_close(X @ corner, model.fitted, atol=1e-9)
                assert_close(np.abs(corner[1:]).sum(), model.radius)
            tied += not model.unique
    assert tied > 10


def test_duplicate_columns():
    X, y = with_constant(range(5), range(5)), C[1]
    assert_close(g.lasso(X, y, 1).minimisers, [[6.2, 0, 0.4], [6.2, 0.4, 0]])
    assert_close(g.ridge(X, y, 0).coefficients, [6, 0.25, 0.25])
    assert_close(g.ridge(X, y, 5).coefficients, [6.2, 0.2, 0.2])


@pytest.mark.parametrize("make_path", [g.ridge_path, g.lasso_path])
def test_a_radius_and_its_penalty_agree(make_path):
    path = make_path(*C)
    for radius in (0.01, 1, 3):
        assert_close(path.at(path.penalty_for(radius)).radius, radius)
    assert path.penalty_for(99) == 0
    assert_close(path.coefficients([0, 4]), [path.at(0).coefficients, path.at(4).coefficients])


@pytest.mark.parametrize("estimator", [g.ridge, g.lasso])
def test_degenerate_problems(estimator):
    X, y = C
    assert_close(estimator(X, np.full(5, 0.7), 1).coefficients, [0.7, 0, 0])
    assert_close(estimator(X[:, :1], y, 1).coefficients, [7])
    assert_close(estimator(with_constant([0.1] * 5), y, 1, standardise=True).coefficients, [7, 0])
    assert_close(estimator(X, y, 1e300).fitted, [7] * 5)
    assert_close(estimator(X[:, ::-1], y, 2).coefficients[::-1], estimator(X, y, 2).coefficients)
    shifted = estimator(X + np.array([0, 1e12, 0]), y, 2)
    assert_close(shifted.coefficients[1:], estimator(X, y, 2).coefficients[1:])


def test_without_a_constant_every_column_is_penalised():
    X, y = [[1], [2]], [3, 4]
    assert_close(g.ridge(X, y, 6).coefficients, [11 / (5 + 6)])
    assert_close(g.lasso(X, y, 6).coefficients, [(11 - 6) / 5])


@pytest.mark.parametrize("gap", [1e-4, 1e-8, 1e-11])
def test_lasso_on_nearly_equal_columns(gap):
    random = np.random.default_rng(0)
    for _ in range(60):
        x, other, noise = random.normal(size=(3, 40))
        X, y = with_constant(x, x + gap * other), x + 5 * noise
        path = g.lasso_path(X, y)
        for share in (0.9, 0.5, 0.01):
            model = path.at(share * path.largest_penalty)
            # To within the gap, the fit is the lasso's on one copy of the column.
            alone = g.lasso(X[:, :2], y, model.penalty)
            assert_close(model.fitted, alone.fitted, atol=100 * gap + 1e-7)


def test_lasso_with_more_columns_than_rows_and_an_offset():
    X, y = np.array([[6.0, 3, 2002], [6, 2, 2005]]), np.array([100.3, 100.3])
    # Of the three pairs of columns, the last two fit y with the least ‖b‖₁.
    assert_close(g.lasso(X, y, 0).coefficients, [0, *g.exact_fit(X[:, 1:], y).coefficients])
