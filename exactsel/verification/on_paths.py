"""Claims about coefficient paths."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from sympy import Expr, Integer, sqrt

from exactsel import limits
from exactsel.errors import InputError, Undetermined
from exactsel.exact.field import to_sympy
from exactsel.search.paths import TITLES, Path, PathStep, tie_breaks
from exactsel.verification.case import Case, path_options
from exactsel.verification.choices import starts_with
from exactsel.verification.claims import Claim, Move
from exactsel.verification.digits import verdict_on
from exactsel.verification.findings import Finding

_RELATIVES = {"pursuit": "omp", "omp": "pursuit", "lar": "lasso", "lasso": "lar"}


def judge_on_path(claim: Claim, case: Case) -> Finding:
    """Judge a claim on the tie rule's path, and failing that on the paths of other tie rules."""
    path = case.path(claim)
    ruled = _judged(claim, path)
    if ruled.holds or claim.by_rule:
        return ruled
    if _has_ties(path):
        followed, options = 0, path_options(claim)
        last = len(claim.printed) if claim.what == "moves" and path.method == "omp" else claim.step
        options |= {"max_steps": last} if last and path.method != "pursuit" else {}
        for other in islice(tie_breaks(path.problem, path.method, **options), 1, None):
            if (finding := _judged(claim, other)).holds:
                return replace(finding, note="It holds by another tie rule.")
            if (followed := followed + len(other.steps)) > limits.TIED_STEPS:
                raise Undetermined("it does not hold by the tie rule, and there are too many others to follow.")
    if path.method == "lasso" and not path.unique and claim.what not in ("rss", "r2", "penalty"):
        step = _step(claim, path)
        if claim.what not in ("coef", "selected", "size") or step is None or not step.unique:
            return replace(ruled, verdict="undetermined", note="The lasso's coefficients are not unique here.")
    return ruled


def _has_ties(path: Path) -> bool:
    tied = any(step.passed or len(step.taken) > 1 for step in path.steps) or len(path.refused) > 1
    return tied and path.method != "lasso"  # The lasso's fit does not depend on a tie rule.


def _step(claim: Claim, path: Path) -> PathStep | None:
    if claim.size is not None:
        return next((step for step in path.steps if step.size == claim.size), None)
    return path.end if claim.step is None else path.steps[claim.step] if claim.step < len(path.steps) else None


def _judged(claim: Claim, path: Path) -> Finding:
    problem, step = path.problem, _step(claim, path)
    if step is None:
        ending = f"has no step of size {claim.size}" if claim.step is None else f"ends at step {len(path.steps) - 1}"
        return Finding(claim, "wrong", note=f"The path {ending}.", basis=path)
    if claim.numeric:
        value = _value(claim, path, step)
        return Finding(claim, verdict_on(claim.printed, value, claim.exact), value, basis=path)
    actual: object
    if claim.what == "selected":
        actual, holds = step.predictors, claim.printed == (step.model,)
    elif claim.what == "reaches":
        actual = all(model in path.models for model in claim.models)
        holds = actual == claim.printed
    elif claim.what == "move":
        made = _moves(step) or [("", (column,)) for column in step.taken]
        actual = tuple(sign + problem.label(columns) for sign, columns in made)
        holds = any(starts_with(claim.printed, [move]) for move in made)
    else:
        actual, holds = path.moves[: len(claim.printed) or None], _begins_with(path, list(claim.printed))
    return Finding(claim, "exact" if holds else "wrong", actual, basis=path)


def _moves(step: PathStep) -> list[Move]:
    return [("+" if column in step.model else "-", (column,)) for column in sorted({*step.model} ^ {*step.before})]


def _begins_with(path: Path, printed: list[Move]) -> bool:
    """The moves of one step happen together, so they may be printed in any order."""
    steps, together = map(_moves, path.steps), list[Move]()
    for move in printed:
        together = together or next(filter(None, steps), [])
        if (same := next((made for made in together if starts_with([move], [made])), None)) is None:
            return False
        together.remove(same)
    return bool(printed) or not path.moves


def _value(claim: Claim, path: Path, step: PathStep) -> Expr | None:
    problem = path.problem
    match claim.what:
        case "size" | "steps":
            return Integer(step.size if claim.what == "size" else len(path.steps) - 1)
        case "rss" | "penalty":
            return getattr(step, claim.what)
        case "r2":
            return 1 - step.rss / to_sympy(problem.tss) if problem.tss else None
    if len(claim.term) > 1 or not (claim.term or problem.intercept):
        raise InputError("term must name one coefficient of the model.")
    if not claim.term and step.intercept is None:
        raise Undetermined("the intercept needs the columns' sums. Add a column named 1 to the cross-products.")
    return step.coefficients[problem.label(claim.term)] if claim.term else step.intercept


def path_causes(claim: Claim, case: Case) -> Iterator[str]:
    """Yield the slips that reproduce a wrong claim about a path."""
    path, options = case.path(claim), dict(claim.options)
    scale = "raw" if path.scale == "unit" else "unit"
    variants = {
        f"the other scale of the columns (scale = {scale})": replace(
            claim, options=tuple({**options, "scale": scale}.items())
        )
    }
    if (method := _RELATIVES.get(path.method)) and "repeat" not in options:
        variants[f"{TITLES[method].lower()} where {TITLES[path.method].lower()} was asked"] = replace(
            claim, method=method
        )
    for cause, variant in variants.items():
        with suppress(InputError, Undetermined):
            if _judged(variant, case.path(variant)).holds:
                yield cause
    if claim.numeric and (step := _step(claim, path)) and (value := _value(claim, path, step)) is not None:
        slips = _value_slips(claim, path, step, value)
        yield from (cause for cause, slipped in slips if verdict_on(claim.printed, slipped) != "wrong")
    for number in () if claim.step is None else (claim.step - 1, claim.step + 1):
        if number >= 0 and _judged(replace(claim, step=number), path).holds:
            yield f"the value at step {number}"


def _value_slips(claim: Claim, path: Path, step: PathStep, value: Expr) -> Iterator[tuple[str, Expr | None]]:
    problem = path.problem
    if claim.what == "penalty":
        yield "the penalty in RSS + λ|β|, without the half", 2 * value
        if problem.rows:
            yield "the penalty divided by the number of rows, as in scikit-learn", value / problem.rows
    if claim.what == "rss":
        yield "the least-squares refit on the same predictors", problem.scored(step.model).rss
    if claim.what == "coef" and claim.term:
        (column,) = claim.term
        yield (
            "the coefficient of the column scaled to length 1",
            value * sqrt(to_sympy(problem.gram.entries[column][column])),
        )
        refit = problem.fit(step.model).coefficients.get(problem.names[column])
        yield "the least-squares refit on the same predictors", refit
