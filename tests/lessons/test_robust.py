import base64

import numpy as np
import pytest

from regression_geometry.lessons.refusal import Refusal
from support.driver import Driver


def slopes(page):
    return [page.readouts[f"{method}-slope"] for method in ("ols", "huber", "l1")]


def corners(page, view, kind, tone):
    found = page.frame["views"][view]["marks"].values()
    chosen = [mark for mark in found if (mark["kind"], mark["tone"]) == (kind, tone)]
    return [np.frombuffer(base64.b64decode(mark["at"])) for mark in chosen]


def test_the_three_slopes_and_the_capped_pull():
    page = Driver("robust", "capped")
    assert slopes(page) == pytest.approx([11 / 7, 21 / 19, 1])
    page.drag("point-5", 20)
    assert slopes(page) == pytest.approx([2, 21 / 19, 1])
    assert [page.readouts["huber-pull"], page.readouts["l1-pull"]] == [1, 1]


def test_huber_becomes_least_squares_at_the_largest_residual():
    assert Driver("robust").column("ols-residual").max() == pytest.approx(39 / 7)
    assert slopes(Driver("robust", delta=5.6))[1] == pytest.approx(11 / 7)
    assert slopes(Driver("robust", delta=5.5))[1] < 11 / 7 - 1e-3


def test_leverage_turns_every_line_over():
    page = Driver("robust", "lever")
    page.drag("point-5", 20, 0)
    assert slopes(page)[2] == pytest.approx(-3 / 19)
    assert max(slopes(page)) < 0


def test_the_octahedron_touches_the_floor_at_the_l1_fit_alone():
    page = Driver("robust", "solid")
    page.set("grown", 100)
    assert page.column("l1-residual") == pytest.approx([0, -3, 0])
    assert [page.readouts["ones-dot-e"], page.readouts["x-dot-e"]] == pytest.approx([-3, -3])
    vertices = np.concatenate(corners(page, "vector", "area", "candidate")).reshape(-1, 3)
    [contact] = corners(page, "vector", "dots", "candidate")
    assert np.allclose(vertices[vertices[:, 2] < 1e-9], contact)
    assert vertices[:, 2].min() == pytest.approx(0, abs=1e-12)


def test_ties_are_shaded_until_the_threshold_breaks_hubers():
    page = Driver("robust", "tie")
    assert "tie for Huber and L1" in page.frame["notice"]
    [band] = corners(page, "data", "area", "candidate")
    at_first_pair = band.reshape(-1, 2)[np.isclose(band[::2], 1), 1]
    assert [at_first_pair.min(), at_first_pair.max()] == pytest.approx([2, 7])
    page.set("delta", 4)
    assert "tie for L1" in page.frame["notice"]
    assert corners(page, "data", "area", "accent") == []


def test_a_constant_x_and_a_perfect_line_are_reached_by_snapping():
    page = Driver("robust", "solid")
    page.drag("lift", 0.03)
    assert "lie on a line" in page.frame["notice"]
    page = Driver("robust")
    for row in range(1, 7):
        page.drag(f"point-{row}", 0.04, page.column("y")[row])
    assert slopes(page) == [None] * 3
    assert "Every x is the same" in page.frame["notice"]


@pytest.mark.parametrize("values", [{"x": [1, 2, 3, 4]}, {"x": [1, 2, 3, 4], "y": [1, 2, 3, 5]}])
def test_the_solid_refuses_more_than_three_points(values):
    with pytest.raises(Refusal):
        Driver("robust", "solid").lesson.assign(values)
