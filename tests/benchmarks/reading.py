"""Reading a data file: how time and memory grow, and how soon a file past a limit is refused."""

import csv
import io
import time
import tracemalloc
from contextlib import suppress

import numpy as np
import openpyxl

from benchmarks.report import Row
from regression_geometry.lessons.tables import MAX_ROWS, TableError, read_table

ROWS = 100_000
COLUMNS = 21
NAMES = [f"x{column}" for column in range(COLUMNS)]


def _numbers(rows, columns=COLUMNS):
    return np.random.default_rng(0).normal(0, 1000, (rows, columns)).round(4).tolist()


def _csv(rows):
    lines = [",".join(map(str, row)) for row in [NAMES, *_numbers(rows)]]
    return "\n".join(lines).encode()


def _xlsx(rows):
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [NAMES[:5], *_numbers(rows, 5)]:
        sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def _seconds(read, data, repeats=1):
    """Processor time, so that other work on the machine counts for less."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        read(data)
        times.append(time.process_time() - start)
    return min(times)


def _bare_csv(data):
    rows = csv.reader(io.StringIO(data.decode()))
    next(rows)
    return np.array([list(map(float, row)) for row in rows])


def _bare_xlsx(data):
    return list(openpyxl.load_workbook(io.BytesIO(data), read_only=True).active.values)


def _refused(data):
    with suppress(TableError):
        read_table(data)
        raise AssertionError("a file past the limit was read")


def _peak_bytes(data):
    tracemalloc.start()
    read_table(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def measure() -> list[Row]:
    large, small, book = _csv(ROWS), _csv(ROWS // 5), _xlsx(ROWS // 5)
    small_time = _seconds(read_table, small, 3)
    large_time = _seconds(read_table, large, 2)
    book_time = _seconds(read_table, book, 2)
    refusal_time = _seconds(_refused, b"x,y\n" + b"1.5,2.5\n" * (5 * MAX_ROWS))
    size = f"{ROWS:,} rows, {len(large) / 1e6:.0f} MB"
    return [
        Row(
            "Reading: time per row, large file over one a fifth its size",
            large_time / small_time / 5,
            target=1.3,
            higher_is_better=False,
            detail=f"{size} in {large_time:.1f} s",
        ),
        Row(
            "Reading: CSV time over csv.reader and float alone",
            large_time / _seconds(_bare_csv, large, 2),
            target=5,
            higher_is_better=False,
            detail=size,
        ),
        Row(
            "Reading: xlsx time over openpyxl alone",
            book_time / _seconds(_bare_xlsx, book, 2),
            target=2,
            higher_is_better=False,
            detail=f"{ROWS // 5:,} rows of 5 columns in {book_time:.1f} s",
        ),
        Row(
            "Reading: peak memory over the file's size",
            _peak_bytes(small) / len(small),
            target=8,
            higher_is_better=False,
            detail=f"{len(small) / 1e6:.0f} MB",
        ),
        Row(
            "Reading: refusing a million rows over reading the large file",
            refusal_time / large_time,
            target=0.5,
            higher_is_better=False,
            detail=f"{refusal_time:.2f} s",
        ),
    ]
