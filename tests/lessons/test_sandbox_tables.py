"""How tables reach the sandbox, who can see them, and what is refused."""

import gc
import io
import json
import weakref

import openpyxl
import pytest

from regression_geometry.lessons.sandbox import shelf
from regression_geometry.lessons.tables import MAX_BYTES, bundled_tables
from support.sandbox import Visit
from support.servers import ROOT

SMALL = b"x,y\n1,2\n2,5\n4,1\n"
FILES = ROOT.parent / "shared" / "reference" / "files"


@pytest.mark.skipif(not FILES.is_dir(), reason="../shared/reference/files is absent")
def test_real_files_open_at_once_and_give_their_reference_fits():
    for entry in json.loads((FILES / "index.json").read_bytes()):
        visit = Visit((FILES / entry["file"]).read_bytes())
        x, y = (visit.engine.lesson.source_table.column(entry[axis]).name for axis in "xy")
        visit.choose(predictor=x, response=y)
        names = ("n", "slope", "intercept")
        assert [visit[name] for name in names] == pytest.approx([entry[name] for name in names])


@pytest.mark.parametrize("entry", bundled_tables(), ids=lambda entry: entry.slug)
def test_a_bundled_table_opens_with_its_credit(entry):
    visit = Visit()
    visit.ask("read", source=entry.slug, name="", choices={})
    assert (visit["title"], visit.engine.lesson.response) == (entry.title, entry.y)
    assert entry.credit in visit["about"]


@pytest.mark.parametrize(
    ("text", "pair"),
    [
        (b"1 2\n2 5\n4 1\n", ("V1", "V2")),
        (b"id,name,a,b\n1,p,2,3\n2,q,5,1\n3,r,4,4\n", ("a", "b")),
        (b"sales,day\n2,2024-01-15\n5,2024-01-16\n1,2024-01-20\n", ("day", "sales")),
        (b"name,mark\np,3\nq,5\nr,4\n", ("Row", "mark")),
    ],
)
def test_the_first_x_and_y(text, pair):
    lesson = Visit(text).engine.lesson
    assert (lesson.predictor, lesson.response) == pair


def test_doubt_becomes_a_question_and_changes_nothing_until_it_is_answered():
    visit, data = Visit(), b"day,y\n01/02/2024,1\n01/03/2024,2\n01/04/2024,3\n"
    question = visit.load(data)["question"]
    assert (question["key"], visit["n"]) == ("dates", 342)
    visit.load(data, dates="month-first")
    assert visit["slope"] == pytest.approx(1)


def test_a_doubtful_row_of_totals_is_pointed_out_until_it_is_decided():
    data = b"who,x,y\na,1,2\nb,2,5\nc,4,1\nd,3,3\nTotal,12,14\n"
    visit = Visit(data)
    assert "row of totals" in visit.engine.frame["notice"]
    assert [question["key"] for question in visit.ask("questions")["questions"]] == ["totals"]
    visit.load(data, totals="drop")
    assert (visit["n"], visit.engine.frame["notice"]) == (4, "")


def test_a_workbook_of_several_tables_asks_which():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for sheet, slope in ((book.active, 2), (book.create_sheet("Other"), 3)):
        for row in (("x", "y"), (1, slope), (2, 2 * slope), (3, 3 * slope)):
            sheet.append(row)
    book.save(saved)
    visit = Visit()
    assert visit.load(saved.getvalue())["question"]["key"] == "sheet"
    visit.load(saved.getvalue(), sheet="Other")
    assert visit["slope"] == pytest.approx(3)


def test_no_other_page_can_open_a_table_and_none_outlasts_its_conversation():
    owner, other = Visit(SMALL), Visit()
    reply = other.ask("open", lesson="sandbox", work=owner.work)
    assert "“data.csv”, is not in this browser" in reply["error"]
    assert other["n"] == 342
    table = weakref.ref(owner.engine.lesson.source_table)
    owner.conversation.close()
    gc.collect()
    assert table() is None


def test_memory_for_tables_is_bounded_and_comes_back(monkeypatch):
    gc.collect()
    data = b"x,y\n" + b"".join(b"%d,%d\n" % (row, row % 7) for row in range(1000))
    first, second = Visit(data), Visit()
    held = sum(each.size for each in shelf._shelves)
    monkeypatch.setattr(shelf, "MEMORY_FOR_TABLES", held + 100_000)
    assert "no room" in second.load(data)["error"]
    assert second["n"] == 342
    first.conversation.close()
    assert "error" not in second.load(data)


def test_refusals_name_the_cause_and_keep_the_work():
    rows = (b"%d,%d,name%d\n" % (row, row % 5, row) for row in range(300))
    visit = Visit(b"x,y,who\n" + b"".join(rows))
    before = visit.work
    for words, reply in (
        ("limit of 25 MB", visit.ask("upload", at=0, size=MAX_BYTES + 1, data="")),
        ("lost on its way", visit.ask("upload", at=5, size=9, data="AAAA")),
        ("not understood", visit.ask("upload", at=0, size=3, data="é")),
        ("empty", visit.load(b"")),
        ("PDF", visit.load(b"%PDF-1.4")),
        ("no column of numbers", visit.load(b"a,b\np,q\nr,s\n")),
        ("100 categories", visit.ask("set", name="controls", value=["who"])),
        ("above 0", visit.ask("set", name="log_y", value=True)),
        ("above 0", visit.ask("set", name="weights", value="y")),
        ("no column", visit.ask("set", name="response", value="z")),
        ("not one of the choices", visit.ask("set", name="controls", value=[1])),
        ("damaged", visit.ask("set", name="edits", value=[["set", 300, {"y": 1}]])),
        ("damaged", visit.ask("set", name="edits", value=[["shift", {}, [1, 2]]])),
        ("more changes", visit.ask("set", name="edits", value=[["set", 0, {"y": 1}]] * 501)),
        ("too large", visit.ask("type", name="y", row=0, text="1e200")),
        ("from 1 to 300", visit.ask("pick", row=300)),
    ):
        assert words in reply["error"]
    assert visit.work == before
    assert "error" not in visit.drop("lift", 30)


def test_only_slow_replies_are_heavy():
    def is_heavy(visit, **action):
        visit.conversation.receive(json.dumps(action))
        heavy = visit.conversation.is_heavy()
        visit.conversation.reply()
        return heavy

    move = {"do": "move", "handle": "lift", "to": [0, 0, 1]}
    large = b"x,y\n" + b"".join(b"%d,%d\n" % (row, row % 7) for row in range(5000))
    assert not is_heavy(Visit(), **move)
    assert is_heavy(Visit(large), **move)
    assert is_heavy(Visit(), do="read", source="nile", name="", choices={})
