"""Theorem. For every M > 0 there are data on which forward's RSS is more than M times the best of the same size, and
data on which backward's is. Three predictors are enough, no RSS is zero, and the tie rule may be any.

Hypotheses. The data are x1 = a, x2 = b, x3 = a + b + t·c and y = α(a + b) + γr, with a, b, c and r centred and
orthonormal. For forward, t = γ = 1 and α = M + 2. For backward, α = 1 and t = γ = 1/(M + 2).

Proof. Every comparison is a rational function of M whose coefficients have one sign, so it holds for all M > 0.
Nothing is argued in words.
"""

from sympy import QQ, field

from proofs.algebra import decoy_family, positive, rss, subsets

NUMBERS, M = field("M", QQ)
FULL = (0, 1, 2)
FOR_FORWARD = decoy_family(NUMBERS, 1, M + 2, 1)
FOR_BACKWARD = decoy_family(NUMBERS, 1 / (M + 2), 1, 1 / (M + 2))


def may_hold(gram, start, size):
    """Return the models of `size` on the paths from `start`. A move is ruled out only if it is proved worse."""
    models = {start}
    for following in range(1, size + 1) if start == () else range(len(start) - 1, size - 1, -1):
        moves = [[m for m in subsets(3) if len(m) == following and len({*m} ^ {*held}) == 1] for held in models]
        models = {
            m for rivals in moves for m in rivals if not any(positive(rss(gram, m) - rss(gram, r)) for r in rivals)
        }
    return models


def loses_by_more_than_m(gram, start, rival):
    """Tell whether every path from `start` has more than M times the RSS of `rival`, at that size."""
    least = rss(gram, rival)
    return positive(least) and all(positive(rss(gram, m) - M * least) for m in may_hold(gram, start, len(rival)))


def test_forward():
    assert may_hold(FOR_FORWARD, (), 2) == {(0, 2), (1, 2)}
    assert loses_by_more_than_m(FOR_FORWARD, (), (0, 1))


def test_backward():
    assert may_hold(FOR_BACKWARD, FULL, 1) == {(0,), (1,)}
    assert loses_by_more_than_m(FOR_BACKWARD, FULL, (2,))


def test_false_twin_forward_loses_as_much_on_its_first_step():
    assert not any(loses_by_more_than_m(FOR_FORWARD, (), (i,)) for i in FULL)


def test_false_twin_fixed_data_serve_for_every_m():
    assert not loses_by_more_than_m(decoy_family(NUMBERS, 1, 3, 2), FULL, (2,))
