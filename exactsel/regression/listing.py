"""A printed table of models, which answers by look-up what a Gram matrix answers by a sweep."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from exactsel.exact.surd import Number
from exactsel.regression.names import Model


def _mask(model: Model) -> int:
    return sum(1 << column for column in model)


@dataclass(frozen=True)
class Entry:
    """What the table says of one model."""

    rss: Number | None = None
    score: Number | None = None
    order: Number | None = None  # rises with RSS among models of one size, where the RSS itself is not known


@dataclass(frozen=True, eq=False)
class Listing:
    """The listed models. Their columns are taken to be independent. The list may be partial."""

    entries: Mapping[Model, Entry]
    possible: bool = True  # whether RSS never rises with a larger model

    @property
    def tss(self) -> Number | None:
        return self.entry(()).rss

    def entry(self, model: Model) -> Entry:
        return self.entries.get(model, Entry())

    def floor(self, model: Model) -> Number | None:
        """Return a number that the RSS of `model` cannot be under, or None if the table implies none."""
        mask = _mask(model)
        return next((rss for rss, other in self._by_rss if mask & other == mask), None) if self.possible else None

    @cached_property
    def _by_rss(self) -> list[tuple[Number, int]]:
        known = ((entry.rss, _mask(model)) for model, entry in self.entries.items() if entry.rss is not None)
        return sorted(known, reverse=True)

    def state(self, model: Model, keep: Collection[int] | None = None) -> "Lookup":
        return Lookup(self, model)


@dataclass(frozen=True)
class Lookup:
    """A listed or unlisted model, with the interface of a `Tableau`. An unknown RSS is None."""

    listing: Listing
    model: Model

    @property
    def rank(self) -> int:
        return len(self.model)

    @property
    def rss(self) -> Number | None:
        return self.listing.entry(self.model).rss

    def peek(self, columns: Sequence[int]) -> tuple[Number | None, int]:
        moved = self.move(columns)
        return moved.rss, moved.rank

    def move(self, columns: Sequence[int], keep: Collection[int] | None = None) -> "Lookup":
        return Lookup(self.listing, tuple(sorted({*self.model} ^ {*columns})))
