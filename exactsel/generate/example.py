"""A generated data set."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from exactsel.display import Displayed
from exactsel.generate.basis import Vector
from exactsel.generate.request import MISSING
from exactsel.regression.problem import Problem
from exactsel.search.compare import Comparison, compare

if TYPE_CHECKING:
    from exactsel.search.paths import Path


@dataclass(frozen=True, repr=False)
class Example(Displayed):
    """Whole-number columns x1, x2, … and y, each a combination of centred, orthogonal vectors of signs."""

    explainer: ClassVar[str] = "example"

    fails: str
    basis: Mapping[str, Vector]
    coefficients: Mapping[str, Mapping[str, int]]  # each column's nonzero coefficients on the basis
    criterion: str
    number: int = 1  # its place in the run

    @property
    def squared_length(self) -> int:
        """The inner product of each basis vector with itself, which is the number of rows."""
        return len(self.basis["r"])

    @property
    def recipe(self) -> dict[str, str]:
        """Each column as a formula, such as "a + b - 2*c"."""
        return {name: combination(terms, "*") for name, terms in self.coefficients.items()}

    @cached_property
    def columns(self) -> dict[str, Vector]:
        return {
            name: tuple(map(sum, zip(*([c * sign for sign in self.basis[letter]] for letter, c in terms.items()))))
            for name, terms in self.coefficients.items()
        }

    @cached_property
    def problem(self) -> Problem:
        return Problem(self.columns, criterion=self.criterion)

    @cached_property
    def comparison(self) -> Comparison:
        """Best subset, forward and backward on `problem`."""
        return compare(self.problem)

    @cached_property
    def path(self) -> "Path | None":
        """The coefficient path that misses, on unit-length columns; None if `fails` names subset searches."""
        if self.fails in MISSING:
            return None
        from exactsel.search.paths import run_path

        return run_path(self.problem, self.fails)


def combination(terms: Mapping[str, int], times: str = "") -> str:
    """Return a sum of multiples of letters.

    >>> combination({"a": -1, "b": 3, "c": -2})
    '-a + 3b - 2c'
    """
    signed = (f"{'-' if c < 0 else '+'} {f'{abs(c)}{times}' * (abs(c) > 1)}{letter}" for letter, c in terms.items())
    text = " ".join(signed)
    return text[2:] if text[0] == "+" else "-" + text[2:]
