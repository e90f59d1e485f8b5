"""The sandbox on large tables: dragging, loading, and what a load does to another student."""

import asyncio
import base64
import json
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright
from tornado.websocket import websocket_connect

from benchmarks.pointer import measure_drag
from benchmarks.report import Row
from support import chromium
from support.sandbox import open_file
from support.servers import panel_serve
from support.student import Student

TARGETS = {1_000: 100 * 2 / 3, 10_000: 25}
_PART = 180_000


def csv_of(rows, columns=2):
    rng = np.random.default_rng(rows)
    values = rng.normal(50, 10, (rows, columns))
    values[:, 1] += values[:, 0]
    line = ",".join(["%.6f"] * columns)
    header = ",".join(f"v{index}" for index in range(columns))
    return "\n".join([header, *(line % tuple(row) for row in values.tolist())]).encode()


def dragging(student):
    for n, target in TARGETS.items():
        open_file(student, f"{n}.csv", csv_of(n))
        for step, handle in (("diagnostics", "point-0"), ("play", "point-0"), ("play", "lift")):
            student.go(step)
            result = measure_drag(student, handle)
            yield Row(
                f"sandbox, n = {n:,}, {step}, {handle}: moves answered",
                result.answered,
                target,
                unit="%",
                detail=f"{result.painted:.0f}% painted",
            )


def loading(student, large):
    seconds = []
    for name, data in (("quarter.csv", large[: len(large) // 4]), ("whole.csv", large)):
        with tempfile.TemporaryDirectory() as folder:
            # From disk: handing Playwright the bytes would take longer than loading them.
            (path := Path(folder) / name).write_bytes(data[: data.rindex(b"\n")])
            began = time.perf_counter()
            student.page.set_input_files("input[type=file]", path)
            student.page.wait_for_selector(f"#table-bar b:has-text('{name}')")
            seconds.append(time.perf_counter() - began)
        student.settle()
    return Row(
        "sandbox: loading 20 MB, against 5 MB",
        seconds[1] / seconds[0],
        5,
        higher_is_better=False,
        detail=f"{seconds[1]:.1f} s against {seconds[0]:.1f} s; 4 is linear",
    )


async def waits_beside_a_load(url, data):
    """How long one student's moves wait for their answers while another's file is read."""

    async def connected(lesson):
        socket = await websocket_connect(f"{url.replace('http', 'ws')}/app/live")

        async def ask(**action):
            await socket.write_message(json.dumps(action))
            reply = json.loads(await socket.read_message())
            assert "error" not in reply, reply
            return reply

        await ask(do="open", lesson=lesson)
        return socket, ask

    (first, load), (second, drag) = await connected("sandbox"), await connected("right-angle")

    async def send_and_read():
        for at in range(0, len(data), _PART):
            part = base64.b64encode(data[at : at + _PART]).decode()
            reply = await load(do="upload", at=at, size=len(data), data=part)
        await load(do="read", source=reply["source"], name="large.csv", choices={})

    began, reading, waits = time.perf_counter(), asyncio.ensure_future(send_and_read()), []
    while not reading.done():
        sent = time.perf_counter()
        await drag(do="move", handle="point-0", to=[-1, 2 + len(waits) % 20 / 10])
        waits.append(time.perf_counter() - sent)
        await asyncio.sleep(1 / 60)
    await reading
    first.close()
    second.close()
    return waits, time.perf_counter() - began


def measure():
    large = csv_of(100_000, 20)
    with panel_serve() as server:
        with sync_playwright() as playwright:
            student = Student(chromium.launch(playwright), server.url).open("sandbox")
            rows = [*dragging(student), loading(student, large)]
            student.context.close()
        waits, seconds = asyncio.run(waits_beside_a_load(server.url, large))
    stall = Row(
        "Another student's longest wait, as a share of a 20 MB load",
        100 * max(waits) / seconds,
        5,
        higher_is_better=False,
        unit="%",
        detail=f"{1000 * max(waits):.0f} ms in {seconds:.1f} s",
    )
    return [*rows, stall]
