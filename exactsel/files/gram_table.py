"""A square table of cross-products or correlations as the givens of a problem."""

from dataclasses import replace
from itertools import combinations

from exactsel.errors import InputError, located, quoted
from exactsel.exact.field import to_sympy
from exactsel.exact.printing import show
from exactsel.exact.surd import Number
from exactsel.exact.syntax import find_name
from exactsel.regression.design import Choice
from exactsel.regression.gram import Gram
from exactsel.regression.names import name_list
from exactsel.regression.problem import Givens
from exactsel.regression.table import Numbers, Table, read_column
from exactsel.regression.tableau import RESPONSE, Tableau

ONES = "1"


def gram_givens(table: Table, choice: Choice, rows: int | None, intercept: bool, scale: Number) -> Givens:
    """Return the givens. A column named 1 holds the sums; without one, the entries are taken as centred."""
    names, entries = _square(table, scale)
    response = find_name(choice.response or "y", names, "response")
    ones = [names.index(ONES)] if ONES in names else []
    excluded = [find_name(name, names) for name in name_list(choice.exclude, names)]
    listed = names if choice.predictors is None else name_list(choice.predictors, names)
    wanted = dict.fromkeys(find_name(name, names) for name in listed)
    order = [i for i in wanted if i not in [*ones, response, *excluded]] + [response]
    if ones:
        rows = _rows(entries[ones[0]][ones[0]], rows)
    relative = not ones and all(entries[i][i] == 1 for i in range(len(names)))
    block = [[entries[i][j] for j in ones + order] for i in ones + order]
    gram = Gram.centring(block) if ones and intercept else Gram([row[len(ones) :] for row in block[len(ones) :]])
    notes = []
    if relative:
        notes.append("The givens are correlations: RSS is a share of the total, and coefficients are standardised.")
    elif intercept and not ones:
        notes.append("The cross-products are taken as centred, since no column is named 1.")
    warnings = _impossibilities(block, [names[i] for i in ones + order])
    predictors = tuple(names[i] for i in order[:-1])
    source = replace(gram, possible=not warnings)
    return Givens(predictors, source, names[response], rows, intercept, None, relative, tuple(notes), tuple(warnings))


def _rows(count: Number, rows: int | None) -> int:
    if count != int(count) or count < 1 or rows not in (None, count):
        raise InputError(f"the entry of 1 with itself is {count}, but it must be the number of rows.")
    return int(count)


def _square(table: Table, scale: Number) -> tuple[list[str], list[list[Number]]]:
    """Return the names and the symmetric matrix. Rows may have labels, and one triangle may be blank."""
    labelled = len(table.names) == table.rows + 1
    names = list(table.names[labelled:])
    if len(names) != table.rows or len(set(names)) < len(names):
        raise InputError(
            f"needs a row for each of its {len(names)} columns, each with its own name; it has {table.rows}."
        )
    for row, label in enumerate(table.columns[0] if labelled else ()):
        with located(table.place(row)):
            if find_name(str(label).strip(), names) != row:
                raise InputError("the rows must stand in the order of the columns.")
    entries: list[list[Number]] = []
    for index in range(labelled, len(table.names)):
        values = read_column(table, index)
        if not isinstance(values, Numbers):
            raise InputError(f"column {quoted(table.names[index])} holds text, where numbers are needed.")
        entries.append([None if row in values.missing else value * scale for row, value in enumerate(values.column)])
    for i, name in enumerate(names):
        for j in range(i + 1):
            given = [value for value in (entries[i][j], entries[j][i]) if value is not None]
            if not given or given[0] != given[-1]:
                fault = " and ".join(show(to_sympy(value)) for value in given) or "missing"
                raise InputError(f"the two entries of {quoted(name)} with {quoted(names[j])} are {fault}.")
            entries[i][j] = entries[j][i] = given[0]
    return names, entries


def _impossibilities(entries: list[list[Number]], names: list[str]) -> list[str]:
    """Return a warning that names some columns whose block is not positive semidefinite, if there are any."""
    columns = list(range(len(names)))
    if _semidefinite(entries, columns):
        return []
    for column in list(columns):
        if len(columns) > 1 and not _semidefinite(entries, [i for i in columns if i != column]):
            columns.remove(column)
    pairs = list(combinations(columns, 2)) or [(columns[0], columns[0])]
    cells = "; ".join(f"{names[i]} with {names[j]}: {show(to_sympy(entries[i][j]))}" for i, j in pairs[:10])
    involved = ", ".join(names[i] for i in columns)
    return [f"No data have these givens: the entries of {involved} are not positive semidefinite ({cells})."]


def _semidefinite(entries: list[list[Number]], columns: list[int]) -> bool:
    tableau = Tableau.start([[entries[i][j] for j in columns] for i in columns])
    for column in tableau.held:
        pivot = tableau.entry(column, column)
        if pivot < 0 or (not pivot and any(tableau.entry(column, other) for other in tableau.held)):
            return False
        if pivot and column != RESPONSE:
            tableau = tableau.move([column], keep=[other for other in tableau.held if other > column])
    return True
