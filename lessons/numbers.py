"""Numbers as students read and type them."""

import math
import re
from fractions import Fraction
from functools import lru_cache

from regression_geometry.lessons.refusal import Refusal, quoted

MINUS = "−"
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_AS_TYPED = str.maketrans("−–⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "---0123456789")
_DECIMAL = r"[+-]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][+-]?[0-9]{1,4})?"
_TYPED = re.compile(rf"({_DECIMAL})(?:\s*/\s*({_DECIMAL}))?")
_THOUSANDS_OR_DECIMAL = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")
_LARGEST_DENOMINATOR = 1000


def format_number(value: float | Fraction, digits: int = 3) -> str:
    """`value` to `digits` significant digits, with a real minus sign.

    Trailing zeros stay on a rounded value (2.50) and go from an exact one (2.5), so a moving
    number keeps its width. Up to ten million, and in a whole number, no digit before the point is
    rounded away.
    """
    # Not isinstance, which is slow for Fraction: a frame formats some fifty numbers.
    if type(value) is Fraction and value.denominator <= _LARGEST_DENOMINATOR:
        return str(value).replace("-", MINUS)
    return _format_decimal(float(value), digits)


@lru_cache(maxsize=4096)
def _format_decimal(value: float, digits: int) -> str:
    size = abs(value)
    if 1e-6 <= size < 1e7 or (1 <= size < 1e15 and size.is_integer()):
        decimals = max(0, digits - 1 - math.floor(math.log10(size) + 1e-12))
        text = f"{size:.{decimals}f}"
        if decimals and text[-1] == "0" and abs(float(text) - size) <= 1e-11 * size:
            text = text.rstrip("0").rstrip(".")
    elif size == 0:
        text = "0"
    elif not math.isfinite(size):
        text = "∞" if size == size else "undefined"
    else:
        mantissa, exponent = f"{size:.{digits - 1}e}".split("e")
        text = f"{float(mantissa):g} × 10{str(int(exponent)).translate(_SUPERSCRIPT)}"
    return MINUS + text if value < 0 else text


def format_signed(value: float | Fraction, digits: int = 3) -> str:
    """A term that follows another: "+ 2" or "− 2", never "+ −2"."""
    text = format_number(value, digits)
    return f"{MINUS} {text[1:]}" if value < 0 else f"+ {text}"


def parse_number(text: str) -> float:
    """Read what a student typed: 2.5, 2,5, −3, 1e3, 2/3, or what `format_number` wrote."""
    plain = re.sub(" × 10(?=[⁻⁰¹²³⁴-⁹])", "e", text.strip()).translate(_AS_TYPED)
    match = _TYPED.fullmatch(plain) if len(plain) <= 64 else None
    if match is None:
        start = f"{quoted(text)} is not a number" if plain else "The box is empty"
        raise Refusal(f"{start}. Type something like 2.5, −3 or 2/3.")
    if _THOUSANDS_OR_DECIMAL.fullmatch(plain):
        raise Refusal(
            f"{quoted(plain)} could mean {plain.replace(',', '')} or {plain.replace(',', '.')}. "
            "Type the one that you mean."
        )
    top, bottom = (float((part or "1").replace(",", ".")) for part in match.groups())
    if bottom == 0:
        raise Refusal(f"{quoted(text)} divides by zero.")
    if not math.isfinite(top / bottom):
        raise Refusal(f"{quoted(text)} is too large.")
    return top / bottom
