"""Exact p-values of F and t statistics."""

from sympy import Expr, Rational, S, asin, betainc_regularized, pi, sqrt

from exactsel.exact.field import to_sympy
from exactsel.exact.surd import Number


def p_value(smaller_rss: Number, larger_rss: Number, tested: int, residual_df: int) -> Expr | None:
    """Return the p-value of the partial F test of `tested` coefficients, given the RSS without and with them.

    It is None where there is nothing to test, or F is 0/0. A t test is the case of one coefficient.
    """
    if tested < 1 or residual_df < 1 or not smaller_rss > 0 or larger_rss < 0:
        return None
    # With F = ((smaller - larger)/d1)/(larger/d2), the beta variable d2/(d2 + d1*F) is larger/smaller.
    share = larger_rss / smaller_rss
    if share == 0 or share >= 1:
        return S.One if share else S.Zero
    return betainc_regularized(Rational(residual_df, 2), Rational(tested, 2), 0, to_sympy(share))


def elementary_beta(a: Rational, b: Rational, x: Expr) -> Expr:
    """Return the regularised beta function I_x(a, b) in elementary functions, for whole or half-whole a and b."""
    if a == b and x == S.Half:
        return S.Half
    i, j = (S.One if end.is_Integer else S.Half for end in (a, b))
    # `term` is x**i * (1 - x)**j / B(i, j). Raising i lowers I by term/i, and raising j raises it by term/j.
    if i == j == S.Half:
        value, term = 2 * asin(sqrt(x)) / pi, sqrt(x * (1 - x)) / pi
    else:
        value, term = 1 - (1 - x) ** j if i == 1 else x**i, x**i * (1 - x) ** j * i * j
    while i < a:
        value, term, i = value - term / i, term * x * (i + j) / i, i + 1
    while j < b:
        value, term, j = value + term / j, term * (1 - x) * (i + j) / j, j + 1
    return value
