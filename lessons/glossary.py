"""The glossary's entries, read from its Markdown."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_ENTRY = re.compile(r"^## (.+?) \{#([\w-]+)\}\n(.*?)(?=^## |\Z)", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Entry:
    term: str
    key: str
    meaning: str
    other_names: str


@cache
def entries() -> list[Entry]:
    text = (Path(__file__).parent / "course" / "glossary.md").read_text(encoding="utf-8")
    return [
        Entry(term, key, *body.partition("\nAlso: ")[::2])
        for term, key, body in _ENTRY.findall(text)
    ]
