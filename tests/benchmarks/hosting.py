"""A server under a class: a slow link, joining, a large upload, and memory."""

import asyncio
import base64
import math
import multiprocessing
import re
import time
from contextlib import ExitStack
from statistics import median

import numpy as np
import psutil
from playwright.sync_api import sync_playwright
from tornado.httpclient import AsyncHTTPClient

from benchmarks.crowd import BaselineClient, OurClient
from benchmarks.pointer import RATE, measure_drag
from benchmarks.report import Row
from regression_geometry.app.pages.render import page
from regression_geometry.app.pages.site import SERVED
from support import chromium
from support.driver import SLUGS
from support.relay import Relay
from support.servers import panel_serve
from support.sockets import ask, live, opens_a_lesson
from support.student import Student

CLASS = 30


def in_a_browser(server):
    with sync_playwright() as playwright, Relay(server, round_trip=0.1) as network:
        student = Student(chromium.launch(playwright), network.url).open("right-angle")
        first_visit = network.received / 1e6
        answered = median(measure_drag(student, "point-1").answered for _ in range(3))
        student.context.close()
    return [
        Row("Moves answered with 100 ms more round trip", answered, 80, unit="%"),
        Row("First served visit", first_visit, 1.2, higher_is_better=False, unit="MB"),
    ]


async def join(url, with_files):
    """As a browser does; with nothing cached, it fetches the page's files six at a time."""
    browser = AsyncHTTPClient(force_instance=True, max_clients=6)
    settings = {"request_timeout": 120, "connect_timeout": 120}
    html = (await browser.fetch(f"{url}/app?lesson=right-angle", **settings)).body.decode()
    names = set(re.findall(r'"(app/assets/[^"]+)"', html)) if with_files else ()
    await asyncio.gather(*(browser.fetch(f"{url}/{name}", **settings) for name in names))
    client = OurClient()
    await client.join(url)
    client.socket.close()


async def join_baseline(url):
    client = BaselineClient()
    await client.join(url)
    client.socket.close()


def processor_time(server, joining):
    """The server's milliseconds for each join, after a first one."""
    asyncio.run(joining())
    process = psutil.Process(server.process.pid)
    before = sum(process.cpu_times()[:2])
    for _ in range(CLASS):
        asyncio.run(joining())
    return 1000 * (sum(process.cpu_times()[:2]) - before) / CLASS


def cost_of_a_join(server):
    ours = processor_time(server, lambda: join(server.url, with_files=False))
    cold = processor_time(server, lambda: join(server.url, with_files=True))
    with panel_serve(app="tests/benchmarks/baseline") as plain:
        theirs = processor_time(plain, lambda: join_baseline(plain.url))
    return Row(
        "Server time for a join, against the baseline",
        ours / theirs,
        detail=f"page and socket: {ours:.0f} ms against {theirs:.0f} ms; with files, {cold:.0f} ms",
    )


def class_joins(server):
    async def everyone():
        await asyncio.gather(*(join(server.url, with_files=True) for _ in range(CLASS)))

    asyncio.run(everyone())


def someone_reads_a_large_file(server):
    rows = np.random.default_rng(0).normal(size=(100_000, 11))
    data = "\n".join(",".join(f"{value:.15f}" for value in row) for row in rows).encode()
    with live(server) as link:
        ask(link, {"do": "open", "lesson": "sandbox"})
        for at in range(0, len(data), 180_000):
            part = base64.b64encode(data[at : at + 180_000]).decode()
            reply = ask(link, {"do": "upload", "at": at, "size": len(data), "data": part})
        read = {"do": "read", "source": reply["source"], "name": "large.csv", "choices": {}}
        assert "error" not in ask(link, read)


def waits_of_a_drag(server, disturbance):
    """Milliseconds for each move, while another process disturbs the server."""
    other, waits = (
        multiprocessing.get_context("fork").Process(target=disturbance, args=(server,)),
        [],
    )
    with live(server) as link:
        assert opens_a_lesson(link)
        other.start()
        while other.is_alive():
            began = time.perf_counter()
            ask(link, {"do": "move", "handle": "point-1", "to": [1, 3 + math.sin(began)]})
            waits.append(1000 * (time.perf_counter() - began))
            time.sleep(1 / RATE)
    assert other.exitcode == 0
    return waits


def page_build():
    times = []
    for _ in range(6):
        began = time.process_time()
        page.__wrapped__("right-angle", SERVED)
        times.append(1000 * (time.process_time() - began))
    return median(times)


def stalls(server):
    """The server must be new, so that the class also waits for its page and files to be built."""
    build = page_build()
    joining = max(waits_of_a_drag(server, class_joins))
    reading = waits_of_a_drag(server, someone_reads_a_large_file)
    return [
        Row(
            "Longest wait of a drag while 30 join",
            joining / build,
            2,
            higher_is_better=False,
            unit="page builds",
            detail=f"{joining:.0f} ms; a build takes {build:.0f} ms",
        ),
        Row(
            "Longest wait of a drag while another reads 20 MB",
            max(reading) / build,
            unit="page builds",
            detail=f"{max(reading):.0f} ms; p95 {np.percentile(reading, 95):.0f} ms",
        ),
    ]


def memory():
    def student(stack, number):
        link = stack.enter_context(live(server))
        frame = ask(link, {"do": "open", "lesson": SLUGS[number % len(SLUGS)]})["whole"]
        name = next(name for view in frame["views"].values() for name in view["handles"])
        ask(link, {"do": "nudge", "handle": name, "by": [1, 1]})

    def come_and_go(count):
        for number in range(count):
            with ExitStack() as stack:
                student(stack, number)
        return process.memory_info().rss / 1e6

    def stay(stack, count):
        for number in range(count):
            student(stack, number)
        return process.memory_info().rss / 1e6

    with panel_serve() as server:
        process = psutil.Process(server.process.pid)
        # The first thousand import every lesson, and fill the garbage collector's generations.
        settled, later = come_and_go(1000), come_and_go(1000)
        with ExitStack() as stack:
            full, twice = stay(stack, 300), stay(stack, 300)
    return [
        Row(
            "Memory with 300 students connected",
            full,
            600,
            higher_is_better=False,
            unit="MB",
            detail=f"over all lessons; {(twice - full) / 0.3:.0f} kB for each of 300 more",
        ),
        Row(
            "Memory after 1,000 more joins and leaves",
            later / settled,
            1.05,
            higher_is_better=False,
            detail=f"{later:.1f} MB against {settled:.1f} MB after the first 1,000",
        ),
    ]


def measure():
    with panel_serve() as server:
        rows = [*stalls(server), *in_a_browser(server), cost_of_a_join(server)]
    return rows + memory()
