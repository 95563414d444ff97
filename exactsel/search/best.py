"""Best subset selection."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, combinations, islice

from exactsel import limits
from exactsel.errors import whole_number
from exactsel.regression.criteria import Criterion
from exactsel.regression.listing import Listing
from exactsel.regression.names import Model
from exactsel.regression.problem import Problem
from exactsel.regression.scored import Scored
from exactsel.search.leaders import Leaders
from exactsel.search.listed import best_listed
from exactsel.search.moves import size_limit
from exactsel.search.results import Search, Step, choose, subset_counts, with_ties
from exactsel.search.trees import Progress, branch_and_bound, every_subset

_FEW = 2_000  # models; up to here enumeration is no slower than setting up the full model


def best_subset(
    problem: Problem,
    criterion: str | Criterion | None = None,
    *,
    max_size: int | None = None,
    top: int = 1,
    progress: Progress | None = None,
) -> Search:
    """Find the model of lowest RSS of each size, and select the best score of all subsets.

    Each step's `candidates` are the best `top` of its size. Under `press` and `given` models are ranked by score.
    Of equals the smaller model wins, then the first in dictionary order of column positions.

    >>> from exactsel import worked_example
    >>> search = best_subset(worked_example())
    >>> search.selected.predictors, [step.rss for step in search.steps]
    (('x1', 'x2'), [22, 10, 4, 4])
    """
    problem = problem.replace(criterion=criterion)
    most, top = size_limit(problem, max_size), whole_number("--top", top, 1, limits.TOP)
    if isinstance(problem.source, Listing):
        return replace(best_listed(problem, problem.source, most, top), max_size=max_size)
    dependent = most > 0 and problem.scored(problem.full).slopes < len(problem.names)
    # A dependent model can outscore the lowest RSS of its size. Dropping its aliased columns keeps that score,
    # so the smaller sizes cover it, unless those columns cannot leave their factor.
    by_rank = dependent and any(len(unit) > 1 for unit in problem.units)
    counts, report = subset_counts(problem, most), progress or (lambda share: None)
    if problem.criterion.by_rss and problem.gram.possible and not by_rank and sum(counts.values()) > _FEW:
        leaders = {size: Leaders(top) for size in counts}
        root = problem.gram.state(problem.full, keep=[*chain(*problem.units)])
        if len(root.model) in leaders:
            leaders[len(root.model)].offer(root.rss, root.model, root.rank)
        branch_and_bound(root, list(problem.units), leaders, report)
        steps = contenders = [_step(problem, leaders[size]) for size in counts]
    else:
        steps, contenders = _enumerate(problem, most, top, report)
    selection, unsettled = choose(contenders)
    if selection and dependent and problem.criterion.penalty is None:
        tied = [selection.model, *selection.tied]
        wider = chain(*(islice(_same_span(problem, model, most), limits.TIES + 1) for model in tied))
        selection = with_ties(selection, [*tied, *wider], selection.more_ties)
    return Search("best", problem, tuple(steps), selection, max_size=max_size, unsettled=unsettled)


def _enumerate(problem: Problem, most: int, top: int, progress: Progress) -> tuple[list[Step], list[Step]]:
    """Return the best of each size, and the best of each size and rank, among which is the best score."""
    criterion, share = problem.criterion, 1 / sum(subset_counts(problem, most).values())
    by_size = defaultdict[int, Leaders](lambda: Leaders(top))
    by_rank = defaultdict[tuple[int, int], Leaders](lambda: Leaders(1))
    for state in every_subset(problem.gram.state(problem.forced), list(problem.units), most):
        model, value = state.model, state.rss
        if not criterion.by_rss:
            score = Scored(problem, model, value, state.rank).inner_score(criterion)
            value = (True, value) if score is None else (False, score)  # Models with no score come last, by RSS.
        by_size[len(model)].offer(value, model, state.rank)
        by_rank[len(model), state.rank].offer(value, model, state.rank)
        progress(share)
    steps = [_step(problem, by_size[size]) for size in sorted(by_size)]
    return steps, steps if len(by_rank) == len(steps) else [_step(problem, leaders) for leaders in by_rank.values()]


def _step(problem: Problem, leaders: Leaders) -> Step:
    ranked = [
        Scored(problem, model, value, rank) if problem.criterion.by_rss else problem.scored(model)
        for value, model, rank in leaders.kept[: leaders.top]
    ]
    return Step.of(ranked[0], (model for value, model, _ in leaders.kept if value == leaders.kept[0][0]), ranked)


def _same_span(problem: Problem, model: Model, most: int) -> Iterator[Model]:
    """Yield the larger models that span the same space as `model`, and so have its score, smallest first."""
    state = problem.gram.state(model)
    inside = [unit for unit in problem.units if unit[0] not in model and state.peek(unit)[1] == state.rank]
    for count in range(1, min(len(inside), most - len(model)) + 1):
        for added in combinations(inside, count):
            if len(wider := tuple(sorted(chain(model, *added)))) <= most:
                yield wider
