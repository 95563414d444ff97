"""Examples are judged here by the textbook formulas, which share nothing with the generator or the searches."""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from operator import mul

import pytest
from sympy import S

import exactsel as xs
from exactsel.exact.order import compare
from exactsel.generate import Shortfall, stream
from exactsel.generate.checking import meets
from exactsel.generate.request import MISSING, request_of
from exactsel.regression.criteria import CRITERIA
from tests.reference import greedy_path


def rss_table(example):
    """Gram-Schmidt on the rows, after a column of ones."""
    *X, y = example.columns.values()

    def sweep(model, columns):
        yield model, sum(map(mul, columns[-1], columns[-1]))
        for j in range(max(model, default=-1) + 1, len(X)):
            yield from sweep(
                (*model, j), [reject(column, columns[j]) if i > j else None for i, column in enumerate(columns)]
            )

    def reject(v, u):
        slope = Fraction(sum(map(mul, u, v)), sum(map(mul, u, u)))
        return [a - slope * b for a, b in zip(v, u)]

    return dict(sweep((), [reject(column, [1] * len(y)) for column in [*X, y]]))


def judge(example):
    """Return the table, each greedy path, and by how much each misses."""
    table, count = rss_table(example), len(example.columns) - 1
    penalty = Fraction(example.criterion.removeprefix("rss+").removesuffix("k"))
    scores = {model: rss + penalty * len(model) for model, rss in table.items()}
    paths = {method: greedy_path(table, count, method == "forward") for method in MISSING["both"]}
    ranked = {method: sorted(scores[model] for model, _ in path) for method, path in paths.items()}
    assert all(first < second for first, second, *_ in [*ranked.values(), sorted(scores.values())])
    gaps = {method: ranked[method][0] - min(scores.values()) for method in paths}
    return table, paths, {method: gap for method, gap in gaps.items() if gap}


@pytest.mark.parametrize(
    ("fails", "predictors", "options"),
    [
        ("forward", 3, {}),
        ("backward", 3, {}),
        ("none", 2, {}),
        ("none", 4, {"rows": 12}),
        ("both", 4, {}),
        ("both", 5, {"rows": 28}),
        ("both", 6, {}),
        ("forward", 3, {"criterion": "rss+2k"}),
        ("backward", 4, {"criterion": "rss+2k"}),
        ("backward", 3, {"criterion": "rss+300k"}),
    ],
)
def test_the_right_searches_miss_and_nothing_ties(fails, predictors, options):
    shapes = set()
    for example in xs.counterexamples(fails, predictors, seed=2, count=5, **options):
        table, paths, gaps = judge(example)
        assert tuple(gaps) == MISSING[fails]
        assert not any(tied for path in paths.values() for _, tied in path)
        assert example.problem.rows == example.squared_length == options.get("rows", 8)
        if predictors <= 5:
            assert all((100 * rss).denominator == 1 for rss in table.values())
            assert all(type(v) is int and abs(v) < 100 for column in example.columns.values() for v in column)
        # The recipe is read back as formulas, which must agree with the columns.
        rebuilt = xs.Problem(example.basis, define=example.recipe, predictors=list(example.recipe)[:-1])
        assert (rebuilt.X, rebuilt.y) == (example.problem.X, example.problem.y)
        shapes.add(tuple(sorted(rss / table[()] for rss in table.values())))
    assert len(shapes) == 5


@pytest.mark.parametrize("fails", MISSING)
def test_a_tie_leaves_the_lesson_the_same_in_reversed_column_order(fails):
    for example in xs.counterexamples(fails, count=3, ties=True):
        _, paths, gaps = judge(example)
        assert tuple(gaps) == MISSING[fails]
        assert any(tied for method in gaps or paths for _, tied in paths[method])
        mirrored = xs.compare(xs.Problem(dict(reversed(example.columns.items()))), example.criterion)
        for method, search in example.comparison.searches.items():
            assert {*search.selected.predictors} == {*mirrored[method].selected.predictors}


@pytest.mark.parametrize(("fails", "size"), [("forward", 2), ("forward", 4), ("backward", 1), ("both", 3), ("none", 2)])
def test_miss_at(fails, size):
    for example in xs.counterexamples(fails, 5, count=2, miss_at=size):
        table, paths, gaps = judge(example)
        least = min(table[model] for model in combinations(range(5), size))
        missing = {
            method for method, path in paths.items() if any(len(m) == size and table[m] > least for m, _ in path)
        }
        assert missing and missing >= {*gaps} == {*MISSING[fails]}


@pytest.mark.parametrize(("fails", "gap"), [("forward", 200), ("both", "12.5")])
def test_gap(fails, gap):
    for example in xs.counterexamples(fails, count=3, gap=gap):
        assert min(judge(example)[2].values()) >= Fraction(gap)


@pytest.mark.parametrize("name", [name for name, criterion in CRITERIA.items() if criterion.by_rss])
@pytest.mark.parametrize("fails", ["forward", "backward"])
def test_every_criterion_of_rss_and_size(name, fails):
    example = next(xs.counterexamples(fails, criterion=name))
    assert (example.criterion, xs.compare(xs.Problem(example.columns), name).missed) == (name, (fails,))


def test_a_gap_under_a_criterion_where_higher_is_better():
    found = next(xs.counterexamples("forward", criterion="adj_r2", gap="0.05")).comparison
    assert compare(20 * (found.best.selected.score - found.forward.selected.score), S.One) >= 0


@pytest.mark.parametrize("method", ["pursuit", "omp", "lar", "lasso"])
@pytest.mark.parametrize("ties", [False, True])
def test_a_coefficient_path_never_holds_the_best_model(method, ties):
    for example in xs.counterexamples(method, 4, count=2, miss_at=2, ties=ties):
        table = rss_table(example)
        best, second = sorted(combinations(range(4), 2), key=table.get)[:2]
        path = getattr(xs, method)(xs.Problem(example.columns))
        assert table[best] < table[second]
        assert best not in path.models
        assert any(step.ties or len(step.chosen) > 1 for step in path.steps) == ties


def test_twelve_predictors():
    example = next(xs.counterexamples("both", 12))
    assert (example.problem.rows, xs.compare(example.problem).missed) == (16, MISSING["both"])


@pytest.mark.parametrize(
    ("predictors", "criterion", "rows"), [(6, None, 8), (7, None, 12), (4, "aicc", 8), (5, "aicc", 12)]
)
def test_the_fewest_rows(predictors, criterion, rows):
    assert next(xs.counterexamples("none", predictors, criterion=criterion)).problem.rows == rows


def test_winners_are_dealt_evenly():
    winners = Counter(example.comparison.best.selected.model for example in xs.counterexamples(count=30))
    assert winners == {(0, 1): 10, (0, 2): 10, (1, 2): 10}


def test_a_seed_fixes_the_examples_whatever_the_count():
    def recipes(seed, count):
        return [example.recipe for example in xs.counterexamples(seed=seed, count=count)]

    assert recipes("week 3", 2) == recipes("week 3", 4)[:2] != recipes("week 4", 2)


def test_a_search_that_finds_no_more_ends_and_says_how_many_it_found(monkeypatch):
    monkeypatch.setattr(stream, "_PATIENCE", 3_000)
    found = []
    with pytest.raises(Shortfall, match=r"found \d+ of the 500 examples") as caught:
        found.extend(xs.counterexamples(count=500))
    assert caught.value.found == len(found) > 0


@pytest.mark.parametrize(
    "change", [{"fails": "backward"}, {"fails": "none"}, {"ties": True}, {"gap": 10_000}, {"miss_at": 3}]
)
def test_the_exact_check_refuses_what_was_not_asked_for(change):
    asked = {
        "fails": "forward",
        "predictors": 4,
        "rows": 8,
        "criterion": None,
        "ties": False,
        "miss_at": 2,
        "gap": None,
    }
    examples = xs.counterexamples(**asked)
    example = next(e for e in examples if e.comparison.outcomes["forward"].missed_sizes == (2,))
    assert meets(example, request_of(**asked))
    assert not meets(example, request_of(**asked | change))
