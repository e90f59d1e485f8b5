"""CSV that is safe in a spreadsheet, and that reads back."""

import csv
import io
import math
import random

import numpy as np
import pytest

from regression_geometry.lessons.tables import load_bundled, read_table, write_columns, write_csv

HOSTILE = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "'=1", "a;=1", 'a;"=1', "a\n=1", "＝1"]


def test_exact_bytes():
    data = write_csv(["=name", "y"], [["Zoë", -1.5], ['a "b"', np.int64(-3)], [None, math.nan]])
    assert data.decode() == '\ufeff"\'=name","y"\r\n"Zoë",-1.5\r\n"a ""b""",-3\r\n,\r\n'


@pytest.mark.parametrize("delimiter", ",;\t")
def test_no_cell_starts_a_formula_however_the_spreadsheet_splits(delimiter):
    text = write_csv(["n", *HOSTILE], [[1, *HOSTILE]]).decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
    assert cells
    assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@＝"))]


@pytest.mark.parametrize("text", [*HOSTILE[:4], *HOSTILE[6:], "O'Neil", "'quoted'", "a,b", "# 1"])
def test_text_reads_back(text):
    table = read_table(write_csv(["name", "y"], [[text, 1], ["zz", 2], [text, 3]]))
    assert table.preview() == ((text, "1"), ("zz", "2"), (text, "3"))


def test_names_read_back():
    names = ("=cmd", "-x", "a;b", "y, z")
    assert read_table(write_csv(names, [[1, 2, 3, 4], [5, 6, 7, 8]])).names == names


def test_numbers_read_back_to_the_last_bit():
    rng = random.Random(1)
    numbers = [rng.gauss(0, 1) * 10.0 ** rng.randint(-300, 300) for _ in range(500)]
    table = read_table(write_csv(["x", "y"], [[number, 1.234] for number in numbers]))
    assert table.column("x").values.tolist() == numbers
    assert set(table.column("y").values) == {1.234}


def test_a_whole_table_reads_back():
    dated = read_table(b"day;y\n31.01.2024 06:30;1,5\n;2\n")
    for table in (load_bundled("penguins"), dated):
        again = read_table(write_columns(table.columns))
        assert again.names == table.names
        for before, after in zip(table.columns, again.columns, strict=True):
            assert (after.kind, after.categories) == (before.kind, before.categories)
            np.testing.assert_array_equal(after.values, before.values)
