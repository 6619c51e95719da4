"""What lies on top of a page: links, filled-in forms, typed text and comments."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from teachers_aid.reading.pdf.lines import Line

_MOST_PER_PAGE = 1000
_LONGEST_TEXT = 2**16
_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_BOXES = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_MENUS = (pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)


class Link(NamedTuple):
    words: str
    address: str
    y: float


@dataclass
class Overlay:
    links: list[Link] = field(default_factory=list)
    has_comments: bool = False


def wide_string(getter: Callable[..., int], *arguments: Any) -> str:
    """The result of a pdfium function that fills a buffer with UTF-16."""
    size = getter(*arguments, None, 0)
    if not 2 < size <= _LONGEST_TEXT:
        return ""
    buffer = (ctypes.c_ushort * (size // 2))()
    getter(*arguments, buffer, size)
    return " ".join(bytes(buffer)[:-2].decode("utf-16-le", "ignore").split())


def read_overlay(page: Any, text: Any, lines: list[Line]) -> Overlay:
    """Also puts what was typed on the page, or into its form, among the lines."""
    overlay, entries = Overlay(), []
    for annotation, box in _shown(page):
        kind, typed = pdfium.FPDFAnnot_GetSubtype(annotation), ""
        contents = wide_string(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents")
        if kind == pdfium.FPDF_ANNOT_LINK:
            if address := _address(page.pdf.raw, annotation):
                # Only the middle, since a link's box often touches the lines around it.
                inset = (box.top - box.bottom) / 4
                low, high = box.bottom + inset, box.top - inset
                words = text.get_text_bounded(box.left + 1, low, box.right - 1, high)
                _add_link(overlay.links, Link(" ".join(words.split()), address, low))
        elif kind == pdfium.FPDF_ANNOT_WIDGET:
            typed = _field_value(page.pdf.formenv, annotation)
        elif kind == pdfium.FPDF_ANNOT_FREETEXT:
            typed = contents
        elif contents:
            overlay.has_comments = True
        if typed:
            entries.append((typed, box))
    # From the right, so that a line's start is still as the page has it.
    for typed, box in sorted(entries, key=lambda entry: -entry[1].left):
        _place(typed, box, lines, text)
    return overlay


def _shown(page: Any) -> Iterator[tuple[Any, Any]]:
    for index in range(min(pdfium.FPDFPage_GetAnnotCount(page.raw), _MOST_PER_PAGE)):
        annotation, box = pdfium.FPDFPage_GetAnnot(page.raw, index), pdfium.FS_RECTF()
        try:
            is_shown = not pdfium.FPDFAnnot_GetFlags(annotation) & _UNSEEN
            if is_shown and pdfium.FPDFAnnot_GetRect(annotation, box):
                box.bottom, box.top = sorted((box.bottom, box.top))
                yield annotation, box
        finally:
            pdfium.FPDFPage_CloseAnnot(annotation)


def _address(document: Any, annotation: Any) -> str:
    action = pdfium.FPDFLink_GetAction(pdfium.FPDFAnnot_GetLink(annotation))
    buffer = ctypes.create_string_buffer(4096)
    pdfium.FPDFAction_GetURIPath(document, action, buffer, len(buffer))
    return buffer.value.decode(errors="ignore").strip()


def _add_link(links: list[Link], link: Link) -> None:
    """A link that wraps has a box on each line."""
    if links and links[-1].address == link.address and -3 <= links[-1].y - link.y < 30:
        link = link._replace(words=f"{links.pop().words} {link.words}".strip())
    links.append(link)


def _field_value(form: Any, widget: Any) -> str:
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in _BOXES:
        return "☒" if pdfium.FPDFAnnot_IsChecked(form, widget) else "☐"
    if kind in _MENUS:
        options = range(min(pdfium.FPDFAnnot_GetOptionCount(form, widget), _MOST_PER_PAGE))
        chosen = [n for n in options if pdfium.FPDFAnnot_IsOptionSelected(form, widget, n)]
        labels = [wide_string(pdfium.FPDFAnnot_GetOptionLabel, form, widget, n) for n in chosen]
        if labels:
            return ", ".join(labels)
    elif kind != pdfium.FPDF_FORMFIELD_TEXTFIELD:
        return ""
    if pdfium.FPDFAnnot_GetFormFieldFlags(form, widget) & pdfium.FPDF_FORMFLAG_TEXT_PASSWORD:
        return ""
    return wide_string(pdfium.FPDFAnnot_GetFormFieldValue, form, widget)


def _place(text: str, box: Any, lines: list[Line], source: Any) -> None:
    """In the line that it stands beside, or else under the nearest line above it."""
    beside = [line for line in lines if box.bottom - 2 <= line.y <= box.top - 2]
    if beside:
        line = min(beside, key=lambda line: max(line.left - box.right, box.left - line.right))
        stop = max(box.left, line.left - 1)
        before = source.get_text_bounded(line.left - 1, line.y + 1, stop, line.y + line.size / 2)
        words = line.text.split()
        words.insert(len(before.split()), text)
        line.text, line.cells, line.is_row = " ".join(words), (), False
        return
    above = [index for index, line in enumerate(lines) if line.y > box.top - 2]
    index = min(reversed(above), key=lambda index: lines[index].y, default=-1)
    size = lines[index].size if lines else 10
    lines.insert(index + 1, Line(text, box.left, box.right, box.top - size, size, False))
