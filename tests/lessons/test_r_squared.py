import pytest

from support.driver import Driver


def shown(page, *names):
    return [page.readouts[name] for name in names]


def test_the_opening_numbers():
    names = ("y-squared", "mean-squared", "mss", "rss", "r-squared")
    assert shown(Driver("r-squared"), *names) == pytest.approx([41, 27, 8, 6, 4 / 7])


def test_the_pencil_example_is_a_30_60_90_triangle():
    page = Driver("r-squared")
    page.press("pencil")
    assert shown(page, "theta", "r-squared") == pytest.approx([30, 3 / 4])


def test_without_an_intercept_the_fit_is_worse_and_the_reported_number_higher():
    page = Driver("r-squared", "origin")
    expected = [162 / 11, 289 / 451, -4 / 77]
    assert shown(page, "rss", "uncentred", "r-squared") == pytest.approx(expected)


def test_swapping_keeps_the_angle_and_not_the_line():
    page = Driver("r-squared", "angle")
    page.press("swap")
    assert shown(page, "r-squared", "slope") == pytest.approx([4 / 7, 4 / 7])


def test_sliding_the_triangle_keeps_the_mean_and_flips_r():
    page = Driver("r-squared")
    page.drag("slide", -1)
    assert page.lesson.y.tolist() == [6, 1, 2]
    assert page.readouts["r"] == pytest.approx(-((4 / 7) ** 0.5))


@pytest.mark.parametrize(
    ("step", "values", "words", "r_squared"),
    [
        ("play", {"y": [4, 4, 4]}, "Every y is the same", None),
        ("play", {"y": [1, 3, 5]}, "y is in the plane", 1),
        ("play", {"y": [4, 1, 4]}, "perpendicular", 0),
        ("play", {"x": [2, 2, 2]}, "Every x is the same", 0),
        ("origin", {"x": [0, 0, 0]}, "only column is zero", 1 - 41 / 14),
        ("origin", {"x": [2, 2, 2]}, "right angle is back", 0),
        ("origin", {"y": [2, 2, 2]}, "undefined", None),
    ],
)
def test_degenerate_states_are_explained(step, values, words, r_squared):
    page = Driver("r-squared", step, **values)
    assert words in page.frame["notice"]
    assert page.readouts["r-squared"] == pytest.approx(r_squared)


@pytest.mark.parametrize("step", ["quarter", "zero", "negative"])
def test_an_undefined_number_solves_no_task(step):
    assert not Driver("r-squared", step, y=[3, 3, 3]).frame["solved"]


def test_without_an_intercept_raising_every_point_lowers_the_centred_r_squared():
    page = Driver("r-squared", "negative", y=[4, 3, 8])
    assert shown(page, "tss", "r-squared") == pytest.approx([14, 1 - (89 - 23**2 / 11) / 14])
    assert page.readouts["r-squared"] < -1
