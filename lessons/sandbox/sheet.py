"""A table after some edits. The table itself never changes, and untouched columns are shared."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from regression_geometry.geometry import Array
from regression_geometry.lessons.refusal import Refusal
from regression_geometry.lessons.state import with_item
from regression_geometry.lessons.tables import Column, Table

Rows = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Sheet:
    table: Table
    origins: Rows
    """For each row, the table's row that it came from."""
    added: int = 0
    """How many of the last rows are new."""
    changed: Mapping[str, Array] = field(default_factory=dict)

    @classmethod
    def of(cls, table: Table) -> "Sheet":
        return cls(table, np.arange(table.row_count))

    def column(self, name: str, rows: slice = slice(None)) -> Column:
        column = self.table.column(name)
        edited = self.changed.get(column.name)
        values = column.values[self.origins[rows]] if edited is None else edited[rows]
        return replace(column, values=values)

    def part(self, names: Sequence[str]) -> Table:
        columns = tuple(map(self.column, dict.fromkeys(names)))
        return Table(self.table.name, columns, self.table.lines[self.origins])

    def line(self, row: int) -> str:
        """Where a row stands in the file."""
        is_new = row >= len(self.origins) - self.added
        return "new" if is_new else str(self.table.lines[self.origins[row]])

    def with_column(self, name: str, values: Array) -> "Sheet":
        column = self.table.column(name)
        if column.kind == "text":
            raise Refusal("Only numbers can be changed here.")
        return replace(self, changed={**self.changed, column.name: values})

    def with_cells(self, row: int, cells: Mapping[str, float]) -> "Sheet":
        sheet = self
        for name, value in cells.items():
            sheet = sheet.with_column(name, with_item(self.column(name).values, row, value))
        return sheet

    def with_copy_of(self, row: int) -> "Sheet":
        changed = {name: np.append(values, values[row]) for name, values in self.changed.items()}
        origins = np.append(self.origins, self.origins[row])
        return Sheet(self.table, origins, self.added + 1, changed)

    def without(self, row: int) -> "Sheet":
        changed = {name: np.delete(values, row) for name, values in self.changed.items()}
        added = self.added - (row >= len(self.origins) - self.added)
        return Sheet(self.table, np.delete(self.origins, row), added, changed)
