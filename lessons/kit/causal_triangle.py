"""A cause, an outcome and a third variable, joined by arrows that carry slopes."""

from collections.abc import Sequence

import numpy as np

from regression_geometry.lessons import marks
from regression_geometry.lessons.kit.angles import length
from regression_geometry.lessons.numbers import format_number
from regression_geometry.lessons.views import Drawing

_CAUSE, _THIRD, _OUTCOME = np.array([(0, 0, 0), (2, 0, 2.2), (4, 0, 0)], float)


def causal_triangle(names: Sequence[str], slopes: Sequence[float], through: bool) -> Drawing:
    """For a flat `Stage`. `names` are the cause's, the third variable's and the outcome's.

    `slopes` are those of the first two on the outcome, then the one between them. The cause acts
    `through` the third variable, or else is driven by it. The cause's own routes stand out.
    """
    cause, third, outcome = names
    found = [
        marks.label(_CAUSE, cause, "column", "on"),
        marks.label(_THIRD, third, "column", "on"),
        marks.label(_OUTCOME, outcome, "ink", "on"),
    ]
    link = (_CAUSE, _THIRD) if through else (_THIRD, _CAUSE)
    middle = (_CAUSE + _THIRD + _OUTCOME) / 3
    ways = [(_CAUSE, _OUTCOME), (_THIRD, _OUTCOME), link]
    for (start, end), slope in zip(ways, slopes, strict=True):
        inset = (end - start) * ((0.8 if end[2] == start[2] else 0.45) / length(end - start))
        counts = through or start is _CAUSE
        found += [
            marks.arrow(start + inset, end - inset, "accent" if counts else "muted"),
            marks.label((start + end) / 2, format_number(slope), "ink", away_from=middle),
        ]
    other = f"and through {third}" if through else f"and {third} drives both"
    words = f"The arrows say that {cause} acts on {outcome} directly, {other}."
    return Drawing(found, [], words, keep=[(-0.6, 0, -0.4), (4.6, 0, 2.5)])
