"""The Bokeh figure behind a plot. Its sources start empty; frames fill them in the browser."""

from typing import Any

from bokeh.models import ColumnDataSource, FixedTicker, Range1d
from bokeh.plotting import figure

from regression_geometry.lessons.views import Plot


def bokeh_figure(name: str, plot: Plot) -> Any:
    options: dict[str, Any] = {
        "name": f"figure-{name}",
        "x_range": Range1d(),
        "y_range": Range1d(),
        "sizing_mode": "stretch_both",
        "tools": "",
        "toolbar_location": None,
        "context_menu": None,
        "background_fill_color": None,
        "border_fill_color": None,
        "outline_line_color": None,
        "min_border": 2,
        "min_border_top": 10,
        "min_border_right": 12,
        "lod_threshold": None,
    }
    chart: Any = figure(**options)
    for letter, axis, grid in zip("xy", chart.axis, chart.grid, strict=True):
        axis.update(
            minor_tick_line_color=None, major_tick_in=0, major_tick_out=3, axis_label_standoff=1
        )
        if letter in plot.named_ticks:
            axis.ticker = grid.ticker = FixedTicker(ticks=[])

    def layer(layer_name: str, *columns: str, level: str = "overlay") -> dict[str, Any]:
        source = ColumnDataSource({column: [] for column in columns})
        return {"name": layer_name, "source": source, "level": level}

    # What moves is on the overlay, which Bokeh repaints without the axes and the cloud beneath.
    chart.scatter(
        **layer("cloud", "x", "y", "size", "colour", "opacity", level="glyph"),
        x="x",
        y="y",
        size="size",
        fill_color="colour",
        fill_alpha="opacity",
        line_color=None,
    )
    chart.patches(
        **layer("areas", "x", "y", "colour", "opacity", "width"),
        xs="x",
        ys="y",
        color="colour",
        fill_alpha="opacity",
        line_alpha=0.6,
        line_width="width",
    )
    chart.multi_line(
        **layer("lines", "x", "y", "colour", "opacity", "width", "dash"),
        xs="x",
        ys="y",
        line_color="colour",
        line_alpha="opacity",
        line_width="width",
        line_dash={"field": "dash"},
        line_join="round",
    )
    chart.scatter(
        **layer("dots", "x", "y", "size", "colour", "fill", "opacity", "width"),
        x="x",
        y="y",
        size="size",
        line_color="colour",
        fill_color="fill",
        alpha="opacity",
        line_width="width",
    )
    return chart
