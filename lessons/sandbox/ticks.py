"""Axis ticks that stay short whatever the table's units: 1.5M and 2020-03, not 1.500e+6."""

import math
from collections.abc import Sequence

import numpy as np

from regression_geometry.lessons.numbers import MINUS, format_number
from regression_geometry.lessons.views import Box

Ticks = Sequence[tuple[float, str]]

_SUFFIXES = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k"))
_MONTH = 30.44
_CALENDAR = (-700_000, 2_900_000)


def ticks_for(box: Box, crowded: bool, dates: str = "") -> dict[str, Ticks]:
    """`dates` lists the axes whose values are days since 1970."""
    return {
        letter: (_dates if letter in dates else _numbers)(low, high, most)
        for letter, low, high, most in (
            ("x", box.left, box.right, 3.5 if crowded else 5.5),
            ("y", box.bottom, box.top, 5.5),
        )
    }


def _round_values(low: float, high: float, most: float) -> tuple[list[float], float]:
    least = (high - low) / most
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= 0.85 * least)
    return [k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1)], step


def _numbers(low: float, high: float, most: float) -> Ticks:
    size = max(abs(low), abs(high))
    is_short = size > 0.02 and size < 1e4 * (high - low)
    values, step = _round_values(low, high, most if is_short else 2.5)
    if not 1e-6 < size < 1e15:
        digits = 1 + math.ceil(math.log10(size / step))
        return [(value, format_number(value, digits)) for value in values]
    units = (pair for pair in _SUFFIXES if size >= max(pair[0], 2e4) and step >= pair[0] / 10)
    unit, suffix = next(units, (1.0, ""))
    decimals = max(0, -math.floor(math.log10(step / unit) + 1e-9))
    return [
        (value, f"{value / unit:.{decimals}f}{suffix}".replace("-", MINUS) if value else "0")
        for value in values
    ]


def _dates(low: float, high: float, most: float) -> Ticks:
    if not _CALENDAR[0] < low < high < _CALENDAR[1]:
        return _numbers(low, high, most)
    days = high - low
    if days > 36 * _MONTH:
        years = _round_values(1970 + low / 365.2425, 1970 + high / 365.2425, min(most, days / 365))
        moments = [np.datetime64(round(year) - 1970, "Y") for year in years[0]]
    elif days > 3 * _MONTH:
        step = next(months for months in (1, 2, 3, 6, 12) if days / _MONTH / months <= 4)
        first = step * math.floor(low / _MONTH / step)
        moments = [np.datetime64(first + step * k, "M") for k in range(7)]
    elif days > 3:
        moments = [np.datetime64(round(day), "D") for day in _round_values(low, high, 2.5)[0]]
    else:
        step = next(m for m in (1, 5, 15, 60, 180, 360, 720, 1440) if days * 1440 / m <= 4)
        first = step * math.floor(low * 1440 / step)
        moments = [np.datetime64(first + step * k, "m") for k in range(6)]
    ticks = [
        (float(moment.astype("datetime64[m]").astype(int)) / 1440, str(moment))
        for moment in moments
    ]
    return [
        (at, text[5:10] if text.endswith("T00:00") else text.rpartition("T")[2])
        for at, text in ticks
        if low <= at <= high
    ]
