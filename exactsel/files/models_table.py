"""A printed table of models as the givens of a problem."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice, permutations

from flint import fmpq

from exactsel.errors import InputError, located, quoted, unknown
from exactsel.exact.field import to_sympy
from exactsel.exact.printing import show
from exactsel.exact.surd import Number
from exactsel.files.model_names import written_models
from exactsel.limits import COLUMNS
from exactsel.regression.design import Choice
from exactsel.regression.listing import Entry, Listing
from exactsel.regression.names import UNNAMED, Model, bare, name_list
from exactsel.regression.problem import Givens
from exactsel.regression.table import Numbers, Table, read_column

HEADINGS = {
    "model": ["model", "subset", "predictors", "variables"],
    "size": ["size", "k", "d", "number of predictors"],
    "rss": ["rss", "sse"],
    "mse": ["mse"],
    "r2": ["r2", "r^2", "R²", "r-squared"],
    "ss_regression": ["ss_regression", "ssreg"],
    "score": ["score"],
}
_WARNINGS = 10

Row = dict[str, Number]  # the cells of one model, by heading


def models_givens(table: Table, choice: Choice, rows: int | None, tss: Number | None, intercept: bool) -> Givens:
    """Return the givens. Each model's RSS is worked out from whichever of its cells allows that."""
    names, listed = _listed(table, choice)
    tss = _total(listed, rows, intercept) if tss is None else tss
    absolute = any(_absolute(model, row, rows, intercept) is not None for model, row in listed.items())
    relative = tss is None and not absolute and any("r2" in row for row in listed.values())
    total = fmpq(1) if relative else tss
    if total is not None:
        listed.setdefault((), {})
    entries = {model: _entry(model, row, rows, total, intercept) for model, row in listed.items()}
    warnings = _impossibilities(entries, names, tss)
    notes = ["The table gives R² and no total sum of squares, so RSS is a share of the total."] * relative
    if names[:1] == (UNNAMED,):
        notes.append("The table gives sizes alone, so its rows are taken to be the search's models.")
    source, response = Listing(entries, possible=not warnings), choice.response or "y"
    return Givens(names, source, response, rows, intercept, None, relative, tuple(notes), tuple(warnings))


def _columns(table: Table) -> dict[str, int]:
    meanings = {bare(written): heading for heading, spellings in HEADINGS.items() for written in spellings}
    columns: dict[str, int] = {}
    for index, name in enumerate(table.names):
        if bare(name) not in meanings:
            raise InputError(f"{unknown('column', name, HEADINGS)} To rename columns, add names = [...].")
        if columns.setdefault(meanings[bare(name)], index) != index:
            raise InputError(f"two columns mean {quoted(meanings[bare(name)])}.")
    if not columns.keys() & {"model", "size"} or not columns.keys() - {"model", "size"}:
        raise InputError("needs a column model or size, and one of rss, mse, r2, ss_regression and score.")
    return columns


def _listed(table: Table, choice: Choice) -> tuple[tuple[str, ...], dict[Model, Row]]:
    """Return the predictors and each model's cells."""
    columns = _columns(table)
    rows: list[Row] = [{} for _ in range(table.rows)]
    for heading in columns.keys() - {"model"}:
        values = read_column(table, columns[heading])
        if not isinstance(values, Numbers):
            raise InputError(f"column {quoted(heading)} holds text, where numbers are needed.")
        for number, value in enumerate(values.column):
            if number not in values.missing:
                rows[number][heading] = value
    if "model" in columns:
        names, models = _named(table, table.columns[columns["model"]], choice)
    else:
        names, models = _sized(table, rows)
    listed: dict[Model, Row] = {}
    for number, (row, alternatives) in enumerate(zip(rows, models)):
        for model in alternatives:
            if row.get("size", len(model)) != len(model):
                raise InputError(
                    f"{table.place(number)}: the size is {row['size']}, but {len(model)} predictors are named."
                )
            if listed.setdefault(model, row) != row:
                raise InputError(f"{table.place(number)}: this model is listed before, with other values.")
    return names, listed


def _sized(table: Table, rows: Sequence[Row]) -> tuple[tuple[str, ...], list[list[Model]]]:
    for number, row in enumerate(rows):
        if row.get("size") not in range(COLUMNS + 1):
            raise InputError(f"{table.place(number)}: a size must be a whole number from 0 to {COLUMNS}.")
    sizes = [int(row["size"]) for row in rows]
    return (UNNAMED,) * max(sizes, default=0), [[tuple(range(size))] for size in sizes]


def _named(table: Table, cells: Sequence[str], choice: Choice) -> tuple[tuple[str, ...], list[list[Model]]]:
    known = [] if choice.predictors is None else name_list(choice.predictors)
    written = [written_models(str(cell), known) for cell in cells]
    met = {bare(name): name for cell in reversed(written) for model in cell for name in model}
    if not known:
        # Numbered names are put in order; others stay in the order in which the table first uses them.
        known = [met[key] for key in dict.fromkeys(bare(n) for cell in written for model in cell for n in model)]
        if all(re.fullmatch("[A-Za-z][0-9]*", name) for name in known):
            known.sort(key=lambda name: (name[0].casefold(), len(name), name))
    positions = {bare(name): i for i, name in enumerate(known)}
    for number, cell in enumerate(written):
        with located(table.place(number)):
            if stray := next((name for model in cell for name in model if bare(name) not in positions), None):
                raise unknown("predictor", stray, known)
    return tuple(known), [[tuple(sorted({positions[bare(n)] for n in model})) for model in cell] for cell in written]


def _absolute(model: Model, row: Row, rows: int | None, intercept: bool) -> Number | None:
    """Return the RSS of a row that gives it without the total."""
    if "rss" not in row and "mse" in row and rows is not None:
        return row["mse"] * (rows - len(model) - intercept)
    return row.get("rss")


def _total(listed: Mapping[Model, Row], rows: int | None, intercept: bool) -> Number | None:
    """Return the total sum of squares if the table holds it exactly."""
    for model, row in sorted(listed.items()):
        rss = _absolute(model, row, rows, intercept)
        if rss is not None and (not model or "ss_regression" in row):
            return rss + row.get("ss_regression", 0)
    return None


def _entry(model: Model, row: Row, rows: int | None, total: Number | None, intercept: bool) -> Entry:
    rss = _absolute(model, row, rows, intercept)
    if rss is None and total is not None:
        if "ss_regression" in row or not model:
            rss = total - row.get("ss_regression", 0)
        elif "r2" in row:
            rss = total * (1 - row["r2"])
    order = row["mse"] if "mse" in row else -row["ss_regression"] if "ss_regression" in row else None
    return Entry(rss, row.get("score"), order)


def _impossibilities(entries: Mapping[Model, Entry], names: Sequence[str], tss: Number | None) -> list[str]:
    known = {model: entry.rss for model, entry in entries.items() if entry.rss is not None}

    def described(model: Model) -> str:
        label = f"size {len(model)}" if UNNAMED in names[:1] else ", ".join(names[i] for i in model) or "none"
        return f"{show(to_sympy(known[model]))} for {label}"

    faults = [f"RSS is negative, {described(model)}" for model, rss in known.items() if rss < 0]
    if tss is not None and known.get((), tss) != tss:
        faults.append(f"tss is {show(to_sympy(tss))}, but RSS is {described(())}")
    masks = {sum(1 << i for i in model): model for model in known}
    rises = (
        (masks[a], masks[b]) for a, b in permutations(masks, 2) if a & b == a and known[masks[a]] < known[masks[b]]
    )
    faults += [f"RSS rises from {described(a)} to {described(b)}" for a, b in islice(rises, _WARNINGS)]
    return [f"No data have these givens: {fault}." for fault in faults]
