"""How each character of a PDF looks, for a paper that shows its keys in no other way."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from teachers_aid.chat import Attachment
from teachers_aid.reading import spans
from teachers_aid.reading.pdf.fonts import Fonts
from teachers_aid.reading.pdf.objects import PATH, Box, drawn_on, fill_of, painting
from teachers_aid.reading.pdf.pages import opened
from teachers_aid.reading.visibility import is_coloured

# In points.
_HIGHEST_LINE, _THICKEST_RULE = 30, 2
_MOST_MARKS = 300
_ANNOTATIONS = {
    pdfium.FPDF_ANNOT_HIGHLIGHT: spans.HIGHLIGHTED,
    pdfium.FPDF_ANNOT_UNDERLINE: spans.UNDERLINED,
}


def looks_by_page(file: Attachment) -> dict[int, tuple[str, list[int]]]:
    """Each page's characters less white space, and the Span.format of each."""
    found = {}
    with opened(file) as document:
        for index in range(len(document)):
            with closing(document[index]) as page, closing(page.get_textpage()) as text:
                characters = list(_characters(text, list(_marks(page))[:_MOST_MARKS]))
            found[index + 1] = "".join(c for c, _ in characters), [look for _, look in characters]
    return found


def _marks(page: Any) -> Iterator[tuple[Box, int]]:
    for item in drawn_on(page):
        box = item.box
        if item.kind != PATH or box.height > _HIGHEST_LINE:
            continue
        if box.height <= _THICKEST_RULE:
            yield box._replace(top=box.top + 7), spans.UNDERLINED
        elif painting(item)[0] and is_coloured(fill_of(item)[0]):
            yield box, spans.HIGHLIGHTED
    for index in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
        annotation, area = pdfium.FPDFPage_GetAnnot(page.raw, index), pdfium.FS_RECTF()
        look = _ANNOTATIONS.get(pdfium.FPDFAnnot_GetSubtype(annotation))
        pdfium.FPDFAnnot_GetRect(annotation, area)
        pdfium.FPDFPage_CloseAnnot(annotation)
        if look:
            yield Box(area.left, area.bottom, area.right, area.top), look


def _characters(text: Any, marks: list[tuple[Box, int]]) -> Iterator[tuple[str, int]]:
    fonts, paint = Fonts(text.raw), [ctypes.c_uint() for _ in range(4)]
    for index in range(text.count_chars()):
        character = chr(min(pdfium.FPDFText_GetUnicode(text.raw, index), 0x10FFFF))
        if character.isspace():
            continue
        look = spans.BOLD * fonts.look_at(index).is_bold
        if pdfium.FPDFText_GetFillColor(text.raw, index, *paint):
            look |= spans.COLOURED * is_coloured((paint[0].value, paint[1].value, paint[2].value))
        left, bottom, right, top = text.get_charbox(index) if marks else (0, 0, 0, 0)
        for box, mark in marks:
            look |= mark * box.has((left + right) / 2, (bottom + top) / 2)
        yield character, look
