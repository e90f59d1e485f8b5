"""Lesson 11: weights and correlation change the ruler, and whitening changes it back."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
import param

from regression_geometry import geometry
from regression_geometry.geometry import Array, GeneralisedFit, Scene
from regression_geometry.geometry.arrays import ArrayLike
from regression_geometry.lessons import marks
from regression_geometry.lessons.kit.angles import length
from regression_geometry.lessons.kit.data_sets import THREE_POINTS
from regression_geometry.lessons.kit.scatter import Scatter
from regression_geometry.lessons.kit.space import ORIGIN, UP, Space
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.numbers import format_number
from regression_geometry.lessons.readouts import Column, Number, Readout
from regression_geometry.lessons.refusal import Refusal
from regression_geometry.lessons.state import Vector
from regression_geometry.lessons.steps import Step, Task
from regression_geometry.lessons.views import Box, Card, Drawing, Plot, Stage

ONES, X = np.ones(3), np.array(THREE_POINTS["x"], float)
START = geometry.fit(geometry.design(X), THREE_POINTS["y"])
RAW = geometry.raw_scene(X, START.y)
BOX = Box(-2.5, 4.5, -1, 8)
BOTH, WEIGHTS = ("data", "vector"), ("w1", "w2", "w3")
LARGEST_RHO = 0.99
ONE_POINT = "only one point has any weight"
_AROUND = np.array([u for u in np.ndindex(3, 3, 3) if u != (1, 1, 1)]) - 1.0
# A little outside the unit sphere, so that the outline between these points is in view too.
_AROUND *= 1.08 / np.hypot.reduce(_AROUND, axis=1)[:, None]
_TURN = np.append(np.linspace(0, 2 * np.pi, 41), np.nan)
# Level circles on the unit sphere. They stay level, since a stretch is upper triangular.
_RINGS = np.vstack(
    [
        np.array([radius * np.cos(_TURN), radius * np.sin(_TURN), height + 0 * _TURN]).T
        for radius, height in ((0.6, -0.8), (1, 0), (0.6, 0.8))
    ]
)


@dataclass(frozen=True, eq=False)
class Stretched(Scene):
    """The raw scene, part or all of the way to being whitened."""

    stretch: Array = field(default_factory=lambda: np.eye(3))

    def at(self, v: ArrayLike) -> Array:
        return super().at(v) @ self.stretch.T

    def to_data(self, d: ArrayLike) -> Array:
        return super().to_data(np.linalg.solve(self.stretch, np.asarray(d, float)))


@lru_cache(maxsize=16)
def stretched(weights: tuple[float, ...], rho: float, amount: float) -> Stretched:
    return Stretched(RAW.basis, stretch=geometry.Metric(3, weights, rho).stretch(RAW.basis, amount))


class Weights(Lesson):
    slug = "weights"

    y = Vector(THREE_POINTS["y"])
    w1 = param.Number(1, bounds=(0, 5), step=0.1, label="Weight $w₁$")
    w2 = param.Number(4, bounds=(0, 5), step=0.1, label="Weight $w₂$")
    w3 = param.Number(1, bounds=(0, 5), step=0.1, label="Weight $w₃$")
    rho = param.Number(0, bounds=(-LARGEST_RHO, LARGEST_RHO), label="Correlation $ρ$")
    whitening = param.Number(0, bounds=(0, 1), label="Whitening")

    views = {
        "data": Plot(caption="A point's disc has an area in proportion to its weight."),
        "vector": Stage(caption="All of ℝ³, an axis for each point. Nothing is hidden."),
        "white": Stage(
            subtitle="whitened", caption="All of ℝ³, after whitening. Nothing is hidden."
        ),
    }
    cards = {
        "line": Card(
            "The weighted fit",
            [
                "$ŷ = [{intercept} {slope}](fit) x$",
                "Weighted sum of squares: $eᵀWe = [{objective}](residual)$",
            ],
        ),
        "dots": Card(
            "Weighted and ordinary dot products",
            [
                "$𝟏ᵀWe = {ones-dot-we}\u2003𝟏ᵀe = {ones-dot-e}$",
                "$xᵀWe = {x-dot-we}\u2003xᵀe = {x-dot-e}$",
            ],
        ),
        "lean": Card("The residual's angle with the plane", ["$[{angle}](residual)$"]),
        "angle": Card(
            "The residual's angle with the plane",
            ["As drawn: $[{angle}](residual)$", "Fully whitened: $[{white-angle}](residual)$"],
        ),
    }
    steps = (
        Step("play", BOTH, ("line", "lean"), WEIGHTS),
        Step("ruler", BOTH, ("dots", "line"), WEIGHTS),
        Step(
            "equal",
            BOTH,
            ("line", "lean"),
            WEIGHTS,
            handles=(),
            edits=WEIGHTS,
            task=Task(
                lambda lesson: (
                    lesson.w1 >= 2
                    and np.abs(lesson.line.coefficients - START.coefficients).max() <= 0.1
                ),
                {"w1": 3, "w2": 3, "w3": 3},
            ),
        ),
        Step(
            "doubt",
            BOTH,
            ("line", "dots"),
            WEIGHTS,
            handles=(),
            edits=WEIGHTS,
            start={"w2": 1},
            task=Task(
                lambda lesson: all(lesson.weights) and lesson.line.coefficients[1] <= 0.4005,
                {"w3": 0.2},
            ),
        ),
        Step("whiten", BOTH, ("angle", "line"), ("whitening",), show=("whitening",), start={}),
        Step(
            "correlated",
            BOTH,
            ("line", "dots"),
            ("rho",),
            handles=(),
            edits=("rho",),
            start={"w2": 1},
            task=Task(lambda lesson: abs(lesson.line.coefficients[0] - 2.4) <= 0.05, {"rho": 0.5}),
        ),
        Step("twin", ("vector", "white"), ("angle", "dots"), ("w3", "rho"), start={"rho": 0.3}),
        Step("limits", BOTH, ("dots", "line"), WEIGHTS),
    )

    @property
    def weights(self) -> tuple[float, ...]:
        return (self.w1, self.w2, self.w3)

    @cached_property
    def line(self) -> GeneralisedFit:
        return geometry.gls(START.X, self.y, self.weights, self.rho)

    def check(self) -> None:
        if not any(self.weights):
            raise Refusal("At least one point needs a weight above zero.")
        if any(0 < weight < 1e-6 for weight in self.weights):
            raise Refusal("A weight must be 0, or at least 0.000001.")

    def scene(self, amount: float) -> Stretched:
        return stretched(self.weights, self.rho, amount)

    def draw_data(self) -> Drawing:
        plot = Scatter(self, X, self.y, BOX)
        intercept, slope = (START.coefficient_weights @ self.y).tolist()
        plot.line(intercept, slope, "muted", 1.5, dashed=True, name="OLS")
        if self.line.rank == 2:
            plot.fitted_line(self.line.coefficients, "weighted")
            plot.gaps(self.line.fitted)
        else:
            row = int(np.argmax(self.weights))
            for tilt in (-2, -0.75, 0, 0.75, 2):
                plot.line(self.y[row] - tilt * X[row], tilt, width=2, opacity=0.35)
        for spot, weight in zip(zip(X, self.y, strict=True), self.weights, strict=True):
            plot.marks.append(marks.dots([spot], "other", 26 * math.sqrt(weight), opacity=0.25))
            text = f"w = {format_number(weight)}" if weight else "left out"
            plot.marks.append(marks.label(spot, text, "other" if weight else "muted", "left"))
        plot.points(None)
        return plot.drawing(f"The weighted slope is {format_number(self.line.coefficients[1])}.")

    def draw_vector(self) -> Drawing:
        return self._draw_space("vector", self.whitening, "")

    def draw_white(self) -> Drawing:
        return self._draw_space("white", 1, "white-")

    def _draw_space(self, view: str, amount: float, prefix: str) -> Drawing:
        line, space = self.line, Space(self, lambda _: self.scene(amount), view)
        one, x, y, fitted = space.at(ONES, X, self.y, line.fitted)
        below, angle = y - y[2] * UP, self.angle(amount)
        around = [one, x, y, fitted]
        if self.shows("whitening"):
            # Room for both ends of the slider, so that the camera stands still between them.
            ends = [self.scene(end).at([self.y, line.fitted, X]) for end in (0, 1)]
            around = [*ends[0], *ends[1]]
        # A lean towards the camera would pass for a right angle, so it is laid across the screen.
        lean = below - fitted
        hidden = angle < 88 and 45 < geometry.angle(lean, fitted) < 135
        space.aim(lean * math.copysign(1, lean @ below) if hidden else fitted, around)
        space.floor(one, x, name="the plane of every possible fit")
        if all(self.weights):
            units = self._unit_steps(amount)
            self._draw_ellipsoid(space, amount)
            rise = units[2] / length(units[2])
            label, height = "Lift y along the residual, height", float((y - fitted) @ rise)
            space.grip(f"{prefix}lift", label, "y", fitted, [rise], [height], "ink", [(0,)])
            space.slide(fitted, one, x, name=f"{prefix}slide")
        space.arrow(one, "𝟏", "column", 3)
        space.arrow(x, "x", "column", 3)
        if line.rank < 2:
            space.arrow(y, "y", "ink")
        else:
            if angle < 89.95:
                space.marks.append(marks.line([y, below, fitted], "muted", 1.5, dashed=True))
                space.marks.append(marks.dots([below], "muted", 8, hollow=True))
                if amount == 0:
                    space.marks.append(marks.label(below, "OLS", "muted", optional=True))
            space.projection(y, fitted, mark=False)
            if angle >= 89.95:
                space.right_angle(fitted, ORIGIN, y, text="90°")
        return space.drawing(
            "An ellipsoid around y touches the plane at the weighted fit. The angle between the "
            f"residual and the plane, in degrees, is {format_number(angle)}."
        )

    def _unit_steps(self, amount: float) -> Array:
        """Rows: the ruler's three perpendicular unit steps, as they are drawn."""
        steps = np.linalg.solve(self.scene(1).stretch.T, self.scene(amount).stretch.T)
        return np.asarray(steps, float)

    def _ellipsoid(self, amount: float) -> tuple[Array, Array]:
        """The centre and semi-axes."""
        radius = math.sqrt(self.line.objective)
        return self.scene(amount).at(self.y), radius * self._unit_steps(amount)

    def _draw_ellipsoid(self, space: Space, amount: float) -> None:
        if self.line.objective == 0:
            return
        centre, semi_axes = self._ellipsoid(amount)
        space.marks.append(marks.ball(centre, semi_axes, "other", 0.07))
        space.marks.append(marks.line(centre + _RINGS @ semi_axes, "other", 1, opacity=0.35))
        if self.held_view is None:
            for end in (0, 1) if self.shows("whitening") else (amount,):
                centre, semi_axes = self._ellipsoid(end)
                space.keep += list(centre + _AROUND @ semi_axes)

    def angle(self, amount: float) -> float:
        """Between the residual and the plane, so much of the way to whitened."""
        if self.line.rank < 2 or (amount == 1 and not all(self.weights)):
            return math.nan
        return abs(90 - geometry.angle(self.scene(amount).at(self.line.residuals), UP))

    def readouts(self) -> Mapping[str, Readout]:
        line = self.line
        known = 1.0 if line.rank == 2 else math.nan
        intercept, slope = (known * line.coefficients).tolist()
        scale = 10 * length(self.y) * max(self.weights)
        weighted, plain = START.X.T @ line.weighted_residuals, known * START.X.T @ line.residuals
        no_angle = "the residual is zero" if line.rank == 2 else ONE_POINT
        return {
            "intercept": Number(intercept, why=ONE_POINT),
            "slope": Number(slope, signed=True, why=ONE_POINT),
            "objective": line.objective,
            "ones-dot-we": Number(weighted[0], scale=scale),
            "x-dot-we": Number(weighted[1], scale=scale),
            "ones-dot-e": Number(plain[0], scale=scale, why=ONE_POINT),
            "x-dot-e": Number(plain[1], scale=scale, why=ONE_POINT),
            "angle": Number(self.angle(self.whitening), unit="°", why=no_angle),
            "white-angle": Number(self.angle(1), unit="°", why=no_angle),
        }

    def table(self) -> Sequence[Column]:
        known = 1.0 if self.line.rank == 2 else np.where(self.weights, 1.0, math.nan)
        return [
            Column("x", "x", X, "column"),
            Column("y", "y", self.y),
            Column("weight", "w", self.weights, "other"),
            Column("fitted", "ŷ", known * self.line.fitted, "fit"),
            Column("residual", "e", known * self.line.residuals, "residual"),
        ]

    def notice(self) -> str:
        if self.line.rank < 2:
            return "Only one point has any weight, so every line through it fits equally well."
        if not all(self.weights):
            return (
                f"Point {self.weights.index(0) + 1} is left out, so the line passes through the "
                "other two, and the ellipsoid is a cylinder shrunk to its own axis, along e."
            )
        if self.line.objective == 0:
            return "The points lie on a line, so e = 0 and every ruler gives the same fit."
        if abs(self.rho) == LARGEST_RHO:
            return "ρ stops at ±0.99: at ±1 each error would fix the next, and Σ has no inverse."
        return ""
