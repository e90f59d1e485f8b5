import pytest

from support.driver import Driver


def test_the_opening_numbers():
    page = Driver("right-angle")
    assert [
        page.text(name) for name in ("intercept", "slope", "y-squared", "fit-squared", "rss")
    ] == [*("2", "+ 1", "41", "35", "6")]
    assert page.text("x-terms") == "−1(1) + 1(−2) + 3(1)"


def test_the_pencil_example_is_in_exact_fractions():
    page = Driver("right-angle")
    page.press("pencil")
    assert [page.text(name) for name in ("intercept", "slope", "rss")] == ["2/3", "+ 1/2", "1/6"]
    assert [page.text(f"residual-{row}") for row in range(3)] == ["−1/6", "1/3", "−1/6"]
    assert page.text("x-terms") == "1(−1/6) + 2(1/3) + 3(−1/6)"


@pytest.mark.parametrize("button", ["shift", "centre", "halve"])
def test_recoding_x_moves_the_coefficients_and_not_the_fit(button):
    page = Driver("right-angle", "recode")
    page.press(button)
    assert (page.readouts["intercept"], page.readouts["slope"]) != (2, 1)
    assert page.column("fitted") == pytest.approx([1, 3, 5])


def test_y_can_pass_through_the_plane():
    page = Driver("right-angle")
    page.drag("lift", -2.4)
    assert page.lesson.y.tolist() == [0, 5, 4]
    assert page.handle("lift").values == pytest.approx([-(6**0.5)])


def test_a_perfect_fit_has_no_angle():
    page = Driver("right-angle", "normal")
    page.drag("lift", 0.1)
    assert page.readouts["rss"] == 0
    assert page.text("x-angle") == "undefined"
    assert "y is in the plane" in page.frame["notice"]


def test_x_snaps_onto_the_constant_column_and_off_again():
    page = Driver("right-angle")
    page.drag("x", 1, 0.1)
    assert page.text("slope") == "undefined"
    assert page.column("fitted") == pytest.approx([3, 3, 3])
    assert "shrunk to a line" in page.frame["notice"]
    page.drag("x", 1, 2)
    assert page.readouts["slope"] is not None


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"y": [4, 4, 4]}, "Every y is the same"),
        ({"y": [0, 0, 0]}, "Every y is the same"),
        ({"y": [1, -2, 1]}, "ŷ is zero"),
        ({"x": [1, 1, 3]}, "leverage is 1"),
        ({"x": [0, 0, 0]}, "Every x is the same"),
    ],
)
def test_degenerate_states_are_explained(values, words):
    assert words in Driver("right-angle", **values).frame["notice"]


def test_the_camera_keeps_its_direction_when_the_fit_vanishes():
    page = Driver("right-angle")
    azimuth = page.frame["views"]["vector"]["cameras"]["home"][0]
    page.drag("slide", 0, 0)
    assert page.frame["views"]["vector"]["cameras"]["home"][0] == azimuth


def test_a_handle_between_all_but_parallel_columns_still_moves():
    page = Driver("right-angle", "plane", x=[999999, 999999.000001, 999999.000004])
    before = page.lesson.candidate.tolist()
    page.hold("own", before[0], before[1] + 1)
    assert page.lesson.candidate.tolist() != before
