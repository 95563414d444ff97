"""Models and claims in plain words."""

from collections.abc import Iterable

from exactsel.regression.names import INTERCEPT, Model
from exactsel.regression.problem import Problem
from exactsel.search.paths import TITLES
from exactsel.search.results import METHODS
from exactsel.verification.claims import CHOICES, Claim
from exactsel.verification.quantities import OF_TERM, Quantity

_LABELS = {"selected": "model", "models_fitted": "models fitted", "inner": "inner product"}


def public(problem: Problem, model: Model | None) -> tuple[str, ...] | None:
    """Return a model as a finding holds it."""
    if model is None:
        return None
    return (problem.label(model),) if problem.anonymous else problem.names_of(model)


def listed_models(problem: Problem, models: Iterable[Model], word: str = "and") -> str:
    braces = "{}" if problem.anonymous else "{{{}}}"
    return f" {word} ".join(braces.format(problem.label(model)) if model else "the empty model" for model in models)


def described(claim: Claim, problem: Problem) -> str:
    """Return what a claim is about, such as "RSS of {x1, x3}" or "forward selection, size 2: model"."""
    what, models = claim.what, listed_models(problem, claim.models, "or")
    criterion = dict(claim.conventions).get("criterion")
    if what in (*CHOICES, "inner", "correlation", "penalty", "steps"):
        label = "centred " * (claim.centred and what == "inner") + _LABELS.get(what, what)
    else:
        quantity = Quantity.of(problem, (criterion or what) if what == "score" else what, ())
        name = quantity.problem.criterion.name
        label = quantity.label + f" ({name})" * (quantity.what == "score" and ":" in name)
        criterion = criterion if claim.method else None
    if what in OF_TERM and not claim.missing:
        label += f" of {problem.label(claim.term) if claim.term else INTERCEPT}"
    settings = [f"{key} {value}" for key, value in claim.options] + [f"by {criterion}"] * bool(criterion)
    if claim.method:
        where = [f"{key} {value}" for key, value in (("size", claim.size), ("step", claim.step)) if value is not None]
        method = {**METHODS, **TITLES}[claim.method].lower()
        text = f"{', '.join([method, *settings, *where])}: {label} {models}".strip()
    else:
        subject = " and ".join(claim.columns) or models
        text = " ".join([label, *["in" if what in OF_TERM else "of", subject] * bool(subject), *settings])
    return f"{claim.label}: {text}" if claim.label else text
