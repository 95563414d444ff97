"""Table files, and tables written inside other files, as a `Table` of cells."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from exactsel.errors import InputError
from exactsel.files.text import read_text
from exactsel.regression.table import Table

_RULE = re.compile(r"[\s|:+=-]*-{2,}[\s|:+=-]*|[\s|:]*\|[\s|:-]*-[\s|:-]*")
_SAMPLE = 20_000  # characters from which the dialect is told


def read_table(path: Path) -> Table:
    """Return the table in a file."""
    return parse_table(read_text(path))


def parse_table(text: str, first_line: int = 1) -> Table:
    """Return the table in `text`: Markdown, or delimited. `first_line` is the text's place in its file."""
    numbered = [(number, row) for number, row in _rows(text, first_line) if any(cell.strip() for cell in row)]
    if not numbered:
        raise InputError("there is no table in it.")
    (_, header), *body = numbered
    for number, row in body:
        if len(row) != len(header):
            raise InputError(f"line {number} has {len(row)} cells, but the header has {len(header)}.")
    columns = list(zip(*(row for _, row in body))) or [()] * len(header)
    lines = [number for number, _ in body]
    return Table([name.strip() for name in header], columns, lambda row: f"line {lines[row]}")


def _rows(text: str, first_line: int) -> list[tuple[int, Sequence[str]]]:
    if text.lstrip().startswith("|"):
        lines = enumerate(text.split("\n"), first_line)
        return [(number, _markdown_cells(line)) for number, line in lines if not _RULE.fullmatch(line)]
    import clevercsv

    dialect = clevercsv.Detector().detect(text[:_SAMPLE])
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=(dialect and dialect.delimiter) or ",")
    return [(first_line + reader.line_num - 1, row) for row in reader]


def _markdown_cells(line: str) -> list[str]:
    inner = line.strip().removeprefix("|").removesuffix("|")
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", inner)]
