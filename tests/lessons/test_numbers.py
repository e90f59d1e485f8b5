from fractions import Fraction

import numpy as np
import pytest

from regression_geometry.lessons.numbers import format_number, format_signed, parse_number
from regression_geometry.lessons.readouts import Number, encode
from regression_geometry.lessons.refusal import Refusal


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-0.0, "0"),
        (2.5, "2.5"),
        (2.5001, "2.50"),
        (0.1 + 0.2, "0.3"),
        (-2 / 3, "−0.667"),
        (0.00008, "0.00008"),
        (100, "100"),
        (123456.7, "123457"),
        (302322449.3, "3.02 × 10⁸"),
        (1800000001000.0, "1800000001000"),
        (-3e-9, "−3 × 10⁻⁹"),
        (Fraction(-1, 6), "−1/6"),
        (float("nan"), "undefined"),
        (float("inf"), "∞"),
    ],
)
def test_format(value, text):
    assert format_number(value) == text


def test_a_following_term_has_one_sign():
    assert [format_signed(value) for value in (-5.5, -0.0, 2)] == ["− 5.5", "+ 0", "+ 2"]


def test_what_is_shown_is_within_its_digits():
    rng = np.random.default_rng(0)
    for value in rng.normal(size=300) * 10.0 ** rng.integers(-12, 12, 300):
        assert parse_number(format_number(value)) == pytest.approx(value, rel=5e-3)


def test_rounding_residue_reads_zero_and_keeps_its_value():
    _, text, value, remark = encode(Number(-2e-16, scale=6))
    assert (text, value) == ("0", -2e-16)
    assert "−2 × 10⁻¹⁶" in remark


@pytest.mark.parametrize(
    ("text", "value"),
    [(" 2,5 ", 2.5), ("−3", -3), ("2 / 3", 2 / 3), (".5", 0.5), ("1E3", 1000), ("0,125", 0.125)],
)
def test_parse(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    "text", ["", "nan", "inf", "1/0", "1e999", "1,234", "2+2", "2 × 105", "1_0", "9" * 99]
)
def test_parse_refuses(text):
    with pytest.raises(Refusal):
        parse_number(text)
