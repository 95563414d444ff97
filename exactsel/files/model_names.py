"""Models as books write them in a table's cell."""

import re
from collections.abc import Sequence

from exactsel.regression.names import means_empty, name_list, undecorated

_JOINED = re.compile(r"(?:[A-Za-z][0-9]+){2,}")


def written_models(cell: str, known: Sequence[str] = ()) -> list[list[str]]:
    r"""Return the predictors of each model in a cell. "or" separates models; a comma, + or "and" their predictors.

    >>> written_models(r"\(x_1,x_3\) or \(x_2,x_3\)"), written_models("Empty"), written_models("y ~ age + dose")
    ([['x1', 'x3'], ['x2', 'x3']], [[]], [['age', 'dose']])
    """
    if cell.strip() in known:
        return [[cell.strip()]]
    return [_predictors(part, known) for part in re.split(r"\s+or\s+", cell)]


def _predictors(text: str, known: Sequence[str]) -> list[str]:
    names = []
    for piece in name_list(text.rpartition("~")[2], known):
        if piece in known:
            names.append(piece)
            continue
        for part in re.split(r"[+;&]|\band\b", piece):
            name = part.strip() if part.strip() in known else undecorated(part)
            if name.count("(") != name.count(")") or re.fullmatch(r"\([^()]*\)", name):
                name = name.strip("()")
            if name not in known and _JOINED.fullmatch(name.replace(" ", "")):
                names += re.findall("[A-Za-z][0-9]+", name)
            elif name in known or not means_empty(name):
                names.append(name)
    return names
