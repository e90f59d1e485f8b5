"""Speaking to a test server as a page does, without a browser."""

import http.client
import json
import socket
import time

from websockets.sync.client import connect


def live(server, host=None, prefix="", **options):
    """A socket to `server`. `host` is only the name that it gives in its Host header."""
    link = socket.create_connection(("127.0.0.1", server.port))
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address = f"ws://{host or f'127.0.0.1:{server.port}'}{prefix}/app/live"
    settings = {"proxy": None, "max_size": None, "open_timeout": 60, "close_timeout": 0}
    return connect(address, sock=link, **settings | options)


def ask(link, message):
    link.send(message if isinstance(message, str | bytes) else json.dumps(message))
    return json.loads(link.recv(timeout=60))


def opens_a_lesson(link):
    return "whole" in ask(link, {"do": "open", "lesson": "right-angle"})


def request(server, path, method="GET", body=None, **headers):
    """The response, with its `body` read, and no redirect followed."""
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
    connection.request(method, path, body, {k.replace("_", "-"): v for k, v in headers.items()})
    response = connection.getresponse()
    response.body = response.read()
    connection.close()
    return response


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result
