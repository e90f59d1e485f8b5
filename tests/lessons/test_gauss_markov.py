import numpy as np
import pytest

from support.driver import Driver


@pytest.mark.parametrize("t", [-0.25, 0, 0.1])
@pytest.mark.parametrize("skewed", [False, True])
def test_a_rival_adds_its_detour_to_the_variance_whatever_the_shape(t, skewed):
    shown = Driver("gauss-markov", "theorem", t=t, skewed=skewed).readouts
    assert shown["own-variance"] == pytest.approx(1 / 8 + 6 * t * t)
    assert abs(shown["own-simulated"] - shown["own-variance"]) < 3 * shown["own-simulated-error"]


def test_unequal_variances_let_a_rival_win():
    page = Driver("gauss-markov", "unequal")
    page.drag("rival", -0.18)
    assert page.readouts["t"] == pytest.approx(-5 / 28)
    assert page.readouts["own-variance"] == pytest.approx(11 / 28)
    assert page.readouts["variance"] == pytest.approx(17 / 16)


@pytest.mark.parametrize(("sd", "classical", "hc3"), [(1, 95, 95.5), (4, 89, 94)])
def test_coverage(sd, classical, hc3):
    shown = Driver("gauss-markov", "coverage", sds=[1, 1, sd]).readouts
    assert shown["coverage"] == pytest.approx(classical, abs=3 * shown["coverage-error"])
    assert shown["hc3-coverage"] == pytest.approx(hc3, abs=3 * shown["hc3-coverage-error"])


def test_equal_errors_leave_unequal_residuals():
    rows = Driver("gauss-markov", "leftover").frame["readouts"]["variances"][2]
    assert rows[1] == ["Residual", "0.167", "0.667", "0.167"]


def test_errors_tied_to_x_shift_the_slope_and_leave_no_trace():
    page = Driver("gauss-markov", "broken")
    before = page.lesson.samples.residuals
    page.set("tied", True)
    assert page.readouts["mean"] == pytest.approx(1.5)
    assert np.allclose(page.lesson.samples.residuals, before)


def test_correlation_spoils_both_intervals():
    shown = Driver("gauss-markov", "broken", correlated=True).readouts
    assert max(shown["coverage"], shown["hc3-coverage"]) < 80


def test_a_bend_shows_in_the_residuals_and_leaves_the_slope():
    page = Driver("gauss-markov", "broken")
    before = page.lesson.samples.residuals
    page.set("curved", True)
    assert page.readouts["mean"] == pytest.approx(1)
    assert np.allclose(page.lesson.samples.residuals - before, np.repeat([2, -4, 2], 10) / 3)
