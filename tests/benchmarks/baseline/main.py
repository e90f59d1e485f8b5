"""The baseline: the flagship's views as a plain Panel and Bokeh page, driven by pan callbacks.

It is written as a competent Panel user would write it: a bare template, plain numpy, one source for
each kind of mark, and one held update for each event.
"""

import numpy as np
import panel as pn
from bokeh.events import Pan, PanStart
from bokeh.models import ColumnDataSource
from bokeh.plotting import figure

INK, FIT, RESIDUAL, COLUMN = "#1c2233", "#0b62c4", "#c23d08", "#06764f"
x, y = np.array([-1.0, 1.0, 3.0]), np.array([2.0, 1.0, 6.0])
held = {"row": 1}
azimuth, elevation = np.radians([28.6, 24])
CAMERA = np.array(
    [
        [np.cos(azimuth), np.sin(azimuth), 0],
        [
            np.sin(azimuth) * np.sin(elevation),
            -np.cos(azimuth) * np.sin(elevation),
            np.cos(elevation),
        ],
    ]
)

points, line, arrows, names, paths, areas = (ColumnDataSource() for _ in range(6))
caption, products, pythagoras = (pn.pane.HTML(width=420) for _ in range(3))


def update():
    X = np.column_stack([np.ones(3), x])
    b = np.linalg.lstsq(X, y)[0]
    fitted = X @ b
    e = y - fitted
    points.data = {
        "x": x.tolist(),
        "y": y.tolist(),
        "fitted": fitted.tolist(),
        "middle": (y - e / 2).tolist(),
        "size": [f"{value:+.2g}" for value in e],
        "name": ["y₁", "y₂", "y₃"],
    }
    line.data = {"x": [-2.5, 4.5], "y": [b[0] - 2.5 * b[1], b[0] + 4.5 * b[1]]}

    Q, R = np.linalg.qr(np.column_stack([X, y]))
    one, across, tip, foot = (CAMERA @ (Q * np.sign(np.diag(R))).T @ np.c_[X, y, fitted]).T
    zero = np.zeros(2)
    starts, ends = np.array([zero, zero, zero, zero, foot]), np.array([one, across, tip, foot, tip])
    arrows.data = {
        "x0": starts[:, 0].tolist(),
        "y0": starts[:, 1].tolist(),
        "x1": ends[:, 0].tolist(),
        "y1": ends[:, 1].tolist(),
        "angle": (np.arctan2(*(ends - starts).T[::-1]) - np.pi / 2).tolist(),
        "colour": [COLUMN, COLUMN, INK, FIT, RESIDUAL],
    }
    back, up = (0.4 * leg / (np.hypot(*leg) or 1) for leg in (-foot, tip - foot))
    spots = np.array([one, across, tip, foot, (foot + tip) / 2, foot + 2 * back + up])
    names.data = {"x": spots[:, 0].tolist(), "y": spots[:, 1].tolist(), "name": [*"1xyŷe", "90°"]}
    rulings = [(k * one - across, k * one + 2 * across) for k in range(-1, 5)]
    rulings += [(k * across - one, k * across + 4 * one) for k in range(-1, 3)]
    paths.data = outlines(
        [*rulings, (zero, b[0] * one, foot)], colour=[FIT] * 10 + [COLUMN], alpha=[0.25] * 10 + [1]
    )
    floor = [-one - across, 4 * one - across, 4 * one + 2 * across, 2 * across - one]
    corner = [foot, foot + back, foot + back + up, foot + up]
    areas.data = outlines([floor, [zero, foot, tip], corner], colour=[FIT, INK, RESIDUAL])

    def written(column):
        terms = " + ".join(f"{a:.2g}({r:.2g})" for a, r in zip(column, e, strict=True))
        return f"{terms} = {abs(column @ e):.0f}"

    products.object = f"1·e = {written(X[:, 0])}<br>x·e = {written(x)}"
    caption.object = (
        f'<span data-readout="y-1" data-value="{y[1]}">ŷ = {b[0]:.3g} + {b[1]:.3g}x</span>, '
        f"residual sum of squares {e @ e:.3g}"
    )
    pythagoras.object = (
        f"{y @ y:.3g} = {fitted @ fitted:.3g} + {e @ e:.3g}"
        f'<div style="width:{300 * (fitted @ fitted) / (y @ y):.0f}px;border:9px solid {FIT}">'
    )


def outlines(shapes, **columns):
    xs, ys = zip(*(np.transpose(shape).tolist() for shape in shapes), strict=True)
    return {"xs": list(xs), "ys": list(ys), **columns}


def grab(event):
    held["row"] = int(np.argmin(np.hypot(x - event.x, y - event.y)))


def drag(event):
    x[held["row"]], y[held["row"]] = event.x, event.y
    with pn.io.hold():
        update()


update()
plain = {"tools": "", "toolbar_location": None, "height": 480}
scatter = figure(name="scatter", width=420, x_range=(-2.5, 4.5), y_range=(-1, 8), **plain)
scatter.line("x", "y", source=line, color=FIT, width=3)
scatter.segment("x", "fitted", "x", "y", source=points, color=RESIDUAL, width=3)
scatter.scatter("x", "fitted", source=points, size=9, fill_color="white", line_color=FIT)
scatter.scatter("x", "y", source=points, size=14, color=INK)
scatter.text("x", "y", "name", source=points, x_offset=8)
scatter.text("x", "middle", "size", source=points, x_offset=-30, color=RESIDUAL)
scatter.on_event(PanStart, grab)
scatter.on_event(Pan, drag)

space = figure(width=540, x_range=(-2, 9), y_range=(-4, 5.8), **plain)
space.axis.visible = space.grid.visible = False
space.patches("xs", "ys", source=areas, color="colour", fill_alpha=0.1)
space.multi_line("xs", "ys", source=paths, color="colour", alpha="alpha")
space.segment("x0", "y0", "x1", "y1", source=arrows, color="colour", width=3)
space.scatter("x1", "y1", source=arrows, marker="triangle", angle="angle", size=12, color="colour")
space.text("x", "y", "name", source=names, x_offset=8)

pn.Column(pn.Row(scatter, space), caption, pn.Row(products, pythagoras)).servable()
