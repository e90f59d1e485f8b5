"""The instructor key, and the passes that it signs.

A pass needs nothing remembered but the key, so it is still good after a restart.
"""

import hmac
import logging
import os
import secrets
import stat
from functools import cache
from pathlib import Path

from tornado.web import create_signed_value, decode_signed_value

COOKIE = "regression-geometry-instructor"
SHORTEST_KEY = 12
# No vowels, so no words; and nothing that a projector makes look like a digit.
LETTERS = "BCDFGHJKMNPQRSTVWXZ"

_log = logging.getLogger(__name__)


def random_letters(count: int) -> str:
    return "".join(secrets.choice(LETTERS) for _ in range(count))


def as_typed(text: str) -> str:
    """A key or a code without the capitals, spaces and dashes that people vary."""
    return "".join(text.replace("-", " ").split()).upper()


def key_file() -> Path:
    chosen = os.environ.get("REGRESSION_GEOMETRY_KEY_FILE")
    return Path(chosen) if chosen else Path.home() / ".regression-geometry" / "instructor-key"


@cache
def instructor_key() -> str:
    fresh = "-".join(random_letters(4) for _ in range(4))
    try:
        return _kept_key(key_file(), fresh)
    except (OSError, ValueError, RuntimeError) as problem:
        _log.warning(
            "The instructor key cannot be kept (%s), so it and all rooms last only until the "
            "server stops. Set REGRESSION_GEOMETRY_KEY_FILE to a file that it may write.",
            problem,
        )
        return fresh


def _kept_key(path: Path, fresh: str) -> str:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)
    if stat.S_IMODE(path.stat().st_mode) & 0o077:
        path.chmod(0o600)
    key = path.read_text(encoding="utf-8").strip()
    if not key:
        path.write_text(fresh + "\n", encoding="utf-8")
    elif len(as_typed(key)) < SHORTEST_KEY:
        raise ValueError(f"the key in {path} has fewer than {SHORTEST_KEY} characters")
    return key or fresh


def is_the_key(typed: str) -> bool:
    return hmac.compare_digest(as_typed(typed).encode(), as_typed(instructor_key()).encode())


def instructor_pass() -> str:
    return create_signed_value(instructor_key(), COOKIE, "instructor").decode()


def is_instructor(cookie: str | None) -> bool:
    return decode_signed_value(instructor_key(), COOKIE, cookie, max_age_days=1) is not None


def invitation(code: str) -> str:
    """What a room's QR code adds to the code, to show that it is no guess."""
    return _signature(f"invitation:{code}")


def new_ticket(code: str) -> str:
    """A student's place in one room: a random name that only this server could have given."""
    name = secrets.token_hex(8)
    return f"{name}.{_signature(f'ticket:{code}:{name}')}"


def is_invitation(code: str, text: object) -> bool:
    return _same(text, invitation(code))


def is_ticket(code: str, text: object) -> bool:
    name = str(text).partition(".")[0]
    return name.isascii() and _same(text, f"{name}.{_signature(f'ticket:{code}:{name}')}")


def _same(text: object, expected: str) -> bool:
    return isinstance(text, str) and text.isascii() and hmac.compare_digest(text, expected)


def _signature(text: str) -> str:
    return hmac.new(instructor_key().encode(), text.encode(), "sha256").hexdigest()[:16]
