"""A few coefficients as bars, each with its value."""

from collections.abc import Sequence

from regression_geometry.lessons import marks
from regression_geometry.lessons.formula import Tone
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.numbers import format_number
from regression_geometry.lessons.views import Box, Drawing

_HALF_WIDTH = 0.27
_FULLEST = 0.85


def coefficient_bars(
    lesson: Lesson,
    names: Sequence[str],
    values: Sequence[float],
    least: float,
    tone: Tone = "fit",
    view: str = "bars",
) -> Drawing:
    """For a `Plot` with `named_ticks="x"`, reaching at least `least` either way.

    The scale waits for the end of a drag; until then a bar that outgrows it ends in an arrow.
    """
    top = lesson.steady(
        f"box:{view}", lambda: max(least, max(map(abs, values)) / (_FULLEST - 0.05))
    )
    box = Box(-0.6, len(values) - 0.4, -top, top)
    found = [marks.line([(box.left, 0), (box.right, 0)], "muted", 1.5)]
    for place, value in enumerate(values):
        end = min(max(value, -_FULLEST * top), _FULLEST * top)
        left, right = place - _HALF_WIDTH, place + _HALF_WIDTH
        outline = [(left, 0), (left, end), (right, end), (right, 0)]
        found.append(marks.area(outline, tone, 0.35, outline=1.5))
        if end != value:
            found.append(marks.arrow((place, 0.7 * end), (place, end), tone))
        side: marks.Side = "below" if value < 0 else "above"
        found.append(marks.label((place, end), format_number(value), tone, side))
    words = ", ".join(f"{n} {format_number(v)}" for n, v in zip(names, values, strict=True))
    ticks = {"x": [(float(place), name) for place, name in enumerate(names)]}
    return Drawing(found, [], f"The coefficients are: {words}.", box, ticks=ticks)
