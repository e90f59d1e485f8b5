"""Damaged and senseless files give a table or a `TableError`, and nothing else."""

import io
import random
import zipfile
from contextlib import suppress
from datetime import date

import numpy as np
import openpyxl
import pytest

from regression_geometry.lessons.tables import (
    SETTINGS,
    TableError,
    read_table,
    select,
    write_columns,
)

SEEDS = [
    b'Title\n\nname,x,y\n"Al, B",1.5,"$1,200"\nBo,2,NA\nCy,3,(4)\nTotal,6.5,1196\nSource: us\n',
    b";a;b\r\nu;1,5;2.000,25\r\nv;2,5;3\r\nw;01/02/2024;4 %\r\n",
    b"# x y\n 1950  0.92E+00\n 1951 -0.4D-01\n 1952       ***\n",
    b'"a" "b"\n"1" 2 2024-01-31T10:00Z\n"2" 3 31-Jan-24\n',
    b"| a | b |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |\n",
    b"land,1990,1991\n,kg,kg\nA,1,2\nB,3,4\n",
]
PIECES = [
    *",;\t|\n\r\"' .-+()%$#:/eEdD019\0\x1b\x85\u2028\u00a0",
    *["\n\n", "NA", "1e999", "1e308", "-1e308", "1,234", "1.234", "Total", "sep=;", "---", "$ -"],
    *["2024-02-30", "1/2/03", "24:00", "20240131", "é", "１", "²", "٣", "৩", "x", "9" * 400],
]


def mutated(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 6)):
        at = rng.randrange(len(data) + 1)
        piece = rng.choice([rng.choice(PIECES).encode(), b"", rng.randbytes(1), data[:at]])
        data[at : at + rng.choice([0, 0, 1, 3, 20])] = piece
    return bytes(data)


def random_choices(rng):
    key = rng.choice(list(SETTINGS))
    values = SETTINGS[key] or ("1", "2", "none", "NA", "utf-8", "hex", "idna")
    return {key: rng.choice(values)} if rng.random() < 0.3 else {}


def is_readable(data, choices):
    try:
        table = read_table(data, choices=choices)
    except TableError as error:
        assert str(error).endswith((".", "?"))
        return False
    assert len(set(table.names)) == len(table.names) > 0
    assert len(table.preview()) == min(table.row_count, 8) > 0
    assert write_columns(table.columns).count(b"\r\n") > table.row_count
    for column in table.columns:
        assert len(column.values) == table.row_count
        with suppress(TableError):
            assert np.isfinite(select(table, [column.name]).columns[0].values).all()
    return True


@pytest.mark.parametrize("seed", range(4))
def test_damaged_text(seed):
    rng = random.Random(seed)
    files = (mutated(rng.choice(SEEDS), rng) for _ in range(250))
    assert sum(is_readable(data, random_choices(rng)) for data in files) > 50


@pytest.mark.parametrize("seed", range(2))
def test_senseless_text(seed):
    rng = random.Random(seed)
    files = ("".join(rng.choices(PIECES, k=rng.randint(0, 40))).encode() for _ in range(300))
    assert sum(is_readable(data, random_choices(rng)) for data in files) > 10


def test_damaged_workbooks():
    rng = random.Random(0)
    book = openpyxl.Workbook()
    for row in [["day", "y"], [date(2024, 1, 31), 1.5], [date(2024, 2, 1), True], ["x", 3]]:
        book.active.append(row)
    book.save(saved := io.BytesIO())
    original = zipfile.ZipFile(saved)
    outcomes = set()
    for _ in range(80):
        victim = rng.choice([*original.namelist(), *["xl/worksheets/sheet1.xml"] * 8])
        with zipfile.ZipFile(damaged := io.BytesIO(), "w") as archive:
            for name in original.namelist():
                part = original.read(name)
                archive.writestr(name, mutated(part, rng) if name == victim else part)
        outcomes.add(is_readable(damaged.getvalue(), {}))
        outcomes.add(is_readable(mutated(saved.getvalue(), rng), {}))
    assert outcomes == {True, False}
