import numpy as np
import pytest

from support.driver import Driver

SLUG = "stable-computation"


@pytest.mark.parametrize("k", range(5))
def test_small_shifts_harm_neither_route(k):
    page = Driver(SLUG, "break", k=k)
    assert page.readouts["inverse-error"] < 1e-6
    assert page.readouts["qr-error"] < 1e-10
    assert not page.frame["solved"]


def test_ten_million_breaks_only_the_inverse():
    shown = Driver(SLUG, "break", k=7).readouts
    assert shown["inverse-error"] > 1e-4
    assert shown["qr-error"] < 1e-7


@pytest.mark.parametrize("k", [8, 9, 10])
def test_beyond_that_the_inverse_is_far_out_or_says_why_it_has_no_answer(k):
    page = Driver(SLUG, "break", k=k)
    if page.readouts["inverse-error"] is None:
        assert "singular" in page.frame["notice"]
        assert not page.frame["solved"]
    else:
        assert page.readouts["inverse-error"] > 1e-3


@pytest.mark.parametrize(("k", "tolerance", "rank"), [(6, -15, 2), (9, -15, 1), (5, -7, 1)])
def test_rank_depends_on_the_tolerance(k, tolerance, rank):
    shown = Driver(SLUG, "tolerance", k=k, tolerance=tolerance).readouts
    assert shown["rank"] == rank
    assert shown["svd-slope"] == pytest.approx(rank - 1, abs=1e-3)


def test_centring_x_repairs_the_columns_and_centring_y_does_not():
    page = Driver(SLUG, "centre")
    page.set("lowered", True)
    assert page.readouts["kappa"] > 1e15
    page.set("centred", True)
    assert page.readouts["kappa"] == pytest.approx(np.sqrt(8 / 3))
    assert page.readouts["inverse-error"] < 1e-13


def test_forming_the_products_squares_the_condition_number():
    page = Driver(SLUG, "svd", offset=2)
    X = np.column_stack([np.ones(3), page.column("x")])
    assert page.readouts["squared"] == pytest.approx(np.linalg.cond(X.T @ X))


def test_zero_coefficients_have_no_stretch():
    page = Driver(SLUG, "svd")
    page.drag("b", 0.01, -0.01)
    assert page.frame["readouts"]["stretch"][1:] == ("undefined", None, "b is zero")


def test_y_snaps_into_the_plane():
    page = Driver(SLUG, "qr")
    page.drag("lift", 0.05)
    assert "e = 0" in page.frame["notice"]


def test_the_inverse_loses_about_twice_as_many_digits_as_qr():
    """Over many responses, since any one rounding can be lucky."""
    responses = np.random.default_rng(0).uniform(0, 7, (21, 3)).tolist()
    errors = [Driver("stable-computation", "play", k=6, y=y).lesson.errors() for y in responses]
    inverse, qr = 16 + np.log10(np.median(errors, axis=0))
    assert inverse == pytest.approx(12, abs=1.5)
    assert qr == pytest.approx(6, abs=1.5)
