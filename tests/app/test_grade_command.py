"""`regression-geometry grade`.

The data are x = (−1, 1, 3) and y = (2, 1, 6), whose least-squares line is 2 + x.
"""

import csv
import json
import os

import pytest

from regression_geometry.app.cli import main
from support.servers import ROOT

SAMPLE = (ROOT / "tests/fixtures/result-v1.json").read_text(encoding="utf-8")
LINK = json.loads((ROOT / "tests/fixtures/teaching-v1.json").read_bytes())["assignment link"]


def result(name, first_answer=None, **changes):
    document = json.loads(SAMPLE) | {"name": name, "browser": name} | changes
    if first_answer:
        document["answers"][0] |= first_answer
    return json.dumps(document)


def other_assignment(**changes):
    return json.loads(SAMPLE)["assignment"] | changes


@pytest.fixture
def grade(tmp_path, capsys):
    def run(files, *options, status=0):
        for name, contents in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            data = contents.encode() if isinstance(contents, str) else contents
            (tmp_path / name).write_bytes(data)
        assert main(["grade", str(tmp_path), *options]) == status
        printed = "".join(capsys.readouterr())
        if status:
            return [], printed
        with (tmp_path / "gradebook.csv").open(encoding="utf-8-sig", newline="") as stream:
            return list(csv.DictReader(stream)), printed

    return run


def test_a_version_1_file_is_graded(grade):
    (row,), printed = grade({"zoe.json": SAMPLE})
    assert list(row.values()) == [
        *("Zoë Example", "1", "3", "1", "1"),
        *("1", "Upright", "1", "The gap is shortest when it stands at 90° to both columns."),
        *("0", "Yes, always", "0", ""),
        *("0", "", "", ""),
        *("2026-10-09 14:05", "zoe.json", ""),
    ]
    assert "right-angle/upright: 1 solved, 1 predicted right" in printed


@pytest.mark.parametrize(
    ("state", "note"),
    [
        ({"candidate": [0, 0]}, ""),
        # The right angle is there, but only because the locked data were moved.
        ({"candidate": [3, 1], "y": [3, 2, 7]}, ""),
        ({"candidate": [2, 1], "solved": True}, "no setting"),
        ({"candidate": [float("nan"), 1]}, "must stay between"),
        ("solved", "not a possible one"),
    ],
)
def test_only_the_state_counts(grade, state, note):
    claims = {"state": state, "solved": True, "score": 1}
    (row,), _ = grade({"a.json": result("A", claims, solved=3, score=100)})
    assert row["solved"] == "0"
    assert note in row["notes"]
    assert bool(note) == bool(row["notes"])


@pytest.mark.parametrize("prediction", [-2, 3])
def test_a_prediction_that_is_no_choice_earns_nothing(grade, prediction):
    (row,), _ = grade({"a.json": result("A", {"prediction": prediction})})
    assert (row["predictions right"], row["solved"]) == ("0", "1")
    assert "not one of the choices" in row["notes"]


def test_names_and_sentences_stay_text(grade):
    sentence = '-e, "then"\nmore'
    (row,), _ = grade({"=a.json": result("=1+1", {"sentence": sentence})})
    assert (row["name"], row["file"]) == ("'=1+1", "'=a.json")
    assert row["right-angle/upright sentence"] == "'" + sentence


def test_each_bad_file_is_listed_with_its_reason_and_stops_nothing(grade, tmp_path):
    bad = {
        "cut.json": (SAMPLE[:200], "damaged: cut short"),
        "empty.json": ("", "empty"),
        "essay.pdf": (b"%PDF-1.7\n\xff\xfe", "not a result file"),
        "other.json": ('{"version": 1}', "not a result file"),
        "deep.json": ("[" * 100_000, "not a result file"),
        "huge.json": (" " * 1_000_001, "not a result file: it is larger"),
        "all.zip": (b"PK\x03\x04", "a zip archive"),
        "ansi.json": (SAMPLE.encode("cp1252"), "damaged: saved again in an encoding"),
        "future.json": (result("F", version=2), "made by a newer release"),
        "nameless.json": (result(" "), "damaged: the name"),
        "timeless.json": (result("T", saved="Friday"), "damaged: the time"),
        "short.json": (result("S", answers=[]), "damaged: its answers"),
        "true.json": (result("P", {"prediction": True}), "damaged"),
        "old.json": (result("O", assignment=other_assignment(id="1")), "for another assignment"),
        "ana (1).json": (result("Ana"), "duplicate: a copy of ana.json"),
        "ana-early.json": (
            result(" ANA", {"state": None}, browser="Ana", saved="2026-10-09T15:00+02:00"),
            "duplicate: an earlier version of ana.json",
        ),
    }
    os.mkfifo(tmp_path / "pipe")
    good = {"ana.json": result("Ana"), "ben_123/r.json": result("ben").encode("utf-16")}
    rows, printed = grade(good | {".DS_Store": "x"} | {name: bad[name][0] for name in bad})
    assert [(row["name"], row["solved"]) for row in rows] == [("Ana", "1"), ("ben", "1")]
    for name, (_, reason) in bad.items():
        assert f"Left out {name}: {reason}" in printed
    assert f"2 graded, {len(bad) + 1} left out" in printed


def test_namesakes_and_those_who_share_a_computer_keep_their_rows(grade):
    files = {"1": result("Li Wei"), "2": result("Li Wei", browser="lab")}
    rows, _ = grade(files | {"3": result("Mo", browser="lab")})
    notes = ["same name as 2", "same name as 1; same browser as 3", "same browser as 2"]
    assert [row["notes"] for row in rows] == notes


def test_the_link_decides_which_assignment_is_graded(grade):
    others = {name: result(name, assignment=other_assignment(id="1")) for name in "ab"}
    rows, _ = grade(others | {"c": result("c")}, "--assignment", LINK)
    assert [row["name"] for row in rows] == ["c"]
    assert "not a whole assignment link" in grade({}, "--assignment", LINK[:70], status=1)[1]


def test_a_lesson_that_is_not_loaded_is_named(grade):
    foreign = SAMPLE.replace("right-angle", "mine")
    assert "add --lessons DIR" in grade({"a.json": foreign}, status=1)[1]
    rows, _ = grade({"b.json": result("B")})
    assert [row["name"] for row in rows] == ["B"]


def test_an_edited_gradebook_is_never_replaced(grade, tmp_path):
    _, printed = grade({"a.json": SAMPLE, "gradebook.csv": "my own marks"})
    assert (tmp_path / "gradebook.csv").read_text() == "my own marks"
    assert "gradebook-2.csv" in printed
    assert "gradebook-2.csv" in grade({})[1]
    assert "0 left out" in printed


def test_a_files_name_cannot_steer_the_terminal(grade):
    assert "Left out \\x1b[2J: empty" in grade({"\x1b[2J": ""}, status=1)[1]
