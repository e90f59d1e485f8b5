"""Seven methods on the same points, each held to its own conditions."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import param

from regression_geometry import geometry
from regression_geometry.geometry import Array
from regression_geometry.lessons import marks
from regression_geometry.lessons.formula import Tone
from regression_geometry.lessons.kit.data_sets import OUTLIER
from regression_geometry.lessons.kit.scatter import Scatter
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.numbers import format_number
from regression_geometry.lessons.readouts import Cell, Column, Number, Readout, Table
from regression_geometry.lessons.state import Vector
from regression_geometry.lessons.steps import Step
from regression_geometry.lessons.views import Box, Card, Drawing, Plot

Z = np.array([0, 0, 0, 0, 1, 1, 1], dtype=float)
PROBE = np.array([9, -4, 1, 12, -7, 3, 5], dtype=float)
SETTINGS = ("chosen", "weight", "delta", "penalty")
_ROUNDING = 1e-9


class Method(NamedTuple):
    name: str
    minimises: str
    condition: str
    fit: Callable[[Any, Array], Any]
    imbalance: Callable[[Any, Any], float]
    """How far a fit is from meeting `condition`."""


def _lasso_imbalance(lesson: Any, fit: Any) -> float:
    lean, slope = float(lesson.x @ fit.residuals), fit.coefficients[1]
    penalty: float = lesson.penalty
    if slope:
        return lean - math.copysign(penalty, slope)
    return max(0.0, abs(lean) - penalty)


METHODS = {
    "ols": Method(
        "OLS", "Σe²", "xᵀe", lambda m, y: geometry.fit(m.X, y), lambda m, f: m.x @ f.residuals
    ),
    "wls": Method(
        "WLS",
        "Σwe²",
        "xᵀWe",
        lambda m, y: geometry.fit(m.X, y, m.weights),
        lambda m, f: m.x @ (m.weights * f.residuals),
    ),
    "huber": Method(
        "Huber",
        "e² if small, |e| if large",
        "xᵀclip(e)",
        lambda m, y: geometry.huber(m.X, y, m.delta),
        lambda m, f: m.x @ np.clip(f.residuals, -m.delta, m.delta),
    ),
    "l1": Method(
        "L1", "Σ|e|", "xᵀsign(e)", lambda m, y: geometry.l1(m.X, y), lambda m, f: m.x @ f.pulls
    ),
    "ridge": Method(
        "Ridge",
        "Σe² + λb²",
        "xᵀe − λb",
        lambda m, y: geometry.ridge(m.X, y, m.penalty),
        lambda m, f: m.x @ f.residuals - m.penalty * f.coefficients[1],
    ),
    "lasso": Method(
        "Lasso",
        "½Σe² + λ|b|",
        "xᵀe − λ sign(b)",
        lambda m, y: geometry.lasso(m.X, y, m.penalty),
        _lasso_imbalance,
    ),
    "iv": Method(
        "IV",
        "e’s shadow on 1, z",
        "zᵀe",
        lambda m, y: geometry.iv(Z, m.x, y),
        lambda m, f: Z @ f.residuals,
    ),
}


class Methods(Lesson):
    slug = "methods"

    x = Vector(OUTLIER["x"])
    y = Vector(OUTLIER["y"])
    chosen: param.Selector[str] = param.Selector(
        objects={method.name: key for key, method in METHODS.items()}, label="Thick line"
    )
    weight = param.Number(0.1, bounds=(0.05, 4), step=0.05, label="WLS: last three points' $w$")
    delta = param.Number(1, bounds=(0.1, 8), step=0.1, label="Huber: threshold $δ$")
    penalty = param.Number(25, bounds=(0, 60), step=0.5, label="Ridge and lasso: $λ$")

    views = {
        "data": Plot(caption="{name}: $ŷ = {intercept} {slope} x$"),
        "aims": Card("Seven aims", ["{table}"], "b is the slope"),
        "balances": Card("Seven balances", ["{table}"]),
        "maps": Card("Seven maps", ["{table}"], "tested on these data"),
    }
    steps = (
        Step("play", ("data", "aims"), controls=SETTINGS),
        Step("perpendicular", ("data", "balances"), controls=SETTINGS),
        Step("maps", ("data", "maps"), controls=SETTINGS),
        Step("limits", ("data", "maps"), controls=SETTINGS),
    )

    @cached_property
    def X(self) -> Array:
        return geometry.design(self.x)

    @cached_property
    def weights(self) -> Array:
        return np.where(Z == 1, self.weight, 1.0)

    @cached_property
    def fits(self) -> dict[str, Any]:
        return {key: method.fit(self, self.y) for key, method in METHODS.items()}

    def draw_data(self) -> Drawing:
        plot = Scatter(self, self.x, self.y, Box(-0.7, 9.5, -1, 17))
        left, right, _, _ = plot.box
        ends = np.array([left, right - 0.15 * (right - left)])
        names = []
        for key in sorted(METHODS, key=self.chosen.__eq__):
            intercept, slope = self.fits[key].coefficients.tolist()
            if slope != slope:
                continue
            line, (tone, dashed) = np.array([ends, intercept + slope * ends]).T, _LOOKS[key]
            width = 4 if key == self.chosen else 1.5
            plot.marks.append(marks.line(line, tone, width, dashed=dashed))
            name = marks.label(line[1], METHODS[key].name, tone, optional=key != self.chosen)
            names.append((key == self.chosen, line[1, 1], name))
            if key == self.chosen:
                plot.gaps(self.fits[key].fitted, feet=tone)
        # From the top down, so that names which step aside keep the order of their lines.
        plot.marks += [name for *_, name in sorted(names, key=lambda n: n[:2], reverse=True)]
        plot.points()
        slopes = (
            f"{METHODS[k].name} {format_number(f.coefficients[1])}" for k, f in self.fits.items()
        )
        return plot.drawing(f"The slopes are: {', '.join(slopes)}.")

    def readouts(self) -> Mapping[str, Readout]:
        fits = self.fits
        intercept, slope = fits[self.chosen].coefficients.tolist()
        numbers: dict[str, Number] = {
            "intercept": Number(intercept),
            "slope": Number(slope, signed=True),
            "huber-loss": Number(fits["huber"].objective),
            "l1-loss": Number(fits["l1"].objective),
        }
        rows: list[list[Cell]] = []
        for key, method in METHODS.items():
            own = self._measures(key)
            numbers |= {f"{key}-{name}": number for name, number in own.items()}
            if self.shows("aims"):
                rows.append([method.name, method.minimises, own["slope"], own["rss"]])
            elif self.shows("balances"):
                rows.append([method.name, own["lean"], method.condition, own["balance"]])
            else:
                rows.append([method.name, *(_verdict(own[test.lower()]) for test in _TESTS)])
        headings = next(words for view, words in _HEADINGS.items() if self.shows(view))
        return {**numbers, "name": METHODS[self.chosen].name, "table": Table(headings, rows)}

    def _measures(self, key: str) -> dict[str, Number]:
        method, fit, y = METHODS[key], self.fits[key], self.y
        found = {"slope": Number(fit.coefficients[1]), "rss": Number(fit.residuals @ fit.residuals)}
        if self.shows("balances"):
            scale = 1e3 * (1 + np.abs(self.x).max()) * (1 + np.abs(y).max())
            found["lean"] = Number(float(self.x @ fit.residuals), scale=scale)
            found["balance"] = Number(float(method.imbalance(self, fit)), scale=scale)
        if self.shows("maps"):
            gaps = self._map_gaps(method, fit.fitted) if fit.rss == fit.rss else [math.nan] * 3
            found |= {test.lower(): Number(gap) for test, gap in zip(_TESTS, gaps, strict=True)}
        return found

    def _map_gaps(self, method: Method, fitted: Array) -> list[float]:
        """By how much each of the three tests fails; 0 where it holds to rounding."""
        y = self.y
        of_probe, of_sum, twice = (method.fit(self, v).fitted for v in (PROBE, y + PROBE, fitted))
        gaps = [of_sum - fitted - of_probe, PROBE @ fitted - y @ of_probe, twice - fitted]
        noise = _ROUNDING * np.abs([y, fitted, of_probe, PROBE]).max() ** 2
        return [size if (size := float(np.linalg.norm(gap))) > noise else 0.0 for gap in gaps]

    def table(self) -> Sequence[Column]:
        return [
            Column("x", "x", self.x, "column"),
            Column("y", "y", self.y),
            Column("z", "z", Z, "other"),
            Column("w", "w", self.weights, "muted"),
        ]

    def code_values(self) -> Mapping[str, Any]:
        return self.values() | {"z": Z}

    def notice(self) -> str:
        if self.fits["ols"].rank < 2:
            return "Every x is the same, so the data say nothing about a slope."
        if not self.fits["iv"].identified:
            return "The instrument's two groups have the same mean x, so IV is undefined."
        return ""


_LOOKS: dict[str, tuple[Tone, bool]] = {
    "ols": ("fit", False),
    "wls": ("fit", True),
    "huber": ("accent", False),
    "l1": ("candidate", True),
    "ridge": ("muted", False),
    "lasso": ("muted", True),
    "iv": ("other", False),
}
_TESTS = ("Linear", "Symmetric", "Idempotent")
_HEADINGS = {
    "aims": ("Method", "Minimises", "Slope", "Σe²"),
    "balances": ("Method", "xᵀe", "Own balance", "Value"),
    "maps": ("Method", *_TESTS),
}


def _verdict(gap: Number) -> Cell:
    if gap.value != gap.value:
        return gap
    return f"no, by {format_number(gap.value, 2)}" if gap.value else "yes"
