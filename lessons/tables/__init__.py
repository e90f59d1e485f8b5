"""Read a data file as people really save it, and take from it the rows that a model can use.

    table = read_table(data, "heights.csv", choices)
    selection = select(table, ["weight", "height"], numeric=["weight"])
    y, x = (column.values for column in selection.columns)

Both calls raise `TableError`, whose message is for the user. Its subclass `ChoiceNeeded` carries a
`question`: show its text and options, set `choices[question.key] = option.value`, and read again.
Show `table.notes`, `selection.summary` and `selection.notes` beside the fit. Every name, cell and
message may hold the user's text, so a page must show it as text, never as HTML.
"""

from regression_geometry.lessons.tables.bundled import BundledTable, bundled_tables, load_bundled
from regression_geometry.lessons.tables.choices import (
    SETTINGS,
    ChoiceNeeded,
    Choices,
    Option,
    Question,
)
from regression_geometry.lessons.tables.limits import (
    MAX_BYTES,
    MAX_CATEGORIES,
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_UNPACKED_BYTES,
    TableError,
    check_size,
)
from regression_geometry.lessons.tables.reading import read_table
from regression_geometry.lessons.tables.selection import Selection, select
from regression_geometry.lessons.tables.table import Column, Table
from regression_geometry.lessons.tables.writing import write_columns, write_csv

__all__ = [
    "MAX_BYTES",
    "MAX_CATEGORIES",
    "MAX_CELLS",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "MAX_UNPACKED_BYTES",
    "SETTINGS",
    "BundledTable",
    "ChoiceNeeded",
    "Choices",
    "Column",
    "Option",
    "Question",
    "Selection",
    "Table",
    "TableError",
    "bundled_tables",
    "check_size",
    "load_bundled",
    "read_table",
    "select",
    "write_columns",
    "write_csv",
]
