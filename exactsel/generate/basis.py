"""Centred, mutually orthogonal vectors of signs: columns of Hadamard matrices."""

from functools import cache

from flint import fmpz

Vector = tuple[int, ...]


def _sylvester(order: int) -> list[list[int]]:
    """Columns that change sign once, at a quarter, at an eighth and so on come first, as in the worked example."""
    plain = [order >> shift for shift in range(1, order.bit_length())]
    masks = [0, *plain, *(mask for mask in range(1, order) if mask not in plain)]
    return [[(-1) ** (row & mask).bit_count() for mask in masks] for row in range(order)]


def _conference(prime: int) -> list[list[int]]:
    """Return Paley's matrix C of order prime + 1, which has a zero diagonal, signs elsewhere, and C'C = prime·I."""
    symbol = [int(fmpz(value).jacobi(prime)) for value in range(prime)]
    return [[0] + [1] * prime, *([symbol[-1], *(symbol[j - i] for j in range(prime))] for i in range(prime))]


def _hadamard(order: int) -> list[list[int]]:
    """Return a Hadamard matrix of an order from 8 to 28."""
    if order in (8, 16):
        return _sylvester(order)
    small = _conference(order - 1 if order < 28 else 13)
    plus, minus = (
        [[c + sign * (i == j) for j, c in enumerate(row)] for i, row in enumerate(small)] for sign in (1, -1)
    )
    if order < 28:
        return plus
    return [p + m for p, m in zip(plus, minus)] + [m + [-c for c in p] for p, m in zip(plus, minus)]


@cache
def sign_vectors(rows: int) -> tuple[Vector, ...]:
    """Return orthogonal vectors of `rows` signs that sum to zero: rows - 1 of them, or 15 from 32 rows on.

    `rows` must be a multiple of 4, from 8.

    >>> sign_vectors(8)[:2]
    ((1, 1, 1, 1, -1, -1, -1, -1), (1, 1, -1, -1, 1, 1, -1, -1))
    """
    if rows >= 32:  # Inner products and sums add up over blocks of rows.
        return tuple(top + rest for top, rest in zip(sign_vectors(16), sign_vectors(rows - 16)))
    # Changing the signs of rows makes the first column all ones, and the others are orthogonal to it.
    return tuple(zip(*([row[0] * sign for sign in row[1:]] for row in _hadamard(rows))))
