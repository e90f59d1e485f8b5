"""A frame: everything that the page shows for one state, as plain JSON."""

from typing import Any

import numpy as np
import param

from regression_geometry.lessons.handles import Handle
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.marks import packed
from regression_geometry.lessons.numbers import format_number
from regression_geometry.lessons.readouts import encode
from regression_geometry.lessons.state import plain
from regression_geometry.lessons.views import Card, Drawing

Frame = dict[str, Any]


def drawings_of(lesson: Lesson) -> dict[str, Drawing]:
    return {
        name: getattr(lesson, f"draw_{name}")()
        for name in lesson.step.views
        if not isinstance(lesson.views[name], Card)
    }


def frame_of(lesson: Lesson, drawings: dict[str, Drawing]) -> Frame:
    step = lesson.step
    readouts = {name: encode(value) for name, value in lesson.readouts().items()}
    columns = lesson.table()
    rows = lesson.table_rows() or range(len(columns[0].values) if columns else 0)
    for column in columns:
        for row, value in zip(rows, plain(column.values), strict=True):
            readouts[f"{column.name}-{row}"] = encode(value)
    return {
        "step": step.key,
        "layout": {"views": step.views, "cards": step.cards, "controls": step.controls},
        "views": {name: _view(lesson, name, drawing) for name, drawing in drawings.items()},
        "readouts": readouts,
        "table": {
            "rows": list(rows),
            "columns": [
                (c.name, c.heading, c.tone, lesson.cell_is_editable(c.name)) for c in columns
            ],
        },
        "controls": {
            name: _control(lesson, name) for name in step.controls if name not in lesson.buttons
        },
        "notice": lesson.notice(),
    }


def difference(old: Frame, new: Frame) -> Frame:
    """The JSON merge patch that turns `old` into `new`: changed parts, and null for those gone."""
    patch = {key: value for key, value in new.items() if old.get(key) != value}
    for key, value in patch.items():
        if type(value) is dict and type(before := old.get(key)) is dict:
            patch[key] = difference(before, value)
    if old.keys() != new.keys():
        patch.update(dict.fromkeys(old.keys() - new.keys()))
    return patch


def _view(lesson: Lesson, name: str, drawing: Drawing) -> Frame:
    def framing() -> Frame:
        parts = {
            "box": drawing.box and [float(edge) for edge in drawing.box],
            "keep": None if drawing.keep is None else packed(drawing.keep),
            "cameras": drawing.cameras,
            "description": drawing.description,
        }
        return {key: part for key, part in parts.items() if part}

    view = {
        "marks": {str(index): mark for index, mark in enumerate(drawing.marks)},
        "handles": {handle.name: _handle(lesson, handle) for handle in drawing.handles},
        **lesson.steady(f"framing:{name}", framing),
    }
    if drawing.axis_labels:
        view["axisLabels"] = drawing.axis_labels
    if drawing.ticks:
        view["ticks"] = drawing.ticks
    if drawing.tap:
        view["taps"] = True
    return view


def _handle(lesson: Lesson, handle: Handle) -> Frame:
    return {
        "at": packed(handle.position()),
        "along": packed(np.asarray(handle.along)),
        "label": handle.label,
        # Screen readers hear a value on release, not sixty times a second.
        "value": lesson.steady(
            f"value:{handle.name}", lambda: ", ".join(map(format_number, handle.values))
        ),
        "tone": handle.tone,
        "row": handle.row,
        "small": handle.small,
        "removable": handle.remove is not None,
        "locked": not lesson.step.unlocks(handle.name),
    }


def _control(lesson: Lesson, name: str) -> Frame:
    parameter, value = lesson.parameters()[name], getattr(lesson, name)
    control = {"value": value, "locked": not lesson.may_edit(name)}
    if isinstance(parameter, param.Selector):
        control["options"] = lesson.options(name)
    elif isinstance(parameter, param.Number):
        control["text"] = format_number(value, 4)
    return control
