import pytest

from regression_geometry.lessons.refusal import Refusal
from support.driver import Driver


def test_the_opening_figures():
    shown = Driver("instruments").readouts
    expected = {"iv-slope": 1, "ols-slope": 2.5, "x-dot-e": 15, "iv-rss": 46, "ols-rss": 23.5}
    assert {name: shown[name] for name in expected} == pytest.approx(expected)
    assert [shown["first-f"], shown["angle"]] == pytest.approx([1, 60])
    assert Driver("instruments", "weak").text("verdict") == "weak"


def test_another_instrument_as_relevant_gives_another_slope_and_the_same_zero():
    page = Driver("instruments", "valid", z=[-1, -2, -2, 4, 1])
    shown = page.readouts
    assert [shown["iv-slope"], shown["z-dot-x"]] == pytest.approx([4.2, 5])
    assert page.text("z-dot-e") == "0"


def test_projecting_twice_changes_nothing_more():
    page = Driver("instruments", "oblique")
    assert [page.readouts["z-p-y"], page.readouts["y-p-z"]] == pytest.approx([5, 50])
    for _ in range(2):
        page.press("project")
        assert page.column("y") == pytest.approx([6, 5, 9, 8, 7])
    assert "e = 0" in page.frame["notice"]


def test_the_slope_flips_through_an_undefined_right_angle():
    page = Driver("instruments", "weak")
    page.drag("z", 0.03, -3)
    assert page.readouts["iv-slope"] is None
    assert "zᵀx = 0" in page.frame["notice"]
    assert not page.frame["solved"]
    for amount in (0.1, -0.1):
        page.hold("z", amount, -3)
        assert page.readouts["iv-slope"] == pytest.approx(2.5 - 0.3 * 7.5**0.5 / amount)


@pytest.mark.parametrize("step", ["play", "stages", "oblique"])
@pytest.mark.parametrize("column", ["z", "x"])
def test_a_constant_column_leaves_iv_undefined(step, column):
    page = Driver("instruments", step)
    page.drag(column, 0.01, 0.01)
    assert page.readouts["iv-slope"] is None
    assert page.frame["notice"]
    if step == "oblique":
        with pytest.raises(Refusal, match="no IV fit"):
            page.press("project")


@pytest.mark.parametrize(
    ("step", "values", "ols", "iv"),
    [
        ("confounding", {"confounding": 1}, 4 / 3, 1),
        ("feedback", {"feedback": -0.5}, 2 / 3, 1),
        ("feedback", {"feedback": 0, "noise": 1}, 1 / 2, 1),
        ("limits", {"direct": 0.5}, 3 / 2, 3 / 2),
    ],
)
def test_each_flaw_moves_the_heaps_to_their_limits(step, values, ols, iv):
    shown = Driver("instruments", step, **values).readouts
    for name, limit in (("ols", ols), ("iv", iv)):
        assert shown[f"{name}-limit"] == pytest.approx(limit)
        assert shown[f"{name}-median"] == pytest.approx(limit, abs=4 * shown[f"{name}-error"])


def test_an_irrelevant_instrument_drifts_to_least_squares():
    page = Driver("instruments", "strength")
    assert page.readouts["median-f"] > 10
    page.set("strength", 0)
    shown = page.readouts
    assert shown["iv-limit"] is None
    assert shown["median-f"] < 1
    assert shown["iv-median"] == pytest.approx(shown["ols-limit"], abs=4 * shown["iv-error"])
