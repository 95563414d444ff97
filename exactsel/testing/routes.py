"""The search for a way of breaking ties that leads to the returned answer."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from exactsel import limits
from exactsel.errors import LimitError

Place = TypeVar("Place", bound=Hashable)


def dead_end(
    start: Place, onward: Callable[[Place], Iterable[Place]], arrived: Callable[[Place], bool]
) -> Place | None:
    """Return None if some route from `start` arrives; otherwise the place at the end of the longest one.

    >>> dead_end(1, lambda n: [2 * n] if n < 5 else [], lambda n: n == 6)
    8
    """
    stack, seen, furthest = [(0, start)], {start}, (0, start)
    for _ in range(limits.ASSERTION_MODELS):
        if not stack:
            return furthest[1]
        depth, place = stack.pop()
        if arrived(place):
            return None
        furthest = (depth, place) if depth > furthest[0] else furthest
        following = [other for other in onward(place) if other not in seen]
        seen.update(following)
        stack += [(depth + 1, other) for other in reversed(following)]
    raise LimitError(
        f"no tie-break through {limits.ASSERTION_MODELS:,} models, which is the limit, leads to this answer, and more "
        "are open. Use a problem with fewer predictors."
    )
