"""A path's numbers in words and in JSON. One with no short closed form is rounded from its ball, and never formed."""

from fractions import Fraction
from math import isfinite
from typing import Any

from sympy import Expr

from exactsel.exact.field import to_sympy
from exactsel.exact.printing import SIGNIFICANT, Printed, exact_form, rounded_form
from exactsel.exact.rounding import rational
from exactsel.explain import markup as md
from exactsel.explain.jsonform import number_json
from exactsel.search.paths.real import Real, precisely

_FEW_ROOTS = 3
_SHORT_DENOMINATOR = 10**14


def _may_be_short(value: Real) -> bool:
    """Tell whether a value has few roots, or its many roots may cancel to leave one at most."""
    if value.roots.bit_count() <= _FEW_ROOTS or value.ball.rel_accuracy_bits() < 100:
        return True
    square = value.ball * value.ball
    middle = rational(square)
    near = Fraction(int(middle.p), int(middle.q)).limit_denominator(_SHORT_DENOMINATOR)
    return bool((square * near.denominator).contains(near.numerator))


def shown(value: Real, digits: int = SIGNIFICANT) -> Expr:
    """Return a SymPy number that prints as `value` does, to `digits` digits. It is fit for nothing else."""
    with precisely():
        if not _may_be_short(value):
            low, high = to_sympy(rational(value.ball.lower())), to_sympy(rational(value.ball.upper()))
            if exact_form(low) is None and rounded_form(low, digits) == rounded_form(high, digits):
                return low
        return value.to_sympy()


def brief(value: Real) -> Printed:
    """Return a value for a drawing: a short fraction, or three digits."""
    near = shown(value, 3)
    return (exact_form(near) if near.is_Rational else None) or rounded_form(near, 3)


def number(value: Real) -> str:
    return md.number(shown(value))


def equals(value: Real) -> str:
    return md.equals(shown(value))


def real_json(value: Real | None) -> dict[str, Any] | None:
    """Return {"exact": ..., "float": ...}, or None for an undefined value."""
    if value is None:
        return None
    with precisely():
        if not _may_be_short(value):
            # Rounding is monotone, so what both ends of the ball round to, the value rounds to.
            low, high = float(value.ball.lower()), float(value.ball.upper())
            if low == high and isfinite(low) and abs(low) > 1e-300:
                return {"exact": None, "float": low}
        return number_json(value.to_sympy())
