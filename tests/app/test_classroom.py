"""Rooms on a real server: who may do what, and what a student is sent."""

import json
import re
import stat
import time
import urllib.request
from pathlib import Path
from urllib.error import HTTPError

import pytest
from bokeh.client import pull_session
from websockets.exceptions import ConnectionClosed

from regression_geometry.app.classroom.feed import RECEIPT_EVERY, UNCONFIRMED
from regression_geometry.app.classroom.key import COOKIE
from regression_geometry.app.classroom.pages import KEY_GUESSES
from regression_geometry.app.classroom.room_socket import CODE_GUESSES, NOT_THE_INSTRUCTOR
from support.classroom import PLAN, Caller, cookie_for, eventually, printed_key
from support.servers import panel_serve

NO_SUCH_ROOM = "AEIOU"
REPORT = {"do": "report", "lesson": "right-angle", "votes": {}, "solved": [], "lines": {}}


@pytest.fixture(scope="module")
def school():
    """Not the shared server, since these tests use up its patience with wrong guesses."""
    with panel_serve() as server:
        server.cookie = cookie_for(server.url, printed_key(server))
        yield server
        assert "Traceback" not in server.log


@pytest.fixture
def call(school):
    callers = []

    def make(cookie=None):
        callers.append(Caller(school.url, cookie))
        return callers[-1]

    yield make
    for caller in callers:
        caller.socket.close()


@pytest.fixture
def open_room(school, call):
    def make(**plan):
        instructor = call(school.cookie)
        opened = instructor.open(**plan)["opened"]
        instructor.code, instructor.invitation = opened["link"].partition("#")[2].split(".")
        return instructor

    return make


def fetch(url, data=None, cookie=""):
    try:
        with urllib.request.urlopen(urllib.request.Request(url, data, {"Cookie": cookie})) as page:
            return page.status, page.read().decode()
    except HTTPError as error:
        return error.code, error.read().decode()


def counts_until(instructor, condition):
    while not condition(counts := instructor.until("counts")["counts"]):
        pass
    return counts


def frames(caller):
    return [message["frame"] for message in caller.catch_up() if "frame" in message]


def test_the_printed_key_is_in_a_file_that_only_its_owner_can_read(school):
    path = Path(school.env["HOME"]) / ".regression-geometry" / "instructor-key"
    assert path.read_text().strip() == printed_key(school)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize("cookie", [None, f"{COOKIE}=instructor", f"{COOKIE}=2|1:0|10:1|x|y|z"])
def test_no_room_opens_without_the_key(call, open_room, cookie):
    for code in (None, open_room().code):
        assert call(cookie).open(code)["dismissed"] == NOT_THE_INSTRUCTOR


def test_a_student_cannot_steer(call, open_room):
    instructor = open_room(following=True)
    student, neighbour = call(), call()
    student.join(instructor.code)
    neighbour.join(instructor.code)
    before = list(neighbour.catch_up())
    for attempt in (
        {"do": "steer", "plan": PLAN | {"lesson": "r-squared"}},
        {"frame": "mine"},
        {"do": "close"},
        {"do": "open", "code": instructor.code, "plan": PLAN, "site": "http://localhost/"},
    ):
        student.send(**attempt)
        student.until("error")
    assert neighbour.catch_up() == [*before, {"pong": True}]
    instructor.send(frame="the instructor's")
    assert neighbour.until("frame")["frame"] == "the instructor's"


def test_a_student_cannot_see_the_dashboard(school, call, open_room):
    code = open_room().code
    ticket = call().join(code)["joined"]["ticket"]
    address = f"{school.url}/app/class?room={code}"
    status, page = fetch(address, cookie=f"{COOKIE}={ticket}")
    assert status == 403
    assert "Instructor key" in page
    assert "Bokeh" not in page
    status, page = fetch(address, cookie=school.cookie)
    assert status == 200
    assert "Bokeh" in page
    assert not re.search(r'(src|href)="(https?:)?//', page)
    # Bokeh's own client starts a session without asking for the page.
    for path in ("app", "app/class"):
        with pull_session(url=f"{school.url}/{path}", arguments={"room": code}) as session:
            shown = [model.text for model in session.document.models if hasattr(model, "text")]
        assert len(shown) == 1
        assert "needs the instructor key" in shown[0]


def test_rooms_are_sealed_from_each_other(call, open_room):
    ours, theirs = open_room(following=True), open_room(following=True)
    student = call()
    ticket = student.join(ours.code)["joined"]["ticket"]
    theirs.send(frame="theirs")
    theirs.until("shown")
    ours.send(frame="ours")
    ours.until("shown")
    student.send(**REPORT | {"votes": {"upright": 1}, "code": theirs.code})
    counts_until(ours, lambda counts: counts["votes"]["upright"] == [0, 1, 0])
    assert "error" in student.join(theirs.code)
    assert frames(student) == ["ours"]
    assert not any("counts" in message for message in student.heard)
    assert call().join(theirs.code, ticket=ticket)["joined"]["ticket"] != ticket
    assert counts_until(theirs, lambda counts: counts["connected"])["votes"]["upright"] == [0, 0, 0]


def test_a_student_is_one_vote_however_often_they_connect(call, open_room):
    instructor = open_room()
    first, second, other = call(), call(), call()
    ticket = first.join(instructor.code)["joined"]["ticket"]
    second.join(instructor.code, ticket=ticket)
    for tab, choice in ((first, 0), (second, 2)):
        tab.send(**REPORT | {"votes": {"upright": choice}, "solved": ["upright"]})
        tab.catch_up()
    instructor.send(do="steer", plan=PLAN | {"revealed": {"right-angle": ["upright"]}})
    instructor.catch_up()
    first.send(**REPORT | {"votes": {"upright": 1}})
    first.catch_up()
    other.join(instructor.code)
    other.send(**REPORT | {"solved": ["still"]})
    counts = counts_until(instructor, lambda counts: counts["solved"]["still"])
    assert counts["connected"] == 2
    assert counts["votes"]["upright"] == [0, 0, 1]
    assert counts["solved"]["upright"] == 1


def test_a_slow_phone_skips_to_the_latest_frame_and_holds_nobody_back(call, open_room):
    instructor = open_room(following=True)
    quick, slow, late = call(), call(), call()
    quick.join(instructor.code)
    slow.join(instructor.code)
    for number in range(40):
        instructor.send(frame=number)
        assert quick.until("frame")["frame"] == number
        if number % RECEIPT_EVERY == 0:
            quick.socket.send("+")
    assert frames(slow) == list(range(UNCONFIRMED - 1))
    slow.socket.send("+")
    assert slow.until("frame")["frame"] == 39
    late.join(instructor.code)
    assert frames(late) == [39]


def test_the_newest_tab_steers(school, call, open_room):
    first = open_room()
    assert call(school.cookie).open(first.code)["opened"]["code"] == first.code
    assert first.until("dismissed")["closed"] is False
    first.send(do="close")
    assert first.until("error")["error"] == NOT_THE_INSTRUCTOR


def test_bad_messages_are_refused_and_change_nothing(call, open_room):
    instructor, student = open_room(following=True), call()
    student.join(instructor.code)
    reports = [REPORT | wrong for wrong in ({"lesson": "x"}, {"lesson": []}, {"votes": 3})]
    for text in ["", "[]", "[" * 5000, b"\xff", "x" * 9000, *map(json.dumps, reports)]:
        student.socket.send(text)
        student.until("error")
    for wrong in ({"lesson": "x"}, {"step": "x"}, {"box": [1]}, {"revealed": {"a": 1}}):
        instructor.send(do="steer", plan=PLAN | wrong)
        instructor.until("error")
    instructor.send(frame="x" * 2**20)
    assert "1 MB" in instructor.until("error")["error"]
    votes = {"upright": 3, "balanced": -1, "still": True, "x": 0}
    student.send(**REPORT | {"votes": votes, "solved": ["still", {}], "lines": {"own": [1, "2"]}})
    counts = counts_until(instructor, lambda counts: counts["solved"]["still"])
    assert sum(map(sum, counts["votes"].values())) == 0
    assert frames(student) == []


def test_a_page_that_floods_is_cut_off(call):
    flooder = call()
    with pytest.raises(ConnectionClosed, match="Too many messages"):
        for _ in range(100_000):
            flooder.socket.send("+")
        flooder.catch_up()


def test_wrong_codes_wait_while_the_class_at_the_same_address_gets_in(call, open_room):
    instructor, guesser, extra = open_room(), call(), 3
    ticket = call().join(instructor.code)["joined"]["ticket"]
    began = time.monotonic()
    for _ in range(CODE_GUESSES.free + extra):
        assert guesser.join(NO_SUCH_ROOM) == {"absent": NO_SUCH_ROOM}
    assert time.monotonic() - began >= extra * CODE_GUESSES.pause
    for _ in range(30):
        assert "joined" in call().join(instructor.code)

    # Even when guesses fill the line, a QR code, a ticket and the instructor pass it.
    crowd = [call() for _ in range(2 * CODE_GUESSES.longest_line)]
    for caller in crowd:
        caller.send(do="join", code=NO_SUCH_ROOM, ticket=ticket, invitation=instructor.invitation)
    assert "Scan the QR code" in crowd[-1].until("error", "absent")["error"]
    assert "joined" in call().join(instructor.code, invitation=instructor.invitation)
    assert "joined" in call().join(instructor.code, ticket=ticket)
    assert open_room().code


def test_wrong_keys_wait_and_the_right_one_still_works(school, open_room):
    began, extra = time.monotonic(), 2
    for _ in range(KEY_GUESSES.free + extra):
        assert fetch(f"{school.url}/app/key", b"\xff wrong")[0] == 403
    assert time.monotonic() - began >= extra * KEY_GUESSES.pause
    assert open_room().code
    assert cookie_for(school.url, printed_key(school)).startswith(COOKIE)


def test_with_several_processes_every_door_says_that_rooms_cannot_work():
    with panel_serve("--num-procs", "2") as server:
        for path in ("join", "app/key", "app/class"):
            assert "without --num-procs" in fetch(f"{server.url}/{path}")[1]
        caller = Caller(server.url)
        assert "without --num-procs" in caller.join(NO_SUCH_ROOM)["error"]
        caller.socket.close()
        eventually(lambda: "without --num-procs" in server.log)
        assert "Instructor key" not in server.log
