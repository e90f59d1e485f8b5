"""Lesson 10: least squares over repeated samples, and the sense in which it is best."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import param

from regression_geometry import geometry
from regression_geometry.geometry import Array, LinearSampling, Simulation
from regression_geometry.lessons import marks
from regression_geometry.lessons.handles import Handle
from regression_geometry.lessons.kit.angles import length
from regression_geometry.lessons.kit.data_sets import THREE_POINTS
from regression_geometry.lessons.kit.histogram import Histograms
from regression_geometry.lessons.kit.repeated_samples import (
    error_bars,
    fitted_lines,
    interval_ladder,
    with_error,
)
from regression_geometry.lessons.kit.space import ORIGIN, UP, Space
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.numbers import format_number
from regression_geometry.lessons.readouts import Bar, Column, Number, Readout, Table
from regression_geometry.lessons.state import Vector
from regression_geometry.lessons.steps import Step, Task
from regression_geometry.lessons.views import ASSUMED, Box, Card, Drawing, Plot, Stage

X = np.array(THREE_POINTS["x"], float)
BETA = np.array([2.0, 1.0])
TRUTH = geometry.fit(geometry.design(X), BETA[0] + BETA[1] * X)
OLS = TRUTH.coefficient_weights[1]
DETOUR = np.array([1.0, -2.0, 1.0])
"""Perpendicular to both columns, so adding it to the weights keeps a slope unbiased."""
RAW = geometry.raw_scene(X, TRUTH.y + DETOUR)
DESIGNS = {repeats: geometry.design(X.repeat(repeats)) for repeats in (1, 10)}
SPREAD_OUT = X.repeat(10) + np.tile(np.linspace(-0.4, 0.4, 10), 3)
SD_LIMITS, T_LIMITS = (0.2, 4.0), (-0.35, 0.15)
NOISE_BOX = Box(-2.5, 4.5, -3.5, 11.5)
RIVALS = ("triangle", "histogram")
SHOWN = 23
"""The sample that is plotted: a plain one, whose residuals show no chance bend or runs."""
FLAWS = ("skewed", "correlated", "curved", "tied")


class GaussMarkov(Lesson):
    slug = "gauss-markov"

    sds = Vector((1, 1, 1), bounds=SD_LIMITS)
    t = param.Number(-0.25, bounds=T_LIMITS, label="The rival's detour, $t$")
    skewed = param.Boolean(False, label="Skew the errors")
    correlated = param.Boolean(False, label="Correlate neighbouring errors")
    curved = param.Boolean(False, label="Bend the truth")
    tied = param.Boolean(False, label="Tie the errors to $x$")
    hc3 = param.Boolean(False, label="Draw HC3 intervals")

    views = {
        "noise": Plot(
            subtitle="a line per sample",
            caption="The truth is dashed · error SDs $[{sds-listed}](other)$",
        ),
        "cloud": Stage(
            subtitle="a dot per sample",
            caption="All of ℝ³, with 200 of the samples. Nothing is hidden.",
        ),
        "histogram": Plot("Coefficient space", "{draws} slopes", "slope", "% of samples"),
        "triangle": Stage(
            subtitle="an arrow per rule",
            caption="Weights times SDs, in the plane of OLS and its rivals. One dimension hidden.",
            cameras={},
        ),
        "residuals": Plot(
            "Data space",
            "one sample's residuals",
            y="residual",
            caption="Equal values of $x$ are spread sideways, in order.",
        ),
        "intervals": Plot("Coefficient space", "the first 50 intervals", "slope", "sample"),
    }
    cards = {
        "spread": Card(
            "Variance of the OLS slope",
            [
                "Exact: $[{variance}](fit)$",
                "Simulated: ${simulated-variance} ± {simulated-variance-error}$",
            ],
            ASSUMED,
        ),
        "centre": Card(
            "Mean of the OLS slope",
            ["Exact: $[{mean}](fit)$", "Simulated: ${simulated-mean} ± {simulated-mean-error}$"],
            ASSUMED,
        ),
        "perpendicular": Card(
            "The largest dot product in any sample",
            ["$|𝟏ᵀe| = {ones-dot-e}$", "$|xᵀe| = {x-dot-e}$"],
        ),
        "leftover": Card("Exact variances", ["{variances}"], ASSUMED),
        "weights": Card(
            "Your weights",
            [
                "$a = [({own-listed})](candidate)$",
                "$aᵀ𝟏 = {a-dot-ones}\u2003aᵀx = {a-dot-x}\u2003t = {t}$",
            ],
        ),
        "contest": Card(
            "Variance: exact, then simulated",
            [
                "Yours: $[{own-variance}](candidate)\u2003{own-simulated} ± {own-simulated-error}$",
                "OLS: $[{variance}](fit)\u2003{simulated-variance} ± {simulated-variance-error}$",
            ],
            ASSUMED,
        ),
        "pythagoras": Card(
            "Your variance, in two parts",
            ["$σ²([1/8](fit) + [6t²](accent)) = [{own-variance}](candidate)$", "{variance-bar}"],
            ASSUMED,
        ),
        "coverage": Card(
            "Coverage of 95% intervals",
            [
                "Classical: ${coverage} ± {coverage-error}$",
                "HC3: ${hc3-coverage} ± {hc3-coverage-error}$",
            ],
            ASSUMED,
        ),
    }
    steps = (
        Step("play", ("noise", "cloud"), ("spread", "perpendicular"), edits=("sds",)),
        Step("unbiased", ("noise", "histogram"), ("centre", "spread"), edits=("sds",)),
        Step("leftover", ("noise", "cloud"), ("leftover",), edits=("sds",), start={}),
        Step("rival", RIVALS, ("weights", "contest"), edits=("t",), start={}),
        Step(
            "best",
            RIVALS,
            ("contest", "weights"),
            edits=("t",),
            task=Task(lambda lesson: abs(lesson.t) <= 0.02, {"t": 0}),
        ),
        Step(
            "theorem",
            RIVALS,
            ("pythagoras", "contest"),
            ("skewed",),
            edits=("t", "skewed"),
            start={},
        ),
        Step(
            "unequal",
            RIVALS,
            ("contest", "weights"),
            edits=("t",),
            start={"sds": [1, 1, 4], "t": 0.05},
            task=Task(lambda lesson: lesson.rival.exact_variance <= 0.42, {"t": -5 / 28}),
        ),
        Step(
            "fan",
            ("noise", "residuals"),
            ("perpendicular",),
            ("curved",),
            show=("thirty",),
            start={"sds": (0.5, 1.5, 3)},
        ),
        Step(
            "coverage",
            ("noise", "intervals"),
            ("coverage", "centre"),
            ("hc3",),
            show=("thirty",),
            edits=("sds", "hc3"),
            task=Task(lambda lesson: lesson.samples.coverage(1).value < 0.92, {"sds": (1, 1, 4)}),
        ),
        Step(
            "broken",
            ("residuals", "histogram"),
            ("perpendicular", "coverage"),
            FLAWS,
            show=("thirty",),
            start={},
        ),
        Step(
            "limits",
            ("noise", "residuals"),
            ("perpendicular", "centre"),
            ("tied",),
            show=("thirty",),
            start={"tied": True},
        ),
    )

    @property
    def repeats(self) -> int:
        return 10 if self.shows("thirty") else 1

    @property
    def rho(self) -> float:
        return 0.7 if self.correlated else 0.0

    @cached_property
    def error_means(self) -> Array:
        means: Array = self.curved * _bend(X) + self.tied * X / 2
        return means

    @cached_property
    def samples(self) -> Simulation:
        return geometry.simulate(
            DESIGNS[self.repeats],
            BETA,
            self.sds.repeat(self.repeats),
            rho=self.rho,
            skewed=self.skewed,
            error_means=self.error_means.repeat(self.repeats),
            draws=5000 if self.repeats == 1 else 2000 if self.shows("coverage") else 500,
        )

    @cached_property
    def slopes(self) -> LinearSampling:
        return self.samples.coefficient(1)

    @cached_property
    def own_weights(self) -> Array:
        weights: Array = (OLS + self.t * DETOUR).round(14) + 0.0
        return weights

    @cached_property
    def rival(self) -> LinearSampling:
        return self.samples.estimator(self.own_weights)

    def draw_noise(self) -> Drawing:
        bars, handles = error_bars(X, TRUTH.y + self.error_means, self.sds, SD_LIMITS)
        x = np.linspace(*NOISE_BOX[:2], 29)
        truth = np.array([x, BETA[0] + BETA[1] * x + self.curved * _bend(x)]).T
        found = [
            fitted_lines(self.samples.coefficients[:25], NOISE_BOX),
            marks.line(truth, "ink", 2, dashed=True),
            *bars,
        ]
        if self.shows("thirty"):
            y = DESIGNS[10] @ self.samples.coefficients[SHOWN] + self.samples.residuals[SHOWN]
            found.append(marks.cloud(np.array([SPREAD_OUT, y]).T, "ink", 5, 0.6))
        words = f"The truth, and 25 fitted lines. The errors have SDs {_listed(self.sds)}."
        return Drawing(found, handles, words, box=NOISE_BOX)

    def draw_cloud(self) -> Drawing:
        space = Space(self, lambda _: RAW, "cloud")
        one, x, truth = space.at(np.ones(3), X, TRUTH.y)
        responses = RAW.at(self.samples.responses[:200])
        reach = 2.2 * np.hypot.reduce(RAW.at(np.diag(self.sds)), axis=0)
        space.aim(truth, [one, x, *(truth + np.diag(reach)), *(truth - np.diag(reach))])
        space.floor(one, x, name="the plane of every possible fit")
        # The named sample is high and at the cloud's far end, where its labels have room.
        outwards = truth / length(truth) + 0.6 * UP
        y = responses[self.steady("named", lambda: np.argmax(responses @ outwards))]
        fit = y * (1, 1, 0)
        space.marks += [
            marks.cloud(responses * (1, 1, 0), "fit", 4, 0.6),
            marks.cloud(responses, "ink", 3, 0.45),
            marks.line([fit, y], "residual", 2.5),
            marks.dots([y], "ink", 9),
            marks.dots([fit], "fit", 9),
            marks.label(y, "one y", "ink"),
            marks.label(fit, "its fit", "fit"),
        ]
        space.arrow(one, "𝟏", "column", 3)
        space.arrow(x, "x", "column", 3)
        space.arrow(truth, "", "ink", 2, dashed=True)
        space.marks.append(marks.label(0.45 * truth, "truth", "ink", "above", optional=True))
        return space.drawing("A cloud of samples around the truth, and their fits in the plane.")

    def draw_histogram(self) -> Drawing:
        plot = Histograms(self, *((0, 3) if self.shows("thirty") else (-2, 4)), bins=51)
        plot.add(self.slopes.values, "fit", "OLS")
        if self.shows("triangle"):
            plot.add(self.rival.values, "candidate", "yours", "left")
        plot.post(BETA[1], "truth")
        mean, variance = map(format_number, (self.slopes.exact_mean, self.slopes.exact_variance))
        return plot.drawing(f"The OLS slopes have mean {mean} and variance {variance}.")

    def draw_triangle(self) -> Drawing:
        scaled, detour = self.sds * OLS, self.sds * DETOUR
        space = Space(self, lambda _: geometry.scene([scaled], -detour), "triangle")
        ols, along = space.at(scaled, detour)
        best = -float(ols @ along / (along @ along))
        own, foot, *ends = (ols + t * along for t in (self.t, best, *T_LIMITS))
        space.aim(ols, [ols, *ends])
        space.marks.append(marks.line(ends, "muted", 1.5, dashed=True))
        space.marks.append(marks.label(ends[0], "unbiased rules", "muted", optional=True))
        space.marks.append(marks.area([ORIGIN, ols, own], "ink", 0.05))
        if self.shows("pythagoras"):
            space.arrow(own, "", "accent", start=ols)
            space.marks.append(marks.label((ols + own) / 2, "detour", "accent", optional=True))
        if min(abs(best), abs(self.t - best)) <= 0.04:
            space.right_angle(foot, ORIGIN, ends[0], "muted")
        space.arrow(ols, "", "fit")
        space.marks.append(marks.label(ols, "OLS", "fit"))
        space.arrow(own, "a", "candidate")
        space.handles.append(
            Handle(
                "rival",
                "Your rival's detour, t",
                values=[self.t],
                along=[along],
                move=lambda t: {"t": t},
                origin=ols,
                tone="candidate",
                steps=[0.01],
                limits=[T_LIMITS],
                magnets=[[round(best, 12) + 0.0]],
            )
        )
        sizes = format_number(length(own)), format_number(length(ols))
        return space.drawing("Your rule has length {}, and the OLS rule {}.".format(*sizes))

    def draw_residuals(self) -> Drawing:
        residuals = self.samples.residuals[SHOWN]
        top = self.steady("residuals", lambda: max(4, 2 * np.ceil(0.6 * abs(residuals).max())))
        points = np.array([SPREAD_OUT, residuals]).T
        found = [
            marks.line([(x, 0) for x in NOISE_BOX[:2]], "fit", 2),
            marks.segments(points * (1, 0), points, "residual", 1, opacity=0.4),
            marks.dots(points, "residual", 7),
        ]
        largest = _listed(abs(residuals).reshape(3, -1).max(axis=1))
        words = f"The largest residuals at the three values of x have sizes {largest}."
        return Drawing(found, description=words, box=NOISE_BOX._replace(bottom=-top, top=top))

    def draw_intervals(self) -> Drawing:
        return interval_ladder(self.samples.intervals(1, hc3=self.hc3)[:50], BETA[1], (-1, 3))

    def readouts(self) -> Mapping[str, Readout]:
        samples, slopes = self.samples, self.slopes
        values: dict[str, Readout] = {
            "draws": f"{samples.draws:,}",
            "sds-listed": _listed(self.sds),
            "mean": slopes.exact_mean,
            "variance": slopes.exact_variance,
            **with_error("simulated-mean", slopes.mean, 4),
            **with_error("simulated-variance", slopes.variance),
        }
        if self.shows("perpendicular"):
            ones, x = abs(DESIGNS[self.repeats].T @ samples.residuals.T).max(axis=1).tolist()
            scale = self.repeats * length(self.sds)
            values |= {"ones-dot-e": Number(ones, scale=scale), "x-dot-e": Number(x, scale=scale)}
        if self.shows("coverage"):
            values |= with_error("coverage", samples.coverage(1), percent=True)
            values |= with_error("hc3-coverage", samples.coverage(1, hc3=True), percent=True)
        if self.shows("leftover"):
            rows = np.eye(3) - TRUTH.hat_matrix
            left = [geometry.estimator_variance(row, self.sds, self.rho) for row in rows]
            values["variances"] = Table(
                ["Point", "1", "2", "3"], [["Error", *(self.sds**2).tolist()], ["Residual", *left]]
            )
        return values | (self._rival_readouts() if self.shows("triangle") else {})

    def _rival_readouts(self) -> dict[str, Readout]:
        detour = geometry.estimator_variance(self.t * DETOUR, self.sds)
        parts = Bar([("OLS", self.slopes.exact_variance, "fit"), ("detour", detour, "accent")])
        return {
            "t": float(self.t),
            "own-listed": _listed(self.own_weights),
            "a-dot-ones": Number(self.own_weights.sum(), scale=1),
            "a-dot-x": float(self.own_weights @ X),
            "own-variance": self.rival.exact_variance,
            "variance-bar": parts,
            **with_error("own-simulated", self.rival.variance),
        }

    def table(self) -> Sequence[Column]:
        columns = [Column("x", "x", X, "column"), Column("sds", "σ", self.sds, "other")]
        own = Column("own-weights", "a", self.own_weights, "candidate")
        return [*columns, own] if self.shows("triangle") else columns

    def code_values(self) -> Mapping[str, Any]:
        return self.values() | {
            "repeats": self.repeats,
            "draws": self.samples.draws,
            "rho": self.rho,
            "means": self.error_means,
            "critical": round(geometry.t_critical(0.95, 3 * self.repeats - 2), 6),
        }


def _bend(x: Array) -> Array:
    """Perpendicular to both columns, so the straight line nearest the truth keeps slope 1."""
    return (x - 1) ** 2 / 2 - 4 / 3


def _listed(values: Array) -> str:
    return ", ".join(map(format_number, values.tolist()))
