"""What one server process takes on. No limit is by address, because a class may share one."""

import sys
import time
from contextlib import suppress

MOST_CONNECTIONS = 1000
LARGEST_FRAME = 4 * 1024 * 1024
"""A socket closes rather than read more. The engine's own limit, which it answers, is lower."""
MESSAGE_BURST = 1000
MESSAGES_PER_SECOND = 500
"""Of those sent before the last was answered. A page sends one for each frame that it paints."""
HEAVY_AT_ONCE = 4


class Allowance:
    """A rate limit: `burst` at once, and then `per_second`."""

    def __init__(self, burst: float, per_second: float) -> None:
        self._burst, self._per_second = burst, per_second
        self._left, self._counted_at = burst, time.monotonic()

    def spend(self, amount: float = 1) -> bool:
        """Whether `amount` is within the limit. If it is, it is counted."""
        now = time.monotonic()
        self._left = min(self._burst, self._left + (now - self._counted_at) * self._per_second)
        self._counted_at = now
        if self._left < amount:
            return False
        self._left -= amount
        return True


def make_room_for_connections() -> None:
    """Each connection is an open file, and a process may start with room for only 256."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 8 * MOST_CONNECTIONS  # Browsers also keep connections open for pages and files.
        wanted = wanted if most == resource.RLIM_INFINITY else min(wanted, most)
        if 0 <= allowed < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
