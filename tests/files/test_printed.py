import pytest
from flint import fmpq

from exactsel.errors import InputError, LimitError
from exactsel.exact.reading import parse_number
from exactsel.files.printed import read_printed


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("8.5", "8.5", "0.1"),
        ("57.90", "57.9", "0.01"),
        (".05", "0.05", "0.01"),
        ("−0.237", "-0.237", "0.001"),
        ("– 3", "-3", "1"),
        ("2,715.76", "2715.76", "0.01"),
        ("2,715", "2715", "1"),
        (r"\(2{,}715.76\)", "2715.76", "0.01"),
        (r"2\,715.76", "2715.76", "0.01"),
        ("2\u202f715,76", "2715.76", "0.01"),
        ("2.715,76", "2715.76", "0.01"),
        ("0,715", "0.715", "0.001"),
        ("8·5", "8.5", "0.1"),
        ("81.8%", "0.818", "0.001"),
        (r"$81.8\,\%$", "0.818", "0.001"),
        ("5.8e-4", "0.00058", "0.00001"),
        ("5.8E+04", "58000", "1000"),
        (r"5.8 \times 10^{-4}", "0.00058", "0.00001"),
        ("5.8×10⁻⁴", "0.00058", "0.00001"),
        ("2.69e-07 ***", "2.69e-7", "1e-9"),
        ("0.0517 .", "0.0517", "0.0001"),
        ("**8.0**", "8", "0.1"),
        (r"\mathbf{8.0}", "8", "0.1"),
        ("≈ 8.5", "8.5", "0.1"),
        ("17/2", "8.5", None),
        (r"-\frac{17}{2}", "-8.5", None),
        (r"3\sqrt{2}", "sqrt(18)", None),
    ],
)
def test_the_digits_set_the_precision(text, value, unit):
    number = read_printed(text)
    assert (number.value, number.unit) == (parse_number(value), unit and parse_number(unit))


@pytest.mark.parametrize(
    ("text", "relation"), [("<0.001", "<"), ("< .001", "<"), (r"\leq 1e-3", "<="), ("≥.001", ">=")]
)
def test_bounds(text, relation):
    assert (read_printed(text).relation, read_printed(text).value) == (relation, fmpq(1, 1000))


def test_a_comma_before_three_digits_follows_the_file():
    assert read_printed("2,715", comma=True).value == fmpq(2715, 1000)


def test_only_decimals_have_a_radius():
    assert [read_printed(text).radius for text in ("8", "8.0", "1/3", "8%")] == [0, fmpq(1, 20), 0, fmpq(1, 200)]


@pytest.mark.parametrize("text", ["", "<", "%", "8.5.1", "1,2,3", "8 5", "1o4", "3-5", "8+1", "__import__('os')"])
def test_what_is_no_number_is_refused(text):
    with pytest.raises(InputError, match="is not a number"):
        read_printed(text)


@pytest.mark.parametrize("text", ["1e999999999", "1×10^999999999", "9" * 100_000])
def test_limits(text):
    with pytest.raises(LimitError):
        read_printed(text)
