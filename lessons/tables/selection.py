"""The rows of a table that are complete in the columns that a model uses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from regression_geometry.lessons.tables.choices import ChoiceNeeded
from regression_geometry.lessons.tables.limits import MAX_CATEGORIES, TableError
from regression_geometry.lessons.tables.numerals import survey_numbers
from regression_geometry.lessons.tables.table import Column, Table
from regression_geometry.lessons.tables.wording import counted, listed, on_lines, quoted


@dataclass(frozen=True, eq=False)
class Selection:
    """The chosen columns, in the order asked for, without gaps or unused categories.

    `rows` are the kept positions in the table. `reasons` has a sentence for each column that lost
    rows, and `notes` say what was assumed about these columns; the table has notes of its own.
    """

    columns: tuple[Column, ...]
    rows: NDArray[np.intp]
    dropped: int
    reasons: tuple[str, ...]
    notes: tuple[str, ...]

    @property
    def n(self) -> int:
        return len(self.rows)

    @property
    def summary(self) -> str:
        """How many rows are used, how many were dropped, and why."""
        used = f"{counted(self.n, 'row')} used"
        if not self.dropped:
            return f"{used}; none dropped."
        return " ".join([f"{used}; {self.dropped:,} dropped.", *self.reasons])


def select(table: Table, names: Sequence[str], numeric: Sequence[str] = ()) -> Selection:
    """Keep the rows that have a value in every named column; gaps elsewhere drop nothing.

    The columns named in `numeric`, such as the response, may not be text. Raises `ChoiceNeeded`
    if a named column has an open question, and `TableError` for a wrong name, text where numbers
    are needed, too many categories, or no complete row.
    """
    chosen = [table.column(name) for name in names]
    distinct = list(dict.fromkeys(chosen))
    for column in distinct:
        if column.question is not None:
            raise ChoiceNeeded(column.question)
    for column in map(table.column, numeric):
        if column.kind == "text":
            raise _not_numbers(table, column)
    complete = np.ones(table.row_count, dtype=bool)
    for column in distinct:
        complete &= ~column.gaps
    reasons = tuple(_reason(table, column) for column in distinct if column.gaps.any())
    rows = np.flatnonzero(complete)
    if not len(rows):
        raise TableError(
            " ".join(["No row has a value in every chosen column.", *reasons, "Choose others."])
        )
    return Selection(
        columns=tuple(_at_rows(table, column, rows) for column in chosen),
        rows=rows,
        dropped=table.row_count - len(rows),
        reasons=reasons,
        notes=tuple(note for column in distinct for note in column.notes),
    )


def _example(table: Table, column: Column) -> str:
    """A cell that shows why the column is text, and its line."""
    rows = np.flatnonzero(~column.gaps)[:1000].tolist()
    row = next((row for row in rows if not survey_numbers(column.shown(row))), rows[0])
    return f"{quoted(column.shown(row))} on line {table.lines[row]}"


def _not_numbers(table: Table, column: Column) -> TableError:
    usable = [quoted(other.name) for other in table.columns if other.kind != "text"]
    fix = f", or choose among {listed(usable, 20)}" if usable else ""
    return TableError(
        f"{quoted(column.name)} must hold numbers, but it holds text, such as "
        f"{_example(table, column)}. Write its cells as plain numbers{fix}."
    )


def _reason(table: Table, column: Column) -> str:
    lines = table.lines[column.gaps].tolist()
    marks = listed([quoted(mark) if mark else "blank" for mark in column.gap_marks or ("",)], 3)
    return (
        f"{quoted(column.name)} has no value in {counted(len(lines), 'row')} "
        f"({marks}; {on_lines(lines)})."
    )


def _at_rows(table: Table, column: Column, rows: NDArray[np.intp]) -> Column:
    kept = replace(column, values=column.values[rows], gap_marks=(), first_cells=())
    if column.kind != "text":
        return kept
    used, codes = np.unique(kept.codes, return_inverse=True)
    if len(used) > MAX_CATEGORIES:
        raise TableError(
            f"{quoted(column.name)} is text with {len(used):,} different values, such as "
            f"{_example(table, column)}; the limit is {MAX_CATEGORIES} categories. "
            "Choose another column, or merge its values into fewer groups."
        )
    categories = tuple(column.categories[code] for code in used)
    return replace(kept, values=codes.astype(np.float64), categories=categories)
