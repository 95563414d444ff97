"""Making a lesson hold under a criterion, by the choice of a penalty, the response's scale and its noise.

None of the three changes a path. The noise is a basis vector that no predictor holds, so it adds the same to every RSS.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from sympy import lambdify, symbols

from exactsel.generate.designs import Weight
from exactsel.generate.lessons import Lesson
from exactsel.generate.request import Request
from exactsel.regression.criteria import Criterion, Terms, criterion_named

_ROUND = [unit * 10**power for power in range(15, -1, -1) for unit in (5, 2, 1)]
_CLEAR = 0.001  # scores that decide a selection differ by this much, so that rounding cannot mislead a student
_SLACK = 1 - 1e-9  # so that a gap of just the size asked for is left to the exact check

Score = Callable[[float, int], float]  # of RSS and size; lower is better


@dataclass(frozen=True)
class Tuning:
    """The response is `scale` times the lesson's, plus `noise` times the vector r."""

    scale: Weight
    noise: Weight
    criterion: Criterion


def tunings(
    lesson: Lesson, denominator: int, request: Request, sizes: Iterator[tuple[Weight, Sequence[Weight]]]
) -> Iterator[Tuning]:
    """Yield the tunings under which the lesson seems to hold, given scales, each with the noises that it may have.

    Scores are floats here, which only discard: an example is handed out on the word of the exact searches.
    """
    criterion, rows = request.criterion, request.rows
    for scale, noises in sizes:
        unit = Fraction(rows * scale**2, denominator)
        rss = {
            method: [value * unit.numerator / unit.denominator for value in route.rss]
            for method, route in lesson.routes.items()
        }
        if criterion is None:
            for penalty in round_numbers(lesson.least * unit, lesson.most * unit):
                if _holds(lesson, request, rss, lambda value, k: value + penalty * k):  # noqa: B023
                    yield Tuning(scale, noises[0], criterion_named(f"rss+{penalty}k"))
            continue
        for noise in noises[:1] if criterion.penalty is not None else sorted(noises):
            if _holds(lesson, request, rss, _score(criterion, rows, rss["best"], float(rows * noise**2))):
                yield Tuning(scale, noise, criterion)


def round_numbers(least: Fraction, most: Fraction) -> Iterator[int]:
    """Yield a few round numbers strictly between two bounds: the roundest first, and of those the nearest the middle.

    >>> list(round_numbers(Fraction(0), Fraction(48)))[:4]
    [20, 40, 10, 25]
    """
    seen, floor, ceiling = set(), least // 1, -(-most // 1)
    for step in _ROUND:
        first, last = floor // step + 1, (ceiling - 1) // step
        if first <= last:
            middle = (first + last) // 2
            for number in (middle * step, last * step, first * step):
                if number not in seen and number <= 15 * step:  # 45 and 160 are round enough; 62 is not.
                    seen.add(number)
                    yield number


@lru_cache(maxsize=32)
def _formula(criterion: Criterion) -> Callable[..., float]:
    rss, k, n, tss, s2 = letters = symbols("rss k n tss s2")
    score = criterion.formula(Terms(rss=rss, k=k, d=k, p=k + 1, n=n, tss=tss, s2=s2))
    return lambdify(letters, -score if criterion.larger_is_better else score, "math", docstring_limit=0)  # type: ignore[no-any-return]


def _score(criterion: Criterion, rows: int, best: Sequence[float], noise: float) -> Score:
    formula, tss, variance = _formula(criterion), best[0] + noise, (best[-1] + noise) / (rows - len(best))
    return lambda rss, k: formula(rss + noise, k, rows, tss, variance)


def _holds(lesson: Lesson, request: Request, rss: dict[str, list[float]], score: Score) -> bool:
    """Tell whether each search has one clear selection, under either stopping rule, and the right ones miss."""
    optimum = score(rss["best"][lesson.size], lesson.size)
    for method, route in lesson.routes.items():
        scores = [score(value, k) for k, value in enumerate(rss[method])]
        first, second = sorted(scores)[:2]
        if first < optimum or second - first < _CLEAR or len(route.models[scores.index(first)]) > 1:
            return False
        if any(abs(a - b) < _CLEAR for a, b in pairwise(scores)):
            return False
        if method in request.missing and first - optimum < max(_CLEAR, request.least_gap * _SLACK):
            return False
    return True
