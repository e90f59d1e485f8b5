import base64

import numpy as np
import pytest

from regression_geometry.lessons.refusal import Refusal
from support.driver import Driver


def test_the_opening_figures():
    shown = Driver("weights").readouts
    names = ("intercept", "slope", "ones-dot-e", "x-dot-e", "objective")
    assert [shown[name] for name in names] == pytest.approx([1, 1, 3, 3, 12])
    assert shown["angle"] == pytest.approx(np.degrees(np.arctan(np.sqrt(2))))


@pytest.mark.parametrize(
    ("step", "name", "value"),
    [("equal", "intercept", 2), ("doubt", "slope", 0.4), ("correlated", "intercept", 2.4)],
)
def test_the_solutions_are_exact(step, name, value):
    page = Driver("weights", step)
    page.act("show")
    assert page.readouts[name] == pytest.approx(value)


@pytest.mark.parametrize("whitening", [0, 0.4, 1])
def test_the_drawn_ellipsoid_touches_the_floor_at_the_fit(whitening):
    page = Driver("weights", "whiten", w3=0.3, rho=-0.6, whitening=whitening)
    (ball,) = (m for m in page.engine.drawings["vector"].marks if m["kind"] == "ball")
    _, centre, *axes = np.frombuffer(base64.b64decode(ball["at"])).reshape(-1, 3)
    axes = np.array(axes)
    lowest = centre - axes[:, 2] @ axes / np.linalg.norm(axes[:, 2])
    assert lowest == pytest.approx(page.handle("slide").position())
    assert np.allclose(axes @ axes.T, page.readouts["objective"] * np.eye(3)) == (whitening == 1)


@pytest.mark.parametrize("handle", ["lift", "white-lift"])
def test_lifting_keeps_the_fit_and_snaps_into_the_plane(handle):
    page = Driver("weights", "twin")
    fitted = page.column("fitted")
    page.drag(handle, 0.05)
    assert page.column("y") == pytest.approx(fitted)
    assert page.readouts["angle"] is None
    assert "lie on a line" in page.frame["notice"]


def test_zero_weights_drop_rows_until_none_would_be_left():
    page = Driver("weights", "doubt")
    page.set("w3", 0)
    assert page.readouts["slope"] == pytest.approx(-0.5)
    assert "Point 3 is left out" in page.frame["notice"]
    assert not page.frame["solved"]
    page.set("w1", 0)
    assert page.readouts["slope"] is page.readouts["intercept"] is None
    assert not page.frame["solved"]
    with pytest.raises(Refusal, match="At least one point"):
        page.set("w2", 0)


def test_correlation_stops_short_of_one():
    page = Driver("weights", "correlated")
    page.set("rho", 0.99)
    assert "stops at" in page.frame["notice"]
    with pytest.raises(Refusal):
        page.set("rho", 1)
