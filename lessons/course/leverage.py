"""Which point controls the line? Leverage is the chance to pull, and influence the pull."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial

import numpy as np
import param

from regression_geometry.geometry import Array, Fit, case_scene, design, fit
from regression_geometry.lessons import marks
from regression_geometry.lessons.handles import Changes
from regression_geometry.lessons.kit.angles import arc, length
from regression_geometry.lessons.kit.data_sets import FAR_POINT
from regression_geometry.lessons.kit.matrix_grid import matrix_grid
from regression_geometry.lessons.kit.scatter import Scatter, subscript
from regression_geometry.lessons.kit.space import ACROSS, ORIGIN, UP, Space
from regression_geometry.lessons.kit.statements import (
    degrees_between,
    line_columns,
    line_in_words,
    line_readouts,
    products,
)
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.numbers import format_number
from regression_geometry.lessons.readouts import Column, Formula, Number, Readout
from regression_geometry.lessons.refusal import Refusal
from regression_geometry.lessons.state import Vector
from regression_geometry.lessons.steps import Button, Step, Task
from regression_geometry.lessons.views import Box, Card, Drawing, Plot, Stage

START = fit(design(FAR_POINT["x"]), FAR_POINT["y"])
ROWS, FAR = range(START.n), START.n - 1
IDENTITY = np.eye(START.n)
BOX = Box(-1, 11, -3, 13)
GRID, CASE = ("data", "hat"), ("data", "case")
_QUARTER = np.linspace(0, np.pi / 2, 25)[:, None]
_QUARTER_CIRCLE = np.cos(_QUARTER) * ACROSS + np.sin(_QUARTER) * UP


def _far_point_task(
    key: str, views: Sequence[str], card: str, edits: Sequence[str], task: Task, *show: str
) -> Step:
    show = ("far-only", *show)
    return Step(key, views, (card,), show=show, handles=(f"point-{FAR}",), edits=edits, task=task)


class Leverage(Lesson):
    slug = "leverage"

    x = Vector(FAR_POINT["x"])
    y = Vector(FAR_POINT["y"])
    watched: param.Selector[int] = param.Selector(
        default=FAR, objects={f"Point {row + 1}": row for row in ROWS}, label="Watch"
    )
    sideways = param.Boolean(False, label="Let the points move sideways")

    views = {
        "data": Plot(
            caption="{n} points · $ŷ = [{intercept} {slope}](fit) x$ · "
            "squared residuals total $[{rss}](residual)$"
        ),
        "hat": Plot(
            "Hat matrix",
            "a weight per pair of points",
            "weight on",
            "in the fit",
            "The framed diagonal of $H$ holds the [leverages](column).",
            named_ticks="xy",
        ),
        "rest": Plot(
            "Residual maker",
            "I − H",
            "weight on",
            "in the residual",
            "The framed diagonal of $I − H$ holds $1 − [h](column)$.",
            named_ticks="xy",
        ),
        "case": Stage(
            subtitle="a nudge and its shadow",
            caption="The flat slice of ℝ⁵ through $u$ and $Hu$. Three dimensions are hidden.",
            cameras={},
        ),
    }
    cards = {
        "hold": Card(
            "Leverage and residual",
            [
                "Point {point} has leverage $[h = {h}](column)$",
                "Its residual is $e = [{e}](residual)$",
            ],
            "of the watched point",
        ),
        "point": Card(
            "Leverage, residual and influence",
            [
                "Point {point}: $[h = {h}](column)\u2003e = [{e}](residual)$",
                "Cook's distance $[D = {cook}](other)$",
            ],
            "of the watched point",
        ),
        "slopes": Card(
            "The slope",
            [
                "With every point: $[{slope-with}](fit)$",
                "Without point {point}: $[{slope-without}](other)$",
            ],
            "with and without it",
        ),
        "pull": Card(
            "The fit follows by the share $h$",
            [
                "$ŷ₅ = [{own-fit}](fit)$",
                "$Δŷ₅ = [h₅](column) Δy₅\u2003[{fit-change}](fit) = [{h}](column)({y-change})$",
            ],
            "always true; Δ is the change",
        ),
        "row": Card(
            "One row of $ŷ = Hy$",
            ["${row-symbol} = [{own-fit}](fit)$, from these weights and heights:", "${row-terms}$"],
            "always true; terms rounded",
        ),
        "trace": Card(
            "The leverages share a fixed total",
            ["$Σ[h](column) = [{trace}](column)$", "One for each coefficient that the data fix"],
        ),
        "twice": Card(
            "Symmetric and idempotent",
            [
                "Largest entry of $HH − H$: ${twice-gap}$",
                "Largest entry of $Hᵀ − H$: ${mirror-gap}$",
            ],
        ),
        "split": Card(
            "What each matrix keeps",
            [
                "$e₅ = [{e}](residual)\u2003‖e‖ = ‖(I − H) y‖ = [{e-length}](residual)$",
                "The shadow of $e$: $‖He‖ = {e-shadow}$",
            ],
        ),
        "angle": Card(
            "Leverage is an angle",
            ["Point {point}: $[h = {h}](column)$", "$[h](column) = cos² θ\u2003θ = {angle}$"],
        ),
        "cook": Card(
            "Cook's distance",
            [
                "$[D](other) = e²/(p s²) × [h](column)/(1 − [h](column))²$",
                "$[{cook}](other) = [{miss}](residual) × [{reach}](column)$",
            ],
            "a definition; here p = 2",
        ),
    }
    buttons = {
        "usual": Button("Starting data", FAR_POINT),
        "project": Button("Project again", lambda lesson: {"y": lesson.line.fitted}),
        "residuals": Button("Keep only $e$", lambda lesson: {"y": lesson.line.residuals}),
    }
    steps = (
        Step("play", ("data",), ("hold", "slopes"), ("watched", "usual"), ("without", "posts")),
        _far_point_task(
            "pull",
            ("data",),
            "pull",
            ("y",),
            Task(lambda lesson: abs(lesson.line.fitted[FAR] - 0.8) <= 0.3, {"y": (2, 1, 2, 5, 0)}),
            "ghost",
        ),
        Step("hat", GRID, ("row", "trace"), ("sideways", "watched")),
        Step("again", GRID, ("twice",), ("project", "usual"), start={}),
        Step("rest", ("data", "rest"), ("split",), ("residuals", "usual"), start={}),
        Step("angle", CASE, ("angle", "trace"), ("watched",), start={"watched": 0}),
        _far_point_task(
            "tame",
            CASE,
            "angle",
            ("x", "y"),
            Task(lambda lesson: lesson.line.leverage[FAR] <= 0.21, {"x": (0, 1, 2, 3, 1.5)}),
        ),
        Step("influence", ("data",), ("cook", "slopes"), ("watched",), ("without",), start={}),
        _far_point_task(
            "hide",
            ("data",),
            "point",
            ("y",),
            Task(lambda lesson: lesson.hides_its_influence(), {"y": (2, 1, 2, 5, 5)}),
            "without",
        ),
        Step("limits", ("data",), ("point", "slopes"), ("watched", "usual"), ("without", "posts")),
    )

    @cached_property
    def line(self) -> Fit:
        return fit(design(self.x), self.y)

    @cached_property
    def hat(self) -> Array:
        return self.line.hat_matrix

    @cached_property
    def line_without(self) -> list[float]:
        """The intercept and slope without the watched point."""
        found: list[float] = self.line.leave_one_out_coefficients[self.watched].tolist()
        return found

    def hides_its_influence(self) -> bool:
        return bool(self.line.cooks_distance[FAR] > 1 and abs(self.line.residuals[FAR]) < 0.5)

    def check(self) -> None:
        if self.shows("far-only") and (
            (self.x[:FAR] != START.X[:FAR, 1]).any() or (self.y[:FAR] != START.y[:FAR]).any()
        ):
            raise Refusal(f"Only point {FAR + 1} moves in this step.")

    def draw_data(self) -> Drawing:
        line, row = self.line, self.watched
        plot = Scatter(self, self.x, self.y, BOX)
        if self.shows("ghost"):
            plot.line(START.coefficients[0], START.coefficients[1], "muted", 1.5, dashed=True)
            plot.marks.append(marks.dots([(self.x[FAR], START.y[FAR])], "muted", 9, hollow=True))
        intercept, slope = self.line_without if self.shows("without") else (np.nan, np.nan)
        if slope == slope:
            # Wider than the fitted line, so that it still shows where the two coincide.
            name = f"without point {row + 1}"
            plot.line(intercept, slope, "other", 5.5, dashed=True, opacity=0.6, name=name)
        plot.fitted_line(line.coefficients)
        if self.shows("posts"):
            plot.leverages(line.leverage, height=0.16, only=row)
        plot.gaps(line.fitted)
        plot.points(None if "sideways" in self.step.controls and not self.sideways else "x")
        for number, (x, y, foot) in enumerate(zip(self.x, self.y, line.fitted, strict=True), 1):
            plot.marks.append(
                marks.label((x, y), str(number), "ink", "below" if y < foot else "above")
            )
        if "watched" in self.step.controls:
            plot.marks.append(marks.dots([(self.x[row], self.y[row])], "other", 44, opacity=0.2))
            for handle in plot.handles:
                handle.move = partial(_watching, handle.row, handle.move)
        return plot.drawing(line_in_words(line))

    def draw_hat(self) -> Drawing:
        leverages = ", ".join(format_number(h, 2) for h in self.line.leverage.tolist())
        return matrix_grid(
            self.hat,
            _names("ŷ"),
            _names("y"),
            f"The hat matrix, 5 by 5. Its diagonal holds the leverages: {leverages}.",
            outlined=[(row, row) for row in ROWS],
        )

    def draw_rest(self) -> Drawing:
        rest = IDENTITY - self.hat
        diagonal = ", ".join(format_number(1 - h, 2) for h in self.line.leverage.tolist())
        return matrix_grid(
            rest,
            _names("e"),
            _names("y"),
            f"The matrix I minus H, 5 by 5. Its diagonal holds {diagonal}.",
            tones=("residual", "muted"),
            outlined=[(row, row) for row in ROWS],
        )

    def draw_case(self) -> Drawing:
        row = self.watched
        space = Space(self, lambda _: case_scene(self.line, row), "case")
        nudge, shadow = space.at(IDENTITY[row], self.hat[row])
        space.aim(ACROSS, [1.15 * ACROSS, 1.08 * UP, -0.15 * (ACROSS + UP)])
        space.marks += [
            marks.line(_QUARTER_CIRCLE, "muted", 1, dashed=True),
            marks.line([-0.15 * ACROSS, 1.15 * ACROSS], "fit", 9, opacity=0.18),
        ]
        space.arrow(nudge, "u", "ink")
        space.arrow(shadow, "", "fit")
        space.arrow(nudge, "", "residual", 2.5, start=shadow)
        space.right_angle(shadow, ORIGIN, nudge)
        if self.line.leverage[row] < 1:
            space.marks += arc(ORIGIN, shadow, nudge, 0.55 * length(shadow), "ink", "$θ$")
        space.marks += [
            marks.label(shadow, "$Hu$", "fit", "below"),
            marks.label(0.1 * ACROSS, "every possible fit", "fit", "below", optional=True),
        ]
        return space.drawing(
            f"A nudge of length 1 to point {row + 1} casts a shadow of length "
            f"{format_number(length(shadow))} on the plane of fits. Its square is the leverage."
        )

    def readouts(self) -> Mapping[str, Readout]:
        line, row = self.line, self.watched
        values: dict[str, Readout] = {
            **line_readouts(line),
            "point": row + 1,
            "h": line.leverage[row],
            "e": line.residuals[row],
            "own-fit": line.fitted[row],
            "trace": line.leverage.sum(),
            "cook": self._cooks_distances[row],
        }
        if self.shows("slopes"):
            why = "the other points all have the same x"
            values["slope-with"] = Number(line.coefficients[1], why="x does not vary")
            values["slope-without"] = Number(self.line_without[1], scale=1e-3, why=why)
        if self.shows("pull"):
            values["y-change"] = self.y[FAR] - START.y[FAR]
            values["fit-change"] = Number(line.fitted[FAR] - START.fitted[FAR], scale=1)
        if self.shows("row"):
            weights = [round(weight, 2) + 0.0 for weight in self.hat[row].tolist()]
            values["row-symbol"] = Formula(f"ŷ{subscript(row + 1)}")
            values["row-terms"] = products(weights, self.y.tolist(), "ink")
        if self.shows("twice"):
            values["twice-gap"] = Number(np.abs(self.hat @ self.hat - self.hat).max(), scale=1)
            values["mirror-gap"] = Number(np.abs(self.hat.T - self.hat).max(), scale=1)
        if self.shows("split"):
            values["e-length"] = length(line.residuals)
            values["e-shadow"] = Number(length(line.project(line.residuals)), scale=length(self.y))
        if self.shows("angle"):
            values["angle"] = degrees_between(IDENTITY[row], self.hat[row], "the shadow is zero")
        return values | (self._cook_factors() if self.shows("cook") else {})

    @cached_property
    def _cooks_distances(self) -> list[Number]:
        reason = partial(self.line.why_undefined, "cooks_distance")
        return [
            Number(distance, why=None if distance == distance else reason(row))
            for row, distance in enumerate(self.line.cooks_distance.tolist())
        ]

    def _cook_factors(self) -> dict[str, Readout]:
        line, cook = self.line, self._cooks_distances[self.watched]
        if cook.why:
            return {"miss": cook, "reach": cook}
        h, e = line.leverage[self.watched], line.residuals[self.watched]
        return {"miss": (e / line.sigma) ** 2 / line.rank, "reach": h / (1 - h) ** 2}

    def table(self) -> Sequence[Column]:
        *columns, leverage = line_columns(self.x, self.y, self.line)
        cook = Column("cook", "D", self._cooks_distances, "other")
        return [*columns, leverage._replace(tone="column"), cook]

    def notice(self) -> str:
        line = self.line
        if line.rank < 2:
            return "Every x is the same, so there is no slope, and the leverages total 1, not 2."
        if line.leverage.max() == 1:
            return (
                f"Point {line.leverage.argmax() + 1} alone has a different x, so its leverage is "
                "1: the line must pass through it, and without it there is no slope."
            )
        if line.rss == 0:
            return "The points lie on the line, so e = 0 and Cook's distance is undefined."
        return ""


def _watching(row: int, move: Callable[..., Changes], *values: float) -> Changes:
    """Moving a point also makes it the watched one."""
    return move(*values) | {"watched": row}


def _names(letter: str) -> list[str]:
    return [letter + subscript(row + 1) for row in ROWS]
