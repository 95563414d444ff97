"""Small problems, and their answers by the textbook formulas on `sympy.Matrix`. It shares no code with the package."""

from functools import cache
from itertools import combinations

from hypothesis import strategies as st
from sympy import ImmutableMatrix, Matrix, ones, zeros

from exactsel import Problem


@st.composite
def tables(draw, max_predictors=4, min_rows=2, max_rows=7):
    """Rows of small integers, the response last. The narrow range makes ties and dependent columns common."""
    width, bound = draw(st.integers(1, max_predictors)) + 1, draw(st.sampled_from([1, 2, 9]))
    row = st.lists(st.integers(-bound, bound), min_size=width, max_size=width)
    return draw(st.lists(row, min_size=min_rows, max_size=max_rows))


def problem_of(rows, **options):
    return Problem([row[:-1] for row in rows], [row[-1] for row in rows], **options)


@cache
def _hat(X):
    basis = X[:, list(X.rref()[1])]
    return basis * (basis.T * basis).inv() * basis.T if basis.cols else zeros(X.rows)


def design(rows, model, intercept=True):
    return ImmutableMatrix(ones(len(rows), int(intercept)).row_join(Matrix(rows)[:, list(model)]))


def hat(rows, model, intercept=True):
    return _hat(design(rows, model, intercept))


def rss(rows, model, intercept=True):
    y = Matrix(rows)[:, -1]
    residual = y - hat(rows, model, intercept) * y
    return residual.dot(residual)


def subsets(count):
    return [model for size in range(count + 1) for model in combinations(range(count), size)]


def rss_table(rows, intercept=True):
    return {model: rss(rows, model, intercept) for model in subsets(len(rows[0]) - 1)}


def greedy_path(table, count, adding, forced=()):
    """Return each step's model with the set of those that tied."""
    model = tuple(forced) if adding else tuple(range(count))
    order = [i for i in (range(count) if adding else reversed(range(count))) if i not in forced]
    path = [(model, set())]
    for _ in order:
        moves = [tuple(sorted({*model} ^ {i})) for i in order if (i in model) != adding]
        model = min(moves, key=table.get)
        path.append((model, {move for move in moves if table[move] == table[model]} - {model}))
    return path
