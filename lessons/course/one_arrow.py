"""How can three points be one arrow? Give each observation an axis of its own."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property, partial

import numpy as np
import param

from regression_geometry.geometry import Array, Candidate, Fit, Scene, candidate, fit, rss_at
from regression_geometry.lessons import marks
from regression_geometry.lessons.formula import Span, Tone
from regression_geometry.lessons.handles import Changes, Handle, step_for
from regression_geometry.lessons.kit.angles import length
from regression_geometry.lessons.kit.data_sets import THREE_POINTS
from regression_geometry.lessons.kit.scatter import Scatter, box_around
from regression_geometry.lessons.kit.space import ORIGIN, Space
from regression_geometry.lessons.kit.statements import degrees_between
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.numbers import format_number
from regression_geometry.lessons.readouts import Bar, Column, Formula, Readout
from regression_geometry.lessons.state import Vector, with_item
from regression_geometry.lessons.steps import Step, Task
from regression_geometry.lessons.views import Box, Card, Drawing, Plot, Stage

ONES, AXES = np.ones(3), np.eye(3)
OBSERVATIONS = Scene(AXES)
TARGET = np.array([2.0, 5.0, 6.0])
BOX = Box(-2.5, 5, -1, 9)
BOTH = ("data", "vector")
_ELEVATION = 14.0
# From here the line of constants is parallel to the screen, so right angles with it look right.
_HOME = (45 - math.degrees(math.asin(math.tan(math.radians(_ELEVATION)) / 2**0.5)), _ELEVATION)
# The edges of a box that do not lie on an axis, as corners of the unit cube.
_EDGES = np.array(
    [(axis, axis + other) for axis in AXES for other in AXES if not axis @ other]
    + [(ONES - axis, ONES) for axis in AXES]
)


class OneArrow(Lesson):
    slug = "one-arrow"

    x = Vector(THREE_POINTS["x"])
    y = Vector(THREE_POINTS["y"])
    c = param.Number(5.0, label="Your constant, $c$")

    views = {
        "data": Plot(),
        "vector": Stage(
            caption="All of ℝ³, an axis for each of the {n} observations. Nothing is hidden.",
            cameras={"home": "Home", "above": "From above", "triangle": "Face the triangle"},
            mirrored=False,
        ),
        "curve": Plot(
            "Coefficient space",
            "a point per fit",
            "constant c",
            "sum of squares",
            "With one number to choose, the bowl is a curve.",
        ),
    }
    cards = {
        "heights": Card(
            "Three heights, one arrow",
            ["$y = (y₁, y₂, y₃) = {y-list}$", "Its length is $‖y‖ = {y-length}$"],
        ),
        "variables": Card("An arrow for each variable", ["$x = {x-list}$", "$y = {y-list}$"]),
        "distance": Card(
            "Sum of squares = distance²",
            [
                "$Σ(yᵢ − [c](candidate))² = {square-terms} = [{own-rss}](candidate)$",
                "$‖g‖² = [{distance}](candidate)² = [{own-rss}](candidate)$",
            ],
            "always true; terms rounded",
        ),
        "constant": Card(
            "Your constant",
            ["$[c = {c}](candidate)$", "Angle of $g$ with $𝟏$: ${gap-angle}$"],
            "a flat line's height",
        ),
        "shadow": Card(
            "The mean and what it leaves",
            ["$[ȳ = {mean}](fit)\u2003e = {e-list}$", "$‖e‖ = [{spread}](residual)$"],
        ),
        "pythagoras": Card(
            "Pythagoras",
            [
                "$‖y‖² = ‖ŷ‖² + ‖e‖²\u2003{y-squared} = [{fit-squared}](fit) + [{rss}](residual)$",
                "{squares-bar}",
            ],
        ),
    }
    steps = (
        Step("play", BOTH, ("heights",), edits=("y",)),
        Step(
            "reach",
            BOTH,
            ("heights",),
            show=("target",),
            handles=("point-*",),
            edits=("y",),
            task=Task(lambda lesson: length(lesson.y - TARGET) <= 0.35, {"y": TARGET}),
        ),
        Step("variables", BOTH, ("variables",), start={}),
        Step("distance", BOTH, ("distance", "constant"), edits=("y", "c")),
        Step(
            "nearest",
            BOTH,
            ("distance", "constant"),
            handles=("level", "constant"),
            edits=("c",),
            task=Task(lambda lesson: lesson.is_nearest(), {"c": 3}),
        ),
        Step("spaces", ("curve", "vector"), ("distance", "constant"), edits=("y", "c")),
        Step("shadow", BOTH, ("shadow", "pythagoras"), edits=("y",)),
        Step(
            "land",
            BOTH,
            ("shadow", "pythagoras"),
            edits=("y",),
            task=Task(
                lambda lesson: lesson.flat.rss <= 0.3**2 and length(lesson.y) >= 1,
                {"y": (3, 3, 3)},
            ),
        ),
        Step("limits", BOTH, ("shadow", "pythagoras"), edits=("y",)),
    )

    @cached_property
    def flat(self) -> Fit:
        return fit(ONES[:, None], self.y)

    @cached_property
    def mine(self) -> Candidate:
        return candidate(self.flat, [self.c])

    @property
    def mean(self) -> float:
        return float(self.flat.coefficients[0])

    def is_nearest(self) -> bool:
        return self.mine.excess == 0

    def draw_data(self) -> Drawing:
        own = [self.c] if self.shows("constant") else []
        plot = Scatter(self, self.x, self.y, box_around(self.x, [*self.y, *own], BOX))
        feet: Array | bool = True
        words = ""
        if self.shows("constant"):
            feet, words = self.mine.fitted, f"Your flat line is at {format_number(self.c)}."
            plot.line(self.c, 0, "candidate")
            plot.gaps(self.mine.fitted, "candidate", feet=None, squares=True, sizes=True)
            at = plot.box.left + (plot.box.right - plot.box.left) / 14
            plot.marks.append(marks.label((at, self.c), "$c$", "candidate", "above"))
            plot.handles.append(self._constant("level", (0.0, 1.0), (at, 0.0), plot.box[2:]))
        elif self.shows("shadow"):
            feet, words = self.flat.fitted, f"Their mean is {format_number(self.mean)}."
            plot.line(self.mean, 0, name="mean")
            plot.gaps(self.flat.fitted, sizes=True)
        else:
            feet = np.zeros(3)
            plot.gaps(feet, "muted", feet=None)
        plot.points(named=feet)
        return plot.drawing(words)

    def draw_curve(self) -> Drawing:
        def framed() -> Box:
            left, right, _, _ = box_around([*self.y, self.c], [0], Box(-1, 7, 0, 1))
            return Box(left, right, 0, 1.05 * float(rss_at(self.flat, [[left], [right]]).max()))

        box = self.steady("box:curve", framed)
        constants = np.linspace(box.left, box.right, 49)[:, None]
        bottom, mine = (self.mean, self.flat.rss), (self.c, self.mine.rss)
        foot = (self.c, 0.12 * box.top)
        found = [
            marks.line(np.column_stack([constants, rss_at(self.flat, constants)]), "residual", 2.5),
            marks.line([(self.c, 0), mine], "candidate", 1.5, dashed=True),
            marks.dots([bottom], "fit", 11),
            marks.dots([mine], "candidate", 11),
            marks.label(mine, format_number(self.mine.rss), "candidate", "above"),
            marks.label(foot, "$c$", "candidate"),
            marks.label(bottom, "mean", "fit", "above", optional=True),
        ]
        words = (
            f"A parabola. It is lowest, at {format_number(self.flat.rss)}, where c is the mean, "
            f"{format_number(self.mean)}."
        )
        handle = self._constant("coefficient", (1.0, 0.0), (0.0, foot[1]), box[:2])
        return Drawing(found, [handle], words, box)

    def draw_vector(self) -> Drawing:
        y, fitted = self.y, self.flat.fitted
        space = Space(self, lambda _: OBSERVATIONS)
        tips = [y, *([self.x] if self.shows("variables") else [])]
        tips += [self.mine.fitted] if self.shows("constant") else []
        space.aim(ONES, [*tips, 6 * ONES])
        low, high = self.steady("extent", lambda: _extent(tips))
        _draw_axes(space, low, high)
        if self.shows("constant") or self.shows("shadow"):
            ends = [low.min() * ONES, 0.9 * high.max() * ONES]
            space.keep += ends
            space.marks.append(marks.line(ends, "fit", 8, opacity=0.2))
            space.marks.append(marks.label(ends[1], "constants", "fit", "above", optional=True))
            space.arrow(ONES, "𝟏", "column", 3)
        if self.shows("constant"):
            self._draw_constant(space, (float(low.min()), float(high.max())))
        elif self.shows("shadow"):
            space.projection(y, fitted)
            space.lift(y, fitted)
            space.slide(fitted, ONES)
        else:
            self._draw_coordinates(space, low, high)
        drawing = space.drawing(
            f"The arrow y reaches {', '.join(map(format_number, y.tolist()))} along the three axes."
            f" It ends {format_number(length(self.flat.residuals))} from the line of constants."
        )
        drawing.cameras = {"home": _HOME, "above": (0, 90), "triangle": self._facing_triangle()}
        return drawing

    def _draw_coordinates(self, space: Space, low: Array, high: Array) -> None:
        y = self.y
        space.marks.append(_box_of(y, "muted"))
        if self.shows("target"):
            space.marks.append(marks.arrow(ORIGIN, TARGET, "other", 2, dashed=True))
            space.marks.append(marks.dots([TARGET], "other", 20, hollow=True))
            space.marks.append(marks.label(TARGET, "target (2, 5, 6)", "other"))
        if self.shows("variables"):
            space.marks.append(_box_of(self.x, "column"))
            space.arrow(self.x, "x", "column")
        space.arrow(y, "y", "ink")
        for row, height in enumerate(y.tolist()):
            space.marks.append(marks.line([ORIGIN, height * AXES[row]], "muted", 3.5))
            space.handles.append(
                Handle(
                    f"axis-{row}",
                    f"The tip of y, along axis {row + 1}",
                    values=(height,),
                    along=(AXES[row],),
                    move=partial(self._with_height, row),
                    steps=(space.step_along(ONES),),
                    limits=((low[row] - 1, high[row]),),
                    row=row,
                    small=True,
                )
            )

    def _draw_constant(self, space: Space, limits: Sequence[float]) -> None:
        own = self.mine.fitted
        space.arrow(self.y, "y", "ink")
        space.arrow(self.y, "g", "candidate", start=own)
        space.marks.append(marks.label(own, "$c𝟏$", "candidate", "below"))
        if self.is_nearest():
            space.right_angle(own, own - space.reach * ONES, self.y, "candidate", "90°")
        space.handles.append(self._constant("constant", ONES.tolist(), ORIGIN.tolist(), limits))

    def _constant(
        self, name: str, along: Sequence[float], origin: Sequence[float], limits: Sequence[float]
    ) -> Handle:
        low, high = limits
        return Handle(
            name,
            "Your constant, c",
            values=(self.c,),
            along=(along,),
            move=lambda c: {"c": c},
            origin=origin,
            tone="candidate",
            steps=(2 * step_for(high - low),),
            limits=((low, high),),
            magnets=((self.mean,),),
        )

    def _with_height(self, row: int, height: float) -> Changes:
        return {"y": with_item(self.y, row, height)}

    def _facing_triangle(self) -> tuple[float, float]:
        """The camera that looks along 1 × y, from the same side as the home camera."""
        if self.flat.rss == 0:
            return _HOME
        first, second, third = self.y.tolist()
        a, b, c = third - second, first - third, second - first
        a, b, c = (a, b, c) if a >= b else (-a, -b, -c)
        return math.degrees(math.atan2(a, -b)), math.degrees(math.atan2(c, math.hypot(a, b)))

    def readouts(self) -> Mapping[str, Readout]:
        flat = self.flat
        values: dict[str, Readout] = {
            "n": flat.n,
            "y-list": _listed(self.y, "ink"),
            "y-length": length(self.y),
        }
        if self.shows("variables"):
            values["x-list"] = _listed(self.x, "column")
        if self.shows("constant"):
            gap = self.mine.gap
            terms = [
                Span(f"{' + ' if row else ''}{format_number(part * part)}", "", row)
                for row, part in enumerate(gap.tolist())
            ]
            values |= {
                "c": self.c,
                "square-terms": Formula(terms),
                "own-rss": self.mine.rss,
                "distance": length(gap),
                "gap-angle": degrees_between(ONES, gap, "g is zero"),
            }
        if self.shows("shadow"):
            fitted = flat.model_ss_uncentred
            values |= {
                "mean": self.mean,
                "e-list": _listed(flat.residuals, "residual", 2),
                "spread": length(flat.residuals),
                "rss": flat.rss,
                "y-squared": flat.total_ss_uncentred,
                "fit-squared": fitted,
                "squares-bar": Bar([("fitted", fitted, "fit"), ("residual", flat.rss, "residual")]),
            }
        return values

    def table(self) -> Sequence[Column]:
        columns = [Column("x", "x", self.x, "column"), Column("y", "y", self.y)]
        if self.shows("constant"):
            columns.append(Column("gap", "g", self.mine.gap, "candidate"))
        if self.shows("shadow"):
            columns.append(Column("fitted", "ŷ", self.flat.fitted, "fit"))
            columns.append(Column("residual", "e", self.flat.residuals, "residual"))
        return columns

    def notice(self) -> str:
        if not self.y.any():
            return "Every height is zero, so the arrow y has shrunk to a point."
        if self.flat.rss == 0:
            return "The heights are equal, so y lies on the line of constants and e is zero."
        if self.mean == 0 and self.shows("shadow"):
            return "The mean is zero, so the shadow has shrunk to a point and y is all residual."
        return ""


def _extent(tips: Sequence[Array]) -> tuple[Array, Array]:
    """Where each axis starts and ends."""
    return np.minimum(np.min(tips, 0), 0.0), np.maximum(1.1 * np.max(tips, 0), 7.5)


def _draw_axes(space: Space, low: Array, high: Array) -> None:
    (a, b, _), (c, d, _) = low.tolist(), (0.8 * high).tolist()
    space.marks.append(marks.area([(a, b, 0), (c, b, 0), (c, d, 0), (a, d, 0)], "muted", 0.08))
    for row, (start, end) in enumerate(zip(low * AXES, high * AXES, strict=True)):
        space.keep += [start - AXES[row], 1.08 * end]
        space.marks.append(marks.arrow(start, end, "muted", 1.25))
        side: marks.Side = "below" if row == 0 else "above" if row == 2 else "right"
        space.marks.append(marks.label(end, f"observation {row + 1}", "muted", side))


def _box_of(tip: Array, tone: Tone) -> marks.Mark:
    return marks.segments(_EDGES[:, 0] * tip, _EDGES[:, 1] * tip, tone, 1, dashed=True, opacity=0.7)


def _listed(values: Array, tone: Tone, digits: int = 3) -> Formula:
    parts = [Span("(")]
    for row, value in enumerate(values.tolist()):
        parts += [Span(format_number(value, digits), tone, row), Span(", " if row < 2 else ")")]
    return Formula(parts)
