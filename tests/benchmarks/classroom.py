"""300 simulated students follow one drag on one process, beside ten phones that have stalled."""

import asyncio
import json
import math
import statistics
import time
import zlib

import psutil
from websockets.asyncio.client import connect

from benchmarks.pointer import RATE
from benchmarks.report import Row
from regression_geometry.app.classroom.feed import RECEIPT_EVERY
from regression_geometry.lessons.engine.conversation import to_json
from support.classroom import PLAN, cookie_for, printed_key
from support.servers import panel_serve

STUDENTS, STALLED, SECONDS = 300, 10, 10


def _merge(target, patch):
    for key, value in patch.items():
        if value is None:
            del target[key]
        elif isinstance(value, dict) and isinstance(target.get(key), dict):
            _merge(target[key], value)
        else:
            target[key] = value


async def _ticks(rate):
    began = time.perf_counter()
    for tick in range(round(SECONDS * rate)):
        await asyncio.sleep(began + tick / rate - time.perf_counter())
        yield tick


class Instructor:
    """As a page does: drags on the engine's socket, and passes frames on at the room's pace."""

    async def open(self, url, cookie):
        self.engine = await _socket(url, "live")
        await self.engine.send(to_json({"do": "open", "lesson": PLAN["lesson"]}))
        self.frame = json.loads(await self.engine.recv())["whole"]
        self.room = await _socket(url, "room", additional_headers={"Cookie": cookie})
        plan = PLAN | {"following": True}
        await self.room.send(to_json({"do": "open", "code": None, "plan": plan, "site": url + "/"}))
        reply = json.loads(await self.room.recv())
        self.code, self.pace = reply["opened"]["code"], reply["pace"]
        self.sent_at, self.fresh = {}, False

    async def drag(self):
        async for tick in _ticks(RATE):
            to = [1 + 0.5 * math.cos(tick / 20), 3.3 + 2 * math.sin(tick / 20)]
            await self.engine.send(to_json({"do": "move", "handle": "point-1", "to": to}))

    async def listen(self):
        async for reply in self.engine:
            _merge(self.frame, json.loads(reply)["patch"])
            self.fresh = True

    async def broadcast(self):
        async for _ in _ticks(self.pace):
            if self.fresh:
                text = to_json({"frame": self.frame, "lesson": PLAN["lesson"], "cameras": {}})
                self.sent_at[text.encode()], self.fresh = time.perf_counter(), False
                await self.room.send(text)


def _socket(url, name, **options):
    address = f"{url.replace('http', 'ws')}/app/{name}"
    return connect(address, compression=None, max_queue=None, proxy=None, **options)


async def _join(url, code):
    socket = await _socket(url, "room")
    await socket.send(to_json({"do": "join", "code": code}))
    while isinstance(await socket.recv(), bytes):
        pass
    return socket


async def _follow(socket, arrivals, distinct):
    async for message in socket:
        arrivals.append((distinct.setdefault(message, message), time.perf_counter()))
        # The room's status, which came on joining, counts too.
        if (len(arrivals) + 1) % RECEIPT_EVERY == 0:
            await socket.send("+")


async def _run(server):
    instructor = Instructor()
    await instructor.open(server.url, cookie_for(server.url, printed_key(server)))
    sockets = [await _join(server.url, instructor.code) for _ in range(STUDENTS + STALLED)]
    arrivals, distinct = [[] for _ in range(STUDENTS)], {}
    listening = asyncio.gather(
        instructor.listen(),
        *(_follow(s, own, distinct) for s, own in zip(sockets, arrivals, strict=False)),
    )
    process = psutil.Process(server.process.pid)
    process.cpu_percent()
    began = time.perf_counter()
    await asyncio.gather(instructor.drag(), instructor.broadcast())
    seconds, busy = time.perf_counter() - began, process.cpu_percent()
    await asyncio.gather(*(s.close() for s in [*sockets, instructor.engine, instructor.room]))
    await listening

    rates = [sum(at <= began + seconds for _, at in own) / seconds for own in arrivals]
    # Fails unless every student got, byte for byte, a frame that the instructor's engine made.
    sent_at = {message: instructor.sent_at[zlib.decompress(message)] for message in distinct}
    delays = [at - sent_at[message] for own in arrivals for message, at in own]
    size, whole = (
        statistics.mean(map(len, each)) / 1000 for each in (distinct, instructor.sent_at)
    )
    return [
        Row(
            f"{STUDENTS} follow a drag: the slowest student's updates",
            min(rates),
            20,
            unit="/s",
            detail=f"mean {statistics.mean(rates):.1f}/s; {STALLED} more phones stalled; "
            f"server at {busy:.0f}% of a core",
        ),
        Row(
            "Following: delay from instructor to student, p95",
            1000 * statistics.quantiles(delays, n=20)[-1],
            unit="ms",
            detail=f"{len(distinct)} frames, each computed once, made {len(delays):,} deliveries",
        ),
        Row(
            "Following: one frame on the network", size, unit="kB", detail=f"{whole:.1f} kB as JSON"
        ),
    ]


def measure():
    with panel_serve() as server:
        return asyncio.run(_run(server))
