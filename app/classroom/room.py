"""A room: who is in it, what they are shown, and what they have answered. It lives in memory."""

import asyncio
import re
import time
from collections.abc import Mapping
from typing import Any, Protocol

from regression_geometry.app.classroom.answers import Answers
from regression_geometry.app.classroom.feed import Feed, packed
from regression_geometry.app.classroom.key import random_letters
from regression_geometry.app.classroom.plan import Plan
from regression_geometry.lessons.catalogue import lesson_class
from regression_geometry.lessons.engine.conversation import to_json
from regression_geometry.lessons.refusal import Refusal

CODE = re.compile(r"[A-Z]{5}")
MOST_ROOMS = 50
MOST_STUDENTS = 1000
MOST_TICKETS = 5000
IDLE_HOURS = 3
# Long enough for the instructor's page to load another lesson.
SECONDS_BEFORE_RELEASE = 20.0
_SECONDS_BETWEEN_COUNTS = 0.25


class Member(Protocol):
    def tell(self, message: Mapping[str, Any]) -> None: ...

    def dismiss(self, why: str, closed: bool = False) -> None: ...


class Room:
    def __init__(self, code: str, plan: Plan) -> None:
        self.code, self.plan = code, plan
        self.instructor: Member | None = None
        self.students: dict[Member, tuple[str, Feed]] = {}
        self.answers: dict[str, Answers] = {}
        self.last_used = time.time()
        self._tickets: set[str] = set()
        self._status = self._frame = b""
        self._abandoned = False
        self._release: asyncio.TimerHandle | None = None
        self._counting: asyncio.TimerHandle | None = None

    @property
    def connected(self) -> int:
        """A student with two tabs is one student."""
        return len({ticket for ticket, _ in self.students.values()})

    @property
    def following(self) -> bool:
        return self.plan.following and not self._abandoned

    def answers_to(self, slug: object) -> Answers:
        if not isinstance(slug, str) or slug not in self.answers:
            lesson = lesson_class(slug)
            slug = lesson.slug
            self.answers[slug] = Answers(lesson)
        return self.answers[slug]

    def lead(self, instructor: Member, plan: Plan) -> None:
        earlier, self.instructor = self.instructor, instructor
        if earlier:
            earlier.dismiss("Another tab is now steering this room.")
        if self._release:
            self._release.cancel()
        self._abandoned = False
        self.steer(plan)

    def steer(self, plan: Plan) -> None:
        if not plan.following or plan.lesson != self.plan.lesson:
            self._frame = b""
        self.plan, self.last_used = plan, time.time()
        if plan.box:
            answers = self.answers_to(plan.lesson)
            answers.box, answers.points = plan.box, plan.points
        self._send_status()
        self._count_soon()

    def show(self, frame: str) -> None:
        """Pass on the instructor's frame as it came, neither computed nor serialised again."""
        self.last_used = time.time()
        if self.following:
            self._frame = packed(frame)
            self._offer("frame", self._frame)

    def admit(self, student: Member, ticket: str, feed: Feed) -> None:
        if len(self.students) >= MOST_STUDENTS:
            raise Refusal(f"This room is full: it holds {MOST_STUDENTS:,} students.")
        self.students[student] = ticket, feed
        feed.offer("status", self._status)
        if self._frame:
            feed.offer("frame", self._frame)
        self._count_soon()

    def record(self, ticket: str, report: Mapping[str, Any]) -> None:
        if ticket not in self._tickets and len(self._tickets) >= MOST_TICKETS:
            raise Refusal(f"This room has counted {MOST_TICKETS:,} students, and can take no more.")
        self._tickets.add(ticket)
        answers = self.answers_to(report.get("lesson"))
        answers.record(ticket, report, closed=self.plan.revealed.get(answers.lesson.slug, ()))
        self._count_soon()

    def leave(self, member: Member) -> None:
        self.students.pop(member, None)
        if member is self.instructor:
            self.instructor = None
            loop = asyncio.get_running_loop()
            self._release = loop.call_later(SECONDS_BEFORE_RELEASE, self._let_students_go)
        self._count_soon()

    def close(self, why: str) -> None:
        del ROOMS[self.code]
        members = [*self.students, *filter(None, [self.instructor])]
        self.students, self.instructor = {}, None
        for member in members:
            member.dismiss(why, closed=True)

    def _let_students_go(self) -> None:
        self._abandoned = True
        self._send_status()

    def _send_status(self) -> None:
        plan = self.plan
        told = {name: getattr(plan, name) for name in ("lesson", "holding", "revealed", "sent")}
        status = packed(to_json({"status": told | {"following": self.following}}))
        if status != self._status:
            self._status = status
            self._offer("status", status)

    def _offer(self, kind: str, message: bytes) -> None:
        for _, feed in list(self.students.values()):
            feed.offer(kind, message)

    def _count_soon(self) -> None:
        if self._counting is None:
            loop = asyncio.get_running_loop()
            self._counting = loop.call_later(_SECONDS_BETWEEN_COUNTS, self._send_counts)

    def _send_counts(self) -> None:
        self._counting = None
        if self.instructor:
            answers = self.answers_to(self.plan.lesson)
            counts = {
                "connected": self.connected,
                "votes": {step: answers.tally(step) for step in answers.votes},
                "solved": {step: len(solvers) for step, solvers in answers.solvers.items()},
            }
            self.instructor.tell({"counts": counts})


ROOMS: dict[str, Room] = {}


def open_room(code: object, plan: Plan) -> Room:
    """A new room if `code` is None; else that room, opened again if the server has forgotten it."""
    while code is None:
        code = fresh if (fresh := random_letters(5)) not in ROOMS else None
    if not isinstance(code, str) or not CODE.fullmatch(code):
        raise Refusal("A room's code is five letters.")
    if code not in ROOMS:
        if len(ROOMS) >= MOST_ROOMS:
            raise Refusal(f"This server already has {MOST_ROOMS} rooms open, which is its limit.")
        ROOMS[code] = Room(code, plan)
    return ROOMS[code]


def close_idle_rooms() -> None:
    for room in list(ROOMS.values()):
        if time.time() - room.last_used > IDLE_HOURS * 3600:
            room.close(f"The room has closed, after {IDLE_HOURS} hours with no instructor at work.")
