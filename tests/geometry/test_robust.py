"""L1 and Huber: optimality conditions, ties and outliers."""

from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linprog

from regression_geometry import geometry as g
from support.designs import KINDS, A, F, assert_close, problems, with_constant


def assert_balanced(X, model, cap):
    assert model.converged
    assert np.abs(model.pulls).max() <= cap
    assert (np.abs(model.pulls @ X) <= 1e-8 * cap * np.abs(X).sum(axis=0)).all()
    y = model.fitted + model.residuals
    assert_close(X @ np.nan_to_num(model.coefficients), model.fitted, atol=1e-9 * np.abs(y).max())


def test_three_lines_through_data_with_an_outlier():
    assert_close(g.l1(*F).coefficients, [1, 1])
    assert_close(g.huber(*F, 1).coefficients[1], 21 / 19)
    assert_close(g.huber(*F, 6).coefficients, g.fit(*F).coefficients, rtol=0)


def test_l1_touches_at_a_vertex_with_balancing_values():
    model = g.l1(*A)
    assert_close(model.residuals, [0, -3, 0])
    assert_close(model.pulls, [0.5, -1, 0.5])


@pytest.mark.parametrize("kind", KINDS)
def test_l1_is_optimal(kind):
    for X, y in problems(kind, 150):
        model = g.l1(X, y)
        assert_balanced(X, model, 1)
        assert_close(model.pulls * model.residuals, np.abs(model.residuals), rtol=0)
        assert_close(model.fitted + model.residuals, y, atol=1e-12 * np.abs(y).max())


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("share", [1e-6, 0.05, 0.5])
def test_huber_is_optimal(kind, share):
    for X, y in problems(kind, 60):
        delta = share * (np.ptp(y) or 1)
        model = g.huber(X, y, delta)
        assert_balanced(X, model, delta)
        assert_close(model.pulls, np.clip(model.residuals, -delta, delta), rtol=0)


def test_l1_ties_are_the_best_of_all_fits_through_points():
    tied = 0
    for X, y in problems("whole", 150):
        n, p = X.shape
        if p > 4 or g.fit(X, y).rank < p:
            continue
        rows = np.array(list(combinations(range(n), p)))
        rows = rows[np.abs(np.linalg.det(X[rows])) > 0.5]
        fits = np.linalg.solve(X[rows], y[rows][..., None])[..., 0]
        losses = np.abs(y - fits @ X.T).sum(axis=1)
        best = np.unique(fits[losses < losses.min() + 1e-9].round(8), axis=0)
        model = g.l1(X, y)
        assert model.unique == (len(best) == 1)
        assert sorted(model.minimisers.round(8).tolist()) == best.tolist()
        tied += not model.unique
    assert tied > 20


def test_huber_ties_are_equally_good():
    tied = 0
    for X, y in problems("whole", 150):
        model = g.huber(X, y, 0.25)
        for corner in np.nan_to_num(model.minimisers):
            assert_close(g.huber_loss(y - X @ corner, 0.25).sum(), model.objective, atol=1e-12)
        tied += len(model.minimisers) > 1
    assert tied > 10


def test_two_pairs_tie_over_a_quadrilateral():
    X, y = with_constant([0, 0, 1, 1]), [0, 4, 1, 5]
    corners = g.l1(X, y).minimisers
    assert sorted(corners.round(9).tolist()) == [[0, 1], [0, 5], [4, -3], [4, 1]]
    assert_close(np.abs(np.diff(corners @ X[1:3].T, axis=0)).sum(axis=1), [4, 4, 4])
    inner = sorted(g.huber(X, y, 1).minimisers.round(9).tolist())
    assert inner == [[1, 1], [1, 3], [3, -1], [3, 1]]


def test_a_tie_with_too_many_corners_gives_two_of_its_points():
    X = g.indicators(np.arange(40) // 2, drop_first=False)[0]
    y = np.arange(40.0) ** 2
    model = g.l1(X, y)
    assert not model.unique and np.ptp(model.minimisers, axis=0).max() >= 1
    assert_close(np.abs(y - model.minimisers @ X.T).sum(axis=1), [model.objective] * 2)


@pytest.mark.parametrize("outlier", [1e3, 1e9, 1e15, 1e100])
def test_the_size_of_an_outlier_does_not_matter(outlier):
    X, y = F
    wild = np.where(y == 14, outlier, y)
    for estimator in (g.l1, lambda X, y: g.huber(X, y, 1), g.huber_mad):
        model = estimator(X, wild)
        assert model.converged
        assert_close(model.coefficients, estimator(X, y).coefficients)


def test_offsets_do_not_matter():
    X, y = F
    shifted = X + np.array([0, 1.8e12])
    for estimator in (g.l1, lambda X, y: g.huber(X, y, 1)):
        assert_close(estimator(shifted, y + 1e9).residuals, estimator(X, y).residuals, atol=1e-12)


@pytest.mark.parametrize("whole", [False, True])
def test_l1_on_many_rows_matches_linear_programming(whole):
    random = np.random.default_rng(1)
    X = with_constant(*random.normal(size=(3, 4000)), np.arange(4000) < 2)
    y = X.sum(axis=1) + random.standard_t(2, 4000)
    if whole:
        X, y = X.round(), y.round()
    model = g.l1(X, y)
    assert_balanced(X, model, 1)
    dual = linprog(-y, A_eq=X.T, b_eq=np.zeros(5), bounds=(-1, 1))
    assert_close(model.objective, -dual.fun)


def test_estimated_scale_is_a_fixed_point():
    for X, y in problems("plain", 40):
        model = g.huber_mad(X, y)
        if len(y) > 2 * X.shape[1] + 2:
            assert_balanced(X, model, model.delta)
            assert_close(model.scale, np.median(np.abs(model.residuals)) / 0.6744897501960817)


def test_a_scale_that_collapses_is_reported():
    X = with_constant(range(9))
    model = g.huber_mad(X, [0, 1, 2, 3, 40, 5, 6, 7, 8])
    assert not model.converged
    assert_close(model.coefficients, [0, 1], atol=1e-6)


def test_perfect_and_empty_models():
    X, y = with_constant([0.1, 0.2, 0.7]), [0.5, 0.8, 2.3]
    for estimator in (g.l1, lambda X, y: g.huber(X, y, 1), g.huber_mad):
        model = estimator(X, y)
        assert model.converged and model.unique and not model.residuals.any()
        assert_close(estimator(np.zeros((3, 1)), y).residuals, y)


def test_decimal_data_give_exact_zeros():
    X = with_constant([0, 0.03, 0.01, 0.01], [100.04, 100.02, 100, 100.04])
    assert_close(g.l1(X, [0.3, 0.2, 0.1, 0.1]).coefficients, [-499.9, 0, 5])
    balanced = g.huber(with_constant([0.01, 0, 0.01]), [-0.1, 0, 0.1], 0.01)
    assert balanced.residuals[1] == balanced.coefficients[0] == 0
