"""What a table of RSS can teach: the sizes at which the right searches miss, and the penalties that select them.

This is a quick screen on whole numbers. The real searches have the last word.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from exactsel.generate.request import MISSING, Request


@dataclass(frozen=True)
class Route:
    """A search's RSS at each size, and the models (bit masks) that it may hold there under some tie rule."""

    rss: Sequence[int]
    models: Sequence[Sequence[int]]

    @property
    def tied(self) -> bool:
        return any(len(models) > 1 for models in self.models)


@dataclass(frozen=True)
class Lesson:
    """Under RSS + λk with `least` < λ < `most`, the optimum has `size` predictors and the right searches miss it."""

    routes: dict[str, Route]  # best, forward and backward
    size: int
    least: Fraction
    most: Fraction

    @property
    def optimum(self) -> int:
        return self.routes["best"].models[self.size][0]


def greedy_route(table: Sequence[int], adding: bool, ties: bool) -> Route | None:
    """Return the route, or None if a tie rule could change an RSS on it. Unless `ties`, any tie gives None."""
    full = len(table) - 1
    models = [[0 if adding else full]]
    for _ in range(full.bit_length()):
        following: list[int] = []
        for model in models[-1]:
            moves = _moves(model, full, adding)
            values = [table[move] for move in moves]
            least = min(values)
            if following and least != table[following[0]]:
                return None
            if ties:
                following += [move for move in moves if table[move] == least and move not in following]
            elif values.count(least) > 1:
                return None
            else:
                following.append(moves[values.index(least)])
        models.append(following)
    if not adding:
        models.reverse()
    return Route([table[held[0]] for held in models], models)


@cache
def _moves(model: int, full: int, adding: bool) -> list[int]:
    return [model ^ 1 << i for i in range(full.bit_length()) if model >> i & 1 != adding]


@cache
def _of_each_size(predictors: int) -> list[list[int]]:
    return [[S for S in range(1 << predictors) if S.bit_count() == size] for size in range(predictors + 1)]


def lessons(table: Sequence[int], request: Request) -> Iterator[Lesson]:
    """Yield a lesson for each size of optimum at which `table` meets the request."""
    wanted = request.missing
    by_size = _of_each_size(request.predictors)
    least = [min(map(table.__getitem__, models)) for models in by_size]
    greedy = {}
    for method in ("forward", "backward"):
        route = greedy_route(table, method == "forward", request.ties)
        if route is None or (method in wanted and route.rss == least):
            return
        greedy[method] = route
    missing = [tuple(method for method in greedy if greedy[method].rss[k] > rss) for k, rss in enumerate(least)]
    # The full model makes a dull answer. But two predictors leave little else, and three whose paths miss leave none.
    largest = request.predictors - (request.predictors > 2 + bool(request.miss_at))
    sizes = [k for k in range(1, largest + 1) if missing[k] == wanted]
    if request.fails not in MISSING:
        sizes = [k for k in range(2, request.predictors) if "forward" in missing[k] and request.miss_at in (None, k)]
    elif request.criterion and request.criterion.penalty == 0:
        sizes = [request.predictors]
    if not sizes or (request.ties and not any(greedy[method].tied for method in wanted or greedy)):
        return
    if request.miss_at and not (missing[request.miss_at] and {*wanted} <= {*missing[request.miss_at]}):
        return
    best = Route(least, [[S for S in models if table[S] == rss] for models, rss in zip(by_size, least)])
    if best.tied and not request.ties:
        return
    for k in sizes:
        # The optimum is a corner of the lower convex hull of RSS against size, and λ lies between its two slopes.
        lower = max((Fraction(least[k] - rss, j - k) for j, rss in enumerate(least) if j > k), default=Fraction(0))
        upper = min(Fraction(rss - least[k], k - j) for j, rss in enumerate(least) if j < k)
        if lower < upper and (request.fails in MISSING or not greedy["forward"].models[1][0] & best.models[k][0]):
            yield Lesson({"best": best, **greedy}, k, lower, upper)
