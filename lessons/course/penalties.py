"""What does a penalty do? Ridge and lasso stop short of the projection."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache

import numpy as np
import param

from regression_geometry import geometry
from regression_geometry.geometry import Array, Fit, LassoFit, LassoPath, RidgeFit, RidgePath
from regression_geometry.lessons import marks
from regression_geometry.lessons.formula import Tone
from regression_geometry.lessons.handles import Handle, step_for
from regression_geometry.lessons.kit.angles import length
from regression_geometry.lessons.kit.bowl import Bowl
from regression_geometry.lessons.kit.data_sets import TWO_PREDICTORS
from regression_geometry.lessons.kit.pair import PAIR_STAGE, Pair
from regression_geometry.lessons.kit.space import ORIGIN
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.numbers import format_number
from regression_geometry.lessons.readouts import Column, Formula, Number, Readout
from regression_geometry.lessons.refusal import Refusal
from regression_geometry.lessons.state import LARGEST, Vector
from regression_geometry.lessons.steps import Step, Task
from regression_geometry.lessons.views import Box, Card, Drawing, Plot

Curves = Mapping[str, tuple[Tone, Array]]

USUAL_PENALTIES, OPENING_PENALTY = (0, 40), 4
FLAT, SOLID = ("bowl", "paths"), ("vector", "bowl")
SETTINGS = ("penalty", "method")
_TURN = np.linspace(0, 2 * np.pi, 73)
_BUDGETS = {
    "ridge": np.array([np.cos(_TURN), np.sin(_TURN)]).T,
    "lasso": np.array([(1.0, 0), (0, 1), (-1, 0), (0, -1)]),
}
_BEND = np.linspace(0, 1, 41) ** 2
"""Shares of a range of λ, crowded near zero, where the paths bend most."""


@lru_cache(maxsize=32)
def _solved(method: str, *columns: tuple[float, ...]) -> tuple[Fit, RidgePath | LassoPath]:
    """All that does not depend on λ."""
    x1, x2, y = columns
    X = geometry.design(x1, x2)
    path = geometry.ridge_path(X, y) if method == "ridge" else geometry.lasso_path(X, y)
    return geometry.fit(X, y), path


def _shares(path: RidgePath | LassoPath, penalty: float) -> Array:
    """The two eigenvalues of ridge's smoother; zero for a direction that the columns lack."""
    assert isinstance(path, RidgePath)
    return np.concatenate([path.at(penalty).eigenvalues, np.zeros(2)])[:2]


@lru_cache(maxsize=4)
def _share_curves(path: RidgePath | LassoPath, penalties: tuple[float, ...]) -> Array:
    return np.array([_shares(path, penalty) for penalty in penalties])


def _tuning(
    key: str, views: Sequence[str], method: str, task: Task | None, penalty: float = 0
) -> Step:
    """Only λ moves, and the paths stop at it, so that they give no prediction away."""
    start, only = {"method": method, "penalty": penalty}, ("penalty",)
    cards = ("trace", "slopes") if "shares" in views else ("slopes",)
    return Step(key, views, cards, only, ("so-far",), edits=only, start=start, task=task)


class Penalties(Lesson):
    slug = "penalties"
    cover = "bowl"

    x1 = Vector(TWO_PREDICTORS["x1"])
    x2 = Vector(TWO_PREDICTORS["x2"])
    y = Vector(TWO_PREDICTORS["y"])
    penalty = param.Number(
        OPENING_PENALTY,
        bounds=(0, LARGEST),
        softbounds=USUAL_PENALTIES,
        step=0.1,
        label="Penalty, $λ$",
    )
    method: param.Selector[str] = param.Selector(
        objects={"Ridge": "ridge", "Lasso": "lasso"}, label="Method"
    )

    views = {
        "bowl": Plot("Coefficient space", "a point per candidate fit", "b₁", "b₂", equal=True),
        "paths": Plot("Paths", "each slope, as the penalty grows", "penalty, λ", "slope"),
        "shares": Plot("Eigenvalues", "the share that ridge keeps", "penalty, λ", "share"),
        "vector": PAIR_STAGE,
    }
    cards = {
        "slopes": Card(
            "{name} at $λ = {penalty}$",
            [
                "$b₁ = [{b1}](column)\u2003b₂ = [{b2}](other)$",
                "${size-name} = [{radius}](candidate)\u2003‖e‖² = [{rss}](residual)$",
            ],
            "the best within its budget",
        ),
        "lean": Card(
            "The residual leans by $λb$",
            ["$x₁ᵀe = {x1-dot-e}\u2003λb₁ = {fee1}$", "$x₂ᵀe = {x2-dot-e}\u2003λb₂ = {fee2}$"],
        ),
        "cap": Card(
            "No column passes $λ = {penalty}$",
            [
                "$x₁ᵀe = {x1-dot-e}\u2003b₁ = [{b1}](column)$",
                "$x₂ᵀe = {x2-dot-e}\u2003b₂ = [{b2}](other)$",
            ],
        ),
        "twice": Card(
            "The length of each fit",
            [
                '$["OLS:" {ols-length}](fit)\u2003["once:" {once-length}](accent)\u2003'
                '["twice:" {twice-length}](candidate)$'
            ],
            "centred",
        ),
        "trace": Card(
            "The trace at $λ = {penalty}$",
            ["$[{share1}](column) + [{share2}](other) = [{trace}](accent)$"],
        ),
    }
    steps = (
        Step("play", FLAT, ("slopes",), SETTINGS),
        _tuning("ridge", FLAT, "ridge", None, penalty=2),
        _tuning(
            "through",
            FLAT,
            "ridge",
            Task(lambda lesson: abs(lesson.b[0]) <= 0.01 and lesson.b[1] >= 0.5, {"penalty": 15}),
        ),
        _tuning(
            "corner",
            FLAT,
            "lasso",
            Task(lambda lesson: lesson.b[0] == 0 and lesson.penalty <= 5.3, {"penalty": 5}),
        ),
        Step("lean", SOLID, ("lean",), ("penalty",), edits=("penalty", "y"), start={}),
        Step(
            "fee",
            SOLID,
            ("cap",),
            ("penalty",),
            edits=("penalty", "y"),
            start={"method": "lasso", "penalty": 3},
        ),
        Step("twice", SOLID, ("twice",), SETTINGS, start={}),
        _tuning(
            "trace",
            ("bowl", "shares"),
            "ridge",
            Task(lambda lesson: abs(lesson.shares.sum() - 1) <= 0.02, {"penalty": 8.66}),
        ),
        Step(
            "twins",
            ("bowl",),
            ("slopes",),
            SETTINGS,
            start={"x1": TWO_PREDICTORS["x2"], "method": "lasso", "penalty": 10},
        ),
        Step("limits", SOLID, ("slopes",), SETTINGS, start={"method": "lasso", "penalty": 8}),
    )

    def check(self) -> None:
        if self.method != "ridge" and (self.shows("trace") or self.shows("lean")):
            raise Refusal("This step is about ridge alone.")

    @cached_property
    def solved(self) -> tuple[Fit, RidgePath | LassoPath]:
        return _solved(self.method, *(tuple(v.tolist()) for v in (self.x1, self.x2, self.y)))

    @cached_property
    def fit(self) -> RidgeFit | LassoFit:
        return self.solved[1].at(self.penalty)

    @cached_property
    def b(self) -> Array:
        return self.fit.coefficients[1:]

    @cached_property
    def again(self) -> RidgeFit | LassoFit:
        """The fit to the fitted values."""
        method = geometry.ridge if self.method == "ridge" else geometry.lasso
        return method(self.solved[0].X, self.fit.fitted, self.penalty)

    @cached_property
    def shares(self) -> Array:
        return _shares(self.solved[1], self.penalty)

    def _penalties(self) -> Array:
        path, top = self.solved[1], self.penalty if self.shows("so-far") else self._top_penalty()
        if isinstance(path, RidgePath):
            return top * _BEND
        return np.array([*path.knots[path.knots < top][::-1], top])

    @cached_property
    def trail(self) -> Array:
        """The slopes from least squares to zero, or only as far as λ has come."""
        path = self.solved[1]
        if self.shows("so-far"):
            return path.coefficients(self._penalties())[:, 1:]
        if isinstance(path, LassoPath):
            return path.knot_coefficients[:, 1:]
        usual = length(geometry.centred(self.x1)) ** 2 + length(geometry.centred(self.x2)) ** 2
        return path.coefficients(usual * _BEND / (1.001 - _BEND))[:, 1:]

    def draw_bowl(self) -> Drawing:
        (ols, path), fit = self.solved, self.fit
        best = path.coefficients([0])[0, 1:]
        widest = float(np.abs(best).sum()) if self.method == "lasso" else length(best)
        size = max(float(np.abs(best).sum()), 1e-6) if widest else 1.0
        # The handle stands on the side away from the fit, so that it never hides it.
        side = -1.0 if best[0] > 0 else 1.0
        seen = np.array([best - 0.28 * size, best + 0.28 * size, (1.1 * side * widest, 0)])
        # Room for the whole budget. Zooming in after it would hide that it shrinks.
        opening = path.at((self.step.start or {}).get("penalty", OPENING_PENALTY))
        rim = max(1.06 * fit.radius, 1.06 * opening.radius, 0.3 * size)
        low, high = np.minimum(seen.min(0), -rim), np.maximum(seen.max(0), rim)
        box = Box(low[0], high[0], low[1], high[1])
        bowl = Bowl(self, ols, box, (1, 2))
        gains = ols.model_ss * np.array([0.04, 0.25, 0.6])
        if ols.model_ss:
            bowl.contours((ols.rss + gains).tolist(), labelled=False)
        far = 9 * size
        bowl.marks.append(marks.segments([(-far, 0), (0, -far)], [(far, 0), (0, far)], "muted", 1))
        bowl.marks.append(marks.area(fit.radius * _BUDGETS[self.method], "candidate", outline=2))
        bowl.ring(fit.rss, "residual")
        if ols.rank == 3:
            bowl.marks.append(marks.line(self.trail, "accent", 1.5, dashed=True))
            bowl.point(best, "OLS")
        else:
            bowl.valley("OLS")
        if isinstance(fit, LassoFit) and not fit.unique:
            bowl.marks.append(marks.line(fit.minimisers[:, 1:], "accent", 6))
        bowl.marks.append(marks.dots([self.b], "accent", 11))
        bowl.marks.append(marks.label(self.b, self.method, "accent", "right"))
        if widest:
            bowl.handles.append(
                Handle(
                    "budget",
                    "The budget's radius",
                    [fit.radius],
                    [(side, 0.0)],
                    lambda radius: {"penalty": min(path.penalty_for(radius), LARGEST)},
                    tone="candidate",
                    steps=[step_for(widest)],
                    # No finite λ takes ridge all the way to zero.
                    limits=[(0.03 * widest if self.method == "ridge" else 0, widest)],
                )
            )
        shape = "disc" if self.method == "ridge" else "diamond"
        return bowl.drawing(
            f"A ring of equal fit touches a {shape} of radius {format_number(fit.radius)} at "
            f"({format_number(self.b[0])}, {format_number(self.b[1])})."
        )

    def draw_paths(self) -> Drawing:
        penalties = self._penalties()
        slopes = self.solved[1].coefficients(penalties)[:, 1:]
        curves: Curves = {"$b₁$": ("column", slopes[:, 0]), "$b₂$": ("other", slopes[:, 1])}
        words = "The path of each slope, from least squares at no penalty onwards."
        return self._against_penalty(penalties, curves, self.b, words)

    def draw_shares(self) -> Drawing:
        penalties = self._top_penalty() * _BEND
        shares = _share_curves(self.solved[1], tuple(penalties.tolist()))
        passed = penalties < self.penalty
        penalties = np.append(penalties[passed], self.penalty)
        shares = np.vstack([shares[passed], self.shares])
        curves: Curves = {
            "trace": ("accent", shares.sum(axis=1)),
            "shared": ("column", shares[:, 0]),
            "differing": ("other", shares[:, 1]),
        }
        words = "Both eigenvalues fall from 1 as the penalty grows, the second one faster."
        now = np.array([self.shares.sum(), *self.shares])
        return self._against_penalty(penalties, curves, now, words)

    def _top_penalty(self) -> float:
        usual = float(USUAL_PENALTIES[1])
        return self.steady("top", lambda: usual if self.penalty <= usual else 1.2 * self.penalty)

    def _against_penalty(self, penalties: Array, curves: Curves, now: Array, words: str) -> Drawing:
        """Named curves, with a handle for λ and dots at the heights `now`."""
        top, path = self._top_penalty(), self.solved[1]
        heights = np.array([curve for _, curve in curves.values()])
        low, high = min(0.0, heights.min()), max(0.0, heights.max())
        room = 0.12 * (high - low) or 1.0
        box = self.steady(
            "box:penalty", lambda: Box(-0.05 * top, 1.05 * top, low - 3 * room, high + room)
        )
        rail = box.bottom + 0.08 * (box.top - box.bottom)
        found = [marks.line([(self.penalty, rail), (self.penalty, box.top)], "ink", 1, dashed=True)]
        if self.shows("paths"):
            found.append(marks.line([(0, 0), (top, 0)], "muted", 1))
        for (name, (tone, curve)), height in zip(curves.items(), now.tolist(), strict=True):
            across = self.penalty if self.shows("so-far") else 0.08 * top
            spot = (across, np.interp(across, penalties, curve))
            found.append(marks.line(np.array([penalties, curve]).T, tone))
            found.append(marks.dots([(self.penalty, height)], tone, 10))
            found.append(
                marks.label(spot, name, tone, "right" if self.shows("so-far") else "above")
            )
        found.append(marks.label((self.penalty, rail), "$λ$", "ink"))
        handle = Handle(
            "penalty",
            "The penalty",
            [self.penalty],
            [(1.0, 0.0)],
            lambda to: {"penalty": to},
            origin=(0, rail),
            steps=[5 * step_for(top / 2)],
            limits=[(0, min(top, LARGEST))],
            magnets=[path.knots.tolist() if isinstance(path, LassoPath) else ()],
        )
        return Drawing(found, [handle], words, box=box)

    def draw_vector(self) -> Drawing:
        space = Pair(self, self.solved[0].fitted)
        x1, x2, y, foot = space.first, space.second, space.y, space.foot
        plane = np.array([x1, x2])
        fit = self.b @ plane
        space.plane()
        space.marks.append(marks.line(self.trail @ plane, "accent", 1.5, dashed=True))
        space.marks.append(marks.line([ORIGIN, foot, y], "fit", 1.5, dashed=True))
        space.right_angle(foot, ORIGIN, y, "fit")
        space.columns(movable=())
        space.arrow(y, "y", "ink")
        space.arrow(y, "e", "residual", start=fit)
        stops: list[tuple[Array, str, Tone]] = [(fit, self.method, "accent")]
        if self.shows("twice"):
            stops.append((self.again.coefficients[1:] @ plane, "twice", "candidate"))
        for spot, name, tone in stops:
            space.marks += [marks.dots([spot], tone, 11), marks.label(spot, name, tone, "below")]
        space.marks.append(marks.label(foot, "OLS", "fit"))
        space.lift(y, foot)
        space.slide(foot, x1, x2)
        return space.drawing(
            f"The {self.method} fit lies in the plane of x₁ and x₂, "
            f"{format_number(length(fit - foot))} short of the point straight below y."
        )

    def readouts(self) -> Mapping[str, Readout]:
        fit, penalty = self.fit, self.penalty
        values: dict[str, Readout] = {
            "name": self.method.title(),
            "penalty": penalty,
            "size-name": Formula("‖b‖" if self.method == "ridge" else "|b₁| + |b₂|"),
            "radius": fit.radius,
            "rss": fit.rss,
        }
        for j, (slope, dot) in enumerate(zip(self.b.tolist(), fit.dots[1:], strict=True), 1):
            values |= {f"b{j}": slope, f"x{j}-dot-e": float(dot), f"fee{j}": penalty * slope}
        if self.shows("twice"):
            for name, one in (("ols", self.solved[0]), ("once", fit), ("twice", self.again)):
                size = length(geometry.centred(one.fitted))
                values[f"{name}-length"] = Number(size, scale=length(self.y))
        if self.shows("trace"):
            first, second = self.shares.tolist()
            values |= {"share1": first, "share2": second, "trace": first + second}
        return values

    def table(self) -> Sequence[Column]:
        return [
            Column("x1", "x₁", self.x1, "column"),
            Column("x2", "x₂", self.x2, "column"),
            Column("y", "y", self.y),
            Column("fitted", "ŷ", self.fit.fitted, "accent"),
            Column("residual", "e", self.fit.residuals, "residual"),
        ]

    def notice(self) -> str:
        ols, fit = self.solved[0], self.fit
        if isinstance(fit, LassoFit) and not fit.unique:
            return "The lasso's fit is unique, but its slopes can lie anywhere on the segment."
        if not self.b.any():
            return "Both slopes are zero, so the fit is just the mean of y."
        if ols.rank < 3:
            return "The columns are dependent, so least squares alone cannot choose the slopes."
        if not self.penalty and not self.step.task:
            return "With λ = 0 there is no penalty, so this is least squares."
        return ""
