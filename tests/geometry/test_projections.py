"""GLS and instrumental variables, against their dense textbook formulas."""

import numpy as np
import pytest

from regression_geometry import geometry as g
from support.designs import KINDS, A, C, assert_close, problems, with_constant


@pytest.mark.parametrize("rho", [-0.99, 0, 0.5, 0.99])
@pytest.mark.parametrize("kind", KINDS)
def test_gls_residuals_are_perpendicular_in_the_metric(kind, rho):
    for X, y in problems(kind, 20):
        weights = (1.0 + np.arange(len(y))) % 4
        used = np.flatnonzero(weights)
        sigma = rho ** abs(used[:, None] - used) / np.sqrt(np.outer(weights[used], weights[used]))
        model = g.gls(X, y, weights, rho)
        e, size = (y - X @ np.nan_to_num(model.coefficients)), np.abs(y).max()
        weighted = np.linalg.solve(sigma, e[used])
        assert (np.abs(weighted @ X[used]) <= 1e-9 * size * np.abs(X).sum(axis=0)).all()
        assert_close(model.residuals, e, atol=1e-10 * size)
        assert_close(model.weighted_residuals[used], weighted, atol=1e-9 * size)
        assert_close(model.objective, e[used] @ weighted, atol=1e-12 * size**2)
        assert_close(
            model.metric.unwhiten(model.metric.whiten(y))[used], y[used], atol=1e-12 * size
        )


def test_gls_by_hand():
    assert_close(g.gls(*A, rho=0.5).coefficients, [2.4, 1])
    X, y = A
    assert_close(g.gls(X + np.array([0, 1e12]), y, rho=0.5).residuals, [0.6, -2.4, 0.6], 1e-13)
    assert_close(g.gls(X, [0.7, 0.1, 0.7], rho=0.3).coefficients[1], 0)


def test_iv_by_hand():
    X, y = C
    z, x = X.T[1:]
    model = g.iv(z, x, y)
    assert_close([*model.coefficients, model.rss, model.first_stage_f], [5, 1, 46, 1])
    assert_close([g.dot(z, model.residuals), g.dot(x, model.residuals)], [0, 15])
    itself = g.iv(x, x, y)
    assert_close(itself.coefficients, [2, 2.5])
    assert itself.first_stage_f == np.inf and not itself.weak


def test_two_stage_residuals_are_perpendicular_to_the_first_stage():
    random = np.random.default_rng(0)
    for X, y in problems("scaled", 40):
        model = g.two_stage_least_squares(X, y, with_constant(*random.normal(size=X.T.shape)))
        for column in model.first_stage_fitted.T:
            assert_close(g.angle(column, model.residuals), 90)


@pytest.mark.parametrize(
    "z, why", [([0.7, 0.1, 0.7], "unrelated"), ([0.1, 0.1, 0.1], "fewer directions")]
)
def test_an_unidentified_slope_says_why(z, why):
    model = g.iv(z, [100.1, 100.2, 100.3], [2, 1, 6])
    assert not model.identified and model.weak and why in model.reason
    assert np.isnan([*model.coefficients, *model.residuals, model.rss]).all()
