"""Histograms of simulated estimates, laid over one another on a shared axis."""

import numpy as np

from regression_geometry.geometry import Array
from regression_geometry.lessons import marks
from regression_geometry.lessons.formula import Tone
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.views import Box, Drawing

_HEADROOM = 1.25


class Histograms:
    """Collects histograms between `low` and `high`. A bar's height is its percentage of all the
    draws, so values beyond the ends are left out, never piled up at an edge."""

    def __init__(
        self, lesson: Lesson, low: float, high: float, view: str = "histogram", bins: int = 41
    ) -> None:
        self.lesson, self.view = lesson, view
        self.edges = np.linspace(low, high, bins + 1)
        self._marks: list[marks.Mark] = []
        self._labels: list[marks.Mark] = []
        self._posts: list[tuple[float, str, Tone]] = []
        self._tallest = 1.0

    def percentages(self, values: Array) -> Array:
        low, high, bins = self.edges[0], self.edges[-1], len(self.edges) - 1
        inside = values[(values >= low) & (values < high)]
        places = ((inside - low) * (bins / (high - low))).astype(np.intp)
        counts = np.bincount(np.minimum(places, bins - 1), minlength=bins)
        return np.asarray(counts * (100 / len(values)), float)

    def add(self, values: Array, tone: Tone, name: str = "", side: marks.Side = "right") -> None:
        """One estimator's draws, with `name` on its "left" or "right" shoulder."""
        heights = self.percentages(values)
        outline = np.array([self.edges.repeat(2), [0, *heights.repeat(2), 0]]).T
        self._marks.append(marks.area(outline, tone, 0.18, outline=2))
        self._tallest = max(self._tallest, float(heights.max()))
        if name and heights.any():
            high = np.flatnonzero(heights >= 0.6 * heights.max())
            edge = self.edges[high[0] if side == "left" else high[-1] + 1]
            self._labels.append(marks.label((edge, 0.7 * heights.max()), name, tone, side))

    def post(self, value: float, name: str, tone: Tone = "ink") -> None:
        """A dashed upright at `value`, such as the truth."""
        if self.edges[0] <= value <= self.edges[-1]:
            self._posts.append((value, name, tone))

    def drawing(self, description: str = "") -> Drawing:
        box = self.lesson.steady(
            f"box:{self.view}",
            lambda: Box(float(self.edges[0]), float(self.edges[-1]), 0, _HEADROOM * self._tallest),
        )
        top = 0.9 * box.top
        for value, name, tone in self._posts:
            self._marks.append(marks.line([(value, 0), (value, top)], tone, 1.5, dashed=True))
            self._marks.append(marks.label((value, top), name, tone, "above"))
        return Drawing(self._marks + self._labels, description=description, box=box)
