from itertools import pairwise

import pytest

import exactsel as xs
from exactsel.exact.field import from_sympy
from exactsel.search.paths import tie_breaks
from exactsel.search.paths.contrast import parting
from tests.search.paths.designs import Design, dot

SEEDS = range(60)


@pytest.mark.parametrize("scale", ["raw", "unit"])
@pytest.mark.parametrize("repeat", [None, 7])
def test_pursuit_projects_on_the_strongest_column(scale, repeat):
    for seed in SEEDS:
        design = Design.tied(seed, scale)
        path, unused = xs.pursuit(design.problem, scale=scale, repeat=repeat), set(design.problem.full)
        for before, step in pairwise(path.steps):
            beta = design.check_step(before)
            j, *others = design.strongest(beta, unused)
            assert (step.taken, step.passed) == ((j,), tuple(others))
            beta[j] += dot(design.columns[j], design.residual(beta)) / dot(design.columns[j], design.columns[j])
            assert design.check_step(step) == beta
            unused -= set() if repeat else {j}
        assert len(path.steps) - 1 == repeat or not design.strongest(design.check_step(path.end), unused)
        assert path.gap == path.end.rss - design.problem.fit().rss
        assert (path.stop == "least_squares") == (path.gap == 0)


@pytest.mark.parametrize("scale", ["raw", "unit"])
def test_omp_refits_on_the_strongest_column(scale):
    for seed in SEEDS:
        design = Design.tied(seed, scale)
        path = xs.omp(design.problem, scale=scale)
        for before, step in pairwise(path.steps):
            assert [*step.taken, *step.passed] == design.strongest(design.check_step(before))
            assert step.moving == tuple(sorted(before.moving + step.taken))
            assert step.rss == design.problem.fit(step.active).rss
        assert not design.strongest(design.check_step(path.end))


def test_omp_parts_from_forward_selection_at_the_first_step_that_is_not_the_best_by_rss():
    parted = 0
    for seed in SEEDS:
        problem = Design.tied(seed, "raw").problem
        path, first = xs.omp(problem, scale="raw"), None
        for index, (before, step) in enumerate(pairwise(path.steps), 1):
            best = min(problem.fit([*before.moving, j]).rss for j in problem.full)
            first = first or ((index, best) if best < step.rss else None)
        split = parting(path)
        assert first == (split and (split.step, split.rss.to_sympy()))
        parted += bool(split)
    assert parted


def test_tie_breaks_yields_each_order_once():
    problem = xs.Problem([[1, 0, 0], [0, 1, 0], [0, 0, 1]], [1, -1, 1], intercept=False)
    orders = [path.moves for path in tie_breaks(problem, "omp")]
    assert len({*orders}) == len(orders) == 6 and orders[0] == ("+x1", "+x2", "+x3")


def test_cosines_and_intercept():
    problem = xs.Problem({"x": [1, 2, 3], "c": [5, 5, 5], "y": [7, 5, 6]})
    start, end = xs.omp(problem).steps
    assert (from_sympy(start.cosines["x"]) * 2, start.cosines["c"]) == (-1, None)
    assert (start.intercept, end.intercept, end.cosines["x"]) == (6, 7, 0)
