"""A student in stock Firefox, which Playwright cannot drive, through WebDriver BiDi."""

import json
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from websockets.sync.client import connect

from support import programs
from support.servers import Server
from support.student import Student

_KEYS = {"ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}
# Firefox's own calls home go to a closed port on this machine; loopback bypasses the proxy.
_PREFERENCES = {
    "network.proxy.type": 1,
    **{f"network.proxy.{scheme}": "127.0.0.1" for scheme in ("http", "ssl")},
    **{f"network.proxy.{scheme}_port": 9 for scheme in ("http", "ssl")},
    "network.dns.disablePrefetch": True,
    "network.trr.mode": 5,
    "ui.prefersReducedMotion": 1,
}


class Tab:
    """The few calls of Playwright's page that a `Student` needs to drag."""

    def __init__(self, socket):
        self.socket, self.errors = socket, []
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log.entryAdded"])
        self.id = self.call("browsingContext.create", type="tab")["context"]
        size = {"width": 1366, "height": 768}
        self.call("browsingContext.setViewport", context=self.id, viewport=size)

    def call(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(60)))["type"] == "event":
            if reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, url):
        self.call("browsingContext.navigate", context=self.id, url=url, wait="complete")

    def evaluate(self, function):
        expression = f"(async () => JSON.stringify((await ({function})()) ?? null))()"
        result = self.call(
            "script.evaluate", expression=expression, target={"context": self.id}, awaitPromise=True
        )
        assert result["type"] == "success", result
        return json.loads(result["result"]["value"])

    def wait_for_function(self, function):
        self.evaluate(f"async () => {{ while (!({function})()) await new Promise(setTimeout) }}")

    def wait_for_selector(self, selector):
        self.wait_for_function(f"() => document.querySelector({json.dumps(selector)})")

    def perform(self, kind, *actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self.call("input.performActions", context=self.id, actions=[source])


class FirefoxStudent(Student):
    def __init__(self, tab, base_url):
        self.page, self.base_url, self.exported, self.problems = tab, base_url, False, tab.errors

    def keys(self, handle, key, times=1):
        self.page.evaluate(f"() => document.querySelector('[data-handle={handle}]').focus()")
        press = [{"type": kind, "value": _KEYS[key]} for kind in ("keyDown", "keyUp")]
        self.page.perform("key", *press * times)
        self.settle()

    def _pointer(self, kind, *position):
        move = {"type": "pointerMove", **dict(zip("xy", map(round, position), strict=False))}
        button = {"type": "pointerDown" if position else "pointerUp", "button": 0}
        actions = {"touchStart": [move, button], "touchMove": [move], "touchEnd": [button]}
        self.page.perform("pointer", *actions[kind])


@contextmanager
def firefox_student(base_url):
    with TemporaryDirectory() as profile:
        lines = (f'user_pref("{key}", {json.dumps(v)});' for key, v in _PREFERENCES.items())
        Path(profile, "user.js").write_text("\n".join(lines))
        options = ("--headless", "--profile", profile, "--remote-debugging-port", "{port}")
        with (
            Server(programs.ensure("firefox"), *options) as firefox,
            connect(f"ws://127.0.0.1:{firefox.port}/session", max_size=None, proxy=None) as socket,
        ):
            yield FirefoxStudent(Tab(socket), base_url)
