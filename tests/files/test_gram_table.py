import pytest
from hypothesis import given
from sympy import Matrix, Rational, ones

import exactsel as xs
from exactsel.files.problem_file import read_statement
from tests import reference
from tests.verification.claims_in_toml import markdown


def load(header, rows, /, **keys):
    return read_statement({"gram": markdown(header, rows), **keys}, None).build()


@given(reference.tables())
def test_cross_products_give_the_fit_of_their_data(rows):
    Z, direct = ones(len(rows), 1).row_join(Matrix(rows)), reference.problem_of(rows)
    problem = load(["1", *direct.names, "y"], (Z.T * Z).tolist())
    assert (problem.rows, problem.givens.warnings) == (len(rows), ())
    assert (problem.fit().rss, problem.fit().coefficients) == (direct.fit().rss, direct.fit().coefficients)


def test_a_labelled_triangle_with_latex_names():
    header = ["", r"\(Y\)", r"\(X_1\)", r"\(X_2\)"]
    problem = load(
        header, [[header[1], "1.00", "", ""], [header[2], ".30", "1.00", ""], [header[3], ".10", ".95", "1"]]
    )
    assert (problem.names, problem.givens.relative, problem.fit().r2) == (("X1", "X2"), True, Rational(86, 195))


@pytest.mark.parametrize(
    "text",
    [
        "a b y\na 1\nb .95 1\ny .3 .1 1",
        "a b y\n1 .95 .3\n  1 .1\n    1",
        "|r|a|b|y|\n|-|-|-|-|\n|a|1|\n|b|.95|1|\n|y|.3|.1|1|",
    ],
)
def test_a_triangle_typed_without_its_blank_cells(text):
    assert read_statement({"gram": text}, None).build().fit().r2 == Rational(86, 195)


def test_impossible_correlations_name_only_the_entries_at_fault():
    rows = [[1, 0, 0, 0], [0, 1, 0.9, 0.9], [0, 0.9, 1, -0.9], [0, 0.9, -0.9, 1]]
    (warning,) = load(["a", "b", "c", "y"], rows).givens.warnings
    assert "entries of b, c, y are not positive semidefinite" in warning


def test_too_few_rows_for_the_rank():
    assert "at least 3 rows" in load(["x", "y"], [[2, 1], [1, 2]], rows=2).givens.warnings[0]


@pytest.mark.parametrize(
    ("header", "rows", "message"),
    [
        (["x", "y"], [[1, 2], [3, 9]], "are 2 and 3"),
        (["x", "y"], [[1, ""], ["", 9]], "missing"),
        (["x", "z", "y"], [[1, 2, 3]], "needs a row for each"),
        (["x", "z", "y"], [[1, 2, 3], [2, 5, 1]], "needs a row for each"),
        (["1", "y"], [[2.5, 1], [1, 9]], "number of rows"),
        (["1", "y"], [["sqrt(2)", 1], [1, 9]], "number of rows"),
    ],
)
def test_refusals(header, rows, message):
    with pytest.raises(xs.InputError, match=message):
        load(header, rows)


def test_other_names_for_the_column_of_ones():
    sums = [[3, 6, 7], [6, 14, 17], [7, 17, 21]]
    assert load(["Constant", "x1", "y"], sums).fit().rss == Rational(1, 6)
    with pytest.raises(xs.InputError, match="may be the column of ones"):
        load(["x0", "x1", "y"], sums, rows=3)
    assert load(["x0", "x1", "y"], sums, rows=9).names == ("x0", "x1")
