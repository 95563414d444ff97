"""What every benchmark shares: a row of the table, and two ways to time work."""

import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from time import perf_counter

RUNS = 3
_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Row:
    """One line of the table. `met` is None where there is no target, or a peer is missing."""

    work: str
    measured: str
    target: str = ""
    met: bool | None = None


def timed(work: str, seconds: float, limit: float | None = None) -> Row:
    """Return the row for work that should take under `limit` seconds."""
    return (
        Row(work, f"{seconds:.3g} s")
        if limit is None
        else Row(work, f"{seconds:.3g} s", f"{limit:g} s", seconds < limit)
    )


def in_process(work: Callable[[], object], runs: int = RUNS) -> float:
    """Return the median seconds that `work` takes."""
    times = []
    for _ in range(runs):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return median(times)


def _command(arguments: Sequence[object]) -> list[str]:
    return [str(Path(sys.executable).with_name("exactsel")), *map(str, arguments)]


def run_once(*arguments: object) -> None:
    """Run `exactsel ARGUMENTS`, which must succeed."""
    subprocess.run(_command(arguments), stdout=subprocess.DEVNULL, check=True)


def peak_megabytes(*arguments: object) -> float:
    """Return the peak memory of `exactsel ARGUMENTS`. A child inherits its parent's peak, so a small one starts it."""
    peak = int(subprocess.check_output([sys.executable, "-c", _PEAK, *_command(arguments)]))
    return peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6


def whole_process(*arguments: object, runs: int = RUNS) -> float:
    """Return the median seconds of `exactsel ARGUMENTS`, start-up included."""
    return in_process(lambda: run_once(*arguments), runs)
