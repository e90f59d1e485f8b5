"""Readouts and sentences that several lessons share."""

from collections.abc import Sequence
from fractions import Fraction

from regression_geometry.geometry import Array, Fit, angle
from regression_geometry.lessons.formula import Span, Tone
from regression_geometry.lessons.numbers import format_number, format_signed
from regression_geometry.lessons.readouts import Column, Formula, Number, Readout

LINE_CAPTION = "$ŷ = [{intercept} {slope}](fit) x$ · residual sum of squares $[{rss}](residual)$"
"""A caption for a scatterplot, filled by `line_readouts`."""


def line_readouts(line: Fit) -> dict[str, Readout]:
    """`n`, `intercept`, `slope` and `rss` for a straight line, with or without an intercept."""
    *intercept, slope = line.coefficients.tolist()
    return {
        "n": line.n,
        "intercept": intercept[0] if intercept else 0.0,
        "slope": Number(slope, signed=True, why="x does not vary"),
        "rss": line.rss,
    }


def line_columns(x: Array, y: Array, line: Fit) -> list[Column]:
    return [
        Column("x", "x", x, "column"),
        Column("y", "y", y),
        Column("fitted", "ŷ", line.fitted, "fit"),
        Column("residual", "e", line.residuals, "residual"),
        Column("leverage", "h", line.leverage, "muted"),
    ]


def measured(fit: Fit, quantity: str, digits: int = 3) -> Number:
    """One of a fit's numbers, with the reason if it is undefined."""
    value = getattr(fit, quantity)
    return Number(value, digits, why=None if value == value else fit.why_undefined(quantity))


def degrees_between(first: Array, second: Array, why: str) -> Number:
    return Number(angle(first, second), unit="°", why=why)


def products(
    left: Sequence[float | Fraction], right: Sequence[float | Fraction], tone: Tone, digits: int = 2
) -> Formula:
    """A dot product written out, as in −1(1) + 1(−2) + 3(1), with the second factors in `tone`."""
    parts: list[Span] = []
    for row, (first, second) in enumerate(zip(left, right, strict=True)):
        factor = f") {format_signed(first, digits)}" if row else format_number(first, digits)
        parts += [Span(f"{factor}("), Span(format_number(second, digits), tone, row)]
    return Formula([*parts, Span(")")])


def line_in_words(line: Fit) -> str:
    *intercept, slope = line.coefficients.tolist()
    rss = f"The residual sum of squares is {format_number(line.rss)}."
    if slope != slope:
        return f"No single line is best. {rss}"
    start = format_number(intercept[0] if intercept else 0.0)
    return f"The fitted line has intercept {start} and slope {format_number(slope)}. {rss}"


def line_notice(line: Fit) -> str:
    """The degenerate states of a straight line with an intercept."""
    if line.rank < 2:
        return (
            "Every x is the same, so the plane has shrunk to a line. Any line through the mean "
            "fits equally well, and the slope is undefined."
        )
    if line.total_ss == 0:
        return "Every y is the same, so there is no variation to explain: r and R² are undefined."
    if line.rss == 0:
        return "The points lie on a line, so y is in the plane: e = 0, and it makes no angle."
    if not line.fitted.any():
        return "y stands straight above the origin, so the fit ŷ is zero and y is all residual."
    if line.leverage.max() == 1:
        return (
            f"Point {line.leverage.argmax() + 1} alone has a different x, so its leverage is 1: "
            "the line must pass through it."
        )
    return ""
