"""What if the predictor is tied to the error? An instrument projects obliquely."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import param

from regression_geometry import geometry
from regression_geometry.geometry import Array, Fit, InstrumentalFit, InstrumentSimulation
from regression_geometry.lessons import marks
from regression_geometry.lessons.handles import Changes
from regression_geometry.lessons.kit.angles import length
from regression_geometry.lessons.kit.data_sets import TWO_PREDICTORS
from regression_geometry.lessons.kit.histogram import Histograms
from regression_geometry.lessons.kit.pair import Pair
from regression_geometry.lessons.kit.scatter import Scatter
from regression_geometry.lessons.kit.space import ORIGIN, UP, Space
from regression_geometry.lessons.kit.statements import degrees_between
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.numbers import format_number
from regression_geometry.lessons.readouts import Column, Number, Readout
from regression_geometry.lessons.refusal import Refusal
from regression_geometry.lessons.state import Vector
from regression_geometry.lessons.steps import Button, Step, Task
from regression_geometry.lessons.views import Box, Card, Drawing, Plot, Stage

SAMPLE_SIZE, DRAWS = 50, 1000
SLOPES_SHOWN = (-0.25, 2.25)
BOTH, WORLD = ("vector", "data"), ("sample", "histogram")
SPREAD_OUT = {"z": (0, 2, 4, 6, 8), "y": (6.5, 0.5, 15, 12.5, 5.5)}
_ZEROS = ("z-dot-e", "x-dot-e", "again", "z-p-y", "y-p-z")
_FURTHEST = 1.6
"""How many times y's length the camera follows a runaway IV fit."""


def _turning_z(key: str, cards: Sequence[str], task: Task) -> Step:
    return Step(key, BOTH, cards, handles=("z",), edits=("z",), task=task)


class Instruments(Lesson):
    slug = "instruments"
    cover = "vector"

    z = Vector(TWO_PREDICTORS["x1"])
    x = Vector(TWO_PREDICTORS["x2"])
    y = Vector(TWO_PREDICTORS["y"])
    confounding = param.Number(0, bounds=(-2, 2), step=0.1, label="Confounding")
    feedback = param.Number(0, bounds=(-0.6, 0.6), step=0.05, label="Feedback from $y$ to $x$")
    noise = param.Number(0, bounds=(0, 1.5), step=0.05, label="Noise in $x$")
    strength = param.Number(1, bounds=(0, 1.5), step=0.05, label="Effect of $z$ on $x$")
    direct = param.Number(0, bounds=(-1, 1), step=0.05, label="Direct effect of $z$ on $y$")

    views = {
        "data": Plot(),
        "vector": Stage(
            caption="The span of centred $z$, $x$ and $y$: 3 of 5 dimensions, 2 hidden.",
            cameras={"home": "Home", "above": "From above", "edge": "Edge-on"},
            mirrored=False,
        ),
        "sample": Plot(subtitle=f"one sample of {SAMPLE_SIZE}"),
        "histogram": Plot(
            "Slopes",
            f"from {DRAWS:,} samples",
            "estimated slope",
            "% of samples",
            "{beyond} of the IV slopes lie off this scale.",
        ),
    }
    cards = {
        "slopes": Card(
            "Two slopes",
            [
                '$["IV"](accent) = zᵀy / zᵀx = {z-dot-y} / {z-dot-x} = [{iv-slope}](accent)$',
                "$[OLS](fit) = xᵀy / xᵀx = [{ols-slope}](fit)\u2003∠(z, x) = {angle}$",
            ],
            "always true; centred",
        ),
        "residual": Card(
            "The IV residual",
            [
                "$zᵀe = {z-dot-e}\u2003xᵀe = {x-dot-e}$",
                '$‖e‖² = [{iv-rss}](residual)\u2003"OLS has" [{ols-rss}](fit)$',
            ],
        ),
        "first": Card(
            "The first stage", ["$F = {first-f}$ · {verdict}"], "needs assumptions; weak under 10"
        ),
        "stages": Card(
            "Two stages, one slope",
            [
                '$x̂ = {first-slope} z\u2003y "on" x̂ "has slope" [{second-slope}](accent)$',
                "$‖y − bx‖² = [{iv-rss}](residual)\u2003‖y − bx̂‖² = {second-rss}$",
            ],
        ),
        "map": Card(
            "Twice over, and both ways round",
            ["$‖P(Py) − Py‖ = {again}$", "$zᵀPy = {z-p-y}\u2003yᵀPz = {y-p-z}$"],
        ),
        "medians": Card(
            "Median slopes",
            [
                '$[OLS {ols-median}](fit) ± {ols-error}\u2003"limit" {ols-limit}$',
                '$["IV" {iv-median}](accent) ± {iv-error}\u2003"limit" {iv-limit}$',
            ],
            "± simulation error",
        ),
        "checks": Card(
            "What the data can tell you",
            [
                '$"median first-stage" F = {median-f} ± {f-error}$',
                '$"in this sample," zᵀe = {sample-z-dot-e}$',
            ],
            "in this made-up world",
        ),
    }
    buttons = {"project": Button("Replace $y$ by $Py$", lambda lesson: lesson.projected())}
    steps = (
        Step("play", BOTH, ("slopes", "residual")),
        Step("confounding", WORLD, ("medians",), ("confounding",), start={"confounding": 1.5}),
        Step("feedback", WORLD, ("medians",), ("feedback", "noise"), start={"feedback": -0.5}),
        Step("stages", BOTH, ("stages", "residual"), start=SPREAD_OUT),
        Step("oblique", BOTH, ("map", "residual"), ("project",), start={}),
        _turning_z(
            "same",
            ("slopes", "residual"),
            Task(
                lambda lesson: abs(lesson.slope - lesson.ols.coefficients[1]) <= 0.05,
                {"z": TWO_PREDICTORS["x2"]},
            ),
        ),
        _turning_z(
            "weak",
            ("slopes", "first"),
            Task(lambda lesson: abs(lesson.slope) > 5, {"z": (0.1, 1.8, 1, 2.7, 4.4)}),
        ),
        Step("strength", WORLD, ("medians", "checks"), ("strength",), start={"confounding": 1.5}),
        _turning_z(
            "valid",
            ("slopes", "residual"),
            Task(
                lambda lesson: lesson.slope >= 4 - 1e-9 and abs(lesson.relevance - 5) <= 0.2,
                {"z": (3.3, 1, 4.2, 1.9, -0.4)},
            ),
        ),
        Step("limits", WORLD, ("medians", "checks"), ("direct",), start={"confounding": 1}),
    )

    @cached_property
    def centred(self) -> list[Array]:
        return [geometry.centred(column) for column in (self.z, self.x, self.y)]

    @cached_property
    def ols(self) -> Fit:
        return geometry.fit(geometry.design(self.x), self.y)

    @cached_property
    def iv(self) -> InstrumentalFit:
        return geometry.iv(self.z, self.x, self.y)

    @cached_property
    def slope(self) -> float:
        return float(self.iv.coefficients[1])

    @cached_property
    def relevance(self) -> float:
        return geometry.dot(self.centred[0], self.centred[1]) if self.identified else 0.0

    @cached_property
    def identified(self) -> bool:
        return not math.isnan(self.slope)

    @cached_property
    def world(self) -> InstrumentSimulation:
        names = ("strength", "confounding", "feedback", "noise", "direct")
        settings = {name: getattr(self, name) for name in names}
        return geometry.simulate_instrument(SAMPLE_SIZE, draws=DRAWS, **settings)

    @cached_property
    def sample(self) -> Array:
        return self.world.sample()

    def projected(self) -> Changes:
        if not self.identified:
            raise Refusal("There is no IV fit to project onto while zᵀx = 0.")
        return {"y": self.iv.fitted}

    def draw_data(self) -> Drawing:
        plot = Scatter(self, self.x, self.y, Box(-1, 5, -2, 17))
        plot.fitted_line(self.ols.coefficients, "OLS")
        if self.identified:
            plot.line(self.iv.coefficients[0], self.slope, "accent", name="IV")
            plot.gaps(self.iv.fitted, feet="accent")
        plot.points()
        return plot.drawing(self._slopes_in_words())

    def draw_vector(self) -> Drawing:
        stages = self.shows("stages")
        fits = [self.ols.fitted, *([self.iv.fitted] if self._fit_is_close() else [])]
        space = Pair(self, self.z if stages else self.x, ("z", "x", "y"), also=fits)
        z, x, y = space.first, space.second, space.y
        nearest, fit, foot = self.ols.basic_coefficients[1] * x, self.slope * x, y * (1, 1, 0)
        space.floor(x, faint=True)
        if self.identified and length(z):
            self._draw_wall(space, z, y, fit)
        if stages:
            self._draw_first_stage(space, x)
        else:
            space.marks.append(marks.line([nearest, y], "fit", 2, dashed=True))
            space.right_angle(nearest, ORIGIN, y, "fit")
            space.marks.append(marks.dots([nearest], "fit", 11))
            space.marks.append(marks.label(nearest, "OLS", "fit", "below"))
        space.marks.append(marks.line([foot, y], "muted", 1, dashed=True))
        if self.identified:
            self._draw_fit(space, y, fit)
        space.columns(("z", "x"), ("other", "column"), movable=(0,) if self.step.task else (0, 1))
        # Finer than usual: everything about a weak instrument happens close to the right angle.
        space.handles[0].steps = [step / 2 for step in space.handles[0].steps]
        space.arrow(y, "y", "ink")
        if not self.step.task:
            space.lift(y, foot)
            space.slide(foot, x, z)
            space.handles[-1].tone = "muted"
        return space.drawing(
            f"From y, OLS drops straight to the line of x; IV goes perpendicular to z. "
            f"{self._slopes_in_words()}",
            elevation=32,
        )

    def _fit_is_close(self) -> bool:
        _, x, y = map(length, self.centred)
        return abs(self.slope) * x <= _FURTHEST * max(x, y)

    def _draw_wall(self, space: Space, z: Array, y: Array, fit: Array) -> None:
        """The plane through y that is perpendicular to z, from z's line to beyond the fit."""
        shadow = z * (z @ y / (z @ z))
        along = np.array([-z[1], z[0], 0.0]) / length(z)
        places = np.clip([0, y @ along, fit @ along], -2 * space.reach, 2 * space.reach)
        margin = 0.08 * space.reach
        near, far = shadow + np.outer([places.min() - margin, places.max() + margin], along)
        rise = y[2] * UP
        wall = [near, far, far + rise, near + rise]
        space.marks.append(marks.area(wall, "other", 0.1, outline=0.8))
        space.marks.append(marks.line([ORIGIN, shadow], "other", 1.5, dashed=True))
        if self.shows("stages"):
            space.right_angle(shadow, ORIGIN, y, "other", "90°")
            space.marks.append(marks.dots([shadow], "other", 9, hollow=True))

    def _draw_first_stage(self, space: Space, x: Array) -> None:
        if self.identified:
            shadow = space.at(geometry.centred(self.iv.first_stage_fitted[:, 1]))[0]
            space.marks.append(marks.line([x, shadow], "column", 1.5, dashed=True))
            space.marks.append(marks.dots([shadow], "column", 9))
            space.marks.append(marks.label(shadow, "$x̂$", "column", "below"))

    def _draw_fit(self, space: Space, y: Array, fit: Array) -> None:
        if not self._fit_is_close():
            # Only the start of the road is in view.
            end = y + (fit - y) * (0.5 * space.reach / length(fit - y))
            space.keep.append(end)
            space.marks.append(marks.arrow(y, end, "accent", 2.5, dashed=True))
            space.marks.append(marks.label(end, "to IV", "accent", "below", optional=True))
            return
        space.arrow(y, "e", "residual", start=fit)
        space.marks.append(marks.dots([fit], "accent", 17, opacity=0.7))
        space.marks.append(marks.label(fit, "IV", "accent", "below"))

    def _slopes_in_words(self) -> str:
        ols, iv = format_number(self.ols.coefficients[1]), format_number(self.slope)
        return f"The OLS slope is {ols}, and the IV slope is {iv}."

    def draw_sample(self) -> Drawing:
        _, x, y = self.sample
        plot = Scatter(self, x, y, Box(-7, 7, -10, 10), "sample")
        plot.marks.append(marks.dots(np.array([x, y]).T, "ink", 6, opacity=0.55))
        plot.line(0, 1, "ink", 1.5, dashed=True, name="truth")
        ols, iv = float(self.world.ols.values[0]), float(self.world.iv.values[0])
        across, up = geometry.centroid(x, y)
        plot.line(up - ols * across, ols, name="OLS")
        plot.line(up - iv * across, iv, "accent", name="IV")
        return plot.drawing(f"OLS finds slope {format_number(ols)}, and IV {format_number(iv)}.")

    def draw_histogram(self) -> Drawing:
        world, heaps = self.world, Histograms(self, *SLOPES_SHOWN)
        higher = world.ols.median.value > world.iv.median.value
        heaps.add(world.ols.values, "fit", "OLS", "right" if higher else "left")
        heaps.add(world.iv.values, "accent", "IV", "left" if higher else "right")
        heaps.post(1, "truth")
        ols, iv = (format_number(heap.median.value) for heap in (world.ols, world.iv))
        return heaps.drawing(f"The true slope is 1. OLS centres on {ols}, and IV on {iv}.")

    def readouts(self) -> Mapping[str, Readout]:
        if self.shows("histogram"):
            return self._world_readouts()
        (z, x, y), iv = self.centred, self.iv
        why = iv.reason or "x does not vary"
        e = y - self.slope * x
        scale = 1e2 * (length(y) + abs(self.slope) * length(x)) * (length(z) + length(x))
        numbers = {
            "iv-slope": self.slope,
            "z-dot-e": float(z @ e),
            "x-dot-e": float(x @ e),
            "iv-rss": iv.rss if self.identified else math.nan,
        }
        if self.shows("stages"):
            numbers |= self._two_stages()
        if self.shows("map"):
            numbers |= self._map_tests()
        values: dict[str, Readout] = {
            name: Number(value, why=why, scale=scale if name in _ZEROS else 0.0)
            for name, value in numbers.items()
        }
        return values | {
            "ols-slope": Number(self.ols.coefficients[1], why="x does not vary"),
            "ols-rss": self.ols.rss,
            "z-dot-x": self.relevance,
            "z-dot-y": Number(float(z @ y), scale=length(z) * length(y)),
            "angle": degrees_between(z, x, "z or x does not vary"),
            "first-f": Number(iv.first_stage_f, why="z or x does not vary"),
            "verdict": "weak" if iv.weak else "not weak",
        }

    def _two_stages(self) -> dict[str, float]:
        first = geometry.fit(geometry.design(self.z), self.x)
        second = geometry.fit(geometry.design(first.fitted), self.y)
        return {
            "first-slope": float(first.coefficients[1]),
            "second-slope": float(second.coefficients[1]) if self.identified else math.nan,
            "second-rss": second.rss if self.identified else math.nan,
        }

    def _map_tests(self) -> dict[str, float]:
        if not self.identified:
            return dict.fromkeys(("again", "z-p-y", "y-p-z"), math.nan)
        (z, x, y), once = self.centred, self.slope * self.centred[1]
        twice, of_z = (geometry.iv(z, x, v).fitted for v in (once, z))
        return {"again": length(twice - once), "z-p-y": float(z @ once), "y-p-z": float(y @ of_z)}

    def _world_readouts(self) -> dict[str, Readout]:
        world, (low, high) = self.world, SLOPES_SHOWN
        beyond = np.count_nonzero((world.iv.values < low) | (world.iv.values >= high))
        values: dict[str, Readout] = {
            "beyond": Number(100 * beyond / DRAWS, 2, unit="%"),
            "ols-limit": world.ols_limit,
            "iv-limit": Number(world.iv_limit, why="z has no effect on x"),
        }
        for name, heap in (("ols", world.ols), ("iv", world.iv)):
            values[f"{name}-median"] = heap.median.value
            values[f"{name}-error"] = Number(heap.median.error, 1)
        if self.shows("checks"):
            z, x, y = map(geometry.centred, self.sample)
            fitted = world.iv.values[0] * x
            scale = length(z) * (length(y) + length(fitted))
            values["sample-z-dot-e"] = Number(float(z @ (y - fitted)), scale=scale)
            values["median-f"] = world.first_stage_f.median.value
            values["f-error"] = Number(world.first_stage_f.median.error, 1)
        return values

    def table(self) -> Sequence[Column]:
        if self.shows("histogram"):
            return ()
        return [
            Column("z", "z", self.z, "other"),
            Column("x", "x", self.x, "column"),
            Column("y", "y", self.y),
            Column("residual", "e", self.iv.residuals, "residual"),
        ]

    def code_values(self) -> Mapping[str, Any]:
        return self.values() | {"n": SAMPLE_SIZE, "draws": DRAWS}

    def notice(self) -> str:
        if self.shows("histogram"):
            return "" if self.strength else "z has no effect on x, so IV cannot find the slope."
        if self.ols.rank < 2:
            return "Every x is the same, so neither method can find a slope."
        if not self.identified:
            return "zᵀx = 0, so z says nothing about x and the IV slope is undefined."
        if self.ols.rss == 0:
            return "y is on the line of x, so e = 0 and every instrument gives the same slope."
        return ""
