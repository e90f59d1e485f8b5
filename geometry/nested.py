"""Nested models: the extra sum of squares, F, and the sequential ANOVA table."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from regression_geometry.geometry import undefined
from regression_geometry.geometry.arrays import norm
from regression_geometry.geometry.least_squares import Fit, f_ratio, finite_f_p_value

REDUNDANT = "the added columns add no new direction"
ALREADY_PERFECT = "the fit is perfect with or without the added columns"


@dataclass(frozen=True)
class Comparison:
    """What some columns add to a model, tested against the residuals of the full one."""

    term: Hashable
    df: int
    sum_of_squares: float
    mean_square: float
    f_statistic: float
    p_value: float
    df_residual: int
    rss: float
    reason: str | None
    """Why there is no p-value, if there is none."""


def compare(smaller: Fit, larger: Fit) -> Comparison:
    """The F test of two fits to the same y, one's column space lying within the other's."""
    require_nested(smaller, larger)
    gain = norm(smaller._solution.residuals - larger._solution.residuals, larger._weights)
    return _test("added", gain, larger.rank - smaller.rank, larger)


def anova(fit: Fit, terms: Sequence[Hashable] | None = None) -> list[Comparison]:
    """What each term adds to those on its left, as R's `anova` gives it. The order matters.

    `terms` labels each column (by default with its index); neighbours with one label form a term.
    A leading constant column gets no row, and a wholly aliased term gets one with df 0.
    """
    labels = range(fit.p) if terms is None else list(terms)
    if len(labels) != fit.p:
        raise ValueError(f"terms has {len(labels)} labels, but X has {fit.p} columns")
    span, y = fit._span, fit._rows[-1]
    has_intercept = span.kept[:1] == [0] and not np.ptp(fit._rows[0])
    coordinates = span.split(fit._deviations if has_intercept else y)[0]
    effects = dict(zip(span.kept, coordinates.tolist(), strict=True))
    rows = []
    for label, columns in groupby(range(int(has_intercept), fit.p), key=lambda j: labels[j]):
        added = [effects[j] for j in columns if j in effects]
        rows.append(_test(label, math.hypot(*added), len(added), fit))
    return rows


def require_nested(smaller: Fit, larger: Fit) -> None:
    if not np.array_equal(smaller.y, larger.y):
        raise ValueError("smaller and larger must be fits to the same y")
    if not np.array_equal(np.asarray(smaller.weights), np.asarray(larger.weights)):
        raise ValueError("smaller and larger must have the same weights")
    if np.array_equal(smaller.X, larger.X[:, : smaller.p]):
        return
    for j in smaller._span.kept:
        if not larger._span.contains(smaller._rows[j], larger._weights):
            raise ValueError(f"column {j} of smaller is not in the column space of larger")


def _test(term: Hashable, gain: float, df: int, full: Fit) -> Comparison:
    gain = full._beyond_rounding(gain) if df else 0.0
    f = f_ratio(gain, df, full._miss, full.df_residual)
    reason = None
    if not df:
        reason = REDUNDANT
    elif not full.df_residual:
        reason = undefined.NO_FREEDOM
    elif not full._miss:
        reason = undefined.PERFECT if gain else ALREADY_PERFECT
    squares = full._squared(gain)
    return Comparison(
        term=term,
        df=df,
        sum_of_squares=squares,
        mean_square=squares / df if df else math.nan,
        f_statistic=f,
        p_value=finite_f_p_value(f, df, full.df_residual),
        df_residual=full.df_residual,
        rss=full.rss,
        reason=reason,
    )
