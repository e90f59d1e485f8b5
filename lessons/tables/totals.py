"""Rows of totals or averages, which would act as observations with enormous leverage."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from regression_geometry.lessons.tables.body import Body
from regression_geometry.lessons.tables.choices import Option, Question
from regression_geometry.lessons.tables.table import Column, number_text
from regression_geometry.lessons.tables.wording import on_lines, quoted

_LABEL = re.compile(
    r"(?:\S+ ){0,2}(?:(?:sub)?totals?|totale|totaal|totaux|sum|summe|suma|somme|gesamt|insgesamt|"
    r"итого|合计|合計|mean|average|avg|mittelwert|moyenne|promedio)(?: ?[:(].*| all.*)?",
    re.IGNORECASE,
)
_MOST_ROWS = 4


@dataclass(frozen=True)
class Totals:
    """The last `count` rows look like a summary. `adds_up` means that arithmetic proves it."""

    count: int
    adds_up: bool
    description: str

    def offer(self, is_dropped: bool) -> Question:
        """What was done with the rows, and the choice to do otherwise."""
        if is_dropped:
            reason = ": its numbers sum up the rows above" if self.adds_up else ""
            text = f"Left out {self.description}{reason}."
        else:
            text = (
                f"Kept {self.description}, which looks like a summary of the other rows. "
                "If it is, leave it out: it can pull the whole fit towards itself."
            )
        return Question("totals", text, (Option("drop", "Leave it out"), Option("keep", "Keep it")))


def find_totals(body: Body, columns: tuple[Column, ...]) -> Totals | None:
    """The summary rows at the foot of the table, if there seem to be any."""
    row_count = len(body.lines)
    labels: list[str] = []
    for cells in reversed(body.last_rows(_MOST_ROWS)):
        label = next((cell for cell in cells if _is_label(cell)), None)
        if label is None:
            break
        labels.insert(0, label)
    count = max(len(labels), 1)
    if row_count < count + 2 or len(labels) == _MOST_ROWS:
        return None
    numeric = [column.values for column in columns if column.kind == "numeric"]
    checks = [
        _summarises(float(value), values[:-count], may_be_mean=bool(labels))
        for values in numeric
        for value in values[-count:]
        if not np.isnan(value)
    ]
    where = on_lines(body.lines[-count:].tolist())
    if labels:
        return Totals(count, bool(checks) and all(checks), f"{where} ({quoted(labels[0])})")
    # With no label a sum could be chance, so the user is told and the row stays.
    if row_count > 4 and len(checks) > 1 and all(checks) and any(v[-1] for v in numeric):
        return Totals(1, False, where)
    return None


def inner_totals_note(columns: tuple[Column, ...], lines: NDArray[np.int64]) -> list[str]:
    """A warning about rows such as "Subtotal" among the observations."""
    for column in columns:
        codes = [
            code
            for code, category in enumerate(column.categories)
            if "total" in category.lower() and _is_label(category)
        ]
        if codes:
            rows = np.flatnonzero(np.isin(column.values, codes))
            if len(rows := rows[rows < len(lines)]):
                return [
                    f"{quoted(column.name)} has {quoted(column.shown(rows[0]))} on "
                    f"{on_lines(lines[rows].tolist())}. If that sums up other rows, "
                    "delete it from the file."
                ]
    return []


def _is_label(cell: str) -> bool:
    return len(cell) < 60 and _LABEL.fullmatch(cell) is not None


def _summarises(value: float, above: NDArray[np.float64], may_be_mean: bool) -> bool:
    """Whether the value is the sum or the mean of those above, to the digits that it shows."""
    above = above[~np.isnan(above)]
    if not len(above):
        return False
    decimals = len(number_text(value).partition(".")[2])
    tolerance = max(0.5 * 10.0**-decimals, 1e-9 * abs(value))
    total = sum(above.tolist())
    return abs(total - value) <= tolerance or (
        may_be_mean and abs(total / len(above) - value) <= tolerance
    )
