"""The normal equations of one model, solved on SymPy's matrices."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import mul

from flint import fmpq
from sympy.polys.matrices import DomainMatrix

from exactsel.errors import Undetermined
from exactsel.exact.field import matrix
from exactsel.exact.surd import Number
from exactsel.regression.column import Column
from exactsel.regression.gram import Gram
from exactsel.regression.names import Model


def dot(u: Sequence[Number], v: Sequence[Number]) -> Number:
    return sum(map(mul, u, v), fmpq(0))


def product(*factors: DomainMatrix) -> DomainMatrix:
    """Multiply matrices of inner numbers, of which some may hold square roots."""
    domain = next((factor.domain for factor in factors if not factor.domain.is_QQ), factors[0].domain)
    first, *others = (
        factor if factor.domain == domain else DomainMatrix(factor.to_list(), factor.shape, domain)
        for factor in factors
    )
    for other in others:
        first = first.matmul(other)
    return first


@dataclass(frozen=True, eq=False)
class Solution:
    """Least squares on the independent columns `basis`. Values are inner numbers."""

    gram: Gram
    basis: Model
    columns: Sequence[Column] | None  # the predictors and the response, where the rows are known

    @cached_property
    def inverse(self) -> DomainMatrix:
        """(X'X)⁻¹, for the centred X where there is an intercept."""
        block = matrix([[self.gram.entries[i][j] for j in self.basis] for i in self.basis], len(self.basis))
        return block.inv() if self.basis else block

    @cached_property
    def slopes(self) -> list[Number]:
        target = [self.gram.entries[i][-1] for i in self.basis]
        return [dot(row, target) for row in self.inverse.to_list()]

    def residual_product(self, a: int, b: int) -> Number:
        """Return the inner product of two columns' residuals on the basis. The response is the last column."""
        u, v = ([self.gram.entries[i][column] for i in self.basis] for column in (a, b))
        return self.gram.entries[a][b] - dot(u, [dot(row, v) for row in self.inverse.to_list()])

    def intercept(self, rows: int) -> tuple[Number, Number]:
        """Return the intercept, and its variance in units of σ². The means must be known."""
        assert self.gram.means is not None
        means = [self.gram.means[i] for i in self.basis]
        spread = dot(means, [dot(row, means) for row in self.inverse.to_list()])
        return self.gram.means[-1] - dot(means, self.slopes), fmpq(1, rows) + spread

    def _centred(self, index: int) -> list[Number]:
        if self.columns is None:
            raise Undetermined("this needs the rows of the data, and only their cross-products are given.")
        mean = 0 if self.gram.means is None else self.gram.means[index]
        return [value - mean for value in self.columns[index]]

    @cached_property
    def _x(self) -> DomainMatrix:
        return matrix([self._centred(i) for i in self.basis], len(self._centred(-1))).transpose()

    @property
    def _mean_leverage(self) -> Number:
        return fmpq(self.gram.means is not None, self._x.shape[0])

    @cached_property
    def residuals(self) -> list[Number]:
        return [y - dot(row, self.slopes) for y, row in zip(self._centred(-1), self._x.to_list())]

    @cached_property
    def leverages(self) -> list[Number]:
        """The diagonal of the projection matrix."""
        weighted = product(self._x, self.inverse).to_list()
        return [self._mean_leverage + dot(u, v) for u, v in zip(weighted, self._x.to_list())]

    @cached_property
    def projection(self) -> DomainMatrix:
        """X(X'X)⁻¹X', and the projection on the constant column if there is an intercept."""
        hat = product(self._x, self.inverse, self._x.transpose()).to_list()
        return matrix([[self._mean_leverage + value for value in row] for row in hat])

    @cached_property
    def press(self) -> Number | None:
        """The sum of the squared leave-one-out errors, or None if a leverage is 1."""
        if any(h == 1 for h in self.leverages):
            return None
        terms = [(e / (1 - h)) ** 2 for e, h in zip(self.residuals, self.leverages)]
        while len(terms) > 1:  # Each term has its own denominator; adding in pairs keeps most sums short.
            terms = [sum(terms[i : i + 2]) for i in range(0, len(terms), 2)]
        return terms[0]
