from fractions import Fraction

import pytest

from regression_geometry.lessons.refusal import Refusal
from support.driver import Driver

X = (0, 1, 2, 3, 9)
HAT = [[Fraction(1, 5) + Fraction((a - 3) * (b - 3), 50) for b in X] for a in X]


def grid_of(page, view):
    labels = [mark for mark in page.engine.drawings[view].marks if mark["kind"] == "label"]
    return [Fraction(label["text"].replace("−", "-")) for label in labels]


def test_the_opening_numbers():
    page = Driver("leverage")
    names = ("n", "intercept", "slope", "rss", "h", "e", "cook", "slope-without")
    assert [page.text(name) for name in names] == ["5", "1", "+ 1", "4", "0.92", "0", "0", "1"]


def test_the_grids_hold_the_exact_matrices():
    assert grid_of(Driver("leverage", "hat"), "hat") == [entry for row in HAT for entry in row]
    rest = [(i == j) - HAT[i][j] for i in range(5) for j in range(5)]
    assert grid_of(Driver("leverage", "rest"), "rest") == rest


def test_the_hat_matrix_ignores_y_and_the_moved_point_is_watched():
    page = Driver("leverage", "hat")
    before = grid_of(page, "hat")
    page.drag("point-0", 9)
    assert grid_of(page, "hat") == before
    assert page.text("row-terms") == "0.38(9) + 0.32(1) + 0.26(2) + 0.2(5) − 0.16(10)"
    page.set("sideways", True)
    page.drag("point-4", 4, 10)
    assert page.column("leverage") == pytest.approx([0.6, 0.3, 0.2, 0.3, 0.6])


def test_projecting_again_changes_nothing_and_residuals_have_no_fit():
    page = Driver("leverage", "again")
    for _ in range(2):
        page.press("project")
        assert page.column("y") == pytest.approx([1, 2, 3, 4, 10])
    assert [page.text("twice-gap"), page.text("mirror-gap")] == ["0", "0"]
    page = Driver("leverage", "rest")
    page.press("residuals")
    assert [page.text(name) for name in ("intercept", "slope", "rss")] == ["0", "+ 0", "4"]


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("pull", {"own-fit": 0.8, "fit-change": -9.2, "slope": -0.2}),
        ("tame", {"h": 0.2}),
        ("hide", {"cook": 5.75, "e": -0.4}),
    ],
)
def test_the_solved_tasks(step, expected):
    page = Driver("leverage", step)
    page.act("show")
    assert {name: page.readouts[name] for name in expected} == pytest.approx(expected)


def test_a_task_about_the_far_point_keeps_the_others_still():
    with pytest.raises(Refusal, match="Only point 5"):
        Driver("leverage", "pull").act("type", name="y", row=0, text="7")


def test_a_leverage_of_one_and_then_no_slope_at_all():
    page = Driver("leverage")
    for row, height in enumerate(page.column("y")[:4]):
        page.drag(f"point-{row}", 2.04, height)
    page.set("watched", 4)
    assert "its leverage is 1" in page.frame["notice"]
    assert [page.text(name) for name in ("h", "e")] == ["1", "0"]
    assert [page.text(name) for name in ("cook", "slope-without")] == ["undefined"] * 2
    page.drag("point-4", 2.1, 10)
    assert "Every x is the same" in page.frame["notice"]
    assert [page.text(name) for name in ("slope", "trace")] == ["undefined", "1"]


def test_a_perfect_fit_has_no_cooks_distance():
    page = Driver("leverage", "influence")
    for row in range(4):
        page.drag(f"point-{row}", row, row + 1.1)
    assert "e = 0" in page.frame["notice"]
    assert [page.text(name) for name in ("cook", "miss")] == ["undefined"] * 2


def test_two_far_points_cover_for_each_other():
    alone = Driver("leverage", y=[2, 1, 2, 5, 0])
    pair = Driver("leverage", x=[0, 1, 2, 9, 9], y=[2, 1, 2, 0, 0])
    assert alone.readouts["cook"] > 1 > max(pair.column("cook")[3:])


def test_lowering_the_far_point_raises_the_line_at_the_first():
    page = Driver("leverage", "pull")
    before = page.column("fitted")
    page.drag("point-4", 0)
    assert page.column("fitted") - before == pytest.approx([1.6, 0.4, -0.8, -2, -9.2])


def test_the_largest_residual_belongs_to_a_point_that_did_not_move():
    page = Driver("leverage", "hide")
    page.drag("point-4", 5)
    assert page.column("residual") == pytest.approx([0.2, -1.2, -0.6, 2, -0.4])


def test_the_far_point_keeps_little_of_a_rise_as_residual():
    page = Driver("leverage", "rest")
    page.drag("point-4", 9, 11)
    assert page.text("e") == "0.08"
