import numpy as np
import pytest

from support.driver import Driver

X1, X2, Y = [0, 1, 2, 3, 4], [1, 0, 4, 3, 2], [7, 1, 11, 12, 4]


def page(step=None, **values):
    return Driver("controlling", step, **values)


def test_the_slope_flips_by_the_omitted_variable_identity():
    shown = page("omitted").readouts
    names = ("b0", "b1", "b2", "rss", "short", "delta", "angle")
    assert [shown[name] for name in names] == pytest.approx([3, -1, 3, 16, 0.5, 0.5, 60])


@pytest.mark.parametrize(
    ("clean_x", "clean_y", "slope", "rss", "solved"),
    [
        (False, False, 0.5, 83.5, False),
        (True, False, -1, 78.5, True),
        (False, True, -0.75, 17.875, False),
        (True, True, -1, 16, False),
    ],
)
def test_each_switch(clean_x, clean_y, slope, rss, solved):
    driver = page("switch", clean_x=clean_x, clean_y=clean_y)
    assert [driver.readouts["plot-slope"], driver.readouts["plot-rss"]] == pytest.approx(
        [slope, rss]
    )
    assert driver.frame["solved"] == solved


def test_turning_a_predictor_changes_the_slopes_and_lifting_it_changes_the_fit():
    driver = page("joint")
    fitted = driver.column("fitted")
    driver.drag("x2", 1, 2)
    assert driver.column("fitted") == pytest.approx(fitted)
    assert driver.readouts["b1"] == pytest.approx(0.5 - 1.5 * np.sqrt(7.5))
    driver.hold("raise-x2", 1)
    held = driver.column("fitted")
    driver.drag("raise-x2", 1)
    assert driver.column("fitted") == pytest.approx(held)
    assert np.abs(held - fitted).max() > 0.5
    assert driver.column("x2").mean() == pytest.approx(2)


def test_a_point_of_the_added_variable_plot_follows_the_pointer():
    driver = page("along")
    driver.drag("point-2", 4)
    assert driver.handle("point-2").values == pytest.approx([4])
    assert np.flatnonzero(driver.column("y") != Y).tolist() == [2]


def test_looking_along_x2_puts_it_in_the_line_of_sight():
    driver = page("along", look_along=True)
    azimuth, elevation = driver.frame["views"]["vector"]["cameras"]["home"]
    across = [np.cos(np.radians(azimuth)), np.sin(np.radians(azimuth)), 0]
    x2 = driver.lesson.memory["scene:vector"].at(X2)
    assert (elevation, x2 @ across, x2[2]) == pytest.approx((0, 0, 0))


def test_the_story_chooses_the_effect():
    driver = page("cause")
    assert driver.readouts["effect"] == pytest.approx(-1)
    driver.set("story", "mediator")
    assert driver.readouts["effect"] == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("handle", "to", "words", "undefined"),
    [
        ("x2", (0.7, 0.1), "one line", {"b1", "b2"}),
        ("x2", (0.04, 0.1), "x₂ does not vary", {"b2"}),
        ("x1", (0.04, 0.1), "x₁ does not vary", {"b1", "short"}),
        ("lift", (0.1,), "e = 0", set()),
        ("slide", (0.04, 0.04), "both slopes are 0", set()),
    ],
)
def test_degenerate_states_are_reached_by_snapping(handle, to, words, undefined):
    driver = page()
    driver.drag(handle, *to)
    assert words in driver.frame["notice"]
    assert {name for name in ("b1", "b2", "short") if driver.readouts[name] is None} == undefined


def test_a_constant_y_is_explained():
    assert "Every y is the same" in page(y=[0.7] * 5).frame["notice"]


@pytest.mark.parametrize("x2", [X1, [2] * 5])
def test_a_collapsed_plane_does_not_make_the_slopes_agree(x2):
    assert not page("turn", x2=x2).frame["solved"]
