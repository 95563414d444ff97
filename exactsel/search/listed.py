"""Best subset on a printed table of models, which may be partial."""

from collections.abc import Iterator
from itertools import combinations

from exactsel import limits
from exactsel.errors import LimitError, Undetermined
from exactsel.exact.surd import Number
from exactsel.regression.listing import Listing
from exactsel.regression.problem import Problem
from exactsel.regression.scored import Scored
from exactsel.search.moves import lowest_rss
from exactsel.search.results import Search, Step, choose, subset_counts


def search_by_size(problem: Problem, method: str, most: int) -> Iterator[Step]:
    """Yield the rows of a table of sizes, which are taken to be the models that `method` found."""
    assert isinstance(problem.source, Listing)
    for model in sorted(problem.source.entries, reverse=method == "backward"):
        if len(model) <= most or method == "backward":
            yield Step.of(problem.scored(model))


def best_listed(problem: Problem, listing: Listing, most: int, top: int) -> Search:
    """Return the best model of each size that the table settles, and the selection if it settles that."""
    if problem.anonymous:
        found = tuple(search_by_size(problem, "best", most))
        selection, unsettled = choose(found)
        return Search("best", problem, found, selection, unsettled=unsettled)
    if len(problem.units) > limits.TABLE_PREDICTORS:
        raise LimitError(f"best subset on a table of models is limited to {limits.TABLE_PREDICTORS} predictors.")
    free, by_score = [unit[0] for unit in problem.units], not problem.criterion.by_rss
    steps, gaps, bounds = [], {}, []
    for size in subset_counts(problem, most):
        chosen = combinations(free, size - len(problem.forced))
        subsets = sorted(tuple(sorted(problem.forced + columns)) for columns in chosen)
        models = [Scored(problem, model, listing.entry(model).rss, size) for model in subsets]
        try:
            tied = lowest_rss(models, by_score)
            steps.append(Step.of(tied[0], (model.model for model in tied), _leading(models, by_score, top)))
        except Undetermined as missing:
            gaps[size] = str(missing)
            floors: list[Number] = [listing.floor(model) for model in subsets]
            bounds.append(Scored(problem, subsets[0], None if None in floors else min(floors), size))
    selection, unsettled = choose(steps) if steps else (None, None)
    for bound in bounds:
        # A size that is not settled matters only if its best case could match the selection.
        if (
            selection is None
            or by_score
            or bound.score is None
            or problem.criterion.compare(bound.score, selection.score) <= 0
        ):
            selection, unsettled = None, unsettled or gaps[bound.size]
    return Search("best", problem, tuple(steps), selection, gaps=gaps, unsettled=unsettled)


def _leading(models: list[Scored], by_score: bool, top: int) -> list[Scored]:
    """Return the best `top` models in order, as far as the table settles that order."""
    rest, leading = list(models), list[Scored]()
    try:
        while rest and len(leading) < top:
            tied = lowest_rss(rest, by_score)
            leading += tied
            rest = [model for model in rest if model not in tied]
    except Undetermined:
        pass
    return leading[:top]
