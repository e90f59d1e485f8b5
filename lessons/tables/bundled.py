"""The data sets that come with the product."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from regression_geometry.lessons.tables.limits import TableError
from regression_geometry.lessons.tables.reading import read_table
from regression_geometry.lessons.tables.table import Table
from regression_geometry.lessons.tables.wording import listed, quoted


@dataclass(frozen=True)
class BundledTable:
    """A catalogue entry. `shows` is one line on what it teaches; `x` and `y` are columns."""

    slug: str
    title: str
    shows: str
    credit: str
    licence: str
    x: str
    y: str


@cache
def bundled_tables() -> tuple[BundledTable, ...]:
    """The catalogue, in the order in which to offer it."""
    return tuple(BundledTable(**entry) for entry in json.loads(_asset("catalogue.json")))


@cache
def load_bundled(slug: str) -> Table:
    """The table of one entry, named by its title. Tables are frozen, so callers share it."""
    titles = {entry.slug: entry.title for entry in bundled_tables()}
    if slug not in titles:
        raise TableError(
            f"There is no bundled table {quoted(slug)}. There are {listed(list(titles), 20)}."
        )
    # Naming the encoding spares the browser loading the library that would detect it.
    return read_table(_asset(f"{slug}.csv"), titles[slug], {"encoding": "utf-8"})


def _asset(name: str) -> bytes:
    return (files("regression_geometry.assets") / "data" / name).read_bytes()
