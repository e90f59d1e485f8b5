"""Where is the right angle? The residual is perpendicular to every column."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import param

from regression_geometry.geometry import Array, ExactFit, Fit, angle, exact_fit, fit, raw_scene
from regression_geometry.lessons import marks
from regression_geometry.lessons.handles import Handle
from regression_geometry.lessons.kit.angles import length
from regression_geometry.lessons.kit.data_sets import PENCIL, THREE_POINTS
from regression_geometry.lessons.kit.scatter import Scatter
from regression_geometry.lessons.kit.space import ACROSS, DEPTH, ORIGIN, Space
from regression_geometry.lessons.kit.statements import (
    LINE_CAPTION,
    degrees_between,
    line_columns,
    line_in_words,
    line_notice,
    line_readouts,
    products,
)
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.numbers import format_number, format_signed
from regression_geometry.lessons.readouts import Bar, Column, Number, Readout
from regression_geometry.lessons.state import Vector
from regression_geometry.lessons.steps import Button, Step, Task
from regression_geometry.lessons.views import Box, Card, Drawing, Plot, Stage

ONES = np.ones(3)
START = fit(np.array([ONES, THREE_POINTS["x"]]).T, THREE_POINTS["y"])
BOX, PENCIL_BOX = Box(-2.5, 4.5, -1, 8), Box(0, 4, 0, 3)
OWN = ("own", "vector")
BOTH = ("data", "vector")
_TURN = np.linspace(0, 2 * np.pi, 49)[:, None]
_CIRCLE = np.cos(_TURN) * ACROSS + np.sin(_TURN) * DEPTH


class RightAngle(Lesson):
    slug = "right-angle"

    x = Vector(THREE_POINTS["x"])
    y = Vector(THREE_POINTS["y"])
    candidate = Vector((-1, 1.5), doc="The intercept and slope of the student's own line.")
    squares = param.Boolean(False, label="Squares on the residuals")
    landmarks = param.Boolean(False, label="Centroid and leverages, $h$")
    fractions = param.Boolean(False, label="Exact fractions")

    views = {
        "data": Plot(caption=LINE_CAPTION),
        "own": Plot(caption="Your line: $[{own-intercept} {own-slope}](candidate) x$"),
        "vector": Stage(
            caption="All of ℝ³, an axis for each of the {n} points. Nothing is hidden."
        ),
    }
    cards = {
        "perpendicular": Card(
            "$e$ is perpendicular to each column",
            ["$𝟏ᵀe = {ones-terms} = {ones-dot-e}$", "$xᵀe = {x-terms} = {x-dot-e}$"],
            "always true; terms rounded",
        ),
        "pythagoras": Card(
            "Pythagoras",
            [
                "$‖y‖² = ‖ŷ‖² + ‖e‖²\u2003{y-squared} = [{fit-squared}](fit) + [{rss}](residual)$",
                "{squares-bar}",
            ],
        ),
        "angles": Card(
            "Angles with the residual", ["$∠(𝟏, e) = {ones-angle}$", "$∠(x, e) = {x-angle}$"]
        ),
        "gap": Card(
            "Your gap against each column",
            [
                "$𝟏ᵀg = {ones-gap-terms} = {ones-dot-g}\u2003∠ {ones-gap-angle}$",
                "$xᵀg = {x-gap-terms} = {x-dot-g}\u2003∠ {x-gap-angle}$",
            ],
            "dot product, then angle",
        ),
        "distance": Card(
            "Your squared gaps",
            [
                "$‖g‖² = ‖e‖² + [‖yours − ŷ‖²](fit) [{own-rss}](candidate) = "
                "[{rss}](residual) + [{excess}](fit)$",
                "{distance-bar}",
            ],
        ),
    }
    buttons = {
        "usual": Button("Starting data", {**THREE_POINTS, "fractions": False}),
        "pencil": Button("Pencil example", {**PENCIL, "fractions": True}),
        "shift": Button("Add 1 to $x$", lambda lesson: {"x": lesson.x + 1}),
        "centre": Button("Centre $x$", lambda lesson: {"x": lesson.x - lesson.x.mean()}),
        "halve": Button("Halve $x$", lambda lesson: {"x": lesson.x / 2}),
    }
    steps = (
        Step(
            "play",
            BOTH,
            ("perpendicular", "pythagoras"),
            ("squares", "landmarks", "pencil", "usual"),
        ),
        Step("plane", OWN, ("gap", "distance"), handles=("own", "point-*")),
        Step(
            "upright",
            OWN,
            ("gap", "distance"),
            show=("sphere",),
            handles=("own",),
            edits=("candidate",),
            task=Task(lambda lesson: lesson.gap_is_upright(), {"candidate": (2, 1)}),
        ),
        Step(
            "balanced",
            OWN,
            ("gap", "distance"),
            show=("best",),
            handles=("own",),
            edits=("candidate",),
            task=Task(
                lambda lesson: abs(lesson.gap.sum()) <= 0.1 and abs(lesson.x @ lesson.gap) >= 4,
                {"candidate": (3, 0)},
            ),
        ),
        Step("normal", BOTH, ("perpendicular", "angles"), ("landmarks",)),
        Step(
            "still",
            BOTH,
            ("perpendicular", "pythagoras"),
            show=("ghost",),
            handles=("lift", "slide", "point-*"),
            edits=("y",),
            task=Task(
                lambda lesson: (
                    length(lesson.y - START.y) >= 2
                    and length(lesson.line.fitted - START.fitted) <= 0.05
                ),
                {"y": (0, 5, 4)},
            ),
        ),
        Step(
            "recode", BOTH, ("perpendicular", "pythagoras"), ("shift", "centre", "halve"), start={}
        ),
        Step(
            "pencil",
            BOTH,
            ("perpendicular", "pythagoras"),
            ("fractions",),
            start={**PENCIL, "fractions": True},
        ),
        Step("limits", BOTH, ("perpendicular", "angles")),
    )

    @cached_property
    def line(self) -> Fit:
        return fit(np.array([ONES, self.x]).T, self.y)

    @cached_property
    def exact(self) -> ExactFit | None:
        """The fit in fractions, if they are asked for and the data are short enough to have any."""
        short = self.fractions and all(round(v, 2) == v for v in [*self.x, *self.y])
        return exact_fit(self.line.X, self.y) if short and self.line.rank == 2 else None

    @cached_property
    def own_fit(self) -> Array:
        heights: Array = self.candidate[0] + self.candidate[1] * self.x
        return heights

    @cached_property
    def gap(self) -> Array:
        gap = self.y - self.own_fit
        return np.where(np.abs(gap) > 1e-13 * np.abs(self.y).max(), gap, 0.0)

    def gap_is_upright(self) -> bool:
        return all(abs(angle(column, self.gap) - 90) <= 1 for column in (ONES, self.x))

    def draw_data(self) -> Drawing:
        line = self.line
        small = max(self.y.max(), self.x.max()) <= 3.5 and min(self.y.min(), self.x.min()) >= 0.3
        plot = Scatter(self, self.x, self.y, PENCIL_BOX if small and self.fractions else BOX)
        if self.shows("ghost"):
            plot.line(START.coefficients[0], START.coefficients[1], "muted", 1.5, dashed=True)
            plot.marks.append(marks.dots(np.array([self.x, START.y]).T, "muted", 9, hollow=True))
        plot.fitted_line(line.coefficients)
        if self.landmarks:
            plot.centroid()
            plot.leverages(line.leverage)
        exact = self.exact and [format_signed(e).replace(" ", "") for e in self.exact.residuals]
        plot.gaps(line.fitted, squares=self.squares, sizes=exact or True)
        plot.points(named=line.fitted)
        return plot.drawing(line_in_words(line))

    def draw_own(self) -> Drawing:
        plot = Scatter(self, self.x, self.y, BOX._replace(bottom=-3), "own")
        if self.shows("best") or self.gap_is_upright():
            plot.fitted_line(self.line.coefficients, "best line")
        intercept, slope = self.candidate.tolist()
        plot.line(intercept, slope, "candidate", name="your line")
        plot.gaps(self.own_fit, "candidate", feet="candidate", sizes=True)
        plot.points(named=self.own_fit)
        return plot.drawing(
            f"Your line has intercept {format_number(intercept)} and slope {format_number(slope)}."
            f" Its squared gaps total {format_number(length(self.gap) ** 2)}."
        )

    def draw_vector(self) -> Drawing:
        line = self.line
        space = Space(self, lambda previous: raw_scene(self.x, self.y, previous))
        one, x, y, fitted = space.at(ONES, self.x, self.y, line.fitted)
        own = self.candidate[0] * one + self.candidate[1] * x
        space.aim(fitted, [one, x, y, fitted, *([own] if self.shows("own") else [])])
        space.floor(one, x, name="the plane of every possible fit")
        if self.shows("own"):
            space.recipe(self.candidate[0] * one, own)
        elif line.rank == 2:
            space.recipe(line.coefficients[0] * one, fitted)
        space.arrow(one, "𝟏", "column", 3)
        space.arrow(x, "x", "column", 3)
        if self.shows("own"):
            self._draw_candidate(space, one, x, y, fitted, own)
        else:
            if self.shows("ghost"):
                start, mirrored = space.at(START.y, 2 * START.fitted - START.y)
                space.marks.append(marks.dots([start], "muted", 9, hollow=True))
                space.keep += [start, mirrored]
            space.projection(y, fitted)
            space.lift(y, fitted)
            space.slide(fitted, one, x)
            space.turn("x", x, beside=one)
        space.observation_axes(y)
        return space.drawing(
            f"The arrow y, of length {format_number(length(y))}, stands "
            f"{format_number(length(y - fitted))} from the plane of 1 and x. Its fit, straight "
            f"below it in the plane, has length {format_number(length(fitted))}."
        )

    def _draw_candidate(
        self, space: Space, one: Array, x: Array, y: Array, fitted: Array, own: Array
    ) -> None:
        if self.shows("sphere"):
            space.marks.append(marks.ball(y, length(y - own) * np.eye(3), "candidate", 0.05))
            ring = fitted + length(own - fitted) * _CIRCLE
            space.marks.append(marks.area(ring, "candidate", 0.07, outline=1.5))
            space.keep.append(2 * y - fitted)
        if self.shows("best"):
            space.projection(y, fitted)
        else:
            space.arrow(y, "y", "ink")
            if self.gap_is_upright():
                space.arrow(fitted, "ŷ", "fit")
                space.right_angle(fitted, ORIGIN, y, "candidate", "90°")
        space.arrow(y, "g", "candidate", start=own)
        along = [one, x][: self.line.rank]
        space.handles.append(
            Handle(
                "own",
                "Your line, intercept and slope",
                values=self.candidate.tolist()[: len(along)],
                along=along,
                origin=own - self.candidate[: len(along)] @ along,
                move=lambda intercept, slope=self.candidate[1]: {"candidate": (intercept, slope)},
                tone="candidate",
            )
        )

    def readouts(self) -> Mapping[str, Readout]:
        line, exact = self.line, self.exact
        x, e = self.x.tolist(), line.residuals
        scale = length(self.y) * (1 + length(self.x))
        total, fitted = float(self.y @ self.y), float(line.fitted @ line.fitted)
        residuals = exact.residuals if exact else e.tolist()
        values: dict[str, Readout] = {
            **line_readouts(line),
            "ones-terms": products([1, 1, 1], residuals, "residual"),
            "x-terms": products(x, residuals, "residual"),
            "ones-dot-e": Number(e.sum(), scale=scale),
            "x-dot-e": Number(float(self.x @ e), scale=scale),
            "y-squared": total,
            "fit-squared": fitted,
            "squares-bar": Bar([("fitted", fitted, "fit"), ("residual", line.rss, "residual")]),
        }
        if exact and exact.coefficients[0] is not None and exact.coefficients[1] is not None:
            values["intercept"] = exact.coefficients[0]
            values["slope"] = Number(exact.coefficients[1], signed=True)
            values["rss"] = exact.rss
            values["fit-squared"] = sum(part * part for part in exact.fitted)
            values["y-squared"] = sum(part * part for part in [*exact.fitted, *exact.residuals])
        if self.shows("angles"):
            values["ones-angle"] = degrees_between(ONES, e, "e is zero")
            values["x-angle"] = degrees_between(self.x, e, "e or x is zero")
        if self.shows("ghost"):
            values["moved"] = Number(length(self.y - START.y), scale=scale)
            values["fit-moved"] = Number(length(line.fitted - START.fitted), scale=scale)
        if self.step.key == "pencil":
            values["raw-dot"] = float(self.x @ (self.y - line.fitted))
        return values | (self._candidate_readouts(scale) if self.shows("own") else {})

    def _candidate_readouts(self, scale: float) -> dict[str, Readout]:
        gap, rss = self.gap, self.line.rss
        excess = length(self.own_fit - self.line.fitted) ** 2
        excess = excess if excess > (1e-12 * scale) ** 2 else 0.0
        return {
            "own-intercept": self.candidate[0],
            "own-slope": Number(self.candidate[1], signed=True),
            "ones-gap-terms": products([1, 1, 1], gap.tolist(), "candidate"),
            "x-gap-terms": products(self.x.tolist(), gap.tolist(), "candidate"),
            "ones-dot-g": Number(gap.sum(), scale=scale),
            "x-dot-g": Number(float(self.x @ gap), scale=scale),
            "ones-gap-angle": degrees_between(ONES, gap, "g is zero"),
            "x-gap-angle": degrees_between(self.x, gap, "g or x is zero"),
            "own-rss": float(gap @ gap),
            "excess": excess,
            "distance-bar": Bar([("least", rss, "residual"), ("avoidable", excess, "fit")]),
        }

    def table(self) -> Sequence[Column]:
        columns = line_columns(self.x, self.y, self.line)
        if self.exact:
            columns[2] = columns[2]._replace(values=self.exact.fitted)
            columns[3] = columns[3]._replace(values=self.exact.residuals)
        return columns

    def notice(self) -> str:
        return line_notice(self.line)
