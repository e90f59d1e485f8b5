"""What does "controlling for" do? It takes one direction out of everything else."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property, partial

import param

from regression_geometry.geometry import Array, Fit, centred, design, dot, fit, residualise
from regression_geometry.lessons import marks
from regression_geometry.lessons.formula import Span, Tone, spans
from regression_geometry.lessons.handles import Changes
from regression_geometry.lessons.kit.angles import length
from regression_geometry.lessons.kit.causal_triangle import causal_triangle
from regression_geometry.lessons.kit.data_sets import TWO_PREDICTORS
from regression_geometry.lessons.kit.pair import PAIR_STAGE, Pair, identified_slopes, pair_notice
from regression_geometry.lessons.kit.scatter import Scatter
from regression_geometry.lessons.kit.space import DEPTH, ORIGIN
from regression_geometry.lessons.kit.statements import degrees_between, line_in_words
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.numbers import format_number, format_signed
from regression_geometry.lessons.readouts import Column, Formula, Number, Readout
from regression_geometry.lessons.state import Vector, with_item
from regression_geometry.lessons.steps import Button, Step, Task
from regression_geometry.lessons.views import ASSUMED, Box, Card, Drawing, Plot, Stage

MAIN = ("data", "vector")
ADDED = ("added", "vector")
SWITCHES = ("clean_x", "clean_y")
STORIES = {"Study leads to coffee": "confounder", "Coffee leads to study": "mediator"}
LEVEL = "x₁ does not vary"
ALIKE = "the column repeats what the others hold"


def slopes_agree(lesson: "Controlling") -> bool:
    return lesson.long.rank == 3 and abs(lesson.short_slope - lesson.slopes[0]) <= 0.05


def one_switch_is_enough(lesson: "Controlling") -> bool:
    one = lesson.clean_x != lesson.clean_y
    return bool(one and abs(lesson.plotted.coefficients[1] - lesson.slopes[0]) <= 0.05)


class Controlling(Lesson):
    slug = "controlling"

    x1 = Vector(TWO_PREDICTORS["x1"])
    x2 = Vector(TWO_PREDICTORS["x2"])
    y = Vector(TWO_PREDICTORS["y"])
    clean_x = param.Boolean(True, label="Take $x₂$ out of $x₁$")
    clean_y = param.Boolean(True, label="Take $x₂$ out of $y$")
    look_along = param.Boolean(False, label="Look along $x₂$")
    story: param.Selector[str] = param.Selector(objects=STORIES, label="The story")

    views = {
        "data": Plot(
            x="x₁",
            caption="Slope of $x₁$: $[{short}](other)$ alone · $[{b1}](fit)$ controlling for $x₂$",
        ),
        "added": Plot(
            caption="Slope $[{plot-slope}](fit)$ · residual sum of squares $[{plot-rss}](residual)$"
        ),
        "vector": PAIR_STAGE,
        "causes": Stage(
            "A story",
            "what is assumed to cause what",
            "Each arrow carries its fitted slope. Its direction is not in the data.",
            cameras={},
        ),
    }
    cards = {
        "models": Card(
            "Two regressions",
            [
                "Alone: ${alone}$",
                "Together: ${together}$",
            ],
            "on the same data",
        ),
        "gap": Card(
            "The gap between the slopes",
            [
                "$[short](other) = [long](fit) + b₂ × [δ](accent)$",
                "$[{short}](other) = [{b1}](fit) {b2-term} × [{delta-factor}](accent)$",
            ],
        ),
        "lean": Card(
            "How $x₂$ leans on $x₁$",
            ["Angle between them: ${angle}$", "Slope of $x₂$ on $x₁$: $[δ = {delta}](accent)$"],
            "both centred",
        ),
        "partial": Card(
            "Frisch–Waugh–Lovell",
            [
                "$b₁ = x̃₁ᵀỹ / x̃₁ᵀx̃₁ = {overlap} / {left-over} = [{b1}](fit)$",
                "Squared residuals, in both: $[{plot-rss}](residual) = [{rss}](residual)$",
            ],
        ),
        "match": Card(
            "This plot, and the long regression",
            [
                "Slope: $[{plot-slope}](fit)$ here, $[{b1}](fit)$ there",
                "Squared residuals: $[{plot-rss}](residual)$ here, $[{rss}](residual)$ there",
            ],
            "",
        ),
        "effect": Card(
            "The whole effect of $x₁$ on $y$",
            ["{verdict}: ${effect}$", "If the story is true and complete."],
            ASSUMED,
        ),
    }
    buttons = {"usual": Button("Starting data", TWO_PREDICTORS)}
    steps = (
        Step("play", MAIN, ("models",), ("usual",)),
        Step("joint", MAIN, ("models",), ("usual",), show=("recipe",), start={}),
        Step("omitted", MAIN, ("gap", "lean"), ("usual",), show=("short",), start={}),
        Step(
            "turn",
            MAIN,
            ("gap", "lean"),
            show=("short",),
            handles=("x2",),
            edits=("x2",),
            task=Task(slopes_agree, {"x2": (2, 0.5, 4, 2.5, 1)}),
        ),
        Step(
            "idle",
            MAIN,
            ("gap", "lean"),
            show=("short",),
            handles=("slide", "point-*"),
            edits=("y",),
            task=Task(slopes_agree, {"y": (7, 5.5, 5, 10.5, 7)}),
        ),
        Step(
            "along",
            ADDED,
            ("partial",),
            ("look_along",),
            edits=("x1", "x2", "y", "look_along"),
            start={},
        ),
        Step(
            "switch",
            ADDED,
            ("match",),
            SWITCHES,
            handles=(),
            edits=SWITCHES,
            start={"clean_x": False, "clean_y": False},
            task=Task(one_switch_is_enough, {"clean_x": True}),
        ),
        Step("cause", ("data", "causes"), ("effect", "gap"), ("story",), start={}),
        Step("limits", MAIN, ("models", "gap")),
    )

    @cached_property
    def long(self) -> Fit:
        return fit(design(self.x1, self.x2), self.y)

    @cached_property
    def short(self) -> Fit:
        return fit(self.long.X[:, :2], self.y)

    @cached_property
    def slopes(self) -> list[float]:
        return identified_slopes(self.long)

    @cached_property
    def short_slope(self) -> float:
        return float(self.short.coefficients[1])

    @cached_property
    def delta(self) -> float:
        return float(fit(self.short.X, self.x2).coefficients[1])

    @cached_property
    def control(self) -> Fit:
        """y on what is taken out of it: the constant, and x₂ if that switch is on."""
        return fit(self.long.X[:, [0, 2] if self.clean_y else [0]], self.y)

    @cached_property
    def across(self) -> Array:
        return residualise(self.x1, self.long.X[:, ::2]) if self.clean_x else centred(self.x1)

    @cached_property
    def plotted(self) -> Fit:
        return fit(design(self.across), self.control.residuals)

    def draw_data(self) -> Drawing:
        plot = Scatter(self, self.x1, self.y, Box(-0.6, 4.9, -5, 17))
        slope, fitted = self.slopes[0], self.long.fitted
        if slope == slope:
            self._lines_of_fixed_x2(plot, slope)
        if self.short.rank == 2:
            intercept = self.short.coefficients[0]
            plot.line(intercept, self.short_slope, "other", dashed=True)
        else:
            plot.fitted_line(self.short.coefficients)
        plot.gaps(fitted)
        plot.points("x1")
        return plot.drawing(self._in_words())

    def _lines_of_fixed_x2(self, plot: Scatter, slope: float) -> None:
        left, right, bottom, top = plot.box
        heights = self.long.fitted - slope * self.x1
        for height in heights.tolist():
            plot.line(height, slope, width=1.5, opacity=0.7)
        # Only the outer lines are named: on a phone, more names would stray to the wrong lines.
        x = right - 0.1 * (right - left)
        outer: dict[int, marks.Side] = {
            int(heights.argmin()): "below",
            int(heights.argmax()): "above",
        }
        for row, side in outer.items() if self.slopes[1] else ():
            if bottom < (y := heights[row] + slope * x) < top:
                text = f"x₂ = {format_number(self.x2[row], 2)}"
                plot.marks.append(marks.label((x, y), text, "fit", side, optional=True))

    def draw_added(self) -> Drawing:
        line = self.plotted
        plot = Scatter(self, self.across, line.y, Box(-3, 3, -7.5, 7.5), "added")
        plot.fitted_line(line.coefficients)
        plot.gaps(line.fitted, sizes=True)
        plot.points(None)
        # Raising one y also raises what is taken out of it, so the point keeps only this share.
        shares = (1 - self.control.leverage).tolist()
        for handle, share in zip(plot.handles, shares, strict=True):
            handle.move = partial(_raised, self.y, handle.row, handle.values[0], share)
        plot.handles = [handle for handle in plot.handles if shares[handle.row] > 1e-6]
        drawing = plot.drawing(line_in_words(line))
        drawing.axis_labels = (
            "x₁ with x₂ taken out" if self.clean_x else "x₁, centred",
            "y with x₂ taken out" if self.clean_y else "y, centred",
        )
        return drawing

    def draw_vector(self) -> Drawing:
        cleaned = [self.across, self.control.residuals] if self.shows("added") else []
        space = Pair(self, self.long.fitted, also=cleaned)
        if cleaned and self.look_along and length(space.second):
            return self._seen_along_x2(space)
        if self.shows("short"):
            return self._seen_from_above(space)
        space.plane()
        if self.shows("recipe"):
            space.amounts(self.slopes[0])
        if cleaned:
            self._what_is_left(space)
        space.columns()
        space.response()
        if self.shows("recipe"):
            space.raiser(1)
        return space.drawing(self._in_words())

    def _seen_from_above(self, space: Pair) -> Drawing:
        """Both slopes are settled in the floor, whose right angles look right only from here."""
        space.aim(DEPTH, [space.first, space.second, space.foot, space.y])
        space.plane()
        if self.short.rank == 2:
            self._short_fit(space)
        space.arrow(space.foot, "ŷ", "fit")
        space.columns()
        space.slide(space.foot, space.first, space.second)
        space.keep = [1.15 * space.foot, 1.3 * space.first, -0.6 * space.first, space.second]
        space.keep += [-0.28 * space.reach * DEPTH, 0.9 * space.reach * DEPTH]
        return space.drawing(self._in_words(), elevation=90)

    def _short_fit(self, space: Pair) -> None:
        x1 = space.first
        short, shadow = self.short_slope * x1, self.delta * x1
        end = x1 * (0.55 * space.reach / (length(x1) or 1))
        space.marks += [
            marks.line([-end, end], "other", 7, opacity=0.18),
            marks.line([space.foot, short], "other", 1.5, dashed=True),
            marks.line([space.second, shadow], "accent", 1.5),
            marks.line([ORIGIN, shadow], "accent", 10, opacity=0.4),
        ]
        space.right_angle(short, short - x1, space.foot, "other")
        space.marks += [
            marks.dots([short], "other", 15, hollow=True),
            marks.label(short, "short fit", "other", "left", optional=True),
            marks.label(shadow / 2, "$δx₁$", "accent", "left", optional=True),
        ]

    def _what_is_left(self, space: Pair) -> None:
        x1, y = space.at(self.across, self.control.residuals)
        if size := length(space.second):
            end = space.second * (space.reach / size)
            space.marks.append(marks.line([-0.3 * end, end], "column", 7, opacity=0.14))
        if self.clean_x:
            space.marks.append(marks.line([space.first, x1], "muted", 1))
            space.arrow(x1, "x̃₁", "column", 3, dashed=True)
        if self.clean_y:
            space.marks.append(marks.line([space.y, y], "muted", 1))
            space.arrow(y, "ỹ", "ink", 3, dashed=True)

    def _seen_along_x2(self, space: Pair) -> Drawing:
        x1, y, foot = space.at(self.across, self.control.residuals, self.plotted.fitted)
        space.plane()
        space.keep = [1.3 * x1, 1.1 * y, 1.4 * foot, -0.2 * y]
        space.arrow(space.second, "x₂", "column", 3)
        space.arrow(x1, "x̃₁", "column", 3, dashed=True)
        space.projection(y, foot, ("ỹ", "b₁x̃₁", "e"))
        space.lift(y, foot)
        drawing = space.drawing(f"Seen along x₂. {line_in_words(self.plotted)}")
        turn = math.degrees(math.atan2(space.second[1], space.second[0])) - 90
        drawing.cameras = {**(drawing.cameras or {}), "home": (turn, 0)}
        return drawing

    def draw_causes(self) -> Drawing:
        through = self.story == "mediator"
        link = self.delta if through else fit(self.long.X[:, ::2], self.x1).coefficients[1]
        return causal_triangle(
            ("coffee, x₁", "study, x₂", "mark, y"), [*self.slopes, link], through
        )

    def _in_words(self) -> str:
        alone, together = format_number(self.short_slope), format_number(self.slopes[0])
        return f"The slope of x₁ is {alone} alone, and {together} with x₂ in the model."

    def readouts(self) -> Mapping[str, Readout]:
        b1, b2 = self.slopes
        short, whole = self.short_slope, self.long.rank == 3
        found: dict[str, Readout] = {
            "alone": _equation(self.short, "other"),
            "together": _equation(self.long, "fit"),
            "short": Number(short, why=LEVEL),
            "b0": Number(self.long.coefficients[0] if whole else math.nan, why=ALIKE),
            "b1": Number(b1, why=ALIKE),
            "b2": Number(b2, why=ALIKE),
            "b2-term": Number(b2, signed=True, why=ALIKE),
            "rss": self.long.rss,
        }
        if self.shows("gap"):
            factor = format_number(self.delta)
            found["delta"] = Number(self.delta, why=LEVEL)
            found["delta-factor"] = f"({factor})" if self.delta < 0 else factor
            found["angle"] = degrees_between(
                centred(self.x1), centred(self.x2), "a predictor does not vary"
            )
        if self.shows("added"):
            found["plot-slope"] = Number(self.plotted.coefficients[1], why=ALIKE)
            found["plot-rss"] = Number(self.plotted.rss, scale=1e-12 * self.long.total_ss)
            found["overlap"] = dot(self.across, self.plotted.y)
            found["left-over"] = dot(self.across, self.across)
        if self.shows("effect"):
            through = self.story == "mediator"
            found["verdict"] = f"The {'short' if through else 'long'} slope estimates it"
            found["effect"] = Number(short if through else b1, why=ALIKE)
        return found

    def table(self) -> Sequence[Column]:
        columns = [
            Column("x1", "x₁", self.x1, "column"),
            Column("x2", "x₂", self.x2, "column"),
            Column("y", "y", self.y),
            Column("fitted", "ŷ", self.long.fitted, "fit"),
            Column("residual", "e", self.long.residuals, "residual"),
        ]
        if self.shows("added"):
            columns.append(Column("plot-residual", "plot's e", self.plotted.residuals, "residual"))
        return columns

    def notice(self) -> str:
        return pair_notice(self.long)


def _equation(model: Fit, tone: Tone) -> Formula:
    if model.rank < model.p:
        return Formula('"no single answer"')
    intercept, *slopes = model.coefficients.tolist()
    parts = [*spans("ŷ = "), Span(format_number(intercept), tone)]
    for slope, symbol in zip(slopes, ("x₁", "x₂"), strict=False):
        parts += [Span(f" {format_signed(slope)} ", tone), *spans(symbol)]
    return Formula(parts)


def _raised(y: Array, row: int, start: float, share: float, height: float) -> Changes:
    return {"y": with_item(y, row, y[row] + (height - start) / share)}
