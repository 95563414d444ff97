"""Papers and solutions for Word, with native equations, and styles that can be edited."""

from datetime import datetime
from functools import cache
from io import BytesIO
from itertools import count
from typing import Any
from zipfile import ZipFile

from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_TAB_ALIGNMENT
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Inches, Pt, RGBColor

from exactsel.exam.exports.archive import xml_text, zipped
from exactsel.exam.exports.sheets import MARGINS, PAPERS, TEXT_WIDTH, Done, Picture, Sheet, sheets
from exactsel.exam.exports.word_body import body
from exactsel.exam.model import Exam

# Size in points, and space before and after. Names without spaces serve as their own identifiers.
_STYLES = {
    "Normal": (11, 0, 6),
    "Title": (16, 0, 6),
    "Version": (11, 0, 6),
    "NameLine": (11, 18, 12),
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
        style.base_style = None if name == "Normal" else styles["Normal"]
        for inherited in style.element.xpath("w:rPr | w:link | w:pPr/w:pBdr | w:pPr/w:tabs"):
            inherited.getparent().remove(inherited)
        font, layout = style.font, style.paragraph_format
        font.name, font.size, font.bold = "Cambria", Pt(size), name in ("Title", "Heading1")
        font.color.rgb = RGBColor(0, 0, 0)
        layout.space_before, layout.space_after, layout.line_spacing = Pt(before), Pt(after), 1
        if name in ("Version", "Heading1", "Footer"):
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
    numbers = count(1)

    def drawing(picture: Picture) -> str:
        inline = document.part.new_pic_inline(BytesIO(picture.figure.png), Inches(picture.inches))
        inline.docPr.attrib.update({"id": str(next(numbers)), "descr": xml_text(picture.figure.description)})
        return str(inline.xml)

    document.element.body[:0] = list(_xml("w:body", body(sheet, drawing)))
    return _saved(document)


def _xml(tag: str, content: str = "", attributes: str = "") -> Any:
    return parse_xml(f"<{tag} {nsdecls('w', 'm')} {attributes}>{xml_text(content)}</{tag}>")
