"""`regression-geometry fit`: least squares on a data file, as a summary or as JSON."""

import argparse
import json
import os
import sys
from pathlib import Path
from typing import TextIO

# One flag for each of the reader's settings. The reader checks the values.
_READING_FLAGS = {
    "sheet": ("NAME", "the sheet of a workbook to read"),
    "decimal": ("point|comma", "the decimal mark in numbers such as 1,234 or 1.234"),
    "dates": ("day-first|month-first|year-first", "the order in dates such as 01/02/2024"),
    "unreadable": ("drop|text", "for words among numbers: drop the rows, or read all as text"),
    "totals": ("keep|drop", "what to do with a last row of totals"),
    "missing": ("MARKS", 'more marks for a missing value, such as -999 or "NA unknown"'),
    "header": ("LINE|none", "the number of the line that holds the column names"),
    "separator": ("comma|semicolon|tab|bar|space", "what stands between the cells"),
    "encoding": ("NAME", "if not UTF-8, UTF-16 or Windows-1252; for example, cp1251"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="a CSV, TSV, space-aligned or xlsx file; - for standard input"
    )
    parser.add_argument("--y", required=True, metavar="COL", type=_typed, help="the response")
    parser.add_argument(
        "--x",
        required=True,
        action="append",
        metavar="COL",
        type=_typed,
        help="a predictor; repeat for more. Text becomes indicator columns",
    )
    parser.add_argument("--json", action="store_true", help="print JSON, with every digit")
    reading = parser.add_argument_group("reading the file (rarely needed)")
    for key, (metavar, description) in _READING_FLAGS.items():
        reading.add_argument(f"--{key}", metavar=metavar, type=_typed, help=description)


def run(arguments: argparse.Namespace) -> int:
    """Print the fit and return 0, or print what is wrong to standard error and return 1."""
    # These bring in numpy, which --help should not wait for.
    from regression_geometry.app.fit_report import FitReport
    from regression_geometry.lessons.tables import MAX_BYTES, ChoiceNeeded, TableError, read_table

    choices = {key: value for key in _READING_FLAGS if (value := getattr(arguments, key))}
    try:
        data = _read(arguments.file, MAX_BYTES + 1)
        table = read_table(data, _typed(Path(arguments.file).name), choices)
        report = FitReport(table, arguments.y, arguments.x)
    except OSError as error:
        return _refuse(f"Cannot open {_typed(arguments.file)}: {error.strerror}.")
    except ChoiceNeeded as doubt:
        question = doubt.question
        flags = [f"--{question.key} {_as_argument(option.value)}" for option in question.options]
        width = max(map(len, flags))
        answers = (
            f"  {flag:<{width}}  {option.label}"
            for flag, option in zip(flags, question.options, strict=True)
        )
        return _refuse("\n".join([question.text, "Run the command again with one of:", *answers]))
    except TableError as error:
        return _refuse(str(error))
    if arguments.json:
        _write(sys.stdout, json.dumps(report.as_json(), indent=2, allow_nan=False))
    else:
        _write(sys.stdout, report.as_text())
    for offer in table.offers:
        flags = [f"--{offer.key} {option.value}" for option in offer.options]
        if offer.key not in choices:
            _write(sys.stderr, f"{offer.text} To decide, add {' or '.join(flags)}.")
    return 0


def _read(file: str, most: int) -> bytes:
    if file == "-":
        return sys.stdin.buffer.read(most)
    with Path(file).open("rb") as stream:
        return stream.read(most)


def _typed(argument: str) -> str:
    """An argument as it was typed, even where an ASCII locale has hidden its accents."""
    return argument if argument.isprintable() else os.fsencode(argument).decode(errors="replace")


def _as_argument(value: str) -> str:
    return value if value.replace("-", "").isalnum() else f'"{value}"'


def _refuse(message: str) -> int:
    _write(sys.stderr, message)
    return 1


def _write(stream: TextIO, text: str) -> None:
    """A column's name may hold letters that the console or the pipe cannot encode."""
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream)
