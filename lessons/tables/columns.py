"""From a column's cells to numbers, dates or categories, or to a question for the user."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from regression_geometry.lessons.tables.choices import Choices, Option, Question
from regression_geometry.lessons.tables.dates import (
    FIRST_SHORT_YEAR,
    ORDERS,
    date_text,
    likely_orders,
    parse_date,
)
from regression_geometry.lessons.tables.numerals import (
    CELL_BREAK,
    Numbers,
    is_gap,
    plain_characters,
    read_numbers,
    shapes_of,
    survey_numbers,
)
from regression_geometry.lessons.tables.table import PREVIEW_ROWS, Column, Kind, number_text
from regression_geometry.lessons.tables.wording import counted, listed, on_lines, quoted
from regression_geometry.lessons.tables.writing import unguarded

_MARKS = {"point": ".", "comma": ","}
_DATE_NAME = re.compile(r"(?<![a-z])(?:date|datum|fecha|day|when)(?![a-z])", re.IGNORECASE)
_STAND_INS = (-99.0, -99.9, -99.99, -999.0, -999.9, -999.99, -9999.0, -99999.0)


@dataclass(frozen=True)
class _Context:
    """What the rest of the file and the user say. `marks` are the decimal marks proved in it."""

    lines: NDArray[np.int64]
    separator: str
    marks: frozenset[str]
    choices: Choices


def read_columns(
    names: list[str], texts: list[str], lines: NDArray[np.int64], separator: str, choices: Choices
) -> tuple[Column, ...]:
    """Read each column, letting one that shows the decimal mark settle it for the others."""
    if missing := set(choices.get("missing", "").split()):
        texts = [
            CELL_BREAK.join("" if cell in missing else cell for cell in text.split(CELL_BREAK))
            for text in texts
        ]
    surveys = [survey_numbers(text) for text in texts]
    marks = frozenset(numbers.mark for numbers in surveys if numbers and numbers.mark)
    context = _Context(lines, separator, marks, choices)
    return tuple(
        _read_column(name, text, numbers, context)
        for name, text, numbers in zip(names, texts, surveys, strict=True)
    )


def _read_column(name: str, text: str, numbers: Numbers | None, context: _Context) -> Column:
    if numbers is None or _is_packed_dates(text, numbers):
        column = _dated(name, text, context)
    else:
        column = _numeric(name, text, numbers, context)
    if column is not None and column.question is None:
        column = _with_gaps_explained(column, text, context)
    first_cells = tuple(text.split(CELL_BREAK, PREVIEW_ROWS)[:PREVIEW_ROWS])
    return replace(column or _categorical(name, text), first_cells=first_cells)


def _is_packed_dates(text: str, numbers: Numbers) -> bool:
    """20240131 and 20240201 are one day apart, not 70. Amounts do not all happen to be dates."""
    if set(numbers.numerals) != {"9" * 8}:
        return False
    cells = [cell for cell in set(text.split(CELL_BREAK)) if not is_gap(cell)]
    return len(cells) > 2 and all(map(parse_date, cells))


def _asking(name: str, kind: Kind, question: Question, context: _Context) -> Column:
    return Column(name, kind, np.full(len(context.lines), np.nan), question=question)


def _numeric(name: str, text: str, numbers: Numbers, context: _Context) -> Column:
    notes = []
    mark = numbers.mark or "."
    if doubtful := numbers.doubtful_mark:
        row, cell = _first_with(doubtful, text, numbers)
        readings = {
            choice: number_text(float(read_numbers(cell, numbers, symbol)[0]))
            for choice, symbol in _MARKS.items()
        }
        chosen = context.choices.get("decimal") or _likely_decimal(numbers, context)
        if chosen is None:
            question = Question(
                "decimal",
                f"In {quoted(name)}, {quoted(cell)} on line {context.lines[row]} could be "
                f"{' or '.join(readings.values())}, and the rest of the file does not settle it. "
                "Which is the decimal mark?",
                tuple(Option(key, f"A {key}: it is {value}") for key, value in readings.items()),
            )
            return _asking(name, "numeric", question, context)
        mark = _MARKS[chosen]
        if (doubtful, mark) != (".", "."):
            notes.append(f"In {quoted(name)}, {quoted(cell)} is read as {readings[chosen]}.")
        elif "." not in context.marks and context.separator != "comma":
            notes.append(f"In {quoted(name)}, the point in {quoted(cell)} is a decimal point.")
    values = read_numbers(text, numbers, mark)
    if numbers.unit:
        unit = numbers.unit
        example = ": 12% is 12, not 0.12" if unit == "%" else ""
        notes.append(f"{quoted(name)} is read without its {quoted(unit)}{example}.")
    return Column(name, "numeric", values, notes=(*notes, *_warnings(name, values)))


def _warnings(name: str, values: NDArray[np.float64]) -> list[str]:
    """Numbers that may not mean what they say."""
    notes = []
    # A code for "missing" lies far below the real values; a real -99 has neighbours.
    lowest = float(np.min(values, initial=np.inf, where=~np.isnan(values)))
    if lowest in _STAND_INS and np.min(values, initial=np.inf, where=values > lowest) > lowest / 2:
        notes.append(
            f"{quoted(name)} holds {number_text(lowest)}, which is used as a number. "
            "If it stands for a missing value, name it as a missing mark or empty those cells."
        )
    if _DATE_NAME.search(name) and lowest > 10_000 and not (values > 60_000).any():
        notes.append(
            f"{quoted(name)} is used as plain numbers. If they are a spreadsheet's dates, "
            "they count days since 1899-12-30."
        )
    return notes


def _first_with(mark: str, text: str, numbers: Numbers) -> tuple[int, str]:
    return next(
        (row, cell)
        for row, cell in enumerate(text.split(CELL_BREAK))
        if (parsed := numbers.numerals.get(shapes_of(plain_characters(cell))))
        and parsed.punctuation == mark
    )


def _likely_decimal(numbers: Numbers, context: _Context) -> str | None:
    """The decimal mark of a column like 1,234 or 1.234, if the rest of the file shows it."""
    found = numbers.numerals.values()
    if len({n.punctuation for n in found if n.punctuation}) > 1:
        return None
    whole = [shape for shape, n in numbers.numerals.items() if not n.punctuation]
    is_comma_file = context.separator == "comma"
    if numbers.doubtful_mark == ",":
        if len(context.marks) == 1:
            return "point" if "." in context.marks else "comma"
        return "point" if numbers.unit in ("$", "£") or (is_comma_file and whole) else None
    if numbers.unit in ("€", "EUR") and not context.marks:
        return None
    if context.marks == {","}:
        return None if is_comma_file else "comma"
    # 950 beside 1.234 hints at thousands, and so do the semicolons of continental spreadsheets.
    has_hint = context.separator == "semicolon" or any("999" in shape for shape in whole)
    is_plain = is_comma_file or context.marks == {"."} or not (context.marks or has_hint)
    return "point" if is_plain else None


def _dated(name: str, text: str, context: _Context) -> Column | None:
    if not re.search(r"\d\d", text):
        return None
    cells = plain_characters(text).split(CELL_BREAK)
    counts = Counter(cells)
    written = [cell for cell in counts if not is_gap(cell)]
    if not any(map(parse_date, written[:: len(written) // 50 + 1])):
        return None
    dates = {cell: date for cell in written if (date := parse_date(cell))}
    if 2 * sum(counts[cell] for cell in dates) < sum(counts[cell] for cell in written):
        return None
    orders = likely_orders(dates.values(), has_dashes="-" in next(iter(dates)))
    chosen = context.choices.get("dates")
    if chosen is not None and ORDERS.index(chosen) in orders:
        orders = [ORDERS.index(chosen)]
    if len(orders) > 1:
        cell = max(dates, key=lambda cell: len({dates[cell].days[order] for order in orders}))
        readings = {
            ORDERS[order]: "not a date"
            if (days := dates[cell].days[order]) is None
            else date_text(days)
            for order in orders
        }
        question = Question(
            "dates",
            f"In {quoted(name)}, {quoted(cell)} on line {context.lines[cells.index(cell)]} could "
            f"be {' or '.join(readings.values())} (year-month-day). Which comes first?",
            tuple(
                Option(order, f"The {order.removesuffix('-first')}: it is {day}")
                for order, day in readings.items()
            ),
        )
        return _asking(name, "date", question, context)
    by_cell = {cell: date.days[orders[0]] for cell, date in dates.items()}
    notes = [f"{quoted(name)} holds dates, counted in days since 1970-01-01."]
    if any(date.has_short_year for date in dates.values()):
        notes.append(
            f"Two-digit years in {quoted(name)} are read as "
            f"{FIRST_SHORT_YEAR} to {FIRST_SHORT_YEAR + 99}."
        )
    values = np.array([by_cell.get(cell) for cell in cells], dtype=np.float64)
    return Column(name, "date", values, notes=tuple(notes))


def _with_gaps_explained(column: Column, text: str, context: _Context) -> Column | None:
    """Tell marks for a gap from cells that could not be read. None means: read it as text."""
    rows = np.flatnonzero(column.gaps).tolist()
    cells = text.split(CELL_BREAK) if rows else []
    marks = list(dict.fromkeys(cells[row] for row in rows))
    unreadable = {mark for mark in marks if not is_gap(plain_characters(mark))}
    choice = context.choices.get("unreadable")
    if not unreadable or choice == "drop":
        return replace(column, gap_marks=tuple(marks[:20]))
    if choice == "text":
        return None
    rows = [row for row in rows if cells[row] in unreadable]
    lines = context.lines[rows].tolist()
    noun = "date" if column.kind == "date" else "number"
    others = f" Nor can {on_lines(lines[1:])}." if len(lines) > 1 else ""
    question = Question(
        "unreadable",
        f"{quoted(column.name)} holds {noun}s, but {quoted(cells[rows[0]])} on line {lines[0]} "
        f"cannot be read like the others.{others} Correct the file, or choose what to do.",
        (
            Option("drop", f"Drop {counted(len(rows), 'row')}"),
            Option("text", "Read the column as categories"),
        ),
    )
    return _asking(column.name, column.kind, question, context)


def _categorical(name: str, text: str) -> Column:
    cells = unicodedata.normalize("NFC", text).split(CELL_BREAK)
    labels = {cell: unguarded(cell) for cell in set(cells) if cell}
    categories = sorted(sorted(set(labels.values())), key=str.casefold)
    gap_like = list(filter(is_gap, categories))
    if len(gap_like) == len(categories):
        return Column(name, "numeric", np.full(len(cells), np.nan), gap_marks=tuple(gap_like))
    positions = {category: position for position, category in enumerate(categories)}
    codes = {cell: positions[label] for cell, label in labels.items()}
    values = np.array([codes.get(cell, np.nan) for cell in cells], dtype=np.float64)
    notes = []
    if gap_like:
        notes.append(
            f"{quoted(name)} is text, so {listed([quoted(mark) for mark in gap_like])} counts as "
            "a category. If it stands for a missing value, name it as a missing mark."
        )
    if len({category.casefold() for category in categories}) < len(categories):
        notes.append(f"Some categories of {quoted(name)} differ only in their capital letters.")
    return Column(name, "text", values, tuple(categories), tuple(notes), gap_marks=("",))
