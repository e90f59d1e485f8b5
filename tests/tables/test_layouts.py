"""Finding the table in a text file: separators, titles, headers, footers and totals."""

import pytest

from regression_geometry.lessons.tables import TableError, read_table, select

X, Y = [1, 2, 4], [2.5, 3, 8]
SAME_DATA = {
    "commas": "x,y\n1,2.5\n2,3\n4,8\n",
    "no final line end": "x,y\n1,2.5\n2,3\n4,8",
    "old Mac line ends": "x,y\r1,2.5\r2,3\r4,8\r",
    "doubled carriage returns": "x,y\r\r\n1,2.5\r\r\n2,3\r\r\n4,8\r\r\n",
    "DOS end mark": "A title. " * 20 + "\r\nx,y\r\n1,2.5\r\n2,3\r\n4,8\r\n\x1a",
    "spaces around cells": " x , y \n 1 , 2.5 \n 2 , 3 \n 4 , 8 \n",
    "semicolons": "x;y\n1;2,5\n2;3\n4;8\n",
    "commas in a semicolon header": "a, b, c;x;y\nu;1;2,5\nv;2;3,0\nw;4;8,0\n",
    "quoted decimal commas": 'x,y\n1,"2,5"\n2,3\n4,8\n',
    "tabs": "site\tx\ty\nSite 1\t1\t2.5\nSite 2\t2\t3\nSite 3\t4\t8\n",
    "runs of tabs": "x\ty\n1\t\t2.5\n2\t\t3\n4\t\t8\n",
    "spaces and decimal commas": "x y\n1,0 2,5\n2,0 3,0\n4,0 8,0\n",
    "aligned names with spaces": "home town  x  y\nNew York   1  2.5\nOslo  2  3\nSan Jose  4  8\n",
    "aligned with a blank": "z    x    y\n7    1  2.5\n     2    3\n9    4    8\n",
    "R's printout": "          x   y\nMazda RX4 1 2.5\nValiant   2 3.0\nFiat 128  4 8.0\n",
    "R's write.table": '"x" "y"\n"1" 1 2.5\n"2" 2 3\n"3" 4 8\n',
    "R's write.table with commas": '"x","y"\n"1",1,2.5\n"2",2,3\n"3",4,8\n',
    "R's write.csv": '"","x","y"\n"1",1,2.5\n"2",2,3\n"3",4,8\n',
    "numpy's header": "# x y\n1.0e+00 2.5e+00\n2.0e+00 3.0e+00\n4.0e+00 8.0e+00\n",
    "numpy's header with commas": "# x,y\n1,2.5\n2,3\n4,8\n",
    "a column called #": "#,x,y\n#1,1,2.5\n#2,2,3\n#3,4,8\n",
    "a column called # with spaces": "# x y\n1 1 2.5\n2 2 3\n3 4 8\n",
    "Markdown": "```\n| x | y |\n|--:|:-:|\n| 1 | 2.5 |\n| 2 | 3 |\n| 4 | 8 |\n```\n",
    "ruled": "x    y\n---  ---\n1    2.5\n2    3\n4    8\n========\n",
    "separator hint": "sep=;\nx;y\n1;2,5\n2;3\n4;8\n",
    "title": "Heights, weights\nx,y\n1,2.5\n2,3\n4,8\n",
    "padded title": "Survey 2024,,\n,,\nname,x,y\nAl,1,2.5\nBo,2,3\nCy,4,8\n,,\n",
    "title of two words": "Milk yield\nx y\n1 2.5\n2 3\n4 8\n",
    "details": "Station,12\nHeight,40\n\nx,y\n1,2.5\n2,3\n4,8\n",
    "small table of details": "lat,lon,alt\n52.5,13.4,38\n\nx,y\n1,2.5\n2,3\n4,8\n",
    "prose with figures": "Fit 0.99\n\nThe table of\nall the data\nData: x y\n1 2.5\n2 3\n4 8\n",
    "whole rows in quotes": '"n,x,y"\n"""a, b"",1,2.5"\n"c,2,3"\n"d,4,8"\n',
    "clock times": "day at x y\n2024-01-01 9:00 1 2.5\n2024-01-02 9:00 2 3\n2024-01-03 9:00 4 8\n",
    "MATLAB's header": "% x y\n1 2.5\n2 3\n4 8\n",
    "labels like credits": "of,x,y\nSource: A,1,2.5\nSource: B,2,3\nNote: C,4,8\n",
    "long comments": '# a 5" gauge, read daily\n' * 600 + "x,y\n1,2.5\n# recalibrated\n2,3\n4,8\n",
    "units": "x,y\ncm,kg\n1,2.5\n2,3\n4,8\n",
    "bracketed units": "x y\n(furlong) (stone)\n1 2.5\n2 3\n4 8\n",
    "group names": "Who,Measures,\nname,x,y\nAl,1,2.5\nBo,2,3\nCy,4,8\n",
    "merged header": "x,Scores,\n,y,z\n1,2.5,0\n2,3,0\n4,8,0\n",
    "margin": ",,\n,x,y\n,1,2.5\n,2,3\n,4,8\n",
    "trailing separators on rows only": "x,y\n1,2.5,\n2,3,\n4,8,\n",
    "trailing separator on the header only": "x,y,\n1,2.5\n2,3\n4,8\n",
    "last cells left off": "x,y,remark\n1,2.5\n2,3,late\n4,8\n",
    "empty rows": "\n\nx,y\n\n1,2.5\n  \n2,3\n,\n4,8\n\n",
    "two exports joined": "x,y\n1,2.5\n2,3\n\ufeffx,y\n4,8\n",
    "footnotes": "x,y\n1,2.5\n2,3\n4,8\n\nProvisional figures\nSource: the census, 2020\n",
    "footer with spaces": "x y\n1 2.5\n2 3\n4 8\n\n[3 rows x 2 columns]\n",
    "line break in a cell": 'note,x,y\n"a\nb",1,2.5\nc,2,3\n"d ""e""",4,8\n',
    "inch marks": 'size,x,y\n5" nail,1,2.5\n6" nail,2,3\nbolt,4,8\n',
    "a word in an unused column": "z,x,y\nabsent,1,2.5\n5,2,3\n6,4,8\n",
    "totals that add up": "name,x,y\nAl,1,2.5\nBo,2,3\nCy,4,8\nTotal,7,13.5\n",
    "totals under numbers": "x,y\n1,2.5\n2,3\n4,8\nTotal,13.5\n",
    "sum and mean": "name,x,y\nAl,1,2.5\nBo,2,3\nCy,4,8\n\nSum,7,13.5\nAverage,2.33,4.5\n",
}


def read(text, **choices):
    return read_table(text.encode(), choices=choices)


def values(table, *names):
    return [column.values.tolist() for column in select(table, names).columns]


@pytest.mark.parametrize("kind", SAME_DATA)
def test_layout_gives_the_same_data(kind):
    table = read(SAME_DATA[kind])
    assert values(table, "x", "y") == [X, Y]
    assert table.row_count == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(encoding):
    table = read_table("Größe\tPreis €\n1\t2\n3\t4\n".encode(encoding))
    assert table.names == ("Größe", "Preis €")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_first_accent_far_down_the_file(encoding):
    text = "town,y\n" + "Oslo,1\n" * 50_000 + "Orléans,2\n"
    assert read_table(text.encode(encoding)).column("town").categories == ("Orléans", "Oslo")


def test_named_encoding():
    table = read_table("рост,вес\n1,2\n".encode("cp1251"), choices={"encoding": "cp1251"})
    assert table.names == ("рост", "вес")


@pytest.mark.parametrize(
    "text",
    ["1,2.5\n2,3\n4,8\n", "All my data\n1 2.5\n2 3\n4 8\n", "1,0;2,5\n2,0;3,0\n4,0;8,0\n"],
)
def test_no_header(text):
    table = read(text)
    assert values(table, "V1", "V2") == [X, Y]
    assert "called V1, V2" in table.notes[-1]


def test_first_row_of_a_headerless_file_may_have_gaps_and_labels():
    assert read("Al,NA,1\nBo,2,3\nCy,4,5\n").preview(1) == (("Al", "", "1"),)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("land,1990,2000\nPeru,1.5,2\nChad,3,4\n", ("land", "1990", "2000")),
        ("0,1\n1.5,2.5\n3.5,4.5\n", ("0", "1")),
        ("Al,1990,2000\nBo,1985,1999\n", ("V1", "V2", "V3")),
        ("0,1\n1,3\n2,4\n", ("V1", "V2")),
        ("name,score\nAl,absent\nBo,3\nCy,4\n", ("name", "score")),
        ("a,a,a (2),\n1,2,3,4\n", ("a", "a (3)", "a (2)", "V4")),
        ('"body\nmass",y\n1,2\n', ("body mass", "y")),
        ("# of rooms,price\n1,2\n3,4\n", ("# of rooms", "price")),
        ("source,notes,y\nweb,late,1\nshop,,2\n", ("source", "notes", "y")),
    ],
)
def test_names(text, names):
    assert read(text).names == names


def test_user_can_place_the_header_and_name_the_separator():
    assert read("10,20\n1,2\n3,4\n", header="1").names == ("10", "20")
    assert read("a,b\n1,2\n", header="none").names == ("V1", "V2")
    assert read("a;b,c\n1;2,3\n", separator="comma").names == ("a;b", "c")


@pytest.mark.parametrize(
    ("kind", "note"),
    [
        ("padded title", 'Skipped line 1 above the table: "Survey 2024".'),
        ("units", 'Skipped line 2, which seems to hold units: "cm kg".'),
        ("footnotes", 'Skipped lines 6 and 7 below the table: "Provisional figures".'),
        ("two exports joined", "Skipped the repeated header on line 4."),
        ("totals that add up", 'Left out line 5 ("Total"): its numbers sum up the rows above.'),
    ],
)
def test_whatever_is_skipped_is_noted(kind, note):
    assert read(SAME_DATA[kind]).notes == (note,)


def test_totals_that_do_not_add_up_are_kept_with_a_warning():
    text = "firm,x,y\nShell,1,2\nEni,2,3\nBP,4,8\nTotal,3,5\n"
    table = read(text)
    assert table.row_count == 4
    assert table.notes[0].startswith('Kept line 5 ("Total"), which looks like a summary')
    assert table.offers[0].key == "totals"
    assert read(text, totals="drop").row_count == 3
    assert read(SAME_DATA["totals that add up"], totals="keep").row_count == 4


def test_unlabelled_sums_and_subtotals_are_kept_with_a_warning():
    assert "Kept line 6" in read("x,y\n1,2\n2,3\n4,8\n5,9\n12,22\n").notes[0]
    assert '"Subtotal" on line 4' in read("g,y\na,1\nb,2\nSubtotal,3\nc,4\n").notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (" \n\n", "only empty lines"),
        ("x,y\n", "no rows of data"),
        ("x,y\n1,2\n3,1,200\n5,6\n", 'Line 3 has 3 cells.*"3 | 1 | 200".*quotes'),
        ("x,y\n1,2,5\n2,3,5\n3,4,5\n", "Line 2 has 3 cells"),
        ("x,y\n1,5,2,5\n2,5,3,5\n", "Line 2 has 4 cells"),
        ("x y z\n1 22 3\n44 5\n7 8 9\n10 1 2\n", "Line 3 has 2 cells.*NA"),
        ('n,x\na,1\n"b,2\nc,3\nd,4\n', "Line 3 opens a quotation mark"),
        ('n,x\na,1\n"b,2\nc,3\n"d",4\n', "Line 3 opens a quotation mark"),
        ('[\n {"x": 1, "y": 2}\n]', "JSON"),
        ("%PDF-1.7\n", "PDF"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(TableError, match=message.replace("|", r"\|")):
        read(text)


@pytest.mark.parametrize(
    "choices",
    [{"colour": "red"}, {"decimal": "dot"}, {"header": 1}, {"header": "9"}, {"encoding": "hex"}],
)
def test_bad_choices_are_refused_by_value(choices):
    with pytest.raises(TableError, match=r'"(colour|dot|1|9|hex)"'):
        read("x,y\n1,2\n", **choices)


def test_terminal_codes_do_not_survive():
    assert read("\x1b[31mx\x1b[0m,y\x07\n" + "1,2\n" * 100).names == ("x", "y\ufffd")
