"""Simulated students who all drag at once, on our socket or on the baseline's Bokeh sessions."""

import asyncio
import json
import math
import re
import time

from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect

from benchmarks.pointer import RATE

IN_FLIGHT = 12


class OurClient:
    async def join(self, url):
        self.socket = await websocket_connect(url.replace("http", "ws") + "/app/live")
        await self.socket.write_message(json.dumps({"do": "open", "lesson": "right-angle"}))
        await self.socket.read_message()

    def move(self, number, x, y):
        action = {"do": "move", "handle": "point-1", "to": [x, y], "id": number}
        self.socket.write_message(json.dumps(action))

    def answers(self, message, last):
        """The number of the latest move that this message answers, if it holds an update."""
        return int(re.match(r'\{"id":(\d+)', message)[1]) if '"rss"' in message else None


class BaselineClient:
    async def join(self, url):
        page = await AsyncHTTPClient().fetch(f"{url}/baseline", request_timeout=120)
        token = re.search(r'"token":\s*"([^"]+)"', page.body.decode())[1]
        address = url.replace("http", "ws") + "/baseline/ws"
        self.socket = await websocket_connect(address, subprotocols=["bokeh", token])
        await self.socket.read_message()  # Bokeh says when it is ready.
        self._send("PULL-DOC-REQ", {})
        while '"roots"' not in (message := await self.socket.read_message()):
            pass
        self.figure = re.search(
            r'"id":\s*"(\w+)",\s*"attributes":\s*\{"name":\s*"scatter"', message
        )[1]
        self._event("document_ready")

    def move(self, number, x, y):
        self._event("pan", model={"id": self.figure}, x=x, y=y, sx=0, sy=0, delta_x=0, delta_y=1)

    def answers(self, message, last):
        return last + 1 if isinstance(message, str) and "data-readout" in message else None

    def _event(self, name, **values):
        entries = {"type": "map", "entries": list(values.items())}
        event = {"type": "event", "name": name, "values": entries}
        sent = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}
        self._send("PATCH-DOC", {"events": [sent]})

    def _send(self, kind, content):
        for part in ({"msgid": "1", "msgtype": kind}, {}, content):
            self.socket.write_message(json.dumps(part))


async def _drag(client, seconds, phase):
    answered = updates = 0

    async def listen():
        nonlocal answered, updates
        while (message := await client.socket.read_message()) is not None:
            if (number := client.answers(message, answered)) is not None:
                answered, updates = number, updates + 1

    listening, began, sent = asyncio.ensure_future(listen()), time.perf_counter(), 0
    for tick in range(round(seconds * RATE)):
        await asyncio.sleep(began + (tick + phase) / RATE - time.perf_counter())
        if sent - answered < IN_FLIGHT:
            sent += 1
            client.move(sent, 1 + 0.5 * math.cos(tick / 20), 3.3 + 2 * math.sin(tick / 20))
    listening.cancel()
    client.socket.close()
    return updates / (time.perf_counter() - began)


async def updates_each(kind, url, count, seconds):
    """The mean number of updates a second that each of `count` dragging clients receives."""
    clients = [kind() for _ in range(count)]
    for client in clients:
        await client.join(url)
    rates = await asyncio.gather(*(_drag(c, seconds, i / count) for i, c in enumerate(clients)))
    return sum(rates) / count
