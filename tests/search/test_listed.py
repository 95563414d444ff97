from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import exactsel as xs
from exactsel.files.problem_file import read_statement
from tests import reference
from tests.verification.claims_in_toml import markdown


def listing(rss, **keys):
    return read_statement({"models": markdown(["model", "rss"], rss.items()), **keys}, Path()).build()


@given(reference.tables(max_predictors=3, min_rows=5), st.data())
def test_what_a_partial_table_settles_is_what_its_data_give(rows, data):
    direct = reference.problem_of(rows, criterion="rss+1k")
    table = reference.rss_table(rows)
    hidden = data.draw(st.sets(st.sampled_from(sorted(table)), max_size=2))
    assume(len(hidden) < len(table))
    shown = {direct.label(model): rss for model, rss in table.items() if model not in hidden}
    problem = listing(shown, predictors=list(direct.names), criterion="rss+1k")
    for search in (xs.best_subset, xs.forward, xs.backward):
        found, true = search(problem), search(direct)
        assert all(step.model == true.of_size(step.size).model for step in found.steps)
        assert found.selection.model == true.selected.model if found.selection else hidden


def test_a_larger_model_rules_out_an_unlisted_one():
    problem = listing({"none": 90, "x1": 20, "x2": 60, "x2,x3": 50}, rows=30)
    search = xs.best_subset(problem)
    assert (search.of_size(1).predictors, list(search.gaps)) == (("x1",), [2])
    with pytest.raises(xs.Undetermined):
        _ = search.selected


def test_the_empty_model_need_not_be_listed():
    problem = listing({"x1": 20, "x2": 60, "x1,x2": 19}, rows=30)
    assert xs.best_subset(problem).selected.predictors == ("x1",)


def test_adjusted_r2_selects_without_the_total():
    problem = listing({"x1": 20, "x2": 60, "x1,x2": 19}, rows=30, criterion="adj_r2")
    assert xs.best_subset(problem).selected.predictors == xs.forward(problem).selected.predictors == ("x1", "x2")


def test_a_table_on_many_predictors_is_not_enumerated():
    names = [f"x{i}" for i in range(1, 41)]
    problem = listing({",".join(names[:size]) or "none": 100 - size for size in range(41)}, rows=99)
    assert sorted(xs.best_subset(problem).gaps) == list(range(1, 40))


def test_press_is_not_taken_from_a_table():
    with pytest.raises(xs.Undetermined, match="PRESS"):
        xs.best_subset(listing({"none": 9, "x1": 4}), "press")


def test_a_missing_model_that_could_tie_leaves_the_step_open():
    table = {"none": 10, "a": 4, "a, b": 4}
    assert xs.forward(listing(table, criterion="rss+1k")).gaps.keys() == {1, 2}
    assert xs.forward(listing({**table, "b": 5}, criterion="rss+1k")).moves == ("+a", "+b")


def test_a_table_of_models_may_be_a_latex_tabular():
    rows = "\\begin{tabular}{lr}\nmodel & rss \\\\\nnone & 10 \\\\\na & 4 \\\\\n\\end{tabular}\n"
    assert read_statement({"models": rows}, Path()).build().fit(["a"]).rss == 4


def test_too_many_stated_rows_are_refused():
    with pytest.raises(xs.InputError, match="the limit is 100,000,000"):
        listing({"none": 10, "a": 4}, rows=10**18)
