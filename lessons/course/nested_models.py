"""Is another column worth having? F compares squared length per dimension."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import param

from regression_geometry.geometry import (
    Array,
    Comparison,
    Fit,
    compare,
    design,
    dot,
    fit,
    nested_scene,
    powers,
)
from regression_geometry.lessons import marks
from regression_geometry.lessons.code import Source
from regression_geometry.lessons.formula import Tone
from regression_geometry.lessons.kit.data_sets import CURVE
from regression_geometry.lessons.kit.framing import floor_patch
from regression_geometry.lessons.kit.scatter import Scatter
from regression_geometry.lessons.kit.space import ACROSS, DEPTH, ORIGIN, UP, Space
from regression_geometry.lessons.kit.statements import measured
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.numbers import format_number
from regression_geometry.lessons.readouts import Bar, Column, Number, Readout, Table
from regression_geometry.lessons.state import Vector
from regression_geometry.lessons.steps import Button, Step, Task
from regression_geometry.lessons.views import ASSUMED, Box, Card, Drawing, Plot, Stage

X = np.array(CURVE["x"], float)
NEW_X, NEW_Y = np.array([-4.0, 4.0]), np.array([14.0, 20.0])
# The indicator switches on between 0 and 1, so a curve is drawn in two pieces that meet there.
SWITCH = 0.5
PIECE = 46
GRID = np.concatenate([np.linspace(-4.6, SWITCH, PIECE), np.linspace(SWITCH + 1e-9, 4.6, PIECE)])
PLACES = {"data": X, "new": NEW_X, "grid": GRID}
EXTRAS = {"Indicator, d": "d", "Interaction, d × x": "d * x", "Twice x": "2 * x"}
MAIN = ("data", "vector")


@lru_cache(maxsize=256)
def columns_at(place: str, degree: int, extras: tuple[str, ...] = ()) -> Array:
    x = PLACES[place]
    d = 1.0 * (x > SWITCH)
    made = {"d": d, "d * x": d * x, "2 * x": 2 * x}
    return design(powers(x, degree), *(made[name] for name in extras))


def steeper_with_the_same_f(lesson: "NestedModels") -> bool:
    return lesson.larger.r_squared > 0.88 and abs(lesson.test.f_statistic - 14) <= 0.3


class NestedModels(Lesson):
    slug = "nested-models"

    y = Vector(CURVE["y"])
    degree = param.Integer(2, bounds=(1, 6), label="Degree: the highest power of $x$")
    extras = param.ListSelector([], objects=EXTRAS, label="More columns")

    views = {
        "data": Plot(
            caption="Squared residuals: line $[{line-rss}](other)$ · this fit $[{rss}](residual)$"
        ),
        "residuals": Plot("Residual plot", "what the fit leaves", y="residual"),
        "vector": Stage(
            subtitle="measured from the mean",
            caption="The span of the three legs. Four of the seven dimensions are hidden.",
        ),
        "anova": Card("Analysis of variance", ["{anova}"]),
    }
    cards = {
        "sums": Card(
            "Three squares",
            [
                "$total = [line](other) + [added](fit) + [residual](residual)$",
                "${tss} = [{line-ss}](other) + [{extra}](fit) + [{rss}](residual)$",
            ],
        ),
        "ratio": Card(
            "Added against residual, per dimension",
            [
                "$F = ([{extra}](fit) / {q}) ÷ ([{rss}](residual) / {df}) = {f}$",
                "$R² = ([{line-ss}](other) + [{extra}](fit)) / {tss} = {r-squared}$",
            ],
        ),
        "test": Card(
            "Could it be noise?",
            ["p-value ${p-value}$", "If errors are independent, normal and equally variable."],
            ASSUMED,
        ),
        "square": Card(
            "Dot products with $e$",
            ["$𝟏ᵀe = {ones-dot}\u2003xᵀe = {x-dot}$", "$(x²)ᵀe = {square-dot}$"],
            "0 for each column in the model",
        ),
        "size": Card(
            "What the new columns bring",
            ["New columns: {added-columns} · new directions: {q}", "{sums-bar}"],
        ),
        "held-out": Card(
            "Fitting is not predicting",
            ["On the seven points: $R² = {r-squared}$", "On the new two: $R² = {new-r-squared}$"],
            "each about its own mean",
        ),
    }
    buttons = {"usual": Button("Starting data", {"y": CURVE["y"]})}
    steps = (
        Step("play", MAIN, ("sums",), ("degree", "usual")),
        Step("pattern", ("data", "residuals"), ("square",), ("degree",), start={"degree": 1}),
        Step(
            "columns",
            MAIN,
            ("size",),
            ("extras", "degree"),
            start={"degree": 1, "extras": ["d", "d * x"]},
        ),
        Step("ratio", ("anova", "vector"), ("ratio",), ("degree",), start={}),
        Step(
            "edge",
            MAIN,
            ("test", "ratio"),
            handles=("lift",),
            edits=("y",),
            task=Task(
                lambda lesson: abs(lesson.test.p_value - 0.05) <= 0.005,
                {"y": (8.35, 1.65, -1.7, 5.05, 0.3, 9.7, 11.65)},
            ),
        ),
        Step(
            "steeper",
            MAIN,
            ("ratio", "sums"),
            edits=("y",),
            task=Task(steeper_with_the_same_f, {"y": (5, 0, -2, 4, 2, 11, 15)}),
        ),
        Step(
            "overfit",
            ("data",),
            ("held-out",),
            ("degree",),
            handles=(),
            edits=("degree",),
            task=Task(
                lambda lesson: lesson.larger.rss <= 0.01 and lesson.new_r_squared < 0, {"degree": 6}
            ),
        ),
        Step("limits", MAIN, ("ratio", "test"), ("degree",)),
    )

    def columns(self, place: str) -> Array:
        return columns_at(place, self.degree, self.chosen)

    @cached_property
    def chosen(self) -> tuple[str, ...]:
        return tuple(name for name in EXTRAS.values() if name in self.extras)

    @cached_property
    def line(self) -> Fit:
        return fit(columns_at("data", 1), self.y)

    @cached_property
    def larger(self) -> Fit:
        return fit(self.columns("data"), self.y)

    @cached_property
    def test(self) -> Comparison:
        return compare(self.line, self.larger)

    @cached_property
    def new_r_squared(self) -> float:
        return self.larger.out_of_sample_r_squared(self.columns("new"), NEW_Y)

    def draw_data(self) -> Drawing:
        wide = self.shows("held-out")
        plot = Scatter(self, X, self.y, Box(-4.6, 4.6, -12, 30) if wide else Box(-3.6, 3.6, -5, 18))
        intercept, slope = self.line.coefficients.tolist()
        if self.larger.p > 2:
            plot.line(intercept, slope, "other", 2, dashed=True, name="$ŷ₀$")
        _, _, bottom, top = plot.box
        heights = self.columns("grid") @ self.larger.basic_coefficients
        curve = np.array([GRID, heights.clip(3 * bottom - 2 * top, 3 * top - 2 * bottom)]).T
        pen_up = [(math.nan, math.nan)]
        plot.marks.append(marks.line(np.concatenate([curve[:PIECE], pen_up, curve[PIECE:]]), "fit"))
        name = "$ŷ₁$" if self.larger.p > 2 else "$ŷ₀$"
        plot.marks.append(marks.label(curve[13], name, "fit", optional=True))
        if wide:
            self._new_points(plot)
        plot.gaps(self.larger.fitted)
        plot.points(None)
        return plot.drawing(
            f"The line leaves a residual sum of squares of {format_number(self.line.rss)}, and "
            f"the larger model {format_number(self.larger.rss)}."
        )

    def _new_points(self, plot: Scatter) -> None:
        _, _, bottom, top = plot.box
        guesses = self.larger.predict(self.columns("new"))
        for x, y, guess in zip(NEW_X.tolist(), NEW_Y.tolist(), guesses.tolist(), strict=True):
            if guess != guess:
                continue
            end = min(max(guess, bottom), top)
            side: marks.Side = "right" if x < 0 else "left"
            plot.marks += [
                marks.arrow((x, y), (x, end), "accent", 2)
                if end != guess
                else marks.line([(x, y), (x, end)], "accent", 2),
                marks.dots([(x, y)], "accent", 13, hollow=True),
                marks.label((x, y), "new", "accent", side),
            ]
            if end != guess:
                spot = (x, end + math.copysign(0.06 * (top - bottom), y - end))
                words = f"predicts {format_number(guess)}"
                plot.marks.append(marks.label(spot, words, "accent", side))

    def draw_residuals(self) -> Drawing:
        residuals = self.larger.residuals
        plot = Scatter(self, X, residuals, Box(-3.6, 3.6, -8, 8), "residuals")
        plot.line(0, 0, width=2)
        points = np.array([X, residuals]).T
        plot.marks.append(marks.line(points, "residual", 1, dashed=True, opacity=0.6))
        plot.gaps(np.zeros(len(X)), feet=None, sizes=True)
        plot.marks.append(marks.dots(points, "residual", 10, rows=True))
        return plot.drawing("These are the residuals.")

    def draw_vector(self) -> Drawing:
        space = Space(self, lambda previous: nested_scene(self.line, self.larger, previous))
        y = space.at(self.y)[0]
        small, large = y * ACROSS, y * (1, 1, 0)
        # The added leg lies level, so that its right angles with both the others look right.
        space.aim(DEPTH, [small, large, y])
        floor = self.steady("floor", lambda: floor_patch(90, [small, large], space.reach / 2, True))
        space.keep += list(floor)
        space.marks += [
            marks.area(floor, "fit", 0.07, outline=0.8),
            marks.line([ORIGIN, large], "muted", 1.5, dashed=True),
            marks.area([small, large, y], "ink", 0.05),
            marks.line([small, y], "muted", 1.5, dashed=True),
        ]
        space.arrow(small, "", "other")
        space.arrow(large, "", "fit", start=small)
        space.arrow(y, "", "residual", start=large)
        space.right_angle(small, ORIGIN, large, "other")
        space.right_angle(large, small, y)
        self._name_the_legs(space, small, large, y)
        grips: tuple[tuple[str, str, int, Array, Tone], ...] = (
            ("tilt", "Stretch the line's leg, length", 0, ORIGIN, "other"),
            ("slide", "Stretch the added leg, length", 1, small, "fit"),
            ("lift", "Lift y along the residual, height", 2, large, "ink"),
        )
        for name, label, axis, start, tone in grips:
            if space.scene.basis[:, axis].any():
                along = [(ACROSS, DEPTH, UP)[axis]]
                space.grip(name, label, "y", start, along, [float(y[axis])], tone)
        if self.step.key == "edge":
            space.keep.append(large + 7.5 * UP)
        if self.step.key == "steeper":
            space.keep += [12 * ACROSS, y * (0, 1, 1) + 12 * ACROSS]
        drawing = space.drawing(
            "Three legs at right angles lead from the mean to y. Their lengths are "
            f"{', '.join(format_number(abs(leg)) for leg in y.tolist())}."
        )
        if drawing.cameras:
            drawing.cameras = {**drawing.cameras, "home": (space.azimuth, 35)}
        return drawing

    def _name_the_legs(self, space: Space, small: Array, large: Array, y: Array) -> None:
        test = self.test
        corners: list[tuple[Array, str, Tone, marks.Side]] = [
            (y, "$y$", "ink", "above"),
            (large, "$ŷ₁$", "fit", "right"),
            (small, "$ŷ₀$", "other", "left"),
            (ORIGIN, "mean", "ink", "below"),
        ]
        legs: list[tuple[Array, Array, str, int, Tone, marks.Side]] = [
            (small, large, "added", test.df, "fit", "below"),
            (large, y, "residual", test.df_residual, "residual", "left"),
            (ORIGIN, small, "line", 1, "other", "right"),
        ]
        space.marks += [marks.label(*corner) for corner in corners]
        for start, end, name, df, tone, side in legs:
            if np.abs(end - start).max() > 1e-9 * space.reach:
                words = name if self.step.key == "play" else f"{name}, {df} dim."
                space.marks.append(marks.label((start + end) / 2, words, tone, side, optional=True))

    def readouts(self) -> Mapping[str, Readout]:
        line, larger, test = self.line, self.larger, self.test
        extra, added = test.sum_of_squares, larger.p - line.p
        found: dict[str, Readout] = {
            "tss": line.total_ss,
            "line-ss": line.model_ss,
            "line-rss": line.rss,
            "extra": extra,
            "rss": larger.rss,
            "q": test.df,
            "df": test.df_residual,
            "f": Number(test.f_statistic, why=test.reason),
            "r-squared": measured(larger, "r_squared"),
            "p-value": Number(test.p_value, 2, why=test.reason),
        }
        if self.shows("size"):
            found["added-columns"] = added
            found["sums-bar"] = Bar(
                [
                    ("line", line.model_ss, "other"),
                    ("added", extra, "fit"),
                    ("residual", larger.rss, "residual"),
                ]
            )
        if self.shows("square"):
            size = float(np.abs(self.y).max())
            for name, column in (("ones", X**0), ("x", X), ("square", X**2)):
                found[f"{name}-dot"] = Number(dot(column, larger.residuals), scale=size)
        if self.shows("held-out"):
            found["new-r-squared"] = Number(self.new_r_squared, why="the columns are dependent")
        if self.shows("anova"):
            found["anova"] = self._anova()
        return found

    def _anova(self) -> Table:
        line, test = self.line, self.test
        df = test.df_residual
        return Table(
            ("Leg", "Squared length", "Dimensions", "Per dimension"),
            [
                ("Line", line.model_ss, 1, line.model_ss),
                ("Added", test.sum_of_squares, test.df, test.mean_square),
                ("Residual", test.rss, df, test.rss / df if df else math.nan),
                ("Total", line.total_ss, line.n - 1, ""),
            ],
        )

    def table(self) -> Sequence[Column]:
        return [
            Column("x", "x", X, "column"),
            Column("y", "y", self.y),
            Column("line", "ŷ₀", self.line.fitted, "other"),
            Column("fitted", "ŷ₁", self.larger.fitted, "fit"),
            Column("residual", "e", self.larger.residuals, "residual"),
        ]

    def code_values(self) -> Mapping[str, Any]:
        terms = [f"x**{power}" for power in range(2, self.degree + 1)] + list(self.chosen)
        in_r = [f"I({term.replace('**', '^')})" for term in terms]
        source = Source(python=", ".join(["x", *terms]), r=" + ".join(["x", *in_r]))
        return {"y": self.y, "columns": source}

    def notice(self) -> str:
        larger, test = self.larger, self.test
        if self.shows("held-out"):
            # That step has no test on show, and its own words explain a perfect fit.
            return ""
        if larger.total_ss == 0:
            return "Every y is the same, so there is nothing to explain: R² and F are undefined."
        if larger.p == 2:
            return "" if self.shows("residuals") else "No column is added, so there is no test."
        if test.df == 0:
            return "The added column is a multiple of x: it adds no direction, so there is no test."
        if test.df_residual == 0:
            return "The columns fill all seven dimensions, so any y fits and nothing can be tested."
        if self.line.rss == 0:
            return "The line already fits perfectly, so F is 0 ÷ 0, which is undefined."
        if larger.rss == 0:
            return "The larger model fits perfectly, so F is infinite and has no p-value."
        if larger.rank < larger.p:
            return "A column repeats what the others hold, so it adds no dimension."
        return ""
