"""xlsx workbooks, and the limits on every kind of file."""

import io
import re
import zipfile
from datetime import date, datetime

import openpyxl
import pytest

from regression_geometry.lessons.tables import (
    MAX_BYTES,
    MAX_CATEGORIES,
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_UNPACKED_BYTES,
    ChoiceNeeded,
    TableError,
    read_table,
    select,
)

ROWS = [["x", "y"], [1, 2.5], [2, 3], [4, 8]]
READ = (("1", "2.5"), ("2", "3"), ("4", "8"))


def workbook(adjust=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if adjust:
        adjust(book)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def with_sheet_edited(data, pattern, replacement):
    original = zipfile.ZipFile(io.BytesIO(data))
    with zipfile.ZipFile(edited := io.BytesIO(), "w") as archive:
        for name in original.namelist():
            part = original.read(name)
            if name.endswith("sheet1.xml"):
                part, count = re.subn(pattern, replacement, part)
                assert count
            archive.writestr(name, part)
    return edited.getvalue()


def test_table_away_from_the_corner_with_title_and_side_note():
    rows = [["Results"], [], *([None, *row] for row in ROWS), [], ["Source: the lab"]]
    rows[4] += [None, "checked twice"]
    table = read_table(workbook(Data=rows))
    assert [row[:2] for row in table.preview()] == list(READ)
    assert table.names[:2] == ("x", "y")
    assert table.lines.tolist() == [4, 5, 6]


def test_stored_values_keep_their_meaning():
    rows = [
        ["day", "stored", "typed", "passed"],
        [date(2024, 1, 2), 1.234, "2,5", True],
        [datetime(2024, 2, 1, 6), 2.345, "#N/A", False],
    ]
    assert read_table(workbook(Data=rows)).preview() == (
        ("2024-01-02", "1.234", "2.5", "TRUE"),
        ("2024-02-01 06:00:00", "2.345", "", "FALSE"),
    )


def test_stored_percentages_are_noted():
    def as_percent(book):
        book["Data"]["B2"].number_format = "0%"

    assert "12% is 0.12" in read_table(workbook(as_percent, Data=ROWS)).notes[0]


def test_several_tables_raise_a_question():
    data = workbook(Before=ROWS, After=[["a", "b"], [5, 6], [7, 8]])
    with pytest.raises(ChoiceNeeded) as doubt:
        read_table(data)
    assert [option.value for option in doubt.value.question.options] == ["Before", "After"]
    assert read_table(data, choices={"sheet": "after"}).names == ("a", "b")
    with pytest.raises(TableError, match=r'no sheet "Other"\. The file has "Before" and "After"'):
        read_table(data, choices={"sheet": "Other"})


def test_notes_and_empty_or_hidden_sheets_raise_none():
    def hide(book):
        book["Old"].sheet_state = "hidden"

    table = read_table(workbook(hide, About=[["Read me"]], Old=ROWS[:3], Data=ROWS, Empty=[]))
    assert table.preview() == READ
    assert table.notes == ('Read the sheet "Data".',)


def test_a_wrong_recorded_size_loses_no_rows():
    data = with_sheet_edited(workbook(Data=ROWS), rb'ref="A1:B4"', b'ref="A1:A1"')
    assert read_table(data).preview() == READ


def test_a_formula_gives_its_stored_result_and_is_never_run():
    data = workbook(Data=[*ROWS[:3], [4, "=2*4"]])
    assert read_table(data).preview()[2] == ("4", "")
    assert read_table(with_sheet_edited(data, rb"<v ?/>|<v></v>", b"<v>8</v>")).preview() == READ


def test_damaged_and_old_workbooks():
    with pytest.raises(TableError, match="damaged"):
        read_table(workbook(Data=ROWS)[:-100])
    with pytest.raises(TableError, match="old-style or password-protected"):
        read_table(b"\xd0\xcf\x11\xe0" + bytes(100))


def test_workbook_that_unpacks_huge():
    with (
        zipfile.ZipFile(
            data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
        ) as archive,
        archive.open("xl/worksheets/sheet1.xml", "w") as part,
    ):
        for _ in range(MAX_UNPACKED_BYTES // 10**6 + 1):
            part.write(bytes(10**6))
    with pytest.raises(TableError, match="unpacks to more than the limit of 150 MB"):
        read_table(data.getvalue())


def test_workbook_with_an_absurd_row_number():
    data = with_sheet_edited(workbook(Data=ROWS), rb'<row r="4"', b'<row r="4000000000"')
    with pytest.raises(TableError, match="limit of 200,000 rows"):
        read_table(data)


def test_an_overlong_workbook_is_refused_before_its_rows_are_read():
    row = b"<row><c><v>1</v></c><c><v>2</v></c></row>"
    # Reading would stop at the broken cell, and call the file damaged.
    rows = row * 5000 + b"<row><c><v>broken</v></c></row>" + row * MAX_ROWS
    with pytest.raises(TableError, match="limit of 200,000 rows"):
        read_table(with_sheet_edited(workbook(Data=ROWS), b"</sheetData>", rows + b"</sheetData>"))


def test_row_limit_is_exact():
    assert read_table(b"x,y\n" + b"1,2\n" * MAX_ROWS).row_count == MAX_ROWS
    with pytest.raises(TableError, match="limit of 200,000 rows"):
        read_table(b"x,y\n" + b"1,2\n" * (MAX_ROWS + 1))


def test_other_limits():
    for data, message in [
        (bytes(MAX_BYTES + 1), "limit of 25 MB"),
        ((b"1," * MAX_COLUMNS + b"1\n") * 3, "limit of 1,000 columns"),
        (b"x,y\n" + b"1," * 60_000, "Line 2 is longer than the limit"),
        (b"x" + b",y" * 899 + b"\n" + b"1,2\n" * 12_000, "limit of 10,000,000 cells"),
    ]:
        with pytest.raises(TableError, match=message):
            read_table(data)


def test_many_categories_matter_only_when_used():
    table = read_table(b"id,y\n" + b"".join(b"id%d,1\n" % row for row in range(3000)))
    assert select(table, ["y"]).n == 3000
    with pytest.raises(TableError, match=f"3,000 different values.*limit is {MAX_CATEGORIES}"):
        select(table, ["id", "y"])
