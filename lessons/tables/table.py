"""A table as it was read: named columns of numbers, dates or text."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from regression_geometry.lessons.tables.choices import Question
from regression_geometry.lessons.tables.dates import date_text
from regression_geometry.lessons.tables.limits import TableError
from regression_geometry.lessons.tables.wording import listed, quoted

Kind = Literal["numeric", "date", "text"]
PREVIEW_ROWS = 20


@dataclass(frozen=True, eq=False)
class Column:
    """One column. `values` is read-only float64 with NaN at every gap.

    A numeric column holds its numbers, a date column days since 1970-01-01, and a text column
    positions in `categories`, which are in alphabetical order. While `question` is open, every
    value is NaN, so that no guess can reach a fit. `notes` say what was assumed, `gap_marks` how
    the file wrote its gaps ("" for a blank), and `first_cells` how it wrote the first rows.
    """

    name: str
    kind: Kind
    values: NDArray[np.float64]
    categories: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    question: Question | None = None
    gap_marks: tuple[str, ...] = ()
    first_cells: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self.values.setflags(write=False)

    @property
    def gaps(self) -> NDArray[np.bool_]:
        """True in each row that has no value."""
        return np.isnan(self.values)

    @property
    def codes(self) -> NDArray[np.int64]:
        """For a text column, each row's position in `categories`, and -1 at a gap."""
        return np.where(self.gaps, -1, self.values).astype(np.int64)

    def cell(self, row: int) -> str | float | None:
        """One value for `write_csv`: a number, an ISO date, a category, or None at a gap."""
        value = float(self.values[row])
        if value != value:
            return None
        if self.kind == "text":
            return self.categories[int(value)]
        return date_text(value) if self.kind == "date" else value

    def shown(self, row: int) -> str:
        """One value as it was understood; as the file wrote it while a question is open."""
        if self.question is not None and row < len(self.first_cells):
            return self.first_cells[row]
        cell = self.cell(row)
        return number_text(cell) if isinstance(cell, float) else cell or ""


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of one length, with unique names.

    `lines` is the line of the file (or row of the sheet) that each row came from. `notes` say what
    was skipped or assumed, and should be shown. `offers` are decisions that the reader took and
    the user may reverse, such as keeping a row of totals; they block nothing.
    """

    name: str
    columns: tuple[Column, ...]
    lines: NDArray[np.int64]
    notes: tuple[str, ...] = ()
    offers: tuple[Question, ...] = ()

    def __post_init__(self) -> None:
        self.lines.setflags(write=False)

    @property
    def row_count(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def column(self, name: str) -> Column:
        """The column of that name. Case, spacing and Unicode form matter only to break a tie."""
        return self.columns[find_name(name, self.names, "column")]

    def preview(self, rows: int = 8) -> tuple[tuple[str, ...], ...]:
        """The first rows (at most 20) as they were understood, with "" at each gap."""
        return tuple(
            tuple(column.shown(row) for column in self.columns)
            for row in range(min(rows, PREVIEW_ROWS, self.row_count))
        )


def number_text(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(value + 0.0).removesuffix(".0")


def find_name(wanted: str, names: Sequence[str], noun: str) -> int:
    """The position of the one name that the user can mean, or an error that lists the names."""
    for form in (str, _evenly_spaced, _folded):
        matches = [index for index, name in enumerate(names) if form(name) == form(wanted)]
        if len(matches) == 1:
            return matches[0]
    if matches:
        candidates = " or ".join(quoted(names[index]) for index in matches)
        raise TableError(f"The {noun} {quoted(wanted)} could be {candidates}. Type it exactly.")
    raise TableError(
        f"There is no {noun} {quoted(wanted)}. "
        f"The file has {listed([quoted(name, 120) for name in names], 60)}."
    )


def _evenly_spaced(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).split())


def _folded(name: str) -> str:
    return _evenly_spaced(name).casefold()
