"""Lesson 9: one projection by the inverse, by QR and by the SVD, with their real errors."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import param

from regression_geometry import geometry
from regression_geometry.geometry import SVD, Array, Fit, Solved
from regression_geometry.lessons import marks
from regression_geometry.lessons.formula import Tone
from regression_geometry.lessons.handles import Handle
from regression_geometry.lessons.kit.angles import length
from regression_geometry.lessons.kit.data_sets import THREE_POINTS
from regression_geometry.lessons.kit.powers_of_ten import PowersOfTen, power_of_ten
from regression_geometry.lessons.kit.scatter import Scatter, subscript
from regression_geometry.lessons.kit.space import ORIGIN, Space
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.numbers import format_number
from regression_geometry.lessons.readouts import Column, Number, Readout
from regression_geometry.lessons.state import Vector
from regression_geometry.lessons.steps import Step, Task
from regression_geometry.lessons.views import Box, Card, Drawing, Plot, Stage

ONES, X = np.ones(3), np.array(THREE_POINTS["x"], float)
START = geometry.fit(geometry.design(X), THREE_POINTS["y"])
RAW, FLAT = geometry.raw_scene(X, START.y), geometry.scene([ONES], X)
BOX, WIDE_BOX = Box(-2.5, 4.5, -1, 8), Box(-4, 6, -1, 8)
LAST, OFFSETS, TOLERANCES = 10, (-2, 2), (-18, -2)
ERRORS, SIZES = ("data", "errors"), ("data", "sizes")
STAGES = {"Columns": 0, "Shrink": 1, "Subtract": 2, "Shrink again": 3}
MEASURED = "measured just now"
_TURN = np.linspace(0, 2 * np.pi, 97)
_CIRCLE = np.array([np.cos(_TURN), np.sin(_TURN)]).T


@lru_cache(maxsize=64)
def columns(shift: float, centred: bool) -> Array:
    return geometry.design(geometry.centred(X + shift) if centred else X + shift)


@lru_cache(maxsize=64)
def kappa(shift: float, centred: bool) -> float:
    return geometry.condition_number(columns(shift, centred))


@lru_cache(maxsize=4)
def exact_slope(y: tuple[float, ...]) -> float:
    """The same for every shift, since shifted whole numbers are stored without rounding."""
    return float(geometry.exact_fit(START.X, y).coefficients[1] or 0)


@lru_cache(maxsize=32)
def solved(y: tuple[float, ...], shift: float, centred: bool) -> tuple[Solved, Solved]:
    """By the inverse, and by QR."""
    design = columns(shift, centred)
    return geometry.solve_normal_equations(design, y), geometry.solve_qr(design, y)


class StableComputation(Lesson):
    slug = "stable-computation"

    y = Vector(THREE_POINTS["y"])
    k = param.Integer(8, bounds=(0, LAST), label="Shift $x$ by $10ᵏ$, with $k$")
    offset = param.Number(0, bounds=OFFSETS, step=0.1, label="Add to $x$")
    stage: Any = param.Selector(objects=STAGES, default=0, label="Stage")
    b = Vector((0.6, 0.8), bounds=(-1.3, 1.3))
    tolerance = param.Integer(-15, bounds=TOLERANCES, label="Tolerance, as a power of ten")
    centred = param.Boolean(False, label="Centre $x$")
    lowered = param.Boolean(False, label="Centre $y$")

    views = {
        "data": Plot(caption="Exact slope: $[{slope}](fit)$"),
        "errors": Plot(
            "Error in the slope",
            MEASURED,
            "k, for a shift of 10ᵏ",
            "error",
            "An error of 0 is drawn lowest. A × marks a breakdown.",
            named_ticks="y",
        ),
        "sizes": Plot(
            "How thin is the ellipse?", "1/κ", "k, for a shift of 10ᵏ", "σ₂/σ₁", named_ticks="y"
        ),
        "plane": Stage(caption="The plane of $𝟏$ and $x$. One dimension is hidden.", cameras={}),
        "vector": Stage(caption="All of ℝ³, an axis for each point. Nothing is hidden."),
        "circle": Plot("Coefficient space", "a point per line", "intercept", "slope", equal=True),
        "ellipse": Plot(
            "Vector space",
            "the plane of fits",
            "along q₁",
            "along q₂",
            "The plane of $𝟏$ and $x$. One dimension is hidden.",
            equal=True,
        ),
    }
    cards = {
        "misses": Card(
            "Error in the slope",
            ["Inverse: $[{inverse-error}](candidate)$", "QR: $[{qr-error}](fit)$"],
            MEASURED,
        ),
        "kappa": Card("Condition numbers", ["$κ(X) = {kappa}$", "$κ(XᵀX) = κ(X)² = {squared}$"]),
        "recipe": Card(
            "The columns, from the new axes",
            ["$𝟏 = {r11} [q₁](other)$", "$x = {r12} [q₁](other) {r22} [q₂](other)$"],
        ),
        "walk": Card(
            "The fit, from two dot products",
            ["$ŷ = (q₁ᵀy) q₁ + (q₂ᵀy) q₂$", "$ŷ = {along-1} [q₁](other) {along-2} [q₂](other)$"],
        ),
        "stretch": Card(
            "Every stretch lies between the two",
            ["$σ₂ ≤ ‖Xb‖/‖b‖ ≤ σ₁$", "${smallest} ≤ [{stretch}](candidate) ≤ {largest}$"],
        ),
        "verdict": Card(
            "What the SVD reports",
            ["Rank ${rank}$, at tolerance {cutoff}", "Slope: $[{svd-slope}](other)$"],
            MEASURED,
        ),
    }
    steps = (
        Step("play", ERRORS, ("misses",), ("k",)),
        Step("gram-schmidt", ("plane",), ("recipe",), ("stage",), show=("small",), start={}),
        Step("qr", ("data", "vector"), ("walk", "recipe"), ("offset",), show=("small",), start={}),
        Step(
            "svd",
            ("circle", "ellipse"),
            ("stretch", "kappa"),
            ("offset",),
            show=("small",),
            start={},
        ),
        Step(
            "break",
            ERRORS,
            ("misses", "kappa"),
            handles=("k",),
            edits=("k",),
            start={"k": 0},
            task=Task(
                lambda lesson: lesson.errors()[0] > 1e-4 and lesson.errors()[1] < 1e-6, {"k": 7}
            ),
        ),
        Step(
            "rank",
            SIZES,
            ("verdict", "kappa"),
            handles=("k",),
            edits=("k",),
            start={"k": 0},
            task=Task(lambda lesson: lesson.parts.rank == 1, {"k": 9}),
        ),
        Step("tolerance", SIZES, ("verdict", "kappa"), start={"k": 5}),
        Step(
            "centre",
            ERRORS,
            ("kappa", "misses"),
            ("lowered", "centred"),
            handles=(),
            edits=("lowered", "centred"),
            task=Task(lambda lesson: kappa(lesson.shift, lesson.centred) < 2, {"centred": True}),
        ),
        Step("limits", ERRORS, ("misses", "kappa"), ("k", "centred"), start={}),
    )

    @property
    def shift(self) -> float:
        return float(self.offset if self.shows("small") else 10**self.k)

    @property
    def design(self) -> Array:
        return columns(self.shift, self.centred)

    @cached_property
    def heights(self) -> tuple[float, ...]:
        return tuple((geometry.centred(self.y) if self.lowered else self.y).tolist())

    @cached_property
    def line(self) -> Fit:
        """The fit before the shift, which has the same fitted values."""
        return geometry.fit(START.X, self.heights)

    @cached_property
    def parts(self) -> SVD:
        return geometry.svd(self.design, 10.0**self.tolerance)

    @cached_property
    def by_svd(self) -> Solved:
        return geometry.solve_svd(self.design, self.heights, 10.0**self.tolerance)

    @cached_property
    def r(self) -> Array:
        """R, since the raw scene's floor axes are Q."""
        return RAW.at(self.design.T).T[:2]

    def errors(self, shift: float | None = None) -> list[float]:
        ways = solved(self.heights, self.shift if shift is None else shift, self.centred)
        return [abs(float(way.coefficients[1]) - exact_slope(self.heights)) for way in ways]

    def draw_data(self) -> Drawing:
        # A big shift is taken off the axis, which could not label it.
        moved = 0.0 if self.shows("small") or self.centred else self.shift
        box = WIDE_BOX if self.shows("small") else BOX
        plot = Scatter(self, self.design[:, 1] - moved, np.array(self.heights), box)

        def computed(way: Solved, tone: Tone, name: str) -> None:
            intercept, slope = way.coefficients.tolist()
            if slope == slope:
                plot.line(intercept + slope * moved, slope, tone, dashed=True, name=name)

        if self.shows("errors"):
            inverse, qr = solved(self.heights, self.shift, self.centred)
            intercept, slope = qr.coefficients.tolist()
            plot.line(intercept + slope * moved, slope, name="QR")
            computed(inverse, "candidate", "inverse")
        else:
            slope = exact_slope(self.heights)
            name = "exact" if self.shows("sizes") else ""
            plot.line(self.line.fitted[0] - slope * plot.x[0], slope, name=name)
            if self.shows("sizes"):
                computed(self.by_svd, "other", "SVD")
            else:
                plot.gaps(self.line.fitted)
        plot.points(None)
        drawing = plot.drawing(f"Add {format_number(moved)} to each x." if moved else "")
        drawing.axis_labels = (f"x − {power_of_ten(self.k)}" if moved else "x", "y")
        return drawing

    def _shifts_drawn(self) -> list[float]:
        """Where the task is to find k, the curves stop at it, so as not to give the answer."""
        last = self.k if self.step.task and self.may_edit("k") else LAST
        return [10.0**k for k in range(last + 1)]

    def draw_errors(self) -> Drawing:
        plot = PowersOfTen(LAST, self.k, floor=-17)
        inverse, qr = zip(*map(self.errors, self._shifts_drawn()), strict=True)
        plot.curve(inverse, "candidate", "inverse", "above")
        plot.curve(qr, "fit", "QR", "below")
        plot.chooser("k", "The shift's power of ten, k")
        now = map(format_number, self.errors())
        return plot.drawing("The inverse's error is {}, and QR's is {}.".format(*now))

    def draw_sizes(self) -> Drawing:
        plot = PowersOfTen(LAST, self.k, floor=-21)
        ratios = [1 / kappa(shift, self.centred) for shift in self._shifts_drawn()]
        plot.curve(ratios, "column", "σ₂/σ₁", "above")
        plot.chooser("k", "The shift's power of ten, k")
        plot.threshold("tolerance", self.tolerance, TOLERANCES)
        return plot.drawing(f"The singular values' ratio is {format_number(ratios[self.k])}.")

    def draw_plane(self) -> Drawing:
        space = Space(self, lambda _: FLAT, "plane")
        first, second = geometry.gram_schmidt(self.design)
        one, x, shadow, rest = space.at(ONES, second.column, second.shadow, second.remainder)
        base = FLAT.at(X)
        space.aim(one, [one, *(base + end * one for end in OFFSETS)])
        space.marks.append(marks.line([-1.2 * one, 3.2 * one], "muted", 1, dashed=True))
        if self.stage >= 2:
            space.marks.append(marks.line([shadow, x], "muted", 1.5, dashed=True))
            space.marks.append(marks.line([ORIGIN, shadow], "muted", 9, opacity=0.3))
            space.marks.append(marks.label(shadow, "shadow", "muted", "below"))
            space.arrow(rest, "", "other", 2, dashed=True)
            space.marks.append(marks.label(rest, "remainder", "other", "left"))
            space.right_angle(ORIGIN, one, rest, "other")
        space.arrow(one, "𝟏", "column", 3)
        space.arrow(x, "x", "column", 3)
        if self.stage >= 1:
            space.arrow(one / first.length, "q₁", "other", 4.5)
        if self.stage == 3:
            space.arrow(rest / second.length, "q₂", "other", 4.5)
        space.handles.append(
            Handle(
                "offset",
                "The number added to x",
                [self.offset],
                [one],
                lambda offset: {"offset": offset},
                base,
                "column",
                limits=[OFFSETS],
            )
        )
        return space.drawing(
            f"Without its shadow along 1, the column x has length {format_number(second.length)}."
        )

    def draw_vector(self) -> Drawing:
        space = Space(self, lambda _: RAW)
        x, y, fitted = space.at(self.design[:, 1], self.line.y, self.line.fitted)
        q1, q2, _ = np.eye(3)
        space.aim(fitted, [y, fitted, *space.at(*(X + end for end in OFFSETS)), fitted * q1])
        space.floor(q1, q2, name="the same plane, with a square grid")
        space.recipe(fitted * q1, fitted, "other")
        space.arrow(x, "x", "column", 3)
        space.arrow(q1, "q₁", "other")
        space.arrow(q2, "q₂", "other")
        space.projection(y, fitted)
        space.lift(y, fitted)
        space.slide(fitted, q1, q2)
        steps = map(format_number, fitted[:2].tolist())
        return space.drawing("The fit lies {} along q1 and {} along q2.".format(*steps))

    def _circle_through(self, matrix: Array, letter: str, name: str) -> list[marks.Mark]:
        """The unit circle of coefficients, the SVD's axes and b, all multiplied by `matrix`."""
        found = [marks.area(_CIRCLE @ matrix.T, "fit", 0.08, outline=2)]
        for index, tip in enumerate(self.parts.vt @ matrix.T, 1):
            found.append(marks.line([(0, 0), tip.tolist()], "other", 3))
            found.append(
                marks.label(tip, f"${letter}{subscript(index)}$", "other", away_from=(0, 0))
            )
        tip = matrix @ self.b
        found += [
            marks.line([(0, 0), tip.tolist()], "candidate", 2),
            marks.dots([tip], "candidate"),
        ]
        return [*found, marks.label(tip, name, "candidate", away_from=(0, 0))]

    def draw_circle(self) -> Drawing:
        handle = Handle(
            "b",
            "The coefficients, intercept and slope",
            self.b.tolist(),
            np.eye(2).tolist(),
            lambda *b: {"b": b},
            tone="candidate",
            steps=(0.02, 0.02),
            limits=[(-1.3, 1.3)] * 2,
        )
        words = "A circle of coefficients, with the two directions that X stretches most and least."
        found = self._circle_through(np.eye(2), "v", "$b$")
        return Drawing(found, [handle], words, box=Box(-1.5, 1.5, -1.5, 1.5))

    def draw_ellipse(self) -> Drawing:
        sizes = map(format_number, self.parts.singular_values.tolist())
        words = "An ellipse with half-axes {} and {}.".format(*sizes)
        found = self._circle_through(self.r, "σ", "$Xb$")
        return Drawing(found, description=words, box=Box(-6.2, 6.2, -4, 4))

    def readouts(self) -> Mapping[str, Readout]:
        condition = kappa(self.shift, self.centred)
        values: dict[str, Readout] = {
            "slope": exact_slope(self.heights),
            "kappa": condition,
            "squared": condition**2,
        }
        if self.shows("misses"):
            ways = solved(self.heights, self.shift, self.centred)
            for name, way, error in zip(("inverse", "qr"), ways, self.errors(), strict=True):
                values[f"{name}-error"] = Number(error, 2, why=way.reason)
        if self.shows("recipe"):
            (r11, r12), (_, r22) = self.r.tolist()
            first, second, _ = RAW.at(self.line.y).tolist()
            scale = length(self.line.y)
            values |= {"r11": r11, "r12": Number(r12, scale=1), "r22": Number(r22, signed=True)}
            values["along-1"] = Number(first, scale=scale)
            values["along-2"] = Number(second, signed=True, scale=scale)
        if self.shows("stretch"):
            values["largest"], values["smallest"] = self.parts.singular_values.tolist()
            stretch = length(self.design @ self.b) / (length(self.b) or math.nan)
            values["stretch"] = Number(stretch, why="b is zero")
        if self.shows("verdict"):
            values["rank"] = self.parts.rank
            values["cutoff"] = power_of_ten(self.tolerance)
            values["svd-slope"] = float(self.by_svd.coefficients[1])
        return values

    def table(self) -> Sequence[Column]:
        return [
            Column("x", "x", self.design[:, 1], "column"),
            Column("centred-y" if self.lowered else "y", "y", self.heights),
            Column("fitted", "ŷ", self.line.fitted, "fit"),
        ]

    def code_values(self) -> Mapping[str, Any]:
        return {"x": self.design[:, 1], "y": self.heights, "tolerance": self.tolerance}

    def notice(self) -> str:
        if self.shows("misses") and solved(self.heights, self.shift, self.centred)[0].reason:
            return "Rounding has made XᵀX singular, so the inverse gives no answer at all."
        if self.shows("vector") and self.line.rss == 0:
            return "The points lie on a line, so y is in the plane: e = 0, and it makes no angle."
        return ""
