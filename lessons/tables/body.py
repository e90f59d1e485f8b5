"""From the rows below the header to columns of cells, without footnotes or repeated headers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from regression_geometry.lessons.tables.cells import Row, content, filled, is_comment, is_rule
from regression_geometry.lessons.tables.header import Layout, is_remark
from regression_geometry.lessons.tables.limits import TableError, check_shape
from regression_geometry.lessons.tables.numerals import CELL_BREAK
from regression_geometry.lessons.tables.wording import counted, on_lines, quoted

# Cells are packed a batch at a time, so that millions of small strings never exist at once.
_BATCH_CELLS = 50_000
_LONGEST_FOOTER = 100


@dataclass(frozen=True)
class Body:
    """Each column's cells joined by `CELL_BREAK`, and the line that each row came from."""

    columns: list[str]
    lines: NDArray[np.int64]
    notes: list[str]

    def last_rows(self, count: int) -> list[tuple[str, ...]]:
        tails = (column.rsplit(CELL_BREAK, count)[-count:] for column in self.columns)
        return list(zip(*tails, strict=True))

    def without_last(self, count: int) -> "Body":
        columns = [column.rsplit(CELL_BREAK, count)[0] for column in self.columns]
        return replace(self, columns=columns, lines=self.lines[:-count])


def read_body(rows: Iterator[Row], layout: Layout, separator: str) -> Body:
    """Read every remaining row. A row whose cells may have shifted is an error."""
    packer = _Packer(layout, separator)
    waiting: list[Row] = []
    while batch := list(islice(rows, max(_BATCH_CELLS // len(layout.names), 1))):
        waiting += batch
        packer.add(waiting[:-_LONGEST_FOOTER])
        waiting = waiting[-_LONGEST_FOOTER:]
    end = _footer_start(waiting, layout, separator)
    packer.add(waiting[:end])
    if not packer.lines:
        raise TableError(
            "The file has no rows of data. It needs a line of column names, "
            "and then one line for each observation."
        )
    notes = [f"{remark} {on_lines(lines)}." for remark, lines in packer.irregular.items() if lines]
    if footer := [row for row in waiting[end:] if not is_rule(row[1])]:
        text = quoted(" ".join(filled(footer[0][1])))
        notes.append(f"Skipped {on_lines([line for line, _ in footer])} below the table: {text}.")
    columns = [CELL_BREAK.join(pieces) for pieces in packer.pieces]
    return Body(columns, np.array(packer.lines, dtype=np.int64), notes)


class _Packer:
    """Gathers rows into columns, and remembers the lines that needed mending."""

    def __init__(self, layout: Layout, separator: str) -> None:
        self.layout = layout
        self.separator = separator
        self.width = len(layout.names)
        self.pieces: list[list[str]] = [[] for _ in layout.names]
        self.lines: list[int] = []
        self.irregular: dict[str, list[int]] = {}
        self.seen = 0

    def add(self, rows: list[Row]) -> None:
        self.seen += len(rows)
        check_shape(self.seen, self.width)
        first_name = self.layout.header[0] if self.layout.header else None
        kept = []
        for line, cells in rows:
            first = cells[0].strip()
            is_usual = len(cells) == self.width and first != first_name
            if not is_usual or first.startswith(("#", "//", "--", "==", ":-")):
                cells = self._mended(line, cells)
            if cells:
                kept.append(cells)
                self.lines.append(line)
        if kept:
            for pieces, column in zip(self.pieces, zip(*kept, strict=True), strict=True):
                pieces.append(CELL_BREAK.join(map(str.strip, column)))

    def _note(self, remark: str, line: int) -> None:
        self.irregular.setdefault(remark, []).append(line)

    def _mended(self, line: int, cells: list[str]) -> list[str]:
        """The row at the table's width, or no cells if it is not an observation."""
        extra = len(cells) - self.width
        if [cell.strip() for cell in cells] == self.layout.header and self.layout.valued:
            self._note("Skipped the repeated header on", line)
            return []
        if is_comment(cells) and _is_prose(cells, self.layout, self.separator):
            self._note("Skipped the comment on", line)
            return []
        if is_rule(cells):
            return []
        if extra > 0 and filled(cells[self.width :]):
            if self.separator != "sheet":
                raise self._misfit(line, cells)
            self._note("Ignored cells to the right of the table on", line)
        elif extra < 0 and self.separator == "space":
            raise self._misfit(line, cells)
        elif extra < 0 and self.separator != "sheet" and any(self.layout.names[extra:]):
            self._note("Cells are missing, and were taken to be the last ones, on", line)
        return cells[: self.width] + [""] * -extra

    def _misfit(self, line: int, cells: list[str]) -> TableError:
        if self.separator != "space":
            fix = f"Put quotes around a cell that holds a {self.separator}, and name every column."
        elif len(cells) > self.width:
            fix = "Put quotes around a cell that holds a space, or save the table as CSV."
        else:
            fix = "Write NA for a missing value, or save the table as CSV."
        if not self.lines:
            fix += " If the column names were looked for on the wrong line, set the header."
        return TableError(
            f"Line {line} has {counted(len(cells), 'cell')}, but the table has "
            f"{counted(self.width, 'column')}: {quoted(' | '.join(cells))}. {fix}"
        )


def _is_prose(cells: list[str], layout: Layout, separator: str) -> bool:
    """Whether a row that starts with # is a comment rather than, say, the observation "# 12"."""
    is_misfit = separator != "sheet" and len(cells) != len(layout.names)
    return is_misfit or len(filled(cells)) == 1 or 0 in layout.valued or ":" in cells[0]


def _footer_start(rows: list[Row], layout: Layout, separator: str) -> int:
    end = len(rows)
    while end and _is_footnote(rows, end - 1, layout, separator):
        end -= 1
    return end


def _is_footnote(rows: list[Row], index: int, layout: Layout, separator: str) -> bool:
    line, cells = rows[index]
    written = filled(cells)
    contents = [content(cell) for cell in cells]
    labels = len(set(range(len(layout.names))) - layout.valued)
    is_misfit = separator != "sheet" and len(cells) != len(layout.names)
    if is_rule(cells) or (is_comment(cells) and _is_prose(cells, layout, separator)):
        return True
    if not layout.valued:
        return False
    stands_apart = index > 0 and line > rows[index - 1][0] + 1
    is_odd = is_misfit or stands_apart or 0 in layout.valued or "value" not in contents
    if is_odd and is_remark(cells) and (is_misfit or ":" in written[0]):
        return True
    if "value" in contents:
        return is_misfit and contents.count("word") >= labels + 2
    if "word" not in contents:
        return False
    misplaced = sum(kind == "word" and c in layout.valued for c, kind in enumerate(contents))
    is_lone = len(written) == 1 and (misplaced > 0 or len(written[0].split()) > 3)
    return is_misfit or stands_apart or is_lone or (separator == "space" and misplaced > 1)
