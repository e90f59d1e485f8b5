"""The files that one page has sent. They live in memory, and only as long as its conversation."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from weakref import WeakSet

import numpy as np

from regression_geometry.lessons.refusal import Refusal, quoted
from regression_geometry.lessons.sandbox.reader_process import read_apart
from regression_geometry.lessons.tables import Choices, Column, Table, check_size, load_bundled

FILE = "file:"
MEMORY_FOR_TABLES = 1_000_000_000
"""Bytes, for all the pages that one process serves."""

_FITTING_BYTES_A_ROW = 400
_BYTES_A_CATEGORY = 60
_FULL = (
    "The server has no room for another table of this size just now. "
    "Try a smaller file, or try again later."
)
_in_use: ContextVar["Shelf | None"] = ContextVar("shelf", default=None)
_shelves: WeakSet["Shelf"] = WeakSet()
_counting = threading.Lock()


class NotSent(Refusal):
    """The page has to send the file, or send it again."""


class Shelf:
    def __init__(self) -> None:
        self.size = 0
        self._files: dict[str, bytes] = {}
        self._tables: dict[tuple[str, str], Table] = {}
        self._arriving = bytearray()
        self._was_full = False
        with _counting:
            _shelves.add(self)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Within this, `table_of` finds these files and no other page's."""
        token = _in_use.set(self)
        try:
            yield
        finally:
            _in_use.reset(token)

    def holds(self, source: str) -> bool:
        return source in self._files

    def receive(self, at: int, size: int, part: bytes) -> str | None:
        """Take the part of a file that starts at byte `at`. The last part gives its source name."""
        check_size(size)
        if at == 0:
            self._arriving = bytearray()
        if at != len(self._arriving) or at + len(part) > size:
            raise NotSent("Part of the file was lost on its way. Open it again.")
        self._make_room(size - at)
        self._arriving += part
        if len(self._arriving) < size:
            return None
        data, self._arriving = bytes(self._arriving), bytearray()
        source = FILE + hashlib.sha256(data).hexdigest()[:32]
        self._files[source] = data
        return source

    def table(self, source: str, choices: Choices) -> Table | None:
        key = (source, repr(sorted(choices.items())))
        if key not in self._tables and source in self._files:
            # The first is the one in use. Any other was tried and not taken up.
            self._tables = dict(list(self._tables.items())[:1])
            table = _with_two_numeric(read_apart(self._files[source], choices))
            self._make_room(_size_of(table))
            self._tables[key] = table
        if key not in self._tables and self._was_full:
            raise Refusal(_FULL)
        return self._tables.get(key)

    def keep_only(self, table: Table | None, spare: str = "") -> None:
        """Forget all but this table and its file, and the file `spare`. The page has the rest."""
        self._tables = {key: held for key, held in self._tables.items() if held is table}
        wanted = {spare, *(source for source, _ in self._tables)}
        self._files = {name: data for name, data in self._files.items() if name in wanted}
        self._arriving = bytearray()
        self.size = self._held()

    def _held(self) -> int:
        files = sum(map(len, self._files.values())) + len(self._arriving)
        return files + sum(map(_size_of, self._tables.values()))

    def _make_room(self, more: int) -> None:
        with _counting:
            size = self._held() + more
            others = sum(shelf.size for shelf in _shelves if shelf is not self)
            self._was_full = others + size > MEMORY_FOR_TABLES
            if self._was_full:
                raise Refusal(_FULL)
            self.size = size


def table_of(source: str, choices: Choices, name: str) -> Table:
    """A bundled table, or one that the page now being answered has sent."""
    if not source.startswith(FILE):
        return load_bundled(source)
    shelf = _in_use.get()
    table = shelf.table(source, choices) if shelf else None
    if table is None:
        raise NotSent(
            f"Its table, {quoted(name, 60)}, is not in this browser. "
            "Open the file that was saved with Share, or open that table here first."
        )
    return table


def _with_two_numeric(table: Table) -> Table:
    """A lone column of numbers can still be plotted, against its row number."""
    if sum(column.kind != "text" for column in table.columns) != 1 or "Row" in table.names:
        return table
    rows = Column("Row", "numeric", np.arange(1.0, table.row_count + 1))
    notes = (*table.notes, 'There is one column of numbers, so "Row" was added to count the rows.')
    return replace(table, columns=(rows, *table.columns), notes=notes)


def _size_of(table: Table) -> int:
    cells = table.row_count * (8 * len(table.columns) + _FITTING_BYTES_A_ROW)
    words = (column.categories for column in table.columns)
    return cells + sum(_BYTES_A_CATEGORY * len(each) + sum(map(len, each)) for each in words)
