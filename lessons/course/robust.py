"""Must misses be squared? Huber and L1 fits cap each point's pull."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import product

import numpy as np
import param

from regression_geometry import geometry
from regression_geometry.geometry import Array, Fit, HuberFit, L1Fit
from regression_geometry.lessons import marks
from regression_geometry.lessons.formula import Tone
from regression_geometry.lessons.handles import Handle
from regression_geometry.lessons.kit.angles import length
from regression_geometry.lessons.kit.data_sets import OUTLIER, THREE_POINTS
from regression_geometry.lessons.kit.scatter import Scatter, box_around
from regression_geometry.lessons.kit.space import ORIGIN, Space
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.numbers import format_number
from regression_geometry.lessons.readouts import Column, Number, Readout
from regression_geometry.lessons.refusal import Refusal
from regression_geometry.lessons.state import Vector
from regression_geometry.lessons.steps import Step, Task
from regression_geometry.lessons.views import Box, Card, Drawing, Plot, Stage

NAMES = {"ols": "OLS", "huber": "Huber", "l1": "L1"}
TONES: dict[str, Tone] = {"ols": "fit", "huber": "accent", "l1": "candidate"}
THRESHOLDS = (0.1, 8.0)
BOX = Box(-0.7, 8.7, -1, 17)
BOXES = {
    "capped": BOX._replace(top=23),
    "solid": Box(-2.5, 4.5, -1, 8),
    "lever": Box(-1.5, 23, -4, 17),
}
PULLS = ("data", "pull")
_SIGNS = np.array(list(product((1.0, -1.0), repeat=3)))


def _three(quantity: str) -> list[str]:
    """A card's line that gives one quantity for each method."""
    parts = (f'["{name}:" {{{key}-{quantity}}}]({TONES[key]})' for key, name in NAMES.items())
    return ["$" + "\u2003".join(parts) + "$"]


class Robust(Lesson):
    slug = "robust"
    cover = "data"

    x = Vector(OUTLIER["x"], length=(3, 7))
    y = Vector(OUTLIER["y"], length=(3, 7))
    delta = param.Number(1, bounds=THRESHOLDS, step=0.1, label="Huber's threshold, $δ$")
    method: param.Selector[str] = param.Selector(
        objects={name: key for key, name in NAMES.items()}, default="huber", label="Method"
    )
    grown = param.Number(70, bounds=(10, 100), step=1, label="Size, as % of touching")

    views = {
        "data": Plot(),
        "loss": Plot("Loss", "what each miss costs", "residual, e", "loss"),
        "pull": Plot("Pull", "how hard each miss tugs", "residual, e", "pull, ψ"),
        "vector": Stage(caption="All of ℝ³, an axis for each of the 3 points. Nothing is hidden."),
    }
    cards = {
        "slopes": Card(
            "Three slopes",
            _three("slope"),
            "each best by its own loss",
        ),
        "worst": Card(
            "The pull of point {worst}",
            _three("pull"),
            "furthest from the L1 line",
        ),
        "bills": Card(
            "Three total losses",
            _three("loss"),
            "each on its own line",
        ),
        "balance": Card(
            "The pulls cancel",
            ["$𝟏ᵀψ = {ones-dot-pull}\u2003xᵀψ = {x-dot-pull}$", "ψ = ({pulls})"],
        ),
        "lean": Card(
            "The {method} residuals",
            ["$𝟏ᵀe = {ones-dot-e}\u2003xᵀe = {x-dot-e}$"],
            "both 0 at a right angle",
        ),
        "reach": Card(
            "The octahedron",
            ['$radius [{radius}](candidate)\u2003touches "at" Σ|e| = [{l1-loss}](candidate)$'],
        ),
    }
    steps = (
        Step("play", ("data",), ("slopes",)),
        Step("loss", ("data", "loss"), ("bills", "worst"), ("delta",)),
        Step(
            "capped",
            PULLS,
            ("slopes", "worst"),
            handles=("point-5",),
            edits=("y",),
            task=Task(
                lambda lesson: (
                    abs(lesson.slope("ols") - 2) <= 0.05 and abs(lesson.slope("l1") - 1) <= 0.005
                ),
                {"y": (1, 3, 2, 4, 6, 20, 7)},
            ),
        ),
        Step("balance", PULLS, ("balance", "lean"), ("method",)),
        Step(
            "threshold",
            PULLS,
            ("slopes", "worst"),
            ("delta",),
            handles=("threshold",),
            edits=("delta",),
            task=Task(
                lambda lesson: abs(lesson.slope("huber") - lesson.slope("ols")) <= 0.01,
                {"delta": 6},
            ),
        ),
        Step("solid", ("data", "vector"), ("reach", "lean"), ("grown",), start=THREE_POINTS),
        Step(
            "tie",
            ("data",),
            ("bills", "slopes"),
            ("delta",),
            start={"x": (1, 1, 5, 5), "y": (2, 7, 8, 14)},
        ),
        Step(
            "lever",
            ("data",),
            ("slopes",),
            handles=("point-5",),
            edits=("x", "y"),
            task=Task(
                lambda lesson: lesson.slope("l1") < 0,
                {"x": (0, 1, 2, 3, 4, 20, 6), "y": (1, 3, 2, 4, 6, 0, 7)},
            ),
        ),
        Step("limits", PULLS, ("slopes", "worst"), ("delta",)),
    )

    def check(self) -> None:
        if len(self.x) != len(self.y):
            raise Refusal("x and y must hold the same number of values.")
        if self.shows("vector") and len(self.x) != 3:
            raise Refusal("The octahedron needs exactly three points.")

    @cached_property
    def ols(self) -> Fit:
        return geometry.fit(geometry.design(self.x), self.y)

    @cached_property
    def huber(self) -> HuberFit:
        return geometry.huber(self.ols.X, self.y, self.delta)

    @cached_property
    def l1(self) -> L1Fit:
        return geometry.l1(self.ols.X, self.y)

    @cached_property
    def fits(self) -> dict[str, Fit | HuberFit | L1Fit]:
        """The fits that this step compares."""
        keys = ("ols", "l1") if self.shows("vector") else NAMES
        return {key: getattr(self, key) for key in keys}

    @cached_property
    def featured(self) -> str:
        """The method whose residuals the step is about, if there is one."""
        return self.method if self.shows("balance") else "l1" if self.shows("vector") else ""

    @cached_property
    def worst(self) -> int:
        return int(np.abs(self.l1.residuals).argmax())

    def slope(self, key: str) -> float:
        return float(self.fits[key].coefficients[1])

    def pulls(self, key: str) -> Array:
        fit = self.fits[key]
        return fit.residuals if isinstance(fit, Fit) else fit.pulls

    def draw_data(self) -> Drawing:
        plot = Scatter(self, self.x, self.y, BOXES.get(self.step.key, BOX))
        for key, fit in self.fits.items():
            if self.ols.rank < 2:
                plot.fitted_line(self.ols.coefficients)
                break
            faint = self.shows("balance") and key != self.featured
            if not isinstance(fit, Fit) and not fit.unique and not faint:
                plot.marks.append(_band(fit.minimisers, plot.box, TONES[key]))
            intercept, slope = fit.coefficients.tolist()
            dashed, opacity = key == "l1", 0.25 if faint else 1
            # OLS is wider, so that it still shows when Huber lies on it.
            width, name = 4.5 if key == "ols" else 2.5, "" if faint else NAMES[key]
            plot.line(
                intercept, slope, TONES[key], width, dashed=dashed, opacity=opacity, name=name
            )
        if self.featured:
            plot.gaps(self.fits[self.featured].fitted, feet=TONES[self.featured])
        plot.points(named=self.shows("vector") and self.ols.fitted)
        if len(self.x) > 5:
            spot = (self.x[5], self.y[5])
            plot.marks.append(marks.label(spot, "point 6", "ink", "left", optional=True))
        slopes = ", ".join(f"{NAMES[key]} {format_number(self.slope(key))}" for key in self.fits)
        return plot.drawing(f"The slopes are: {slopes}.")

    def draw_loss(self) -> Drawing:
        def losses(key: str, e: Array) -> Array:
            if key == "huber":
                return geometry.huber_loss(e, self.delta)
            return e * e / 2 if key == "ols" else np.abs(e)

        heights = {key: losses(key, fit.residuals) for key, fit in self.fits.items()}
        box = self._box_for("loss", heights, Box(-5, 13, -1.5, 22))
        # Zero is among the samples, so that the L1 curve has its corner.
        e = np.concatenate([np.linspace(box.left, 0, 30), np.linspace(0, box.right, 50)])
        curves = {key: np.array([e, losses(key, e)]).T for key in NAMES}
        words = "The OLS loss is a parabola, the L1 loss a V, and Huber's a V with a rounded tip."
        return Drawing(self._curves_with_points(curves, heights, box), [], words, box=box)

    def draw_pull(self) -> Drawing:
        delta = self.delta
        heights = {key: self.pulls(key) for key in NAMES if self.featured in ("", key)}
        tall = self.step.key in ("capped", "threshold")
        box = self._box_for("pull", heights, Box(-5, 16, -4, 12) if tall else Box(-5, 10, -4, 9))
        ends = min(box.left, -delta), max(box.right, delta)
        bends = np.array([ends[0], -delta, delta, ends[1]])
        diagonal = np.linspace(*ends, 40)
        curves = {
            "ols": np.array([diagonal, diagonal]).T,
            "huber": np.array([bends, geometry.huber_pull(bends, delta)]).T,
            "l1": np.array([(ends[0], -1), (0, -1), (0, 1), (ends[1], 1)]),
        }
        found = self._curves_with_points(curves, heights, box)
        found.append(marks.label((delta, delta), "$δ$", "accent", "above"))
        corner = Handle(
            "threshold",
            "Huber's threshold",
            [delta],
            [(1.0, 1.0)],
            lambda to: {"delta": to},
            tone="accent",
            limits=[THRESHOLDS],
        )
        words = f"The OLS pull has no limit. Huber's stops at {format_number(delta)}, L1's at 1."
        return Drawing(found, [corner], words, box=box)

    def _box_for(self, view: str, heights: Mapping[str, Array], least: Box) -> Box:
        def around() -> Box:
            # The added values keep the threshold in view, however small the residuals.
            across = [*(self.fits[key].residuals for key in heights), np.array([-3, THRESHOLDS[1]])]
            up = [*heights.values(), np.array([0, THRESHOLDS[1]])]
            return box_around(np.concatenate(across), np.concatenate(up), least)

        return self.steady(f"box:{view}", around)

    def _curves_with_points(
        self, curves: Mapping[str, Array], heights: Mapping[str, Array], box: Box
    ) -> list[marks.Mark]:
        lines, points, names = [], [], []
        for key, curve in curves.items():
            tone, opacity = TONES[key], 1 if key in heights else 0.25
            lines.append(marks.line(curve, tone, 2.5, dashed=key == "l1", opacity=opacity))
            if key not in heights:
                continue
            spots = np.array([self.fits[key].residuals, heights[key]]).T
            points.append(marks.dots(spots, tone, 8, rows=True))
            points.append(marks.dots([spots[self.worst]], tone, 15, hollow=True, rows=[self.worst]))
            across = min(0.9 * box.right, curve[curve[:, 1] < 0.92 * box.top, 0].max())
            spot = (across, np.interp(across, *curve.T))
            lower = "huber" if self.shows("loss") and self.delta <= 1 else "l1"
            side: marks.Side = "below" if key == lower else "left" if key == "ols" else "above"
            names.append(marks.label(spot, NAMES[key], tone, side))
        return lines + points + names

    def draw_vector(self) -> Drawing:
        l1 = self.l1
        space = Space(self, lambda previous: geometry.raw_scene(self.x, self.y, previous))
        one, x, y, foot, contact = space.at(np.ones(3), self.x, self.y, self.ols.fitted, l1.fitted)
        space.aim(foot, [one, x, y, foot, contact])
        space.floor(one, x)
        space.arrow(one, "𝟏", "column", 3)
        space.arrow(x, "x", "column", 3)
        # Each row of the basis is one observation's axis, as this scene sees it.
        axes = space.scene.basis * l1.objective
        space.keep += [*(y + axes), *(y - axes)]
        faces = y + _SIGNS[:, :, None] * axes * (self.grown / 100)
        space.marks += [marks.area(face, "candidate", 0.045) for face in faces]
        # Every other face, as on a chessboard, holds each edge once.
        edges = faces[_SIGNS.prod(axis=1) > 0]
        starts, ends = edges.reshape(-1, 3), np.roll(edges, 1, axis=1).reshape(-1, 3)
        space.marks.append(marks.segments(starts, ends, "candidate", 1.25, opacity=0.7))
        space.marks.append(marks.line([foot, y], "fit", 2, dashed=True))
        space.right_angle(foot, ORIGIN, y, "fit")
        space.arrow(y, "y", "ink")
        space.arrow(y, "e", "residual", start=contact)
        if not l1.unique:
            tied = space.at(*(np.nan_to_num(l1.minimisers) @ self.ols.X.T))
            space.marks.append(marks.line(tied, "candidate", 6, opacity=0.6))
        space.marks.append(marks.dots([contact], "candidate", 12, hollow=self.grown < 100))
        space.marks.append(marks.label(contact, "L1", "candidate", "below"))
        space.marks.append(marks.label(foot, "OLS", "fit", "below", optional=True))
        space.lift(y, foot)
        space.slide(foot, one, x)
        return space.drawing(
            f"An octahedron around y touches the plane at radius {format_number(l1.objective)}, "
            f"{format_number(length(contact - foot))} away from the least-squares fit."
        )

    def readouts(self) -> Mapping[str, Readout]:
        values: dict[str, Readout] = {"worst": self.worst + 1}
        for key, fit in self.fits.items():
            values[f"{key}-slope"] = Number(self.slope(key), why="x does not vary")
            values[f"{key}-loss"] = fit.rss / 2 if isinstance(fit, Fit) else fit.objective
            values[f"{key}-pull"] = float(self.pulls(key)[self.worst])
        if self.featured:
            pulls, e = self.pulls(self.featured), self.fits[self.featured].residuals
            scale = (1 + length(self.y)) * (1 + length(self.x))
            values |= {
                "method": NAMES[self.featured],
                "pulls": ", ".join(format_number(round(p, 9), 2) for p in pulls.tolist()),
                "ones-dot-pull": Number(pulls.sum(), scale=scale),
                "x-dot-pull": Number(float(self.x @ pulls), scale=scale),
                "ones-dot-e": Number(e.sum(), scale=scale),
                "x-dot-e": Number(float(self.x @ e), scale=scale),
                "radius": self.l1.objective * self.grown / 100,
            }
        return values

    def table(self) -> Sequence[Column]:
        return [
            Column("x", "x", self.x, "column"),
            Column("y", "y", self.y),
            *(
                Column(f"{key}-residual", f"{NAMES[key]} e", fit.residuals, TONES[key])
                for key, fit in self.fits.items()
            ),
        ]

    def notice(self) -> str:
        if self.ols.rank < 2:
            return "Every x is the same, so no loss can choose a slope."
        if self.ols.rss == 0:
            return "The points lie on a line, so nothing pulls and every loss gives that line."
        fits = self.fits.items()
        tied = [NAMES[key] for key, fit in fits if not isinstance(fit, Fit) and not fit.unique]
        if tied:
            return f"Many lines tie for {' and '.join(tied)}: they fill the shading; one is drawn."
        return ""


def _band(lines: Array, box: Box, tone: Tone) -> marks.Mark:
    """The region swept by every mixture of these (intercept, slope) pairs."""
    crossings = [(a - c) / (d - b) for a, b in lines.tolist() for c, d in lines.tolist() if d > b]
    x = np.sort(np.clip([box.left, box.right, *crossings], box.left, box.right))
    heights = lines[:, :1] + lines[:, 1:] * x
    outline = [np.concatenate([x, x[::-1]]), np.concatenate([heights.max(0), heights.min(0)[::-1]])]
    return marks.area(np.array(outline).T, tone, 0.12)
