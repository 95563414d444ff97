"""The verdict on a claim, with the givens taken as exact."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sympy import Integer

from exactsel.errors import InputError, Undecided, Undetermined
from exactsel.exact.printing import show
from exactsel.regression.gram import Gram
from exactsel.regression.names import Model
from exactsel.regression.problem import Problem
from exactsel.search.results import Search, best_scoring
from exactsel.verification.case import Case
from exactsel.verification.choices import Choices, matcher, moves_of
from exactsel.verification.claims import Claim
from exactsel.verification.digits import verdict_on
from exactsel.verification.findings import VERDICTS, Finding
from exactsel.verification.on_paths import judge_on_path
from exactsel.verification.quantities import Quantity
from exactsel.verification.routes import Listed, Order, Routes
from exactsel.verification.wording import listed_models, public

_NAMED_TIES = 5


def judge(claim: Claim, case: Case) -> Finding:
    """Return exact, rounded, wrong or undetermined, with the true answer but without the cause."""
    if claim.missing:
        return undetermined(claim, claim.missing)
    try:
        if claim.on_path:
            return judge_on_path(claim, case)
        if claim.what == "better":
            return _better(claim, case)
        if claim.method is None:
            findings = [_value(claim, case, model) for model in claim.models or [()]]
            return max(findings, key=lambda finding: VERDICTS.index(finding.verdict))
        search = case.search(claim)
        choices = Choices(claim, search, case.once(("routes", id(search)), lambda: Routes(search)))
        if claim.numeric:
            return _value_by_method(claim, case, choices)
        return _selected(claim, choices) if claim.what == "selected" else _other_choice(claim, choices)
    except (Undetermined, Undecided) as missing:
        if not claim.numeric and not claim.on_path and is_ruled_out(claim, case, Listed()):
            note = f"The givens rule it out, though they do not settle the true answer: {missing}"
            return Finding(claim, "wrong", note=note)
        return undetermined(claim, missing)


def undetermined(claim: Claim, missing: object) -> Finding:
    reason = str(missing)
    return Finding(claim, "undetermined", note=reason[:1].upper() + reason[1:])


def is_ruled_out(claim: Claim, case: Case, order: Order) -> bool:
    """Tell whether a printed choice is false however the comparisons that `order` leaves open come out."""
    problem = case.ranking(claim)
    if claim.what == "better":
        models = claim.models if claim.printed == "tie" else claim.printed
        return any(order.scores_better(problem, a, b) for a in claim.models for b in models if a != b)
    try:
        choices = Choices.doubting(claim, case.search(claim), order)
        if claim.what == "selected":
            return not all(map(choices.allow, claim.printed))
        return not any(map(matcher(claim), choices))
    except Undetermined:
        return False


def _value(claim: Claim, case: Case, model: Model) -> Finding:
    try:
        quantity = case.quantity(claim, model)
        value = quantity.value
    except Undetermined as missing:
        return undetermined(claim, missing)
    verdict, note = verdict_on(claim.printed, value, claim.exact), None
    if isinstance(quantity, Quantity) and case.problem.givens.relative and not quantity.statistic.scale_free:
        # Correlations are also the cross-products of columns of length 1, which may be the book's own scale.
        note = f"With a total sum of squares of 1 it is {show(value)}"
        if verdict == "wrong" or not isinstance(case.problem.source, Gram):
            note = f"The total sum of squares is not given. {note}."
            return Finding(claim, "undetermined", note=note, basis=quantity)
        note += "."
    elif value is None and verdict == "wrong":
        scored = quantity.fit.scored if isinstance(quantity, Quantity) and quantity.what == "score" else None
        reason = scored and scored.why_undefined(quantity.problem.criterion)
        note = f"It is undefined: {reason}." if reason else "It is undefined."
    elif verdict == "wrong" and claim.exact and verdict_on(claim.printed, value) != "wrong":
        note = "It is correctly rounded, but exact = true asks for equality."
    return Finding(claim, verdict, value, note=note, basis=quantity)


def _of_pick(claim: Claim, case: Case, model: Model | None, search: Search) -> Finding:
    if model is None:
        return Finding(claim, "wrong", note=_no_such_step(claim, search), basis=search)
    if not {*claim.term} <= {*model}:
        note = f"The method's model, {listed_models(case.problem, [model])}, does not hold that term."
        return Finding(claim, "wrong", note=note, basis=search)
    return _value(claim, case, model)


def _no_such_step(claim: Claim, search: Search) -> str:
    if claim.step is None:
        return f"The search has no model of size {claim.size}."
    return f"The search ends after step {len(search.steps) - 1}."


def _value_by_method(claim: Claim, case: Case, choices: Choices) -> Finding:
    ruled = _of_pick(claim, case, choices.by_rule(), choices.search)
    for model in () if ruled.holds or claim.by_rule else choices:
        if (other := _of_pick(claim, case, model, choices.search)).holds:
            return replace(other, note=f"It holds for {listed_models(case.problem, [model])}, by another tie rule.")
        ruled = other if other.verdict == "undetermined" else ruled
    return ruled


def _selected(claim: Claim, choices: Choices) -> Finding:
    problem, search, ruled = choices.problem, choices.search, choices.by_rule()
    if ruled is None and (claim.by_rule or not any(map(choices.allow, claim.printed))):
        return Finding(claim, "wrong", note=_no_such_step(claim, search), basis=search)
    finding = Finding(claim, "exact", public(problem, ruled), basis=search)
    others = [model for model in claim.printed if model != ruled]
    if not all(map(choices.allow, others)):
        return replace(
            finding, verdict="wrong", note=_ties_note(problem, _tied(choices, ruled), "Another tie rule gives")
        )
    if others and len(claim.printed) == 1:
        rule = listed_models(problem, [ruled]) if ruled is not None else "to stop"
        note = f"It ties, and the tie rule picks {rule}."
        return replace(finding, verdict="wrong" if claim.by_rule else "exact", note=note)
    return replace(finding, note=_ties_note(problem, _tied(choices, ruled), "It ties: another tie rule gives"))


def _tied(choices: Choices, ruled: Model | None) -> list[Model]:
    """Return a few other models that the search may pick."""
    search, tied = choices.search, list[Model]()
    if any(step.tied for step in (*search.steps, search.selection) if step):
        with suppress(Undetermined):
            for model in choices:
                tied += [model] if model not in (ruled, None, *tied) else []
                if len(tied) > _NAMED_TIES:
                    break
    return tied


def _ties_note(problem: Problem, tied: list[Model], start: str) -> str | None:
    more = " and others" * (len(tied) > _NAMED_TIES)
    return f"{start} {listed_models(problem, tied[:_NAMED_TIES])}{more}." if tied else None


def _other_choice(claim: Claim, choices: Choices) -> Finding:
    search, matches, ruled = choices.search, matcher(claim), choices.by_rule()
    shown = ruled
    if claim.what == "moves":  # The answer stops at the first difference, and a reader wants to see more.
        shown = moves_of(tuple(step.model for step in search.steps))[: len(claim.printed) or None]
    finding = Finding(claim, "exact", _public_answer(claim, choices.problem, shown), basis=search)
    if matches(ruled):
        rounded = type(ruled) is int and verdict_on(claim.printed, Integer(ruled)) == "rounded"
        return replace(finding, verdict="rounded" if rounded else "exact", note=_tied_moves(claim, search))
    if any(map(matches, _settled(choices) if claim.by_rule else choices)):
        note = "It holds by another tie rule" + ', and ties = "rule" asks for this one' * claim.by_rule
        return replace(finding, verdict="wrong" if claim.by_rule else "exact", note=f"{note}.")
    return replace(finding, verdict="wrong", note=_no_such_step(claim, search) if ruled is None else None)


def _settled(choices: Choices) -> Iterator[Any]:
    with suppress(Undetermined):
        yield from choices


def _tied_moves(claim: Claim, search: Search) -> str | None:
    numbers = range(1, len(claim.printed) + 1) if claim.what == "moves" else [claim.step or 0] * (claim.what == "move")
    steps = [str(number) for number in numbers if search.steps[number].tied]
    return f"Another move ties at step {', '.join(steps)}." if steps else None


def _public_answer(claim: Claim, problem: Problem, answer: Any) -> Any:
    if claim.what in ("moves", "move") and answer is not None:
        return tuple(sign + problem.units.get(columns, "") for sign, columns in answer)
    if isinstance(answer, frozenset):
        return tuple(public(problem, model) for model in sorted(answer))
    return Integer(answer) if type(answer) is int else answer


def _better(claim: Claim, case: Case) -> Finding:
    problem = case.ranking(claim)
    scored = [problem.scored(model) for model in claim.models]
    try:
        winners = [model.model for model in best_scoring(scored)]
    except InputError as error:
        return replace(undetermined(claim, error), verdict="wrong")
    allowed = winners[:1] if claim.by_rule and len(claim.printed) == 1 else winners
    holds = {*(claim.models if claim.printed == "tie" else claim.printed)} <= {*allowed}
    note = _ties_note(problem, winners[1:], f"{listed_models(problem, winners[:1])} ties with")
    return Finding(claim, "exact" if holds else "wrong", public(problem, winners[0]), note=note, basis=scored)
