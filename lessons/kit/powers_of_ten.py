"""A plot of quantities that run over many powers of ten, against a whole number."""

import math
from collections.abc import Sequence

from regression_geometry.lessons import marks
from regression_geometry.lessons.formula import Tone
from regression_geometry.lessons.handles import Handle
from regression_geometry.lessons.views import Box, Drawing

_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def power_of_ten(exponent: int) -> str:
    return "1" if exponent == 0 else f"10{str(exponent).translate(_SUPERSCRIPT)}"


class PowersOfTen:
    """Collects curves over 0, 1, … `last`. Values of 10^`floor` or less, and zeros, lie on the
    floor. The plot needs `named_ticks="y"`."""

    def __init__(self, last: int, current: int, floor: int) -> None:
        self.last, self.current, self.floor = last, current, floor
        self.marks = [marks.line([(current, floor - 2), (current, 2)], "muted", 1.5, dashed=True)]
        self.handles: list[Handle] = []

    def curve(self, values: Sequence[float], tone: Tone, name: str, side: marks.Side) -> None:
        """The values may stop at the current one. A NaN is a breakdown, marked at the top."""
        heights = [min(math.log10(max(v, 10.0**self.floor)), 1) if v == v else v for v in values]
        spots = [(k, height if height == height else 1.5) for k, height in enumerate(heights)]
        self.marks.append(marks.line(list(enumerate(heights)), tone, 2.5))
        self.marks += [
            marks.label(spots[k], "×", tone, "on") for k, v in enumerate(values) if v != v
        ]
        self.marks.append(marks.dots([spots[self.current]], tone, 11))
        self.marks.append(marks.label(spots[min(self.last // 2, len(spots) - 1)], name, tone, side))

    def chooser(self, parameter: str, label: str) -> None:
        """A handle under the curves for the whole number, named after its parameter."""
        spot = (self.current, self.floor - 2)
        self.marks.append(marks.label(spot, f"${parameter}$", "ink"))
        self.handles.append(
            Handle(
                parameter,
                label,
                values=[self.current],
                along=[(1.0, 0.0)],
                move=lambda value: {parameter: round(value)},
                origin=(0, spot[1]),
                steps=[1],
                limits=[(0, self.last)],
                magnets=[range(self.last + 1)],
            )
        )

    def threshold(self, parameter: str, exponent: int, limits: tuple[int, int]) -> None:
        """A level line at 10^`exponent`, with a handle named after its parameter."""
        ends = [(-1, exponent), (self.last + 1, exponent)]
        self.marks.append(marks.line(ends, "accent", 2, dashed=True))
        self.marks.append(marks.label((1.5, exponent), parameter, "accent", "above"))
        self.handles.append(
            Handle(
                parameter,
                f"The {parameter}, as a power of ten",
                values=[exponent],
                along=[(0.0, 1.0)],
                move=lambda value: {parameter: round(value)},
                origin=(1.5, 0),
                tone="accent",
                steps=[1],
                limits=[limits],
                magnets=[range(limits[0], limits[1] + 1)],
            )
        )

    def drawing(self, description: str) -> Drawing:
        ticks = [(float(power), power_of_ten(power)) for power in range(0, self.floor, -4)]
        box = Box(-0.8, self.last + 0.8, self.floor - 4, 2.5)
        return Drawing(self.marks, self.handles, description, box=box, ticks={"y": ticks})
