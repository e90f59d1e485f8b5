"""A small matrix as a grid of numbers, each in a cell shaded by its size."""

from collections.abc import Sequence

import numpy as np

from regression_geometry.geometry import Array
from regression_geometry.lessons import marks
from regression_geometry.lessons.formula import Tone
from regression_geometry.lessons.numbers import MINUS
from regression_geometry.lessons.views import Box, Drawing

_SHADES, _DEEPEST = 12, 0.5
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
    """For a `Plot` with `named_ticks="xy"`. An entry of size `full` has the deepest shade.

    `tones` are for positive and negative entries. `outlined` lists (row, column) cells to frame.
    """
    rows, columns = matrix.shape
    places = [(column, -row) for row in range(rows) for column in range(columns)]
    centres, entries = np.array(places, float)[:, None], matrix.ravel()
    # Cells of one shade share a mark, which keeps a frame small.
    shades = np.rint(_SHADES * np.clip(entries / full, -1, 1))
    found = [
        marks.area(
            centres[shades == shade] + _SQUARE, tones[shade < 0], _DEEPEST * abs(shade) / _SHADES
        )
        for shade in sorted(set(shades.tolist()) - {0})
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
