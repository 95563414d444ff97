"""Markdown as text for a terminal. Long lines wrap; nothing is cut off."""

from collections.abc import Iterator
from shutil import get_terminal_size
from textwrap import fill, wrap

from markdown_it.tree import SyntaxTreeNode
from wcwidth import wcswidth

from exactsel.display import Displayed
from exactsel.explain.markup import parser
from exactsel.explain.mathml import to_text

_WIDEST, _NARROWEST_COLUMN = 120, 18
_GLUE = "\ue000"  # stands for a space at which a line must not break


def result_text(result: Displayed) -> str:
    return render(result.summary())


def render(markdown: str, width: int | None = None) -> str:
    """Return `markdown` as plain text, by default as wide as the terminal."""
    width = width or min(get_terminal_size((100, 24)).columns, _WIDEST)
    return "\n\n".join(_blocks(SyntaxTreeNode(parser().parse(markdown)), width)).replace(_GLUE, " ")


def _blocks(parent: SyntaxTreeNode, width: int) -> Iterator[str]:
    for node in parent.children:
        if node.type == "heading":
            title = _inline(node)
            rule = {"h1": "=", "h2": "-"}.get(node.tag)
            yield f"{title}\n{rule * min(wcswidth(title), width)}" if rule else title
        elif node.type == "table":
            yield _table(node, width)
        elif node.type.endswith("_list"):
            yield "\n".join(_item(node, number, width) for number in range(len(node.children)))
        elif node.type == "math_block":
            yield fill(to_text(node.content), width, initial_indent="    ", subsequent_indent="      ")
        elif node.type in ("fence", "code_block"):
            yield "\n".join(f"    {line}" for line in node.content.splitlines())
        else:
            yield fill(_inline(node), width, break_on_hyphens=False, break_long_words=False)


def _item(node: SyntaxTreeNode, number: int, width: int) -> str:
    marker = f"{number + 1}. " if node.type == "ordered_list" else "- "
    return marker + "\n".join(_blocks(node.children[number], width - len(marker))).replace(
        "\n", "\n" + " " * len(marker)
    )


def _inline(node: SyntaxTreeNode) -> str:
    if node.children:
        return "".join(map(_inline, node.children))
    if node.type == "math_inline":
        return to_text(node.content)
    return " " if node.type.endswith("break") else node.content.replace("≈ ", "≈" + _GLUE) if node.token else ""


def _table(node: SyntaxTreeNode, width: int) -> str:
    from tabulate import tabulate

    rows = [row.children for section in node.children for row in section.children]
    aligns = ["right" if "right" in str(cell.attrs.get("style")) else "left" for cell in rows[0]]
    cells = [[_inline(cell) for cell in row] for row in rows]
    widths = [max(wcswidth(row[0].replace(_GLUE, " ")) + 2, *map(wcswidth, row)) for row in zip(*cells)]
    # Only columns of text give way, the widest first.
    text = [i for i, align in enumerate(aligns) if align == "left"]
    while text and sum(widths) + 2 * len(widths) - 2 > width:
        widest = max(text, key=widths.__getitem__)
        if widths[widest] <= _NARROWEST_COLUMN:
            break
        widths[widest] -= 1
    header, *body = (
        ["\n".join(wrap(cell, room, break_on_hyphens=False, break_long_words=False)) for cell, room in zip(row, widths)]
        for row in cells
    )
    return tabulate(body, header, disable_numparse=True, colalign=aligns if body else None)
