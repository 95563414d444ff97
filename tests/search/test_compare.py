import pytest
from sympy import oo

from exactsel import InputError, Problem, compare, worked_example
from exactsel.search.compare import Outcome, run_search
from exactsel.search.results import subset_counts


@pytest.mark.parametrize(
    ("penalty", "missed"), [("0", ()), ("1/100", ("forward",)), ("6", ()), ("7", ("backward",)), ("12", ())]
)
def test_the_penalties_at_which_each_method_misses(penalty, missed):
    assert compare(worked_example(), f"rss+{penalty}k").missed == missed


def test_where_the_optimum_is_lost_and_by_how_much():
    outcomes = compare(worked_example(), "rss+7k").outcomes
    assert outcomes == {"forward": Outcome(False, 0, None, (2,)), "backward": Outcome(True, 1, 1, (1,))}


def test_a_gap_is_positive_also_where_higher_is_better():
    comparison = compare(worked_example(), "adj_r2")
    assert comparison.outcomes["forward"].gap == comparison.best.selected.score - comparison.forward.selected.score > 0


def test_a_search_that_only_stopped_early_lost_nothing():
    suppressor = Problem([[10, 10], [-10, -10], [1, 0], [-1, 0], [0, 0]], [0, 0, 1, -1, 0])
    assert compare(suppressor, stop="first").outcomes["forward"] == Outcome(True, oo, None, ())


def test_options_reach_their_searches():
    comparison = compare(worked_example(), max_size=2, top=3, enter="0.05", f_remove=None)
    assert [len(step.candidates) for step in comparison.best.steps] == [1, 3, 3]
    assert (comparison.forward.moves, comparison.forward.stop) == (("+x3",), "test")
    assert (comparison.best.models_fitted, comparison.backward.max_size) == (7, 2)
    assert run_search(worked_example(), "stepwise", start="full", f_enter=4).moves == ("-x3",)
    assert run_search(worked_example(), "backward", f_remove=1).moves == ("-x3",)
    with pytest.raises(InputError, match="Did you mean 'forward'"):
        comparison["forwards"]


def test_subsets_are_counted_by_size():
    data = {"x": [1, 2, 3, 5, 1, 1], "g": list("abcabc"), "z": [1, 0, 0, 2, 3, 3], "y": [1, 2, 3, 4, 5, 6]}
    assert subset_counts(Problem(data)) == {0: 1, 1: 4, 2: 6, 3: 4, 4: 1}
    assert subset_counts(Problem(data, factors="together", force="x"), max_size=3) == {1: 1, 2: 1, 3: 1}
