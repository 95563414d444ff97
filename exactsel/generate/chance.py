"""Seeded choices that are the same everywhere."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Chance:
    """Draws through `Random.random` alone: it is the one method whose sequence Python keeps from version to version."""

    def __init__(self, seed: str) -> None:
        self.share = Random(seed).random

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.share() * len(options))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.share())
