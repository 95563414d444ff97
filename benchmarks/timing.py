"""What every benchmark shares: a row of the table, and two ways to time work."""

import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from time import perf_counter

RUNS = 3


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


def run_once(*arguments: object) -> float:
    """Run `exactsel ARGUMENTS`, which must succeed, and return its peak memory in MB."""
    command = [str(Path(sys.executable).with_name("exactsel")), *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def whole_process(*arguments: object, runs: int = RUNS) -> float:
    """Return the median seconds of `exactsel ARGUMENTS`, start-up included."""
    return in_process(lambda: run_once(*arguments), runs)
