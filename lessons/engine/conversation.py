"""The engine as text in and text out, for a socket or a worker to carry.

A message is an action with an "id", or `{"do": "open", "lesson": SLUG, "work": WORK}`. A reply has
that id and a "patch" to the previous frame (or the "whole" frame); then "work" once the action has
settled, "changed" if there is something to undo, and "error" if it was refused.
"""

import json
import logging
from collections import deque
from typing import Any

from regression_geometry.lessons.catalogue import lesson_class
from regression_geometry.lessons.engine.engine import NOT_UNDERSTOOD, Action, Engine, is_passing
from regression_geometry.lessons.engine.frame import Frame, difference
from regression_geometry.lessons.refusal import Refusal

LONGEST_MESSAGE = 256 * 1024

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

    def receive(self, text: str | bytes) -> None:
        """Queue a message. It replaces a waiting move that it makes stale."""
        action = _parsed(text)
        if self.waiting and _replaces(action, self.waiting[-1]):
            self.waiting.pop()
        self.waiting.append(action)

    def reply(self) -> str:
        """Carry out the oldest waiting message. This never raises."""
        action = self.waiting.popleft()
        if isinstance(action, Refusal):
            return to_json({"error": str(action)})
        reply: dict[str, Any] = {"id": action["id"]} if type(action.get("id")) is int else {}
        try:
            return self._with_frame(reply | self._carry_out(action))
        except Refusal as refusal:
            reply["error"] = str(refusal)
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
            return {"work": self.engine.work.to_json()}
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
