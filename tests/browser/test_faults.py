"""What goes wrong in a class: the network, the server, a link. None of it loses work."""

import json
import os
import random
import re
import shlex
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from support import programs
from support.mutation import mutated_work
from support.page_driver import work_in
from support.relay import Relay
from support.servers import ROOT, Server, panel_serve
from support.sockets import live, opens_a_lesson, request

_NO_ENGINE = "html[data-engine=none]"
_INK = "node => getComputedStyle(node).color"


@contextmanager
def lost_connections_expected(student):
    yield
    student.problems[:] = [p for p in student.problems if "WebSocket" not in p]


def test_killing_the_server_mid_drag_loses_nothing(new_student):
    undisturbed = new_student().open("right-angle")
    with panel_serve() as server:
        student = new_student(url=server.url).open("right-angle")
        for one in (student, undisturbed):
            one.go("upright")
            one.click("[data-choice='0']")
            one.go("normal")
            one.keys("point-1", "Shift+ArrowUp")
            x, y = one.centre("point-0")
            one.hold("point-0", 0, -20)
        with lost_connections_expected(student):
            server.kill()
            student.page.wait_for_selector(_NO_ENGINE)
            student.page.get_by_text("No connection to the server").wait_for()
            number = student.page.locator("[data-readout] >> visible=true").first
            assert number.evaluate(_INK) == "rgba(0, 0, 0, 0)"
            for one in (student, undisturbed):
                one.page.mouse.move(x + 15, y - 45)
                one.page.mouse.up()
            server.start()
            student.wait_for_engine()
        undisturbed.settle()
        assert student.readouts() == undisturbed.readouts()
        assert student.column("y")[0] > 2
        assert "Normal" in student.text("[data-step] h2")
        student.reload()
        student.press("undo")
        assert student.column("y") == [2, 2, 6]
        student.go("upright")
        assert student.text(".explanation").startswith("Not quite.")
        assert "Traceback" not in server.log


def test_a_drag_goes_on_through_a_dropped_link(new_student, server):
    with Relay(server) as network:
        student = new_student(url=network.url).open("right-angle")
        student.hold("point-0", 0, -40)
        held = student.readouts()
        with lost_connections_expected(student):
            with student.page.expect_websocket():
                network.cut()
            student.wait_for_engine()
        assert student.readouts() == held
        student.let_go()
        student.press("undo")
        assert student.column("y") == [2, 1, 6]
        student.page.close()


def test_a_link_that_died_in_a_sleep_is_noticed_and_each_action_counts_once(new_student, server):
    with Relay(server) as network:
        student = new_student(url=network.url)
        student.page.clock.install()
        student.open("right-angle").keys("point-0", "Shift+ArrowUp")
        network.go_silent()
        for _ in range(2):
            student.page.keyboard.press("Shift+ArrowUp")
        student.page.clock.fast_forward(3000)
        student.page.wait_for_selector(_NO_ENGINE)
        with lost_connections_expected(student):
            student.page.clock.fast_forward(10_000)
            student.wait_for_engine()
        assert student.column("y") == [5, 1, 6]
        student.page.close()


def test_a_page_waits_for_a_place_on_a_full_server(student):
    refusals = iter(range(3))

    def full_at_first(socket):
        if next(refusals, None) is None:
            socket.connect_to_server()
        else:
            socket.on_message(lambda _: socket.close(code=1013, reason="This server is full."))

    student.page.route_web_socket("**/app/live", full_at_first)
    student.page.add_init_script(
        """new MutationObserver(() => {
          window.told ||= document.querySelector("#waiting")?.textContent.includes("is full");
        }).observe(document, { subtree: true, childList: true, characterData: true })"""
    )
    student.open("right-angle").keys("point-0", "Shift+ArrowUp")
    assert student.page.evaluate("told")
    assert student.column("y") == [3, 1, 6]


def test_a_paste_too_large_for_the_socket_gets_a_plain_refusal(student):
    student.open("right-angle").press("data")
    field = student.page.locator("#data input").first
    field.focus()
    field.evaluate("node => { node.value = '9'.repeat(5e6); }")
    field.evaluate("node => node.dispatchEvent(new Event('change', { bubbles: true }))")
    student.page.get_by_text("too large").wait_for()
    student.page.keyboard.press("Escape")
    student.keys("point-0", "Shift+ArrowUp")
    assert student.column("y") == [3, 1, 6]


_OPEN_LINK = """async ([json, cut]) => {
  const scripts = document.querySelector("script[type=module]").src;
  const { pack } = await import(new URL("work/fragment.js", scripts));
  const link = `work=${pack(JSON.parse(json))}`;
  const opened = new Promise((done) => addEventListener("hashchange", done, { once: true }));
  const damaged = cut ? link.slice(0, cut) + cut + link.slice(cut + 1) : link;
  location.hash = `${damaged}&new=${performance.now()}`;
  await opened;
}"""


def test_damaged_links_open_or_are_refused_in_words(student):
    student.open("r-squared").keys("point-0", "ArrowUp")
    work, rng, refused = work_in(student.page.input_value("#link")), random.Random(1), 0
    for _ in range(40):
        before = student.readouts()
        student.page.evaluate("document.querySelector('#message button').click()")
        damaged = re.sub(r"NaN|-?Infinity", "null", json.dumps(mutated_work(work, rng)))
        student.page.evaluate(_OPEN_LINK, [damaged, rng.choice([0, 0, 0, rng.randrange(6, 150)])])
        student.wait_for_engine()
        if student.page.is_visible("#message"):
            refused += 1
            assert student.text("#message").startswith("This link could not be opened.")
            assert student.readouts() == before
    assert 0 < refused < 40


def test_a_lesson_works_in_another_sites_sandboxed_iframe(student, server, tmp_path):
    (tmp_path / "index.html").write_text(
        f'<link rel="icon" href="data:,"><iframe src="{server.url}/app?lesson=right-angle" '
        'width="1200" height="720" sandbox="allow-scripts allow-same-origin"></iframe>'
    )
    command = (sys.executable, "-m", "http.server", "--bind", "127.0.0.1", "{port}")
    with Server(*command, cwd=tmp_path) as course:
        student.page.goto(f"http://localhost:{course.port}")
        lesson = student.page.frame_locator("iframe")
        lesson.locator("html[data-engine=server]").wait_for()
        lesson.locator("[data-handle=point-0]").press("Shift+ArrowUp")
        lesson.locator("[data-readout=y-0][data-value='3']").first.wait_for(state="attached")


_NGINX = """daemon off; pid {folder}/pid; error_log stderr; events {{}}
http {{
    access_log off;
    {temporary}
    server {{ listen 127.0.0.1:{port}; {block} }}
}}"""


@pytest.mark.outside
def test_the_manuals_nginx_serves_two_processes_under_a_prefix(new_student, tmp_path):
    manual = (ROOT / "docs/hosting.md").read_text().split("### Behind nginx")[1]
    command, block = re.findall(r"```\w+\n(.*?)```", manual, re.DOTALL)[:2]
    program, *options = shlex.split(command)
    server = Server(Path(sys.executable).with_name(program), *options, "--port", "{port}")
    nginx = Server(programs.ensure("nginx"), "-e", "stderr", "-p", tmp_path, "-c", "nginx.conf")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (tmp_path / "nginx.conf").write_text(
        _NGINX.format(
            folder=tmp_path,
            temporary=" ".join(f"{kind}_temp_path {tmp_path}/{kind};" for kind in kinds),
            port=nginx.port,
            block=block.replace(":5006", f":{server.port}"),
        )
    )
    if os.geteuid() == 0:  # Its workers must be able to write in this test's private folder.
        nginx.command += ["-g", "user root;"]
    with server, nginx:
        student = new_student(url=f"{nginx.url}/stats")
        student.page.goto(student.base_url)
        assert student.page.url == f"{nginx.url}/stats/app"
        student.open("right-angle").keys("point-0", "Shift+ArrowUp")

        # The other process takes over from whichever one is stopped.
        workers = psutil.Process(server.process.pid).children()
        assert len(workers) == 2
        for stopped in workers:
            stopped.suspend()
            student.reload()
            student.keys("point-1", "Shift+ArrowUp")
            stopped.resume()
        assert student.column("y") == [3, 3, 6]

        name = "stats.example.edu"
        with live(nginx, host=name, prefix="/stats", origin=f"https://{name}") as link:
            assert opens_a_lesson(link)
        page = request(nginx, "/stats/app", Accept_Encoding="gzip")
        assert page.headers["Content-Encoding"] == "gzip"
        student.page.close()
        assert "Traceback" not in server.log
