"""NumPy and R that reproduce the numbers on the page."""

import json
import re
from typing import Any

from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.prose import prose_of
from regression_geometry.lessons.state import plain

_PLACEHOLDER = re.compile(r"<<(\w+)>>")


class Source(dict[str, str]):
    """Lines of code that a lesson assembled itself, by language ("python", "r")."""


def code_of(lesson: Lesson) -> dict[str, str]:
    """The lesson's code blocks by language, with the current values in place."""
    values = lesson.code_values()

    def filled(template: str, language: str) -> str:
        return _PLACEHOLDER.sub(lambda match: literal(values[match[1]], language), template)

    return {name: filled(text, name) for name, text in prose_of(type(lesson)).code.items()}


def literal(value: Any, language: str) -> str:
    """`value` as source text. Strings are escaped, so they can never become code."""
    value = plain(value)
    if isinstance(value, Source):
        return value[language]
    if isinstance(value, bool):
        return str(value).upper() if language == "r" else str(value)
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, list | tuple):
        items = ", ".join(literal(item, language) for item in value)
        return f"c({items})" if language == "r" else f"[{items}]"
    return repr(value + 0).removesuffix(".0")
