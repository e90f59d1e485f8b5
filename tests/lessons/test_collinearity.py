import math

import numpy as np
import pytest

from support.driver import Driver


def page(step=None, **values):
    return Driver("collinearity", step, **values)


def shortest(driver):
    return [driver.readouts[f"shortest-{j}"] for j in range(int(driver.readouts["columns"]))]


def test_at_ten_degrees_the_slopes_explode_and_the_fit_stays():
    driver, turn = page("inflate"), math.radians(10)
    fitted = driver.column("fitted")
    driver.hold("x2", math.cos(turn), math.sqrt(10) * math.sin(turn))
    assert [driver.readouts["b1"], driver.readouts["b2"]] == pytest.approx(
        [-14.23, 14.96], abs=0.005
    )
    assert driver.readouts["vif"] == pytest.approx(1 / math.sin(turn) ** 2)
    assert driver.column("fitted") == pytest.approx(fitted)


@pytest.mark.parametrize("amount", [1, 0.3, -0.7, 2.1])
def test_snapping_onto_x1_collapses_the_plane_and_parting_brings_it_back(amount):
    driver = page("inflate")
    driver.drag("x2", amount, 0.1)
    assert (driver.readouts["rank"], driver.readouts["rss"]) == pytest.approx((2, 83.5))
    assert driver.text("vif") == "∞"
    assert "one line" in driver.frame["notice"]
    assert not driver.frame["solved"]
    driver.drag("x2", 1, 0.5)
    assert driver.readouts["rss"] == pytest.approx(16)
    assert driver.frame["solved"]


def test_inflating_by_changing_the_plane_does_not_count():
    driver = page("inflate", x2=[0.1, 1, 2, 3, 4])
    assert driver.readouts["vif"] > 25
    assert not driver.frame["solved"]


def test_a_constant_predictor_has_no_vif():
    driver = page("inflate")
    driver.drag("x2", 0, 0)
    assert driver.text("vif") == "undefined"
    assert "x₂ does not vary" in driver.frame["notice"]
    assert not driver.frame["solved"]


def test_the_valley_runs_from_the_start_to_the_shortest_pair():
    driver = page("shortest")
    assert [driver.readouts["b1"], driver.readouts["b2"]] == pytest.approx([1, -0.5])
    driver.drag("valley", 0.04)
    assert [driver.readouts["b1"], driver.readouts["b2"]] == pytest.approx([0.25, 0.25])
    assert "shortest" in driver.text("choice")


def test_units_change_the_shortest_coefficients_but_not_the_hat_matrix():
    driver = page("pseudoinverse")
    hat = driver.lesson.model.hat_matrix
    driver.press("double")
    assert shortest(driver) == pytest.approx([6, 0.1, 0.2])
    X = driver.lesson.model.X
    assert hat == pytest.approx(X @ np.linalg.pinv(X))


def test_dropping_an_indicator_keeps_the_group_means():
    driver = page("dummies")
    assert shortest(driver) == pytest.approx([13 / 3, -1 / 3, 14 / 3])
    driver.set("drop", True)
    assert shortest(driver) == pytest.approx([4, 5])
    assert driver.column("fitted") == pytest.approx([4, 4, 9, 9, 9])


def test_only_the_square_gives_a_perfect_fit_and_it_is_unique():
    for third in ("2x", "x + 1"):
        driver = page("square", third=third)
        assert (driver.readouts["rank"], driver.readouts["rss"]) == pytest.approx((2, 6))
        assert "can be made from" in driver.frame["notice"]
    driver = page("square", third="x²")
    assert shortest(driver) == pytest.approx([0.75, -0.5, 0.75])
    assert driver.text("choice") == "The only best answer."


def test_with_more_columns_than_points_equal_fits_predict_differently():
    curves = [page("wide", shift=shift).lesson.coefficients[::-1] for shift in (0, 2)]
    for curve in curves:
        assert np.polyval(curve, [-1, 1, 3]) == pytest.approx([2, 1, 6])
    assert abs(np.polyval(curves[0], 4) - np.polyval(curves[1], 4)) > 5


@pytest.mark.parametrize(("degrees", "quoted"), [(20, "8.5"), (10, "33")])
def test_halving_the_angle_nearly_quadruples_the_vif(degrees, quoted):
    driver, turn = page("inflate"), math.radians(degrees)
    driver.hold("x2", math.cos(turn), math.sqrt(10) * math.sin(turn))
    assert f"{driver.readouts['vif']:.2g}" == quoted


def test_parting_the_columns_brings_the_residual_sum_of_squares_back():
    driver = page("valley")
    assert driver.readouts["rss"] == pytest.approx(83.5)
    driver.press("apart")
    assert driver.readouts["rss"] == pytest.approx(16)
