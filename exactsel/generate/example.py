"""A generated data set, and the exact check that it must pass."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from exactsel.display import Displayed
from exactsel.exact.order import compare as order
from exactsel.generate.basis import Vector
from exactsel.generate.request import MISSING, Request
from exactsel.regression.problem import Problem
from exactsel.search.compare import Comparison, compare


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


def combination(terms: Mapping[str, int], times: str = "") -> str:
    """Return a sum of multiples of letters.

    >>> combination({"a": -1, "b": 3, "c": -2})
    '-a + 3b - 2c'
    """
    signed = (f"{'-' if c < 0 else '+'} {f'{abs(c)}{times}' * (abs(c) > 1)}{letter}" for letter, c in terms.items())
    text = " ".join(signed)
    return text[2:] if text[0] == "+" else "-" + text[2:]


def meets(example: Example, request: Request) -> bool:
    """Tell whether the exact searches, run on the rows of data, show what was asked for."""
    comparison = example.comparison
    tied = {method for method, search in comparison.searches.items() if any(step.tied for step in search.steps)}
    if any(search.selected.tied for search in comparison.searches.values()):
        return False
    missing = MISSING[request.fails]
    if not (tied & {*(missing or MISSING["both"])} if request.ties else not tied):
        return False
    outcomes = [comparison.outcomes[method] for method in missing or MISSING["both"]]
    at_size = (all if missing else any)(request.miss_at in outcome.missed_sizes for outcome in outcomes)
    wide = all(order(outcome.gap, request.gap) >= 0 for outcome in outcomes)
    return comparison.missed == missing and wide and (at_size or request.miss_at is None)
