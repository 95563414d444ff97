"""Text and Python values into exact numbers."""

from decimal import Decimal
from math import isfinite
from numbers import Rational, Real
from typing import Any

from flint import fmpq, fmpz
from sympy import Basic

from exactsel.errors import InputError, located, quoted
from exactsel.exact.field import from_sympy
from exactsel.exact.formula import evaluate, within_limits
from exactsel.exact.surd import Number, Surd
from exactsel.exact.syntax import parse, read_decimal


def parse_number(text: str) -> Number:
    r"""Return the number that `text` spells: a decimal, or arithmetic on decimals and square roots.

    >>> parse_number("0.1"), parse_number(r"\frac{17}{2}"), parse_number("1/sqrt(8)")
    (1/10, 17/2, 1/4*sqrt(2))
    """
    value = read_decimal(text.strip())
    if value is not None:
        return value
    tree = parse(text)
    with located(quoted(text)):
        return evaluate(tree, {})


def to_number(value: Any, floats: str = "decimal") -> Number:
    """Return a Python, NumPy or SymPy value as an exact number.

    A float is the shortest decimal that prints it, or its exact bits with `floats="binary"`.
    """
    if isinstance(value, (int, fmpz, fmpq)):
        return fmpq(value)
    if isinstance(value, Surd):
        return value
    if isinstance(value, (str, Decimal)):
        return parse_number(str(value))
    if isinstance(value, Basic):
        if value.is_Float:
            return to_number(float(value), floats) if value._prec <= 53 else parse_number(str(value))
        if (number := from_sympy(value)) is not None:
            return within_limits(number)
    elif isinstance(value, Rational):
        return fmpq(int(value.numerator), int(value.denominator))
    elif isinstance(value, Real) and isfinite(value):
        real: Any = value
        return fmpq(*real.as_integer_ratio()) if floats == "binary" else parse_number(str(value))
    raise InputError(f"{quoted(value)} is not a finite number built from fractions and square roots.")
