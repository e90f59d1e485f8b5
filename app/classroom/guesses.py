"""Slowing down guesses without shutting out a class that shares one address."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from regression_geometry.lessons.refusal import Refusal

_ADDRESSES_BEFORE_FORGETTING = 1000


@dataclass
class _Line:
    paid_until: float = 0.0
    waiting: int = 0
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)


class Guesses:
    """After `free` wrong tries from an address, its tries wait their turn: a wrong one holds up the
    line for `pause` seconds, and a right one not at all.

    Right tries wait too, or a quick answer would tell a guesser as much as a slow one.
    """

    def __init__(self, free: int, pause: float, longest_line: int, refusal: str) -> None:
        self.free, self.pause, self.longest_line, self.refusal = free, pause, longest_line, refusal
        self._lines: dict[str, _Line] = {}

    async def judge(self, address: str, is_right: Callable[[], bool]) -> bool:
        if len(self._lines) > _ADDRESSES_BEFORE_FORGETTING:
            now = time.monotonic()
            self._lines = {a: x for a, x in self._lines.items() if x.waiting or x.paid_until > now}
        line = self._lines.setdefault(address, _Line())
        if line.waiting >= self.longest_line:
            raise Refusal(self.refusal)
        line.waiting += 1
        try:
            async with line.turn:
                wait = line.paid_until - (self.free - 1) * self.pause - time.monotonic()
                if wait > 0:
                    await asyncio.sleep(wait)
                if is_right():
                    return True
                line.paid_until = max(line.paid_until, time.monotonic()) + self.pause
                return False
        finally:
            line.waiting -= 1
