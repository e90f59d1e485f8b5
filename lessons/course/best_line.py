"""Which line is best? The one whose squared gaps have the least total."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property, partial

import numpy as np
import param

from regression_geometry.geometry import (
    Candidate,
    Fit,
    candidate,
    centroid,
    covariance,
    design,
    dot,
    fit,
    rss_at,
)
from regression_geometry.lessons import marks
from regression_geometry.lessons.formula import Span, Tone
from regression_geometry.lessons.handles import Changes, Handle, step_for
from regression_geometry.lessons.kit.bowl import Bowl
from regression_geometry.lessons.kit.data_sets import FIVE_POINTS
from regression_geometry.lessons.kit.scatter import Scatter, box_around
from regression_geometry.lessons.kit.statements import (
    line_columns,
    line_in_words,
    line_readouts,
)
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.numbers import format_number, format_signed
from regression_geometry.lessons.readouts import Bar, Column, Formula, Number, Readout
from regression_geometry.lessons.refusal import Refusal
from regression_geometry.lessons.state import Vector
from regression_geometry.lessons.steps import Button, Step, Task
from regression_geometry.lessons.views import Box, Card, Drawing, Plot

FEWEST, MOST = 2, 12
BOX, BOWL_BOX = Box(-1, 5, -2, 12), Box(-5, 7, -1, 4.5)
TALL_BOX = BOX._replace(top=14)
TARGET = (2, 2)
EDITING = ("add", "remove", "usual")
_MOST_TERMS = 5
_RINGS = 5
_NEAR_MISS_PIXELS = 30


class BestLine(Lesson):
    slug = "best-line"

    x = Vector(FIVE_POINTS["x"], length=(FEWEST, MOST))
    y = Vector(FIVE_POINTS["y"], length=(FEWEST, MOST))
    own = Vector((3, 0), doc="The intercept and slope of the student's own line.")
    reveal = param.Boolean(False, label="Show the best line")

    views = {
        "own": Plot(caption="Your line: [intercept {own-intercept}, slope {own-slope}](candidate)"),
        "data": Plot(
            caption="[Intercept {intercept}, slope {ratio}](fit) · sum of squares [{rss}](residual)"
        ),
        "bowl": Plot(
            "Coefficient space",
            "a point per line",
            "intercept",
            "slope",
            "Lines on the same ring have the same [sum of squares](residual).",
        ),
    }
    cards = {
        "score": Card(
            "Your sum of squares",
            ["$[{own-rss}](candidate) = {square-terms}$", "{score-bar}"],
            "smaller is better; terms rounded",
        ),
        "balance": Card(
            "Your gaps, added up",
            ["$[{gap-sum}](candidate) = {gap-terms}$", "Sum of squares $[{own-rss}](candidate)$"],
            "+ above, − below; terms rounded",
        ),
        "formula": Card(
            "The best line, by formula",
            [
                "$slope = cov / var = {covariance} / {variance} = [{ratio}](fit)$",
                "$intercept = [{mean-y}](other) − [{slope-factor}](fit) × "
                "[{mean-x-factor}](other) = [{intercept}](fit)$",
            ],
        ),
        "zeros": Card(
            "The residuals balance",
            ["Their total: $Σe = {sum-e}$", "Each times its $x$: $Σ x e = {sum-xe}$"],
            "always true with an intercept",
        ),
    }
    buttons = {
        "add": Button("Add a point", lambda lesson: lesson.with_spare_point()),
        "remove": Button("Remove a point", lambda lesson: lesson.without(len(lesson.x) - 1)),
        "usual": Button("Starting data", FIVE_POINTS),
    }
    steps = (
        Step("play", ("own",), ("score",), ("reveal", "add", "remove")),
        Step(
            "balanced",
            ("own",),
            ("balance",),
            show=("bars",),
            handles=("end-*",),
            edits=("own",),
            task=Task(
                lambda lesson: abs(lesson.mine.gap.sum()) <= 0.5 and lesson.mine.rss >= 40,
                {"own": (5, 0)},
            ),
        ),
        Step("squares", ("own",), ("score", "balance"), start={"own": (5, 0)}),
        Step(
            "least",
            ("own",),
            ("score",),
            handles=("end-*",),
            edits=("own",),
            task=Task(lambda lesson: lesson.is_near_best(), {"own": (1, 2)}),
        ),
        Step("bowl", ("own", "bowl"), ("score",), show=("best",), start={}),
        Step("formula", ("data", "bowl"), ("formula", "zeros"), start={}),
        Step(
            "raise",
            ("data",),
            ("formula",),
            show=("target",),
            edits=("y",),
            task=Task(lambda lesson: lesson.is_on_target(), {"y": (2, 0, 12, 8, 8)}),
        ),
        Step("points", ("data", "bowl"), ("formula", "zeros"), EDITING),
        Step("limits", ("data",), ("formula", "zeros"), EDITING),
    )
    cover = "own"

    @cached_property
    def line(self) -> Fit:
        return fit(design(self.x), self.y)

    @cached_property
    def mine(self) -> Candidate:
        return candidate(self.line, self.own)

    def check(self) -> None:
        if len(self.x) != len(self.y):
            raise Refusal("x and y must hold the same number of values.")

    def is_near_best(self) -> bool:
        return self.mine.excess <= 0.5

    def points_moved(self) -> int:
        return sum(abs(a - b) > 0.15 for a, b in zip(self.y, FIVE_POINTS["y"], strict=False))

    def is_on_target(self) -> bool:
        return self.points_moved() == 1 and bool(
            (np.abs(self.line.coefficients - TARGET) <= 0.065).all()
        )

    def with_point(self, x: float, y: float) -> Changes:
        if len(self.x) == MOST:
            raise Refusal(f"This lesson has room for {MOST} points. Remove one first.")
        left, right, bottom, top = box_around(self.x, self.y, BOX)
        x, y = _rounded(x, right - left), _rounded(y, top - bottom)
        return {"x": [*self.x.tolist(), x], "y": [*self.y.tolist(), y]}

    def with_spare_point(self) -> Changes:
        """One more point, in the middle of the widest space between the others."""
        left, right, _, _ = box_around(self.x, self.y, BOX)
        xs = np.sort(self.x) if self.line.rank == 2 else np.array([left, self.x[0], right])
        widest = int(np.diff(xs).argmax())
        return self.with_point(xs[widest : widest + 2].mean(), self.y.mean())

    def without(self, row: int) -> Changes:
        if len(self.x) == FEWEST:
            raise Refusal("A line needs two points, so these two stay.")
        return {"x": np.delete(self.x, row), "y": np.delete(self.y, row)}

    def draw_own(self) -> Drawing:
        intercept, slope = self.own.tolist()
        ends = _ends_in(box_around(self.x, self.y, BOX))
        heights = [intercept + slope * end for end in ends]
        # In a wide plot, the taller box keeps the last square from turning onto its neighbour.
        least = BOX if self.shows("bowl") else TALL_BOX
        plot = Scatter(self, self.x, self.y, box_around(self.x, [*self.y, *heights], least), "own")
        if self._shows_best():
            plot.fitted_line(self.line.coefficients, "best line")
        plot.line(intercept, slope, "candidate", name="your line")
        squares = not self.shows("bars")
        plot.gaps(self.mine.fitted, "candidate", feet=None, squares=squares, sizes=True)
        self._add_line_handles(plot)
        return self._with_points(
            plot,
            f"Your line has intercept {format_number(intercept)} and slope {format_number(slope)}."
            f" Its squared gaps total {format_number(self.mine.rss)}.",
        )

    def draw_data(self) -> Drawing:
        line = self.line
        plot = Scatter(self, self.x, self.y, TALL_BOX if self.shows("target") else BOX)
        if self.shows("target"):
            plot.line(*TARGET, "muted", 2, dashed=True)
            start = np.array([FIVE_POINTS["x"], FIVE_POINTS["y"]]).T
            plot.marks.append(marks.dots(start, "muted", 9, hollow=True))
        plot.fitted_line(line.coefficients)
        plot.gaps(line.fitted, feet=None, squares=not self.shows("target"), sizes=True)
        plot.centroid()
        return self._with_points(plot, line_in_words(line))

    def draw_bowl(self) -> Drawing:
        line, best = self.line, self.line.basic_coefficients
        spots = np.array([best, self.own] if self.shows("own") else [best])
        bowl = Bowl(self, line, box_around(spots[:, 0], spots[:, 1], BOWL_BOX))
        bowl.contours(self.steady("levels", lambda: _round_levels(line, bowl.box)))
        if line.rank == 2:
            bowl.point(best, "best line")
        else:
            bowl.valley("equally good lines")
        if self.shows("own"):
            bowl.ring(self.mine.rss)
            bowl.point(self.own, "your line", "candidate")
            bowl.handle(
                "coefficients",
                "Your line, intercept and slope",
                self.own.tolist(),
                lambda intercept, slope: {"own": (intercept, slope)},
                magnets=best[:, None].tolist(),
            )
        return bowl.drawing(f"Rings of equal sum of squares. {line_in_words(line)}")

    def _shows_best(self) -> bool:
        if self.step.key == "least":
            return self.is_near_best()
        return self.shows("best") or self.reveal

    def _add_line_handles(self, plot: Scatter) -> None:
        """Two handles on the student's line. Each turns it about the other."""
        intercept, slope = self.own.tolist()
        ends = _ends_in(plot.box)

        def turned(moved: float, pivot: float, height: float) -> Changes:
            level = intercept + slope * pivot
            tilt = (height - level) / (moved - pivot)
            return {"own": (round(level - tilt * pivot, 12), round(tilt, 12))}

        for index, (moved, pivot) in enumerate((ends, ends[::-1])):
            plot.handles.append(
                Handle(
                    f"end-{index}",
                    f"Your line, height at x = {format_number(moved)}",
                    values=(intercept + slope * moved,),
                    along=((0.0, 1.0),),
                    move=partial(turned, moved, pivot),
                    origin=(moved, 0.0),
                    tone="candidate",
                    steps=(step_for(plot.box.top - plot.box.bottom),),
                    limits=(plot.box[2:],),
                )
            )

    def _with_points(self, plot: Scatter, description: str) -> Drawing:
        if "add" not in self.step.controls:
            plot.points()
            return plot.drawing(description)
        plot.points(remove=self.without)
        drawing = plot.drawing(description)
        spots = np.array([handle.position() for handle in plot.handles])

        def tap(at: Sequence[float], scale: Sequence[float]) -> Changes:
            # A tap just beside a handle was meant for that handle.
            missed = np.hypot(*((spots - at) * scale).T).min() < _NEAR_MISS_PIXELS
            return {} if missed else self.with_point(*at)

        drawing.tap = tap
        return drawing

    def readouts(self) -> Mapping[str, Readout]:
        values = line_readouts(self.line)
        values |= self._own_readouts() if self.shows("own") else self._formula_readouts()
        if self.shows("target"):
            values["moved"] = self.points_moved()
        return values

    def _own_readouts(self) -> dict[str, Readout]:
        mine, gaps = self.mine, self.mine.gap.tolist()
        parts: list[tuple[str, float, Tone]] = [("", gap * gap, "candidate") for gap in gaps]
        if self._shows_best():
            parts = [("least", self.line.rss, "residual"), ("extra", mine.excess, "candidate")]
        return {
            "own-intercept": self.own[0],
            "own-slope": self.own[1],
            "own-rss": mine.rss,
            "gap-sum": mine.dots[0],
            "gap-terms": _sum_of(gaps),
            "square-terms": _sum_of([gap * gap for gap in gaps]),
            "score-bar": Bar(parts),
        }

    def _formula_readouts(self) -> dict[str, Readout]:
        e, slope = self.line.residuals, self.line.coefficients[1]
        mean_x, mean_y = centroid(self.x, self.y)
        scale = float(np.abs(self.y).sum() * (1 + np.abs(self.x).max()))
        values: dict[str, Readout] = {
            "covariance": covariance(self.x, self.y),
            "variance": covariance(self.x, self.x),
            "ratio": Number(slope, why="x does not vary"),
            "slope-factor": _factor(slope),
            "mean-x-factor": _factor(mean_x),
            "mean-y": mean_y,
            "sum-e": Number(e.sum(), scale=scale),
            "sum-xe": Number(dot(self.x, e), scale=scale),
        }
        if self.line.rank < 2:
            values["intercept"] = Number(math.nan, why="x does not vary")
        return values

    def table(self) -> Sequence[Column]:
        columns = line_columns(self.x, self.y, self.line)
        if self.shows("own"):
            return [*columns[:2], Column("gap", "g", self.mine.gap, "candidate")]
        return columns[:4]

    def notice(self) -> str:
        if self.line.rank < 2:
            return "Every x is the same, so no slope is best: all lines through the centroid tie."
        if self.line.n == FEWEST:
            return "A line can pass through any two points, so a perfect fit says nothing here."
        if self.line.rss == 0:
            return "The points lie on one line, so the best line leaves no gaps at all."
        return ""


def _ends_in(box: Box) -> tuple[float, float]:
    inset = (box.right - box.left) / 12
    return box.left + inset, box.right - inset


def _rounded(value: float, span: float) -> float:
    return round(float(value), -round(math.log10(step_for(span))))


def _round_levels(line: Fit, box: Box) -> list[float]:
    """The first few of 1, 2, 5, 10, … that lie above the bottom of the bowl and show in `box`."""
    corners = [(intercept, slope) for intercept in box[:2] for slope in box[2:]]
    lowest = max(line.rss, float(rss_at(line, corners).max()) / 200) or 1.0
    power = math.floor(math.log10(lowest))
    levels = [digit * 10.0 ** (power + more) for more in range(3) for digit in (1, 2, 5)]
    return [level for level in levels if level > lowest][:_RINGS]


def _sum_of(terms: Sequence[float]) -> Formula:
    """The terms written out, each tied to its point; the first few, if there are many."""
    shown = terms if len(terms) <= _MOST_TERMS else terms[: _MOST_TERMS - 1]
    if max(map(abs, terms)) >= 1:
        shown = [round(term, 2) for term in shown]
    parts = [
        Span(f" {format_signed(term)}" if row else format_number(term), "", row)
        for row, term in enumerate(shown)
    ]
    return Formula(parts if len(shown) == len(terms) else [*parts, Span(" + …")])


def _factor(value: float) -> str:
    return f"({format_number(value)})" if value < 0 else format_number(value)
