import pytest

from exactsel.errors import LimitError
from exactsel.files.model_names import FULL, are_numbered, written_models

KNOWN = ["x1", "x2", "x3", "unit price", "weight, kg", "R and D", "A", "B"]


@pytest.mark.parametrize(
    "cell",
    [
        "x1,x3",
        "X1, X3",
        r"\(x_1,x_3\)",
        r"\(x_{1}\), \(x_{3}\)",
        r"$\{X_1, X_3\}$",
        "(x1, x3)",
        "[x1; x3]",
        "x₁ and x₃",
        "**x1 + x3**",
        "x1 x3",
        "x1x3",
        "$x_1x_3$",
        "y ~ 1 + x1 + x3",
        "Intercept, x1, x3",
        r"\(y = \beta_0 + \beta_1 x_1 + \beta_3 x_3 + \varepsilon\)",
    ],
)
@pytest.mark.parametrize("known", [KNOWN, ["x1", "x2", "x3"]])
def test_spellings_of_one_model(cell, known):
    assert written_models(cell, known) == [["x1", "x3"]]


@pytest.mark.parametrize(
    "cell", ["", "none", "Empty", r"\(\emptyset\)", "{}", "y ~ 1", "Intercept only", "—", "(none)"]
)
def test_spellings_of_the_empty_model(cell):
    assert written_models(cell, KNOWN) == [[]]


@pytest.mark.parametrize(
    ("cell", "models"),
    [
        (r"\(x_1 \text{ or } x_2\)", [["x1"], ["x2"]]),
        ("Unit Price, weight, kg", [["unit price", "weight, kg"]]),
        ("R and D", [["R and D"]]),
        ("x1, R and D", [["x1", "R and D"]]),
        ("AB", [["A", "B"]]),
        ("Full model", [[FULL]]),
        ("y ~ .", [[FULL]]),
        ("x9", [["x9"]]),
    ],
)
def test_names_with_punctuation(cell, models):
    assert written_models(cell, KNOWN) == models


def test_a_product_is_one_term():
    known = ["x1", "x2", "x1*x2"]
    assert written_models("x1, x2, x1x2") == [["x1", "x2", "x1x2"]]
    assert written_models(r"x_1, x_1 \times x_2", known) == written_models("x1 + x1:x2", known) == [["x1", "x1*x2"]]
    assert written_models("x1 x2", known) == [["x1", "x2"]]


def test_numbers_stand_for_predictors_only_where_the_column_shows_it():
    assert are_numbered(["1", "2", "12"]) and not are_numbered(["1", "x1"])
    assert [written_models(cell, numbered=True) for cell in ("1", "(124)", "1, 10")] == [
        [["x1"]],
        [["x1", "x2", "x4"]],
        [["x1", "x10"]],
    ]


def test_the_length_is_limited():
    with pytest.raises(LimitError):
        written_models("x1," * 100_000)
