"""A table of cells as they were given, and what each column holds: numbers or text."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import mul
from typing import Any

from exactsel.errors import InputError, LimitError, located, quoted
from exactsel.exact.reading import parse_number, to_number
from exactsel.exact.surd import Number
from exactsel.exact.syntax import DECIMAL
from exactsel.regression.column import Column

# In a column of text only the first set is missing: "None" and "-" may well be levels.
MISSING = frozenset(["", "NA", "N/A", "n/a", "NaN", "nan", "#N/A", "<NA>", "NULL"])
MISSING_NUMBER = frozenset(word.casefold() for word in [*MISSING, "None", "missing", "n.a.", ".", "-", "–", "—", "?"])

_PLAIN = re.compile(r"-?[0-9]{1,40}+(?:\.[0-9]{1,40}+)?+")
_ALL_PLAIN = re.compile(rf"(?:{_PLAIN.pattern}\n)*+")
_WORD = re.compile(r"[\W_]*[^\W\d_]")  # a letter before any digit
# A cell may hold a fraction or roots, but no other arithmetic: 2020-01-02 is a date, not 2017.
_EXACT_CELL = re.compile(r"[+-]?[0-9.]+ ?/ ?[0-9.]+|.*(?:sqrt|√|\\[dt]?frac).*")


@dataclass(frozen=True)
class Table:
    """Named columns of equal length. A cell is text or a Python number, and None is missing."""

    names: Sequence[str]
    columns: Sequence[Sequence[Any]]
    place: Callable[[int], str] = lambda row: f"row {row + 1}"
    floats: str = "decimal"
    notes: tuple[str, ...] = ()

    @property
    def rows(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def cell(self, row: int, column: int) -> str:
        """Return the place of a cell, for a message."""
        return f"{self.place(row)}, column {quoted(self.names[column])}"


@dataclass(frozen=True)
class Numbers:
    """A column of numbers, with zeros in the missing rows."""

    column: Column
    missing: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Texts:
    """A column of text."""

    cells: Sequence[str]
    missing: frozenset[int] = frozenset()


def as_texts(table: Table, index: int) -> Texts:
    """Return a column as text, whatever it holds."""
    cells = ["" if cell is None else str(cell).strip() for cell in table.columns[index]]
    return Texts(cells, frozenset(row for row, cell in enumerate(cells) if cell in MISSING))


def read_column(table: Table, index: int) -> Numbers | Texts:
    """Return a column as numbers, or as text if that is what it holds. A mixture is an error that names the cell."""
    originals = list(table.columns[index])
    plain = (str, int, float) if table.floats == "decimal" else (str, int)
    cells = [str(cell) if type(cell) in plain and not _is_long(cell) else "?" for cell in originals]
    joined = "\n".join([*cells, ""])
    if joined.count("\n") == len(cells) and _ALL_PLAIN.fullmatch(joined):
        return Numbers(_plain_decimals(cells))
    values: dict[int, Number] = {}
    missing, strays = set(), []
    for row in [row for row, cell in enumerate(cells) if not _PLAIN.fullmatch(cell)]:
        cells[row], cell = "0", originals[row]
        if cell is None or (isinstance(cell, str) and cell.strip().casefold() in MISSING_NUMBER):
            missing.add(row)
            continue
        with located(table.cell(row, index)):
            value = read_cell(cell) if isinstance(cell, str) else to_number(cell, table.floats)
        if value is None:
            strays.append(row)
        else:
            values[row] = value
    if not strays:
        with located(f"column {quoted(table.names[index])}"):
            return Numbers(_plain_decimals(cells).patched(values), frozenset(missing))
    # Text is what has letters and does not begin like a number. Anything else was meant as one.
    wordy = sum(_WORD.match(originals[row]) is not None for row in strays)
    numbers = len(cells) - len(missing) - len(strays)
    lettered = all(any(c.isalpha() for c in originals[row]) for row in strays)
    if 2 * wordy > len(strays) + 2 * numbers or (lettered and not numbers and _repeats(originals, strays)):
        return as_texts(table, index)
    raise InputError(
        f"{table.cell(strays[0], index)}: {quoted(originals[strays[0]])} is not a number. Correct the cell, "
        "or name the column in --factor (categories), --labels (row labels) or --exclude."
    )


def read_cell(text: str) -> Number | None:
    """Return the number in a cell (a decimal, a fraction, or a form with square roots), or None if it is text."""
    text = text.strip().replace("−", "-")
    if not (DECIMAL.fullmatch(text) or _EXACT_CELL.fullmatch(text)):
        return None
    try:
        return parse_number(text)
    except LimitError:
        raise
    except InputError:
        return None


def _is_long(cell: object) -> bool:
    return type(cell) is int and cell.bit_length() > 128  # Python will not print every integer.


def _repeats(cells: Sequence[str], rows: Sequence[int]) -> bool:
    """Tell whether the cells look like levels (1st, 2nd, 3rd) and not like measurements (5 kg, 7 kg)."""
    return 2 * len({cells[row] for row in rows}) <= len(rows)


def _plain_decimals(cells: Sequence[str]) -> Column:
    places = [len(cell.partition(".")[2]) for cell in cells]
    most = max(places, default=0)
    widening = [10 ** (most - count) for count in range(most + 1)]
    digits = map(int, "\n".join(cells).replace(".", "").split())
    return Column.of_integers(map(mul, digits, map(widening.__getitem__, places)), 10**most)
