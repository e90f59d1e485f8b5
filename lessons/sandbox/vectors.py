"""The sandbox's picture of vector space: three of the n dimensions, true in length and angle."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from regression_geometry import geometry as g
from regression_geometry.geometry import Array
from regression_geometry.lessons import marks
from regression_geometry.lessons.formula import Tone
from regression_geometry.lessons.handles import Changes, Handle
from regression_geometry.lessons.kit.angles import length
from regression_geometry.lessons.kit.space import ACROSS, DEPTH, ORIGIN, UP, Space
from regression_geometry.lessons.numbers import format_number
from regression_geometry.lessons.sandbox.edits import with_shift
from regression_geometry.lessons.views import Drawing

if TYPE_CHECKING:
    from regression_geometry.lessons.course.sandbox import Sandbox

_OWN_COORDINATES = g.Scene(np.eye(3))


def vector_picture(lesson: "Sandbox") -> Drawing:
    design, model, axes = lesson.design, lesson.model, lesson.axes
    space = Space(lesson, lambda _: _OWN_COORDINATES)
    # From the fit's own parts, so that an exact zero stays one.
    foot = axes.at(model.ols.fitted) * (ACROSS + DEPTH) if model.ols.df_model else ORIGIN
    y = foot + axes.at(model.ols.residuals)[2] * UP
    size = lesson.steady("size:vector", lambda: length(y) or 1.0)
    columns = [
        (position, tip * (share * size / length(tip)))
        for position, share, real in zip(
            (design.first, design.partner), (1.2, 0.8), axes.real, strict=False
        )
        if real and length(tip := axes.at(design.X[:, position]) * (ACROSS + DEPTH))
    ]
    other = _other_fit(lesson, foot)
    tips = [tip for _, tip in columns]
    space.aim(foot if axes.real[1] else ACROSS, [y, foot, *tips, *other])
    space.keep.append(foot + max(1.6 * abs(y[2]), 0.5 * size) * UP)

    has_rest = design.X.shape[1] > 1 + (design.partner >= 0)
    only_mean = design.recipe.intercept and design.X.shape[1] == 2 + (design.partner >= 0)
    script = "_c" if only_mean else "*" if has_rest else ""
    grid = [0.25 * size * ACROSS] * axes.real[0] + [0.25 * size * DEPTH] * (
        axes.real[1] or has_rest
    )
    space.floor(*grid, name="the model")
    for position, tip in columns:
        symbol = "x" if position == design.first else "x₂" if lesson.second else "x²"
        space.arrow(tip, symbol if len(columns) > 1 else symbol + script, "column", 2)
    space.projection(y, foot, (f"y{script}", f"ŷ{script}", "e"))
    for tip in other:
        space.marks.append(marks.line([tip, y], "candidate", 2, dashed=True))
        space.arrow(tip, "", "candidate", 2.5)
        space.marks.append(marks.label(tip, lesson.estimator_name, "candidate", "below"))

    edits, recipe = lesson.edits, design.recipe

    def grip(name: str, label: str, tip: Array, along: Sequence[Array], tone: Tone) -> Handle:
        values = [float(tip @ direction) for direction in along]

        def move(*to: float) -> Changes:
            return {"edits": with_shift(edits, recipe, np.subtract(to, values) @ along)}

        origin, steps = tip - np.dot(values, along), [space.step_along(ACROSS)] * len(along)
        magnets = [(0.0,)] * len(along)
        return Handle(name, label, values, along, move, origin, tone, steps, magnets=magnets)

    if axes.real[2]:
        space.handles.append(grip("lift", "Lift y along the residual, height", y, [UP], "ink"))
    if floor := [way for way, real in zip((ACROSS, DEPTH), axes.real, strict=False) if real]:
        label = "Slide y over the model, coordinates"
        space.handles.append(grip("slide", label, foot, floor, "fit"))
    return space.drawing(
        f"The least-squares fit has length {format_number(length(foot))} here, and the residual, "
        f"at a right angle to it, has length {format_number(abs(y[2]))}."
    )


def _other_fit(lesson: "Sandbox", foot: Array) -> list[Array]:
    """Where another estimator lands. What it gives the remaining columns sets the second axis."""
    model, axes = lesson.model, lesson.axes
    if model.shown is model.ols:
        return []
    gap = model.shown.fitted - model.ols.fitted
    along = axes.at(gap)[0]
    return [foot + along * ACROSS + g.length(gap - along * axes.basis[0]) * DEPTH]
