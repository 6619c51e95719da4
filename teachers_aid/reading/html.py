"""Web pages, and whatever another library hands over as HTML: the structure of blocks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from textwrap import indent

from lxml import etree

from teachers_aid.chat import Attachment
from teachers_aid.reading import refusals, visibility
from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.characters import decode
from teachers_aid.reading.document import Document, PassageKind
from teachers_aid.reading.elements import Element, all_text, local_name, select
from teachers_aid.reading.html_inline import BLOCKS, Inline, list_labels, plain_text
from teachers_aid.reading.html_table import rows_and_strays, table_rows
from teachers_aid.reading.html_unseen import is_speakers, remove_unseen, without_idle_fonts
from teachers_aid.reading.pictures.source import STAND_IN
from teachers_aid.reading.spans import LINE_BREAK, Span, fenced, markdown_lines
from teachers_aid.storable import storable
from teachers_aid.text import escaping
from teachers_aid.text.maths import inert
from teachers_aid.translation import gettext as _

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_FOOTNOTE = re.compile(r"\\?\[\^[^\]\s]+\]:")
_ONLY_PICTURES = re.compile(rf"(?:{STAND_IN.pattern}\s*)+")


def read_html(file: Attachment) -> Document:
    builder = DocumentBuilder(file.name)
    add_html(builder, decode(file.data))
    return builder.build()


def add_html(builder: DocumentBuilder, source: str) -> None:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    # The parser would drop what follows these tags, which a browser shows.
    source = re.sub(r"(?i)</(?:body|html)\s*>", "", storable(source))
    source = without_idle_fonts(source)
    root = etree.fromstring(source.encode() or b" ", parser)
    for fault in parser.error_log:
        if "Excessive depth" in fault.message:
            raise refusals.too_deep(builder.name)
        if fault.type_name == "ERR_RESOURCE_LIMIT":
            raise refusals.too_large(builder.name, _("10 MB for one element"))
    if root is None:
        return
    builder.title = builder.title or " ".join((root.findtext("head/title") or "").split())
    if remove_unseen(root):
        builder.notices.append(visibility.NOTICE)
    _Walker(builder).walk(root)


class _Walker:
    def __init__(self, builder: DocumentBuilder) -> None:
        self.builder = builder
        self.inline = Inline(builder)
        # What starts each line inside the open lists and quotations.
        self.prefix = ""
        # What starts the next line instead, when it is the first of a list item.
        self.opening: str | None = None
        self.kind: PassageKind = "paragraph"
        self.margins: set[str] = set()

    def walk(self, parent: Element) -> None:
        run = self.inline.text(parent.text)
        for child in parent:
            if child.tag in BLOCKS or next(child.iter(*BLOCKS), None) is not None:
                self._paragraph(run)
                run = []
                self._anchors(child.iter() if child.tag in (*_HEADINGS, "table") else [child])
                self._block(child)
            else:
                self._anchors(child.iter())
                run += self.inline.element(child)
            run += self.inline.text(child.tail)
        self._paragraph(run)

    def _anchors(self, elements: Iterable[Element]) -> None:
        for each in elements:
            if name := each.get("id") or (each.tag == "a" and each.get("name")):
                self.builder.anchor(name)

    def _block(self, element: Element) -> None:
        tag = element.tag
        if tag in _HEADINGS and self.builder.mark != "speaker":
            self._heading(element)
        elif tag in ("ul", "ol"):
            self._list(element)
        elif tag == "li":
            self._item(element, "")
        elif tag == "table":
            self._table(element)
        elif tag == "pre":
            self._code(element)
        elif tag == "blockquote":
            self._nested(element, "> ", "> ", self.kind)
        elif tag == "footer" and local_name(element.getparent()) == "body":
            self._nested(element, "", "", "margin")
        elif is_speakers(element):
            outer, self.builder.mark = self.builder.mark, "speaker"
            self._nested(element, "", "", "note")
            self.builder.mark = outer
        elif element.get("role") in ("note", "doc-footnote", "doc-endnotes"):
            self._nested(element, "", "", "note")
        else:
            self.walk(element)

    def _heading(self, element: Element) -> None:
        if text := plain_text(element):
            self.builder.heading(text, int(element.tag[1]))
        # A heading is plain text, so its links and pictures follow it.
        for part in select(
            element, ".//a[@href and not(starts-with(@href, '#'))]|.//img[not(ancestor::a)]"
        ):
            self._paragraph(self.inline.element(part))

    def _paragraph(self, run: list[Span]) -> None:
        for spans in _paragraphs(run):
            text = LINE_BREAK.join(map(escaping.guard_start, markdown_lines(spans)))
            self._add(text, _kind_of(text) if self.kind == "paragraph" else self.kind)

    def _add(self, text: str, kind: PassageKind) -> None:
        if not text or (kind == "margin" and text in self.margins):
            return
        if kind == "margin":
            self.margins.add(text)
        text = indent(text, self.prefix, lambda line: True)
        if self.opening is not None:
            text, self.opening = self.opening + text[len(self.prefix) :], None
        elif kind == "list_item":
            kind = "paragraph"  # An item's later paragraphs need a blank line before them.
        self.builder.add(text, kind)

    def _list(self, element: Element) -> None:
        self._paragraph(self.inline.text(element.text))
        labels: Iterator[str] = list_labels(element)
        label = ""
        for child in element:
            if child.tag == "li":
                label = next(labels)
                self._item(child, label)
            elif child.tag in ("ul", "ol"):  # Editors put a sublist beside its item, not in it.
                self.prefix += (space := " " * _marker_width(label))
                self._list(child)
                self.prefix = self.prefix.removesuffix(space)
            else:
                self._block(child)
            self._paragraph(self.inline.text(child.tail))

    def _item(self, element: Element, label: str) -> None:
        self._nested(element, escaping.list_marker(label), " " * _marker_width(label), "list_item")

    def _nested(self, element: Element, first: str, rest: str, kind: PassageKind) -> None:
        prefix, opening, outer_kind = self.prefix, self.opening, self.kind
        if first != rest or opening is not None:
            self.opening = (prefix if opening is None else opening) + first
        self.prefix, self.kind = prefix + rest, kind
        self.walk(element)
        self.prefix, self.kind = prefix, outer_kind
        if self.opening is not None:
            self.opening = opening

    def _code(self, element: Element) -> None:
        for line_break in element.iter("br"):
            line_break.text = "\n"
        code = all_text(element).strip("\n")
        classes = " ".join(part.get("class", "") for part in element.iter("code"))
        language = re.search(r"language-([\w+#-]+)", classes)
        if "data-maths" in element.attrib:
            self._add(inert(code), "paragraph")
        elif code.strip():
            self._add(fenced(code, language[1] if language else ""), "code")

    def _table(self, table: Element) -> None:
        rows, strays = rows_and_strays(table)
        single_column = all(len(row) < 2 for row in rows) and table.find("thead") is None
        if single_column or next(table.iter(*_HEADINGS[:3]), None) is not None:
            self.walk(table)  # It lays out the page, and holds no data.
            return
        for stray in strays:
            self._block(stray)
        grid = table_rows(rows, self.inline)
        for cells in grid[:1]:
            self._add(escaping.table_header(cells, max(map(len, grid))), "table_header")
        for cells in grid[1:]:
            self._add(escaping.table_row(cells), "table_row")


def _paragraphs(run: list[Span]) -> Iterator[list[Span]]:
    """Two line breaks in a row part paragraphs."""
    start = breaks = 0
    for index, span in enumerate(run):
        breaks = 0 if span.text.strip() else breaks + (span.text == "\n")
        if breaks > 1:
            yield run[start:index]
            start = index
    if run:
        yield run[start:]


def _kind_of(paragraph: str) -> PassageKind:
    if _ONLY_PICTURES.fullmatch(paragraph):
        return "picture"
    return "note" if _FOOTNOTE.match(paragraph) else "paragraph"


def _marker_width(label: str) -> int:
    return escaping.list_marker(label).index(" ") + 1
