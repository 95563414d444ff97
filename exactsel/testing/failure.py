"""The message of a failed assertion: what is wrong, the answers side by side, the data, and code that repeats it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from math import isfinite
from textwrap import fill, indent
from typing import Any

from sympy import Basic
from tabulate import tabulate

from exactsel.errors import ExactselError
from exactsel.exact.field import to_sympy
from exactsel.exact.printing import closed_form, rounded_form, show
from exactsel.exact.rounding import to_float
from exactsel.exact.surd import Number, Surd
from exactsel.regression.names import Model
from exactsel.regression.problem import Problem
from exactsel.testing.allowance import TOLERANCE, Allowance

_SHOWN_ROWS, _SHOWN_COLUMNS = 20, 12
_REPRODUCED_CELLS = 1_000
_NOTABLE = 10**4  # a condition number that is worth a remark
_WIDTH = 100


class WrongAnswer(ExactselError, AssertionError):
    """The tested code returned something that neither a tie-break nor rounding accounts for."""


class IllConditioned(ExactselError, AssertionError):
    """The answer is off, but doubles cannot be expected to solve the problem. This is no verdict on the code."""


class Malformed(Exception):
    """What came back is no answer to any problem. The text says why."""


@dataclass(frozen=True)
class Call:
    """A call of an assertion."""

    function: str
    allowance: Allowance
    returned: Any
    options: Mapping[str, Any]  # the keywords that repeat it

    def failure(self, finding: str, *details: str, model: Model | None = None) -> AssertionError:
        """Return the error to raise. `model` holds the columns whose conditioning could be the cause."""
        excused = model is not None and self.allowance.hopeless(model)
        parts = [finding] if model is None else self._with_conditioning(finding, model, excused)
        problem = self.allowance.problem
        blocks = [
            *(fill(part, _WIDTH, break_on_hyphens=False) for part in parts),
            *details,
            _data(problem),
            self._code(),
        ]
        return (IllConditioned if excused else WrongAnswer)("\n\n".join(filter(None, blocks)))

    def _with_conditioning(self, finding: str, model: Model, excused: bool) -> list[str]:
        numbers = self.allowance.conditioning(model)
        remedy = "Centred and scaled" if self.allowance.problem.intercept else "Scaled"
        facts = (
            f"The columns' condition number is about {roughly(numbers.raw, 2)}, and a double holds 16 digits. "
            f"{remedy} to unit length, it is about {roughly(numbers.standardised, 2)}."
        )
        if excused:
            if numbers.raw < _NOTABLE:
                facts = "The response's spread is lost in the rounding of its mean."
            excuse = "This problem is too ill-conditioned for doubles, so the miss does not show a fault in the code."
            return [excuse, facts, f"For the record: {finding}"]
        enough = f"{facts} A QR or SVD solver has digits to spare here; the normal equations may not."
        return [finding, enough] if numbers.raw >= _NOTABLE else [finding]

    def _code(self) -> str:
        options = {name: value for name, value in self.options.items() if (name, value) != ("tolerance", TOLERANCE)}
        arguments = ["problem", source(self.returned), *(f"{name}={source(v)}" for name, v in options.items())]
        lines = [
            "from exactsel import Problem, testing",
            _construction(self.allowance.problem),
            "X, y = problem.to_numpy()  # what the tested code was given",
            f"testing.{self.function}({', '.join(arguments)})",
        ]
        return "To reproduce:\n" + indent("\n".join(lines), "    ")


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Return an indented table whose first column is aligned left and the others right."""
    sides = ["left", *["right"] * (len(header) - 1)]
    return indent(tabulate(rows, header, "plain", disable_numparse=True, colalign=sides), "    ")


def shown(value: Number) -> str:
    """Return an inner number: exact if that is short, else marked as rounded."""
    return show(to_sympy(value))


def roughly(value: Number, digits: int = 3) -> str:
    """Return a computed quantity to a few digits, for a sentence."""
    near = to_float(to_sympy(value))
    return f"{near:.{digits}g}" if near else rounded_form(to_sympy(value), digits).text


def plain(value: Number) -> int | float | str:
    """Return a number as an int or a float if one is equal to it, else as the text of its closed form."""
    near = to_float(to_sympy(value))
    if isinstance(value, Surd) or near is None or near.as_integer_ratio() != (value.p, value.q):
        return closed_form(to_sympy(value)) or str(value)
    return int(near) if value.q == 1 and abs(near) < 2**53 else near


def source(value: Any) -> str:
    """Return Python code for an argument, with arrays as lists."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{source(key)}: {source(item)}" for key, item in value.items()) + "}"
    if isinstance(value, (set, frozenset)):
        return "{" + ", ".join(sorted(map(source, value))) + "}" if value else "set()"
    if isinstance(value, (list, tuple, range)):
        return "[" + ", ".join(map(source, value)) + "]"
    if isinstance(value, float) and not isfinite(value):
        return f"float('{value}')"
    return repr(
        value if value is None or (isinstance(value, (int, float)) and not isinstance(value, Basic)) else str(value)
    )


def _data(problem: Problem) -> str:
    columns, names = problem.known_design.columns, [*problem.names, problem.response]
    kept = sorted({*range(min(len(names), _SHOWN_COLUMNS - 1)), len(names) - 1})
    rows = islice(zip(*(columns[j] for j in kept)), _SHOWN_ROWS)
    body = [[str(number), *(_cell(value) for value in row)] for number, row in enumerate(rows, 1)]
    whole = len(body) == problem.known_rows and len(kept) == len(names)
    part = "" if whole else f" (the start of {problem.known_rows:,} rows and {len(problem.names)} predictors)"
    title = f"Data, {'with an' if problem.intercept else 'with no'} intercept{part}:"
    return f"{title}\n{table(['row', *(names[j] for j in kept)], body)}"


def _cell(value: Number) -> str:
    form = plain(value)
    return str(form) if isinstance(form, int) else shown(value)


def _construction(problem: Problem) -> str:
    """Return a statement that makes the problem again."""
    if problem.known_rows * (len(problem.names) + 1) > _REPRODUCED_CELLS:
        return "problem = ...  # too large to print"
    values = [[plain(value) for value in column] for column in problem.known_design.columns]
    columns: dict[str, list[Any]] = dict(zip([*problem.names, problem.response], values))
    options: dict[str, Any] = {} if problem.response == "y" else {"response": problem.response}
    if problem.factors == "together" and problem.groups:
        columns = _with_factors(problem, columns)
        options |= {"factor": list(problem.groups), "factors": "together"}
    if list(columns)[:-1] != [f"x{j + 1}" for j in problem.full]:  # A name such as ID would be taken for row labels.
        options["predictors"] = list(columns)[:-1]
    doubles = any(isinstance(value, float) for column in values for value in column)
    settings = {
        "intercept": (problem.intercept, True),
        "floats": ("binary" if doubles else None, None),
        "as_written": (doubles, False),
        "criterion": (problem.criterion.name, "bic"),
        "sigma2": (None if problem.sigma2 is None else str(plain(problem.sigma2)), None),
        "force": (problem.forced, ()),
    }
    options |= {name: value for name, (value, default) in settings.items() if value != default}
    lines = "".join(f"    {name!r}: {source(column)},\n" for name, column in columns.items())
    return "problem = Problem({\n" + lines + "}" + "".join(f", {k}={source(v)}" for k, v in options.items()) + ")"


def _with_factors(problem: Problem, columns: Mapping[str, list[Any]]) -> dict[str, list[Any]]:
    """Return the columns with each factor's indicators turned back into one column of numbered levels."""
    owners = {
        problem.names[j]: (name, level) for name, group in problem.groups.items() for level, j in enumerate(group)
    }
    merged: dict[str, list[Any]] = {}
    for title, column in columns.items():
        name, level = owners.get(title, (title, None))
        so_far = merged.get(name, [0] * len(column))
        merged[name] = column if level is None else [old + new * (level + 1) for old, new in zip(so_far, column)]
    return merged
