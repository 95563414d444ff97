"""Theorem. Adding a predictor x to a model lowers RSS by (z'e)²/(z'z), where e is the model's residual and z is x's.
If z is zero, RSS stays as it is. So RSS depends on the Gram matrix alone, and never rises.

Hypotheses. The columns are real. An intercept counts as one more column.

Proof. The package's sweep sees only the Gram matrix. Its RSS is compared with that of the residuals, which the
textbook formula computes from the columns. The fall is a square over a sum of squares, so it is never negative.

In words: a rotation changes no inner product, and by Gram-Schmidt some rotation makes the columns triangular. So
triangular columns of symbols stand for all independent columns, with any number of rows. A column with z = 0 adds
nothing to the span, so a model may be taken to be independent. Checked for models of up to three columns before x.
"""

import pytest
from sympy import QQ, field
from sympy.polys.matrices import DomainMatrix

from proofs.algebra import dot, gram_of, rss

SIZES = [0, 1, 2, 3]


def triangular(size):
    """Return a field, a model of `size` columns, x and y. Column j has a symbol in each of its first j + 1 places."""
    names = [f"u{i}{j}" for j in range(size + 2) for i in range(j + 1)]
    numbers, *symbols = field(names, QQ)
    *model, x, y = ([symbols.pop(0) if i <= j else numbers(0) for i in range(size + 2)] for j in range(size + 2))
    return numbers, model, x, y


def residual(numbers, model, column):
    """Return column - X(X'X)⁻¹X' column."""
    if not model:
        return column
    X, v = (DomainMatrix(rows, (len(rows), len(column)), numbers.to_domain()).transpose() for rows in (model, [column]))
    return (v - X * (X.transpose() * X).inv() * X.transpose() * v).to_list_flat()


def fall(numbers, model, x, y):
    gram = gram_of(numbers, *model, x, y)
    return rss(gram, range(len(model))) - rss(gram, range(len(model) + 1))


@pytest.mark.parametrize("size", SIZES)
def test_the_gram_matrix_gives_the_residuals_sum_of_squares(size):
    numbers, model, x, y = triangular(size)
    e = residual(numbers, model, y)
    assert rss(gram_of(numbers, *model, x, y), range(size)) == dot(e, e)


@pytest.mark.parametrize("size", SIZES)
def test_the_fall_in_rss(size):
    numbers, model, x, y = triangular(size)
    z, e = residual(numbers, model, x), residual(numbers, model, y)
    assert fall(numbers, model, x, y) == dot(z, e) ** 2 / dot(z, z)


@pytest.mark.parametrize("size", SIZES)
def test_a_column_in_the_span_changes_nothing(size):
    numbers, model, x, y = triangular(size)
    x[size] = numbers(0)
    assert not any(residual(numbers, model, x))
    assert fall(numbers, model, x, y) == 0


def test_false_twin_the_column_serves_in_place_of_its_residual():
    numbers, model, x, y = triangular(1)
    assert fall(numbers, model, x, y) != dot(x, residual(numbers, model, y)) ** 2 / dot(x, x)
