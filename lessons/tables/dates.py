"""Dates as people write them, counted in days since 1970-01-01 as R counts them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

_EPOCH = datetime(1970, 1, 1)
_ONE_DAY = timedelta(days=1)
_ISO = re.compile(r"[12]\d{3}-\d\d-\d\d(?:[T ]\d\d:\d\d:\d\d)?")
# As in spreadsheets: 29 is 2029 and 30 is 1930.
FIRST_SHORT_YEAR = 1930
_MONTH_NAMES = (
    "january januar janvier janv enero ene jän",
    "february februar février févr febrero",
    "march märz mär mrz mars marzo",
    "april avril avr abril abr",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet juil julio",
    "august août agosto ago",
    "september sept septembre septiembre",
    "october oktober okt octobre octubre",
    "november novembre noviembre",
    "december dezember dez décembre déc diciembre dic",
)
_MONTHS = {
    name: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in (names[:3], *names.split())
}
_TIME = re.compile(
    r"(?:t|,? +)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?([ap]m)? ?"
    r"(?:z|utc|gmt|([-+])(\d\d):?(\d\d)?)?$"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_IN_FIGURES = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_NAME = r"(?P<m>[^\W\d_]{3,10})\.?"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<y>\d{4}|\d\d)"
_UNAMBIGUOUS = tuple(
    re.compile(pattern)
    for pattern in (
        r"(?P<y>\d{4})([-/.])(?P<m>\d\d?)\2(?P<d>\d\d?)",
        r"(?P<y>\d{4})年(?P<m>\d\d?)月(?:(?P<d>\d\d?)日)?",
        r"(?P<y>(?:1[89]|20)\d\d)(?P<m>\d\d)(?P<d>\d\d)",
        r"(?P<y>\d{4})[-/m](?P<m>\d\d)",
        r"(?P<m>\d\d?)/(?P<y>\d{4})",
        r"(?P<y>\d{4})[- ]?q(?P<q>[1-4])",
        r"q(?P<q>[1-4])[- ](?P<y>\d{4})",
        rf"{_DAY}[-/ ]?{_NAME}[-/, ]*{_YEAR}",
        rf"{_NAME}[-/ ]{_DAY}[-/, ]+{_YEAR}",
        rf"(?P<y>\d{{4}})[-/ ]{_NAME}(?:[-/ ]{_DAY})?",
        rf"{_NAME}[-/, ]+(?P<y>\d{{4}})",
        rf"{_NAME}-(?P<y>\d\d)",
    )
)
ORDERS = ("day-first", "month-first", "year-first")


@dataclass(frozen=True, slots=True)
class Date:
    """A cell's value in days under each of `ORDERS`; None where that order gives no date."""

    days: tuple[float | None, ...]
    has_short_year: bool = False


def parse_date(cell: str) -> Date | None:
    """Every way to read this cell as a date. A time with a zone is moved to UTC."""
    if not 6 <= len(cell) <= 50:
        return None
    if _ISO.fullmatch(cell):
        # The commonest form, and the standard library reads it several times faster.
        with suppress(ValueError):
            return Date(((datetime.fromisoformat(cell) - _EPOCH) / _ONE_DAY,) * len(ORDERS))
    cell = _WEEKDAY.sub("", cell.lower())
    time = 0.0
    if ":" in cell:
        clock = _TIME.search(cell)
        if clock is None or int(clock[1]) > 24 or int(clock[2]) > 59:
            return None
        cell, time = cell[: clock.start()], _fraction_of_day(clock)
    if match := _IN_FIGURES.fullmatch(cell):
        first, mark, second, last = match.groups()
        days = (
            _days(last, int(second), int(first), time),
            None if mark == "." else _days(last, int(first), int(second), time),
            _days(first, int(second), int(last), time) if len(first) == len(last) else None,
        )
        return Date(days, len(last) == 2) if days != (None, None, None) else None
    for pattern in _UNAMBIGUOUS:
        if match := pattern.fullmatch(cell):
            parts = match.groupdict()
            day = _days(parts["y"], _month(parts), int(parts.get("d") or 1), time)
            return None if day is None else Date((day, day, day), len(parts["y"]) == 2)
    return None


def likely_orders(dates: Iterable[Date], has_dashes: bool) -> list[int]:
    """The positions in `ORDERS` that read the most of these dates, and read them differently."""
    readings = list(zip(*(date.days for date in dates), strict=True))
    unread = [reading.count(None) for reading in readings]
    best = [order for order, count in enumerate(unread) if count == min(unread)]
    # 24-01-15 may well start with its year; 24/01/15 does so only if nothing else fits.
    if len(best) > 1 and not has_dashes:
        best = [order for order in best if ORDERS[order] != "year-first"]
    return [
        order
        for position, order in enumerate(best)
        if all(readings[order] != readings[earlier] for earlier in best[:position])
    ]


def date_text(days: float) -> str:
    """The ISO form of a count of days, with the time only if it is not midnight."""
    moment = _EPOCH + timedelta(milliseconds=round(days * 86_400_000))
    return moment.isoformat(" ").removesuffix(" 00:00:00")


def _month(parts: dict[str, str]) -> int:
    if "q" in parts:
        return 3 * int(parts["q"]) - 2
    return int(parts["m"]) if parts["m"].isdecimal() else _MONTHS.get(parts["m"], 0)


def _days(year: str, month: int, day: int, time: float) -> float | None:
    number = int(year)
    if len(year) <= 2:
        number = FIRST_SHORT_YEAR + (number - FIRST_SHORT_YEAR) % 100
    # Outside these years, four digits and a dash are a code rather than a date.
    if not 1000 <= number <= 2999:
        return None
    try:
        return (datetime(number, month, day) - _EPOCH).days + time
    except ValueError:
        return None


def _fraction_of_day(clock: re.Match[str]) -> float:
    hour, minute, second, half, sign, zone_hour, zone_minute = clock.groups()
    hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
    minutes = 60 * hours + int(minute)
    if sign:
        minutes -= int(sign + "1") * (60 * int(zone_hour) + int(zone_minute or 0))
    return (60 * minutes + float((second or "0").replace(",", "."))) / 86_400
