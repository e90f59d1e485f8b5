"""Simulations agree with theory to within the error that they state."""

import numpy as np
import pytest

from regression_geometry import geometry as g
from support.designs import A, assert_close

X = np.repeat(A[0], 10, axis=0)
SDS = np.repeat([1.0, 1, 4], 10)


def agrees(estimate, truth):
    return abs(estimate.value - truth) < 4 * estimate.error


@pytest.mark.parametrize("skewed", [False, True])
@pytest.mark.parametrize("rho", [0, -0.4, 0.8])
def test_moments(rho, skewed):
    run = g.simulate(X, [2, 1], SDS, rho=rho, skewed=skewed, error_means=0.5 * X[:, 1])
    slope, a = run.coefficient(1), np.linalg.pinv(X)[1] * SDS
    variance = a @ rho ** abs(np.subtract.outer(range(30), range(30))) @ a
    assert_close([slope.exact_mean, slope.exact_variance], [1.5, variance])
    assert agrees(slope.mean, 1.5) and agrees(slope.variance, variance)


def test_each_draw_is_an_ordinary_fit():
    run = g.simulate(X, [2, 1], SDS, draws=3)
    for draw, y in enumerate(run.responses):
        model = g.fit(X, y)
        for name in ("coefficients", "fitted", "residuals", "standard_errors"):
            assert_close(getattr(run, name)[draw], getattr(model, name))
        assert_close(run.intervals(1, hc3=True)[draw], model.confidence_intervals(hc3=True)[1])


def test_coverage_needs_equal_variances():
    assert agrees(g.simulate(X, [2, 1]).coverage(1), 0.95)
    uneven = g.simulate(X, [2, 1], SDS)
    assert uneven.coverage(1).value < 0.92 < uneven.coverage(1, hc3=True).value
    assert np.isnan(g.simulate(A[0][:2], [2, 1]).coverage(1).value)


def test_stated_errors_match_the_spread_over_seeds():
    slopes = [g.simulate(A[0], [2, 1], draws=400, seed=seed).coefficient(1) for seed in range(200)]
    for summary in ("mean", "variance", "median"):
        values, errors = np.array([getattr(slope, summary) for slope in slopes]).T
        assert_close(errors.mean(), values.std(), rtol=0.2)


@pytest.mark.parametrize(
    "settings, ols, iv",
    [
        ({}, 1, 1),
        ({"noise": 1}, 0.5, 1),
        ({"confounding": -1}, 2 / 3, 1),
        ({"feedback": 0.5}, 10 / 9, 1),
        ({"direct": 0.5}, 1.25, 1.5),
    ],
)
def test_instrument_limits(settings, ols, iv):
    run = g.simulate_instrument(200, draws=500, **settings)
    assert_close([run.ols_limit, run.iv_limit], [ols, iv])
    assert agrees(run.ols.median, ols) and agrees(run.iv.median, iv)
    z, x, y = run.sample(7)
    model = g.iv(z, x, y)
    assert_close(model.coefficients[1], run.iv.values[7])
    assert_close(model.first_stage_f, run.first_stage_f.values[7])
    assert_close(g.fit(g.design(x), y).coefficients[1], run.ols.values[7])
