"""A room's socket, spoken to as a page would, for tests and benchmarks."""

import json
import re
import time
import urllib.request
import zlib

from websockets.sync.client import connect

PLAN = {
    "lesson": "right-angle",
    "step": "play",
    "following": False,
    "holding": True,
    "revealed": {},
    "sent": None,
    "box": None,
    "points": [],
}


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def printed_key(server):
    return eventually(lambda: re.search(r"Instructor key.*: (\S+)", server.log))[1]


def cookie_for(url, key):
    with urllib.request.urlopen(f"{url}/app/key", key.encode()) as response:
        return response.headers["Set-Cookie"].partition(";")[0]


class Caller:
    def __init__(self, url, cookie=None):
        self.url = url
        self.socket = connect(
            url.replace("http", "ws") + "/app/room",
            additional_headers={"Cookie": cookie} if cookie else {},
            max_queue=None,
            proxy=None,
        ).__enter__()
        self.heard = []

    def send(self, **message):
        self.socket.send(json.dumps(message, separators=(",", ":")))

    def until(self, *kinds):
        """The next message of one of these kinds. Those before it are kept in `heard`."""
        while True:
            data = self.socket.recv(60)
            message = json.loads(zlib.decompress(data) if isinstance(data, bytes) else data)
            self.heard.append(message)
            if message.keys() & set(kinds):
                return message

    def catch_up(self):
        """Everything that the server had for this caller when it was asked."""
        self.send(do="ping")
        self.until("pong")
        return self.heard

    def open(self, code=None, **plan):
        self.send(do="open", code=code, plan=PLAN | plan, site=f"{self.url}/")
        return self.until("opened", "dismissed", "error")

    def join(self, code, **proof):
        self.send(do="join", code=code, **proof)
        return self.until("joined", "absent", "error")
