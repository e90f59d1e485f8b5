"""Changes to the data, as a short list that is replayed on the table.

- `["set", ROW, {COLUMN: VALUE}]` and `["delete", ROW]`;
- `["add", ROW, {COLUMN: VALUE}]`: a copy of that row, with these values, at the end;
- `["shift", RECIPE, [A, B, C]]`: y moves so far along each of that model's `Axes`.

So lifting y costs three numbers, however many rows it moves.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from regression_geometry.geometry import Array
from regression_geometry.lessons.refusal import Refusal
from regression_geometry.lessons.sandbox.design import Design, Recipe
from regression_geometry.lessons.sandbox.model import Axes
from regression_geometry.lessons.sandbox.sheet import Sheet
from regression_geometry.lessons.tables import Table

Edit = list[Any]

MOST_EDITS = 500
MOST_SHIFTS = 40
_LONGEST = 100_000
_DAMAGED = "Its changes to the data are damaged."


def with_cells(edits: list[Edit], row: int, cells: Mapping[str, float]) -> list[Edit]:
    match edits[-1:]:
        case [["set", last, earlier]] if last == row:
            return [*edits[:-1], ["set", row, {**earlier, **cells}]]
    return [*edits, ["set", row, dict(cells)]]


def with_shift(edits: list[Edit], recipe: Recipe, step: Array) -> list[Edit]:
    if _ends_in_shift(edits, recipe):
        edits, step = edits[:-1], step + edits[-1][2]
    return [*edits, ["shift", recipe.to_json(), step.tolist()]] if step.any() else edits


def _ends_in_shift(edits: list[Edit], recipe: Recipe) -> bool:
    return bool(edits) and edits[-1][:2] == ["shift", recipe.to_json()]


class Replay:
    """A table's edits. A drag rewrites only the last one, so the sheet before it is kept."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._earlier: list[Edit] = []
        self._before = _Moment(Sheet.of(table))

    def sheet(self, edits: list[Edit]) -> Sheet:
        if edits == self._earlier:
            return self._before.sheet
        if edits[:-1] != self._earlier:
            _check_length(edits)
            known = len(self._earlier) if edits[: len(self._earlier)] == self._earlier else 0
            moment = self._before if known else _Moment(Sheet.of(self.table))
            for edit in edits[known:-1]:
                moment = _Moment(moment.after(edit))
            self._earlier, self._before = edits[:-1], moment
        return self._before.after(edits[-1]) if edits else self._before.sheet

    def axes(self, edits: list[Edit], design: Design) -> Axes:
        """Those that the last shift began with, so that y can pass through the floor."""
        if _ends_in_shift(edits, design.recipe) and edits[:-1] == self._earlier:
            return self._before.start_of_shift(design.recipe)[1]
        return Axes(design)


class _Moment:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._shift: tuple[Design, Axes] | None = None

    @cached_property
    def _rows(self) -> range:
        return range(len(self.sheet.origins))

    def start_of_shift(self, recipe: Recipe) -> tuple[Design, Axes]:
        if self._shift is None or self._shift[0].recipe != recipe:
            design = Design(self.sheet, recipe)
            self._shift = design, Axes(design)
        return self._shift

    def after(self, edit: object) -> Sheet:
        sheet = self.sheet
        match edit:
            case ["set", int(row), dict(cells)] if row in self._rows and _sound([*cells.values()]):
                return sheet.with_cells(row, cells)
            case ["add", int(row), dict(cells)] if row in self._rows and _sound([*cells.values()]):
                return sheet.with_copy_of(row).with_cells(-1, cells)
            case ["delete", int(row)] if row in self._rows:
                return sheet.without(row)
            case ["shift", dict(recipe), [_, _, _] as step] if _sound(step):
                return self._shifted(Recipe.from_json(recipe), np.array(step, float))
        raise Refusal(_DAMAGED)

    def _shifted(self, recipe: Recipe, step: Array) -> Sheet:
        design, axes = self.start_of_shift(recipe)
        values = self.sheet.column(recipe.response).values.copy()
        values[design.rows] = unlogged(design.y + axes.to_data(step), recipe.log_y)
        return self.sheet.with_column(recipe.response, values)


def unlogged(value: Any, is_log: bool) -> Any:
    """A plotted value in the table's own units."""
    if is_log and np.max(np.abs(value)) > 170:
        raise Refusal("That is too far for a logarithm.")
    return np.exp(value) if is_log else value


def _sound(values: Sequence[object]) -> bool:
    if not all(type(value) in (int, float) for value in values):
        return False
    if not all(isinstance(value, int | float) and abs(value) < 1e75 for value in values):
        raise Refusal("That value is too large.")
    return True


def _check_length(edits: list[Edit]) -> None:
    shifts = sum(isinstance(edit, list) and edit[:1] == ["shift"] for edit in edits)
    if len(edits) > MOST_EDITS or shifts > MOST_SHIFTS or len(repr(edits)) > _LONGEST:
        raise Refusal(
            "The sandbox cannot keep more changes to this table. "
            "Download the data, and open that file to carry on."
        )
