"""Tail areas held to SciPy, and intervals to statsmodels."""

import numpy as np
import pytest
from scipy import special
from statsmodels.regression.linear_model import WLS

from regression_geometry import geometry as g
from support.designs import C, E, assert_close, problems, with_constant

DEGREES = [1, 2, 3, 7, 30, 199, 201, 5000, 100_000]


@pytest.mark.parametrize("df", DEGREES)
def test_tail_areas(df):
    for t in (0, 1e-4, 0.3, 1, 1.7, 2, 5, 20):
        assert_close(g.t_p_value(-t, df), 2 * special.stdtr(df, -t), rtol=1e-10)
        for df1 in (1, 2, 5, 60, 1000):
            assert_close(g.f_p_value(t, df1, df), special.fdtrc(df1, df, t), 1e-10, 1e-280)
    for level in (0.01, 0.5, 0.95, 0.999999):
        assert_close(g.t_critical(level, df), -special.stdtrit(df, (1 - level) / 2))
    assert g.f_p_value(np.inf, 1, df) == g.t_p_value(1e200, df) == 0


def test_intervals_and_hc3():
    for X, y in problems("plain", 20):
        weights = 1 + np.arange(len(y)) % 3
        ours, theirs = g.fit(X, y, weights), WLS(y, X, weights).fit()
        assert_close(ours.hc3_standard_errors, theirs.HC3_se)
        assert_close(ours.covariance, theirs.cov_params())
        assert_close(ours.confidence_intervals(0.9), theirs.conf_int(0.1))
        assert_close(
            ours.confidence_intervals(hc3=True), theirs.get_robustcov_results("HC3").conf_int()
        )
        predicted = theirs.get_prediction(2 * X, weights=np.ones(len(y)))
        assert_close(ours.mean_intervals(2 * X), predicted.conf_int())
        assert_close(ours.prediction_intervals(2 * X), predicted.conf_int(obs=True))


def test_no_interval_for_a_row_that_the_data_cannot_speak_to():
    limits = g.fit(with_constant([2, 2, 2]), [1, 2, 6]).mean_intervals([[1, 2], [1, 3]])
    assert np.isnan(limits).tolist() == [[False, False], [True, True]]


def test_nested_models():
    X, y = E
    line, curve = g.fit(X[:, :2], y), g.fit(X[:, ::-1], y)
    test = g.compare(line, curve)
    assert_close([test.sum_of_squares, test.f_statistic], [84, 14])
    assert_close(test.p_value, special.fdtrc(1, 4, 14))
    redundant = g.compare(line, g.fit(X[:, [0, 1, 1]], y))
    assert (redundant.df, redundant.sum_of_squares) == (0, 0)
    assert np.isnan(redundant.f_statistic) and "no new direction" in redundant.reason
    perfect = g.compare(g.fit(X[:, :2], X[:, 2]), g.fit(X, X[:, 2]))
    assert perfect.f_statistic == np.inf and np.isnan(perfect.p_value)
    assert "perfect" in perfect.reason
    with pytest.raises(ValueError, match="column 0 of smaller is not in"):
        g.compare(curve, line)
    with pytest.raises(ValueError, match="same y"):
        g.compare(line, g.fit(X, y + 1))
    with pytest.raises(ValueError, match="same weights"):
        g.compare(line, g.fit(X, y, [2] * 7))


@pytest.mark.parametrize("kind", ["plain", "scaled"])
def test_partial_regression_omission_and_vif(kind):
    for X, y in problems(kind, 40):
        weights = 1 + np.arange(len(y)) % 3
        full = g.fit(X, y, weights)
        partial = g.partial_regression(X, y, 1, weights)
        simple = g.fit(partial.x_residuals[:, None], partial.y_residuals, weights)
        assert_close([partial.slope, *simple.coefficients], [full.coefficients[1]] * 2)
        assert_close(simple.residuals, partial.residuals)
        t = full.t_values[1]
        assert_close(partial.correlation, t / np.sqrt(t * t + full.df_residual))
        omission = g.omitted_variable(X, y, 1, weights)
        assert_close(omission.long + omission.gap, omission.short)
        on_others = g.fit(np.delete(X, 1, axis=1), X[:, 1], weights)
        assert_close(g.vif(X, weights)[:2], [None, 1 / (1 - on_others.r_squared)])


def test_dependent_columns_have_no_partial_effect():
    X, y = C
    X = np.column_stack([X, X[:, 1] / 10 + 273.15])
    partial = g.partial_regression(X, y, 1)
    assert np.isnan(partial.slope) and partial.reason and not partial.x_residuals.any()
    assert_close(g.vif(X), [None, np.inf, 4 / 3, np.inf])
    omission = g.omitted_variable(X, y, 3)
    assert omission.reason
    assert_close(omission.long, [None, None, 3])
