"""Scenes keep lengths and angles, move smoothly, and map drags back to the data."""

import numpy as np
import pytest

from regression_geometry import geometry as g
from support.designs import A, C, D, E, assert_close, with_constant


def assert_exact(picture, vectors, inner=None):
    vectors = np.array(vectors, dtype=float)
    inner = vectors if inner is None else inner
    drawn = picture.at(vectors)
    assert_close(drawn @ drawn.T, inner @ inner.T, atol=1e-11)
    gram = picture.basis.T @ picture.basis
    assert_close(gram, np.diag(gram.diagonal().round()), atol=1e-13)


def wandering(n, steps=150):
    """Three vectors of small whole numbers, so that their span often collapses."""
    random = np.random.default_rng(n)
    for _ in range(steps):
        yield random.integers(0, 2, (3, n)) * random.integers(0, 4, (3, 1)) / 10


@pytest.mark.parametrize("n", [1, 2, 3, 4, 9])
def test_every_scene_is_exact_with_the_residual_upright(n):
    raw = flat = pair = white = nested = free = None
    ones, weights = np.ones(n), (1.0 + np.arange(n)) % 3
    for z, x, y in wandering(n):
        centred = np.array([g.centred(v) for v in (z, x, y)])
        simple, both = g.fit(with_constant(x), y), g.fit(with_constant(x, z), y)
        raw = g.raw_scene(x, y, raw)
        assert_exact(raw, [ones, x, y])
        assert raw.hidden_dimensions == max(n - 3, 0)
        free = g.scene([z, x], y, free)
        assert_exact(free, [z, x, y])
        flat = g.centred_scene(x, y, flat)
        assert_exact(flat, [x, y], centred[1:])
        assert_close(flat.at([x, y])[:, 1], [0, 0], atol=1e-13)
        pair = g.pair_scene(z, x, y, previous=pair)
        assert_exact(pair, [z, x, y], centred)
        assert_close(pair.to_data([1, 2, 3]).sum(), 0, atol=1e-13)
        white = g.whitened_scene(x, y, weights, 0.5, white)
        assert_exact(white, [ones, x, y], white.metric.whiten([ones, x, y]))
        d = white.at(z)
        assert_close(white.at(white.to_data(d)), d, atol=1e-13)
        nested = g.nested_scene(simple, both, nested)
        assert_exact(nested, [y, both.fitted], np.array([centred[2], g.centred(both.fitted)]))
        tilted = g.gls(with_constant(x), y, weights, 0.5)
        for picture, model in zip(
            (raw, flat, pair, white, nested), (simple, simple, both, tilted, both), strict=True
        ):
            assert_close(picture.at(model.residuals)[:2], [0, 0], atol=1e-13)
            assert_close(picture.at(model.fitted)[2], 0, atol=1e-13)


def test_gram_schmidt_order():
    X, y = C
    expected = np.sqrt([[10, 0, 0], [2.5, 7.5, 0], [2.5, 67.5, 16]])
    for make in (g.pair_scene, g.instrument_scene):
        assert_close(make(*X.T[1:], y).at([*X.T[1:], y]), expected, atol=1e-13)


def test_y_passes_through_the_floor():
    X, y = A
    picture = first = g.raw_scene(X[:, 1], y)
    for height in (1, 0, -1, -2):
        moved = y + first.to_data([0, 0, height - 6**0.5])
        picture = g.raw_scene(X[:, 1], moved, picture)
        assert_close(picture.at(moved)[2], height, atol=1e-13)


def test_the_floor_stays_put_while_it_is_the_same_plane():
    X, y = C
    x1, x2 = X.T[1:]
    picture = first = g.pair_scene(x1, x2, y)
    for a, b in ((x2, x1), (x1 - x2, x2), (x1, x1), (x2, -x2), (0 * x1, x2), (x1, -x2)):
        inside = g.fit(with_constant(a, b), y).fitted + g.fit(X, y).residuals
        picture = g.pair_scene(a, b, inside, previous=picture)
        assert_close(picture.basis, first.basis, atol=1e-13)


def test_a_previous_scene_of_another_size_is_ignored():
    x, y = C[0][:, 1], C[1]
    other = g.raw_scene([3, 2, 1], [1, 5, 2])
    assert_close(g.raw_scene(x, y, other).basis, g.raw_scene(x, y).basis)


def test_a_drag_keeps_the_controls_part():
    X, y = E
    control = np.array([[1.0, 0, 0, 2, 5, 1, 1]]).T
    picture = g.pair_scene(X[:, 1], X[:, 2], y, control)
    assert_close(picture.to_data([1, 2, 3]) @ g.design(control), [0, 0], atol=1e-13)
    assert_close(picture.at(y)[2] ** 2, g.fit(np.hstack([X, control]), y).rss)


def test_case_scene_shows_leverage():
    along, across, up = g.case_scene(g.fit(*D), 4).at(np.eye(5)[4])
    assert_close([along**2, across, up**2], [0.92, 0, 0.08], atol=1e-14)


def test_each_nested_leg_moves_alone_even_from_zero():
    X, y = E
    for response, legs in ((y, np.sqrt([28, 84, 24])), (np.ones(7), np.zeros(3))):
        picture = g.nested_scene(g.fit(X[:, :2], response), g.fit(X, response))
        assert_close(picture.at(response), legs, atol=1e-13)
        moved = g.fit(X, response + picture.to_data([1, 2, 3]))
        sums = [*(row.sum_of_squares for row in g.anova(moved)), moved.rss]
        assert_close(np.sqrt(sums), legs + np.array([1, 2, 3]))


def test_offsets_units_and_rounding():
    X, y = A
    x, expected = X[:, 1], g.raw_scene(X[:, 1], y).at(y)
    for changed in (x + 1.8e12, x * 1e200, x * 1e-200):
        assert_close(g.raw_scene(changed, y).at(y), expected)
    celsius = np.array([20.1, 20.2, 20.4, 20.7, 20.9])
    picture = g.pair_scene(celsius, celsius + 273.15, C[1])
    assert_close(picture.at(C[1])[2] ** 2, g.fit(g.design(celsius), C[1]).rss)


def test_stretch_whitens_a_raw_scene():
    X, y = C
    vectors, weights = [*X.T[:2], y], [1, 4, 1, 2, 3]
    raw, white = g.raw_scene(X[:, 1], y), g.whitened_scene(X[:, 1], y, weights, 0.4)
    stretched = raw.at(vectors) @ white.metric.stretch(raw.basis).T
    assert_close(stretched, white.at(vectors), atol=1e-12)
    assert_close(white.metric.stretch(raw.basis, 0), np.eye(3))
