"""What a room does with time, files and addresses, without a server."""

import asyncio
import json
import stat
import zlib

import pytest

from regression_geometry.app.classroom import key, room
from regression_geometry.app.classroom.address import reachable
from regression_geometry.app.classroom.dashboard import Dashboard
from regression_geometry.app.classroom.feed import Feed
from regression_geometry.app.classroom.guesses import Guesses
from regression_geometry.app.classroom.plan import Plan
from regression_geometry.app.pages.render import page
from regression_geometry.app.pages.site import EXPORTED
from regression_geometry.lessons.refusal import Refusal
from support.classroom import PLAN


class Member:
    def __init__(self):
        self.heard, self.dismissed = [], None
        self.feed = Feed(lambda data: self.heard.append(json.loads(zlib.decompress(data))))

    def tell(self, message):
        self.heard.append(message)

    def dismiss(self, why, closed=False):
        self.dismissed = why


@pytest.fixture(autouse=True)
def key_file(tmp_path, monkeypatch):
    monkeypatch.setenv("REGRESSION_GEOMETRY_KEY_FILE", str(tmp_path / "key"))
    key.instructor_key.cache_clear()
    yield tmp_path / "key"
    key.instructor_key.cache_clear()
    room.ROOMS.clear()


def occupied_room(**changes):
    plan = Plan.from_json(PLAN | changes)
    opened, instructor, student = room.open_room(None, plan), Member(), Member()
    opened.lead(instructor, plan)
    opened.admit(student, "ticket", student.feed)
    return opened, instructor, student


def test_only_idle_rooms_expire():
    async def wait_three_hours():
        idle, *members = occupied_room()
        busy = occupied_room()[0]
        for each in (idle, busy):
            each.last_used -= room.IDLE_HOURS * 3600 + 1
        busy.show("{}")
        room.close_idle_rooms()
        assert list(room.ROOMS) == [busy.code]
        assert all("3 hours" in member.dismissed for member in members)

    asyncio.run(wait_three_hours())


@pytest.mark.parametrize("comes_back", [True, False])
def test_students_are_let_go_if_the_instructor_stays_away(monkeypatch, comes_back):
    monkeypatch.setattr(room, "SECONDS_BEFORE_RELEASE", 0)

    async def close_the_laptop():
        opened, instructor, student = occupied_room(following=True)
        opened.leave(instructor)
        if comes_back:
            opened.lead(Member(), opened.plan)
        await asyncio.sleep(0.001)
        assert student.heard[-1]["status"]["following"] is comes_back

    asyncio.run(close_the_laptop())


def test_rooms_and_places_run_out_with_a_reason(monkeypatch):
    monkeypatch.setattr(room, "MOST_ROOMS", 1)
    monkeypatch.setattr(room, "MOST_STUDENTS", 1)

    async def overfill():
        opened, _, student = occupied_room()
        with pytest.raises(Refusal, match="room is full"):
            opened.admit(Member(), "another", student.feed)
        with pytest.raises(Refusal, match="limit"):
            occupied_room()

    asyncio.run(overfill())


def test_the_dashboard_draws_each_line_and_marks_no_answer_early():
    async def look():
        opened = occupied_room(box=[-1, 3, 0, 10])[0]
        report = {"lesson": "right-angle", "votes": {"upright": 1}, "solved": []}
        opened.record("a", report | {"lines": {"fitted": [2, 1], "own": [None, None]}})
        opened.record("b", report | {"lines": {"own": [20, 0.5]}})
        dashboard = Dashboard()
        data = dashboard.plot.lines.data
        assert (data["y0"], data["y1"]) == ([1, 19.5], [5, 21.5])
        assert "1 out of view" in dashboard.plot.legend
        assert "2 voted" in dashboard.questions
        assert "data-right" not in dashboard.questions
        assert "&lt;B&gt; is not open" in Dashboard(code="<B>").summary

    asyncio.run(look())


def test_one_address_s_guesses_do_not_hold_up_another_s():
    async def guess():
        guesses = Guesses(free=1, pause=3600, longest_line=1, refusal="Too many")
        assert not await guesses.judge("a", lambda: False)
        waiting = asyncio.create_task(guesses.judge("a", lambda: True))
        await asyncio.sleep(0)
        with pytest.raises(Refusal, match="Too many"):
            await guesses.judge("a", lambda: True)
        for _ in range(300):
            assert await guesses.judge("b", lambda: True)
        assert not waiting.done()

    asyncio.run(guess())


def test_a_chosen_key_is_kept_and_made_private(key_file):
    key_file.write_text("my own long phrase\n")
    key_file.chmod(0o644)
    assert key.is_the_key("My own long-phrase")
    assert not key.is_the_key("")
    assert stat.S_IMODE(key_file.stat().st_mode) == 0o600


def test_a_short_key_is_neither_used_nor_overwritten(key_file, caplog):
    key_file.write_text("abc")
    assert not key.is_the_key("abc")
    assert key_file.read_text() == "abc"
    assert "fewer than 12" in caplog.text


def test_a_new_key_ends_every_pass(key_file):
    cookie, ticket = key.instructor_pass(), key.new_ticket("BCDFG")
    for kept in (True, False):
        key.instructor_key.cache_clear()
        assert key.is_instructor(cookie) is key.is_ticket("BCDFG", ticket) is kept
        key_file.unlink()


@pytest.mark.parametrize(
    ("site", "listening_at", "expected"),
    [
        ("http://localhost:5006/", ["127.0.0.1"], None),
        ("http://127.0.0.1:5006/stats/", ["0.0.0.0"], "http://192.0.2.7:5006/stats/"),
        ("http://localhost:5006/", ["::", "0.0.0.0"], "http://192.0.2.7:5006/"),
        ("https://example.edu/stats/", ["127.0.0.1"], "https://example.edu/stats/"),
    ],
)
def test_students_are_given_an_address_that_they_can_reach(site, listening_at, expected):
    assert reachable(site, listening_at, ["192.0.2.7"]) == expected


def test_an_exported_lesson_says_that_it_has_no_rooms():
    html = page("right-angle", EXPORTED)
    assert "Live rooms cannot work" in html
    assert 'data-feature="classroom"' not in html
