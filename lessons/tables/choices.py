"""What a user can decide about a file, and the questions that ask for a decision."""

from collections.abc import Mapping
from dataclasses import dataclass

from regression_geometry.lessons.tables.limits import TableError
from regression_geometry.lessons.tables.wording import listed, quoted

Choices = Mapping[str, str]


@dataclass(frozen=True)
class Option:
    """One answer: the `value` to put in the choices, and the `label` to show."""

    value: str
    label: str


@dataclass(frozen=True)
class Question:
    """Something that only the user can settle. Read the file again with `{key: option.value}`."""

    key: str
    text: str
    options: tuple[Option, ...]


class ChoiceNeeded(TableError):
    """Going on would take a guess. `question` says what to ask the user."""

    def __init__(self, question: Question) -> None:
        super().__init__(question)
        self.question = question

    def __str__(self) -> str:
        return self.question.text


# The keys that the choices may hold, and the values that each takes; () stands for any text.
SETTINGS: Mapping[str, tuple[str, ...]] = {
    "sheet": (),  # a sheet's name
    "decimal": ("point", "comma"),
    "dates": ("day-first", "month-first", "year-first"),
    "unreadable": ("drop", "text"),
    "totals": ("keep", "drop"),
    "missing": (),  # more marks for a gap, with spaces between them: "-999 NA"
    "header": (),  # the number of the line with the names, or "none"
    "separator": ("comma", "semicolon", "tab", "bar", "space"),
    "encoding": (),  # one of Python's names for it
}


def check_choices(choices: Choices) -> None:
    """Refuse a key or a value that no setting has. Choices may come from a link or a saved file."""
    for key, value in choices.items():
        if key not in SETTINGS:
            raise TableError(
                f"There is no choice {quoted(str(key))}. The choices are "
                f"{listed(list(SETTINGS), len(SETTINGS))}."
            )
        if not isinstance(value, str) or (SETTINGS[key] and value not in SETTINGS[key]):
            raise TableError(
                f"The choice {quoted(key)} cannot be {quoted(str(value))}. "
                f"It takes {' or '.join(SETTINGS[key]) or 'text'}."
            )
