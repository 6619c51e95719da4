"""A Word file that is written from top to bottom, in time that grows with its length."""

from __future__ import annotations

from io import BytesIO
from typing import Any

import docx
from docx.enum.section import WD_SECTION
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.shape import CT_Inline
from docx.shared import Emu, Mm, Pt, RGBColor

from teachers_aid.exchange.hypertext import is_right_to_left
from teachers_aid.pictures.image import Image

_A4, _LETTER = (Mm(210), Mm(297)), (Mm(215.9), Mm(279.4))
_LARGEST_PICTURE = Mm(130), Mm(80)
_EMU_PER_PIXEL = 9525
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
        # To append a paragraph takes a search of the whole file; to put it before this one, none.
        self._end: Any = None
        self._images: dict[str, str] = {}
        self._shapes = 0

    def start_sheet(self, footer: str) -> None:
        """On an odd page, so that printing on both sides puts no key on the back of a paper."""
        if self._end is None:
            section = self._document.sections[0]
        else:
            self._drop_end()
            section = self._document.add_section(WD_SECTION.ODD_PAGE)
        section.footer.is_linked_to_previous = False
        line = section.footer.paragraphs[0]
        line.text = f"{footer} · "
        line._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
        self._end = self._document.add_paragraph()

    def paragraph(self, style: str, text: str = "", *, like: str = "", keep: bool = False) -> Any:
        """It runs in the direction of `like`, or of its own text. `keep` ties it to the next."""
        paragraph = self._end.insert_paragraph_before()
        paragraph._p.style = style
        if keep:
            paragraph.paragraph_format.keep_with_next = True
        if is_right_to_left(like or text):
            paragraph._p.pPr.append(OxmlElement("w:bidi"))
        self.add_text(paragraph, text)
        return paragraph

    def add_text(self, paragraph: Any, text: str) -> None:
        if text:
            run = paragraph.add_run(text)
            if is_right_to_left(text):
                run.font.rtl = True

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
        paragraph.add_run()._r.add_drawing(shape)

    def finish(self) -> bytes:
        self._drop_end()
        self._document.save(stream := BytesIO())
        return stream.getvalue()

    def _drop_end(self) -> None:
        self._end._p.getparent().remove(self._end._p)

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
