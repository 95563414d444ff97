import pytest
from flint import fmpq
from sympy import Rational, S, Symbol, betainc_regularized, log, oo, pi, sqrt

from exactsel.errors import InputError, Undecided
from exactsel.exact import order
from exactsel.exact.identity import is_zero
from exactsel.exact.order import compare, sign
from exactsel.exact.pvalue import elementary_beta, p_value
from exactsel.exact.rounding import round_digits

TINY = Rational(1, 10**200)
HALF = S.Half
TIES = [
    (log(6), log(2) + log(3)),
    (10**6 * log(Rational(9, 4)) + log(10**6), 2 * 10**6 * log(Rational(3, 2)) + 6 * log(10)),
    (4 * log(6 * pi) + 4, 4 * log(3 * pi) + log(16) + 4),
    (2 * log(1 + sqrt(2)), log(3 + 2 * sqrt(2))),
    (sqrt(2) * log(6), sqrt(2) * log(2) + sqrt(2) * log(3)),
    (1 / (1 + sqrt(2)), sqrt(2) - 1),
    (sqrt(3 + 2 * sqrt(2)), 1 + sqrt(2)),
    (betainc_regularized(1, HALF, 0, Rational(3, 4)), HALF),
    (betainc_regularized(HALF, HALF, 0, Rational(1, 4)), Rational(1, 3)),
    (betainc_regularized(Rational(7, 2), Rational(7, 2), 0, HALF), HALF),
]


@pytest.mark.parametrize(("a", "b"), TIES)
def test_equal_values_in_different_forms_tie(a, b):
    assert compare(a, b) == compare(b, a) == 0


@pytest.mark.parametrize(("a", "b"), TIES)
def test_a_tiny_difference_is_no_tie(a, b):
    assert (compare(a + TINY, b), compare(a - TINY, b)) == (1, -1)


@pytest.mark.parametrize(
    "value",
    [
        log(6) - log(2) - log(3 + TINY),
        log(12) - log(2) - log(3),
        log(2 * pi) - log(2),
        log(2 * pi**2) - log(2),
        sqrt(2) * log(2) - log(2),
        3 * log(1 + sqrt(2)) - log(3 + 2 * sqrt(2)),
        log(2) ** 2 - log(2),
        pi * log(2),
        log(2 ** Rational(1, 3) + 1),
        pi - 3,
    ],
)
def test_algebra_proves_no_false_tie(value):
    assert not is_zero(value)


def test_infinities_and_rationals():
    assert [compare(-oo, -oo), compare(-oo, log(2)), compare(log(2), -oo)] == [0, -1, 1]
    assert [compare(oo, S.One), compare(S.One, oo), compare(-oo, oo)] == [1, -1, -1]
    assert [sign(Rational(-1, 3)), sign(S.Zero), compare(Rational(2, 3), Rational(3, 5))] == [-1, 0, 1]


def test_what_cannot_be_decided_is_said(monkeypatch):
    monkeypatch.setattr(order, "PRECISIONS", (64, 128))
    with pytest.raises(Undecided, match="128 bits"):
        compare(sqrt(2) + TINY, sqrt(2))
    with pytest.raises(InputError, match="not an exact real number"):
        sign(Symbol("x"))


@pytest.mark.parametrize("a", [HALF, S.One, Rational(5, 2), S(3)])
@pytest.mark.parametrize("b", [HALF, S.One, Rational(3, 2), S(3)])
@pytest.mark.parametrize("x", [Rational(3, 10), HALF])
def test_the_elementary_beta_function_is_the_beta_function(a, b, x):
    assert abs(elementary_beta(a, b, x).evalf(40) - betainc_regularized(a, b, 0, x).evalf(40)) < 1e-35


def test_p_values():
    # R: pf(4.5, 1, 3, lower.tail = FALSE) and pf(3, 2, 10, lower.tail = FALSE)
    assert round_digits(p_value(fmpq(5), fmpq(2), 1, 3), 6) == fmpq(124027, 10**6)
    assert compare(p_value(fmpq(8), fmpq(5), 2, 10), Rational(5, 8) ** 5) == 0
    assert (p_value(fmpq(1), fmpq(1), 1, 1), p_value(fmpq(1), fmpq(0), 1, 1)) == (1, 0)
    undefined = [(0, 0, 1, 3), (2, 1, 0, 3), (2, 1, 1, 0), (2, -1, 1, 3)]
    assert [p_value(fmpq(a), fmpq(b), *df) for a, b, *df in undefined] == [None] * 4


def test_fractions_with_different_denominators():
    assert (compare(Rational(2, 3), Rational(3, 4)), compare(Rational(3, 4), Rational(2, 3))) == (-1, 1)


@pytest.mark.parametrize(
    "value",
    [
        sqrt(2) * log(6) - sqrt(2) * log(2) - sqrt(2) * log(3) + log(2),  # only the part in sqrt(2) cancels
        log(1 + sqrt(2)) - log(2),
        log(1 + sqrt(2)) - log(3 + 2 * sqrt(2)),
        pi + 1,
    ],
)
def test_a_partial_cancellation_is_no_tie(value):
    assert not is_zero(value)


def test_ties_of_logarithms_with_fractional_weights_or_mixed_arguments():
    assert is_zero(log(1 + sqrt(2)) / 2 - log(3 + 2 * sqrt(2)) / 4)
    assert is_zero(log(2 + 2 * sqrt(2)) - log(1 + sqrt(2)) - log(2))
    assert is_zero((1 + pi) ** 2 - 1 - 2 * pi - pi**2)


def test_a_beta_function_with_many_tested_terms():
    assert elementary_beta(S.One, Rational(4), Rational(1, 3)) == 1 - Rational(2, 3) ** 4


def test_a_p_value_on_very_many_rows_is_not_expanded():
    many = Rational(10**8)
    assert is_zero(betainc_regularized(many, many, 0, HALF) - HALF)
    assert not is_zero(betainc_regularized(many, HALF, 0, HALF) - HALF)
