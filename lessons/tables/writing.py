"""CSV that a spreadsheet opens without running any of it, and that `read_table` reads back."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from numbers import Integral, Real

from regression_geometry.lessons.tables.table import Column, number_text

# Text that a spreadsheet would run. Apostrophes before it are included so that it can be undone.
_FORMULA = re.compile(r"'*(?:\s*[-=+@＝＋－＠]|[\t\r\n])")
# A spreadsheet that splits at semicolons or tabs ignores our quotes, and starts a cell there.
_INNER_FORMULA = re.compile(r"""(?<=[;\t\r\n])(?='*[ "]*[-=+@＝＋－＠])""")
_INNER_GUARD = re.compile(r"""(?<=[;\t\r\n])'(?='*[ "]*[-=+@＝＋－＠])""")


def write_csv(names: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """A header and rows as UTF-8 CSV, with the byte-order mark that Excel needs.

    Numbers keep every digit and their sign. None, NaN and infinity become blanks. Anything else
    is text, and gets an apostrophe before it if it starts as a formula does.
    """
    lines = (",".join(map(_field, row)) + "\r\n" for row in chain([names], rows))
    return "".join(lines).encode("utf-8-sig", errors="replace")


def write_columns(columns: Sequence[Column]) -> bytes:
    """The columns of a table or a selection, as `write_csv` writes them."""
    count = len(columns[0].values) if columns else 0
    rows = ([column.cell(row) for column in columns] for row in range(count))
    return write_csv([column.name for column in columns], rows)


def unguarded(cell: str) -> str:
    """The text that `write_csv` was given for this cell."""
    if "'" not in cell:
        return cell
    cell = _INNER_GUARD.sub("", cell)
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _field(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, Integral) and not isinstance(value, bool):
        return str(value)
    if isinstance(value, Real) and not isinstance(value, bool):
        return number_text(float(value)) if math.isfinite(value) else ""
    text = _INNER_FORMULA.sub("'", str(value))
    guard = "'" if _FORMULA.match(text) else ""
    return '"' + guard + text.replace('"', '""') + '"'
