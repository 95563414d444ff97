"""Stepwise selection: by tests to enter and remove, or by a criterion as R's step() does."""

from collections.abc import Sequence
from typing import Any

from sympy import Expr

from exactsel.errors import InputError, Undetermined, one_of
from exactsel.exact.order import compare, real_order
from exactsel.regression.criteria import Criterion
from exactsel.regression.names import Model
from exactsel.regression.problem import Problem
from exactsel.search.moves import by_tie_rule, changed, lowest_rss, open_moves, scored, size_limit
from exactsel.search.results import Move, Search, Step, best_scoring
from exactsel.search.thresholds import Thresholds, thresholds_of


def stepwise(
    problem: Problem,
    criterion: str | Criterion | None = None,
    *,
    start: str = "empty",
    max_size: int | None = None,
    enter: Any = None,
    remove: Any = None,
    f_enter: Any = None,
    f_remove: Any = None,
) -> Search:
    """Add and drop one term at a time, from the empty or the full model, and select the model at which that ends.

    With thresholds, each step drops the least significant term if its p > `remove`, and otherwise adds the most
    significant if its p < `enter`; likewise for F. A threshold given alone serves for both. The search ends before
    a move that would return to an earlier model. Without thresholds, each step takes the move with the best score
    while that beats the current one; at an equal score the smaller model wins.

    >>> from exactsel import worked_example
    >>> stepwise(worked_example(), enter="0.5").moves
    ('+x3', '+x1', '+x2', '-x3')
    """
    problem = problem.replace(criterion=criterion)
    first = problem.forced if one_of("start", start, ["empty", "full"]) == "empty" else problem.full
    if given := thresholds_of(enter, remove, f_enter, f_remove):
        levels = [level for level in (given.enter, given.remove) if level is not None]
        return walk_by_tests("stepwise", problem, first, Thresholds(given.statistic, levels[0], levels[-1]), max_size)
    search = _walk("stepwise", problem, first, None, max_size)
    if search.selection is not None and search.selection.score is None:
        best_scoring([search.selection])  # This raises, with the reason that the model has no score.
    return search


def walk_by_tests(method: str, problem: Problem, first: Model, levels: Thresholds, max_size: int | None) -> Search:
    """Run a search that moves a term only when it passes its test."""
    return _walk(method, problem, first, levels, max_size)


def _walk(method: str, problem: Problem, first: Model, levels: Thresholds | None, max_size: int | None) -> Search:
    if problem.anonymous:
        raise Undetermined("tests and stepwise selection need a table that names its models' predictors.")
    state, most = problem.source.state(first), size_limit(problem, max_size)
    steps, stop = [Step.of(scored(problem, state))], "test" if levels else "first"
    while True:
        moves = open_moves(problem, state, False) if method != "forward" else []
        moves += open_moves(problem, state, True, most) if method != "backward" else []
        try:
            tied = best_step(moves, levels, most) if moves else []
        except Undetermined as missing:
            return Search(method, problem, tuple(steps), None, stop, levels, max_size, unsettled=str(missing))
        move = by_tie_rule(tied) if tied else None
        if move is None or any(step.model == move.model for step in steps):
            return Search(method, problem, tuple(steps), steps[-1], stop, levels, max_size, tuple(moves), bool(tied))
        steps.append(Step.of(move, (other.model for other in tied), moves))
        state = state.move(changed(move))


def best_step(moves: list[Move], levels: Thresholds | None, most: int) -> list[Move]:
    """Return the best of the open moves, by tests or else by the criterion. None at all means that the search stops."""
    if levels is None:
        return _by_score(moves, most)
    return _by_test([move for move in moves if not move.adding], [move for move in moves if move.adding], levels, most)


def _by_score(moves: list[Move], most: int) -> list[Move]:
    current = moves[0].origin
    drops = [move for move in moves if not move.adding]
    # A model that is too large, or too large to have a score, cannot be where the search ends.
    stays = [current] if current.size <= most else []
    try:
        winners = best_scoring([*stays, *moves])
    except InputError:
        return lowest_rss(drops) if drops else []
    if winners[0] is current or (current in winners and winners[0].size >= current.size):
        return []
    return [move for move in winners if isinstance(move, Move)]


def _by_test(drops: list[Move], adds: list[Move], levels: Thresholds, most: int) -> list[Move]:
    if drops:
        current = drops[0].origin
        # An aliased term, or one that a perfect fit does not need, has no test and costs nothing to drop.
        idle = [move for move in drops if move.slopes == current.slopes]
        if not idle and current.residual_df < 1:
            raise InputError("the model has no residual degrees of freedom, so no term can be tested for removal.")
        if idle := idle or [move for move in drops if move.inner_rss == 0]:
            return idle
        weakest = _extreme(drops, levels.statistic, strongest=False)
        if current.size > most or significance(weakest[0], levels.statistic, levels.remove) < 0:
            return weakest
    testable = [move for move in adds if move.inner_rss is None or move.f is not None]
    if not testable:
        return []
    strongest = _extreme(testable, levels.statistic, strongest=True)
    return strongest if significance(strongest[0], levels.statistic, levels.enter) > 0 else []


def _extreme(moves: Sequence[Move], statistic: str, strongest: bool) -> list[Move]:
    """Return the moves whose terms are the most significant, or the least."""
    if len({move.slopes for move in moves}) == 1:
        return lowest_rss(moves)  # With equal degrees of freedom, F and p follow RSS.
    values = [_tested(move, statistic) for move in moves]
    extreme = (max if strongest == (statistic == "f") else min)(values, key=real_order)
    return [move for move, value in zip(moves, values) if compare(value, extreme) == 0]


def significance(move: Move, statistic: str, level: Expr) -> int:
    """Return 1 if the move's term is more significant than `level`, 0 if exactly as significant, else -1."""
    return compare(_tested(move, statistic), level) * (1 if statistic == "f" else -1)


def _tested(move: Move, statistic: str) -> Expr:
    if (value := getattr(move, statistic)) is None:
        raise Undetermined(f"no data have these givens, and they leave {move.term} without a test.")
    return value
