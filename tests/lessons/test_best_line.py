from base64 import b64decode

import numpy as np
import pytest

from regression_geometry.lessons.refusal import Refusal
from support.driver import Driver


def tap(page, x, y):
    page.act("tap", view=page.lesson.step.views[0], at=[x, y], scale=[100, 30])


def test_the_opening_numbers():
    page = Driver("best-line")
    assert page.text("square-terms") == "1 + 9 + 16 + 25 + 25"
    assert [page.text(name) for name in ("own-rss", "gap-sum", "rss")] == ["76", "10", "16"]


def test_the_formula():
    page = Driver("best-line", "formula")
    names = ("covariance", "variance", "ratio", "mean-y", "intercept", "sum-e", "sum-xe")
    assert [page.text(name) for name in names] == ["5", "2.5", "2", "5", "1", "0", "0"]


def test_a_handle_turns_the_line_about_the_other_one():
    page = Driver("best-line")
    page.drag("end-1", 8)
    assert page.lesson.own.tolist() == [3.5, 1]
    assert page.handle("end-0").values == (3,)


def test_a_balanced_line_can_be_poor_but_the_best_line_does_not_pass_for_one():
    flat = Driver("best-line", "balanced", own=[5, 0])
    assert (flat.readouts["gap-sum"], flat.readouts["own-rss"]) == (0, 56)
    assert not Driver("best-line", "balanced", own=[1, 2]).frame["solved"]


@pytest.mark.parametrize(("intercept", "solved"), [(1.3, True), (1.33, False)])
def test_the_search_ends_at_a_score_of_16_and_a_half(intercept, solved):
    page = Driver("best-line", "least", own=[intercept, 2])
    assert page.frame["solved"] == (page.readouts["own-rss"] <= 16.5) == solved


def test_lifting_every_point_is_not_moving_one():
    page = Driver("best-line", "raise", y=[3, 1, 8, 9, 9])
    assert (page.readouts["intercept"], page.readouts["slope"]) == pytest.approx((2, 2))
    assert not page.frame["solved"]


def test_every_line_on_the_bold_ring_has_the_students_score():
    page = Driver("best-line", "bowl")
    marks = page.engine.drawings["bowl"].marks
    (ring,) = [mark for mark in marks if (mark["kind"], mark["tone"]) == ("line", "candidate")]
    lines = np.frombuffer(b64decode(ring["at"])).reshape(-1, 2)
    gaps = page.lesson.y - lines[:, :1] - lines[:, 1:] * page.lesson.x
    assert (gaps**2).sum(axis=1) == pytest.approx(76)


def test_a_tap_adds_a_point_unless_it_just_missed_a_handle():
    page = Driver("best-line")
    tap(page, 2.1, 7.3)
    assert page.readouts["n"] == 5
    tap(page, 0.52, 9.97)
    assert (page.column("x")[-1], page.column("y")[-1]) == (0.5, 10)


def test_there_are_never_fewer_than_two_points_or_more_than_twelve():
    page = Driver("best-line", "points")
    page.act("remove", handle="point-1")
    assert page.column("x").tolist() == [0, 2, 3, 4]
    page.press("remove")
    page.press("remove")
    assert "any two points" in page.frame["notice"]
    with pytest.raises(Refusal, match="needs two points"):
        page.act("remove", handle="point-0")
    for _ in range(10):
        page.press("add")
    assert len(set(page.column("x"))) == 12
    with pytest.raises(Refusal, match="room for 12"):
        page.press("add")


def test_columns_of_different_lengths_are_refused():
    with pytest.raises(Refusal, match="same number"):
        Driver("best-line").act("set", name="x", value=[1, 2, 3])


def test_one_x_for_all_leaves_a_valley_and_no_slope():
    page = Driver("best-line", "points")
    for row, height in enumerate(page.column("y")):
        page.drag(f"point-{row}", 2.04, height)
    assert "Every x is the same" in page.frame["notice"]
    assert [page.text(name) for name in ("slope", "ratio", "intercept")] == ["undefined"] * 3
    assert page.readouts["rss"] == pytest.approx(56)
    assert "equally good lines" in [m.get("text") for m in page.engine.drawings["bowl"].marks]


def test_points_on_a_line_leave_no_gaps():
    page = Driver("best-line", "points")
    for row in range(5):
        page.drag(f"point-{row}", row, 2 * row + 1.1)
    assert page.readouts["rss"] == 0
    assert "one line" in page.frame["notice"]
