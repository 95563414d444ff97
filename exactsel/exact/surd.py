"""Sums of square roots, with the real order.

SymPy's algebraic fields order their elements by coefficient lists (there, sqrt(2) - 2 is "positive"), and take
seconds to build from four roots. A `Surd` needs no field built in advance, and its `<` is the true one.
"""

from collections.abc import Iterable
from functools import cached_property, lru_cache, total_ordering
from math import gcd
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq, fmpz

# The numbers inside the package: FLINT's `fmpq` when rational, else a `Surd`. They mix freely, also with `int`.
Number: TypeAlias = Any

_RATIONAL = (int, fmpz, fmpq)
_FACTORED_BITS = 64  # Past one word FLINT may run its sieve, which writes a file and aborts the process if it cannot.


@total_ordering
class Surd:
    """A sum of rational multiples of square roots. Arithmetic returns an `fmpq` once the roots cancel.

    >>> 1 / (1 + sqrt(2)) == sqrt(2) - 1
    True
    >>> sqrt(2) + sqrt(3) < sqrt(10)
    True
    """

    def __init__(self, terms: dict[int, fmpq]) -> None:
        self.terms = terms  # radicand -> nonzero coefficient; the radicand 1 holds the rational part

    def __add__(self, other: Number) -> Number:
        if not isinstance(other, (Surd, *_RATIONAL)):
            return NotImplemented
        return collect([*self.terms.items(), *terms_of(other).items()])

    def __mul__(self, other: Number) -> Number:
        if isinstance(other, _RATIONAL):
            return collect((r, c * other) for r, c in self.terms.items())
        if not isinstance(other, Surd):
            return NotImplemented
        return collect(
            (radicand, a * b * whole)
            for r, a in self.terms.items()
            for s, b in other.terms.items()
            for whole, radicand in [root_product(r, s)]
        )

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Number:
        return self * -1

    def __abs__(self) -> Number:
        return self * self.sign

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: Number) -> Number:
        return -self + other

    def __truediv__(self, other: Number) -> Number:
        return self * (other.inverse if isinstance(other, Surd) else 1 / fmpq(other))

    def __rtruediv__(self, other: Number) -> Number:
        return self.inverse * other

    def __pow__(self, exponent: int) -> Number:
        if exponent < 0:
            return self.inverse**-exponent
        if exponent == 0:
            return fmpq(1)
        half = self ** (exponent // 2)
        return half * half * (self if exponent % 2 else 1)

    def __bool__(self) -> bool:
        return self.sign != 0

    def __eq__(self, other: object) -> bool:
        return not self - other if isinstance(other, (Surd, *_RATIONAL)) else NotImplemented

    def __lt__(self, other: Number) -> bool:
        gap = self - other
        return gap.sign < 0 if isinstance(gap, Surd) else bool(gap < 0)

    def __hash__(self) -> int:
        return hash(self.terms.get(1, 0))

    def __repr__(self) -> str:
        return " + ".join(f"{c}*sqrt({fmpz(r)})" for r, c in sorted(self.terms.items()))

    @cached_property
    def inverse(self) -> Number:
        """The reciprocal. It may have 2**m terms for m independent roots."""
        # Narrow to a factor that divides each radicand or is prime to it. Multiplying by the conjugate in that
        # factor's root leaves a number with one root fewer.
        factor = max(self.terms)
        for radicand in self.terms:
            if gcd(factor, radicand) > 1:
                factor = gcd(factor, radicand)
        conjugate = Surd({r: -c if r % factor == 0 else c for r, c in self.terms.items()})
        return conjugate / (self * conjugate)

    def enclose(self) -> arb:
        """Return a ball that holds the value, at FLINT's working precision."""
        return sum((arb(r).sqrt() * c for r, c in self.terms.items()), arb(0))

    @cached_property
    def sign(self) -> int:
        """-1, 0 or 1."""
        bits = 64
        while True:
            with ctx.workprec(bits):
                ball = self.enclose()
            if ball > 0 or ball < 0:
                return 1 if ball > 0 else -1
            if bits == 64 and self._cancels():
                return 0
            bits *= 2

    def _cancels(self) -> bool:
        # Radicands too large to factor may hide a common square. Roots of numbers of which no two multiply to a
        # square are linearly independent (Besicovitch), so after merging such pairs the test for zero is exact.
        merged: dict[int, fmpq] = {}
        for r, c in self.terms.items():
            twin = next((s for s in merged if fmpz(r * s).is_square()), r)
            merged[twin] = merged.get(twin, 0) + c * fmpz(r * twin).isqrt() / twin
        return not any(merged.values())


def ball_of(value: Number) -> arb:
    """Return a ball that holds `value`, at FLINT's working precision."""
    return value.enclose() if isinstance(value, Surd) else arb(value)


def terms_of(value: Number) -> dict[int, fmpq]:
    """Return the coefficient of each square root in `value`."""
    return value.terms if isinstance(value, Surd) else {1: fmpq(value)}


def collect(terms: Iterable[tuple[int, fmpq]]) -> Number:
    """Return the sum of coefficient * sqrt(radicand) over (radicand, coefficient) pairs."""
    total: dict[int, fmpq] = {}
    for radicand, coefficient in terms:
        total[radicand] = total[radicand] + coefficient if radicand in total else coefficient
    total = {radicand: coefficient for radicand, coefficient in total.items() if coefficient}
    return Surd(total) if total.keys() - {1} else total.get(1, fmpq(0))


@lru_cache(maxsize=4096)
def root_product(r: int, s: int) -> tuple[int, int]:
    """Return (w, t) with sqrt(r) * sqrt(s) = w * sqrt(t)."""
    common = gcd(r, s)
    rest = (r // common) * (s // common)
    return (common * int(fmpz(rest).isqrt()), 1) if fmpz(rest).is_square() else (common, rest)


@lru_cache(maxsize=4096)
def _split_square(n: fmpz) -> tuple[int, int]:
    """Return (w, r) with n = w * w * r. Above 64 bits, r may keep the square of a large prime."""
    whole = radicand = 1
    if n.bit_length() > _FACTORED_BITS:
        small = n.gcd(fmpz.primorial_ui(1000) ** 200)
        whole, radicand = _from_factors(small.factor())
        n //= small
        if n.is_square():
            return whole * int(n.isqrt()), radicand
    w, r = _from_factors(n.factor()) if n.bit_length() <= _FACTORED_BITS else (1, int(n))
    common, radicand = root_product(radicand, r)
    return whole * w * common, radicand


def _from_factors(factors: Iterable[tuple[fmpz, int]]) -> tuple[int, int]:
    whole = radicand = 1
    for prime, power in factors:
        whole *= int(prime) ** (power // 2)
        radicand *= int(prime) ** (power % 2)
    return whole, radicand


def sqrt(value: fmpq | int) -> Number:
    """Return the square root of a rational that is not negative."""
    value = fmpq(value)
    if not value:
        return value
    (a, r), (b, s) = _split_square(value.p), _split_square(value.q)
    whole, radicand = root_product(r, s)
    return collect([(radicand, fmpq(a * whole, b * s))])


def independent_roots(radicands: Iterable[int], most: int) -> int:
    """Count the square roots needed to express those of `radicands`, stopping once past `most`."""
    span, count = {1}, 0
    for radicand in radicands:
        if radicand not in span and count <= most:
            span |= {root_product(radicand, r)[1] for r in span}
            count += 1
    return count
