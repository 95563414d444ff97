"""Claims about what a subset search does: the model it picks, its moves, its candidates and its count of fits."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import chain, combinations, pairwise
from typing import Any

from sympy import Integer

from exactsel import limits
from exactsel.errors import Undetermined
from exactsel.regression.listing import Listing
from exactsel.regression.names import Model
from exactsel.regression.problem import Problem
from exactsel.search.results import Search, subset_counts
from exactsel.verification.claims import Claim, Move
from exactsel.verification.digits import verdict_on
from exactsel.verification.routes import Listed, Order, PossibleRoutes, Route, Routes


class Choices:
    """The answers that a search may give to a claim's question. For a claim that prints a number, they are models.

    Without an `order` these are the answers under some tie rule. With one, they are all that it cannot rule out.
    An answer is None where the search has no such step.
    """

    def __init__(self, claim: Claim, search: Search, routes: Routes, order: Order | None = None) -> None:
        self.claim, self.search, self.routes, self.order = claim, search, routes, order
        self.problem = search.problem

    @classmethod
    def doubting(cls, claim: Claim, search: Search, order: Order) -> "Choices":
        return cls(claim, search, PossibleRoutes(search, order), order)

    def by_rule(self) -> Any:
        """Return the answer under the tie rule."""
        claim, search = self.claim, self.search
        if self._picks_model and claim.size is None and claim.step is None:
            return search.selected.model
        if search.method == "best":
            if claim.size is not None and claim.size in search.gaps and self._picks_model:
                raise Undetermined(search.gaps[claim.size])
            step = search.of_size(claim.size or 0)
            if step is None and self.problem.anonymous and self._picks_model:
                raise Undetermined(f"the table has no row of size {claim.size}.")
            return (step and step.model) if self._picks_model else self._count_or_subsets()
        route = tuple(step.model for step in search.steps)
        for end in range(1, len(route) + 1):
            if (answers := self._question(route[:end], False)) is not None:
                return answers[0]
        if search.selection is None and (search.stop != "path" or search.gaps):
            raise Undetermined(search.unsettled)
        return (self._question(route, True) or [None])[0]

    def __iter__(self) -> Iterator[Any]:
        if self.search.method != "best":
            return self.routes.answers(self._question, self._memory)
        return self._best_models() if self._picks_model else iter([self._count_or_subsets()])

    def allow(self, model: Model) -> bool:
        """Tell whether `model` is among the answers."""
        if self.search.method != "best":
            return model in iter(self)
        size, order = self.claim.size, self.order or Listed()
        if not self._is_allowed(model) or size not in (None, len(model)):
            return False
        if self.order is None:
            return self._ties(model, self.by_rule())
        source = self.problem.source
        rivals = source.entries if isinstance(source, Listing) else [step.model for step in self.search.steps]
        by_fit = size is not None and self.problem.criterion.name != "press"
        beats = order.fits_better if by_fit else order.scores_better
        rivals = [
            rival for rival in rivals if rival != model and size in (None, len(rival)) and self._is_allowed(rival)
        ]
        return not any(beats(self.problem, rival, model) for rival in rivals)

    def _ties(self, model: Model, best: Model | None) -> bool:
        step = self.search.selection if self.claim.size is None else self.search.of_size(self.claim.size)
        if step is None or model in (best, *step.tied) or not step.more_ties:
            return step is not None and model in (best, *step.tied)
        other = self.problem.scored(model)
        if self.claim.size is not None and self.problem.criterion.by_rss:
            return bool(other.inner_rss == step.inner_rss)
        return self.problem.criterion.compare(other.score, step.score) == 0

    def _is_allowed(self, model: Model) -> bool:
        whole = all({*unit} <= {*model} or {*unit}.isdisjoint(model) for unit in self.problem.units)
        return whole and {*self.problem.forced} <= {*model} and len(model) <= self.routes.most

    def _best_models(self) -> Iterator[Model]:
        step = self.search.selection if self.claim.size is None else self.search.of_size(self.claim.size)
        if self.order is None:
            yield from (step.model, *step.tied) if step else ()
        if self.order is not None or (step and step.more_ties):
            sizes = range(self.routes.most + 1) if self.claim.size is None else [self.claim.size]
            yield from filter(self.allow, _subsets(self.problem, sizes))

    @property
    def _picks_model(self) -> bool:
        return self.claim.numeric or self.claim.what == "selected"

    def _count_or_subsets(self) -> Any:
        claim = self.claim
        if claim.what == "models_fitted":
            return self.search.models_fitted
        if not isinstance(claim.printed, frozenset):
            return subset_counts(self.problem, self.routes.most).get(claim.size or 0, 0)
        return frozenset(_subsets(self.problem, [claim.size or 0]))

    def _question(self, route: Route, ended: bool) -> Sequence[Any] | None:
        claim = self.claim
        if self.problem.anonymous and claim.what in ("moves", "move", "reaches", "candidates"):
            raise Undetermined("the table gives sizes alone, and does not name its models' predictors.")
        match claim.what:
            case "moves":
                made = moves_of(route)
                done = len(made) >= max(len(claim.printed), 1) or not starts_with(claim.printed, made)
                return [made] if done or ended else None
            case "move":
                return [moves_of(route)[-1:]] if len(route) - 1 == claim.step else [None] if ended else None
            case "reaches":
                reached = all(model in route for model in claim.models)
                return [reached] if reached or ended else None
            case "candidates":
                return self._candidates(route, ended)
            case "models_fitted":
                return self._fitted(route, ended)
        return self._models(route, ended)

    def _models(self, route: Route, ended: bool) -> Sequence[Model | None] | None:
        size, step = self.claim.size, self.claim.step
        if step is not None or size is not None:
            found = [route[step]] if step is not None and step < len(route) else [m for m in route if len(m) == size]
            if ended and not found and self.problem.anonymous and self.search.stop == "path":
                raise Undetermined("the table has no row for that step.")
            # Stepwise selection may come to a size again, and its last model of that size counts.
            settled = found and (step is not None or self.search.method != "stepwise")
            return found[-1:] or [None] if settled or ended else None
        if not ended:
            return None
        return self._leaders(route) if self.search.stop == "path" else [route[-1]]

    def _leaders(self, route: Route) -> list[Model]:
        return self.routes.unbeaten([model for model in route if len(model) <= self.routes.most])

    def _candidates(self, route: Route, ended: bool) -> Sequence[Any] | None:
        models = [move.model for move in self.routes.open(route[-1])]
        models = models if len(route) == self.claim.step else [m for m in models if len(m) == self.claim.size]
        if not models:
            return [None] if ended else None
        return [frozenset(models) if isinstance(self.claim.printed, frozenset) else len(models)]

    def _fitted(self, route: Route, ended: bool) -> Sequence[int] | None:
        search, free = self.search, len(self.problem.units)
        single = all(len(unit) == 1 for unit in self.problem.units)
        if single and search.stop == "path":  # The count does not depend on the route, which need not be known.
            steps = self.routes.most - len(self.problem.forced) if search.method == "forward" else free
        elif not ended:
            return None
        elif self.problem.anonymous:
            steps = len(route)
        else:
            return [1 + sum(len(self.routes.open(model)) for model in route)]
        return [1 + sum(range(free, free - steps, -1))]

    def _memory(self, route: Route) -> Hashable:
        claim = self.claim
        if claim.what == "reaches":
            return frozenset(claim.models).intersection(route)
        if claim.what == "models_fitted":
            return sum(len(self.routes.open(model)) for model in route)
        if self._picks_model and claim.size is None and claim.step is None and self.search.stop == "path":
            return frozenset(self._leaders(route))
        return None


def _subsets(problem: Problem, sizes: Sequence[int]) -> Iterator[Model]:
    if problem.anonymous:
        yield from (tuple(range(size)) for size in sizes)
        return
    counts = subset_counts(problem)
    if sum(counts.get(size, 0) for size in sizes) > limits.TIED_ROUTES:
        raise Undetermined(f"there are over {limits.TIED_ROUTES:,} models to go through.")
    units, free = list(problem.units), [size - len(problem.forced) for size in sizes if size in counts]
    widest = max(map(len, units), default=1)
    for count in sorted({count for size in free for count in range(-(-size // widest), size + 1)}):
        for chosen in combinations(units, count):
            if len(model := tuple(sorted(chain(problem.forced, *chosen)))) in sizes:
                yield model


def moves_of(route: Route) -> tuple[Move, ...]:
    """Return the moves from each model of a route to the next."""
    return tuple(("+" if len(b) > len(a) else "-", tuple(sorted({*a} ^ {*b}))) for a, b in pairwise(route))


def starts_with(printed: Sequence[Move], made: Sequence[Move]) -> bool:
    """Tell whether the printed moves agree with those made, as far as both go."""
    return all(sign in ("", true[0]) and columns == true[1] for (sign, columns), true in zip(printed, made))


def matcher(claim: Claim) -> Callable[[Any], bool]:
    """Return the test of whether an answer is the printed one, for a claim that prints no model and no statistic."""
    if claim.what in ("moves", "move"):
        return lambda made: made is not None and len(made) == len(claim.printed) and starts_with(claim.printed, made)
    if isinstance(claim.printed, (bool, frozenset)):
        return lambda answer: bool(answer == claim.printed)
    return lambda count: count is not None and verdict_on(claim.printed, Integer(count), claim.exact) != "wrong"
