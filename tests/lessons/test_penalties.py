import math

import pytest

from support.driver import Driver


def slopes(page):
    return [page.readouts["b1"], page.readouts["b2"]]


@pytest.mark.parametrize("penalty", [0, 4, 15, 40, 1e6])
def test_ridge_shrinks_each_eigendirection_by_its_own_share(penalty):
    shared, differing = 15 / (15 + penalty), 5 / (5 + penalty)
    page = Driver("penalties", "trace", penalty=penalty)
    assert slopes(page) == pytest.approx([shared - 2 * differing, shared + 2 * differing])
    assert [page.readouts["share1"], page.readouts["share2"]] == pytest.approx([shared, differing])
    lengths = Driver("penalties", "twice", penalty=penalty).readouts
    assert lengths["twice-length"] == pytest.approx(
        math.sqrt(30 * shared**4 + 40 * differing**4), abs=1e-10
    )


def test_the_trace_is_one_at_the_root_of_75():
    assert Driver("penalties", "trace", penalty=75**0.5).readouts["trace"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("penalty", "expected", "solved"),
    [(4.9, [-0.02, 2.02], False), (5, [0, 2], True), (5.3, [0, 1.97], True), (6, [0, 1.9], False)],
)
def test_the_lasso_reaches_its_corner_at_five(penalty, expected, solved):
    page = Driver("penalties", "corner")
    page.set("penalty", penalty)
    assert slopes(page) == pytest.approx(expected)
    assert page.frame["solved"] == solved


@pytest.mark.parametrize(("step", "radius", "penalty"), [("through", 1, 15), ("corner", 2, 5)])
def test_the_budget_sets_the_penalty(step, radius, penalty):
    page = Driver("penalties", step)
    page.drag("budget", radius)
    assert page.readouts["penalty"] == pytest.approx(penalty)
    assert page.frame["solved"]


def test_the_ends_of_the_path_are_least_squares_and_the_mean():
    page = Driver("penalties", method="lasso")
    page.drag("penalty", 0.2)
    assert "least squares" in page.frame["notice"]
    page.drag("penalty", 24.6)
    assert page.column("fitted") == pytest.approx([7] * 5)
    assert "mean of y" in page.frame["notice"]


def test_twins_give_the_lasso_a_segment_and_ridge_equal_shares():
    page = Driver("penalties", "twins")
    assert "segment" in page.frame["notice"]
    ends = sorted(page.lesson.fit.minimisers[:, 1:].tolist())
    assert ends == [pytest.approx([0, 1.5]), pytest.approx([1.5, 0])]
    page.set("method", "ridge")
    assert slopes(page) == pytest.approx([5 / 6, 5 / 6])


@pytest.mark.parametrize("method", ["ridge", "lasso"])
def test_a_response_with_nothing_to_fit_has_no_budget(method):
    page = Driver("penalties", "twice", method=method)
    page.drag("slide", 0.02, 0.02)
    assert slopes(page) == [0, 0]
    assert "budget" not in page.free_handles()


@pytest.mark.parametrize("step", ["play", "ridge", "through", "corner", "fee", "twins"])
@pytest.mark.parametrize("penalty", [0, 4, 20])
def test_the_whole_budget_is_in_view(step, penalty):
    page = Driver("penalties", step, penalty=penalty)
    left, right, bottom, top = page.lesson.draw_bowl().box
    assert min(-left, right, -bottom, top) > page.readouts["radius"]


def test_a_task_shows_no_more_of_the_path_than_the_student_has_found():
    assert Driver("penalties", "corner", penalty=3).lesson.trail[-1] == pytest.approx([-0.4, 2.4])
    assert Driver("penalties", "through", penalty=10).lesson.trail[:, 0].max() < 0
