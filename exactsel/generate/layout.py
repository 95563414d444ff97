"""Putting a construction in the form in which it is handed out: the order of the columns, their signs and letters."""

from collections.abc import Sequence
from itertools import combinations

from exactsel.generate.basis import Vector, sign_vectors
from exactsel.generate.chance import Chance
from exactsel.generate.designs import Coordinates, Weight

_LETTERS = "abcdfghjmqstuvw"  # those that the formulas of regression and of the criteria mostly leave free


class Dealer:
    """Orders columns so that, among optima of one size, each set of positions has its turn before any has another."""

    def __init__(self, chance: Chance, predictors: int) -> None:
        self.chance, self.positions = chance, range(predictors)
        self.decks: dict[int, list[tuple[int, ...]]] = {}

    def order(self, optimum: int) -> list[int]:
        """Return the column for each position, given the optimal model as a bit mask."""
        size = optimum.bit_count()
        if not self.decks.get(size):
            self.decks[size] = self.chance.shuffled(combinations(self.positions, size))
        winners, others = ([i for i in self.chance.shuffled(self.positions) if optimum >> i & 1 == w] for w in (1, 0))
        return [(winners if position in self.decks[size][-1] else others).pop() for position in self.positions]

    def dealt(self, optimum: int) -> None:
        """Note that the last order was used."""
        self.decks[optimum.bit_count()].pop()


def lay_out(
    columns: Sequence[Coordinates], y: Sequence[Weight], noise: Weight, rows: int
) -> tuple[dict[str, Vector], dict[str, dict[str, Weight]]]:
    """Return the basis and each column's coefficients, with few minus signs and letters in order of first use."""
    # Neither the sign of a basis vector nor that of a predictor changes any RSS.
    signs = [-1 if next((c for c in used if c), 0) < 0 else 1 for used in zip(y, *columns)]
    used = dict.fromkeys(i for x in [*columns, y] for i, c in enumerate(x) if c)
    letters = dict(zip(used, _LETTERS))

    def terms(x: Sequence[Weight]) -> dict[str, Weight]:
        return {letter: signs[i] * x[i] for i, letter in letters.items() if x[i]}

    coefficients: dict[str, dict[str, Weight]] = {}
    for number, x in enumerate(map(terms, columns), 1):
        sign = 1 if next(iter(x.values())) > 0 else -1
        coefficients[f"x{number}"] = {letter: sign * c for letter, c in x.items()}
    coefficients["y"] = terms(y) | {"r": noise}
    return dict(zip([*letters.values(), "r"], sign_vectors(rows))), coefficients
