"""Phrases that the reader's notes and errors share."""

from collections.abc import Sequence


def quoted(text: str, limit: int = 60) -> str:
    """A cell or a name as a message shows it: on one line, and cut short if it is long."""
    text = " ".join(text[: 4 * limit].split())
    return f'"{text}"' if len(text) <= limit else f'"{text[: limit - 3]}..."'


def counted(count: int, noun: str) -> str:
    """Such as "1 row" or "1,200 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], limit: int = 5) -> str:
    """Such as "a, b and c", or "a, b and 7 more"."""
    shown = [*items[:limit], f"{len(items) - limit:,} more"] if len(items) > limit else list(items)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def on_lines(lines: Sequence[int]) -> str:
    """Such as "line 4", "lines 1 to 3" or "lines 2, 5 and 9", for line numbers in order."""
    if len(lines) == 1:
        return f"line {lines[0]}"
    if len(lines) > 2 and lines[-1] - lines[0] == len(lines) - 1:
        return f"lines {lines[0]} to {lines[-1]}"
    return f"lines {listed([str(line) for line in lines])}"
