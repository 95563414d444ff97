from fractions import Fraction

import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from exactsel.errors import InputError, LimitError
from exactsel.exact.formula import approximate
from exactsel.exact.reading import parse_number
from exactsel.exact.surd import sqrt
from exactsel.exact.syntax import parse


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2^-1", fmpq(1, 2)),
        ("1 - 2 - 3", -4),
        ("12/2/3", 2),
        ("3 × 10²", 300),
        (r"\frac{3\sqrt{2}}{4}", 3 * sqrt(2) / 4),
        ("√8/2", sqrt(2)),
        ("4^(3/2)", 8),
    ],
)
def test_arithmetic(text, value):
    assert parse_number(text) == value


@given(st.decimals(-(10**30), 10**30))
def test_a_decimal_is_what_fraction_makes_of_it(decimal):
    assert parse_number(str(decimal)) == fmpq(*Fraction(decimal).as_integer_ratio())


@pytest.mark.parametrize(
    "text", ["", "1 2", "1_0", "1:2", "٣", "(1", "1/0", "0^-1", "sqrt(-1)", "1/2√2", "pi", "exit()"]
)
def test_what_is_no_number(text):
    with pytest.raises(InputError):
        parse_number(text)


@pytest.mark.parametrize(
    "text",
    [
        "1e999999999",
        "9**9**9**9",
        "(9^99)^99^1*(9^99)^99",
        "(" * 31 + "1" + ")" * 31,
        "2^" * 40 + "1",
        "1+" * 2500 + "1",
    ],
)
def test_limits(text):
    with pytest.raises(LimitError):
        parse_number(text)


def test_a_value_lost_in_cancellation_is_not_taken_for_zero():
    assert approximate(parse("log(6) - log(2) - log(3)"), {}) == 0
    assert approximate(parse("exp(1000) + 1 - exp(1000)"), {}) == 1
    with pytest.raises(LimitError):
        approximate(parse("exp(100000) + 1 - exp(100000)"), {})
