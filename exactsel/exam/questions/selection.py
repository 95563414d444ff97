"""The model that a search selects."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from exactsel.exam.draft import Draft, QuestionType, Scene, symbols
from exactsel.exam.invention import possible_misses
from exactsel.exam.questions import common
from exactsel.explain import markup as md
from exactsel.explain.search import steps_table
from exactsel.explain.working import why_they_differ
from exactsel.regression.names import Model
from exactsel.search.compare import compare, run_search
from exactsel.search.results import METHODS, Search

_OF_MODELS = ("single", "multiple", "written")
_FIRST_RISE = "{} chooses each step by RSS, and stops as soon as that step would not improve the score."
_REACHING = {
    (False, False): "Both forward selection and backward elimination",
    (True, False): "Backward elimination, but not forward selection",
    (False, True): "Forward selection, but not backward elimination",
    (True, True): "Neither forward selection nor backward elimination",
}


def _why_not(scene: Scene, search: Search, model: Model) -> str:
    """Return why a search does not select `model`."""
    chosen, scored, step = search.selected, scene.problem.scored(model), search.of_size(len(model))
    if search.method != "best" and (step is None or step.model != model):
        own = f": its model of that size is {scene.braced(step.model)}" if step else ", which stops before that size"
        return f"This model is not on the search's path{own}."
    if search.thresholds or search.stop == "first":
        return "This stops too early: the search passes through this model and goes on."
    if scored.score is not None and scene.problem.criterion.compare(scored.score, chosen.score) == 0:
        return "This model has the same score, but loses by the tie rule."
    if step and step.rss is not None and scored.rss != step.rss:
        return f"This is not even the best of its size: {scene.braced(step.model)} has a lower RSS."
    return f"This misjudges the penalty: its score is {md.number(scored.score)}, against {md.number(chosen.score)}."


def wrong_models(scene: Scene, search: Search) -> Iterator[tuple[Model, str]]:
    """Yield the models that slips lead to, then the search's other steps, then the rest."""
    for model, feedback in common.model_slips(search):
        yield model, f"{feedback} {_why_not(scene, search, model)}"
    steps = [step.model for step in search.steps if step.model]
    for model in [*common.shuffled(scene, steps), *common.shuffled(scene, common.every_model(scene.problem))]:
        if model != search.selected.model:
            yield model, _why_not(scene, search, model)


def selection_draft(scene: Scene, search: Search, rules: list[str], lead: str = "", **claim: Any) -> Draft:
    """Return the question on what `search` selects. `claim` holds its options, as a claim file names them."""
    chosen, method = search.selected.model, METHODS[search.method].lower() + " selection" * (search.method == "best")
    asked = f"Which predictors are in the model that {method} selects?"
    return Draft(
        lead + (asked if scene.form == "multiple" else f"Which model does {method} select?"),
        chosen,
        wrong_models(scene, search),
        lambda: md.blocks(
            common.opening(scene), common.variance_working(search.problem), common.search_working(search)
        ),
        lambda model: [{"what": "selected", "method": search.method, **claim, "printed": symbols(model)}],
        [*rules, *common.tie_rule(scene, search)],
        partial(common.as_option, scene),
        common.by_size,
        members=partial(common.members_of, scene, chosen),
    )


def best(scene: Scene) -> Draft:
    return selection_draft(scene, run_search(scene.problem, "best"), [common.score_rule(scene.problem)])


def greedy(scene: Scene, method: str) -> Draft:
    stop = scene.settings["stop"]
    search = run_search(scene.problem, method, stop=stop)
    rule = (common.ONE_PATH if stop == "path" else _FIRST_RISE).format(METHODS[method])
    return selection_draft(scene, search, [common.score_rule(scene.problem)], f"{rule} ", stop=stop)


def by_f_tests(scene: Scene) -> Draft:
    method, level = scene.settings["method"], scene.settings["f"]
    option = {"f_enter" if method == "forward" else "f_remove": level}
    search = run_search(scene.problem.replace(criterion="rss+2k"), method, **option)
    scene.prefer(len(search.steps) > 1)
    rule = (
        f"Forward selection adds the predictor with the largest partial $F$ statistic, as long as that is over {level}."
        if method == "forward"
        else f"Backward elimination removes the predictor with the smallest partial $F$ statistic, as long as that is "
        f"under {level}."
    )
    return selection_draft(scene, search, [common.PARTIAL_F], f"{rule} ", **option)


def optimum(scene: Scene) -> Draft:
    comparison = compare(scene.problem)
    key = ("forward" in comparison.missed, "backward" in comparison.missed)
    scene.prefer(key == common.any_outcome(scene.dealer, len(scene.problem.names)))
    searches = list(comparison.searches.values())
    facts = {
        search.method: f"{METHODS[search.method]} selects {scene.braced(search.selected.model)}, "
        f"whose score is {md.number(search.selected.score)}."
        for search in searches
    }

    def feedback(misses: tuple[bool, bool]) -> str:
        misjudged = [method for method, said, true in zip(["forward", "backward"], misses, key) if said != true]
        slip = "A greedy search need not find the optimum." if any(key[i] > misses[i] for i in (0, 1)) else ""
        return " ".join([slip or "A greedy search need not fail.", *(facts[m] for m in ["best", *misjudged])])

    def claims(misses: tuple[bool, bool]) -> list[dict[str, Any]]:
        winner = symbols(comparison.best.selected.model)
        listed: list[dict[str, Any]] = [{"what": "selected", "method": "best", "printed": winner}]
        for search, missed in zip(searches[1:], misses):
            listed.append({"what": "selected", "method": search.method, "printed": symbols(search.selected.model)})
            # Which of the two scores better settles whether the search reaches the optimum.
            if missed or search.selected.model != comparison.best.selected.model:
                models = [winner, symbols(search.selected.model)]
                listed.append({"what": "better", "models": models, "printed": winner if missed else "tie"})
        return listed

    def solution() -> str:
        tables = [md.blocks(facts[search.method], steps_table(search)) for search in searches]
        why = why_they_differ(comparison).partition("\n\n")[2]
        return md.blocks(common.opening(scene), common.variance_working(scene.problem), *tables, why)

    return Draft(
        "Which of the greedy searches select a model that scores as well as the one that best subset selects?",
        key,
        [(misses, feedback(misses)) for misses in possible_misses(len(scene.problem.names)) if misses != key],
        solution,
        claims,
        [common.score_rule(scene.problem), common.BOTH_PATHS, *common.tie_rule(scene, *searches)],
        _REACHING.__getitem__,
        dealt=True,
    )


_searching = partial(QuestionType, forms=_OF_MODELS, shows=common.TABLE_FIRST, predictors=4, misses=common.any_outcome)
_STOP = {"stop": ("path", "first")}
TYPES = [
    _searching("best-subset", "the model that best subset selects", best, predictors=3),
    _searching("forward-choice", "the model that forward selects", partial(greedy, method="forward"), settings=_STOP),
    _searching(
        "backward-choice", "the model that backward selects", partial(greedy, method="backward"), settings=_STOP
    ),
    _searching(
        "f-tests",
        "where a search by partial F tests ends",
        by_f_tests,
        criterion="bic",
        settings={"method": ("forward", "backward"), "f": (4, 2, 3, 5, 6)},
    ),
    _searching("optimum", "which methods reach the optimum", optimum, forms=("single", "written"), fewest=3),
]
