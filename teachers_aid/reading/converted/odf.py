"""OpenDocument text and slides.

anydoc converts them, from a copy without hidden text or comments and with marks for raised
text, pictures and slides.
"""

from __future__ import annotations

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
from teachers_aid.reading.converted.odf_unseen import Sight
from teachers_aid.reading.converted.slides import add_slides
from teachers_aid.reading.document import Document
from teachers_aid.reading.elements import Element, all_text, local_name
from teachers_aid.reading.html import add_html
from teachers_aid.reading.opendocument import (
    attributes,
    description,
    plain_text,
    rise,
    style_properties,
)
from teachers_aid.text import escaping

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_DRAW = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_SVG = "{urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0}"
_UNSEEN = ("annotation", "tracked-changes", "hidden-text", "page-thumbnail")
_MARGINS = [
    f"{{*}}{part}{page}" for part in ("header", "footer") for page in ("", "-first", "-left")
]
_INHERITED = ("display", "text-position", "color", "font-size", "background-color", "fill")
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
        if Sight(self.shared, self.style_of).blank_unseen(body):
            self.notices.append(visibility.NOTICE)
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

    def _clean(self, element: Element) -> None:
        name, style = local_name(element), self.style_of(element)
        hidden = "none" in (style.get("display"), attributes(element).get("display"))
        if name in _UNSEEN:
            element.tag = _REMOVE
        elif hidden and name in ("span", "p", "h", "section", "frame", "custom-shape"):
            self.notices += [visibility.NOTICE] if all_text(element).strip() else []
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
