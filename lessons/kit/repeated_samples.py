"""Pictures of many samples from one known line."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from regression_geometry.geometry import Array, MonteCarlo
from regression_geometry.lessons import marks
from regression_geometry.lessons.handles import Changes, Handle
from regression_geometry.lessons.kit.scatter import subscript
from regression_geometry.lessons.readouts import Number, Readout
from regression_geometry.lessons.state import with_item
from regression_geometry.lessons.views import Box, Drawing


def with_error(
    name: str, estimate: MonteCarlo, digits: int = 3, *, percent: bool = False
) -> dict[str, Readout]:
    """The readouts `name` and `name-error` of a simulated value."""
    scale, unit = (100, "%") if percent else (1, "")
    return {
        name: Number(scale * estimate.value, digits, unit=unit),
        f"{name}-error": Number(scale * estimate.error, 2, unit=unit),
    }


def fitted_lines(coefficients: Array, box: Box) -> marks.Mark:
    """A faint line across the plot for each row of intercept and slope."""
    starts, ends = (
        np.array([np.full(len(coefficients), x), coefficients @ (1, x)]).T for x in box[:2]
    )
    return marks.segments(starts, ends, "fit", 1.25, opacity=0.3)


def error_bars(
    x: Array, centres: Array, sds: Array, limits: tuple[float, float], parameter: str = "sds"
) -> tuple[list[marks.Mark], list[Handle]]:
    """A bar of one SD each way at each x, with handles `sd-0`, … on their tops."""

    def moved(row: int, sd: float) -> Changes:
        return {parameter: with_item(sds, row, sd)}

    tops, spreads = np.array([x, centres + sds]).T, sds.tolist()
    found = [marks.segments(np.array([x, centres - sds]).T, tops, "other", 4)]
    handles = []
    for row, sd in enumerate(spreads):
        found.append(marks.label(tops[row], f"$σ{subscript(row + 1)}$", "other", "above"))
        handles.append(
            Handle(
                f"sd-{row}",
                f"Standard deviation of error {row + 1}",
                values=[sd],
                along=[(0.0, 1.0)],
                move=partial(moved, row),
                origin=(x[row], centres[row]),
                tone="other",
                limits=[limits],
                magnets=[spreads[:row] + spreads[row + 1 :]],
            )
        )
    return found, handles


def interval_ladder(intervals: Array, truth: float, span: Sequence[float]) -> Drawing:
    """One interval a rung, with those that miss `truth` picked out."""
    count = len(intervals)
    rungs = np.arange(1.0, count + 1)
    starts, ends = (np.array([limit, rungs]).T for limit in intervals.T)
    missed = (intervals[:, 0] > truth) | (intervals[:, 1] < truth)
    misses, top = int(missed.sum()), 1.04 * count
    found = [
        marks.segments(starts[~missed], ends[~missed], "fit", 1.5, opacity=0.55),
        marks.segments(starts[missed], ends[missed], "accent", 3),
        marks.line([(truth, 0), (truth, top)], "ink", 1.5, dashed=True),
        marks.label((truth, top), "truth", "ink", "above"),
        marks.label((span[1], 1.08 * count), f"misses: {misses}", "accent", "left"),
    ]
    words = f"Of the first {count} intervals, {misses} miss the true value."
    return Drawing(found, description=words, box=Box(span[0], span[1], 0, 1.17 * count))
