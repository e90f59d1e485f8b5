"""Real servers on loopback, for tests and benchmarks."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).parents[2]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """A command that listens on `{port}`. It can be killed, and started again on the same port."""

    def __init__(self, *command, cwd=ROOT, env=None):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = [str(part).replace("{port}", str(self.port)) for part in command]
        self.cwd = cwd
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name) / "log"
        # A home of its own, so that nothing a server stores lands in the real one.
        self.env = {**os.environ, "PYTHONUNBUFFERED": "1", "HOME": self._folder.name, **(env or {})}

    def start(self):
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                self.command,
                cwd=self.cwd,
                env=self.env,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), 1):
                return self
            time.sleep(0.05)
        self.kill()
        raise RuntimeError(f"{self.command} did not start:\n{self.log}")

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    @property
    def log(self):
        return self._log.read_text()

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.kill()
        self._folder.cleanup()


def panel_serve(*options, app="app", **settings):
    where = ("--address", "127.0.0.1", "--port", "{port}")
    return Server(sys.executable, "-m", "panel", "serve", app, *where, *options, **settings)
