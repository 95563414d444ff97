"""The generator: many examples as whole processes, and the first example of a seed, which is what an exam asks for."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

import exactsel as xs
from benchmarks.timing import Row, in_process, timed, whole_process

RUNS = [
    ("--fails forward --predictors 3 --count 1000 --json", 5),
    ("--fails both --predictors 4 --count 200 --json", 10),
    ("--fails both --predictors 5 --count 200 --json", 10),
    ("--fails forward --predictors 3 --count 1000", 5),
    ("--fails both --predictors 12 --count 20 --json", None),
    ("--fails both --predictors 4 --count 30 --criterion bic --json", None),
    ("--fails backward --predictors 3 --count 30 --criterion rss+2k --json", None),
    ("--fails lasso --predictors 4 --count 200 --json", None),
]


def measure(folder: Path) -> Iterator[Row]:
    for options, limit in RUNS:
        yield timed(f"`generate {options}`", whole_process("generate", *options.split()), limit)
    seeds = count()
    for fails, predictors in [("forward", 3), ("both", 4), ("both", 5)]:
        seconds = in_process(lambda f=fails, p=predictors: next(xs.counterexamples(f, p, next(seeds))), runs=51)
        yield timed(f"the first of `xs.counterexamples({fails!r}, {predictors}, seed)`", seconds)
