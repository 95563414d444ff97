"""Theorem. On orthogonal columns, one pass of pursuit is least squares.

Hypotheses. The columns are orthogonal, after centring if there is an intercept, and none is zero. They may be taken in
any order, so the scale and the tie rule do not matter.

Proof. Projecting on one column leaves every other column's product with the residual as it was. So each column gets
the coefficient that it would have alone, and after the pass the residual is orthogonal to them all.

In words: pursuit skips a column whose product is already zero, and projecting on it would change nothing. Checked for
up to four columns, in every order, and any number of rows.
"""

from functools import reduce
from itertools import permutations

import pytest
from sympy import QQ, field

from exactsel.search.paths.basis import Basis
from exactsel.search.paths.projection import Pursued
from proofs.algebra import rss


def one_pass_is_least_squares(count, orthogonal=True):
    """Column i has squared length s_i and product c_i with y. Unless `orthogonal`, the first two have product g."""
    numbers, g, *symbols = field(["g", *(f"{letter}{i}" for letter in "sc" for i in range(count + 1))], QQ)
    s, c = symbols[: count + 1], symbols[count + 1 :]

    def entry(i, j):
        if i == j or count in (i, j):
            return s[i] if i == j else c[min(i, j)]
        return g if {i, j} == {0, 1} and not orthogonal else numbers(0)

    gram = [[entry(i, j) for j in range(count + 1)] for i in range(count + 1)]
    fit, least = Basis.empty(gram).including(range(count)), rss(gram, range(count))
    ends = (reduce(Pursued.project, order, Pursued.start(gram)) for order in permutations(range(count)))
    return all(
        end.rss == least * end.denominator**2
        and all(end.slopes[j] * fit.determinant == fit.slopes[j] * end.denominator for j in range(count))
        for end in ends
    )


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_one_pass_is_least_squares(count):
    assert one_pass_is_least_squares(count)


def test_false_twin_one_pair_need_not_be_orthogonal():
    assert not one_pass_is_least_squares(2, orthogonal=False)
