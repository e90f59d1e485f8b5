"""Fits held to R, to exact arithmetic and to NIST's certified values."""

import json
from pathlib import Path

import numpy as np
import pytest

from regression_geometry.geometry import anova, design, fit, powers, ridge
from support.designs import REFERENCE, assert_close, reference

R_FITS = sorted({path.stem for path in REFERENCE.glob("*.json")} - {"edge-cases", "estimators"})
EDGE_CASES = {case["id"]: case for case in reference("edge-cases")["cases"]}
NIST = Path(__file__).parents[3] / "shared" / "reference" / "nist"
NIST_NAMES = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NIST_NAMES += [f"Wampler{number}" for number in range(1, 6)]
R_NAMES = {"hatvalues": "leverage", "rstandard": "standardised_residuals"}
R_NAMES |= {"rstudent": "studentised_residuals", "adj_r_squared": "adjusted_r_squared"}
SAME_NAMES = "rank df_residual coefficients standard_errors t_values p_values fitted residuals"
SAME_NAMES += " cooks_distance dffits r_squared sigma"


@pytest.mark.parametrize("name", R_FITS)
def test_agrees_with_r(name):
    case = reference(name)
    model = fit(case["X"], case["y"], case["weights"])
    if case["weights"]:
        case["hatvalues"] = [value or 0 for value in case["hatvalues"]]
    if name == "three-points":
        case["rstudent"] = case["dffits"] = [None] * 3
    for key in [*R_NAMES, *SAME_NAMES.split()]:
        noise = 0 if key == "p_values" else 1e-13
        assert_close(getattr(model, R_NAMES.get(key, key)), case[key], atol=noise)
    f = case["f_statistic"]
    assert_close(
        [model.f_statistic, model.df_model, model.f_p_value], [f["value"], f["df1"], f["p_value"]]
    )
    rows = [row for row in anova(model, case["assign"]) if row.df]
    assert_close(
        [[r.df, r.sum_of_squares, r.mean_square, r.f_statistic, r.p_value] for r in rows],
        [[r["df"], r["sum_sq"], r["mean_sq"], r["f"], r["p_value"]] for r in case["anova"][:-1]],
    )
    assert_close(model.rss, case["anova"][-1]["sum_sq"])


@pytest.mark.parametrize("name", sorted(set(EDGE_CASES) - {"ridge-intercept"}))
def test_edge_case(name):
    given, expected = EDGE_CASES[name]["input"], dict(EDGE_CASES[name]["expected"])
    if "text" in given:
        given = {"predictor_columns": [expected.pop("parsed_x")], "y": expected.pop("parsed_y")}
    columns, y = given["predictor_columns"], given["y"]
    intercept = given.get("intercept", True)
    model = fit(design(*columns, intercept=intercept), y, given.get("weights"))
    swapped = fit(design(*columns[::-1]), y)
    derived = {
        "sigma_squared": model.sigma**2,
        "coefficient_variances": model.standard_errors**2,
        "adj_r_squared": model.adjusted_r_squared,
        "f": model.f_statistic,
        "rstudent_squared": model.studentised_residuals**2,
        "sequential_ss": [row.sum_of_squares for row in anova(model) if row.df],
        "sequential_ss_columns_swapped": [row.sum_of_squares for row in anova(swapped)],
        "r_squared_with_intercept": swapped.r_squared,
    }
    if name == "implicit-intercept":
        # The stored values are R's uncentred ones; the right answer is the intercept model's.
        derived["r_squared"] = model.r_squared_uncentred
        expected |= {"adj_r_squared": -1 / 14, "f": 0.8}
        assert model.r_squared == model.r_squared_centred
    for key, value in expected.items():
        assert_close(derived[key] if key in derived else getattr(model, key), value, rtol=1e-12)
    assert not np.signbit(model.coefficients[model.coefficients == 0]).any()


def test_ridge_leaves_the_intercept_free():
    case = EDGE_CASES["ridge-intercept"]
    model = ridge(design(*case["input"]["predictor_columns"]), case["input"]["y"], 5)
    assert_close(model.coefficients, case["expected"]["coefficients"])


@pytest.mark.skipif(not NIST.is_dir(), reason="NIST's files are not beside this checkout")
@pytest.mark.parametrize("name", NIST_NAMES)
def test_nist_within_half_a_digit_of_the_ceiling(name):
    case = json.loads((NIST / f"{name}.json").read_text(encoding="utf-8"))
    y = np.array(case["y"], dtype=float)
    x = np.array(case["x"], dtype=float).reshape(len(y), -1)
    columns = powers(x[:, 0], case["degree"]) if case["degree"] else x
    model = fit(design(columns, intercept=case["intercept"]), y)
    certified = case["certified"]
    error = 10 ** (0.5 - case["correct_digits"]["float64_ceiling"])
    assert_close(model.coefficients, certified["coefficients"], rtol=error)
    assert_close(model.standard_errors, certified["standard_errors"], rtol=max(error, 1e-13))
    assert_close(model.sigma, certified["residual_sd"], rtol=max(error, 1e-13))
    assert_close(model.r_squared, certified["r_squared"], rtol=max(error, 1e-13))
