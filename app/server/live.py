"""The socket that carries a page's actions to its engine, and frames back.

Sockets take turns, one reply each, and slow replies are worked out in the background. A socket
with a backlog is not read until it has been answered, so a sender can only ever delay itself.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable
from typing import ClassVar

from tornado.websocket import WebSocketClosedError

from regression_geometry.app.server import limits
from regression_geometry.app.server.access import GuardedSocket
from regression_geometry.app.server.background import Background
from regression_geometry.lessons.engine.conversation import Conversation

_LONGEST_BACKLOG = 16
_LARGE_MESSAGE = 32 * 1024
_LARGE_UPLOAD = 512 * 1024
_FULL = (1013, "This server is full. Keep this page open. Waiting for a place…")
_TOO_FAST = (1008, "Too many requests at once. Keep this page open. Connecting again…")

_heavy_replies = Background(limits.HEAVY_AT_ONCE)
# Large files take seconds, so those who sent one queue among themselves.
_after_uploads = Background(limits.HEAVY_AT_ONCE)
limits.make_room_for_connections()


class LiveSocket(GuardedSocket):
    connected: ClassVar[set["LiveSocket"]] = set()
    _answering: asyncio.Task[None] | None = None
    _unanswered = False
    _uploaded = 0

    def open(self, *args: str, **kwargs: str) -> None:
        if len(self.connected) >= limits.MOST_CONNECTIONS:
            self.close(*_FULL)
            return
        self.connected.add(self)
        self.set_nodelay(True)
        self.conversation = Conversation()
        # Held here, because a conversation must be left alone while a thread works on it.
        self._arrived: deque[str | bytes] = deque()
        self._allowance = limits.Allowance(limits.MESSAGE_BURST, limits.MESSAGES_PER_SECOND)

    def on_message(self, message: str | bytes) -> Awaitable[None] | None:
        """Tornado reads no more from this socket until what this returns is done."""
        if self not in self.connected:
            return None
        if self._unanswered and not self._allowance.spend():
            self.close(*_TOO_FAST)
            self.on_close()
            return None
        if self._answering is None:
            # It starts later, so moves which have already arrived can replace this one.
            self._answering = asyncio.create_task(self._answer())
        self._unanswered = True
        self._arrived.append(message)
        large = len(message) > _LARGE_MESSAGE
        self._uploaded += len(message) if large else 0
        if large or len(self._arrived) + len(self.conversation.waiting) >= _LONGEST_BACKLOG:
            return _ended(self._answering)
        return None

    def on_close(self) -> None:
        if self in self.connected:
            self.connected.remove(self)
            if self._answering is None:
                self.conversation.close()

    async def _answer(self) -> None:
        conversation = self.conversation
        try:
            while self in self.connected and (self._arrived or conversation.waiting):
                while self._arrived:
                    conversation.receive(self._arrived.popleft())
                if conversation.is_heavy():
                    queue = _after_uploads if self._uploaded > _LARGE_UPLOAD else _heavy_replies
                    reply = await queue.run(self._reply_if_wanted)
                else:
                    reply = conversation.reply()
                self._unanswered = bool(self._arrived or conversation.waiting)
                # This gives the others their turn, and waits for a page that has stopped reading.
                await self.write_message(reply)
        except WebSocketClosedError:
            pass  # A page that closes mid-reply is no error.
        finally:
            self._answering = None
            if self not in self.connected:
                conversation.close()

    def _reply_if_wanted(self) -> str:
        return self.conversation.reply() if self in self.connected else ""


async def _ended(task: asyncio.Task[None]) -> None:
    await asyncio.wait([task])
