"""Vector space: a floor, arrows, a projection, and handles that move the data."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from regression_geometry.geometry import Array, Scene
from regression_geometry.lessons import marks
from regression_geometry.lessons.formula import Tone
from regression_geometry.lessons.handles import Changes, Handle, step_for
from regression_geometry.lessons.kit import angles, framing
from regression_geometry.lessons.kit.angles import length
from regression_geometry.lessons.kit.scatter import subscript
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.views import Drawing, Stage

ORIGIN = np.zeros(3)
ACROSS, DEPTH, UP = np.eye(3)

_ROUNDING = 1e-9
_LEAST_SINE_FOR_GRID_STEPS = 0.25


class Space:
    """Collects a stage's marks. Its methods take scene coordinates, which `at` gives.

    `build(previous)` makes the scene. It is not called while one of this view's own handles is
    held: a tip then moves within the scene that was grabbed.
    """

    def __init__(
        self, lesson: Lesson, build: Callable[[Scene | None], Scene], view: str = "vector"
    ) -> None:
        self.lesson, self.view = lesson, view
        previous: Scene | None = lesson.memory.get(f"scene:{view}")
        self.scene = previous if previous and lesson.held_view == view else build(previous)
        lesson.memory[f"scene:{view}"] = self.scene
        stage = lesson.views[view]
        self._mirrored = isinstance(stage, Stage) and stage.mirrored
        self.marks: list[marks.Mark] = []
        self.handles: list[Handle] = []
        self.keep: list[Array] = [ORIGIN]
        self.azimuth, self.reach = 0.0, 1.0
        self._tips: list[Array] = []
        self._around: Sequence[Array] = ()

    def at(self, *vectors: Array) -> Array:
        """The scene coordinates of each vector of data, one to a row."""
        return self.scene.at(np.array(vectors))

    def aim(self, across: Array, around: Sequence[Array]) -> None:
        """Call first. The home camera lays `across` level and keeps the points `around` in view."""
        key = f"aim:{self.view}"

        def choose() -> tuple[float, float]:
            reach = max(map(length, around)) or 1.0
            if math.hypot(across[0], across[1]) <= _ROUNDING * reach:
                return self.lesson.memory.get(key, (30.0,))[0], reach
            return math.degrees(math.atan2(across[1], across[0])), reach

        self.azimuth, self.reach = self.lesson.steady(key, choose)
        self._around = around
        self.keep += around

    def floor(
        self, *columns: Array, name: str = "", tone: Tone = "fit", faint: bool = False
    ) -> None:
        """The span of one or two floor vectors: a plane with their grid, or just a line."""
        patch = self.lesson.steady(
            f"floor:{self.view}",
            lambda: framing.floor_patch(self.azimuth, self._around, self.reach, self._mirrored),
        )
        self.keep += list(patch)
        spanning = self._independent(columns)
        if len(spanning) == 2 or faint:
            self.marks.append(marks.area(patch, tone, 0.04 if faint else 0.09, outline=0.8))
        if len(spanning) == 2 and not faint:
            self.marks.append(marks.grid(spanning[0], spanning[1], patch, tone))
        elif len(spanning) == 1:
            end = spanning[0] * (3 * self.reach / length(spanning[0]))
            self.marks.append(marks.line([-end, end], tone, 9, opacity=0.18))
        if name and len(spanning) == 2:
            edge = 0.7 * patch[0] + 0.3 * patch[1]
            self.marks.append(marks.label(edge, name, tone, "below", optional=True))

    def arrow(
        self,
        tip: Array,
        symbol: str,
        tone: Tone,
        width: float = 3.5,
        *,
        start: Array | None = None,
        dashed: bool = False,
    ) -> None:
        """An arrow from the origin, labelled at its tip; or from `start`, labelled midway."""
        if start is None:
            self._tips.append(tip)
        tail = ORIGIN if start is None else start
        if length(tip - tail) <= _ROUNDING * self.reach:
            return
        self.marks.append(marks.arrow(tail, tip, tone, width, dashed=dashed))
        if symbol:
            spot = tip if start is None else (start + tip) / 2
            self.marks.append(marks.label(spot, f"${symbol}$", tone, away_from=ORIGIN))

    def recipe(self, corner: Array, end: Array, tone: Tone = "column") -> None:
        """The dashed way to `end`: so much of one column, then so much of the other."""
        self.marks.append(marks.line([ORIGIN, corner, end], tone, 1.5, dashed=True))

    def projection(
        self,
        tip: Array,
        foot: Array,
        symbols: Sequence[str] = ("y", "ŷ", "e"),
        *,
        mark: bool = True,
    ) -> None:
        """y, its fit and the residual between them. `mark` says that they meet at a right angle."""
        self.marks.append(marks.area([ORIGIN, foot, tip], "ink", 0.05))
        self.arrow(foot, symbols[1], "fit")
        self.arrow(tip, symbols[0], "ink")
        self.arrow(tip, symbols[2], "residual", start=foot)
        if mark:
            self.right_angle(foot, ORIGIN, tip, text="90°")

    def right_angle(
        self, corner: Array, first: Array, second: Array, tone: Tone = "residual", text: str = ""
    ) -> None:
        self.marks += angles.right_angle(corner, first, second, 0.07 * self.reach, tone, text)

    def arc(
        self, corner: Array, first: Array, second: Array, text: str, tone: Tone = "ink"
    ) -> None:
        self.marks += angles.arc(corner, first, second, 0.2 * self.reach, tone, text)

    def observation_axes(self, tip: Array) -> None:
        """While an observation is pointed at: the way `tip` goes when that one value rises."""
        lesson = self.lesson
        for row, axis in enumerate(self.scene.basis):
            if lesson.held_view and row != lesson.held_row:
                continue
            end = tip + axis * (0.3 * self.reach)
            arrow = marks.arrow(2 * tip - end, end, "muted", 1.5, dashed=True)
            words = marks.label(end, f"y{subscript(row + 1)} up", "muted", optional=True)
            self.marks += [marks.when_pointed_at(row, arrow), marks.when_pointed_at(row, words)]

    def lift(self, tip: Array, foot: Array, parameter: str = "y", name: str = "lift") -> None:
        """A handle on y's tip that moves it along the residual, so the fit stays."""
        gap = tip - foot
        size = length(gap)
        upright = math.hypot(gap[0], gap[1]) <= _ROUNDING * self.reach
        direction, height = (UP, float(gap[2])) if upright else (gap / size, size)
        label = "Lift y along the residual, height"
        self.grip(name, label, parameter, foot, [direction], [height], "ink", [(0, -height)])

    def slide(
        self, foot: Array, *columns: Array, parameter: str = "y", name: str = "slide"
    ) -> None:
        """A handle on ŷ that moves y parallel to these columns, so the residual stays."""
        along = self.floor_directions(*columns)
        if along:
            label = "Slide y over the model, coordinates"
            self.grip(name, label, parameter, ORIGIN, along, _amounts(along, foot), "fit")

    def turn(self, parameter: str, tip: Array, beside: Array, tone: Tone = "column") -> None:
        """A handle, named after its parameter, that moves a column in the floor. It snaps onto
        the line of the other column, `beside`."""
        first = beside if length(beside) > _ROUNDING * self.reach else ACROSS
        along = [first, np.array([-first[1], first[0], 0.0]) / length(first)]
        label = f"Move the column {parameter} in the plane, coordinates"
        self.grip(
            parameter, label, parameter, ORIGIN, along, _amounts(along, tip), tone, [(), (0,)]
        )

    def grip(
        self,
        name: str,
        label: str,
        parameter: str,
        origin: Array,
        along: Sequence[Array],
        values: Sequence[float],
        tone: Tone,
        magnets: Sequence[Sequence[float]] = (),
    ) -> None:
        """A handle whose motion in the scene is added to the data column `parameter`."""
        data, scene = getattr(self.lesson, parameter), self.scene

        def move(*to: float) -> Changes:
            return {parameter: _tidied(data + scene.to_data(np.subtract(to, values) @ along), data)}

        steps = [self.step_along(direction) for direction in along]
        self.handles.append(
            Handle(name, label, values, along, move, origin, tone, steps, magnets=magnets)
        )

    def step_along(self, direction: Array) -> float:
        return step_for(2 * self.reach / length(direction))

    def floor_directions(self, *columns: Array) -> list[Array]:
        """The columns themselves, unless they are too nearly parallel to steer by."""
        along = self._independent(columns)
        if len(along) == 2 and _sine(*along) < _LEAST_SINE_FOR_GRID_STEPS:
            return [ACROSS, DEPTH]
        return along

    def drawing(self, description: str = "") -> Drawing:
        self.marks.append(marks.dots([ORIGIN], "ink", 7))
        if self.lesson.held_view is not None:
            return Drawing(self.marks, self.handles)
        cameras = (
            None if self.scene.flat else framing.cameras(self.azimuth, self._tips, self._mirrored)
        )
        return Drawing(self.marks, self.handles, description, keep=self.keep, cameras=cameras)

    def _independent(self, columns: Sequence[Array]) -> list[Array]:
        real = [column for column in columns if length(column) > 1e-13 * self.reach]
        return real[:1] if len(real) == 2 and _sine(*real) < 1e-12 else real


def _sine(first: Array, second: Array) -> float:
    (a, b, c), (d, e, f) = first.tolist(), second.tolist()
    return math.hypot(b * f - c * e, c * d - a * f, a * e - b * d) / length(first) / length(second)


def _amounts(along: Sequence[Array], point: Array) -> list[float]:
    """How much of each of one or two floor directions leads to `point`."""
    if len(along) == 1:
        return [float(point @ along[0] / (along[0] @ along[0]))]
    (a, b, _), (c, d, _), (x, y, _) = along[0].tolist(), along[1].tolist(), point.tolist()
    return [(x * d - y * c) / (a * d - b * c), (y * a - x * b) / (a * d - b * c)]


def _tidied(values: Array, before: Array) -> Array:
    """Turn 2.0999999999999996 back into the 2.1 that it stands for."""
    items = values.tolist()
    noise = 4e-15 * max(map(abs, items + before.tolist())) if len(items) <= 50 else 0.0
    if not noise:
        return values
    return np.array([short if abs((short := round(v, 6)) - v) <= noise else v for v in items])
