"""Lists, dictionaries, SymPy matrices, NumPy arrays and pandas frames as a `Table`, importing none of them."""

from collections.abc import Mapping, Sequence
from typing import Any

from exactsel.errors import InputError, one_of, quoted
from exactsel.regression.table import Table


def table_of(X: Any, y: Any, names: Sequence[str] | None, response: str | None, floats: str) -> tuple[Table, str]:
    """Return the predictors and the response as one table, and the response's name.

    `y` holds the values, or names a column of `X`, or is None for the column named `response` or y.
    """
    given, columns = _columns(X)
    if names is not None and (isinstance(names, str) or len(names) != len(columns)):
        raise InputError(f"names must be a list with one name for each of the {len(columns)} columns of X.")
    titles = [str(name) for name in (given if names is None else names)]
    if y is None or isinstance(y, str):
        response = y or response or "y"
    else:
        if hasattr(X, "columns") and hasattr(y, "iloc") and not X.index.equals(y.index):
            raise InputError("X and y have different pandas indexes. Align them, or pass y.to_numpy().")
        name = getattr(y, "name", None)
        response = response or (name if isinstance(name, str) else "y")
        if response in titles:
            raise InputError(f"X already has a column {quoted(response)}. Drop it, or pass its name as y.")
        titles.append(response)
        columns.append(_vector(y, "y"))
    for title, column in zip(titles, columns):
        if len(column) != len(columns[0]):
            raise InputError(f"{quoted(title)} has {len(column)} rows, but {quoted(titles[0])} has {len(columns[0])}.")
    return Table(titles, columns, floats=one_of("floats", floats, ["decimal", "binary"])), response


def _columns(X: Any) -> tuple[list[Any], list[list[Any]]]:
    if isinstance(X, Mapping) or hasattr(X, "columns"):
        named = list(X.items()) if hasattr(X, "items") else [(name, X[name]) for name in X.columns]
        titles = [name for name, _ in named]
        columns = [_vector(values, name) for name, values in named]
        numbered = titles == list(range(len(titles)))
    else:
        rows = _listed(X, "X")
        if hasattr(X, "iloc"):
            return [X.name or "x1"], [rows]
        if not any(map(_is_row, rows)):
            return ["x1"], [rows]
        for number, row in enumerate(rows):
            if not _is_row(row) or len(row) != len(rows[0]):
                raise InputError(f"row {number + 1} of X is not as long as row 1.")
        columns, numbered = [_vector(column, "X") for column in zip(*rows)], True
    return [f"x{i + 1}" for i in range(len(columns))] if numbered else titles, columns


def _is_row(value: Any) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str)


def _listed(values: Any, name: str) -> list[Any]:
    if isinstance(values, (str, set, Mapping)) or not (hasattr(values, "__iter__") or _is_row(values)):
        raise InputError(f"{name} must be a list or an array, not {quoted(values)}. To read a file, use load().")
    if hasattr(values, "iloc") and values.ndim == 1:
        cells = _listed(values.to_numpy(), name)
        return [None if absent else cell for cell, absent in zip(cells, values.isna())]
    if hasattr(values, "iloc"):
        values = values.to_numpy()
    # `tolist` would widen the float32 0.1 to 0.10000000149.
    narrow = str(getattr(values, "dtype", "")) in ("float16", "float32", "float128")
    return list(values.tolist() if hasattr(values, "tolist") and not narrow else values)


def _vector(values: Any, name: str) -> list[Any]:
    cells = _listed(values, name)
    if cells and _is_row(cells[0]):
        if any(not _is_row(cell) or len(cell) != 1 for cell in cells):
            raise InputError(f"{name} must be a single column.")
        cells = [cell[0] for cell in cells]
    return [None if cell != cell else cell for cell in cells]  # NaN is missing.


def categorical(X: Any) -> list[str]:
    """Return the names of a pandas frame's categorical columns, which are factors even if their levels are numbers."""
    kinds = X.dtypes.items() if hasattr(X, "iloc") and X.ndim == 2 else ()
    return [str(name) for name, kind in kinds if str(kind) == "category"]
