"""Slow work, kept off the event loop that answers everyone's drags."""

import asyncio
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")

# The loop waits this long for the interpreter after each read and write. Python's 5 ms adds up.
_TURN = 0.0002


class Background:
    """A queue of jobs, of which `at_once` run at a time. Threads start on use, so after a fork."""

    def __init__(self, at_once: int) -> None:
        self._threads = ThreadPoolExecutor(
            at_once, initializer=sys.setswitchinterval, initargs=(_TURN,)
        )

    def run(self, job: Callable[[], Result]) -> asyncio.Future[Result]:
        return asyncio.wrap_future(self._threads.submit(job))
