"""The socket of a room. A page says once who it is, and may then do only what that part allows.

An instructor sends `open` (code or null, plan, site), `steer` (plan), `close`, and `{"frame": …}`.
A student sends `join` (code, and a ticket or an invitation), `report`, and `+` as a receipt.
"""

import asyncio
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, ClassVar

from tornado.websocket import WebSocketClosedError

from regression_geometry.app.classroom import key
from regression_geometry.app.classroom.address import directions
from regression_geometry.app.classroom.feed import Feed
from regression_geometry.app.classroom.guesses import Guesses
from regression_geometry.app.classroom.plan import Plan
from regression_geometry.app.classroom.room import CODE, ROOMS, Room, open_room
from regression_geometry.app.server.access import GuardedSocket
from regression_geometry.app.server.limits import Allowance
from regression_geometry.app.server.machine import several_processes
from regression_geometry.lessons.engine.conversation import LONGEST_MESSAGE, to_json
from regression_geometry.lessons.engine.engine import NOT_UNDERSTOOD
from regression_geometry.lessons.refusal import Refusal

FRAMES_A_SECOND = 25
MOST_SOCKETS = 2000
LONGEST_FRAME = 1024 * 1024
LONGEST_REPORT = 8 * 1024
SEVERAL_PROCESSES = (
    "Rooms cannot work on this server, because it runs several processes and a room lives in one. "
    "Start it without --num-procs."
)
NOT_THE_INSTRUCTOR = "Only the instructor can do that. It needs the instructor key."

CODE_GUESSES = Guesses(
    free=100,
    pause=1.0,
    longest_line=120,
    refusal="Too many wrong codes are coming from this network. Scan the QR code instead.",
)


class RoomSocket(GuardedSocket):
    connected: ClassVar[set["RoomSocket"]] = set()
    room: Room | None = None
    ticket = ""
    _joining: asyncio.Task[None] | None = None
    _writing: asyncio.Future[None] | None = None

    def open(self, *args: str, **kwargs: str) -> None:
        self.set_nodelay(True)
        self.feed = Feed(self._send)
        self._allowance = Allowance(burst=500, per_second=100)
        if len(self.connected) < MOST_SOCKETS:
            self.connected.add(self)
        else:
            self.close(1013, "This server is full.")

    async def on_message(self, message: str | bytes) -> None:
        """Tornado reads no further message from this page until this one has been dealt with."""
        if self not in self.connected:
            return
        if not self._allowance.spend():
            self.close(1008, "Too many messages at once.")
            self.on_close()
            return
        try:
            if message == "+":
                self.feed.confirm()
            elif isinstance(message, str) and message.startswith('{"frame":'):
                self._show(message)
            else:
                self._act(self._parsed(message))
        except Refusal as refusal:
            self.tell({"error": str(refusal)})
        # Or a page that asks and never reads would pile its answers up here.
        if self._writing and not self._writing.done():
            await asyncio.wait([self._writing])

    def on_close(self) -> None:
        self.connected.discard(self)
        if self._joining:
            self._joining.cancel()
        if self.room:
            self.room.leave(self)
            self.room = None

    def tell(self, message: Mapping[str, Any]) -> None:
        self._send(to_json(message))

    def dismiss(self, why: str, closed: bool = False) -> None:
        self.room = None
        self.tell({"dismissed": why, "closed": closed})

    def _act(self, action: object) -> None:
        if several_processes():
            raise Refusal(SEVERAL_PROCESSES)
        outside = self.room is None and self._joining is None
        match action:
            case {"do": "ping"}:
                self.tell({"pong": True})
            case {"do": "join", "code": str(code), **proof} if outside:
                # Apart, so that a page which leaves the line of guesses is seen to leave it.
                self._joining = asyncio.create_task(self._join(key.as_typed(code), proof))
            case dict({"do": "report"}) if self.room and self.ticket:
                self.room.record(self.ticket, action)
            case {"do": "open", "code": code, "plan": plan, "site": str(site)} if outside:
                self._lead(code, plan, site)
            case {"do": "steer", "plan": plan}:
                self._steered().steer(Plan.from_json(plan))
            case {"do": "close"}:
                self._steered().close("The instructor has closed the room.")
            case _:
                raise Refusal(NOT_UNDERSTOOD)

    def _lead(self, code: object, document: object, site: str) -> None:
        if not self._holds_key():
            self.dismiss(NOT_THE_INSTRUCTOR)
            return
        plan = Plan.from_json(document)
        room = open_room(code, plan)
        room.lead(self, plan)
        self.room, self.ticket = room, ""
        try:
            self.tell({"opened": directions(room.code, site), "pace": FRAMES_A_SECOND})
        except ValueError as error:
            raise Refusal("This page's address cannot be made into a QR code.") from error

    async def _join(self, code: str, proof: Mapping[Any, object]) -> None:
        try:
            await self._enter(code, proof.get("ticket"), proof.get("invitation"))
        except Refusal as refusal:
            self.tell({"error": str(refusal)})
        finally:
            self._joining = None

    async def _enter(self, code: str, ticket: object, invitation: object) -> None:
        if not CODE.fullmatch(code):
            raise Refusal("A room's code is five letters.")
        returning = key.is_ticket(code, ticket)
        if not returning and not key.is_invitation(code, invitation):
            await CODE_GUESSES.judge(self.request.remote_ip or "", lambda: code in ROOMS)
        if code not in ROOMS:
            self.tell({"absent": code})
        else:
            ticket = str(ticket) if returning else key.new_ticket(code)
            room = ROOMS[code]
            room.admit(self, ticket, self.feed)
            self.room, self.ticket = room, ticket
            seat = {"code": code, "ticket": ticket, "lesson": room.plan.lesson}
            self.tell({"joined": seat})

    def _show(self, frame: str) -> None:
        room = self._steered()
        self.tell({"shown": True})
        if len(frame) > LONGEST_FRAME:
            raise Refusal("This picture is too large to send to a class: the limit is 1 MB.")
        room.show(frame)

    def _holds_key(self) -> bool:
        return key.is_instructor(self.get_cookie(key.COOKIE))

    def _steered(self) -> Room:
        if self.room is None or self.room.instructor is not self:
            raise Refusal(NOT_THE_INSTRUCTOR)
        return self.room

    def _parsed(self, message: str | bytes) -> object:
        if len(message) > LONGEST_REPORT and not (
            len(message) <= LONGEST_MESSAGE and self._holds_key()
        ):
            raise Refusal("That is too large to send to a room. Nothing was changed.")
        try:
            return json.loads(message, parse_constant=lambda name: None)
        except (ValueError, RecursionError) as error:
            raise Refusal(NOT_UNDERSTOOD) from error

    def _send(self, message: str | bytes) -> None:
        # A page that closes mid-message is no error worth logging.
        with suppress(WebSocketClosedError):
            self._writing = self.write_message(message, binary=isinstance(message, bytes))
            self._writing.add_done_callback(lambda sent: sent.cancelled() or sent.exception())
