"""The engine as text in and text out, for a socket or a worker to carry.

A message is an action with an "id", or `{"do": "open", "lesson": SLUG, "work": WORK}`. A reply has
that id and a "patch" to the previous frame (or the "whole" frame); then "work" once the action has
settled, "changed" if there is something to undo, and "error" if it was refused. The sandbox has
further requests, which `sandbox/desk.py` describes.
"""

import json
import logging
import threading
from collections import deque
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

from regression_geometry.lessons.catalogue import lesson_class
from regression_geometry.lessons.engine.engine import NOT_UNDERSTOOD, Action, Engine, is_passing
from regression_geometry.lessons.engine.frame import Frame, difference
from regression_geometry.lessons.refusal import Refusal

if TYPE_CHECKING:
    from regression_geometry.lessons.sandbox.desk import Desk

LONGEST_MESSAGE = 256 * 1024
_REQUESTS = ("upload", "holds", "read", "questions", "pick", "download")

_log = logging.getLogger(__name__)
to_json = json.JSONEncoder(
    separators=(",", ":"), allow_nan=False, check_circular=False, ensure_ascii=True
).encode


class Conversation:
    """One page's messages. `receive` each as it comes, then call `reply` while any is `waiting`."""

    def __init__(self) -> None:
        self.engine: Engine | None = None
        self.waiting: deque[Action | Refusal] = deque()
        self._sent: Frame = {}
        self._desk: Desk | None = None
        self._queueing = threading.Lock()

    def receive(self, text: str | bytes) -> None:
        """Queue a message. It replaces a waiting move that it makes stale."""
        action = _parsed(text)
        with self._queueing:
            if self.waiting and _replaces(action, self.waiting[-1]):
                self.waiting.pop()
            self.waiting.append(action)

    def is_heavy(self) -> bool:
        """Whether the next `reply` may be slow. It may then run in a thread, beside `receive`."""
        action = self.waiting[0] if self.waiting else None
        if action is None or isinstance(action, Refusal):
            return False
        return self._desk.is_heavy(action, self.engine) if self._desk else _needs_desk(action)

    def close(self) -> None:
        """Let go of the page's tables at once."""
        self.engine, self._desk, self._sent = None, None, {}

    def reply(self) -> str:
        """Carry out the oldest waiting message. This never raises."""
        with self._queueing:
            action = self.waiting.popleft()
        if isinstance(action, Refusal):
            return to_json({"error": str(action)})
        reply: dict[str, Any] = {"id": action["id"]} if type(action.get("id")) is int else {}
        try:
            if self._desk is None and _needs_desk(action):
                # Only now, so that no other lesson waits for the file reader to load.
                from regression_geometry.lessons.sandbox.desk import Desk

                self._desk = Desk()
            with self._desk.shelf.in_use() if self._desk else nullcontext():
                return self._with_frame(reply | self._carry_out(action))
        except Refusal as refusal:
            reply |= {"error": str(refusal), **(self._desk.remedy(refusal) if self._desk else {})}
        except Exception:
            _log.exception("A lesson failed on the action %.200r", action)
            reply["error"] = "That could not be worked out. Your work is as it was."
        try:
            return self._with_frame(reply)
        except ValueError:
            return to_json(reply)

    def _carry_out(self, action: Action) -> dict[str, Any]:
        if action.get("do") == "open":
            # A new engine, so that work which is refused leaves the old one running.
            self.engine = Engine(lesson_class(action.get("lesson")), action.get("work"))
            self._sent = {}
            if self._desk:
                self._desk.tidy(self.engine)
            return {"work": self.engine.work.to_json()}
        if self._desk and action.get("do") in _REQUESTS:
            reply, self.engine = self._desk.answer(action, self.engine)
            return reply
        if self.engine is None:
            raise Refusal("No lesson is open yet.")
        if is_passing(action):
            self.engine.act(action)
            return {}
        work = self.engine.work
        key = work.step.state_key
        before = work.states[key]
        self.engine.act(action)
        return {"work": work.to_json(), "changed": work.states[key] != before}

    def _with_frame(self, reply: dict[str, Any]) -> str:
        if self.engine is None:
            return to_json(reply)
        frame = self.engine.frame
        part = {"patch": difference(self._sent, frame)} if self._sent else {"whole": frame}
        text = to_json(reply | part)
        self._sent = frame
        return text


def _needs_desk(action: Action) -> bool:
    return action.get("do") in _REQUESTS or action.get("lesson") == "sandbox"


def _parsed(text: str | bytes) -> Action | Refusal:
    if len(text) > LONGEST_MESSAGE:
        return Refusal(
            f"That request is too large: the limit is {LONGEST_MESSAGE // 1024} kB. "
            "Nothing was changed."
        )
    try:
        action = json.loads(text)
    except (ValueError, RecursionError):
        return Refusal(NOT_UNDERSTOOD)
    return action if isinstance(action, dict) else Refusal(NOT_UNDERSTOOD)


def _replaces(new: Action | Refusal, old: Action | Refusal) -> bool:
    return (
        not isinstance(new, Refusal)
        and not isinstance(old, Refusal)
        and is_passing(old)
        and all(new.get(key) == old.get(key) for key in ("do", "handle", "name"))
    )
