"""Designs built to tie, and the definitions of the paths on their rows.

The checks run in `Surd` arithmetic, and share no other code with the paths.
"""

from random import Random

from flint import fmpq

from exactsel import Problem
from exactsel.exact.field import from_sympy
from exactsel.exact.surd import sqrt


def tied_rows(seed, max_predictors=5):
    """Rows of -1, 0 and 1, often with a copied, summed, constant or shuffled column, or as two equal blocks."""
    rng = Random(seed)
    count, width = rng.randint(2, 6), rng.randint(2, max_predictors)
    columns = [[rng.choice([-1, 0, 1, 1]) for _ in range(count)]]
    while len(columns) < width:
        a, b = rng.choice(columns), rng.choice(columns)
        fresh = [[rng.randint(-1, 1) for _ in a] for _ in range(4)]
        factor = rng.choice([-1, 1, 2])
        related = [[factor * v for v in a], [u + factor * v for u, v in zip(a, b)], [factor] * count]
        columns.append(rng.choice([*fresh, *related, *(rng.sample(a, count) for _ in range(4))]))
    y = [rng.randint(-2, 2) for _ in range(count)] if rng.random() < 0.6 else [1] * (count - 1) + [rng.randint(0, 2)]
    if 2 * width <= max_predictors + 1 and rng.random() < 0.3:
        columns, y = [c + [0] * count for c in columns] + [[0] * count + c for c in columns], y + y
    return [list(row) for row in zip(*columns, y)]


def dot(u, v):
    return sum((a * b for a, b in zip(u, v)), fmpq(0))


class Design:
    def __init__(self, rows, scale, intercept=False):
        self.problem = Problem([row[:-1] for row in rows], [row[-1] for row in rows], intercept=intercept)
        *self.columns, self.y = ([v - fmpq(sum(c), len(c)) * intercept for v in c] for c in zip(*rows))
        self.weights = [sqrt(dot(c, c)) if scale == "unit" and any(c) else fmpq(1) for c in self.columns]

    @classmethod
    def tied(cls, seed, scale):
        # Each further column can double the terms of a value on the unit scale.
        return cls(tied_rows(seed, 5 if scale == "unit" else 7), scale, intercept=seed % 3 == 0)

    def residual(self, beta):
        return [value - dot(row, beta) for value, row in zip(self.y, zip(*self.columns))]

    def rss(self, beta):
        return dot(self.residual(beta), self.residual(beta))

    def correlations(self, beta):
        residual = self.residual(beta)
        return [dot(column, residual) / weight for column, weight in zip(self.columns, self.weights)]

    def strongest(self, beta, among=None):
        sizes = {j: abs(c) for j, c in enumerate(self.correlations(beta)) if among is None or j in among}
        return [j for j, size in sizes.items() if size and size == max(sizes.values())]

    def check_step(self, step):
        """Check what every step reports of itself, and return its coefficients."""
        beta = [from_sympy(value) for value in step.coefficients.values()]
        assert from_sympy(step.rss) == self.rss(beta)
        assert from_sympy(step.penalty) == max(map(abs, self.correlations(beta)))
        assert step.model == tuple(j for j, b in enumerate(beta) if b)
        return beta
