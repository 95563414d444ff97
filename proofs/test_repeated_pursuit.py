"""Theorem. On two columns at angle θ, repeated pursuit shrinks the distance to the least-squares fit by the factor
|cos θ| a step, from the second step on. So it never ends, unless θ is a right angle or the first step fits.

Hypotheses. The two columns are independent. The scale and the tie rule may be any.

Proof. The squared distance is RSS less that of least squares. A step leaves the residual orthogonal to its column, so
the next step, if there is one, is on the other column; and there is one exactly when the distance is not zero. That
step multiplies the squared distance by cos²θ.

In words: the response is arbitrary, so it stands for the residual before any step, and induction does the rest. A
product of factors that are not zero is not zero.
"""

import pytest
from sympy import QQ, field

from exactsel.search.paths.projection import Pursued
from proofs.algebra import gram_of, rss

# Coordinates on an orthonormal basis: x1 = (a, 0, 0), x2 = (b, c, 0) and y = (u, v, w), with a and c not zero.
NUMBERS, a, b, c, u, v, w = field("a b c u v w", QQ)
GRAM = gram_of(NUMBERS, [a, 0, 0], [b, c, 0], [u, v, w])
START, COS2 = Pursued.start(GRAM), b**2 / (b**2 + c**2)


def squared_distance(state):
    return state.rss / state.denominator**2 - rss(GRAM, [0, 1])


def shrinks_by(factor, state, column):
    return squared_distance(state.project(column)) == factor * squared_distance(state)


@pytest.mark.parametrize("first", [0, 1])
def test_the_other_column_comes_next_unless_the_fit_is_reached(first):
    state, other = START.project(first), 1 - first
    assert state.products[first] == 0
    assert (state.products[other] / state.denominator) ** 2 == GRAM[other][other] * (1 - COS2) * squared_distance(state)


@pytest.mark.parametrize("first", [0, 1])
def test_each_later_step_shrinks_the_distance_by_the_cosine(first):
    assert shrinks_by(COS2, START.project(first), 1 - first)


def test_false_twin_so_does_the_first_step():
    assert not shrinks_by(COS2, START, 0)


def test_false_twin_the_factor_is_the_sine():
    assert not shrinks_by(1 - COS2, START.project(0), 1)
