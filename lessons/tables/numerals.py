"""Numbers as people write them: 1,234.5, 1.234,5, $12, 12 %, (12), 12-, 1.2D+03.

A column has many cells but few shapes ("$9,999.99"), so each shape is parsed once. The decimal
mark is settled for a whole column, never cell by cell.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

# A column travels as one string with this between its cells: far smaller than a list of them.
CELL_BREAK = "\0"

_LOOKALIKES = {
    **dict.fromkeys("\u2212\u2010\u2011\u2012\u2013\u2014\uff0d", "-"),
    **dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000", " "),
    **dict(zip("’．，＋％＄￥（）／：\u066b", "'.,+%$¥()/:.", strict=True)),
    **{chr(zero + n): str(n) for zero in (0xFF10, 0x660, 0x6F0, 0x966) for n in range(10)},
}
_TO_SHAPE = str.maketrans("012345678\1", "9999999990")
_CURRENCY = (
    r"(?:[A-Z]{1,2})?\$|[¢£¥\u20a0-\u20bf]|USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|INR|SEK|NOK|DKK|PLN|"
    r"kr\.?|zł|Kč|Rs\.?"
)
_NUMERAL = re.compile(
    rf"(?P<lead>[-+(]?) *(?P<before>{_CURRENCY})? *(?P<inner>[-+(]?) *"
    r"(?P<body>(?P<digits>[.,]?[09](?:[09.,' ]*[09])?[.,]?)"
    r"(?P<exponent>(?:[eE]|[dD](?=[-+]))[-+]?9+)?)"
    rf"(?P<close>[-)]?) *(?P<after>{_CURRENCY}|[%‰]|(?!st|nd|rd|th)[A-Za-zµμ°][A-Za-z/²³]{{0,7}})?"
    r" *(?P<tail>[-)]?)"
)
_ACCOUNTING_ZERO = re.compile(rf"({_CURRENCY}) *-|- *({_CURRENCY})")
_SIGNS = {"": 1, "+": 1, "-": -1, "()": -1}
_UNGROUPED = re.compile(r"9+\.?9*|\.9+")
# The second form is Indian grouping: 12,34,567.
_GROUPED = re.compile(r"(?:9{1,3}([,' ])999(?:\1[9]99)*|9{1,2}(?:,99)+,999)(?:\.9*)?")
_SWAP_MARKS = str.maketrans(".,", ",.")
_GAP = re.compile(
    r"|n\.?/?[ad]\.?|-?nan|nat|<na>|null|\\n|none|missing|\(null\)|\?+|\*+|-+|\.{1,3}|…|:|"
    r"[-+]?(?:inf|infinity|∞)|#+|#(?:n/a|nv|div/0!|value!|ref!|num!|name\?|null!|wert!|zahl!)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Numeral:
    """Where a shape keeps its digits, and what stands around them.

    `marks` holds the decimal marks under which the digits make sense: both for 12 and for 1,234.
    """

    digits: slice
    sign: int
    marks: str
    punctuation: str
    unit: str
    is_money: bool

    @property
    def is_ambiguous(self) -> bool:
        return len(self.marks) == 2 and bool(self.punctuation)


def plain_characters(text: str) -> str:
    """Typographic minus signs, spaces and digits as ASCII. (NFKC would turn 10² into 102.)"""
    if not text.isascii():
        for lookalike, plain in _LOOKALIKES.items():
            text = text.replace(lookalike, plain)
    return text


def shapes_of(text: str) -> str:
    """Every digit as 9, except a 0 before a mark: 0,125 cannot be a hundred and twenty-five."""
    return text.replace("0.", "\1.").replace("0,", "\1,").translate(_TO_SHAPE)


def is_gap(cell: str) -> bool:
    """Whether this is a usual mark for a missing number, a spreadsheet's error or infinity."""
    return _GAP.fullmatch(cell) is not None


def numeral(shape: str) -> Numeral | None:
    """How to read the cells of this shape, or None if they are not numbers."""
    if len(shape) > 80 or not ("9" in shape or "0" in shape or "-" in shape):
        return None
    return _parse_shape(shape)


@lru_cache(maxsize=4096)
def _parse_shape(shape: str) -> Numeral | None:
    if zero := _ACCOUNTING_ZERO.fullmatch(shape):
        return Numeral(slice(0, 0), 0, ".,", "", zero[1] or zero[2], True)
    # Runs of spaces would make the pattern backtrack, and accountants pad only beside a symbol.
    match = None if shape.count(" ") > 24 else _NUMERAL.fullmatch(shape)
    if match is None or (match["before"] and match["after"]):
        return None
    sign = _SIGNS.get(match["lead"] + match["inner"] + match["close"] + match["tail"])
    digits = match["digits"]
    may_group = not match["exponent"] and not digits.startswith("0")
    nines = digits.replace("0", "9")
    marks = "".join(
        mark
        for mark, written in ((".", nines), (",", nines.translate(_SWAP_MARKS)))
        if _UNGROUPED.fullmatch(written) or (may_group and _GROUPED.fullmatch(written))
    )
    if sign is None or not marks:
        return None
    unit = match["before"] or match["after"] or ""
    return Numeral(
        digits=slice(*match.span("body")),
        sign=sign,
        marks=marks,
        punctuation="".join(mark for mark in ".," if mark in digits),
        unit=unit,
        is_money=re.fullmatch(_CURRENCY, unit) is not None,
    )


@dataclass(frozen=True)
class Numbers:
    """The shapes that a column's numbers take, all in one unit and with one decimal mark.

    `mark` is the decimal mark that some cell proves, or "" if none does.
    """

    numerals: dict[str, Numeral]
    unit: str
    mark: str

    @property
    def doubtful_mark(self) -> str:
        """The mark that could stand for either decimals or thousands here, or ""."""
        found = {n.punctuation for n in self.numerals.values() if n.is_ambiguous}
        return "" if self.mark or not found else min(found)


def survey_numbers(column: str) -> Numbers | None:
    """How a column writes its numbers, or None unless half of its filled cells are numbers."""
    counts = Counter(shapes_of(plain_characters(column)).split(CELL_BREAK))
    found = {shape: parsed for shape in counts if (parsed := numeral(shape))}
    if not found:
        return None
    unit = _main_unit(found, counts)
    is_money = any(n.is_money for n in found.values() if n.unit == unit)
    found = {s: n for s, n in found.items() if n.unit == unit or (is_money and not n.unit)}
    proofs: Counter[str] = Counter()
    for shape, parsed in found.items():
        if len(parsed.marks) == 1:
            proofs[parsed.marks] += counts[shape]
    mark = max(".,", key=proofs.__getitem__) if proofs else ""
    readable = sum(counts[shape] for shape in found)
    filled = sum(count for shape, count in counts.items() if not is_gap(shape))
    # Letters after digits are as often labels (2b, 10mg beside placebo) as units.
    needed = 0.9 if unit[:1].isalpha() and not is_money else 0.5
    if readable < needed * filled:
        return None
    return Numbers({s: n for s, n in found.items() if mark in n.marks}, unit, mark)


def _main_unit(found: dict[str, Numeral], counts: Counter[str]) -> str:
    """The commonest unit. Bare numbers go with a currency, which ledgers write only once."""
    units: Counter[str] = Counter()
    money: Counter[str] = Counter()
    for shape, parsed in found.items():
        units[parsed.unit] += counts[shape]
        if parsed.is_money:
            money[parsed.unit] += counts[shape]
    unit = units.most_common(1)[0][0]
    return money.most_common(1)[0][0] if money and not unit else unit


def read_numbers(column: str, numbers: Numbers, mark: str) -> NDArray[np.float64]:
    """The column's values under this decimal mark, with NaN where a cell is not such a number."""
    column = plain_characters(column)
    shapes = shapes_of(column).split(CELL_BREAK)
    # Every swap keeps the length, so the shapes' slices still fit; float() skips underscores.
    thousands = "." if mark == "," else ","
    for old, new in zip(thousands + " ',dD", "___.ee", strict=True):
        column = column.replace(old, new)
    slices = {shape: n.digits for shape, n in numbers.numerals.items() if n.sign}
    values = np.array(
        [
            float(cell[slices[shape]]) if shape in slices else np.nan
            for cell, shape in zip(column.split(CELL_BREAK), shapes, strict=True)
        ]
    )
    if unusual := {shape: n.sign for shape, n in numbers.numerals.items() if n.sign != 1}:
        signs = np.array([unusual.get(shape, 1) for shape in shapes])
        values = np.where(signs == 0, 0.0, values * signs) + 0.0
    values[np.isinf(values)] = np.nan
    return values
