"""Seeded repeated samples in which the predictor is tied to the error, for OLS against IV."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from regression_geometry.geometry.arrays import Array, as_amount, as_index, frozen, require_finite
from regression_geometry.geometry.simulation import Sampling, standard_draws
from regression_geometry.geometry.vectors import dot

# Independent standard normals: the instrument, the confounder, and noise in x, y and measurement.
SHOCKS = 5


@dataclass(frozen=True, eq=False)
class InstrumentSimulation:
    ols: Sampling
    iv: Sampling
    first_stage_f: Sampling
    ols_limit: float
    """What the OLS slope tends to as n grows."""
    iv_limit: float
    """The same for IV; NaN if the instrument does not move x."""
    _loadings: Array
    _draws: tuple[int, int, int]

    def sample(self, draw: int = 0) -> Array:
        """3 × n: the z, x and y of one draw."""
        shocks = _shocks(*self._draws)
        sample: Array = self._loadings @ shocks[as_index(draw, "draw", len(shocks))]
        return sample


def simulate_instrument(
    n: int = 50,
    slope: float = 1.0,
    *,
    strength: float = 1.0,
    confounding: float = 0.0,
    feedback: float = 0.0,
    noise: float = 0.0,
    direct: float = 0.0,
    draws: int = 2000,
    seed: int = 0,
) -> InstrumentSimulation:
    """Slopes of y on the measured x, where z, c, u, v and m are independent standard normals:

    x = strength·z + |confounding|·c + feedback·y + v
    y = slope·x + confounding·c + direct·z + u
    measured x = x + noise·SD(x)·m
    """
    if not isinstance(n, int | np.integer) or n < 3:
        raise ValueError(f"n must be a whole number, 3 or more, but is {n}")
    effects = {
        "slope": slope,
        "strength": strength,
        "confounding": confounding,
        "feedback": feedback,
        "direct": direct,
    }
    for name, effect in effects.items():
        require_finite(np.array(effect), name)
    if abs(slope * feedback) >= 1:
        raise ValueError(f"slope × feedback is {slope * feedback:g}; x and y settle only within ±1")
    z, c, u, v, m = np.eye(SHOCKS)
    error = confounding * c + direct * z + u
    x = (strength * z + abs(confounding) * c + v + feedback * error) / (1 - slope * feedback)
    y = slope * x + error
    x = x + as_amount(noise, "noise") * math.sqrt(x @ x) * m
    loadings = np.array([z, x, y])

    pairs = [np.outer(a, b).ravel() for a, b in ((z, z), (z, x), (z, y), (x, x), (x, y))]
    zz, zx, zy, xx, xy = np.array(pairs) @ _cross_products(draws, n, seed)
    explained = zx * zx / zz
    return InstrumentSimulation(
        ols=Sampling(xy / xx),
        iv=Sampling(zy / zx),
        first_stage_f=Sampling(explained / (xx - explained) * (n - 2)),
        ols_limit=dot(x, y) / dot(x, x),
        iv_limit=dot(z, y) / (dot(z, x) or math.nan),
        _loadings=frozen(loadings),
        _draws=(draws, n, seed),
    )


def _shocks(draws: int, n: int, seed: int) -> Array:
    return standard_draws(draws, SHOCKS * n, seed).reshape(draws, SHOCKS, n)


@lru_cache(maxsize=4)
def _cross_products(draws: int, n: int, seed: int) -> Array:
    """Every variable is linear in the shocks, so their centred products serve all settings."""
    shocks = _shocks(draws, n, seed)
    centred = shocks - shocks.mean(axis=2, keepdims=True)
    return frozen((centred @ centred.transpose(0, 2, 1)).reshape(draws, -1).T.copy())
