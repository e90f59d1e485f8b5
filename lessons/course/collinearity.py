"""What if columns coincide? The fit stays unique, and the coefficients do not."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import param

from regression_geometry.geometry import Array, Fit, centred, design, fit, length, powers, vif
from regression_geometry.lessons import marks
from regression_geometry.lessons.code import Source, literal
from regression_geometry.lessons.handles import Handle
from regression_geometry.lessons.kit.bars import coefficient_bars
from regression_geometry.lessons.kit.bowl import Bowl
from regression_geometry.lessons.kit.data_sets import THREE_POINTS, TWO_PREDICTORS
from regression_geometry.lessons.kit.matrix_grid import matrix_grid
from regression_geometry.lessons.kit.pair import PAIR_STAGE, Pair, pair_notice
from regression_geometry.lessons.kit.scatter import Scatter
from regression_geometry.lessons.kit.space import ORIGIN
from regression_geometry.lessons.kit.statements import degrees_between
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.numbers import format_number
from regression_geometry.lessons.readouts import Column, Number, Readout
from regression_geometry.lessons.state import Vector
from regression_geometry.lessons.steps import Button, Step, Task
from regression_geometry.lessons.views import Box, Card, Drawing, Plot

X1, APART = list(TWO_PREDICTORS["x1"]), TWO_PREDICTORS["x2"]
START = fit(design(X1, APART), TWO_PREDICTORS["y"])
IN_B = np.array([0.0, 0, 1, 1, 1])
GROUP_PLACES = np.array([-0.12, 0.12, 0.8, 1, 1.2])
THREE_X, GRID = np.array(THREE_POINTS["x"], float), np.linspace(-2, 4, 61)
THIRD = {"Nothing": "", "2x": "2x", "x + 1": "x + 1", "x²": "x²"}
CIRCLE = np.array([(math.cos(turn), math.sin(turn)) for turn in np.linspace(0, 2 * math.pi, 61)])
MAIN = ("bars", "vector")
BOWL = Plot("Coefficient space", "a point per pair of slopes", "b₁", "b₂")


def inflated_in_place(lesson: "Collinearity") -> bool:
    return 25 <= lesson.inflation < math.inf and length(lesson.model.fitted - START.fitted) <= 0.05


class Collinearity(Lesson):
    slug = "collinearity"
    cover = "vector"

    x1 = Vector(X1)
    x2 = Vector(APART)
    y = Vector(TWO_PREDICTORS["y"])
    heights = Vector(THREE_POINTS["y"])
    shift = param.Number(0.0, bounds=(-4, 4), step=0.05, label="Move along the valley")
    drop = param.Boolean(False, label="Drop group A's indicator")
    third: param.Selector[str] = param.Selector(objects=THIRD, label="A third column")

    views = {
        "bars": Plot("Coefficients", "so much of each column", "", "", "{choice}", named_ticks="x"),
        "vector": PAIR_STAGE,
        "bowl": BOWL,
        # Only lengths and right angles need equal scales, which leave a short plot mostly empty.
        "circle": replace(
            BOWL, equal=True, caption="Each thin line is marked with its residual sum of squares."
        ),
        "hat": Plot("The hat matrix", "$H = XX⁺$", "from y", "to ŷ", named_ticks="xy"),
        "groups": Plot(x="", named_ticks="x"),
        "curve": Plot(),
    }
    cards = {
        "rank": Card(
            "The fit",
            [
                "Residual sum of squares $[{rss}](residual)$",
                "{columns} columns, counting $𝟏$ · directions, or rank: {rank}",
            ],
            "always unique",
        ),
        "vif": Card(
            "Variance inflation",
            ["$VIF = 1 / sin²φ = {vif}$", "$φ = {angle}$, between the centred predictors"],
        ),
        "pair": Card(
            "Your slopes",
            ["$b = ([{b1}](candidate), [{b2}](candidate))$, of length ${size}$", "{choice}"],
            "",
        ),
        "plus": Card(
            "The shortest best coefficients",
            ["$X⁺y = ({shortest-0}, {shortest-1}, {shortest-2})$", "$ŷ = XX⁺y = Hy$"],
        ),
    }
    buttons = {
        "usual": Button("Starting data", TWO_PREDICTORS),
        "apart": Button("Part the columns", {"x1": X1, "x2": APART}),
        "double": Button("Double $x₂$", lambda lesson: {"x2": 2 * lesson.x2}),
        "together": Button("Put $x₂$ on $x₁$", lambda lesson: {"x2": lesson.x1}),
    }
    steps = (
        Step("play", MAIN, ("rank", "vif"), ("usual",)),
        Step("bowl", ("bowl", "vector"), ("vif", "rank"), start={"x2": (0, 0.4, 2.8, 3.2, 3.6)}),
        Step(
            "inflate",
            MAIN,
            ("vif", "rank"),
            handles=("x2",),
            edits=("x2",),
            task=Task(inflated_in_place, {"x2": (0, 0.7, 2.4, 3.1, 3.8)}),
        ),
        Step(
            "valley",
            ("bowl", "vector"),
            ("rank", "pair"),
            ("apart", "together"),
            start={"x2": X1, "shift": 0.75},
        ),
        Step(
            "shortest",
            ("circle",),
            ("pair", "rank"),
            edits=("shift",),
            start={"x2": X1, "shift": 0.75},
            task=Task(lambda lesson: abs(lesson.shift) <= 0.051, {"shift": 0}),
        ),
        Step(
            "pseudoinverse",
            ("hat", "vector"),
            ("plus", "rank"),
            ("double", "apart", "together"),
            start={"x2": X1},
        ),
        Step("dummies", ("groups", "bars"), ("rank",), ("shift", "drop"), start={}),
        Step(
            "square",
            ("curve", "bars"),
            ("rank",),
            ("third",),
            handles=(),
            edits=("third",),
            task=Task(lambda lesson: lesson.model.rss <= 0.01, {"third": "x²"}),
        ),
        Step("wide", ("curve", "bars"), ("rank",), ("shift",), show=("cubic",), start={}),
        Step("limits", MAIN, ("rank", "vif")),
    )

    @cached_property
    def columns(self) -> dict[str, Array]:
        """This step's columns after the constant, by name."""
        if self.shows("groups"):
            return {"B": IN_B} if self.drop else {"A": 1 - IN_B, "B": IN_B}
        return self._made_from(THREE_X) if self.shows("curve") else {"x₁": self.x1, "x₂": self.x2}

    def _made_from(self, x: Array) -> dict[str, Array]:
        if self.shows("cubic"):
            return dict(zip(("x", "x²", "x³"), powers(x, 3).T, strict=True))
        made = {"2x": 2 * x, "x + 1": x + 1, "x²": x * x}
        return {"x": x} | ({self.third: made[self.third]} if self.third else {})

    @cached_property
    def model(self) -> Fit:
        return fit(design(*self.columns.values()), self.heights if self.shows("curve") else self.y)

    @cached_property
    def is_pair(self) -> bool:
        return "x₁" in self.columns

    @cached_property
    def inflation(self) -> float:
        return float(vif(self.model.X)[1:].max())

    @cached_property
    def valley(self) -> Array:
        """A way in which the coefficients can move and leave the fit alone; zero if none is."""
        if self.model.rank == self.model.p:
            return np.zeros(self.model.p)
        way = self.model.null_space[:, 0]
        slopes = way[1:] / np.abs(way[1:]).max()
        last = slopes[np.abs(slopes) > 1e-9][-1]
        scaled: Array = way * (-np.sign(last) / np.abs(way[1:]).max())
        return scaled

    @cached_property
    def coefficients(self) -> Array:
        shortest = self.model.minimum_norm_coefficients
        moved = shortest + self.shift * self.valley
        return np.where(np.abs(moved) <= 1e-12 * np.abs(shortest).max(), 0.0, moved)

    def draw_bars(self) -> Drawing:
        names, values = ["intercept", *self.columns], self.coefficients.tolist()
        if not self.is_pair:
            return coefficient_bars(self, names, values, 11 if self.shows("groups") else 7)
        return coefficient_bars(self, ["b₁", "b₂"], values[1:], 12)

    def draw_bowl(self) -> Drawing:
        model = self.model
        box = Box(-15, 1, -1, 15) if self.step.key == "bowl" else Box(-2.5, 3, -2, 4)
        bowl = Bowl(self, model, box, (1, 2))
        bowl.contours([model.rss + more for more in (10, 30, 60)], labelled=False)
        if model.rank == 3:
            bowl.point(self.coefficients[1:], "best")
            return bowl.drawing(f"Rings surround the best slopes. {self._in_words()}")
        return self._with_valley(bowl, reach=2.0)

    def draw_circle(self) -> Drawing:
        slopes = self.coefficients[1:]
        bowl = Bowl(self, self.model, Box(-1.5, 2, -1.5, 2), (1, 2), "circle")
        bowl.contours((100, 125, 150))
        bowl.marks += [
            marks.line(CIRCLE * length(slopes), "candidate", 1.5, dashed=True),
            marks.line([0 * slopes, slopes], "candidate", 2),
        ]
        if self.shift == 0:
            corner = 0.25 * np.array([(0, 0), (1, -1), (0, -2), (-1, -1)]) / math.sqrt(2)
            bowl.marks.append(marks.area(slopes + corner, "candidate", outline=1.5))
        bowl.point((0, 0), "zero", "ink", hollow=True)
        return self._with_valley(bowl, reach=1.5)

    def _with_valley(self, bowl: Bowl, reach: float) -> Drawing:
        bowl.valley("equally good")
        bowl.point(self.coefficients[1:], "$b$", "candidate")
        origin, way = self.model.minimum_norm_coefficients[1:], self.valley[1:]
        bowl.handles.append(
            Handle(
                "valley",
                "Move the slopes along the valley, distance",
                [self.shift],
                [way],
                lambda shift: {"shift": shift},
                origin,
                "candidate",
                steps=[0.05],
                limits=[(-reach, reach)],
            )
        )
        return bowl.drawing(f"A straight valley of equally good slopes. {self._in_words()}")

    def draw_vector(self) -> Drawing:
        space = Pair(self, self.model.fitted)
        space.plane()
        if self.model.rank == 3:
            space.amounts(self.coefficients[1], ())
            space.arc(ORIGIN, space.first, space.second, "$φ$", "column")
        else:
            space.floor(tone="muted", faint=True)
        # x₁ has no handle: where the tips coincide, a finger must get x₂.
        space.columns(movable=(1,))
        space.response()
        return space.drawing(self._in_words(), elevation=45 if self.model.rank == 3 else 24)

    def draw_hat(self) -> Drawing:
        names = ["1", "2", "3", "4", "5"]
        words = f"The hat matrix, whose diagonal adds up to the rank, {self.model.rank}."
        return matrix_grid(self.model.hat_matrix, names, names, words)

    def draw_groups(self) -> Drawing:
        plot = Scatter(self, GROUP_PLACES, self.y, Box(-0.6, 1.6, -2, 14), "groups")
        a, b = self.model.fitted[[0, -1]].tolist()
        intercept = float(self.coefficients[0])
        plot.line(intercept, 0, "other", 1.5, dashed=True, name="intercept")
        plot.marks.append(marks.segments([(-0.35, a), (0.65, b)], [(0.35, a), (1.35, b)], "fit"))
        for place, level in ((-0.28, a), (0.7, b)):
            if abs(level - intercept) > 1e-9:
                plot.marks.append(marks.arrow((place, intercept), (place, level), "column", 2))
        plot.gaps(self.model.fitted)
        plot.points(None)
        drawing = plot.drawing(f"The group means are {format_number(a)} and {format_number(b)}.")
        drawing.ticks = {"x": [(0.0, "group A"), (1.0, "group B")]}
        return drawing

    def draw_curve(self) -> Drawing:
        plot = Scatter(self, THREE_X, self.heights, Box(-2, 4, -5, 11), "curve")
        columns = design(*self._made_from(GRID).values())
        for other in (-3, -1.5, 1.5, 3) if self.shows("cubic") else ():
            heights = columns @ (self.model.minimum_norm_coefficients + other * self.valley)
            plot.marks.append(marks.line(np.array([GRID, heights]).T, "fit", 1, opacity=0.3))
        plot.marks.append(marks.line(np.array([GRID, columns @ self.coefficients]).T, "fit"))
        plot.gaps(self.model.fitted)
        plot.points(None, "heights")
        return plot.drawing(self._in_words())

    def _in_words(self) -> str:
        slopes = ", ".join(map(format_number, self.coefficients[1:].tolist()))
        rss = format_number(self.model.rss)
        return f"The slopes are {slopes}, and the residual sum of squares is {rss}."

    def readouts(self) -> Mapping[str, Readout]:
        model = self.model
        found: dict[str, Readout] = {
            f"shortest-{column}": b
            for column, b in enumerate(model.minimum_norm_coefficients.tolist())
        }
        found |= {"rss": model.rss, "rank": model.rank, "columns": model.p}
        if model.rank == model.p:
            found["choice"] = "The only best answer."
        elif self.is_pair and not self.shift and not self.shows("circle"):
            found["choice"] = "The shortest of many, counting the intercept."
        else:
            found["choice"] = f"{'One' if self.shift else 'The shortest'} of many best answers."
        if self.is_pair:
            _, b1, b2 = self.coefficients.tolist()
            found |= {"b1": b1, "b2": b2, "size": math.hypot(b1, b2)}
        if self.shows("vif"):
            flat = "a predictor does not vary"
            found["vif"] = Number(self.inflation, why=flat)
            angle = degrees_between(centred(self.x1), centred(self.x2), flat)
            found["angle"] = angle._replace(scale=180)
        return found

    def table(self) -> Sequence[Column]:
        names = ("x1", "x2") if self.is_pair else ("first", "second", "last")
        columns = zip(names, self.columns.items(), strict=False)
        return [
            *(Column(name, heading, values, "column") for name, (heading, values) in columns),
            Column("heights" if self.shows("curve") else "y", "y", self.model.y),
            Column("fitted", "ŷ", self.model.fitted, "fit"),
            Column("residual", "e", self.model.residuals, "residual"),
        ]

    def code_values(self) -> Mapping[str, Any]:
        columns = {
            language: ", ".join(literal(column, language) for column in self.columns.values())
            for language in ("python", "r")
        }
        inflation = Source(python="", r="")
        if self.shows("vif") and self.model.rank == 3:
            inflation = Source(
                python='print("vif", 1 / (1 - np.corrcoef(X[:, 1], X[:, 2])[0, 1] ** 2))',
                r='cat("vif", 1 / (1 - cor(X[, 2], X[, 3])^2), "\\n")',
            )
        return {"response": self.model.y, "columns": Source(columns), "vif": inflation}

    def notice(self) -> str:
        # Elsewhere, dependent columns are the step's own subject, and its text explains them.
        if self.step.key == "square" and self.model.rank < self.model.p:
            return f"{self.third} can be made from 1 and x, so the fit has not changed."
        if not self.is_pair:
            return ""
        expected = self.step.key in ("valley", "shortest", "pseudoinverse")
        if expected and self.model.rank == 2 and self.inflation == math.inf:
            return ""
        return pair_notice(self.model)
