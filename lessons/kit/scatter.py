"""The scatterplot: points that can be dragged, lines through them, and the gaps between."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from regression_geometry.geometry import Array
from regression_geometry.lessons import marks
from regression_geometry.lessons.formula import Tone
from regression_geometry.lessons.handles import Changes, Handle, step_for
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.numbers import format_number, format_signed
from regression_geometry.lessons.state import with_item
from regression_geometry.lessons.views import Box, Drawing

_SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_EDGE = 0.04


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPT)


def box_around(x: ArrayLike, y: ArrayLike, least: Box | None = None) -> Box:
    """`least` if the points sit well in it, and otherwise a box with room around them."""
    across, up = (None, None) if least is None else (least[:2], least[2:])
    return Box(*_range_around(x, across), *_range_around(y, up))


def _range_around(values: ArrayLike, least: Sequence[float] | None) -> tuple[float, float]:
    low, high = float(np.min(values)), float(np.max(values))
    if least is not None:
        start, end = least
        span = end - start
        near = low < end + span and high > start - span
        if near and not 1e-9 * span < high - low < span / 200:
            whole = max(end, high) - min(start, low)
            unit = 10 * step_for(whole)
            if low < start + _EDGE * whole:
                start = unit * math.floor((low - 3 * _EDGE * whole) / unit)
            if high > end - _EDGE * whole:
                end = unit * math.ceil((high + 3 * _EDGE * whole) / unit)
            return start, end
    size = max(abs(low), abs(high))
    room = 0.15 * (high - low) if high - low > 1e-12 * size else 0.1 * size or 1.0
    return low - room, high + room


class Scatter:
    """Collects a scatterplot's marks. Add what lies under the points, then `points()`."""

    def __init__(
        self, lesson: Lesson, x: Array, y: Array, least: Box | None = None, view: str = "data"
    ) -> None:
        self.lesson, self.x, self.y = lesson, x, y
        self.box = lesson.steady(f"box:{view}", lambda: box_around(x, y, least))
        self.marks: list[marks.Mark] = []
        self.handles: list[Handle] = []
        self._notes: list[marks.Mark] = []
        self._names: list[tuple[float, float, str, Tone]] = []

    def line(
        self,
        intercept: float,
        slope: float,
        tone: Tone = "fit",
        width: float = 3,
        *,
        dashed: bool = False,
        opacity: float = 1,
        name: str = "",
    ) -> None:
        """A straight line across the plot, with `name` beside its last visible stretch."""
        left, right, bottom, top = self.box
        if slope:
            # Cut to the box: a steep line's far ends would be millions of pixels away.
            low, high = sorted(((bottom - intercept) / slope, (top - intercept) / slope))
            left, right = max(left, low), min(right, high)
        if left >= right:
            return
        ends = [(x, intercept + slope * x) for x in (left, right)]
        self.marks.append(marks.line(ends, tone, width, dashed=dashed, opacity=opacity))
        if name:
            x = right - 0.07 * (right - left)
            self._names.append((intercept + slope * x, x, name, tone))

    def fitted_line(self, coefficients: Array, name: str = "") -> None:
        """The line with this intercept and slope; if x never varies, a fan of equally good ones."""
        intercept, slope = coefficients.tolist()
        if slope == slope:
            self.line(intercept, slope, name=name)
            return
        left, right, bottom, top = self.box
        for tilt in (-1.5, -0.6, 0, 0.6, 1.5):
            slope = tilt * (top - bottom) / (right - left)
            self.line(intercept - slope * self.x[0], slope, width=2, opacity=0.35)

    def gaps(
        self,
        fitted: Array,
        tone: Tone = "residual",
        *,
        feet: Tone | None = "fit",
        squares: bool = False,
        sizes: Sequence[str] | bool = False,
    ) -> None:
        """Vertical bars from `fitted` to the points, perhaps with squares and written `sizes`."""
        x, y = self.x, self.y
        starts = np.array([x, fitted]).T
        if squares:
            self.marks.append(marks.squares(x, fitted, y, tone))
        self.marks.append(marks.segments(starts, np.array([x, y]).T, tone, 3.5))
        if feet:
            self.marks.append(marks.dots(starts, feet, 9, hollow=True, rows=True))
        if sizes is False:
            return
        gaps = (y - fitted).tolist()
        texts = [format_signed(gap, 2).replace(" ", "") for gap in gaps] if sizes is True else sizes
        least = 1e-9 * (self.box.top - self.box.bottom)
        for (across, foot), gap, text in zip(starts.tolist(), gaps, texts, strict=True):
            if abs(gap) > least:
                middle = (across, foot + gap / 2)
                self._notes.append(marks.label(middle, text, tone, "left", optional=True))

    def centroid(self) -> None:
        centre = (self.x.sum() / len(self.x), self.y.sum() / len(self.y))
        self.marks.append(marks.dots([centre], "other", 17, hollow=True))
        self._notes.append(marks.label(centre, "centroid", "other", "above", optional=True))

    def leverages(self, leverage: Array, *, height: float = 0.07, only: int | None = None) -> None:
        """Each point's leverage as a post on the x axis, since it depends on x alone.

        A leverage of 1 is `height` of the plot. With `only`, just that row's post is labelled.
        """
        _, _, bottom, top = self.box
        posts = list(zip(self.x.tolist(), leverage.tolist(), strict=True))
        tops = [(x, bottom + height * h * (top - bottom)) for x, h in posts]
        feet = [(x, bottom) for x, _ in posts]
        self.marks.append(marks.segments(feet, tops, "column", 6, opacity=0.55))
        for row in range(len(posts)) if only is None else [only]:
            text = f"h = {format_number(posts[row][1], 2)}"
            self._notes.append(marks.label(tops[row], text, "column", "above", optional=True))

    def points(
        self,
        x_name: str | None = "x",
        y_name: str = "y",
        *,
        named: Array | bool = False,
        remove: Callable[[int], Changes] | None = None,
    ) -> None:
        """The observations, as handles `point-0`, … that change the parameters of these names.

        They move only up and down where x may not be edited. `named` labels them y₁, y₂, …, on
        the side away from those heights if it is an array.
        """
        left, right, bottom, top = self.box
        xs, ys = self.x.tolist(), self.y.tolist()
        self.marks.append(marks.dots(np.array([xs, ys]).T, "ink", rows=True))
        steps = [step_for(right - left), step_for(top - bottom)]
        limits = [(left, right), (bottom, top)]
        across = x_name if x_name and self.lesson.may_edit(x_name) else None
        for row, (x, y) in enumerate(zip(xs, ys, strict=True)):
            # Equal values snap together, so that a thumb can reach the degenerate states.
            magnets = (xs[:row] + xs[row + 1 :], ys[:row] + ys[row + 1 :])
            free = slice(0 if across else 1, 2)
            self.handles.append(
                Handle(
                    f"point-{row}",
                    f"Point {row + 1}, {'x and y' if across else 'y'}",
                    values=(x, y)[free],
                    along=((1.0, 0.0), (0.0, 1.0))[free],
                    move=partial(self._moved, row, across, y_name),
                    origin=(0.0 if across else x, 0.0),
                    steps=steps[free],
                    limits=limits[free],
                    magnets=magnets[free],
                    row=row,
                    remove=None if remove is None else partial(remove, row),
                )
            )
            if named is not False:
                foot = None if named is True else (x, named[row])
                text = f"${y_name}{subscript(row + 1)}$"
                self.marks.append(marks.label((x, y), text, "ink", "above", away_from=foot))

    def drawing(self, description: str = "") -> Drawing:
        """`description` follows a list of the points, for those who cannot see them."""

        def listed() -> str:
            pairs = zip(self.x.tolist()[:12], self.y.tolist()[:12], strict=True)
            return ", ".join(f"({format_number(x)}, {format_number(y)})" for x, y in pairs)

        words = "" if self.lesson.held_view is not None else f"Points at {listed()}. {description}"
        # From the top down, so that names which step aside keep the order of their lines.
        names = [
            marks.label((x, y), name, tone, "below" if rank else "above")
            for rank, (y, x, name, tone) in enumerate(sorted(self._names, reverse=True))
        ]
        return Drawing(self.marks + names + self._notes, self.handles, words.strip(), box=self.box)

    def _moved(self, row: int, x_name: str | None, y_name: str, *values: float) -> Changes:
        changes = {y_name: with_item(self.y, row, values[-1])}
        if x_name:
            changes[x_name] = with_item(self.x, row, values[0])
        return changes
