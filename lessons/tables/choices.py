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


@dataclass(frozen=True)
class Setting:
    """A key that the choices may hold. With no `values`, it takes free text."""

    key: str
    help: str
    values: tuple[str, ...] = ()


SETTINGS = (
    Setting("sheet", "the name of the workbook's sheet to read"),
    Setting("decimal", "the decimal mark in numbers such as 1,234 or 1.234", ("point", "comma")),
    Setting(
        "dates",
        "the order in dates such as 01/02/2024",
        ("day-first", "month-first", "year-first"),
    ),
    Setting(
        "unreadable",
        "for words among numbers or dates: drop their rows, or read the column as text",
        ("drop", "text"),
    ),
    Setting("totals", "what to do with a last row of totals", ("keep", "drop")),
    Setting("missing", "more marks for a missing value, with spaces between them, such as -999"),
    Setting("header", 'the number of the line that holds the column names, or "none"'),
    Setting(
        "separator", "what stands between cells", ("comma", "semicolon", "tab", "bar", "space")
    ),
    Setting("encoding", "the text encoding, if not UTF-8, UTF-16 or Windows-1252, such as cp1251"),
)


def check_choices(choices: Choices) -> None:
    """Refuse a key or a value that no setting has. Choices may come from a link or a saved file."""
    allowed = {setting.key: setting.values for setting in SETTINGS}
    for key, value in choices.items():
        if key not in allowed:
            raise TableError(
                f"There is no choice {quoted(str(key))}. The choices are "
                f"{listed(list(allowed), len(allowed))}."
            )
        if not isinstance(value, str) or (allowed[key] and value not in allowed[key]):
            raise TableError(
                f"The choice {quoted(key)} cannot be {quoted(str(value))}. "
                f"It takes {' or '.join(allowed[key]) or 'text'}."
            )
