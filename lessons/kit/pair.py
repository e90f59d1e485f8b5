"""Vector space for two predictors: both centred and lying in the floor, with centred y above."""

import math
from collections.abc import Sequence

import numpy as np

from regression_geometry.geometry import Array, Fit, Scene, centred, mean, pair_scene
from regression_geometry.lessons import marks
from regression_geometry.lessons.formula import Tone
from regression_geometry.lessons.handles import Changes
from regression_geometry.lessons.kit.angles import length
from regression_geometry.lessons.kit.space import ACROSS, ORIGIN, UP, Space
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.views import Drawing, Stage

PAIR_STAGE = Stage(
    caption="The span of centred $x₁$, $x₂$ and $y$. Two of the five dimensions are hidden.",
    mirrored=False,
)
"""For five observations. Unmirrored, the course's predictors lie in front, clear of y."""

_ROUNDING = 1e-9
_GRIP_HEIGHT = 0.2
_LONGEST_RECIPE = 40


class Pair(Space):
    """`first`, `second` and `y` are the scene's tips, for the lesson's parameters in `names`.

    `foot` is the tip of `fitted`, which the home camera lays level. A whole picture is `plane()`,
    `columns()` and `response()`, then `drawing()`. `also` holds more data vectors to keep in view.
    """

    def __init__(
        self,
        lesson: Lesson,
        fitted: Array,
        names: Sequence[str] = ("x1", "x2", "y"),
        view: str = "vector",
        also: Sequence[Array] = (),
    ) -> None:
        self.names = names
        data = [getattr(lesson, name) for name in names]
        super().__init__(lesson, lambda previous: _scene(data, previous), view)
        points = list(self.at(*data, fitted, *also))
        # A constant is left with rounding alone, which must not be drawn as a direction.
        for index, vector in enumerate([*data, fitted]):
            if length(points[index]) <= 1e-14 * length(vector):
                points[index] = ORIGIN
        self.first, self.second, self.y, self.foot = points[:4]
        self.aim(self.foot, points)

    def plane(self, name: str = "", tone: Tone = "fit") -> None:
        """The predictors' span: a plane, which tips while one is being lifted, or just a line."""
        first, second = self.first, self.second
        if max(abs(first[2]), abs(second[2])) <= _ROUNDING * self.reach:
            self.floor(first, second, name=name, tone=tone)
            return
        self.floor(tone="muted", faint=True)
        patch, normal = np.array(self.keep[-4:]), np.cross(first, second)
        if size := length(normal):
            tipped = patch - np.outer(patch @ normal, normal) / size**2
            self.marks.append(marks.area(tipped, tone, 0.09, outline=0.8))

    def columns(
        self,
        symbols: Sequence[str] = ("x₁", "x₂"),
        tones: Sequence[Tone] = ("column", "column"),
        *,
        movable: Sequence[int] = (0, 1),
    ) -> None:
        """Both arrows. The `movable` ones get a handle named after their parameter, whose values
        are so much of the other predictor, and the distance from that one's line."""
        for index, tip in enumerate((self.first, self.second)):
            self.arrow(tip, symbols[index], tones[index], 3)
            if index in movable:
                self._turn(index, tones[index])

    def raiser(self, index: int, tone: Tone = "column") -> None:
        """A small grip, `raise-NAME`, above a predictor's tip: it lifts that out of the floor."""
        tip, name = (self.first, self.second)[index], self.names[index]
        offset = _GRIP_HEIGHT * self.reach * UP
        self.marks.append(marks.line([tip, tip + offset], tone, 1, dashed=True))
        self.keep.append(tip + offset)
        label = f"Lift the column {name} out of the plane, height"
        base = tip - tip[2] * UP + offset
        self.grip(f"raise-{name}", label, name, base, [UP], [float(tip[2])], tone)
        self.handles[-1].small = True

    def response(self, symbols: Sequence[str] = ("y", "ŷ", "e")) -> None:
        """y projected onto `foot`, with the handles `slide` and `lift`."""
        self.projection(self.y, self.foot, symbols)
        self.slide(self.foot, self.first, self.second, parameter=self.names[2])
        self.lift(self.y, self.foot, self.names[2])

    def amounts(self, slope: float, symbols: Sequence[str] = ("b₁x₁", "b₂x₂")) -> None:
        """The dashed way to `foot`: `slope` times the first predictor, then along the second."""
        corner = slope * self.first
        if not length(corner) <= _LONGEST_RECIPE * self.reach:
            return
        self.recipe(corner, self.foot)
        if length(corner) <= 0.8 * self.reach:
            self.keep.append(corner)
            spots = (corner / 2, (corner + self.foot) / 2)
            for spot, symbol, inside in zip(spots, symbols, (self.foot, ORIGIN), strict=False):
                text = f"${symbol}$"
                self.marks.append(
                    marks.label(spot, text, "column", away_from=inside, optional=True)
                )

    def drawing(self, description: str = "", elevation: float = 38) -> Drawing:
        """The home camera stands higher than usual, since the angles in the floor matter here."""
        drawing = super().drawing(description)
        if drawing.cameras:
            drawing.cameras = {**drawing.cameras, "home": (self.azimuth, elevation)}
        return drawing

    def _turn(self, index: int, tone: Tone) -> None:
        tips, name = (self.first, self.second), self.names[index]
        tip, beside = tips[index], tips[1 - index] * (1, 1, 0)
        real = length(beside) > _ROUNDING * self.reach
        beside = beside if real else ACROSS
        along = [beside, np.array([-beside[1], beside[0], 0.0]) / length(beside)]
        values = [float(tip @ direction / (direction @ direction)) for direction in along]
        label = f"Move the column {name} in the plane, coordinates"
        self.grip(name, label, name, tip[2] * UP, along, values, tone, [(0,), (0,)])
        handle = self.handles[-1]
        free = handle.move
        own, other = (getattr(self.lesson, self.names[i]) for i in (index, 1 - index))

        def move(amount: float, distance: float) -> Changes:
            # On the other's line, a sum of small moves would leave rounding, and so full rank.
            if abs(distance) <= _ROUNDING * self.reach and (real or amount == 0):
                return {name: mean(own) + amount * centred(other)}
            return free(amount, distance)

        handle.move = move


def identified_slopes(model: Fit) -> list[float]:
    """The coefficients after the intercept, with NaN for each that the data do not pin down."""
    slopes: list[float] = model.coefficients[1:].tolist()
    if model.rank == model.p:
        return slopes
    loose = np.abs(model.null_space[1:]).max(axis=1)
    return [math.nan if f > 1e-12 * loose.max() else b for b, f in zip(slopes, loose, strict=True)]


def pair_notice(model: Fit) -> str:
    """The degenerate states of a fit to a constant, x₁ and x₂."""
    if model.rank == 1:
        return "Neither predictor varies, so the only fit is the mean and no slope is defined."
    if model.rank == 2:
        for column, name in ((1, "x₁"), (2, "x₂")):
            if not centred(model.X[:, column]).any():
                return f"{name} does not vary, so the plane is a line and its slope is undefined."
        return "x₁ and x₂ lie on one line, so the fit is unique but their slopes are not."
    if model.total_ss == 0:
        return "Every y is the same, so centred y is zero, and so are both slopes."
    if model.rss == 0:
        return "y lies in the plane, so the fit is perfect: e = 0, and it makes no angle."
    if model.model_ss == 0:
        return "y stands straight above the origin, so both slopes are 0."
    return ""


def _scene(data: Sequence[Array], previous: Scene | None) -> Scene:
    """The previous scene while it still shows everything exactly. So when the predictors meet,
    the floor stays where it was, and parting them again brings the old plane back."""
    if previous is not None and len(previous.basis) == len(data[0]):
        vectors = np.array(data)
        vectors -= vectors.sum(axis=1, keepdims=True) / vectors.shape[1]
        shown = vectors @ previous.basis
        shown[:2, 2] = 0
        missed = np.abs(vectors - shown @ previous.basis.T).max(axis=1)
        if (missed <= 1e-13 * np.abs(vectors).max(axis=1)).all():
            return previous
    return pair_scene(data[0], data[1], data[2], previous=previous)
