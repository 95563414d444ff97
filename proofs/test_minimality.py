"""Theorem. With two predictors, neither forward nor backward can miss the optimal score. With three, they cannot both.

Hypotheses. The score depends on a model's RSS and size alone, and does not improve as RSS rises at a fixed size. Each
search selects the best score on its whole path.

Proof. In words: some optimal model has the least RSS of its size, so a path that holds the least RSS of that size
reaches the optimal score. And a greedy step compares only models of one size, so a path depends only on how the models
of each size are ranked. There are finitely many rankings, ties included. The package's searches are run on a table of
models for each one, whether or not any data have it. They break ties by one rule; but each size is held by a path's
start, its end or its first step, and there every tie rule takes the same RSS.
"""

from itertools import combinations, product

import pytest

import exactsel as xs
from proofs.algebra import subsets

BOTH = (xs.forward, xs.backward)


def rankings(count):
    """Return every way to rank `count` things, ties allowed."""
    return [ranks for ranks in product(range(count), repeat=count) if {*ranks} == {*range(max(ranks) + 1)}]


@pytest.fixture
def problems(tmp_path):
    def every_ranking(predictors):
        models = subsets(predictors)
        counts = [sum(len(model) == size for model in models) for size in range(predictors + 1)]
        for ranks in product(*map(rankings, counts)):
            rows = [
                f"| {', '.join(f'x{i + 1}' for i in model) or 'none'} | {10 * (predictors - len(model)) + rank + 1} |"
                for model, rank in zip(models, sum(ranks, ()))
            ]
            table = "\n".join(["| model | rss |", "|---|---|", *rows])
            (tmp_path / "ranking.toml").write_text(f"[problem]\ncriterion = 'rss+99k'\nmodels = '''\n{table}\n'''")
            yield xs.load(tmp_path / "ranking.toml")

    return every_ranking


def sizes(problem):
    return {*range(len(problem.names) + 1)}


def held(problem, method, **rule):
    """Return the sizes at which the method's path holds the least RSS."""
    steps = method(problem, **rule).steps
    rivals = {step.size: map(problem.scored, combinations(problem.full, step.size)) for step in steps}
    return {step.size for step in steps if step.inner_rss == min(rival.inner_rss for rival in rivals[step.size])}


def each_holds_every_size(problems, **rule):
    return all(held(p, method, **rule) == sizes(p) for p in problems for method in BOTH)


def one_holds_each_size(problems):
    return all(held(p, xs.forward) | held(p, xs.backward) == sizes(p) for p in problems)


def test_no_ranking_is_left_out():
    assert [len(rankings(count)) for count in (1, 2, 3)] == [1, 3, 13]  # the ordered Bell numbers


def test_two_predictors(problems):
    assert each_holds_every_size(problems(2))


def test_three_predictors(problems):
    assert one_holds_each_size(problems(3))


def test_false_twin_neither_misses_with_three():
    assert not each_holds_every_size([xs.worked_example()])


def test_false_twin_they_cannot_both_miss_with_four():
    assert not one_holds_each_size([next(xs.counterexamples("both", 4)).problem])


def test_false_twin_a_search_may_stop_at_its_first_setback(problems):
    assert not each_holds_every_size(problems(2), stop="first")
