"""Numbers, dates, text and gaps, and the questions that doubt raises."""

from datetime import date

import numpy as np
import pytest

from regression_geometry.lessons.tables import ChoiceNeeded, TableError, read_table, select


def table_of(cells, separator=";", other="1", **choices):
    lines = [f"x{separator}other", *(f'"{cell}"{separator}"{other}"' for cell in cells)]
    return read_table("\n".join(lines).encode(), choices=choices)


def values_of(cells, **how):
    return select(table_of(cells, **how), ["x"]).columns[0].values.tolist()


def question_of(cells, **how):
    with pytest.raises(ChoiceNeeded) as doubt:
        values_of(cells, **how)
    return doubt.value.question


def days(*parts):
    return (date(*parts) - date(1970, 1, 1)).days


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["-.18", "+2", "3.", "007"], [-0.18, 2, 3, 7]),
        (["1e3", "0.92E+00", "1.5D-01"], [1000, 0.92, 0.15]),
        (["1,5E+03", "2"], [1500, 2]),
        (["1,234.5", "1,000"], [1234.5, 1000]),
        (["1.234,5", "1.000"], [1234.5, 1000]),
        (["1,234,567", "2,000"], [1234567, 2000]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["1234,567", "1,250"], [1234.567, 1.25]),
        (["1 234,5", "1\u00a0000", "2\u202f000"], [1234.5, 1000, 2000]),
        (["1'234.5", "1’000"], [1234.5, 1000]),
        (["12,34,567", "1,000"], [1234567, 1000]),
        (["$1,200", "-$5", "$-6", "($7)", "$ (8)", "9", "$ -"], [1200, -5, -6, -7, -8, 9, 0]),
        (["12,50 €", "-3 €"], [12.5, -3]),
        (["CHF 12.50", "CHF 3"], [12.5, 3]),
        (["12%", "0.5 %", "(3%)"], [12, 0.5, -3]),
        (["12 kg", "3.5kg"], [12, 3.5]),
        (["−1", "–2", "3-", "(4)"], [-1, -2, -3, -4]),
        (["１２．５", "٣"], [12.5, 3]),
        (["0.1234567890123456789", "1700000000123"], [0.1234567890123456789, 1700000000123]),
    ],
)
def test_numbers(cells, expected):
    assert values_of(cells) == expected


@pytest.mark.parametrize(
    "mark", ["", "NA", "n/a", "NaN", "null", ".", "..", "-", "?", "***", "#DIV/0!", "inf"]
)
def test_a_gap_is_not_zero(mark):
    assert values_of(["0", mark, "2"]) == [0, 2]


@pytest.mark.parametrize(
    "stray",
    ["about 3", "<3", "3*", "10²", "1_000", "3-4", "1/2", "3,5", "3%", "1.2.3", "12 34", "1e999"],
)
def test_a_stray_cell_is_neither_guessed_nor_silently_dropped(stray):
    cells = ["1.5", "2.5", stray, "4"]
    question = question_of(cells)
    assert question.key == "unreadable"
    assert f'"{stray}" on line 4' in question.text
    assert values_of(cells, unreadable="drop") == [1.5, 2.5, 4]
    assert stray in table_of(cells, unreadable="text").column("x").categories


def test_two_currencies_are_not_mixed():
    assert '"€3"' in question_of(["$1", "$2", "€3"]).text


@pytest.mark.parametrize(
    ("cells", "separator", "point", "comma"),
    [
        (["1,234", "2,500"], ";", [1234, 2500], [1.234, 2.5]),
        (["1,234", "2,500"], ",", [1234, 2500], [1.234, 2.5]),
        (["1,234", "2"], "\t", [1234, 2], [1.234, 2]),
        (["1.234", "2.500"], ";", [1.234, 2.5], [1234, 2500]),
        (["950", "1.234"], "\t", [950, 1.234], [950, 1234]),
    ],
)
def test_a_doubtful_mark_is_asked_about(cells, separator, point, comma):
    question = question_of(cells, separator=separator)
    assert [option.value for option in question.options] == ["point", "comma"]
    assert "1.234 or 1234" in question.text or "1234 or 1.234" in question.text
    assert values_of(cells, separator=separator, decimal="point") == point
    assert values_of(cells, separator=separator, decimal="comma") == comma


def test_the_rest_of_the_file_settles_the_mark():
    assert values_of(["1,234", "2,500"], other="0.5") == [1234, 2500]
    assert values_of(["1,234", "2,500"], other="0,5") == [1.234, 2.5]
    assert values_of(["1.234", "2.500"], other="0,5") == [1234, 2500]
    assert values_of(["1.234", "2.500"], separator=",") == [1.234, 2.5]
    assert values_of(["1,234", "950"], separator=",") == [1234, 950]


def test_doubt_about_an_unused_column_blocks_nothing_and_leaks_no_guess():
    table = table_of(["1,234", "2,500"])
    assert select(table, ["other"]).n == 2
    assert np.isnan(table.column("x").values).all()
    assert table.preview() == (("1,234", "1"), ("2,500", "1"))


@pytest.mark.parametrize(
    "cell",
    [
        *["2024-01-31", "2024/1/31", "31/01/2024", "1/31/2024", "31.1.2024", "31/01/24"],
        *["31 Jan 2024", "31-JAN-24", "31jan2024", "Wednesday, January 31st, 2024"],
        *["31. Januar 2024", "2024年1月31日", "2024-01-31 00:00:00", "1/31/2024 12:00 AM"],
        *["2024-01-31T00:00:00.000Z", "2024-01-31T05:30+05:30", "2024-01-30T19:00:00-0500"],
    ],
)
def test_dates(cell):
    assert values_of([cell, "NA"]) == [days(2024, 1, 31)]


@pytest.mark.parametrize("cell", ["2024-04", "Apr 2024", "Apr-24", "04/2024", "2024 Q2", "2024M04"])
def test_months_and_quarters_start_on_their_first_day(cell):
    assert values_of([cell]) == [days(2024, 4, 1)]


def test_times_are_fractions_of_a_day():
    assert values_of(["1970-01-02 06:00:00", "1970-01-02 6:00 pm"]) == [1.25, 1.75]


def test_packed_dates_are_dates_only_if_all_of_them_are():
    start = days(2024, 1, 31)
    assert values_of(["20240131", "20240201", "20240202"]) == [start, start + 1, start + 2]
    assert values_of(["20240131", "20240201", "20249999"])[0] == 20240131


def test_the_order_of_a_date_is_settled_by_its_column_or_asked():
    assert values_of(["01/02/2024", "13/02/2024"])[0] == days(2024, 2, 1)
    assert values_of(["01/02/2024", "01/13/2024"])[0] == days(2024, 1, 2)
    doubtful = ["01/01/2024", "01/02/2024"]
    assert '"01/02/2024" on line 3 could be 2024-02-01 or 2024-01-02' in question_of(doubtful).text
    assert values_of(doubtful, dates="day-first")[1] == days(2024, 2, 1)
    assert values_of(doubtful, dates="month-first")[1] == days(2024, 1, 2)
    assert question_of(["24-01-15", "24-02-16"]).key == "dates"
    assert values_of(["24-01-15"], dates="year-first") == [days(2024, 1, 15)]


def test_an_impossible_date_is_named():
    assert '"2024-02-30" on line 3' in question_of(["2024-01-01", "2024-02-30", "2024-03-01"]).text


def test_na_in_a_text_column_is_text():
    column = table_of(["NA", "eu", "", "Asia", "NA"]).column("x")
    assert column.categories == ("Asia", "eu", "NA")
    assert column.codes.tolist() == [2, 1, -1, 0, 2]
    assert '"NA" counts as a category' in column.notes[0]
    assert table_of(["NA", "eu"], missing="NA").column("x").categories == ("eu",)


@pytest.mark.parametrize(
    "cells", [["1st", "3rd", "3rd"], ["10mg", "20mg", "placebo"], ["A1", "B2", "7"]]
)
def test_labels_with_digits_stay_labels(cells):
    assert set(table_of(cells).column("x").categories) == set(cells)


def test_a_likely_code_for_missing_is_pointed_out():
    assert "holds -999" in table_of(["3", "-999", "5"]).column("x").notes[0]
    assert table_of(["-80", "-99", "5"]).column("x").notes == ()
    assert values_of(["3", "-999", "5"], missing="-999") == [3, 5]


SURVEY = b"Group,x,y,z\na,0,1,\nb,1,NA,\nc,,,\na,3,4,\nc,5,6,\n"


def test_only_gaps_in_chosen_columns_drop_rows():
    selection = select(read_table(SURVEY), ["y", "x", "Group"])
    assert (selection.n, selection.dropped, selection.rows.tolist()) == (3, 2, [0, 3, 4])
    assert selection.summary == (
        '3 rows used; 2 dropped. "y" has no value in 2 rows ("NA" and blank; lines 3 and 4). '
        '"x" has no value in 1 row (blank; line 4).'
    )
    assert selection.columns[2].categories == ("a", "c")
    assert selection.columns[2].codes.tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["w"], 'no column "w". The file has "Group", "x", "y" and "z"'),
        (["Group"], 'must hold numbers, but it holds text, such as "a" on line 2'),
        (["x", "z"], 'No row has a value in every chosen column.*"z" has no value in 5 rows'),
    ],
)
def test_unusable_selections(names, message):
    with pytest.raises(TableError, match=message):
        select(read_table(SURVEY), names, numeric=names)


def test_names_match_forgivingly_unless_two_could_be_meant():
    table = read_table("Févr,mass,Mass\n1,2,3\n".encode())
    assert table.column(" FE\u0301VR ").name == "Févr"
    assert table.column("Mass ").values[0] == 3
    with pytest.raises(TableError, match='could be "mass" or "Mass"'):
        table.column("MASS")


def test_a_table_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        read_table(SURVEY).column("x").values[0] = 1
