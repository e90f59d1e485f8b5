"""The socket: what it answers, and that one sender cannot harm another."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest
from websockets.exceptions import ConnectionClosed

from regression_geometry.app.server import limits
from support.servers import panel_serve
from support.sockets import ask, live, opens_a_lesson, request, wait_until

NUDGE = {"do": "nudge", "handle": "point-0", "by": [0, 1]}

# A server with few places, where a reply or a page takes as long as the test wants.
_SLOW_ON_DEMAND = """
import pathlib, time
from regression_geometry.app.server import documents, limits
from regression_geometry.lessons.engine.conversation import Conversation

folder = pathlib.Path(__file__).parent
limits.MOST_CONNECTIONS = 12

def hold(name):
    (folder / f"began-{name}").touch()
    while not (folder / f"end-{name.split('-')[0]}").exists():
        time.sleep(0.01)

def reply(self, plain=Conversation.reply):
    if self.is_heavy():
        hold(self.waiting[0]["slow"])
    return plain(self)

def page(name, site, plain=documents.page):
    hold(f"page-{len(list(folder.glob('began-page*')))}")
    return plain(name, site)

Conversation.is_heavy = lambda self: "slow" in self.waiting[0]
Conversation.reply, documents.page = reply, page
"""


@pytest.fixture(scope="module")
def slow(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slow")
    (folder / "setup.py").write_text(_SLOW_ON_DEMAND)
    with panel_serve("--setup", folder / "setup.py") as server:
        server.folder = folder
        yield server
        assert "Traceback" not in server.log


@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("", "not understood"),
        ("{", "not understood"),
        ("[1]", "not understood"),
        ("[" * 100_000, "not understood"),
        (b"\xff\xfe\x00", "not understood"),
        ('{"do": "move", "handle": "point-0", "to": [NaN, 1]}', "not understood"),
        ('{"do": "open", "lesson": "../app"}', "no lesson called"),
        (" " * 3_000_000, "too large: the limit is 256 kB"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_bad_message_gets_one_plain_reply_and_changes_nothing(server, message, words):
    with live(server) as link:
        work = ask(link, {"do": "open", "lesson": "right-angle"})["work"]
        assert words in ask(link, message)["error"]
        following = ask(link, {"do": "cancel", "id": 7})
        assert (following["id"], following["work"]) == (7, work)


def test_a_frame_too_large_to_read_closes_only_its_own_socket(server):
    with live(server) as link, live(server) as other:
        with pytest.raises(ConnectionClosed):
            ask(link, " " * (limits.LARGEST_FRAME + 1))
        assert opens_a_lesson(other)


def test_actions_sent_without_waiting_are_all_answered_in_order(server):
    with live(server, max_queue=None) as link:
        assert opens_a_lesson(link)
        for number in range(100):
            link.send(json.dumps(NUDGE | {"id": number, "padding": " " * 200_000 * (number % 2)}))
        assert [json.loads(link.recv(60))["id"] for _ in range(100)] == list(range(100))


def test_waiting_for_each_reply_is_never_too_fast(server):
    with live(server) as link:
        replies = [ask(link, "{}") for _ in range(3 * limits.MESSAGE_BURST)]
    assert replies[-1] == {"error": "No lesson is open yet."}


def test_a_flood_is_refused_in_words_while_others_are_answered(server):
    with live(server, max_queue=None) as flooder, live(server) as other:
        assert opens_a_lesson(other)
        with pytest.raises(ConnectionClosed) as closed:
            for _ in range(100):
                for _ in range(limits.MESSAGE_BURST):
                    flooder.send('{"do": "move"}')
                assert "work" in ask(other, NUDGE)
        assert closed.value.rcvd.code == 1008
        assert "Too many requests" in closed.value.rcvd.reason
        assert opens_a_lesson(other)


def test_a_page_that_stops_reading_delays_nobody_else(server):
    with live(server, max_queue=1) as deaf, live(server) as other:
        for _ in range(500):
            deaf.send('{"do": "open", "lesson": "r-squared"}')
        assert all(opens_a_lesson(other) for _ in range(5))


def test_slow_replies_keep_their_order_take_turns_and_stall_nobody(slow):
    with ExitStack() as stack:
        other, *links = (stack.enter_context(live(slow)) for _ in range(limits.HEAVY_AT_ONCE + 2))
        for number, link in enumerate(links):
            assert opens_a_lesson(link)
            link.send(json.dumps(NUDGE | {"id": 1, "slow": f"reply-{number}"}))
            link.send(json.dumps(NUDGE | {"id": 2}))

        def begun():
            return len(list(slow.folder.glob("began-reply*")))

        wait_until(lambda: begun() >= limits.HEAVY_AT_ONCE)
        assert opens_a_lesson(other)
        assert begun() == limits.HEAVY_AT_ONCE
        (slow.folder / "end-reply").touch()
        for link in links:
            assert [json.loads(link.recv(60))["id"] for _ in range(2)] == [1, 2]


def test_large_uploads_do_not_hold_up_other_slow_replies(slow):
    (slow.folder / "end-quick").touch()
    with ExitStack() as stack:
        other, *links = (stack.enter_context(live(slow)) for _ in range(limits.HEAVY_AT_ONCE + 1))
        for number, link in enumerate(links):
            for _ in range(3):
                ask(link, {"padding": " " * 200_000})
            link.send(json.dumps({"slow": f"file-{number}"}))
            wait_until((slow.folder / f"began-file-{number}").exists)
        assert ask(other, {"slow": "quick", "id": 1})["id"] == 1
    # Their senders have left by now, which must be no error.
    (slow.folder / "end-file").touch()


def test_a_page_is_built_once_for_a_class_while_drags_go_on(slow):
    with ThreadPoolExecutor(5) as browsers, live(slow) as link:
        try:
            pages = [browsers.submit(request, slow, "/app?lesson=r-squared") for _ in range(5)]
            wait_until((slow.folder / "began-page-0").exists)
            assert opens_a_lesson(link)
        finally:
            (slow.folder / "end-page").touch()
        assert [page.result().status for page in pages] == [200] * 5
    assert len(list(slow.folder.glob("began-page*"))) == 1


def test_a_full_server_says_so_and_a_place_that_is_left_is_free(slow):
    def admitted(stack):
        with suppress(ConnectionClosed):
            return opens_a_lesson(stack.enter_context(live(slow)))

    with ExitStack() as others:
        with ExitStack() as first:
            for stack in (first, *[others] * 11):
                wait_until(lambda stack=stack: admitted(stack))
            with live(slow) as link, pytest.raises(ConnectionClosed) as closed:
                link.recv(60)
            assert closed.value.rcvd.code == 1013
            assert "full" in closed.value.rcvd.reason
        wait_until(lambda: admitted(others))


def test_an_allowance_refills_but_only_to_its_burst(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(limits.time, "monotonic", lambda: now[0])
    allowance = limits.Allowance(burst=3, per_second=2)
    for wait, expected in ((0, 3), (1, 2), (100, 3)):
        now[0] += wait
        assert sum(allowance.spend() for _ in range(10)) == expected
