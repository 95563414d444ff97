"""Tables pasted from LaTeX or from a program's output, as Markdown. Every row stays on its line."""

import re
from itertools import pairwise

_NO_CELL = re.compile(
    r"\\begin\{tabular\}(?:\[\w\])?\{(?:[^{}]|\{[^{}]*\})*\}|\\end\{tabular\}|\\\\(?:\[\w+\])?"
    r"|\\(?:hline|toprule|midrule|bottomrule)\b|\\c(?:line|midrule)(?:\(\w+\))?\{[-0-9]*\}"
)
_WIDEST = 1_000  # characters; no program prints wider lines
_STARS = re.compile(r"(?<=[0-9]) (?:\*{1,3}|\.)$|^-+$|^Signif\. codes:.*")


def as_markdown(text: str) -> str:
    r"""Return a LaTeX tabular, or columns that are flush right, as Markdown. Other text stays as it is.

    >>> print(as_markdown("       Sum of Sq   RSS\n- x3        0.11  48.0\n<none>            47.9"))
    |  | Sum of Sq | RSS |
    | - x3 | 0.11 | 48.0 |
    | <none> |  | 47.9 |
    """
    lines = text.splitlines()
    if "&" in text and "\\\\" in text:
        rows = [re.split(r"(?<!\\)&", _NO_CELL.sub("", re.split(r"(?<!\\)%", line)[0])) for line in lines]
    elif "\t" not in text and (aligned := _aligned([_STARS.sub("", line.rstrip()) for line in lines])):
        rows = aligned
    else:
        return text
    cells = ([cell.strip().replace("|", r"\|") for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" if any(row) else "" for row in cells)


def _aligned(lines: list[str]) -> list[list[str]]:
    """Return the cells, if each ends where its heading does. Only their places show which cells are blank."""
    header, *body = [line for line in lines if line] or [""]
    if not body or not max(map(len, body)) <= len(header) <= _WIDEST or any("|" in line for line in body):
        return []
    if len({len(line.split()) for line in (header, *body)}) == 1:  # Spaces alone part these cells.
        return []
    used = {i for line in body for i, character in enumerate(line) if character != " "}
    words = list(re.finditer(r"\S+", header))
    # A heading of several words ends above its cells, or before a gap if it has none.
    free = (word.end() for word in words if word.end() not in used)
    ends = [end for end in free if end - 1 in used or not header[end : end + 2].strip()]
    labels = max((i for i in range(min(used), words[0].start()) if i not in used), default=0)
    spans = list(pairwise([0, *[labels] * (labels > 0), *ends]))
    flush = (line[b - 1 : b].strip() or not line[a:b].strip() for line in body for a, b in spans[1:])
    parted = ("  " not in line[a:b].strip() for line in (header, *body) for a, b in spans)
    if len(spans) < 2 or not all(flush) or not all(parted):
        return []
    return [[line[a:b] for a, b in spans] for line in lines]
