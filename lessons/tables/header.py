"""Which of a file's first rows names the columns, and where the data begin."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from regression_geometry.lessons.tables.cells import Content, Row, content, filled, is_comment
from regression_geometry.lessons.tables.dates import parse_date
from regression_geometry.lessons.tables.limits import TableError, check_shape
from regression_geometry.lessons.tables.wording import on_lines, quoted

ROW_NAMES = "row name"
_UNIT = re.compile(
    r"[(\[<].*[)\]>]|[-–%$€£°#]|°?[CFK]|[kcmµμn]?(?:m|g|s|l|L|N|J|W|V|A|Pa|Hz|mol)[23²³]?|"
    r"\S{1,6}/\S{1,6}|(?i:in|ft|lbs?|oz|mi|mph|mpg|hpa|kwh|ppm|usd|eur|gbp|sec|min|h|hrs?|yrs?|"
    r"(?:year|month|day|hour|minute|second|dollar|euro|unit|point|gram|meter|metre|pound)s|"
    r"inches|percent|text|count|yyyy\S*|deg ?[cf]?)"
)
_REMARK = re.compile(
    r"(?:sources?|notes?|quelle|fuente|exported|generated|created|downloaded|copyright|©)"
    r"(?: on| by| at)?\s*(?::|$)|©|copyright ",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Layout:
    """`names` has one entry per column, "" for a column without one; `start` indexes the sample.

    `valued` holds the columns that are mostly numbers or dates.
    """

    names: list[str]
    start: int
    valued: frozenset[int]
    notes: list[str]
    header: list[str] | None = None


def is_remark(cells: list[str]) -> bool:
    """Whether a row starts as a comment or a credit does, such as "Source: ..."."""
    return is_comment(cells) or _REMARK.match(filled(cells)[0]) is not None


def find_layout(rows: list[Row], separator: str, header_choice: str | None) -> Layout:
    """Find the table in a file's first rows, below any title, export details or comments."""
    sample = _Sample(rows, separator)
    first_data = sample.first_data_row()
    if header_choice is None:
        header = sample.header_above(first_data)
    elif header_choice == "none":
        header = None
    else:
        header = _row_on_line(rows, header_choice)
    if header is None:
        return _without_header(sample, first_data)
    return _under_header(sample, header)


class _Sample:
    """The first rows, what each cell looks like, and the shape that the data rows share."""

    def __init__(self, rows: list[Row], separator: str) -> None:
        self.separator = separator
        self.lines = [line for line, _ in rows]
        self.cells = [[cell.strip() for cell in cells] for _, cells in rows]
        look = cache(content)
        self.contents = [[look(cell) for cell in cells] for cells in self.cells]
        uncommented = [i for i, cells in enumerate(self.cells) if not is_comment(cells)]
        data = [i for i in uncommented if "value" in self.contents[i] and len(self.cells[i]) > 1]
        data = data or uncommented or list(range(len(rows)))
        widths = Counter(len(self.cells[index]) for index in reversed(data))
        self.width = max(widths) if separator == "sheet" else widths.most_common(1)[0][0]
        check_shape(0, self.width)
        self.typical = [index for index in data if self.fits(index)]
        self.valued = frozenset(
            column
            for column in range(self.width)
            if (seen := [kind for i in self.typical for kind in self.contents[i][column:][:1]])
            and seen.count("value") >= max(seen.count("word"), 1)
        )

    def fits(self, row: int) -> bool:
        return self.separator == "sheet" or len(self.cells[row]) == self.width

    def count(self, row: int, kind: Content) -> int:
        """How many of the row's cells in the columns of values look like this."""
        return sum(k == kind and c in self.valued for c, k in enumerate(self.contents[row]))

    def follows(self, row: int) -> bool:
        """Whether no empty line parts this row from the one before."""
        return self.lines[row] == self.lines[row - 1] + 1

    def first_data_row(self) -> int:
        if not self.valued:
            full = max(self.typical, key=lambda row: len(filled(self.cells[row])))
            return full + 1
        solid = [
            row
            for row in self.typical
            if not self.count(row, "word")
            and 2 * self.count(row, "value") > len(self.valued)
            and not self.is_numbered_header(row)
            and not (is_remark(self.cells[row]) and len(filled(self.cells[row])) == 2)
        ]
        # A few "name, value" details may stand above the real header and the longer table.
        for passed, (before, row) in enumerate(pairwise(solid[:12]), 1):
            if (
                row - 1 > before
                and 2 * passed < len(solid)
                and self.count(row - 1, "word") == len(self.valued)
                and self.fits(row - 1)
                and self.cells[row - 1] not in self.cells[: solid[0]]
                and not all(map(self.follows, range(before + 1, row)))
                and self.header_above(solid[0]) is None
            ):
                return row
        with_values = [row for row in self.typical if self.count(row, "value")]
        return solid[0] if solid else with_values[min(1, len(with_values) - 1)]

    def is_numbered_header(self, row: int) -> bool:
        """Years over columns that do not hold years, or the 0, 1, 2 that pandas writes."""
        columns = [c for c, kind in enumerate(self.contents[row]) if kind == "value"]
        cells = [self.cells[row][column] for column in columns]
        if len(cells) < 2 or not all(len(cell) < 5 and cell.isdecimal() for cell in cells):
            return False
        later = [other for other in self.typical if other > row][:20]
        if not later or sum(len(filled(self.cells[r])) >= len(cells) + 1 for r in range(row)) > 1:
            return False
        below = [cell for r in later for c in columns for cell in self.cells[r][c : c + 1] if cell]
        numbers = [int(cell) for cell in cells]
        if numbers == list(range(len(numbers))):
            return row == 0 and not any(cell.isdecimal() for cell in below)
        return (
            all(1800 <= a < b <= min(a + 10, 2100) for a, b in pairwise(numbers))
            and not any(cell.isdecimal() and 1700 <= int(cell[:5]) <= 2200 for cell in below)
            and not (row and self.count(row - 1, "word") == len(self.valued))
        )

    def names_in(self, row: int) -> list[str]:
        """The row's cells, without the "#" or "Data:" that some programs put before a header."""
        first, *rest = self.cells[row]
        is_label = first in ("#", "%") or first.endswith(":")
        if self.separator == "space" and is_label and len(rest) == self.width:
            return rest
        if first.startswith("#") and not first.lower().startswith("# of "):
            is_mark = first.startswith("# ") or self.separator == "space"
            return [first.lstrip("# ") or first if is_mark else first, *rest]
        return self.cells[row]

    def could_name(self, row: int) -> bool:
        names = self.names_in(row)
        if self.separator == "space" or is_comment(self.cells[row]):
            is_short = len(names) == self.width - 1 and not is_comment(self.cells[row])
            if len(names) != self.width and not is_short:
                return False
        if len(filled(names)) < min(2, self.width) and (names[0] or len(names) != 2):
            return False
        return not self.valued or self.count(row, "word") > 0 or self.is_numbered_header(row)

    def is_units(self, row: int) -> bool:
        cells = filled(self.cells[row])
        units = sum(_UNIT.fullmatch(cell) is not None for cell in cells)
        return "value" not in self.contents[row] and 2 * units > len(cells)

    def is_prose(self, row: int) -> bool:
        return "value" not in self.contents[row] and not is_comment(self.cells[row])

    def distinct_names(self, row: int) -> int:
        pairs = zip(self.cells[row], self.contents[row], strict=True)
        names = {cell for cell, kind in pairs if kind == "word"}
        return len(filled(self.cells[row])) if self.is_numbered_header(row) else len(names)

    def header_above(self, first_data: int) -> int | None:
        """The nearest row of names, unless that holds units or is data with a word in it."""
        candidates = [row for row in range(first_data) if self.could_name(row)]
        if not candidates:
            return None
        lower = candidates.pop()
        if self.separator == "space" and sum(map(self.is_prose, range(lower + 1, first_data))) > 1:
            return None  # Any sentence may happen to have as many words as the table has columns.
        for upper in reversed(candidates):
            if not self.outranks(upper, lower):
                break
            lower = upper
        return lower

    def outranks(self, upper: int, lower: int) -> bool:
        if is_remark(self.cells[upper]) or self.cells[upper][0].endswith(":"):
            return self.is_units(lower) and is_comment(self.cells[upper])
        if self.is_units(lower):
            return self.follows(lower)
        is_short = len(self.cells[upper]) == self.width - 1 and self.count(lower, "value") > 0
        if not (self.fits(upper) or is_short) or not all(
            map(self.follows, range(upper + 1, lower + 1))
        ):
            return False
        lead = self.distinct_names(upper) - self.distinct_names(lower)
        return lead > 0 or (
            lead == 0 and self.count(lower, "word") == 1 and not self.is_numbered_header(lower)
        )


def _row_on_line(rows: list[Row], choice: str) -> int:
    for index, (line, _) in enumerate(rows):
        if str(line) == choice:
            return index
    raise TableError(
        f"The header cannot be {quoted(choice)}. Give the number of a line near the top that "
        'holds the column names, or "none".'
    )


def _skipped(sample: _Sample, end: int) -> list[str]:
    if end == 0:
        return []
    first = quoted(" ".join(filled(sample.cells[0])))
    return [f"Skipped {on_lines(sample.lines[:end])} above the table: {first}."]


def _without_header(sample: _Sample, first_data: int) -> Layout:
    start = first_data if sample.valued else first_data - 1
    while start and "value" in sample.contents[start - 1] and sample.follows(start):
        is_title = sample.count(start - 1, "word") and not sample.fits(start - 1)
        if is_title or is_remark(sample.cells[start - 1]):
            break
        start -= 1
    note = "No line of column names was found, so the columns are called V1, V2 and so on."
    return Layout([""] * sample.width, start, sample.valued, [*_skipped(sample, start), note])


def _under_header(sample: _Sample, header: int) -> Layout:
    names = list(sample.names_in(header))
    notes = _skipped(sample, header)
    start = header + 1
    if start < len(sample.cells) and sample.valued and _holds_units(sample, start):
        units = quoted(" ".join(filled(sample.cells[start])))
        notes.append(f"Skipped line {sample.lines[start]}, which seems to hold units: {units}.")
        start += 1
    if header and sample.follows(header) and len(filled(sample.cells[header - 1])) > 1:
        # A name in a cell merged over two rows is saved in the upper one.
        above = sample.cells[header - 1] if sample.fits(header - 1) else []
        names = [name or "".join(above[c : c + 1]) for c, name in enumerate(names)]
    if sample.separator != "sheet" and _has_row_names(sample, header, len(names)):
        names.insert(0, ROW_NAMES)
        notes.append(
            "The header is one name short, as R writes it, so the first column holds row names."
        )
    elif sample.separator == "sheet":
        names += [""] * (sample.width - len(names))
    return Layout(names, start, sample.valued, notes, sample.cells[header])


def _holds_units(sample: _Sample, row: int) -> bool:
    labels = [cell for c, cell in enumerate(sample.cells[row]) if cell and c not in sample.valued]
    if sample.count(row, "word") == 0:
        # Dashes under the numbers and nothing under the labels; "NA, NA" would be an observation.
        return sample.is_units(row) and not labels and len(sample.valued) < sample.width
    return sample.is_units(row) or (
        not labels and "value" not in sample.contents[row] and sample.count(row, "word") > 1
    )


def _has_row_names(sample: _Sample, header: int, name_count: int) -> bool:
    rows = [sample.cells[row] for row in sample.typical if row > header]
    if name_count != sample.width - 1 or not any(cells[-1] for cells in rows):
        return False
    labels = [cells[0] for cells in rows]
    # 1,2,5 under x,y may as well be a decimal comma that nobody put in quotes.
    could_be_split = sample.separator == "comma" and all(
        cells[-1].isdecimal() and cells[-2].lstrip("-").isdecimal() for cells in rows
    )
    is_counted = labels == [str(number) for number in range(1, len(labels) + 1)]
    is_named = 0 not in sample.valued or all(label.isdecimal() for label in labels)
    if len(set(labels)) < len(labels) or (could_be_split and not (is_counted and name_count > 2)):
        return False
    return is_named or parse_date(labels[0]) is not None
