import numpy as np
import pytest
from scipy import stats

from support.driver import Driver

X, Y = np.arange(-3, 4), np.array([8, 2, -1, 4, 1, 9, 12])


def page(step=None, **values):
    return Driver("nested-models", step, **values)


def test_the_parabola_against_the_line():
    driver = page()
    names = ("tss", "line-ss", "extra", "rss", "q", "df", "f")
    assert [driver.readouts[name] for name in names] == pytest.approx([136, 28, 84, 24, 1, 4, 14])
    assert driver.column("fitted") == pytest.approx(1 + X + X**2)
    assert driver.text("p-value") == "0.020"


def test_the_lines_residuals_are_perpendicular_to_its_columns_only():
    shown = page("pattern").readouts
    assert [shown["ones-dot"], shown["x-dot"], shown["square-dot"]] == pytest.approx([0, 0, 84])


def test_a_cube_adds_a_dimension_and_little_length():
    driver = page("ratio", degree=3)
    assert driver.readouts["extra"] == pytest.approx(84 + 25 / 6)
    assert driver.readouts["f"] < 7
    assert driver.frame["readouts"]["anova"][2][1] == ["Added", "88.2", "2", "44.1"]


@pytest.mark.parametrize(("handle", "square"), [("tilt", 0), ("slide", 1), ("lift", 2)])
def test_each_handle_changes_only_its_own_leg(handle, square):
    driver, expected = page(), [28, 84, 24]
    driver.drag(handle, 3)
    expected[square] = 9
    assert [driver.readouts[name] for name in ("line-ss", "extra", "rss")] == pytest.approx(
        expected
    )


def test_the_p_value_is_five_percent_at_a_residual_length_of_6_60():
    assert np.sqrt(84 * 4 / stats.f.isf(0.05, 1, 4)) == pytest.approx(6.60, abs=0.005)
    driver = page("edge")
    driver.drag("lift", 6.6)
    assert driver.readouts["p-value"] == pytest.approx(0.05, abs=1e-4)


def test_degree_six_fits_perfectly_and_predicts_badly():
    assert page("overfit").readouts["new-r-squared"] == pytest.approx(8 / 9)
    misses = np.polyval(np.polyfit(X, Y, 6), [-4, 4]) - [14, 20]
    driver = page("overfit", degree=6)
    assert driver.readouts["new-r-squared"] == pytest.approx(1 - misses @ misses / 18)
    assert not page("overfit", degree=5).frame["solved"]


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"degree": 1}, "No column is added"),
        ({"degree": 1, "extras": ["2 * x"]}, "adds no direction"),
        ({"degree": 6}, "all seven dimensions"),
        ({"y": [0.7] * 7}, "Every y is the same"),
        ({"y": X.tolist()}, "already fits perfectly"),
    ],
)
def test_states_with_no_test(values, words):
    driver = page(**values)
    assert words in driver.frame["notice"]
    assert driver.text("f") == driver.text("p-value") == "undefined"


def test_a_perfect_fit_has_an_infinite_f_and_solves_nothing():
    for step in ("edge", "steeper"):
        driver = page(step)
        driver.drag("lift", 0.1)
        assert (driver.text("f"), driver.text("p-value")) == ("∞", "undefined")
        assert "infinite" in driver.frame["notice"]
        assert not driver.frame["solved"]
