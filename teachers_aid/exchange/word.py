"""A Word file that is written from top to bottom, in time that grows with its length."""

from __future__ import annotations

import re
from io import BytesIO
from typing import Any

import docx
from docx.enum.section import WD_SECTION
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.shape import CT_Inline
from docx.shared import Emu, Mm, Pt, RGBColor
from lxml.etree import SubElement

from teachers_aid.exchange.hypertext import is_right_to_left
from teachers_aid.pictures.image import Image

_A4, _LETTER = (Mm(210), Mm(297)), (Mm(215.9), Mm(279.4))
_LARGEST_PICTURE = Mm(130), Mm(80)
_EMU_PER_PIXEL = 9525
_BREAKS = {"\n": "w:br", "\t": "w:tab"}
_BREAK = re.compile(r"([\n\t])")
# Each style's indent, hanging indent and space above, in points.
_STYLES = {
    "Question": (28, 28, 12),
    "Option": (50, 22, 3),
    "Blank": (28, 0, 16),
    "Key": (28, 28, 6),
    "Remark": (28, 0, 1),
    "Source": (28, 28, 6),
}


class WordFile:
    def __init__(self, title: str, language: str) -> None:
        self._document: Any = docx.Document()
        about = self._document.core_properties
        about.title, about.author, about.comments, about.language = title[:255], "", "", language
        section = self._document.sections[0]
        section.page_width, section.page_height = _LETTER if language == "en-us" else _A4
        section.left_margin = section.right_margin = Mm(22)
        self._add_styles(language)
        # The body's last element. python-docx would search the whole file for it, each paragraph.
        self._end = self._document.element.body.sectPr
        self._images: dict[str, str] = {}
        self._shapes = 0

    def start_sheet(self, footer: str) -> None:
        """On an odd page, so that printing on both sides puts no key on the back of a paper."""
        if self._end.getprevious() is None:
            section = self._document.sections[0]
        else:
            section = self._document.add_section(WD_SECTION.ODD_PAGE)
        section.footer.is_linked_to_previous = False
        line = section.footer.paragraphs[0]
        line.text = f"{footer} · "
        line._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))

    def paragraph(self, style: str, text: str = "", *, like: str = "", keep: bool = False) -> Any:
        """It runs in the direction of `like`, or of its own text. `keep` ties it to the next."""
        self._end.addprevious(paragraph := _add(self._end.getparent(), "w:p"))
        layout = _add(paragraph, "w:pPr")
        _add(layout, "w:pStyle").set(qn("w:val"), style)
        if keep:
            _add(layout, "w:keepNext")
        if is_right_to_left(like or text):
            _add(layout, "w:bidi")
        self.add_text(paragraph, text)
        return paragraph

    def add_text(self, paragraph: Any, text: str) -> None:
        if not text:
            return
        run = _add(paragraph, "w:r")
        if is_right_to_left(text):
            _add(_add(run, "w:rPr"), "w:rtl")
        for piece in filter(None, _BREAK.split(text)):
            element = _add(run, _BREAKS.get(piece, "w:t"))
            if piece not in _BREAKS:
                element.text = piece
                element.set(qn("xml:space"), "preserve")

    def add_image(self, paragraph: Any, image: Image, description: str) -> None:
        if image.key not in self._images:
            self._images[image.key] = self._document.part.get_or_add_image(BytesIO(image.data))[0]
        width, height = _LARGEST_PICTURE
        scale = min(_EMU_PER_PIXEL, width / image.width, height / image.height)
        size = Emu(int(image.width * scale)), Emu(int(image.height * scale))
        self._shapes += 1
        name = f"{image.key}.{image.extension}"
        shape = CT_Inline.new_pic_inline(self._shapes, self._images[image.key], name, *size)
        shape.docPr.set("descr", description)
        _add(_add(paragraph, "w:r"), "w:drawing").append(shape)

    def finish(self) -> bytes:
        self._document.save(stream := BytesIO())
        return stream.getvalue()

    def _add_styles(self, language: str) -> None:
        styles = self._document.styles
        styles["Normal"].font.name, styles["Normal"].font.size = "Calibri", Pt(11)
        for spelling in styles.element.iter(qn("w:lang")):
            spelling.set(qn("w:val"), language)
        for name in ("Title", "Subtitle", "Heading 1"):
            styles[name].font.color.rgb = RGBColor(0, 0, 0)
        for name, (indent, hanging, above) in _STYLES.items():
            style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            style.base_style, layout = styles["Normal"], style.paragraph_format
            layout.left_indent, layout.first_line_indent = Pt(indent), Pt(-hanging)
            layout.space_before, layout.space_after, layout.keep_together = Pt(above), Pt(0), True
        for name in ("Remark", "Source"):
            styles[name].font.size = Pt(9.5)
        rule = OxmlElement("w:pBdr")
        rule.append(OxmlElement("w:bottom", {qn("w:val"): "single", qn("w:sz"): "4"}))
        styles["Blank"].element.pPr.find(qn("w:spacing")).addprevious(rule)


def _add(parent: Any, tag: str) -> Any:
    """python-docx's own objects take several times as long."""
    return SubElement(parent, qn(tag))
