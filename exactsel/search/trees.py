"""Two exact walks over the subsets: branch and bound by dropping, and plain enumeration by adding."""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from operator import itemgetter

from exactsel.regression.names import Model
from exactsel.regression.tableau import Tableau
from exactsel.search.leaders import Leaders

Progress = Callable[[float], None]  # is told each further share of the work that is done


def every_subset(root: Tableau, units: list[Model], most: int) -> Iterator[Tableau]:
    """Yield `root` and each model of at most `most` predictors that adds some of `units` to it."""
    yield root
    size = len(root.model)
    for i, unit in enumerate(units):
        if size + len(unit) <= most:
            later = [other for other in units[i + 1 :] if size + len(unit) + len(other) <= most]
            yield from every_subset(root.move(unit, keep=[*chain(*later)]), later, most)


def branch_and_bound(
    node: Tableau, units: list[Model], leaders: Mapping[int, Leaders], progress: Progress, share: float = 1.0
) -> None:
    """Offer `leaders` every model that drops some of `units` from `node` and could be kept.

    Dropping a predictor never lowers RSS, so a model's RSS bounds that of all below it. With the units sorted
    dearest first, child i drops the i-th and may drop only later ones: the largest subtrees get the worst bounds.
    """
    model = node.model
    drops = sorted(((*node.peek(unit), unit) for unit in sorted(units)), key=itemgetter(0), reverse=True)
    for i in reversed(range(len(drops))):
        rss, rank, unit = drops[i]
        child = tuple(column for column in model if column not in unit)
        if len(child) in leaders:
            leaders[len(child)].offer(rss, child, rank)
        later = [drop[2] for drop in drops[i + 1 :]]
        free = sorted(chain(*later))
        fixed = [column for column in child if column not in free]
        # Of the models of a size below the child, the first in dictionary order keeps the earliest free columns.
        if any(
            leaders[size].admits(rss, tuple(sorted(fixed + free[: size - len(fixed)])))
            for size in range(len(fixed), len(child))
            if size in leaders
        ):
            branch_and_bound(node.move(unit, keep=free), later, leaders, progress, share / 2 ** (i + 1))
        else:
            progress(share / 2 ** (i + 1))
    progress(share / 2 ** len(drops))
