"""The whole class's lines on one plot, over the instructor's points."""

import math
from typing import Any

import param
from bokeh.models import ColumnDataSource, Range1d
from bokeh.plotting import figure

from regression_geometry.app.classroom.answers import LINE_KINDS, Answers
from regression_geometry.app.classroom.pages import BELOW_APP
from regression_geometry.app.pages.render import render

# Between the light and the dark theme's colours, since the server cannot see which is on.
_COLOURS = {"fitted": "#2f80e0", "own": "#9a62dc"}
_GREY = "#7c859c"


class LinesPlot(param.Parameterized):
    legend = param.String()

    def __init__(self) -> None:
        super().__init__()
        options: dict[str, Any] = {
            "x_range": Range1d(),
            "y_range": Range1d(),
            "x_axis_label": "x",
            "y_axis_label": "y",
            "sizing_mode": "stretch_both",
            "tools": "",
            "toolbar_location": None,
            "background_fill_color": None,
            "border_fill_color": None,
            "outline_line_color": None,
            "min_border_right": 12,
        }
        self.figure: Any = figure(**options)
        for axis, grid in zip(self.figure.axis, self.figure.grid, strict=True):
            grid.update(grid_line_color=_GREY, grid_line_alpha=0.15)
            axis.update(
                axis_line_color=_GREY,
                major_tick_line_color=_GREY,
                minor_tick_line_color=None,
                major_label_text_color=_GREY,
                axis_label_text_color=_GREY,
                major_label_text_font_size="13px",
            )
        self.lines = ColumnDataSource({"y0": [], "y1": [], "colour": []}, name="class-lines")
        self.points = ColumnDataSource({"x": [], "y": []})
        self._segments = self.figure.segment(
            0, "y0", 1, "y1", source=self.lines, color="colour", line_width=2.5
        ).glyph
        self.figure.scatter("x", "y", source=self.points, size=10, color=_GREY, line_color="white")
        self._shown: object = None

    def show(self, answers: Answers) -> None:
        lines = [(kind, a, b) for kind in LINE_KINDS for a, b in answers.lines[kind].values()]
        box, points = answers.box, answers.points
        if (lines, box, points) == self._shown:
            return
        self._shown = lines, box, points
        left, right = box[:2] if box else (0, 10)
        starts, ends = ([a + b * x for _, a, b in lines] for x in (left, right))
        bottom, top = box[2:] if box else (min([0, *starts, *ends]), max([1, *starts, *ends]))
        self.figure.x_range.update(start=left, end=right)
        self.figure.y_range.update(start=bottom, end=top)
        # Fainter as the class grows, so that lines which agree show as a darker band.
        opacity = min(0.9, max(0.15, 2.5 / math.sqrt(len(lines) or 1)))
        self._segments.update(x0=left, x1=right, line_alpha=opacity)
        self.lines.data = {"y0": starts, "y1": ends, "colour": [_COLOURS[k] for k, _, _ in lines]}
        self.points.data = {"x": [x for x, _ in points], "y": [y for _, y in points]}
        outside = sum(
            max(pair) < bottom or min(pair) > top for pair in zip(starts, ends, strict=True)
        )
        self.legend = render(
            "classroom/legend.html", BELOW_APP, lines=answers.lines, points=points, outside=outside
        )
