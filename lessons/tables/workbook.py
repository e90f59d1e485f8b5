"""From the bytes of an xlsx workbook to the rows of one sheet."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from regression_geometry.lessons.tables.cells import SAMPLE_ROWS, Grid, Row, content, printable
from regression_geometry.lessons.tables.choices import ChoiceNeeded, Choices, Option, Question
from regression_geometry.lessons.tables.limits import (
    MAX_CELLS,
    MAX_LINES,
    MAX_UNPACKED_BYTES,
    TableError,
    check_shape,
)
from regression_geometry.lessons.tables.table import find_name, number_text
from regression_geometry.lessons.tables.wording import listed, quoted

_MOST_ROWS_AROUND_A_TABLE = 1000
_LOOKS_GROUPED = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
# openpyxl warns of styles and extensions that it would lose on saving, and nothing is saved.
warnings.filterwarnings("ignore", module=r"openpyxl\.")


def read_workbook(data: bytes, choices: Choices) -> Grid:
    """The rows of the chosen sheet, or of the only sheet that holds a table."""
    import openpyxl

    with _damage_reported():
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > MAX_UNPACKED_BYTES:
            raise TableError(
                f"The workbook unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB. "
                "Save the sheet that you need as CSV."
            )
        book = openpyxl.load_workbook(
            io.BytesIO(data), read_only=True, data_only=True, keep_links=False
        )
        sheet = _choose_sheet(book.worksheets, choices.get("sheet"))
        check_shape(_fewest_rows(data, sheet) - _MOST_ROWS_AROUND_A_TABLE, 1)
        notes = [f"Read the sheet {quoted(_title(sheet))}."] if len(book.worksheets) > 1 else []
        if _shows_percentages(sheet):
            notes.append("Percentages are read as the workbook stores them: 12% is 0.12.")
    return Grid(_rows(sheet), "sheet", notes)


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except TableError:
        raise
    # A damaged archive surfaces as nearly any exception of zipfile, zlib, the parser or openpyxl.
    except Exception as error:
        raise TableError(
            "This file is damaged, or is an archive other than an xlsx workbook. "
            "Open it in a spreadsheet, and save it as xlsx or CSV."
        ) from error


def _fewest_rows(data: bytes, sheet: Any) -> int:
    """The rows that plainly end in a value. Counting them is far quicker than reading them."""
    count = 0
    with zipfile.ZipFile(io.BytesIO(data)).open(sheet._worksheet_path) as part:
        while xml := part.read(1 << 22):
            count += xml.count(b"</v></c></row>") - xml.count(b"<v></v></c></row>")
            count += xml.count(b"</t></is></c></row>") - xml.count(b"<t></t></is></c></row>")
    return count


def _title(sheet: Any) -> str:
    return printable(sheet.title)


def _choose_sheet(sheets: list[Any], wanted: str | None) -> Any:
    if wanted is not None:
        return sheets[find_name(wanted, [_title(sheet) for sheet in sheets], "sheet")]
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
    if len(visible) == 1:
        return visible[0]
    tables = [sheet for sheet in visible if _holds_table(sheet)]
    if len(tables) > 1:
        titles = [_title(sheet) for sheet in tables]
        raise ChoiceNeeded(
            Question(
                "sheet",
                f"The workbook has tables on the sheets {listed([quoted(t) for t in titles])}. "
                "Which one should be read?",
                tuple(Option(title, f"Read {quoted(title)}") for title in titles),
            )
        )
    return (tables or visible)[0]


def _holds_table(sheet: Any) -> bool:
    rows = (cells for _, cells in islice(_rows(sheet), SAMPLE_ROWS) if len(cells) > 1)
    return len(list(islice((row for row in rows if "value" in map(content, row)), 2))) == 2


def _shows_percentages(sheet: Any) -> bool:
    sheet.reset_dimensions()
    return any(
        isinstance(cell.value, int | float) and "%" in cell.number_format
        for row in sheet.iter_rows(max_row=30)
        for cell in row
    )


def _rows(sheet: Any) -> Iterator[Row]:
    # Many programs record a wrong size for the sheet, which would cut the table short.
    sheet.reset_dimensions()
    visited = 0
    with _damage_reported():
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            visited += len(values)
            if number > MAX_LINES:
                check_shape(number, 1)
            if visited > 2 * MAX_CELLS:
                raise TableError(
                    f"The sheet's used area is past the limit of {MAX_CELLS:,} cells. "
                    "Copy the table to a new workbook, or save it as CSV."
                )
            cells = ["" if value is None else _text(value) for value in values]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield number, cells


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        text = number_text(value)
        # A stored 1.234 is never a thousand, and a fourth decimal says so.
        return text + "0" if _LOOKS_GROUPED.fullmatch(text) else text
    return printable(str(value)).strip().removesuffix(" 00:00:00")
