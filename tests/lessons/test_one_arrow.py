import numpy as np
import pytest

from support.driver import Driver


def line_of_sight(page, camera):
    turn, tilt = np.radians(page.frame["views"]["vector"]["cameras"][camera])
    return np.array([np.sin(turn) * np.cos(tilt), -np.cos(turn) * np.cos(tilt), np.sin(tilt)])


def test_each_axis_moves_one_height():
    page = Driver("one-arrow")
    page.drag("axis-1", 5)
    assert page.text("y-list") == "(2, 5, 6)"
    assert page.handle("point-1").values == (5,)


@pytest.mark.parametrize(("c", "score"), [(0, 41), (2, 17), (3, 14), (3.5, 14.75), (5, 26)])
def test_the_scores_of_constants(c, score):
    page = Driver("one-arrow", "nearest", c=c)
    assert page.readouts["own-rss"] == pytest.approx(score)
    assert page.frame["solved"] == (page.text("gap-angle") == "90°") == (c == 3)


@pytest.mark.parametrize(
    ("step", "handle"), [("distance", "level"), ("distance", "constant"), ("spaces", "coefficient")]
)
def test_the_constant_snaps_to_the_mean_in_each_space(step, handle):
    page = Driver("one-arrow", step, y=[2, 1, 7])
    page.drag(handle, 3.55)
    assert page.readouts["c"] == pytest.approx(10 / 3)


def test_lifting_keeps_the_mean_and_sliding_keeps_the_residuals():
    page = Driver("one-arrow", "shadow")
    page.drag("slide", 4)
    assert (page.text("mean"), page.text("e-list")) == ("4", "(−1, −2, 3)")
    page.drag("lift", 1)
    assert (page.readouts["mean"], page.readouts["rss"]) == pytest.approx((4, 1))


@pytest.mark.parametrize("y", [(2, 1, 6), (7, -1, 0), (1, 5, 1), (3, 3, 3)])
def test_the_cameras_show_the_right_angle_truly(y):
    page = Driver("one-arrow", "shadow", y=list(y))
    assert line_of_sight(page, "home").sum() == pytest.approx(0, abs=1e-12)
    assert np.array([(1, 1, 1), y]) @ line_of_sight(page, "triangle") == pytest.approx([0, 0])


def test_equal_heights_leave_no_gap_and_no_angle():
    page = Driver("one-arrow", "shadow")
    page.drag("lift", 0.1)
    assert page.lesson.y.tolist() == [3, 3, 3]
    assert "e is zero" in page.frame["notice"]
    page.act("step", to="distance")
    page.drag("level", 3.1)
    assert page.text("gap-angle") == "undefined"


def test_a_zero_mean_has_no_shadow_and_the_origin_solves_nothing():
    page = Driver("one-arrow", "land")
    page.drag("slide", 0.1)
    assert "mean is zero" in page.frame["notice"]
    page.drag("lift", 0.1)
    assert "Every height is zero" in page.frame["notice"]
    assert not page.frame["solved"]
