"""A lesson's parameters: checked on the way in, and written as plain JSON on the way out."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import param

from regression_geometry.geometry import Array
from regression_geometry.lessons.numbers import format_number
from regression_geometry.lessons.refusal import Refusal, quoted

LARGEST = 1e6
SMALLEST = 1e-30
LONGEST_TEXT = 1000


class Vector(param.Parameter[Array]):
    """A read-only array of numbers, such as a column of data. `length` lets it grow and shrink."""

    __slots__ = ("bounds", "length")

    def __init__(
        self,
        default: Sequence[float] | Array = (),
        bounds: tuple[float, float] = (-LARGEST, LARGEST),
        length: tuple[int, int] | None = None,
        **options: Any,
    ) -> None:
        self.bounds = bounds
        self.length = length or (len(default), len(default))
        super().__init__(default=_frozen(default), **options)

    if TYPE_CHECKING:

        def __get__(self, instance: Any, owner: Any = None) -> Array: ...


def checked(parameter: Any, value: Any) -> Any:
    """`value` in the form that `parameter` holds, or a refusal that says what is wrong with it."""
    if isinstance(parameter, Vector):
        return _checked_vector(parameter, str(parameter.name), value)
    name = quoted(parameter.label.replace("$", ""), 60)
    if isinstance(parameter, param.Number):
        _check_range(name, [value], bounds_of(parameter))
        if not isinstance(parameter, param.Integer):
            return float(value) if abs(value) >= SMALLEST else 0.0
        if value != int(value):
            raise Refusal(f"{name} must be a whole number.")
        return int(value)
    if isinstance(value, str) and len(value) > LONGEST_TEXT:
        raise Refusal(f"{name} can hold at most {LONGEST_TEXT} characters.")
    if isinstance(parameter, param.Selector) and parameter.objects:
        chosen = value if isinstance(parameter, param.ListSelector) else [value]
        options = [(type(option), option) for option in parameter.objects]
        if not isinstance(chosen, list) or any(
            (type(item), item) not in options or chosen.count(item) > 1 for item in chosen
        ):
            raise Refusal(f"{quoted(value)} is not one of the choices for {name}.")
    return value


def bounds_of(parameter: Any) -> tuple[float, float]:
    low, high = parameter.bounds or (None, None)
    return (-LARGEST if low is None else low, LARGEST if high is None else high)


def plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(value)
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def with_item(vector: Array, index: int, value: float) -> Array:
    """A copy of `vector` with one entry replaced."""
    copy = vector.copy()
    copy[index] = value
    return copy


def _checked_vector(parameter: Vector, name: str, value: Any) -> Array:
    values = plain(value)
    if not isinstance(values, list):
        raise Refusal(f"{name} must be a list of numbers.")
    fewest, most = parameter.length
    if not fewest <= len(values) <= most:
        count = f"{most}" if fewest == most else f"between {fewest} and {most}"
        raise Refusal(f"{name} must hold {count} values here, not {len(values)}.")
    _check_range(name, values, parameter.bounds)
    # Anything smaller would underflow once squared twice, and is never what was meant.
    return _frozen([item if abs(item) >= SMALLEST else 0.0 for item in values])


def _check_range(name: str, values: Sequence[Any], bounds: tuple[float, float]) -> None:
    low, high = bounds
    for value in values:
        if isinstance(value, bool) or not isinstance(value, float | int | np.number):
            raise Refusal(f"{name} must be a number, not {quoted(value)}.")
        if not low <= value <= high:
            raise Refusal(
                f"{name} must stay between {format_number(low)} and {format_number(high)}."
            )


def _frozen(values: Sequence[float] | Array) -> Array:
    array = np.array(values, dtype=float)
    array.flags.writeable = False
    return array
