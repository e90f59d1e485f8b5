"""What does R² measure? The angle between the centred data and their centred fit."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import param

from regression_geometry.geometry import Array, Fit, centred, correlation, fit, raw_scene, scene
from regression_geometry.lessons import marks
from regression_geometry.lessons.code import Source
from regression_geometry.lessons.formula import Tone
from regression_geometry.lessons.kit.angles import length, right_angle, square_on
from regression_geometry.lessons.kit.data_sets import PENCIL, THREE_POINTS
from regression_geometry.lessons.kit.scatter import Scatter, box_around
from regression_geometry.lessons.kit.space import ACROSS, ORIGIN, UP, Space
from regression_geometry.lessons.kit.statements import (
    LINE_CAPTION,
    degrees_between,
    line_columns,
    line_in_words,
    line_notice,
    line_readouts,
    measured,
)
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.numbers import format_number
from regression_geometry.lessons.readouts import Bar, Column, Number, Readout
from regression_geometry.lessons.state import Vector
from regression_geometry.lessons.steps import Button, Step, Task
from regression_geometry.lessons.views import Box, Card, Drawing, Plot, Stage

ONES = np.ones(3)
MAIN = ("data", "triangle")
Y_ONLY: dict[str, Any] = {"handles": ("lift", "slide", "point-*"), "edits": ("y",)}


class RSquared(Lesson):
    slug = "r-squared"

    x = Vector(THREE_POINTS["x"])
    y = Vector(THREE_POINTS["y"])
    intercept = param.Boolean(True, label="Fit an intercept")
    squares = param.Boolean(True, label="Squares on the residuals")
    landmarks = param.Boolean(False, label="Centroid and leverages, $h$")

    views = {
        "data": Plot(caption=LINE_CAPTION),
        "triangle": Stage(
            subtitle="measured from the mean",
            caption="The triangle's flat slice of ℝ³, for {n} points. One direction is hidden.",
            cameras={},
        ),
        "vector": Stage(caption="All of ℝ³. Nothing is hidden."),
    }
    cards = {
        "sums": Card(
            "Sums of squares",
            [
                "$total = [model](fit) + [residual](residual)\u2003"
                "{tss} = [{mss}](fit) + [{rss}](residual)$",
                "{sums-bar}",
            ],
            "always true, with an intercept",
        ),
        "share": Card(
            "The model's share",
            [
                "$R² = [{mss}](fit) / {tss} = {r-squared} = cos²θ$",
                "$r = cos θ = cos {theta} = {r}$",
            ],
            "always true, with an intercept",
        ),
        "whole": Card(
            "Pythagoras, twice",
            [
                "$‖y‖² = [nȳ²](other) + [model](fit) + [residual](residual)\u2003{y-squared} = "
                "[{mean-squared}](other) + [{mss}](fit) + [{rss}](residual)$",
                "{whole-bar}",
            ],
            "always true, with an intercept",
        ),
        "cross": Card(
            "Sums of squares",
            [
                "$total = [model](fit) + [residual](residual) + [cross term](accent)$",
                "${tss} = [{mss}](fit) + [{rss}](residual) [{cross-term}](accent)$",
            ],
        ),
        "two": Card(
            "Two numbers called $R²$",
            [
                "Centred: $1 − [{rss}](residual) / {tss} = {r-squared}$",
                "Uncentred: $1 − [{rss}](residual) / {y-squared} = {uncentred}$",
            ],
            "against the mean, and against zero",
        ),
    }
    buttons = {
        "usual": Button("Starting data", THREE_POINTS),
        "pencil": Button("Pencil example", PENCIL),
        "swap": Button("Swap $x$ and $y$", lambda lesson: {"x": lesson.y, "y": lesson.x}),
    }
    steps = (
        Step("play", MAIN, ("sums", "share"), ("squares", "landmarks", "pencil", "usual")),
        Step("mean", ("data", "vector"), ("whole",)),
        Step("angle", MAIN, ("share", "sums"), ("swap",)),
        Step(
            "quarter",
            MAIN,
            ("share", "sums"),
            task=Task(lambda lesson: abs(lesson.line.r_squared - 0.25) <= 0.015, {"y": (3, -1, 7)}),
            **Y_ONLY,
        ),
        Step(
            "zero",
            MAIN,
            ("share", "sums"),
            task=Task(
                lambda lesson: abs(correlation(lesson.x, lesson.y)) <= 0.02 and lesson.total >= 4,
                {"y": (4, 1, 4)},
            ),
            **Y_ONLY,
        ),
        Step("origin", MAIN, ("two", "cross"), ("intercept",), start={"intercept": False}),
        Step(
            "negative",
            ("data", "vector"),
            ("two", "cross"),
            start={"intercept": False},
            task=Task(lambda lesson: lesson.line.r_squared_centred < -1, {"y": (5, 4, 9)}),
            **Y_ONLY,
        ),
        Step("limits", MAIN, ("sums", "share")),
    )

    @cached_property
    def line(self) -> Fit:
        return fit(np.array([ONES, self.x] if self.intercept else [self.x]).T, self.y)

    @cached_property
    def mean(self) -> float:
        return float(self.y.sum()) / len(self.y)

    @cached_property
    def spread(self) -> Array:
        return centred(self.y)

    @cached_property
    def explained(self) -> Array:
        """The fit, measured from the mean of y."""
        return centred(self.line.fitted) if self.line.has_constant else self.line.fitted - self.mean

    @cached_property
    def total(self) -> float:
        return float(self.spread @ self.spread)

    def draw_data(self) -> Drawing:
        line = self.line
        least = Box(-2.5, 4.5, -2, 10 if self.step.task else 8)
        plot = Scatter(self, self.x, self.y, box_around(self.x, [*self.y, *line.fitted], least))
        plot.line(self.mean, 0, "other", 1.5, dashed=True, name="$ȳ$")
        plot.fitted_line(line.coefficients if self.intercept else np.append(0, line.coefficients))
        if self.landmarks:
            plot.centroid()
            plot.leverages(line.leverage)
        plot.gaps(line.fitted, squares=self.squares)
        plot.points(named=line.fitted)
        return plot.drawing(line_in_words(line))

    def draw_triangle(self) -> Drawing:
        square = self.line.has_constant
        base = centred(self.x) if square else self.explained
        space = Space(self, lambda previous: scene([base], self.spread, previous), "triangle")
        x, y, fitted = space.at(base, self.spread, self.explained)
        space.aim(ACROSS, [y, fitted])
        sides: list[tuple[str, Tone, Array, Array, Array]] = [
            ("total", "ink", ORIGIN, y, fitted if length(y - fitted) else -UP),
            ("model", "fit", ORIGIN, fitted, y if length(y - fitted) else UP),
            ("residual", "residual", fitted, y, ORIGIN if length(fitted) else -ACROSS),
        ]
        notes = []
        for name, tone, start, end, opposite in sides:
            corners = square_on(start, end, opposite)
            space.keep += list(corners)
            space.marks.append(marks.area(corners, tone, 0.1, outline=1))
            if (side := length(end - start)) > 1e-9 * space.reach:
                words = f"{name} {format_number(side**2)}"
                middle = (corners[0] + corners[2]) / 2
                notes.append(marks.label(middle, words, tone, "on", optional=True))
        if square and self.line.rank == 2:
            end = x * (1.75 * space.reach / length(x))
            space.keep.append(end)
            space.marks.append(
                marks.line([-4 * end, end], "column", 1.25, dashed=True, opacity=0.7)
            )
            space.arrow(end, "x_c", "column", 1.5, start=0.93 * end)
            space.arc(ORIGIN, x, y, "")
            if self.total:
                space.marks.append(
                    marks.label(0.38 * space.reach * _halfway(x, y), "$θ$", "ink", "on")
                )
        # On a phone the triangle has room for θ alone: more labels stray to the wrong corners.
        space.projection(y, fitted, ("y_c", "ŷ_c", ""), mark=False)
        if square:
            space.marks += right_angle(fitted, ORIGIN, y, 0.15 * space.reach)
            space.lift(y, fitted)
            space.slide(fitted, *([x] if self.line.rank == 2 else []))
        else:
            corner = degrees_between(-self.explained, self.line.residuals, "").value
            space.arc(fitted, ORIGIN, y, f"{format_number(corner)}°", "accent")
        if self.step.key == "quarter":
            space.keep.append(fitted + 5.4 * UP)
        space.marks[:0] = notes
        return space.drawing(
            f"A triangle with a square on each side: total {format_number(self.total)}, model "
            f"{format_number(length(fitted) ** 2)}, residual {format_number(self.line.rss)}. "
            + ("It has a right angle." if square else "It has no right angle at the fit.")
        )

    def draw_vector(self) -> Drawing:
        space = Space(self, lambda previous: raw_scene(self.x, self.y, previous))
        one, x, y, fitted = space.at(ONES, self.x, self.y, self.line.fitted)
        mean = self.mean * one
        # Nearly face on to the triangle, but turned enough to show the mean lying in the floor.
        space.aim(fitted - 0.85 * mean if self.intercept else fitted, [one, x, y, fitted, mean])
        space.floor(one, x, faint=not self.intercept)
        if not self.intercept:
            space.floor(x)
        space.arrow(mean, "ȳ𝟏", "other", 3)
        space.arrow(x, "x", "column", 3)
        if self.intercept:
            space.marks.append(marks.area([mean, fitted, y], "ink", 0.07))
            space.marks.append(marks.segments(ORIGIN, [y, fitted], "muted", 1.25, dashed=True))
            space.marks.append(marks.label(y, "$y$", "ink", "above"))
            space.marks.append(marks.label(fitted, "$ŷ$", "fit", away_from=mean))
            space.arrow(fitted, "ŷ_c", "fit", start=mean)
            space.arrow(y, "y_c", "ink", start=mean)
            space.arrow(y, "e", "residual", start=fitted)
            space.right_angle(fitted, mean, y)
            space.right_angle(mean, ORIGIN, fitted, "other")
            space.slide(fitted, one, x)
        else:
            space.marks.append(marks.line([mean, y], "other", 2, dashed=True))
            space.projection(y, fitted)
            space.slide(fitted, x)
        space.lift(y, fitted)
        return space.drawing(
            f"The arrow y is {format_number(length(y - mean))} from its mean, and "
            f"{format_number(length(y - fitted))} from its fit."
        )

    def readouts(self) -> Mapping[str, Readout]:
        line, total = self.line, self.total
        model, mean_part = float(self.explained @ self.explained), len(self.y) * self.mean**2
        whole, flat = float(self.y @ self.y), "x or y does not vary"
        parts: list[tuple[str, float, Tone]] = [
            ("model", model, "fit"),
            ("residual", line.rss, "residual"),
        ]
        return {
            **line_readouts(line),
            "tss": total,
            "mss": model,
            "r-squared": measured(line, "r_squared_centred"),
            "uncentred": measured(line, "r_squared_uncentred"),
            "r": Number(correlation(self.x, self.y), why=flat),
            "theta": degrees_between(centred(self.x), self.spread, flat),
            "y-squared": whole,
            "mean-squared": Number(mean_part, scale=1e-12 * whole),
            "cross-term": Number(
                2 * float(self.explained @ line.residuals), signed=True, scale=whole
            ),
            "sums-bar": Bar(parts),
            "whole-bar": Bar([("mean", mean_part, "other"), *parts]),
        }

    def table(self) -> Sequence[Column]:
        return line_columns(self.x, self.y, self.line)

    def code_values(self) -> Mapping[str, Any]:
        model = (
            Source(python="np.ones(len(x)), x", r="y ~ x")
            if self.intercept
            else Source(python="x", r="y ~ 0 + x")
        )
        return self.values() | {"model": model}

    def notice(self) -> str:
        line = self.line
        if not self.intercept and line.rank == 0:
            return "The only column is zero, so the only fit is zero, and all of y is residual."
        if not self.intercept and line.has_constant:
            return "Every x is the same, so x does the intercept's job and the right angle is back."
        if not self.intercept:
            return "y does not vary, so the centred R² is undefined." if self.total == 0 else ""
        if line.rank == 2 and self.total and not self.explained.any():
            return "Centred y is perpendicular to centred x: the line is flat, and R² is 0."
        return line_notice(line)


def _halfway(first: Array, second: Array) -> Array:
    """The direction that halves the angle between two arrows of a flat scene."""
    start, end = (math.atan2(arrow[2], arrow[0]) for arrow in (first, second))
    turn = start + math.remainder(end - start, math.tau) / 2
    return np.array([math.cos(turn), 0.0, math.sin(turn)])
