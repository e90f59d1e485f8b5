"""The other estimators, held to R, statsmodels and scikit-learn."""

import numpy as np
import pytest

from regression_geometry import geometry as g
from support.designs import assert_close, reference

STORED = reference("estimators")


def cases(estimator):
    chosen = [case for case in STORED["fits"] if case["estimator"] == estimator]
    return pytest.mark.parametrize("case", chosen, ids=lambda case: case["id"])


def data(case):
    return (np.array(STORED["datasets"][case["data"]][key]) for key in ("X", "y"))


@cases("gls")
def test_gls(case):
    model = g.gls(*data(case), rho=case["rho"])
    assert_close(model.coefficients, case["coefficients"])
    assert_close(model.standard_errors, case["standard_errors"])
    assert_close([model.sigma, model.objective], [case["sigma"], case["objective_value"]])


@cases("ridge")
def test_ridge(case):
    model = g.ridge(*data(case), case["lambda"], standardise=case["standardize"])
    assert_close(model.coefficients, case["coefficients"])
    assert_close(model.effective_df, case["effective_df_including_intercept"])
    assert_close(model.objective, case["objective_value"])


@cases("lasso")
def test_lasso(case):
    X, y = data(case)
    path = g.lasso_path(X, y, standardise=case["standardize"])
    # The stored objective is ours divided by n.
    model = path.at(case["lambda"] * len(y))
    assert model.converged and model.unique
    assert_close(model.coefficients, case["coefficients"])
    assert_close(model.objective / len(y), case["objective_value"])
    assert_close(path.largest_penalty / len(y), case["lambda_max"])


@cases("huber")
def test_huber(case):
    if "delta" in case:
        model = g.huber(*data(case), case["delta"])
        assert_close(model.objective, case["objective_value"])
    else:
        model = g.huber_mad(*data(case), case["k"], case["mad_constant"])
        assert_close(model.scale, case["scale"])
    assert model.converged and model.unique
    assert_close(model.coefficients, case["coefficients"])


@cases("l1")
def test_l1(case):
    model = g.l1(*data(case))
    assert model.converged and model.unique
    assert_close(model.coefficients, case["coefficients"])
    assert_close(model.objective, case["objective_value"])
    assert np.flatnonzero(model.residuals == 0).tolist() == case["zero_residual_rows_0_based"]


@cases("2sls")
def test_two_stage_least_squares(case):
    X, y = data(case)
    excluded = [STORED["datasets"]["iv"][name] for name in case["instruments"][2:]]
    model = g.two_stage_least_squares(X, y, g.design(X[:, 2], *excluded))
    assert_close(model.coefficients, case["coefficients"])
    assert_close(model.standard_errors, case["standard_errors"])
    assert_close([model.sigma, model.first_stage_f], [case["sigma"], case["first_stage_f"]])
    second_stage = g.fit(model.first_stage_fitted, y)
    assert_close(second_stage.standard_errors, case["wrong_second_stage_standard_errors"])
    assert not model.weak
