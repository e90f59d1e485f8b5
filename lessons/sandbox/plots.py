"""The sandbox's charts: the data, and three ways of looking at the residuals."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from statistics import NormalDist
from typing import TYPE_CHECKING

import numpy as np

from regression_geometry import geometry as g
from regression_geometry.geometry import Array
from regression_geometry.lessons import marks
from regression_geometry.lessons.formula import Tone
from regression_geometry.lessons.handles import Changes, Handle, step_for
from regression_geometry.lessons.kit.scatter import Scatter, box_around
from regression_geometry.lessons.numbers import format_number
from regression_geometry.lessons.sandbox.sheet import Rows
from regression_geometry.lessons.sandbox.ticks import ticks_for
from regression_geometry.lessons.views import Box, Drawing

if TYPE_CHECKING:
    from regression_geometry.lessons.course.sandbox import Sandbox

MOST_DRAWN = 1500
MOST_DRAWN_IN_MOTION = 400
MOST_HANDLES = 12
_MOST_WITH_BARS = 500
_EXTREMES = 5
_THUMB = 24


def rows_to_draw(x: Array, fit: g.Fit, most: int) -> Rows:
    """Every row; or a fixed random sample, with the extremes that a sample would miss."""
    if len(x) <= most:
        return np.arange(len(x))
    ends = [
        np.argpartition(sign * values, _EXTREMES)[:_EXTREMES]
        for values in (x, fit.y, fit.residuals, fit.leverage)
        for sign in (1, -1)
    ]
    sample = np.random.default_rng(0).choice(len(x), most, replace=False)
    return np.sort(list(dict.fromkeys(np.concatenate([*ends, sample]).tolist()))[:most])


def shortened(name: str, longest: int = 30) -> str:
    return name if len(name) <= longest else name[: longest - 1] + "…"


def data_plot(lesson: "Sandbox") -> Drawing:
    design, model = lesson.design, lesson.model
    x, y, fit = design.x, design.y, model.shown
    labels = shortened(design.predictor.name), shortened(design.response.name)
    plain = {"x": not lesson.log_x, "y": not lesson.log_y}
    dates = "".join(axis for axis in "xy" if plain[axis] and design.variables[axis].kind == "date")
    follows = None
    if lesson.is_adjusted:
        others = np.delete(design.X, design.first, axis=1)
        rest = g.fit(others, y, design.weights)
        x, y = g.residualise(x, others, design.weights), rest.residuals
        labels, dates = (f"{labels[0]} (adj.)", f"{labels[1]} (adj.)"), ""
        follows = 1 - rest.leverage
    plot = Scatter(lesson, x, y)
    rows, feet = lesson.drawn_rows, y - fit.residuals
    few = design.n <= MOST_HANDLES
    barred = rows if design.n <= _MOST_WITH_BARS else np.array(lesson.handled_rows)
    starts, ends = np.array([x[barred], feet[barred]]).T, np.array([x[barred], y[barred]]).T
    bold = len(barred) <= 60
    plot.marks.append(
        marks.segments(starts, ends, "residual", 2 if bold else 1, opacity=1 if bold else 0.45)
    )
    tone: Tone = "fit" if fit is model.ols else "candidate"
    if lesson.is_adjusted:
        plot.line(0, float(np.nan_to_num(fit.coefficients[design.first])))
    elif design.is_curve:
        if fit is not model.ols:
            _curve(plot, lesson, model.ols.coefficients, "fit", "least squares")
        _curve(plot, lesson, fit.coefficients, tone)
    else:
        plot.marks.append(marks.cloud(np.array([x[rows], feet[rows]]).T, tone, 4, 0.8))
    handled = lesson.handled_rows
    if not few:
        # Without the points that have handles, so that dragging one leaves the cloud as it is.
        plot.marks.append(_cloud(x, y, rows[~np.isin(rows, handled)]) | {"grabs": "point"})
    points = np.array([x[handled], y[handled]]).T
    plot.marks.append(marks.dots(points, "ink", 10, rows=handled))
    handles = [_handle(lesson, row, x, y, plot.box, follows) for row in handled]
    picked = lesson.picked
    name = marks.label((x[picked], y[picked]), str(picked + 1), "ink", "above", optional=True)
    plot.marks.append(name)
    drawing = plot.drawing()

    def tap(at: Sequence[float], scale: Sequence[float]) -> Changes:
        if not lesson.adding:
            return _picker(lesson, x, y)(at, scale)
        row = int(np.hypot((x - at[0]) * scale[0], (y - at[1]) * scale[1]).argmin())
        return lesson.added(row, design.x[row] + at[0] - x[row], design.y[row] + at[1] - y[row])

    words = (
        f"{design.n:,} points of {labels[1]} against {labels[0]}. The slope is "
        f"{format_number(fit.coefficients[design.first])}, and the residual sum of squares is "
        f"{format_number(fit.rss)}."
    )
    ticks = ticks_for(plot.box, lesson.shows("residuals"), dates)
    return Drawing(drawing.marks, handles, words, plot.box, labels, ticks, tap)


def residual_plot(lesson: "Sandbox") -> Drawing:
    fit = lesson.model.shown
    reach = float(np.abs(fit.residuals).max())
    box = lesson.steady("box:residuals", lambda: box_around(fit.fitted, [-reach, reach]))
    level = marks.line([(box.left, 0), (box.right, 0)], "fit", 2)
    words = f"Residuals against fitted values. The largest in size is {format_number(reach)}."
    drawing = _diagnostic(lesson, fit.fitted, fit.residuals, box, [level], words)
    drawing.ticks = ticks_for(box, crowded=True)
    return drawing


def quantile_plot(lesson: "Sandbox") -> Drawing:
    residuals = lesson.model.ols.standardised_residuals
    count = np.count_nonzero(np.isfinite(residuals))
    ranks = np.argsort(np.argsort(residuals, kind="stable"))
    rows = np.union1d(lesson.diagnosed_rows, lesson.handled_rows)
    rows = rows[ranks[rows] < count]
    # The plotting positions of R's qqnorm.
    offset = 3 / 8 if count <= 10 else 1 / 2
    shares = (ranks[rows] + 1 - offset) / (count + 1 - 2 * offset)
    quantiles = np.full(len(residuals), np.nan)
    quantiles[rows] = list(map(NormalDist().inv_cdf, shares.tolist()))
    across, up = _reach(quantiles), _reach(residuals)
    box = lesson.steady("box:quantiles", lambda: Box(-across, across, -up, up))
    diagonal = marks.line([(box.left, box.left), (box.right, box.right)], "muted", 1.5, dashed=True)
    words = "Standardised residuals against normal quantiles. Normal errors follow the diagonal."
    return _diagnostic(lesson, quantiles, residuals, box, [diagonal], words)


def influence_plot(lesson: "Sandbox") -> Drawing:
    fit = lesson.model.ols
    residuals, most = fit.standardised_residuals, float(fit.leverage.max())
    up = _reach(residuals)
    box = lesson.steady("box:influence", lambda: Box(0, 1.2 * most or 1, -up, up))
    leverage = np.linspace(0.004, 1, 80) * min(1, box.right)
    under = [marks.line([(0, 0), (box.right, 0)], "muted", 1)]
    for distance in (1, 0.5, *([4 / fit.n] if fit.n > 16 else [])):
        height = np.sqrt(distance * fit.rank * (1 - leverage) / leverage)
        if fit.rank and height[-6] < box.top:
            for sign in (1, -1):
                curve = np.array([leverage, sign * height]).T
                under.append(marks.line(curve, "accent", 1.25, dashed=True))
            text = f"D = {distance}" if distance >= 0.5 else "D = 4/n"
            spot = (leverage[-6], height[-6])
            under.append(marks.label(spot, text, "accent", "above", optional=True))
    words = (
        "Standardised residuals against leverage, with contours of Cook's distance. "
        f"The greatest leverage is {format_number(most)}."
    )
    drawing = _diagnostic(lesson, fit.leverage, residuals, box, under, words)
    drawing.ticks = ticks_for(box, crowded=True)
    return drawing


def _diagnostic(
    lesson: "Sandbox", x: Array, y: Array, box: Box, under: list[marks.Mark], words: str
) -> Drawing:
    defined = np.isfinite(x) & np.isfinite(y)
    rows = lesson.diagnosed_rows[defined[lesson.diagnosed_rows]]
    found = [*under, _cloud(x, y, rows, "residual")]
    if defined[row := lesson.picked]:
        found.append(marks.dots([(x[row], y[row])], "ink", 11, hollow=True, rows=[row]))
    if not len(rows):
        middle = ((box.left + box.right) / 2, box.top / 2)
        words = "Undefined: no residual spread"
        found.append(marks.label(middle, words, "muted", "on"))
    return Drawing(found, description=words, box=box, tap=_picker(lesson, x, y))


def _cloud(x: Array, y: Array, rows: Rows, tone: Tone = "ink") -> marks.Mark:
    size, opacity = (8, 0.8) if len(x) <= 60 else (5.5, 0.6) if len(x) <= 500 else (4, 0.45)
    cloud = marks.cloud(np.array([x[rows], y[rows]]).T, tone, size, opacity)
    return cloud | {"rows": rows.tolist()}


def _reach(values: Array) -> float:
    return 1.2 * float(np.abs(values[np.isfinite(values)]).max(initial=2))


def _picker(
    lesson: "Sandbox", x: Array, y: Array
) -> Callable[[Sequence[float], Sequence[float]], Changes]:
    def tap(at: Sequence[float], scale: Sequence[float]) -> Changes:
        rows = lesson.drawn_rows
        pixels = np.hypot((x[rows] - at[0]) * scale[0], (y[rows] - at[1]) * scale[1])
        pixels[np.isnan(pixels)] = math.inf
        if pixels.min() <= _THUMB:
            lesson.pick(int(rows[pixels.argmin()]))
        return {}

    return tap


def _curve(
    plot: Scatter, lesson: "Sandbox", coefficients: Array, tone: Tone, name: str = ""
) -> None:
    """The fit as a function of x; dashed and thin if it has a `name`, being only a comparison."""
    b = np.nan_to_num(coefficients if lesson.intercept else np.append(0, coefficients))
    if len(b) == 2:
        plot.line(b[0], b[1], tone, 1.5 if name else 3, dashed=bool(name), name=name)
        return
    left, right, bottom, top = plot.box
    across = np.linspace(left, right, 100)
    up = np.clip(np.polyval(b[::-1], across), 2 * bottom - top, 2 * top - bottom)
    points = np.array([across, up]).T
    plot.marks.append(marks.line(points, tone, 1.5 if name else 3, dashed=bool(name)))


def _handle(
    lesson: "Sandbox", row: int, x: Array, y: Array, box: Box, follows: Array | None
) -> Handle:
    """In an added-variable plot a point moves only up and down, by `follows` of its change in y."""
    at = [float(x[row]), float(y[row])]
    edit = partial(lesson.moved, lesson.edits, row)
    start = float(lesson.design.y[row])
    share = 1.0 if follows is None else float(follows[row])
    upright = follows is not None or lesson.predictor == lesson.response
    free = slice(int(upright), 2)

    def move(*to: float) -> Changes:
        if not upright:
            return edit(*to)
        return edit(None, start + (to[0] - at[1]) / share) if share > 1e-9 else {}

    return Handle(
        f"point-{row}",
        f"Point {row + 1}, {'y' if upright else 'x and y'}",
        values=at[free],
        along=((1.0, 0.0), (0.0, 1.0))[free],
        move=move,
        origin=(at[0] if upright else 0.0, 0.0),
        steps=[step_for(box.right - box.left), step_for(box.top - box.bottom)][free],
        limits=[box[:2], box[2:]][free],
        row=row,
        remove=partial(lesson.removed, row),
    )
