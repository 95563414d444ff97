"""Papers and solutions for Word, with native equations, and styles that can be edited."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT, WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Inches, Pt, RGBColor

from exactsel.exam.exports import prose
from exactsel.exam.exports.archive import xml_text, zipped
from exactsel.exam.exports.omml import equations
from exactsel.exam.exports.sheets import (
    MARGINS,
    PAPERS,
    TEXT_WIDTH,
    Choices,
    Done,
    Heading,
    Picture,
    Piece,
    Room,
    Sheet,
    Text,
    sheets,
)
from exactsel.exam.exports.tables import Panel, panels, set_apart
from exactsel.exam.model import Exam

_BLANK = "_" * 28
_INDENT = 0.3  # inches, for each level of a list
# Size in points, and space before and after. Names without spaces serve as their own identifiers.
_STYLES = {
    "Normal": (11, 0, 6),
    "Title": (16, 0, 6),
    "Heading1": (12, 16, 6),
    "Footer": (9, 0, 0),
    "Cell": (10, 1, 1),
    "Option": (11, 0, 3),
    "Gap": (7, 0, 0),
}


def files(exam: Exam, done: Done) -> dict[str, bytes]:
    return {sheet.path("docx"): _document(sheet, exam.paper) for sheet in sheets(exam, done)}


@cache
def _template(paper: str) -> bytes:
    """Return an empty document with the page and the styles set, and without the library's own metadata."""
    document: Any = Document()
    page = document.sections[0]
    page.page_width, page.page_height = map(Inches, PAPERS[paper])
    page.left_margin = page.right_margin = Inches((PAPERS[paper][0] - TEXT_WIDTH) / 2)
    page.top_margin = page.bottom_margin = Inches(MARGINS)
    styles = {style.style_id: style for style in document.styles}
    for name, style in styles.items():
        if name not in _STYLES and not style.element.default:
            style.delete()
    for name, (size, before, after) in _STYLES.items():
        style = styles.get(name) or document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        for inherited in style.element.xpath("w:rPr | w:link | w:pPr/w:pBdr | w:pPr/w:tabs"):
            inherited.getparent().remove(inherited)
        font, layout = style.font, style.paragraph_format
        font.name, font.size, font.bold = "Cambria", Pt(size), name in ("Title", "Heading1")
        font.color.rgb = RGBColor(0, 0, 0)
        layout.space_before, layout.space_after, layout.line_spacing = Pt(before), Pt(after), 1
        if name in ("Heading1", "Footer"):
            layout.tab_stops.add_tab_stop(Inches(TEXT_WIDTH), WD_TAB_ALIGNMENT.RIGHT)
    for owner in (document.part, document.part.package):
        for key, link in list(owner.rels.items()):
            if link.reltype.endswith(("thumbnail", "stylesWithEffects", "numbering")):
                del owner.rels[key]
    for mode in document.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        mode.set(mode.tag.replace("compatSetting", "val"), "15")
    about = document.core_properties
    about.author = about.comments = ""
    about.created = about.modified = datetime(1980, 1, 1)
    return _saved(document)


def _saved(document: Any) -> bytes:
    content = BytesIO()
    document.save(content)
    with ZipFile(content) as dated:
        return zipped({name: dated.read(name) for name in dated.namelist()})


def _document(sheet: Sheet, paper: str) -> bytes:
    document: Any = Document(BytesIO(_template(paper)))
    title = xml_text(sheet.title)
    document.core_properties.title = f"{title[:200]}: {sheet.label}"  # A property holds 255 characters.
    footer = document.sections[0].footer.paragraphs[0]
    footer.add_run(f"{sheet.label}\tPage ")
    footer._p.append(_xml("w:fldSimple", "<w:r><w:t>1</w:t></w:r>", 'w:instr="PAGE"'))
    _paragraph(document, "Title").add_run(title)
    label = document.add_paragraph()
    label.paragraph_format.tab_stops.add_tab_stop(Inches(TEXT_WIDTH), WD_TAB_ALIGNMENT.RIGHT)
    label.add_run(sheet.label).bold = True
    label.add_run(f"\t{sheet.note}")
    if sheet.name_line:
        document.add_paragraph(f"Name: {'_' * 45}   Student ID: {'_' * 18}").paragraph_format.space_before = Pt(18)
    for piece in sheet.pieces:
        _piece(document, piece)
    return _saved(document)


def _piece(document: Any, piece: Piece) -> None:
    match piece:
        case Heading(text, note):
            heading = _paragraph(document, "Heading1")
            heading.add_run(text)
            heading.add_run(f"\t{note}").bold = False
        case Text(markdown, leads):
            _blocks(document, prose.parse_text(markdown), leads)
        case Picture(figure):
            paragraph = _paragraph(document, leads=True)
            paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
            shape = paragraph.add_run().add_picture(BytesIO(figure.png), width=Inches(piece.inches))
            shape._inline.docPr.set("descr", xml_text(figure.description))
        case Choices(options, boxes):
            for i, (label, text) in enumerate(options, 1):
                paragraph = _paragraph(document, "Option", leads=i < len(options))
                _hang(paragraph, "☐ " * boxes + label, 0.6 + 0.2 * boxes, 0.4 + 0.2 * boxes)
                _line(paragraph, prose.parse_line(text))
        case Room(inches, answer_line):
            paragraph = document.add_paragraph(f"Answer: {_BLANK}" * answer_line)
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            if answer_line:
                paragraph.paragraph_format.space_before = Inches(inches - 0.2)
            else:
                paragraph.paragraph_format.line_spacing = Inches(inches - 0.2)  # Unlike spacing, no page break eats it.


def _blocks(document: Any, blocks: Sequence[prose.Block], leads: bool, depth: int = 0, marker: str = "") -> None:
    for block, sticks in prose.with_leads(blocks, leads):
        if marker or isinstance(block, prose.Paragraph | prose.Verbatim | prose.Display):
            paragraph = _paragraph(document, leads=sticks)
            if depth:
                _hang(paragraph, marker, _INDENT * (depth + 0.5), _INDENT * bool(marker))
            marker = ""
        match block:
            case prose.Paragraph(line):
                _line(paragraph, line)
            case prose.Display(latex):
                for i, content in enumerate(equations(latex)):
                    paragraph = _paragraph(document, leads=leads) if i else paragraph
                    paragraph._p.append(_xml("m:oMathPara", f"<m:oMath>{content}</m:oMath>"))
            case prose.Verbatim(text):
                _line(paragraph, (prose.Span("code", text),))
            case prose.Items(first, items):
                for i, item in enumerate(items, first or 0):
                    _blocks(document, item, leads, depth + 1, "•" if first is None else f"{i}.")
            case prose.Table():
                for panel in panels(block):
                    _panel(document, panel, leads)


def _panel(document: Any, panel: Panel, leads: bool) -> None:
    table = document.add_table(len(panel.table.rows), len(panel.shares))
    table.alignment = WD_TABLE_ALIGNMENT.CENTER
    rules = "".join(f'<w:{side} w:val="single" w:sz="8"/>' for side in ("top", "bottom"))
    table._tbl.tblPr.xpath("w:tblLook")[0].addprevious(_xml("w:tblBorders", rules))
    slack = min(1.3, 1 / sum(panel.shares))  # for a wider font, where Cambria is missing
    widths = [Inches(TEXT_WIDTH * share * slack) for share in panel.shares]
    for column, width in zip(table.columns, widths):
        column.width = width
    for i, (row, lines) in enumerate(zip(table.rows, panel.table.rows)):
        row._tr.get_or_add_trPr().extend(_xml(flag) for flag in ["w:cantSplit", *["w:tblHeader"] * (i == 0)])
        for cell, line, width, side, apart in zip(row.cells, lines, widths, panel.table.align, set_apart(panel.table)):
            cell.width = width
            if i == 0:
                cell._tc.tcPr.append(_xml("w:tcBorders", '<w:bottom w:val="single" w:sz="4"/>'))
            cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.CENTER
            paragraph = _styled(cell.paragraphs[0], "Cell", leads=i == 0 or not panel.long)
            paragraph.alignment = getattr(WD_ALIGN_PARAGRAPH, side.upper())
            if apart:
                paragraph.paragraph_format.left_indent = Pt(15)
            _line(paragraph, line)
    _paragraph(document, "Gap", leads)  # Word would join two tables that touch.


def _paragraph(document: Any, style: str = "", leads: bool = False) -> Any:
    return _styled(document.add_paragraph(), style, leads)


def _styled(paragraph: Any, style: str, leads: bool) -> Any:
    if style:
        paragraph._p.style = style  # by identifier: looking a style up by name takes most of the time
    if leads:
        paragraph.paragraph_format.keep_with_next = True
    return paragraph


def _hang(paragraph: Any, marker: str, indent: float, overhang: float) -> None:
    layout = paragraph.paragraph_format
    layout.left_indent, layout.first_line_indent = Inches(indent), Inches(-overhang)
    if marker:
        paragraph.add_run(marker + "\t")


def _line(paragraph: Any, line: prose.Line) -> None:
    for span in line:
        if span.kind == "math":
            for i, content in enumerate(equations(span.text)):
                if i:
                    paragraph.add_run(" ")
                paragraph._p.append(_xml("m:oMath", content))
            continue
        run = paragraph.add_run("\n" if span.kind == "break" else xml_text(span.text))
        if span.bold or span.italic:
            run.bold, run.italic = span.bold, span.italic
        if span.kind == "code":
            run.font.name = "Consolas"
    if len(line) == 1 and line[0].kind == "math":
        paragraph.add_run("\u200b")  # Word centres an equation that stands alone, whatever the paragraph says.


def _xml(tag: str, content: str = "", attributes: str = "") -> Any:
    return parse_xml(f"<{tag} {nsdecls('w', 'm')} {attributes}>{xml_text(content)}</{tag}>")
