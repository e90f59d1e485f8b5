"""The whole journey from a file's bytes to a table."""

import unicodedata
from dataclasses import replace
from itertools import chain

from regression_geometry.lessons.tables.body import read_body
from regression_geometry.lessons.tables.cells import SAMPLE_ROWS, Grid, Row, is_comment, is_rule
from regression_geometry.lessons.tables.choices import Choices, check_choices
from regression_geometry.lessons.tables.columns import read_columns
from regression_geometry.lessons.tables.header import find_layout
from regression_geometry.lessons.tables.limits import TableError, check_size
from regression_geometry.lessons.tables.numerals import CELL_BREAK
from regression_geometry.lessons.tables.table import Table
from regression_geometry.lessons.tables.text_file import read_text
from regression_geometry.lessons.tables.totals import find_totals, inner_totals_note
from regression_geometry.lessons.tables.wording import listed, quoted
from regression_geometry.lessons.tables.workbook import read_workbook
from regression_geometry.lessons.tables.writing import unguarded

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old-style or password-protected Excel file",
    b"%PDF-": "a PDF document",
    b"\x1f\x8b": "a compressed file",
    b"$FL2": "an SPSS file",
    b"<stata_dta>": "a Stata file",
    b"{\\rtf": "a rich-text document",
    b"<!DOCTYPE": "a web page",
    b"<!doctype": "a web page",
    b"<html": "a web page",
    b"<?xml": "an XML document",
    b"[{": "a JSON file",
    b'{"': "a JSON file",
}
_SAMPLE_CELLS = 40_000


def read_table(data: bytes, name: str = "", choices: Choices | None = None) -> Table:
    """Read a CSV, TSV, space-aligned or xlsx file. The content decides the format, not `name`.

    `choices` maps keys of `SETTINGS` to text, and is usually the answers to earlier questions.
    Raises `TableError` for a file that cannot be read, and its subclass `ChoiceNeeded` for a
    workbook with several tables. Doubt about one column waits in `Column.question` until `select`
    needs that column. A large file takes seconds, so a server should call this in a thread.
    """
    choices = choices or {}
    check_choices(choices)
    check_size(len(data))
    grid = _open(data, choices)
    sample = _first_rows(grid)
    layout = find_layout(sample, grid.separator, choices.get("header"))
    body = read_body(chain(sample[layout.start :], grid.rows), layout, grid.separator)
    used = [i for i, text in enumerate(body.columns) if layout.names[i] or text.strip(CELL_BREAK)]
    names, name_notes = _unique_names([layout.names[i] or f"V{i + 1}" for i in used])
    body = replace(body, columns=[body.columns[i] for i in used])
    columns = read_columns(names, body.columns, body.lines, grid.separator, choices)
    offers = []
    unflagged = body.lines
    if totals := find_totals(body, columns):
        unflagged = body.lines[: -totals.count]
        is_dropped = choices.get("totals", "drop" if totals.adds_up else "keep") == "drop"
        offers.append(totals.offer(is_dropped))
        if is_dropped:
            body = body.without_last(totals.count)
            columns = read_columns(names, body.columns, body.lines, grid.separator, choices)
    notes = [*layout.notes, *name_notes, *grid.notes, *body.notes]
    notes += inner_totals_note(columns, unflagged) + [offer.text for offer in offers]
    return Table(name, columns, body.lines, tuple(notes), tuple(offers))


def _open(data: bytes, choices: Choices) -> Grid:
    if not data:
        raise TableError("The file is empty. Save or export it again.")
    if data.startswith(b"PK\x03\x04"):
        return read_workbook(data, choices)
    start = b"".join(data[:200].split())
    for signature, description in _OTHER_FORMATS.items():
        if start.startswith(signature):
            raise TableError(f"This is {description}. Save the table as CSV or xlsx.")
    return read_text(data, choices)


def _first_rows(grid: Grid) -> list[Row]:
    """Enough rows to find the header in, however long the comments above it are."""
    sample: list[Row] = []
    rows = size = 0
    for row in grid.rows:
        if not is_rule(row[1]):
            sample.append(row)
            rows += not is_comment(row[1])
            size += len(row[1])
        if rows >= SAMPLE_ROWS or size > _SAMPLE_CELLS:
            break
    if not sample:
        raise TableError("The file holds no table, only empty lines. Save or export it again.")
    return sample


def _unique_names(written: list[str]) -> tuple[list[str], list[str]]:
    tidy = [" ".join(unicodedata.normalize("NFC", unguarded(name)).split()) for name in written]
    reserved = set(tidy)
    names: dict[str, None] = {}
    renamed = []
    for name in tidy:
        unique, copy = name, 1
        while unique in names or (copy > 1 and unique in reserved):
            copy += 1
            unique = f"{name} ({copy})"
        names[unique] = None
        if copy > 1:
            renamed.append(quoted(unique))
    notes = [f"Repeated column names were numbered: {listed(renamed)}."] if renamed else []
    return list(names), notes
