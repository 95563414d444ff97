"""Whether printed digits hold for a value, and the slips that lie in the digits alone."""

import re
from collections.abc import Iterator

from flint import fmpq
from sympy import Expr, S

from exactsel.exact.field import to_sympy
from exactsel.exact.order import compare, is_infinite, sign
from exactsel.exact.rounding import leading_place, round_places
from exactsel.files.printed import PrintedNumber

_WORDS = {"∞": S.Infinity, "-∞": S.NegativeInfinity, "undefined": None}


def verdict_on(printed: PrintedNumber | str, value: Expr | None, exact: bool = False) -> str:
    """Return exact, rounded or wrong. At an exact half either rounding holds.

    >>> from sympy import Rational
    >>> from exactsel.files.printed import read_printed
    >>> [verdict_on(read_printed(text), Rational(33, 4)) for text in ("8.25", "8.2", "8.3", "8.20", "8")]
    ['exact', 'rounded', 'rounded', 'wrong', 'wrong']
    """
    if isinstance(printed, str) or value is None:
        return "exact" if isinstance(printed, str) and value is _WORDS[printed] else "wrong"
    side = compare(value, to_sympy(printed.value))
    if printed.relation:
        within = side == (-1 if printed.relation[0] == "<" else 1) or (side == 0 and "=" in printed.relation)
        return "rounded" if within and not exact else "wrong"
    if side == 0:
        return "exact"
    if exact or printed.unit is None or _too_coarse(printed, value):
        return "wrong"
    near = side * compare(value, to_sympy(printed.value + side * printed.unit / 2)) <= 0
    return "rounded" if near or (printed.cut and _is_cut(printed, value)) else "wrong"


def _too_coarse(printed: PrintedNumber, value: Expr) -> bool:
    """A small whole number is read as the value itself, where the value is short enough to have been printed."""
    return bool(printed.whole and abs(printed.value) < 100 and value.is_Rational and 100 % value.q == 0)


def _is_cut(printed: PrintedNumber, value: Expr) -> bool:
    side = sign(value)
    ends = (to_sympy(printed.value + side * count * (printed.unit or 0)) for count in (0, 1))
    return [side * compare(value, end) >= 0 for end in ends] == [True, False]


def span(printed: PrintedNumber) -> tuple[Expr, Expr]:
    """Return the ends of an interval outside which no value holds."""
    if printed.relation:
        bound = to_sympy(printed.value)
        return (S.NegativeInfinity, bound) if printed.relation[0] == "<" else (bound, S.Infinity)
    reach = (printed.unit or 0) * fmpq(1, 1 if printed.cut else 2)
    return to_sympy(printed.value - reach), to_sympy(printed.value + reach)


def _comparable(printed: PrintedNumber | str, value: Expr | None) -> bool:
    has_digits = isinstance(printed, PrintedNumber) and printed.unit is not None and not printed.relation
    return has_digits and value is not None and not is_infinite(value)


def rounding_slips(printed: PrintedNumber | str, value: Expr | None) -> Iterator[str]:
    """Yield the wrong ways of rounding the true value that give the printed one."""
    if not _comparable(printed, value):
        return
    assert isinstance(printed, PrintedNumber) and printed.unit is not None
    places = -leading_place(printed.unit)
    if _too_coarse(printed, value) and abs(to_sympy(printed.value) - value) <= S.Half:
        yield "a short decimal given as a whole number"
    elif _is_cut(printed, value) and round_places(value, places) != printed.value:
        yield "truncation in place of rounding"
    elif (
        round_places(to_sympy(round_places(value, places + 1)), places) == printed.value != round_places(value, places)
    ):
        yield "rounding twice, one digit at a time"


def typing_slips(printed: PrintedNumber | str, value: Expr | None) -> Iterator[str]:
    """Yield the slips of the hand that turn the correctly rounded value into the printed one."""
    if not _comparable(printed, value):
        return
    assert isinstance(printed, PrintedNumber) and printed.unit is not None
    places = -leading_place(printed.unit)
    shown, true = (str((abs(v) / printed.unit).p) for v in (printed.value, round_places(value, places)))
    zeros = len(shown) - len(shown.rstrip("0"))
    if (
        shown not in (true, "0")
        and (len(shown) - zeros > 1 or zeros < places)
        and round_places(value, places - zeros) == printed.value
    ):
        yield "rounding to fewer digits than are printed"
    for power in (2, -2, 1, -1, 3, -3) if len(shown) - zeros > 1 else ():
        if verdict_on(printed, value * S(10) ** power) != "wrong":
            if power == 2 and "%" not in printed.text and compare(value, S.One) <= 0:
                yield "a percentage without its % sign"
            elif power == -3 or not re.fullmatch(r"-?[0-9]+,[0-9]{3}", printed.text):
                yield "the decimal point misplaced"
            else:
                yield "a decimal comma, which was read as a separator of thousands"
    if len(shown) == len(true) and (printed.value < 0) == (sign(value) < 0):
        changed = [i for i in range(len(shown)) if shown[i] != true[i]]
        i = changed[0] if changed else 0
        if changed == [i, i + 1] and shown[i : i + 2] == true[i : i + 2][::-1]:
            yield "two digits swapped"
        elif len(changed) == 1 and len(shown) > 2:  # Of two short numbers, one digit differs too often by chance.
            off_by_one = i == len(shown) - 1 and abs(int(shown[i]) - int(true[i])) == 1
            yield "one digit mistyped" + ": the last is off by one" * off_by_one
