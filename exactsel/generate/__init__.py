"""Data sets of small whole numbers on which a greedy search misses the optimum."""

from exactsel.generate.example import Example
from exactsel.generate.stream import Shortfall, counterexamples

__all__ = ["Example", "Shortfall", "counterexamples"]
