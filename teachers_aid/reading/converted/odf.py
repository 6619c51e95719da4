"""OpenDocument text and slides.

anydoc converts them, from a copy without hidden text or comments and with marks for raised
text, pictures and slides.
"""

from __future__ import annotations

import re
from functools import cached_property
from io import BytesIO
from zipfile import ZipFile

from lxml import etree

from teachers_aid.chat import Attachment
from teachers_aid.reading import visibility
from teachers_aid.reading.archive import Archive
from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.converted import marks
from teachers_aid.reading.converted.anydoc_html import convert
from teachers_aid.reading.converted.odf_headings import number_headings
from teachers_aid.reading.converted.slides import add_slides
from teachers_aid.reading.document import Document
from teachers_aid.reading.elements import Element, local_name
from teachers_aid.reading.html import add_html
from teachers_aid.reading.opendocument import (
    attributes,
    description,
    plain_text,
    rise,
    style_properties,
)
from teachers_aid.reading.visibility import colour_of
from teachers_aid.text import escaping

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_DRAW = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_SVG = "{urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0}"
_UNSEEN = ("annotation", "tracked-changes", "hidden-text", "page-thumbnail")
_MARGINS = [
    f"{{*}}{part}{page}" for part in ("header", "footer") for page in ("", "-first", "-left")
]
_INHERITED = ("display", "text-position", "color", "font-size", "background-color")
_REMOVE = "remove"


def read_odt(file: Attachment) -> Document:
    package = _Package(file)
    number_headings(package.content, package.shared)
    builder = DocumentBuilder(file.name)
    add_html(builder, convert(file.name, package.cleaned(), "odt"))
    builder.notices += package.notices
    for text in package.margins():
        builder.add(escaping.paragraph(text), "margin")
    return builder.build()


def read_odp(file: Attachment) -> Document:
    package = _Package(file)
    builder = DocumentBuilder(file.name, "slides")
    hidden = set()
    for number, page in enumerate(list(package.content.iter(f"{_DRAW}page")), 1):
        if package.style_of(page).get("visibility") == "hidden":
            hidden.add(number)
        # anydoc does not say where a slide ends, so each is followed by one that does.
        page.addnext(divider := etree.Element(f"{_DRAW}page"))
        _add_text_box(etree.SubElement(divider, f"{_DRAW}frame"), marks.SLIDE)
    html = convert(file.name, package.cleaned(), "odp")
    # anydoc gives the speaker's notes as a quotation.
    html = html.replace("<blockquote>", '<aside class="notes">').replace(
        "</blockquote>", "</aside>"
    )
    add_slides(builder, html.split(f"<p>{marks.SLIDE}</p>")[:-1], hidden)
    builder.notices += package.notices
    return builder.build()


class _Package:
    def __init__(self, file: Attachment) -> None:
        self.archive = Archive(file)
        self.content = self.archive.tree("content.xml")
        has_styles = "styles.xml" in self.archive
        self.shared = self.archive.tree("styles.xml") if has_styles else etree.Element("styles")
        self._charts_read: set[str] = set()
        self.notices: list[str] = []
        self.styles: dict[str, dict[str, str]] = {}
        for style in (*self.shared.iter("{*}style"), *self.content.iter("{*}style")):
            own = style_properties(style)
            inherited = self.styles.get(own.get("parent-style-name", ""), {})
            shown = {key: inherited[key] for key in _INHERITED if key in inherited}
            self.styles[own.get("name", "")] = shown | own

    def style_of(self, element: Element) -> dict[str, str]:
        return self.styles.get(attributes(element).get("style-name", ""), {})

    def margins(self) -> list[str]:
        shown = (m for m in self.shared.iter(*_MARGINS) if attributes(m).get("display") != "false")
        paragraphs = [paragraph for margin in shown for paragraph in margin.iter(f"{_TEXT}p")]
        for paragraph in paragraphs:
            etree.strip_elements(paragraph, "{*}page-number", "{*}page-count", with_tail=False)
        return list(dict.fromkeys(plain_text(paragraph, self.styles) for paragraph in paragraphs))

    def cleaned(self) -> bytes:
        body = next(self.content.iter("{*}body"))
        self._remove_unseen_text(body)
        for element in list(body.iter(etree.Element)):
            self._clean(element)
        etree.strip_elements(body, _REMOVE, with_tail=False)
        packed = BytesIO()
        with ZipFile(packed, "w") as copy:
            copy.writestr("content.xml", etree.tostring(self.content))
            for path, data in self.archive.contents(".xml", "mimetype"):
                if path != "content.xml":
                    copy.writestr(path, data)
        return packed.getvalue()

    def _remove_unseen_text(self, body: Element) -> None:
        for element in body.iter(f"{_TEXT}p", f"{_TEXT}h", f"{_TEXT}span"):
            if any(key in self.style_of(element) for key in ("color", "font-size")) and self._hides(
                element
            ):
                if (element.text or "").strip() or any((c.tail or "").strip() for c in element):
                    self.notices.append(visibility.NOTICE)
                element.text = " "
                for child in element:
                    child.tail = " "

    def _hides(self, element: Element) -> bool:
        style = self.style_of(element)
        size = re.fullmatch(r"(\d{1,4}(?:\.\d+)?)pt", style.get("font-size", ""))
        if size and float(size[1]) < visibility.SMALLEST_POINTS:
            return True
        if style.get("use-window-font-color") == "true":
            return False
        ink = colour_of(style.get("color"))
        for holder in (element, *element.iterancestors()) if ink else ():
            if (
                shade := self.style_of(holder).get("background-color", "transparent")
            ) != "transparent":
                return visibility.blends(ink, colour_of(shade))
        return visibility.blends(ink, visibility.WHITE) and self._is_plain

    @cached_property
    def _is_plain(self) -> bool:
        """Whether no page has a colour, and no shape or picture could lie behind text."""
        roots = (self.content, self.shared)
        layouts = ("{*}page-layout-properties", "{*}drawing-page-properties")
        pages = [attributes(each) for root in roots for each in root.iter(*layouts)]
        grounds = {page.get(key, "") for page in pages for key in ("background-color", "fill")}
        shapes = (f"{_DRAW}{name}" for name in ("image", "custom-shape", "rect", "ellipse", "path"))
        has_shapes = any(
            next(root.iter(shape), None) is not None for shape in shapes for root in roots
        )
        frames = (self.style_of(frame) for frame in self.content.iter(f"{_DRAW}frame"))
        grounds |= {style.get("fill", "") for style in frames}
        return not has_shapes and grounds <= {"", "none", "transparent", "#ffffff"}

    def _clean(self, element: Element) -> None:
        name, style = local_name(element), self.style_of(element)
        hidden = "none" in (style.get("display"), attributes(element).get("display"))
        if name in _UNSEEN or (hidden and name in ("span", "p", "h", "section")):
            element.tag = _REMOVE
        elif name == "span" and (direction := rise(style)):
            opening, closing = marks.RAISED if direction > 0 else marks.LOWERED
            element.text = opening + (element.text or "")
            element.tail = closing + (element.tail or "")
        elif name == "frame" and attributes(element).get("class") == "page-number":
            element.tag = _REMOVE
        elif name == "frame" and (chart := self._chart(element)) is not None:
            element[:] = [chart]
        elif name == "frame" and _is_picture(element):
            self._replace_picture(element)
        elif element.tag in (f"{_SVG}title", f"{_SVG}desc"):
            element.tag = _REMOVE

    def _chart(self, frame: Element) -> Element | None:
        """A text box with the titles and the data of the chart in this frame."""
        embedded = frame.find(f"{_DRAW}object")
        folder = "" if embedded is None else attributes(embedded).get("href", "")
        path = f"{folder.removeprefix('./').rstrip('/')}/content.xml"
        if path not in self.archive or path in self._charts_read:
            return None
        self._charts_read.add(path)
        chart = self.archive.tree(path).find("{*}body/{*}chart")
        if chart is None:
            return None
        box = etree.Element(f"{_DRAW}text-box")
        box.extend([*chart.iterfind(f".//{{*}}title/{_TEXT}p"), *chart.iterfind(".//{*}table")])
        etree.strip_elements(box, f"{_DRAW}g", with_tail=False)
        return box

    def _replace_picture(self, frame: Element) -> None:
        text = description(frame).join(marks.PICTURE)
        del frame[:]
        if next(frame.iterancestors(f"{_TEXT}p", f"{_TEXT}h"), None) is None:
            _add_text_box(frame, text)
        else:
            frame.tag, frame.text = f"{_TEXT}span", text


def _add_text_box(frame: Element, text: str) -> None:
    etree.SubElement(etree.SubElement(frame, f"{_DRAW}text-box"), f"{_TEXT}p").text = text


def _is_picture(frame: Element) -> bool:
    """A table or a formula comes with a picture of itself, after the real thing."""
    return len(frame) > 0 and local_name(frame[0]) == "image"
