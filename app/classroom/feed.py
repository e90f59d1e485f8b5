"""What one phone is sent. A slow one skips to the latest, and holds nobody back."""

import zlib
from collections.abc import Callable

# Enough for 25 frames a second over a round trip of 200 ms, with a receipt for every third.
UNCONFIRMED = 8
RECEIPT_EVERY = 3


def packed(text: str) -> bytes:
    """Compressed once for the whole class, where the socket would do it once for each phone."""
    return zlib.compress(text.encode(), 6)


class Feed:
    """Each kind of message is complete in itself, so only the latest of a kind need wait."""

    def __init__(self, send: Callable[[bytes], None]) -> None:
        self._send = send
        self._waiting: dict[str, bytes] = {}
        self._unconfirmed = 0

    def offer(self, kind: str, message: bytes) -> None:
        self._waiting[kind] = message
        self._flush()

    def confirm(self) -> None:
        self._unconfirmed = max(0, self._unconfirmed - RECEIPT_EVERY)
        self._flush()

    def _flush(self) -> None:
        while self._waiting and self._unconfirmed < UNCONFIRMED:
            self._unconfirmed += 1
            self._send(self._waiting.pop(next(iter(self._waiting))))
