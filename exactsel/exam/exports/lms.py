"""What Moodle and Canvas share: HTML for MathJax, and XML."""

import re
from collections.abc import Iterable
from copy import copy
from functools import cache, lru_cache
from html import escape
from xml.etree.ElementTree import Element, tostring

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML

from exactsel.exam.exports.archive import xml_text
from exactsel.exam.exports.prose import tokens_of
from exactsel.exam.exports.sheets import Picture, answer
from exactsel.exam.model import Part
from exactsel.explain.markup import parser

# In text, these would start a formula, a cloze gap, Moodle's answer box or a link to a file. None is recognised
# across a tag.
_ACTIVE = re.compile(r"[\\$]|\{(?=[0-9#:])|(?<=_)_|(?<=@)@")
_CELL = "padding:2px 10px;border:1px solid #aaa"  # Neither site styles a plain table, and both keep inline styles.


def _text(text: str) -> str:
    return _ACTIVE.sub(r'<span class="nolink">\g<0></span>', escape(text, quote=False))


def _formula(latex: str) -> str:
    spelled = re.sub(r"(\\text\w*\{[^}]*\})|<", lambda found: found[1] or r"\lt ", " ".join(latex.split()))
    return escape(spelled, quote=False)


@cache
def _writer() -> MarkdownIt:
    writer = copy(parser())
    writer.renderer = RendererHTML(writer)
    rules = {
        "text": lambda token: _text(token.content),
        "code_inline": lambda token: f"<code>{_text(token.content)}</code>",
        "fence": lambda token: f"<pre>{_text(token.content)}</pre>\n",
        "math_inline": lambda token: rf"\({_formula(token.content)}\)",
        "math_block": lambda token: f"<p>$${_formula(token.content)}$$</p>\n",
        "table_open": lambda token: '<table style="border-collapse:collapse;margin:1em 0">\n',
        "th_open": lambda token: f'<th scope="col" style="{_CELL};{token.attrs.get("style", "")}">',
        "td_open": lambda token: f'<td style="{_CELL};{token.attrs.get("style", "")}">',
    }
    for kind, rule in {**rules, "code_block": rules["fence"]}.items():
        writer.add_render_rule(kind, lambda _, tokens, i, *__, rule=rule: rule(tokens[i]))
    return writer


def rich(markdown: str) -> str:
    """Return `markdown` as HTML whose formulas are left for the site's MathJax."""
    return str(_writer().renderer.render(tokens_of(markdown), _writer().options, {}))


@lru_cache(maxsize=16384)
def rich_line(markdown: str) -> str:
    r"""Return one line as `rich` does, with no paragraph around it.

    >>> print(rich_line(r"$k < 4$ & \$5"))
    \(k \lt  4\) &amp; <span class="nolink">$</span>5
    """
    return str(_writer().renderInline(markdown.replace("\n", " ")))


def worked(part: Part) -> str:
    """Return the answer and its solution. It names no letter, since Canvas and cloze gaps show none."""
    return rich(answer(part, lettered=False)) + rich(part.solution)


def image(picture: Picture, source: str) -> str:
    alternative, width = escape(picture.figure.description), round(picture.inches * 96)
    return f'<p><img src="{source}" alt="{alternative}" width="{width}" style="max-width:100%"></p>\n'


def element(tag: str, content: str | Iterable[Element] = (), **attributes: str) -> Element:
    """Return an XML element that holds text or other elements."""
    made = Element(tag, {key.rstrip("_"): xml_text(value) for key, value in attributes.items()})
    if isinstance(content, str):
        made.text = xml_text(content)
    else:
        made.extend(list(content))
    return made


def xml_file(root: Element) -> bytes:
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'.encode()
