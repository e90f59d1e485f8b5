"""Coefficient space: the bowl of RSS over two coefficients, seen from above."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from regression_geometry.geometry import Array, Fit, rss_contours
from regression_geometry.lessons import marks
from regression_geometry.lessons.formula import Tone
from regression_geometry.lessons.handles import Changes, Handle, step_for
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.numbers import format_number
from regression_geometry.lessons.views import Box, Drawing

_PEN_UP = np.full((1, 2), np.nan)
_ALONG = np.linspace(0, 1, 49)[:, None]
_LABEL_MARGIN = 0.06
_EDGE_ARROW = 0.12


class Bowl:
    """Collects the marks of a plot of two of a fit's coefficients; any others are refitted.

    `box` stands still during a drag. Add the contours first, then the points.
    """

    def __init__(
        self,
        lesson: Lesson,
        fit: Fit,
        box: Box,
        columns: tuple[int, int] = (0, 1),
        view: str = "bowl",
    ) -> None:
        self.lesson, self.fit, self.columns = lesson, fit, columns
        self.box = lesson.steady(f"box:{view}", lambda: box)
        self.marks: list[marks.Mark] = []
        self.handles: list[Handle] = []
        self._notes: list[marks.Mark] = []
        left, right, bottom, top = self.box
        self._middle = np.array([left + right, bottom + top]) / 2
        self._size = np.array([right - left, top - bottom])

    def contours(
        self, levels: Sequence[float], tone: Tone = "residual", *, labelled: bool = True
    ) -> None:
        """Thin rings of equal RSS, shaded deeper towards the lowest point. Where the columns are
        dependent they are pairs of parallel lines."""
        for level, curves in zip(levels, self._curves(levels), strict=True):
            if not curves:
                continue
            self.marks.append(marks.area(_inside(curves), tone, 0.045))
            self.marks.append(marks.line(_joined(curves), tone, 1, opacity=0.5))
            if labelled and (spot := self._highest_in_view(curves[-1])) is not None:
                text = format_number(level)
                self._notes.append(marks.label(spot, text, tone, "above", optional=True))

    def ring(self, level: float, tone: Tone = "candidate", width: float = 2) -> None:
        """One contour, drawn boldly: the fits whose RSS is `level`."""
        if level > self.fit.rss and (curves := self._curves([level])[0]):
            self.marks.append(marks.line(_joined(curves), tone, width))

    def valley(self, name: str = "", tone: Tone = "fit") -> None:
        """The line of equally good coefficients. Nothing, unless the columns are dependent."""
        curves = self._curves([self.fit.rss])[0]
        if len(curves) == 2:
            self.marks.append(marks.line(curves[0], tone, 3))
            if name and (spot := self._highest_in_view(curves[0])) is not None:
                self._notes.insert(0, marks.label(spot, name, tone))

    def point(
        self, at: ArrayLike, name: str = "", tone: Tone = "fit", *, hollow: bool = False
    ) -> None:
        """A pair of coefficients; if it is out of view, an arrow at the edge with its values."""
        spot = np.asarray(at, float)
        offset = spot - self._middle
        beyond = float(np.abs(2 * offset / self._size).max())
        if beyond <= 1:
            self.marks.append(marks.dots([spot], tone, 11, hollow=hollow))
            if name:
                self.marks.append(marks.label(spot, name, tone, "above"))
            return
        tip = self._middle + offset / beyond
        tail = tip - 2 * _EDGE_ARROW * offset / beyond
        values = ", ".join(map(format_number, spot.tolist()))
        self.marks.append(marks.arrow(tail, tip, tone, 3))
        # A name may be a formula, which cannot share a label with plain numbers.
        words = f"({values})" if name.startswith("$") else f"{name} ({values})".strip()
        self.marks.append(marks.label(tail, words, tone, away_from=tip))

    def handle(
        self,
        name: str,
        label: str,
        at: Sequence[float],
        move: Callable[[float, float], Changes],
        tone: Tone = "candidate",
        magnets: Sequence[Sequence[float]] = (),
    ) -> None:
        """A pair of coefficients that can be dragged anywhere in view."""
        steps = [step_for(span) for span in self._size.tolist()]
        limits = [self.box[:2], self.box[2:]]
        along = ((1.0, 0.0), (0.0, 1.0))
        self.handles.append(Handle(name, label, at, along, move, 0.0, tone, steps, limits, magnets))

    def drawing(self, description: str = "") -> Drawing:
        return Drawing(self.marks + self._notes, self.handles, description, box=self.box)

    def _curves(self, levels: Sequence[float]) -> list[list[Array]]:
        centre = self.fit.basic_coefficients[list(self.columns)]
        reach = math.hypot(*(centre - self._middle).tolist()) + math.hypot(*self._size.tolist())
        return rss_contours(self.fit, levels, self.columns, points=73, reach=reach)

    def _highest_in_view(self, curve: Array) -> Array | None:
        if len(curve) == 2:
            curve = curve[0] + _ALONG * (curve[1] - curve[0])
        seen = curve[(np.abs(curve - self._middle) < (0.5 - _LABEL_MARGIN) * self._size).all(1)]
        return seen[seen[:, 1].argmax()] if len(seen) else None


def _joined(curves: Sequence[Array]) -> Array:
    return curves[0] if len(curves) == 1 else np.concatenate([curves[0], _PEN_UP, curves[1]])


def _inside(curves: Sequence[Array]) -> Array:
    return curves[0] if len(curves) == 1 else np.concatenate([curves[0], curves[1][::-1]])
