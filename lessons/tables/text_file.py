"""From the bytes of a text file to rows of cells, by the separator that makes the best table."""

import csv
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import pairwise

from regression_geometry.lessons.tables.cells import (
    SAMPLE_ROWS,
    Content,
    Grid,
    Row,
    content,
    filled,
    is_comment,
    is_rule,
    printable,
)
from regression_geometry.lessons.tables.choices import Choices
from regression_geometry.lessons.tables.limits import (
    MAX_LINE_LENGTH,
    MAX_LINES,
    TableError,
    check_shape,
)
from regression_geometry.lessons.tables.wording import on_lines, quoted

Splitter = Callable[[list[str], list[str]], Iterator[Row]]

_DELIMITERS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|"}
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_SAMPLE_CHARACTERS = 200_000
# Spaces also stand inside cells, so they must make a clearly better table than a delimiter does.
_SPACE_HANDICAP = 0.7
_WORD = re.compile(r'"((?:[^"\\]|\\.|"")*+)"(?!\S)|(\S+)')
_WRAPPED_ROW = re.compile(r'"(?=.*[,;\t])(?:[^"]|"")*+"')
_WIDE_GAP = re.compile(r"\s{2,}|\t")
_UNSPLIT_NUMBERS = re.compile(r"\d[;\t|] *[-\d]|^\d+ +-?\d+$")


def read_text(data: bytes, choices: Choices) -> Grid:
    """The rows of a CSV, TSV or space-aligned file."""
    lines = _lines(_decode(data, choices.get("encoding")))
    wanted = choices.get("separator")
    if hint := re.fullmatch(r'"?sep=(.)"?[,; ]*', lines[0], re.IGNORECASE):
        wanted = wanted or {mark: name for name, mark in _DELIMITERS.items()}.get(hint[1])
        lines[0] = ""
    sample = _sample(lines)
    if all(map(_WRAPPED_ROW.fullmatch, sample)):
        # A spreadsheet that opened the file as one column saves each whole row in quotes.
        lines = [_unwrapped(line) for line in lines]
        sample = _sample(lines)
    look = cache(content)
    separator, split = max(
        (pair for pair in _splitters(sample, look) if wanted in (None, pair[0])),
        key=lambda pair: _score(pair[0], pair[1], sample, look),
    )
    notes: list[str] = []
    return Grid(split(lines, notes), separator, notes)


def _decode(data: bytes, encoding: str | None) -> str:
    import chardet

    encoding = (
        encoding
        or chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data))["encoding"]
    )
    if encoding is None:
        raise TableError("This is not a text file or an xlsx workbook. Save the table as CSV.")
    try:
        return printable(data.decode(encoding, errors="replace"))
    except (LookupError, ValueError):
        raise TableError(f"{quoted(encoding)} is not a text encoding. Try utf-8.") from None


def _lines(text: str) -> list[str]:
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if (count := text.count("\n")) > MAX_LINES:
        check_shape(count, 1)
    lines = text.split("\n")
    if len(longest := max(lines, key=len)) > MAX_LINE_LENGTH:
        raise TableError(
            f"Line {lines.index(longest) + 1} is longer than the limit of {MAX_LINE_LENGTH:,} "
            "characters. Save the table as CSV, with one row on each line."
        )
    return lines


def _unwrapped(line: str) -> str:
    return line[1:-1].replace('""', '"') if _WRAPPED_ROW.fullmatch(line) else line


def _sample(lines: list[str]) -> list[str]:
    sample: list[str] = []
    size = rows = 0
    for line in filter(str.strip, lines):
        sample.append(line)
        size += len(line)
        rows += not line.startswith("#")
        if rows >= SAMPLE_ROWS or size > _SAMPLE_CHARACTERS:
            break
    return sample


def _splitters(sample: list[str], look: Callable[[str], Content]) -> Iterator[tuple[str, Splitter]]:
    """Every way to cut the lines, the more usual first."""
    for name, delimiter in _DELIMITERS.items():
        yield name, partial(_delimited, delimiter)
    yield "space", partial(_line_by_line, _words)
    yield "space", partial(_line_by_line, lambda line: _WIDE_GAP.split(line.strip()))
    # Only position can tell which cell of an aligned row was left blank.
    is_data = [_is_mostly_values(line, look) for line in sample]
    if any(is_data):
        data = [line for line, flag in zip(sample, is_data, strict=True) if flag]
        above = [line for line in sample[: is_data.index(True)] if not is_rule([line])]
        for aligned in (above[-1:] + data, data):
            yield "space", partial(_line_by_line, partial(_at_gutters, _gutters(aligned)))


def _is_mostly_values(line: str, look: Callable[[str], Content]) -> bool:
    contents = [look(word) for word in line.split()]
    return not is_comment([line]) and 3 * contents.count("value") >= len(contents)


def _score(
    separator: str, split: Splitter, sample: list[str], look: Callable[[str], Content]
) -> float:
    """How much of the sample becomes rows of one width, full of values, under a fitting header."""
    rows: list[list[str]] = []
    try:
        for _, cells in split(sample, []):
            if not (is_comment(cells) or is_rule(cells) or cells[0] == "%"):
                rows.append(cells)
    except TableError:
        pass  # The sample may end inside a quoted cell; a real fault is reported later.
    by_width: defaultdict[int, float] = defaultdict(float)
    first_data: dict[int, int] = {}
    for index, cells in enumerate(rows):
        if len(cells) > 1:
            written = filled(cells)
            words = [cell for cell in written if look(cell) == "word"]
            unsplit = sum(_UNSPLIT_NUMBERS.search(word) is not None for word in words)
            # Blank cells count against a cut by position, which can invent a column of them.
            size = len(cells if separator == "space" else written)
            share = max(len(written) - len(words) - unsplit, 0) / size
            by_width[len(cells)] += 0.1 + share
            if len(words) < len(written):
                first_data.setdefault(len(cells), index)
    if not by_width:
        return 0.0
    width = max(by_width, key=by_width.__getitem__)
    start = first_data.get(width, 0)
    # A cut by position gives any line the right width, so there only the filled cells count.
    above = {
        len(filled(cells) if separator == "space" else cells)
        for cells in rows[max(start - 2, 0) : start]
    }
    score = by_width[width] * (_SPACE_HANDICAP if separator == "space" else 1)
    if above and width not in above:
        has_row_names = width - 1 in above and width > 2 and all(rows[start])
        return score * (0.8 if has_row_names else 0.5)
    return score


def _delimited(delimiter: str, lines: list[str], notes: list[str]) -> Iterator[Row]:
    if delimiter == "|":
        lines = [_without_frame(line) for line in lines]
    reader = csv.reader(
        (_without_loose_quote(line) + "\n" for line in lines),
        delimiter=delimiter,
        skipinitialspace=True,
    )
    first = 1
    wrapped: list[int] = []
    try:
        for cells in reader:
            last = reader.line_num
            if last > first:
                # A quote that is never closed would swallow the rows below it unseen.
                list(csv.reader(lines[first - 1 : last], reader.dialect, strict=True))
                wrapped.append(first)
            if any(map(str.strip, cells)):
                yield first, cells
            first = last + 1
    except csv.Error:
        raise TableError(
            f"Line {first} opens a quotation mark that is not closed where a cell ends: "
            f"{quoted(lines[first - 1])}. Close it or remove it."
        ) from None
    if wrapped:
        notes.append(f"A quoted cell runs over several lines, from {on_lines(wrapped)}.")


def _without_frame(line: str) -> str:
    line = line.strip()
    return line[1:-1] if line.startswith("|") and line.endswith("|") else line


def _without_loose_quote(line: str) -> str:
    """A comment is prose, and its quotation marks need not pair up."""
    return line.replace('"', "") if line.startswith("# ") and line.count('"') % 2 else line


def _line_by_line(
    cut: Callable[[str], list[str]], lines: list[str], notes: list[str]
) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if any(cells := cut(line)):
            yield number, cells


def _words(line: str) -> list[str]:
    if '"' not in line:
        return line.split()
    return [bare or inside.strip() for inside, bare in _WORD.findall(line)]


def _gutters(lines: list[str]) -> list[int]:
    """The position just past each column, where every one of these lines has a space."""
    inked = {index for line in lines for index, mark in enumerate(line) if mark != " "}
    return sorted(index + 1 for index in inked if index + 1 not in inked)[:-1]


def _at_gutters(gutters: list[int], line: str) -> list[str]:
    if not line.strip() or any(line[gutter : gutter + 1].strip() for gutter in gutters):
        return line.split()
    return [line[start:end].strip() for start, end in pairwise([0, *gutters, len(line)])]
