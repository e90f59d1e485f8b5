"""A bad network between a browser and a test server: slow, cut, or silently dead."""

import asyncio
import socket
import threading
from contextlib import suppress


class Relay:
    def __init__(self, server, round_trip=0.0):
        self.received = 0
        """Bytes on their way to the browser, so far."""
        self._port, self._delay = server.port, round_trip / 2
        self._writers, self._silenced = set(), set()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"

    def cut(self):
        """Reset every connection."""
        self._loop.call_soon_threadsafe(lambda: [w.transport.abort() for w in list(self._writers)])

    def go_silent(self):
        """Let nothing more through the present connections, and close none, as after a sleep."""
        self._silenced = set(self._writers)

    async def _join(self, from_browser, to_browser):
        with suppress(OSError, asyncio.CancelledError):
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self._port)
            self._writers |= {to_browser, to_server}
            await asyncio.gather(
                self._carry(from_browser, to_server, counted=False),
                self._carry(from_server, to_browser, counted=True),
            )
        to_browser.close()

    async def _carry(self, reader, writer, counted):
        writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with suppress(OSError):
            while data := await reader.read(1 << 20):
                self.received += len(data) * counted
                self._loop.call_later(self._delay, self._deliver, writer, data)
        await asyncio.sleep(self._delay)
        if writer not in self._silenced:
            writer.close()

    def _deliver(self, writer, data):
        if writer not in self._silenced and not writer.is_closing():
            writer.write(data)

    async def _run(self, started):
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        relay = await asyncio.start_server(self._join, sock=self._listener)
        started.set()
        await self._stop.wait()
        relay.close()

    def __enter__(self):
        started = threading.Event()
        self._thread = threading.Thread(target=asyncio.run, args=(self._run(started),))
        self._thread.start()
        started.wait()
        return self

    def __exit__(self, *error):
        self.cut()
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()
