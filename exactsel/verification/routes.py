"""Every route that a greedy search may take: under any tie rule, or when some comparisons cannot be settled."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from typing import Any, Protocol

from exactsel import limits
from exactsel.errors import Undetermined
from exactsel.regression.names import Model
from exactsel.regression.problem import Problem
from exactsel.search.greedy import best_moves
from exactsel.search.listed import best_case, is_outscored
from exactsel.search.moves import lowest_rss, open_moves, size_limit
from exactsel.search.results import Move, Search, best_scoring
from exactsel.search.stepwise import best_step, significance

_NARROW = 8  # predictors; past this a step costs more, and fewer routes are followed

Route = tuple[Model, ...]
# Given a route so far and whether it has ended, a question gives its answers, or None if the route must go on.
Question = Callable[[Route, bool], Sequence[Any] | None]


class Order(Protocol):
    """Comparisons that are true only when they are certain."""

    def fits_better(self, problem: Problem, a: Model, b: Model) -> bool: ...

    def scores_better(self, problem: Problem, a: Model, b: Model) -> bool: ...

    def significance(self, move: Move, statistic: str, level: Any) -> int:
        """Return 1 if the term is certainly more significant than `level`, -1 if certainly less, else 0."""


def scores_better(problem: Problem, a: Model, b: Model) -> bool:
    """Tell whether `a` has the strictly better score. Of two that have none, the smaller is nearer to having one."""
    first, second = problem.scored(a), problem.scored(b)
    if first.inner_rss is not None and second.inner_rss is None and is_outscored(best_case(second), first):
        return True
    if first.score is None and first.why_undefined(problem.criterion) and second.why_undefined(problem.criterion):
        return len(a) < len(b)
    return [model.model for model in best_scoring([first, second])] == [a]


class Listed:
    """The order of exact givens, in which a comparison is open only if a table leaves out what it needs."""

    def fits_better(self, problem: Problem, a: Model, b: Model) -> bool:
        try:
            best = lowest_rss([problem.scored(a), problem.scored(b)], problem.criterion.name == "given")
        except Undetermined:
            return False
        return [model.model for model in best] == [a]

    def scores_better(self, problem: Problem, a: Model, b: Model) -> bool:
        try:
            return a != b and scores_better(problem, a, b)
        except Undetermined:
            return False

    def significance(self, move: Move, statistic: str, level: Any) -> int:
        try:
            return 0 if move.f is None else significance(move, statistic, level)
        except Undetermined:
            return 0


class Routes:
    """The routes of a search under every tie rule. They follow the search's own rules for a step."""

    def __init__(self, search: Search) -> None:
        self.search, self.problem = search, search.problem
        self.most = size_limit(search.problem, search.max_size)
        self.open, self.options, self.beats = cache(self._open), cache(self._options), cache(self._beats)

    def _beats(self, a: Model, b: Model) -> bool:
        return a != b and scores_better(self.problem, a, b)

    def _open(self, model: Model) -> list[Move]:
        """Return the removals that are open, then the additions."""
        method, state = self.search.method, self.problem.source.state(model)
        drops = open_moves(self.problem, state, False) if method != "forward" else []
        return drops + (open_moves(self.problem, state, True, self.most) if method != "backward" else [])

    def _options(self, model: Model) -> list[Model | None]:
        """Return the models that may come next. None stands for stopping."""
        search = self.search
        if self.problem.anonymous:
            rows = [step.model for step in search.steps] + [None]
            following = rows[rows.index(model) + 1]
            return self._unless_stopped(model, [following]) if following is not None else [None]
        if not (moves := self.open(model)):
            return [None]
        if search.thresholds or search.method == "stepwise":
            return self._stepwise(model, moves)
        return self._unless_stopped(model, self._greedy(moves))

    def _greedy(self, moves: list[Move]) -> list[Model]:
        return [move.model for move in best_moves(moves)]

    def _stepwise(self, model: Model, moves: list[Move]) -> list[Model | None]:
        return [move.model for move in best_step(moves, self.search.thresholds, self.most)] or [None]

    def _unless_stopped(self, model: Model, following: list[Model]) -> list[Model | None]:
        if self.search.stop == "path" or len(model) > self.most:
            return [*following]
        stops = any(not self.beats(other, model) for other in following)
        return [*(other for other in following if not self.beats(model, other)), *[None] * stops]

    def unbeaten(self, models: Sequence[Model]) -> list[Model]:
        """Return those of the models that may have the best score."""
        # A table that leaves out a model's RSS may show that it is beaten, but not that it beats none.
        rivals = sorted(models, key=lambda model: self.problem.scored(model).inner_rss is None)
        left: list[Model] = []
        for model in rivals:
            if not any(self.beats(other, model) for other in left):
                left = [other for other in left if not self.beats(model, other)] + [model]
        return left

    def answers(self, question: Question, memory: Callable[[Route], Hashable]) -> Iterator[Any]:
        """Yield the answers of every route. `memory` is what, besides its last model, a route's answers depend on.

        After the last answer, raises `Undetermined` if some route could not be followed.
        """
        stack: list[Route] = [(self.search.steps[0].model,)]
        seen: set[Hashable] = set()
        missing = None
        most = limits.TIED_ROUTES * _NARROW**2 // max(len(self.problem.names), _NARROW) ** 2
        while stack:
            route = stack.pop()
            try:
                if (answers := question(route, False)) is not None:
                    yield from answers
                    continue
                # Stepwise selection ends before it would return, so its future depends on all of its past.
                key = route if self.search.method == "stepwise" else (route[-1], len(route), memory(route))
                if key in seen:
                    continue
                seen.add(key)
                options = self.options(route[-1])
                if any(model is None or model in route for model in options):
                    yield from question(route, True) or ()
            except Undetermined as error:
                missing = error
                continue
            if len(seen) > most:
                raise Undetermined(f"the search can take over {most:,} routes, too many to follow.")
            stack += [(*route, model) for model in reversed(options) if model is not None and model not in route]
        if missing:
            raise missing


class PossibleRoutes(Routes):
    """Every route that `order` cannot rule out. An answer that none of them gives is proved false."""

    def __init__(self, search: Search, order: Order) -> None:
        super().__init__(search)
        self.order = order

    def _beats(self, a: Model, b: Model) -> bool:
        return a != b and self.order.scores_better(self.problem, a, b)

    def _options(self, model: Model) -> list[Model | None]:
        if self.problem.anonymous and self.search.stop != "path":
            raise Undetermined("the rows past the one at which the search stops are not compared.")
        return super()._options(model)

    def _fitting_best(self, moves: Sequence[Move]) -> list[Move]:
        if len({move.size for move in moves}) > 1:
            return list(moves)
        better = self.order.fits_better
        return [m for m in moves if not any(o is not m and better(self.problem, o.model, m.model) for o in moves)]

    def _greedy(self, moves: list[Move]) -> list[Model]:
        models = [move.model for move in self._fitting_best(moves)]
        return models if len({*map(len, models)}) == 1 else self.unbeaten(models)

    def _stepwise(self, model: Model, moves: list[Move]) -> list[Model | None]:
        levels, too_large = self.search.thresholds, len(model) > self.most
        if levels is None:
            pool = [*[model] * (not too_large), *(move.model for move in moves)]
            return [None if other == model else other for other in self.unbeaten(pool)]
        options: list[Model | None] = []
        for adding, level, passing in ((False, levels.remove, -1), (True, levels.enter, 1)):
            tested = [move for move in moves if move.adding == adding]
            signs = {move.model: self.order.significance(move, levels.statistic, level) for move in tested}
            options += [move.model for move in self._fitting_best(tested) if too_large or signs[move.model] != -passing]
            if passing in signs.values():
                return options
        return [*options, None]
