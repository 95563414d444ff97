"""Forward selection and backward elimination."""

from collections.abc import Iterator, Sequence
from typing import Any

from exactsel.errors import InputError, Undetermined, one_of
from exactsel.regression.criteria import Criterion
from exactsel.regression.descent import Descent
from exactsel.regression.gram import Gram
from exactsel.regression.problem import Problem
from exactsel.search.listed import choose_listed, search_by_size
from exactsel.search.moves import State, by_tie_rule, changed, lowest_rss, open_moves, scored, size_limit
from exactsel.search.results import Move, Search, Step, best_scoring
from exactsel.search.stepwise import walk_by_tests
from exactsel.search.thresholds import thresholds_of

_WIDE = 32  # predictors, from which a `Descent` is quicker than a `Tableau`


def forward(
    problem: Problem,
    criterion: str | Criterion | None = None,
    *,
    max_size: int | None = None,
    stop: str = "path",
    enter: Any = None,
    f_enter: Any = None,
) -> Search:
    """Start from the forced predictors, and at each step add the one that lowers RSS most; of equals, the earliest.

    `stop="path"` selects the best score on the whole path, and `stop="first"` stops before the first step that does
    not improve it. With `enter` or `f_enter`, the search stops when no term passes that test.

    >>> from exactsel import worked_example
    >>> search = forward(worked_example())
    >>> search.moves, search.steps[2].ties, search.selected.score
    (('+x3', '+x1', '+x2'), (('x2', 'x3'),), 10)
    """
    problem = problem.replace(criterion=criterion)
    if thresholds := thresholds_of(enter, None, f_enter, None):
        return walk_by_tests("forward", problem, problem.forced, thresholds, max_size)
    return _greedy("forward", problem, max_size, stop)


def backward(
    problem: Problem,
    criterion: str | Criterion | None = None,
    *,
    max_size: int | None = None,
    stop: str = "path",
    remove: Any = None,
    f_remove: Any = None,
) -> Search:
    """Start from the full model, and at each step drop the predictor that raises RSS least; of equals, the latest.

    The stopping rules are those of `forward`. Under each, the search goes on until it is within `max_size`.
    """
    problem = problem.replace(criterion=criterion)
    if thresholds := thresholds_of(None, remove, None, f_remove):
        return walk_by_tests("backward", problem, problem.full, thresholds, max_size)
    return _greedy("backward", problem, max_size, stop)


def _greedy(method: str, problem: Problem, max_size: int | None, stop: str) -> Search:
    most, steps = size_limit(problem, max_size), list[Step]()
    one_of("stopping rule", stop, ["path", "first"])
    rejected: tuple[Move, ...] = ()
    path = search_by_size(problem, method, most) if problem.anonymous else _path(problem, method == "forward", most)
    try:
        for step in path:
            if stop == "first" and steps and not _goes_on(steps[-1], step, most):
                rejected = tuple(move for move in step.candidates if isinstance(move, Move))
                break
            steps.append(step)
    except Undetermined as missing:
        sizes = (
            range(steps[-1].size + 1, most + 1) if method == "forward" else range(len(problem.forced), steps[-1].size)
        )
        gaps = dict.fromkeys(sizes, str(missing))
        return Search(method, problem, tuple(steps), None, stop, max_size=max_size, gaps=gaps, unsettled=str(missing))
    eligible = steps[-1:] if stop == "first" else [step for step in steps if step.size <= most]
    selection, unsettled = choose_listed(eligible)
    return Search(method, problem, tuple(steps), selection, stop, None, max_size, rejected, unsettled=unsettled)


def _path(problem: Problem, adding: bool, most: int) -> Iterator[Step]:
    free = {column for unit in problem.units for column in unit}
    state: State | None = None
    if not adding and _WIDE <= len(free) == len(problem.units) and isinstance(problem.source, Gram):
        state = Descent.start(problem.source.empty, problem.full) if problem.source.possible else None
    state = state or problem.source.state(problem.forced if adding else problem.full, keep=free)
    yield Step.of(scored(problem, state))
    while moves := open_moves(problem, state, adding, most):
        tied = best_moves(moves)
        move = by_tie_rule(tied)
        yield Step.of(move, (other.model for other in tied), moves)
        free -= {*changed(move)}
        state = state.move(changed(move), keep=free)


def best_moves(moves: Sequence[Move]) -> list[Move]:
    """Return the moves that tie for the best."""
    if len({move.size for move in moves}) == 1:
        return lowest_rss(moves, by_score=moves[0].problem.criterion.name == "given")
    # Factors of different widths: RSS alone would favour the widest, so the criterion ranks them.
    try:
        return best_scoring(moves)
    except InputError:
        return lowest_rss(moves)


def _goes_on(last: Step, following: Step, most: int) -> bool:
    """Tell whether the step improves the score. At an equal score the smaller model wins."""
    if last.size > most:
        return True
    try:
        return best_scoring([last, following])[0] is following
    except InputError:  # Neither has a score, and only a smaller model can have one.
        return following.size < last.size
