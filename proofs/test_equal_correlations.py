"""Theorem. Along a step of LAR, the active columns' correlations with the residual stay equal: each is ±λ.

Hypotheses. The active columns are independent, with Gram matrix G. Column j has the sign s_j and the weight w_j: its
length on the unit scale, and 1 on the raw scale. Its correlation is x_j'r/w_j, where r is the residual.

Proof. The step follows β = u - λv, with u the least-squares fit on the active columns and v = G⁻¹sw. On that line
x_j'r = λ·s_j·w_j for every λ. Since G is invertible, no other coefficients have these products, so the line passes
through the knot at which the step starts.

In words: the symbol t_j stands for s_j·w_j, which covers both signs and both scales. Checked for up to four active
columns, and any number of rows.
"""

import pytest
from sympy import ZZ, ring

from exactsel.search.paths.basis import Basis
from proofs.algebra import dot


def stay_equal(count, direction):
    """Tell whether x_j'r = λ·t_j on the line u - λ·direction. Each side is multiplied by the determinant of G."""
    pairs = [(i, j) for i in range(count + 1) for j in range(i + 1)]
    _, penalty, *symbols = ring(["penalty", *(f"t{j}" for j in range(count)), *(f"g{i}{j}" for i, j in pairs)], ZZ)
    t, products = symbols[:count], dict(zip(pairs, symbols[count:]))
    gram = [[products[max(i, j), min(i, j)] for j in range(count + 1)] for i in range(count + 1)]
    basis = Basis.empty(gram).including(range(count))
    beta = [u - penalty * v for u, v in zip(basis.slopes.values(), direction(basis, t))]
    return basis.determinant != 0 and all(
        basis.determinant * row[-1] - dot(row[:-1], beta) == basis.determinant * penalty * t[j]
        for j, row in enumerate(gram[:-1])
    )


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_the_active_correlations_stay_equal(count):
    assert stay_equal(count, Basis.solve)


def test_false_twin_moving_each_coefficient_at_its_own_rate_will_do():
    def separately(basis, t):
        return [t[0] * basis.gram[1][1], t[1] * basis.gram[0][0]]

    assert not stay_equal(2, separately)
