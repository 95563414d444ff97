"""Theorem. If the predictors are orthogonal after centring, both greedy paths hold a best model of every size.

Hypotheses. Every model has an intercept, and no predictor is constant. The tie rule may be any.

Proof. First, RSS is TSS less a sum of gains, one for each predictor in the model, and no gain depends on the others.
Number the predictors by falling gain. Then the first k are a best model of size k, so they are also a best move from
the first k - 1 and from the first k + 1.

In words: tied moves have equal gains, so after renumbering equal gains every tie rule takes the first k. Checked for
up to five predictors, and any number of rows.
"""

import pytest
from sympy import QQ, field

from exactsel.regression.gram import Gram
from proofs.algebra import never_negative, rss, subsets

COUNTS = [1, 2, 3, 4, 5]


def gains_add_up(count, orthogonal_after_centring=True):
    """Column i has mean m_i and, once centred, squared length s_i and inner product c_i with y, which comes last."""
    numbers, n, *symbols = field(["n", *(f"{letter}{i}" for letter in "msc" for i in range(count + 1))], QQ)
    m, s, c = (symbols[start : start + count + 1] for start in range(0, len(symbols), count + 1))

    def uncentred(i, j):
        if i != j and count not in (i, j):
            return n * m[i] * m[j] if orthogonal_after_centring else numbers(0)
        return n * m[i] * m[j] + (s[i] if i == j else c[min(i, j)])

    rows = [[n * m[i], *(uncentred(i, j) for j in range(count + 1))] for i in range(count + 1)]
    gram = Gram.centring([[n, *(row[0] for row in rows)], *rows]).entries
    return all(rss(gram, model) == s[-1] - sum(c[i] ** 2 / s[i] for i in model) for model in subsets(count))


def are_best(count, chosen):
    """Tell whether `chosen(k)` gains as much as any model of size k. Gains fall by steps that are not negative."""
    numbers, *steps = field([f"step{i}" for i in range(count)], QQ)

    def gain(model):
        return sum((sum(steps[i:]) for i in model), numbers(0))

    # The differences are polynomials, so what holds for positive steps holds for zero steps too.
    return all(never_negative(gain(chosen(len(model))) - gain(model)) for model in subsets(count))


@pytest.mark.parametrize("count", COUNTS)
def test_each_predictor_has_a_gain_of_its_own(count):
    assert gains_add_up(count)


@pytest.mark.parametrize("count", COUNTS)
def test_the_largest_gains_make_a_best_model(count):
    assert are_best(count, range)


def test_false_twin_orthogonal_before_centring_is_enough():
    assert not gains_add_up(2, orthogonal_after_centring=False)


def test_false_twin_any_nested_models_will_do():
    assert not are_best(3, lambda size: [0, 2, 1][:size])
