"""Which walks find the lowest RSS of each size soonest. The choice changes the time taken and nothing else."""

from collections.abc import Collection, Mapping, Sequence
from math import inf

from exactsel.search.dependence import Part, count_parts, independent_parts
from exactsel.search.driver import Watch, drive
from exactsel.search.filter import engines
from exactsel.search.filter.margin import for_adding, for_dropping
from exactsel.search.filter.sieve import Sieve
from exactsel.search.leaders import Standings
from exactsel.search.trees import BranchAndBound, Enumeration, Subtree

# Rough times in seconds. They only choose between walks.
_COMPILED, _PLAIN, _EXACT = 2e-8, 3e-6, 3e-5  # to enumerate one model
_LOADING = 1.0  # Numba
_SETTING_UP = 1e-5  # for each entry of a part's matrix
_AT_ONCE = 0.5  # enumeration that is this short is not worth trying to beat
_ENDLESS = 10**100  # keeps a count within the range of a float


def seconds_to_add(models: int) -> float:
    """Return about how long the filter takes to enumerate so many independent models."""
    models = min(models, _ENDLESS)
    loading = 0 if engines.is_loaded() else _LOADING
    return min(models * _PLAIN, loading + models * _COMPILED if engines.can_compile() else inf)


def find_lowest(
    whole: Part, relations: Sequence[set[int]], counts: Mapping[int, int], standings: Standings, watch: Watch
) -> None:
    """Offer the standings every model that they could keep. `counts` has the number of models of each wanted size."""
    fixed, width = len(whole.root.model), len(whole.columns)
    # From this size on some model fits as well as the full one, and the exact tree soon finds the first such.
    spanning = fixed + width - len(relations) if relations and not standings.by_rank else inf
    small = {size: min(count, _ENDLESS) for size, count in counts.items() if size < spanning}
    adding = seconds_to_add(sum(small.values()))
    for size, count in small.items():
        dependent = sum(
            ((size - fixed) / width) ** len(columns) for columns in relations if len(columns) <= size - fixed
        )
        adding += _EXACT * count * min(dependent, 1)
    setting_up = _SETTING_UP * width**2 * min(count_parts(relations), _ENDLESS)
    # Dropping bounds a model by a larger one, which may tell little where only small ones are wanted.
    shallow = 3 * (max(counts) - fixed) <= width
    if adding > max(setting_up if relations or shallow else 0, _AT_ONCE if shallow else 0):
        parts = list(independent_parts(whole, max(counts)))
        watch.parts = len(parts)
        for watch.part, part in enumerate(parts):
            if not _by_dropping(part, counts, standings, watch, adding if shallow else inf):
                break
            watch.expect(0.0)
        else:
            return
        watch.part, watch.parts = 0, 1
    _by_adding(whole, small, standings, watch)
    _drop_exactly(whole, counts.keys() - small, standings, watch, inf)


def _by_dropping(part: Part, sizes: Collection[int], standings: Standings, watch: Watch, patience: float) -> bool:
    """Search a part whose free columns are independent. Return False if that would outlast `patience`."""
    root, columns = part.root, part.columns
    largest = len(root.model) + len(columns)
    sizes = [size for size in sizes if len(root.model) <= size <= largest]
    if not columns or not (rounded := for_dropping(root, columns)):
        return _drop_exactly(part, sizes, standings, watch, patience)
    if largest in sizes:
        standings.offer(rounded.base, tuple(sorted([*root.model, *columns])), root.rank + len(columns))
    if not (smaller := [size for size in sizes if size < largest]):
        return True
    sieve = Sieve(rounded, root, part.units, smaller, standings, adding=False)
    return sieve.run(watch, patience) and _drop_exactly(part, sieve.crowded, standings, watch, patience)


def _drop_exactly(part: Part, sizes: Collection[int], standings: Standings, watch: Watch, patience: float) -> bool:
    if not sizes:
        return True
    full = part.root.move(part.columns, keep=part.columns)
    if len(full.model) in sizes:
        standings.meet(full)
    start = Subtree(full, (), part.units, full.rss)
    return drive(BranchAndBound(start, sizes, standings), start, watch, patience)


def _by_adding(part: Part, sizes: Collection[int], standings: Standings, watch: Watch) -> None:
    root = part.root
    standings.meet(root)
    if not (larger := [size for size in sizes if size > len(root.model)]):
        return
    if rounded := for_adding(root, part.columns, max(larger) - len(root.model)):
        Sieve(rounded, root, part.units, larger, standings, adding=True).run(watch, inf)
    else:
        drive(Enumeration(max(larger), standings.meet), Subtree(root, (), part.units), watch)
