"""The live values on a page, and the form in which each travels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from regression_geometry.lessons.formula import Span, Tone, spans
from regression_geometry.lessons.numbers import format_number, format_signed

_ROUNDING = 1e-11


class Number(NamedTuple):
    """A number with more to say than a plain float.

    `signed` writes it as a following term ("− 2"). A value that is rounding residue beside `scale`
    reads 0, with the raw value on request. `why` is the reason, should it be undefined (NaN).
    """

    value: float | Fraction
    digits: int = 3
    signed: bool = False
    unit: str = ""
    scale: float = 0.0
    why: str | None = None


@dataclass(slots=True)
class Formula:
    """A formula that changes its form: in the formula notation, or ready-made spans."""

    parts: str | Sequence[Span]


@dataclass(slots=True)
class Bar:
    """A bar split in proportion to its parts: (name, amount, tone)."""

    parts: Sequence[tuple[str, float, Tone]]


Cell = float | Fraction | str | Number


@dataclass(slots=True)
class Table:
    """A small table whose first column names the rows. All text stays plain text."""

    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]


Readout = Cell | Formula | Bar | Table


class Column(NamedTuple):
    """A column of the Data table. Its cells are the readouts `name-0`, `name-1`, and so on.

    It can be typed into if `name` is a parameter that the step may edit.
    """

    name: str
    heading: str
    values: Sequence[Cell] | np.ndarray[Any, Any]
    tone: Tone = "ink"


def encode(readout: Readout) -> tuple[Any, ...]:
    """A readout as the browser takes it: its kind, then what that kind needs."""
    if isinstance(readout, float):
        value = float(readout)
        return ("number", format_number(value), value + 0.0 if math.isfinite(value) else None)
    if isinstance(readout, Number):
        return _encode_number(readout)
    if isinstance(readout, str):
        return ("text", readout)
    if isinstance(readout, Formula):
        parts = readout.parts
        return ("formula", spans(parts) if isinstance(parts, str) else parts)
    if isinstance(readout, Bar):
        return ("bar", [(n, format_number(v), float(v), tone) for n, v, tone in readout.parts])
    if isinstance(readout, Table):
        return ("table", readout.headings, [[encode(c)[1] for c in row] for row in readout.rows])
    return ("number", format_number(readout), float(readout))


def _encode_number(number: Number) -> tuple[Any, ...]:
    value = float(number.value)
    if value != value:
        return ("number", "undefined", None, number.why or "")
    shown, remark = number.value, ""
    if 0 < abs(value) <= _ROUNDING * number.scale:
        shown, remark = 0.0, f"0 to rounding: the computer holds {format_number(value)}"
    text = (format_signed if number.signed else format_number)(shown, number.digits)
    return ("number", text + number.unit, value + 0.0 if math.isfinite(value) else None, remark)
