import pytest
from sympy import Rational

import exactsel as xs
from tests.verification.claims_in_toml import markdown, toml


@pytest.fixture
def load(tmp_path):
    def loaded(header, rows, /, **keys):
        (tmp_path / "p.toml").write_text(toml({"models": markdown(header, rows), **keys}), "utf-8")
        return xs.load(tmp_path / "p.toml")

    return loaded


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("SSE", ["1,600", "900.0"]),
        ("MSE", [r"\(\frac{1600}{9}\)", "112.5"]),
        ("s", ["40/3", "sqrt(112.5)"]),
        (r"\(R^2\)", ["0.2", "55%"]),
        ("R-Sq", ["20.0", "55.0"]),
        ("R² (%)", ["20", "55"]),
        ("Adjusted R²", ["1/9", "0.4375"]),
        ("SSReg", ["400", "1100"]),
    ],
)
def test_each_statistic_gives_the_rss(load, heading, cells):
    problem = load(["Model", heading], zip(["x1", "x1, x2"], cells), rows=11, tss=2000)
    assert [problem.fit(model).rss for model in ([], ["x1"], ["x1", "x2"])] == [2000, 1600, 900]
    assert problem.givens.warnings == ()


def test_one_decimal_comma_settles_the_others(load):
    assert load(["model", "rss"], [["none", "1,250"], ["x1", "0,5"]]).fit([]).rss == Rational(5, 4)


def test_r2_alone_gives_shares(load):
    problem = load(["model", "r2"], [["b", "0.5"], ["a", "0.4"], ["a b", "0.9"]], rows=20)
    assert (problem.names, problem.givens.relative) == (("a", "b"), True)
    assert xs.forward(problem).moves == ("+b", "+a")


@pytest.mark.parametrize("cells", [("rss", 40), ("ss_regression", 60)])
def test_r2_beside_a_sum_of_squares_gives_the_total(load, cells):
    assert load(["model", "r2", cells[0]], [["x1", "0.6", cells[1]]]).fit().tss == 100


def test_a_score_column_is_the_criterion(load):
    problem = load(["model", "score"], [["none", 5], ["x1", 3], ["x2", 2], ["x1,x2", 4]])
    assert xs.best_subset(problem).selected.predictors == ("x2",)


def test_predictors_gives_the_count_for_a_table_of_sizes(load):
    assert len(load(["size", "rss"], [[1, 9], [2, 8]], predictors="a,b,c").names) == 3


@pytest.mark.parametrize(
    ("header", "rows", "keys", "warning"),
    [
        (["model", "rss"], [["x1", 40], ["x1,x2", 45]], {}, "rises from 40 for x1 to 45 for x1, x2"),
        (["size", "rss"], [[1, 40], [2, 45]], {}, "rises from 40 for size 1 to 45 for size 2"),
        (["model", "r2"], [["x1", 1.2]], {}, "negative"),
        (["model", "rss"], [["none", 40], ["x1", 5]], {"tss": 50}, "tss is 50"),
        (["model", "rss"], [["x1,x2", 5]], {"rows": 3}, "no degrees of freedom"),
        (["model", "rss", "mse"], [["x1", "40.0", "4.00"]], {"rows": 10}, "disagree"),
    ],
)
def test_impossible_givens_are_named(load, header, rows, keys, warning):
    assert warning in " ".join(load(header, rows, **keys).givens.warnings)


@pytest.mark.parametrize(
    ("header", "rows", "message"),
    [
        (["model", "rs"], [["x1", 4]], "Did you mean 'rss'"),
        (["model", "SSR"], [["x1", 4]], "in some books"),
        (["model", "AIC"], [["x1", 4]], "call it score"),
        (["model", "rss", "sse"], [["x1", 4, 4]], "two columns"),
        (["model", "size"], [["x1", 1]], "one of rss"),
        (["model", "rss"], [["x1", "4o"]], "line 5, column 'rss'"),
        (["model", "rss"], [["x1", "<4"]], "is a bound"),
        (["model", "rss"], [["x1", 4], ["X1", 5]], "listed before"),
        (["model", "size", "rss"], [["x1", 2, 4]], "the size is 2"),
        (["model", "rss"], [[1, 4], [2, 3]], "row labels"),
        (["size", "rss"], [[1.5, 4]], "whole number"),
    ],
)
def test_refusals(load, header, rows, message):
    with pytest.raises(xs.InputError, match=message):
        load(header, rows)
