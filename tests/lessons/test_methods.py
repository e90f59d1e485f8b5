import pytest

from support.driver import Driver


def test_the_opening_slopes():
    shown = Driver("methods").readouts
    # Sxy = 44 and Sxx = 28; IV is the difference of group means in y over that in x.
    exact = {"ols": 44 / 28, "l1": 1, "ridge": 44 / 53, "lasso": 19 / 28, "iv": 6.5 / 3.5}
    assert {key: shown[f"{key}-slope"] for key in exact} == pytest.approx(exact)


def test_only_least_squares_is_an_orthogonal_projection():
    rows = Driver("methods", "maps").frame["readouts"]["table"][2]
    assert {row[0]: [cell == "yes" for cell in row[1:]] for row in rows} == {
        "OLS": [True, True, True],
        "WLS": [True, False, True],
        "Huber": [False, False, True],
        "L1": [False, False, True],
        "Ridge": [True, True, False],
        "Lasso": [False, False, False],
        "IV": [True, False, True],
    }


@pytest.mark.parametrize("step", ["play", "perpendicular", "maps"])
@pytest.mark.parametrize(
    ("x", "words"), [([2] * 7, "Every x is the same"), ([0, 1, 3, 4, 1, 2, 3], "IV is undefined")]
)
def test_degenerate_states_are_explained(step, x, words):
    page = Driver("methods", step, x=x, chosen="iv")
    assert words in page.frame["notice"]
    assert page.text("slope") == "undefined"
