"""Theorem. The numbers of the worked example are right.

Hypotheses. There are eight rows; a, b, c and r are the sign columns below, each divided by √8; x1 = a, x2 = b,
x3 = a + b + c and y = 3a + 3b + 2r. Every model has an intercept, and the score is Q = RSS + 2k.

Proof. Each number is computed from the rows, with their square roots, by the textbook formula X(X'X)⁻¹X' on
`sympy.Matrix`. That shares no code with the package, which must then give the same. Nothing is argued in words.
"""

from functools import cache
from itertools import pairwise

import pytest
from sympy import ImmutableMatrix, Matrix, Rational, Symbol, eye, ones, solve, sqrt, zeros

import exactsel as xs

SIGNS = ImmutableMatrix(
    [
        [1, 1, 1, 1, -1, -1, -1, -1],
        [1, 1, -1, -1, 1, 1, -1, -1],
        [1, -1, 1, -1, 1, -1, 1, -1],
        [1, -1, -1, 1, 1, -1, -1, 1],
    ]
).T
BASIS = SIGNS / sqrt(8)
a, b, c, r = (BASIS[:, i] for i in range(4))
X, y = ImmutableMatrix.hstack(a, b, a + b + c), 3 * a + 3 * b + 2 * r
HALF = Rational(1, 2)
# Each model, by the positions of its columns, with its RSS and Q.
TABLE = {
    (): (22, 22),
    (0,): (13, 15),
    (1,): (13, 15),
    (2,): (10, 12),
    (0, 1): (4, 8),
    (0, 2): (17 * HALF, 25 * HALF),
    (1, 2): (17 * HALF, 25 * HALF),
    (0, 1, 2): (4, 10),
}


def coefficients(model):
    design = ones(8, 1).row_join(X[:, list(model)])
    return list((design.T * design).inv() * design.T * y)


@cache
def residual(model):
    design = ones(8, 1).row_join(X[:, list(model)])
    return (y - design * (design.T * design).inv() * design.T * y).expand()


def rss(model):
    return residual(model).dot(residual(model))


def score(model, penalty=2):
    return rss(model) + penalty * len(model)


def agrees(table):
    return all((rss(model), score(model)) == values for model, values in table.items())


def test_the_basis_is_centred_and_orthonormal():
    assert (ones(1, 8) * BASIS, BASIS.T * BASIS) == (zeros(1, 4), eye(4))


def test_every_rss_and_score():
    assert agrees(TABLE)


def test_the_inner_products_and_fits():
    assert (y.dot(y), X[:, 2].dot(X[:, 2]), X[:, 2].dot(y)) == (22, 3, 6)
    assert (coefficients((2,)), coefficients((0, 1, 2))) == ([0, 2], [0, 3, 3, 0])
    assert all(coefficients(model)[0] == 0 for model in TABLE)
    assert residual((0, 2)) == 3 * HALF * b - 3 * HALF * c + 2 * r


@pytest.mark.parametrize(
    ("method", "path", "scores", "selected"),
    [
        (xs.forward, [(), (2,), (0, 2), (0, 1, 2)], [22, 12, 25 * HALF, 10], (0, 1, 2)),
        (xs.backward, [(0, 1, 2), (0, 1), (0,), ()], [10, 8, 15, 22], (0, 1)),
    ],
)
def test_each_greedy_step_is_the_best_open_move(method, path, scores, selected):
    for before, after in pairwise(path):
        moves = [model for model in TABLE if len(model) == len(after) and len({*model} ^ {*before}) == 1]
        assert after == min(moves, key=rss)  # Of equals `min` takes the first, as the tie rule does.
    assert ([score(model) for model in path], min(path, key=score)) == (scores, selected)
    search = method(xs.worked_example())
    assert ([step.model for step in search.steps], search.selected.model) == (path, selected)


def test_the_optimum_and_the_other_rules():
    assert [model for model in TABLE if score(model) <= 8] == [(0, 1)]
    assert (score((0, 1), penalty=3), score((0, 1, 2), penalty=3)) == (10, 13)
    assert score(()) > score((2,)) < score((0, 2))
    assert xs.forward(xs.worked_example(), stop="first").selected.model == (2,)


def test_pursuit_ends_short_of_least_squares():
    left, unused, steps = y, [0, 1, 2], []
    while unused:
        j = max(unused, key=lambda j: X[:, j].dot(left) ** 2 / X[:, j].dot(X[:, j]))
        slope = X[:, j].dot(left) / X[:, j].dot(X[:, j])
        left = left - slope * X[:, j]
        steps.append((unused.pop(unused.index(j)), slope, left.dot(left)))
    assert steps == [(2, 2, 10), (0, 1, 9), (1, 1, 8)]
    assert [step.rss for step in xs.pursuit(xs.worked_example()).steps] == [22, 10, 9, 8]


def test_lar_on_raw_columns_has_one_inner_knot():
    slope = Symbol("slope")
    first, second, third = (X.T * (y - slope * X[:, 2])).expand()
    (knot,) = solve(first - third, slope)
    assert (list(X.T * y), first, knot, third.subs(slope, knot)) == ([3, 3, 6], second, 3 * HALF, 3 * HALF)
    path = xs.lar(xs.worked_example(), scale="raw")
    knots = [[step.penalty, *step.coefficients.values()] for step in path.steps]
    assert knots == [[6, 0, 0, 0], [3 * HALF, 0, 0, 3 * HALF], [0, 3, 3, 0]]


def test_the_package_has_the_same_data_and_numbers():
    problem = xs.worked_example()
    assert Matrix.hstack(problem.X, problem.y) == Matrix.hstack(X, y)
    assert agrees({model: (problem.fit(model).rss, problem.fit(model).score("rss+2k")) for model in TABLE})


def test_false_twin_the_rss_of_x1_x3_is_that_of_two_moves_of_pursuit():
    assert not agrees(TABLE | {(0, 2): (9, 13)})
