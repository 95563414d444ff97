"""Papers and solutions as PDF, set by Typst, which needs no TeX installation."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import typst

from exactsel.errors import InputError, quoted
from exactsel.exam.exports.html import asset
from exactsel.exam.exports.sheets import MARGINS, PAPERS, TEXT_WIDTH, Done, Sheet, paper, solutions
from exactsel.exam.exports.typst_source import picture_path, sheet_source, string
from exactsel.exam.model import Exam


def files(exam: Exam, done: Done) -> dict[str, bytes]:
    pairs = [(paper(exam, version), solutions(exam, version)) for version in exam.versions]
    sources = {sheet.name: sheet_source(sheet) for pair in pairs for sheet in pair}
    made = {}
    with TemporaryDirectory(prefix="exactsel-") as folder:
        compiler = _compiler(folder, set("".join(sources.values())))

        def typeset(label: str, sheets: Sequence[Sheet]) -> bytes:
            for picture in (picture for sheet in sheets for picture in sheet.pictures):
                Path(folder, picture_path(picture)).write_bytes(picture.figure.png)
            settings = f"#set document(title: {string(f'{exam.title}: {label}')}, date: none)\n"
            settings += _page(*PAPERS[exam.paper])
            source = settings + asset("exam.typ") + "".join(sources[sheet.name] for sheet in sheets)
            content = compiler.compile(source.encode(), format="pdf")
            assert isinstance(content, bytes)
            return content

        for pair in pairs:
            made.update({sheet.path("pdf"): typeset(sheet.label, [sheet]) for sheet in pair})
            done()
        made["papers/all-versions.pdf"] = typeset("All versions", [pair[0] for pair in pairs])
        made["solutions/all-solutions.pdf"] = typeset("All solutions", [pair[1] for pair in pairs])
    return made


def _page(width: float, height: float) -> str:
    margins = f"(x: {(width - TEXT_WIDTH) / 2}in, y: {MARGINS}in)"
    return f"#set page(width: {width}in, height: {height}in, margin: {margins})\n"


def _compiler(folder: str, characters: set[str]) -> typst.Compiler:
    """Return a compiler that can show `characters`. If Typst's own fonts do, every machine gives the same bytes."""
    for system_fonts in (False, True):
        compiler = typst.Compiler(root=folder, font_paths=typst.Fonts(include_system_fonts=system_fonts))
        if _can_show(compiler, "".join(sorted(characters))):
            return compiler
    missing = "".join(character for character in sorted(characters) if not _can_show(compiler, character))
    raise InputError(
        f"no font on this computer has {quoted(missing)}, so the PDF would show empty boxes. "
        "Install one that does, such as Noto, or choose the format html or docx."
    )


def _can_show(compiler: typst.Compiler, text: str) -> bool:
    # Typst draws a box for a missing character and says nothing, except under an archival standard.
    try:
        compiler.compile(f"#{string(' '.join(text))}".encode(), format="pdf", pdf_standards="a-2b", timestamp=0)
    except typst.TypstError:
        return False
    return True
