"""Bad input is refused with the argument's name and the cause."""

import numpy as np
import pytest

from regression_geometry import geometry as g
from support.designs import A

X, y = A
x = X[:, 1]
FITTERS = [g.fit, g.exact_fit, g.gls, g.l1, g.huber_mad, g.ridge_path, g.lasso_path, g.solvers]


@pytest.mark.parametrize("fitter", FITTERS)
@pytest.mark.parametrize(
    "design, response, message",
    [
        (x, y, "X must be two-dimensional"),
        (X, X, "y must be one-dimensional"),
        (X, y[:2], "X has 3 rows, but y has 2"),
        ([], [], "X has no rows"),
        (X[:0], y[:0], "X has no rows"),
        (X, [1, np.nan, 2], r"y\[1\] is NaN"),
        (X, [1, None, 2], r"y\[1\] is NaN"),
        (X, np.ma.array(y, mask=[0, 1, 0]), "y has masked values"),
        (X * [1, np.inf], y, r"X\[0, 1\] is infinite"),
        ([[1, 2], [1]], y, "X must be a rectangular array"),
        (X, ["a", "b", "c"], "y must be a rectangular array of numbers"),
        (X, y * 1j, "y must hold real numbers"),
    ],
)
def test_bad_problems(fitter, design, response, message):
    with pytest.raises(ValueError, match=message):
        fitter(design, response)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: g.fit(X, y, [1, -1, 1]), r"weights\[1\] is negative"),
        (lambda: g.fit(X, y, [0, 0, 0]), "weights are all zero"),
        (lambda: g.fit(X, y, [1, 1]), "weights has 2 values, but 3"),
        (lambda: g.fit(X, y).predict([[1]]), "X has 1 columns, but the fit has 2"),
        (lambda: g.fit(X, y).without(3), "row must be a whole number from 0 to 2"),
        (lambda: g.fit(X, y).confidence_intervals(95), "level must be between 0 and 1"),
        (lambda: g.exact_fit(np.ones((3, 21)), y), "at most 2000 by 20"),
        (lambda: g.gls(X, y, rho=1), "rho must be strictly between"),
        (lambda: g.ridge(X, y, -1), "penalty must be finite and not negative"),
        (lambda: g.lasso(X, y, np.nan), "penalty must be finite"),
        (lambda: g.huber(X, y, 0), "delta must be positive"),
        (lambda: g.iv(x, x[:2], y), "x has 2 values"),
        (lambda: g.two_stage_least_squares(X, y, X[:, 1:], [0]), "Z must include every exogenous"),
        (lambda: g.anova(g.fit(X, y), ["a"]), "terms has 1 labels"),
        (lambda: g.angle(x, [1, 2]), "v has 2 values"),
        (lambda: g.log_column(x), r"x\[0\] is -1"),
        (lambda: g.powers([1e200], 2), "powers of x.* is infinite"),
        (lambda: g.indicators(["a", None]), r"labels\[1\] is missing"),
        (lambda: g.indicators(range(100_000)), "indicators would take"),
        (lambda: g.scene([x, x, x], y), "one or two vectors"),
        (lambda: g.raw_scene(x, [1, 2]), "y has 2 values"),
        (lambda: g.raw_scene(x, y).to_data([1, 2]), "d has 2 values"),
        (lambda: g.simulate(X, [2, 1], -1), "sds must be finite and not negative"),
        (lambda: g.simulate(X, [2, 1], draws=10**9), "the most is 10,000,000"),
        (lambda: g.simulate_instrument(feedback=1), "slope × feedback is 1"),
        (lambda: g.f_p_value(1, 0, 3), "df1 must be positive"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()
