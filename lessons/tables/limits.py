"""How large a table may be, and the error for one that cannot be read."""

from regression_geometry.lessons.refusal import Refusal

MAX_BYTES = 25_000_000
MAX_ROWS = 200_000
MAX_COLUMNS = 1_000
MAX_CELLS = 10_000_000
MAX_UNPACKED_BYTES = 150_000_000
MAX_CATEGORIES = 100
# A spreadsheet may save every one of its 1,048,576 rows, even the empty ones.
MAX_LINES = 1_100_000
MAX_LINE_LENGTH = 100_000


class TableError(Refusal):
    """A file or a choice of columns that cannot be used. The message is plain text for the user."""


def check_size(size: int) -> None:
    """Refuse a file of `size` bytes if it is past the limit, before any of it is read."""
    if size > MAX_BYTES:
        raise TableError(
            f"The file is larger than the limit of {MAX_BYTES // 10**6} MB. "
            "Save only the columns and rows that you need."
        )


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table that has reached this many rows and columns, if that is past a limit."""
    for count, limit, what, fix in (
        (rows, MAX_ROWS, "rows", "Save a sample of the rows."),
        (columns, MAX_COLUMNS, "columns", "Save only the columns that you need."),
        (rows * columns, MAX_CELLS, "cells", "Save only the columns that you need."),
    ):
        if count > limit:
            raise TableError(f"The table has more than the limit of {limit:,} {what}. {fix}")
