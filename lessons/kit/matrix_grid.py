"""A small matrix as a grid of numbers, each over a tile whose area shows its size."""

from collections.abc import Sequence

import numpy as np

from regression_geometry.geometry import Array
from regression_geometry.lessons import marks
from regression_geometry.lessons.formula import Tone
from regression_geometry.lessons.numbers import MINUS
from regression_geometry.lessons.views import Box, Drawing

_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1), (np.nan, np.nan)]) / 2


def matrix_grid(
    matrix: Array,
    row_names: Sequence[str],
    column_names: Sequence[str],
    description: str = "",
    *,
    tones: tuple[Tone, Tone] = ("fit", "muted"),
    outlined: Sequence[tuple[int, int]] = (),
    outline: Tone = "column",
    full: float = 1.0,
) -> Drawing:
    """For a `Plot` with `named_ticks="xy"`. An entry of size `full` fills its cell.

    `tones` are for positive and negative entries. `outlined` lists (row, column) cells to frame.
    """
    rows, columns = matrix.shape
    places = [(column, -row) for row in range(rows) for column in range(columns)]
    centres, entries = np.array(places, float)[:, None], matrix.ravel()
    tiles = centres + np.sqrt(np.minimum(np.abs(entries) / full, 1))[:, None, None] * _SQUARE
    found = [
        marks.area(tiles[chosen], tone, 0.28)
        for tone, chosen in zip(tones, (entries > 0, entries < 0), strict=True)
        if chosen.any()
    ]
    if outlined:
        frames = centres[[row * columns + column for row, column in outlined]] + 0.96 * _SQUARE
        found.append(marks.line(frames, outline, 2))
    found += [
        marks.label(place, _two_decimals(entry), "ink", "on")
        for place, entry in zip(places, entries.tolist(), strict=True)
    ]
    ticks = {
        "x": [(float(column), name) for column, name in enumerate(column_names)],
        "y": [(float(-row), name) for row, name in enumerate(row_names)],
    }
    return Drawing(found, [], description, Box(-0.5, columns - 0.5, 0.5 - rows, 0.5), ticks=ticks)


def _two_decimals(entry: float) -> str:
    """Fixed decimals, so that the columns line up and no number outgrows its cell."""
    return f"{entry:.2f}".replace("-", MINUS) if abs(entry) >= 0.005 else "0.00"
