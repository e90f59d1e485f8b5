"""The identities of least squares, over random, dependent and badly scaled designs."""

import tracemalloc
from fractions import Fraction

import numpy as np
import pytest

from regression_geometry import geometry as g
from support.designs import KINDS, A, B, D, E, assert_close, problems, with_constant

VALUES = [
    name for name in dir(g.Fit) if not name.startswith("_") and not callable(getattr(g.Fit, name))
]


def weightings(n, seed=0):
    weights = np.random.default_rng(seed).integers(0, 5, n).astype(float)
    weights[0] = 1
    return None, weights


def exactly(X, y, weights=None):
    """The exact fit to the floats as stored, rather than as printed."""
    stored = np.vectorize(Fraction, otypes=[object])
    return g.exact_fit(stored(X), stored(y), weights)


@pytest.mark.parametrize("kind", KINDS)
def test_matches_exact_arithmetic_including_its_zeros(kind):
    for seed, (X, y) in enumerate(problems(kind, 150)):
        for weights in weightings(len(y), seed):
            model, exact = g.fit(X, y, weights), exactly(X, y, weights)
            assert model.rank == exact.rank
            for name in ("coefficients", "fitted", "residuals", "rss"):
                assert_close(getattr(model, name), getattr(exact, name), rtol=1e-10)


@pytest.mark.parametrize("kind", KINDS)
def test_identities(kind):
    for seed, (X, y) in enumerate(problems(kind, 40)):
        for weights in weightings(len(y), seed):
            model = g.fit(X, y, weights)
            H, size = model.hat_matrix, np.abs(y).max()
            assert_close(H @ H, H, atol=1e-10)
            assert_close([np.trace(H), model.leverage.sum()], [model.rank] * 2)
            assert_close(H @ y, model.fitted, atol=1e-10 * size)
            assert_close(model.project(y), model.fitted, atol=1e-10 * size)
            assert_close(model.hat_column(0), H[:, 0], atol=1e-12)
            assert_close(X @ model.inverse_r, model.basis, atol=1e-10)
            assert_close(model.model_ss + model.rss, model.total_ss)
            assert_close(model.model_ss_uncentred + model.rss, model.total_ss_uncentred)
            assert_close(model.coefficient_weights @ y, model.coefficients, 1e-8, 1e-12)
            assert_close(model.covariance.diagonal(), model.standard_errors**2)


@pytest.mark.parametrize("kind", ["dependent", "wide"])
def test_minimum_norm_and_pseudoinverse(kind):
    for X, y in problems(kind, 60):
        model, inverse = g.fit(X, y), np.linalg.pinv(X, rcond=1e-12)
        assert_close(model.minimum_norm_coefficients, inverse @ y, atol=1e-11)
        assert_close(g.pseudoinverse(X), inverse, atol=1e-11)
        null = model.null_space
        assert_close(null @ null.T, np.eye(model.p) - inverse @ X, atol=1e-11)


@pytest.mark.parametrize("kind", KINDS)
def test_every_undefined_value_has_a_reason(kind):
    for seed, (X, y) in enumerate(problems(kind, 25)):
        for response in (y, 0 * y, 0 * y + 0.7, X[:, -1]):
            for columns in (X, X[:, 1:], X[:, :1], 0 * X, X[:, :0]):
                model = g.fit(columns, response, weightings(len(y), seed)[seed % 2])
                for name in VALUES:
                    reason = model.why_undefined(name)
                    assert (reason is None) == np.isfinite(getattr(model, name)).all()
                    assert "too large" not in (reason or ""), name


@pytest.mark.parametrize("kind", ["plain", "whole"])
def test_deletion_formulas_match_refitting(kind):
    for seed, (X, y) in enumerate(problems(kind, 30)):
        weights = weightings(len(y), seed)[1] + 1
        model = g.fit(X, y, weights)
        for row in range(len(y)):
            rest = model.without(row)
            if rest.rank < model.rank:
                assert model.leverage[row] == 1 and model.residuals[row] == 0
                assert "leverage 1" in model.why_undefined("leave_one_out_residuals", row)
                continue
            assert_close(model.leave_one_out_coefficients[row], rest.coefficients, atol=1e-10)
            moves = model.fitted - rest.predict(X)
            assert_close(
                model.leave_one_out_residuals[row], model.residuals[row] + moves[row], atol=1e-10
            )
            if model.rss:
                cook = weights @ moves**2 / (model.rank * model.sigma**2)
                assert_close(model.cooks_distance[row], cook, atol=1e-12)
                assert np.isinf(model.studentised_residuals[row]) == (rest.rss == 0)


@pytest.mark.parametrize("unit", [1e-300, 1e-150, 1e-7, 3.0, 1e150, 1e300])
def test_units_do_not_matter(unit):
    X, y = E
    plain = g.fit(X, y)
    for model in (g.fit(X * [1, unit, 1], y), g.fit(X, y * unit), g.fit(X, y, [unit] * 7)):
        for name in ("t_values", "cooks_distance", "dffits", "r_squared", "f_statistic"):
            assert_close(getattr(model, name), getattr(plain, name), atol=1e-13)


@pytest.mark.parametrize("offset", [2e3, 1e6, 1.8e9, 1.8e12, 1e14])
def test_offsets_do_not_matter(offset):
    X, y = D
    for weights in (None, [1, 0.3, 2, 5, 0.7]):
        plain = g.fit(X, y, weights)
        shifted = X + np.array([0, offset])
        for columns, response in ((shifted, y), (shifted[:, ::-1], y), (X, y + offset)):
            model = g.fit(columns, response, weights)
            for name in ("residuals", "leverage", "cooks_distance", "r_squared", "f_statistic"):
                assert_close(getattr(model, name), getattr(plain, name), rtol=1e-11)


@pytest.mark.parametrize("start, degree", [(2000, 3), (2000, 4), (0, 12), (30, 8)])
def test_polynomials_keep_every_digit(start, degree):
    x = start + np.arange(21.0)
    y = np.random.default_rng(degree).integers(0, 1000, 21).astype(float)
    X = g.design(g.powers(x, degree))
    model = g.fit(X, y)
    assert_close(model.coefficients, exactly(X, y).coefficients, rtol=1e-14)
    assert_close(model.leverage[0], exactly(X, np.eye(21)[0]).fitted[0], rtol=1e-13)


def test_dependence_in_decimals_is_found():
    random = np.random.default_rng(0)
    for n in (5, 50, 5000):
        start = (1.7e9 + random.uniform(0, 1e5, n)).round(1)
        duration = random.uniform(1, 9, n).round(1)
        X = with_constant(start, (start + duration).round(1), duration, random.normal(size=n))
        assert g.fit(X, random.normal(size=n)).aliased.tolist() == [0, 0, 0, 1, 0]
        thirds = [float(f"{value / 3:.15g}") for value in duration]
        assert g.fit(with_constant(duration, thirds), start).rank == 2


def test_decimal_data_give_exact_zeros():
    random = np.random.default_rng(0)
    for _ in range(300):
        x = (random.permutation(40)[:6] / 10 + random.choice([0, 100, 2020])).round(1)
        line = (random.integers(1, 30) / 10 * x + random.integers(-9, 9) / 10).round(2)
        assert g.fit(g.design(x), line).rss == 0
        assert g.fit(g.design(x), (0.3 * x).round(2)).coefficients[0] == 0
        even = (x[0] + np.array([0.1, 0.2, 0.3, 0.4])).round(1)
        level = g.fit(g.design(even), line[[0, 1, 1, 0]])
        assert level.coefficients[1] == level.r_squared == level.f_statistic == 0
        assert_close(level.coefficients[0], line[:2].mean(), rtol=1e-12, atol=1e-15)


def test_a_computed_line_through_years_is_perfect():
    years = np.arange(2000.0, 2011)
    assert g.fit(g.design(years), 0.3 * years - 600).rss == 0


def test_small_real_values_are_kept():
    X, y = A
    assert_close(g.fit(X, X[:, 1] + 2.0**-40 * y).rss, 6 * 2.0**-80)
    assert_close(g.fit(X, np.array([1, -2, 1]) + 2.0**-40 * X[:, 1]).coefficients, [0, 2.0**-40])
    groups = g.indicators("aabb", drop_first=False)[0]
    assert_close(g.fit(groups, [1e-9, 3e-9, 1e9, 3e9]).coefficients, [2e-9, 2e9])


@pytest.mark.parametrize("far", [1e3, 1e6, 1e9])
def test_leverage_near_one_is_not_one(far):
    X, y = with_constant([0, 1, 2, 3, far]), np.array([2.0, 1, 2, 5, 10])
    exact = exactly(X, y)
    freedom = exactly(X, np.eye(5)[4]).residuals[4]
    cook = exact.residuals[4] ** 2 * (1 - freedom) / (2 * exact.rss / 3 * freedom**2)
    assert_close(g.fit(X, y).cooks_distance[4], cook, rtol=1e-6)


def test_a_row_of_huge_weight_pins_the_fit():
    X, y = B
    weights = [1e16, 1, 1, 1, 1]
    model, exact = g.fit(X, y, weights), exactly(X, y, weights)
    assert_close(model.coefficients, exact.coefficients)
    assert_close(model.residuals, exact.residuals, atol=1e-15)
    assert_close(model.rss, exact.rss)


def test_without_an_intercept_the_cross_term_closes_the_sum():
    X, y = A
    model = g.fit(X[:, 1:], y)
    assert_close([model.rss, model.r_squared], [162 / 11, 289 / 451])
    assert_close(model.r_squared_centred, 1 - 162 / 11 / 14)
    assert_close(model.model_ss + model.rss + model.cross_term, 14)


def test_out_of_sample_r_squared():
    model = g.fit(*B)
    assert_close(model.out_of_sample_r_squared(with_constant([5, 6]), [10, 16]), 1 - 10 / 18)
    assert np.isnan(model.out_of_sample_r_squared(with_constant([5]), [10]))


def test_results_do_not_follow_later_edits():
    X, y = (part.copy() for part in A)
    model = g.fit(X, y)
    X[:], y[:] = 0, 0
    assert_close(model.coefficients, [2, 1])
    with pytest.raises(ValueError, match="read-only"):
        model.residuals[0] = 0


def test_only_the_hat_matrix_is_square():
    n = 20_000
    random = np.random.default_rng(0)
    model = g.fit(with_constant(random.normal(size=n)), random.normal(size=n))
    tracemalloc.start()
    for name in set(VALUES) - {"hat_matrix"}:
        getattr(model, name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100 * 8 * n
    with pytest.raises(ValueError, match="at most 5000 rows"):
        _ = model.hat_matrix


def test_a_factorisation_that_fails_with_nan_as_in_webassembly(monkeypatch):
    monkeypatch.setattr(np.linalg, "cholesky", lambda matrix: np.full_like(matrix, np.nan))
    assert_close(g.fit(*E).coefficients, [1, 1, 1])
