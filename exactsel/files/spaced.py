"""Tables whose cells are parted by spaces, as R prints them and as they come out of a PDF."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile

from exactsel.regression.notation import is_number

_QUOTED = r'"(?:[^"\\]|\\.|"")*+"'
_WORD = re.compile(rf"{_QUOTED}(?![^ \t])|[^ \t\f]+")
_PHRASE = re.compile(rf"{_QUOTED}(?![^ \t])|[^ \t\f]+(?: [^ \t\f]+)*")

Splitter = Callable[[str], list[str]]


def splitter(head: Sequence[str]) -> Splitter:
    """Return the way of splitting a line under which most of the first lines have the same number of cells.

    >>> splitter(["unit price  y", "7  4", "1 200  5", "8  3"])("1 200  5")
    ['1 200', '5']
    """
    plain = min(_words, _phrases, key=partial(_ragged, head))
    # One line is allowed for: the header is a cell short where R has printed row labels.
    if _ragged(head, plain) <= 1:
        return plain
    tails = Counter(len(words) - _leading_text(words) for words in map(_words, head[-30:]))
    labelled = partial(_labelled, max(tails, key=lambda tail: tails[tail] * (tail > 0)))
    return labelled if _ragged(head, labelled) + 1 < _ragged(head, plain) else plain


def unquoted(cell: str) -> str:
    return re.sub(r'["\\]"', '"', cell[1:-1]) if cell[:1] == '"' and re.fullmatch(_QUOTED, cell) else cell


def _words(line: str) -> list[str]:
    return line.split() if line.isascii() and '"' not in line else list(map(unquoted, _WORD.findall(line)))


def _phrases(line: str) -> list[str]:
    """Only two or more spaces part cells."""
    return list(map(unquoted, _PHRASE.findall(line)))


def _leading_text(words: list[str]) -> int:
    return sum(1 for _ in takewhile(lambda word: not is_number(word), words))


def _labelled(tail: int, line: str) -> list[str]:
    """A label of several words, then `tail` cells. A number joins the label only if a wider gap follows: Fiat 128."""
    words = _words(line)
    label, cells = words[: max(len(words) - tail, 0)], words[-tail:]
    if len(label) < 2 or '"' in line or is_number(label[0]) or not any(map(is_number, cells)):
        return words
    text = " ".join(label)
    return [text, *cells] if not any(map(is_number, label)) or _phrases(line)[0] == text else words


def _ragged(head: Sequence[str], cells: Splitter) -> int:
    """Count the lines that are unlike the rest."""
    widths = [len(cells(line)) for line in head]
    usual = Counter(width for width in widths if width > 1).most_common(1)
    return len(widths) - (usual[0][1] if usual else 0)
