"""Rows of cells, before anything is known about the table in them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from regression_geometry.lessons.tables.dates import parse_date
from regression_geometry.lessons.tables.numerals import (
    is_gap,
    numeral,
    plain_characters,
    shapes_of,
)

# The number of a row's first line, and its cells.
Row = tuple[int, list[str]]
Content = Literal["value", "word", "gap", "blank"]
# How many rows are looked at to find the separator and the header.
SAMPLE_ROWS = 400

_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0\x0c\x1a\ufeff\u200b\u200e\u200f\u202a-\u202e]")
_STROKE = re.compile(r"[-=_─━]{3}|:-|-:")
_CONTROL = re.compile("[\x01-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(frozen=True)
class Grid:
    """A file's rows that are not empty, read once and in order.

    `separator` is a value of that setting, or "sheet" for a workbook. `notes` may grow while the
    rows are read.
    """

    rows: Iterator[Row]
    separator: str
    notes: list[str] = field(default_factory=list)


def printable(text: str) -> str:
    """Text without invisible marks, and without anything that a terminal would obey."""
    return _CONTROL.sub("\ufffd", _INVISIBLE.sub("", text))


def content(cell: str) -> Content:
    """What a cell looks like on its own. A value is a number or a date."""
    cell = plain_characters(cell.strip())
    if is_gap(cell):
        return "gap" if cell else "blank"
    number = numeral(shapes_of(cell))
    if number is not None and (number.is_money or not number.unit[:1].isalpha()):
        return "value"
    return "value" if parse_date(cell) else "word"


def filled(cells: list[str]) -> list[str]:
    """The cells that are not blank."""
    return [cell for cell in map(str.strip, cells) if cell]


def is_comment(cells: list[str]) -> bool:
    """Whether a row starts as a comment does. #N/A, #12 or #ff0000 beside values does not."""
    first = cells[0].strip()
    if not first.startswith(("#", "//")) or (first.strip("#") and is_gap(first)):
        return False
    return not first.strip("#/") or " " in first or "value" not in map(content, cells[1:])


def is_rule(cells: list[str]) -> bool:
    """Whether a row is only a drawn line, as under a Markdown header, or a code fence."""
    text = " ".join(filled(cells))
    is_drawn = not text.strip("-=_:+|─━┼ ") and _STROKE.search(text) is not None
    return is_drawn or text.startswith("```")
