"""Everything that is read from pdfium, as plain values."""

from __future__ import annotations

import re
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Any, NamedTuple

import pypdfium2  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from teachers_aid.chat import Attachment
from teachers_aid.reading import refusals
from teachers_aid.reading.document import MAX_CHARACTERS
from teachers_aid.reading.isolation import check_pace
from teachers_aid.reading.pdf import glyphs
from teachers_aid.reading.pdf.annotations import Overlay, read_overlay, wide_string
from teachers_aid.reading.pdf.columns import down_the_columns
from teachers_aid.reading.pdf.figures import Figure, figures_of
from teachers_aid.reading.pdf.formulas import take_formulas
from teachers_aid.reading.pdf.lines import Line, PageText
from teachers_aid.reading.pdf.objects import Box, Drawn, drawn_on
from teachers_aid.reading.pdf.rules import rules_of
from teachers_aid.reading.pdf.tables import with_tables
from teachers_aid.reading.pdf.underlines import mark_underlined
from teachers_aid.reading.pdf.unseen import unseen_text
from teachers_aid.translation import gettext

MAX_PAGES = 10_000
MAX_STREAM_BYTES = 200 * 2**20
MAX_ANNOTATIONS = 100_000
# Of a page's height.
_FOOTER = 0.09
# pdfium is not thread-safe. Only a site that reads without child processes ever waits here.
_LOCK = threading.Lock()
# A stream that starts with a zlib header.
_STREAM = re.compile(rb"stream\r?\n(?=[\x08\x18\x28\x38\x48\x58\x68\x78])")


class Bookmark(NamedTuple):
    title: str
    level: int
    page: int
    y: float | None


@dataclass
class Page:
    number: int
    bottom: float
    top: float
    lines: list[Line]
    figures: list[Figure]
    is_blank: bool
    overlay: Overlay
    box: Box
    # Whether some of its words lack letters.
    has_holes: bool = False


class Pdf:
    """An open file."""

    def __init__(self, name: str, document: Any) -> None:
        self._name, self._document = name, document
        self.has_unseen_text = False
        self._characters = self._annotations = 0
        self._shown: tuple[int, Any] | None = None

    def pages(self) -> list[Page]:
        count = len(self._document)
        if count > MAX_PAGES:
            raise refusals.too_large(
                self._name, gettext("%(limit)s pages") % {"limit": f"{MAX_PAGES:,}"}
            )
        # With no callbacks, a form can do nothing but give its values.
        self._document.init_forms(pdfium.FPDF_FORMFILLINFO(version=2))
        pages: list[Page] = []
        start = time.process_time()
        for number in range(1, count + 1):
            with closing(self._document[number - 1]) as page:
                drawn = self._without_unseen(page)
                with closing(page.get_textpage()) as text:
                    self._spend(text.count_chars(), pdfium.FPDFPage_GetAnnotCount(page.raw))
                    last = _last_row(pages[-1]) if pages else None
                    pages.append(_page(number, page, drawn, text, last))
            check_pace(self._name, number, count, time.process_time() - start)
        return pages

    @property
    def is_from_tex(self) -> bool:
        return bool(re.search(r"TeX|dvi", self._document.get_metadata_value("Producer")))

    def bookmarks(self) -> list[Bookmark]:
        return list(_bookmarks(self._document))

    def page(self, number: int) -> Any:
        """For drawing. It stays open until another is asked for."""
        if self._shown and self._shown[0] != number:
            self._shown[1].close()
            self._shown = None
        self._shown = self._shown or (number, self._document[number - 1])
        return self._shown[1]

    def _without_unseen(self, page: Any) -> list[Drawn]:
        drawn = drawn_on(page)
        unseen = unseen_text(page, drawn)
        if not unseen:
            return drawn
        for item in unseen:
            pdfium.FPDFPageObj_SetIsActive(item.handle, False)
        self.has_unseen_text = True
        gone = set(map(id, unseen))
        return [item for item in drawn if id(item) not in gone]

    def _spend(self, characters: int, annotations: int) -> None:
        self._characters += characters
        self._annotations += annotations
        if self._characters > MAX_CHARACTERS:
            raise refusals.too_large(
                self._name, gettext("%(limit)s characters") % {"limit": f"{MAX_CHARACTERS:,}"}
            )
        if self._annotations > MAX_ANNOTATIONS:
            raise refusals.too_large(
                self._name,
                gettext("%(limit)s links and fields") % {"limit": f"{MAX_ANNOTATIONS:,}"},
            )


def check_opens(file: Attachment) -> int:
    """Gives the number of its pages."""
    with opened(file) as document:
        return len(document)


@contextmanager
def read_pages(file: Attachment) -> Iterator[tuple[Pdf, list[Page]]]:
    with opened(file) as document:
        pdf = Pdf(file.name, document)
        pages = pdf.pages()
        has_holes = any(page.has_holes for page in pages)
        if not (mended := has_holes and glyphs.with_named_ligatures(_decrypted(document))):
            yield pdf, pages
            return
    with opened(replace(file, data=mended)) as document:
        pdf = Pdf(file.name, document)
        yield pdf, pdf.pages()


def _decrypted(document: Any) -> bytes:
    """Its streams stay packed."""
    document.save(plain := BytesIO(), flags=pdfium.FPDF_REMOVE_SECURITY)
    return plain.getvalue()


@contextmanager
def opened(file: Attachment) -> Iterator[Any]:
    _check_streams(file.name, file.data)
    with _LOCK:
        try:
            document = pypdfium2.PdfDocument(file.data)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
                raise refusals.locked(file.name) from error
            raise
        with closing(document):
            # pdfium opens the start of some cut-off files, and shows the rest as blank.
            if file.data.rfind(b"%%EOF") < file.data.rfind(b"endobj"):
                raise refusals.damaged(file.name)
            if pdfium.FPDF_GetSecurityHandlerRevision(document.raw) != -1:
                _check_streams(file.name, _decrypted(document))
            yield document


def _check_streams(name: str, data: bytes) -> None:
    """pdfium would unpack a page's content whatever its size. It leaves pictures packed."""
    view, room = memoryview(data), MAX_STREAM_BYTES
    for match in _STREAM.finditer(data):
        entries = data[max(match.start() - 500, 0) : match.start()].rpartition(b" obj")[2]
        if re.search(rb"/Subtype\s*/Image", entries):
            continue
        chunks: Iterator[Any] = (view[at : at + 4096] for at in range(match.end(), len(view), 4096))
        for _ in range(max(min(entries.count(b"/Fl"), 4), 1)):
            chunks = _inflated(chunks)
        for chunk in chunks:
            room -= len(chunk)
            if room < 0:
                raise refusals.too_large(name, f"{MAX_STREAM_BYTES // 2**20} MB")


def _inflated(chunks: Iterator[Any]) -> Iterator[bytes]:
    inflater = zlib.decompressobj()
    try:
        for chunk in chunks:
            while chunk and not inflater.eof:
                yield inflater.decompress(chunk, 2**20)
                chunk = inflater.unconsumed_tail
            if inflater.eof:
                return
    except zlib.error:
        return  # Packed in another way, or not at all.


def _last_row(page: Page) -> Line | None:
    """Of a table that reaches the foot of the page."""
    lines = [line for line in page.lines if line.y > page.bottom + _FOOTER * page.box.height]
    row = min((line for line in lines if line.edges[1:]), key=lambda x: x.y, default=None)
    return None if row is None or any(x.y < row.y and x.size >= row.size for x in lines) else row


def _page(number: int, page: Any, drawn: list[Drawn], source: Any, last: Line | None) -> Page:
    box = Box(*page.get_bbox())
    figures = figures_of(page, drawn)
    pictures = [figure.box for figure in figures if not figure.fills_page]
    text = PageText(source.raw)
    lines = text.lines()
    shown = "".join(line.text for line in lines)
    if not shown.isprintable() and len(glyphs.UNMAPPED.findall(shown)) > len(shown) / 2:
        lines = []
    if lines:
        rules = rules_of(drawn, pictures)
        lines = with_tables(lines, text, rules, box, last)
        mark_underlined(lines, rules)
    lines = down_the_columns(lines, pictures)
    # What is typed over a scan does not make the scan readable.
    overlay = read_overlay(page, source, lines) if lines or not drawn else Overlay()
    figures += take_formulas(lines, drawn)
    return Page(
        number, box.bottom, box.top, lines, figures, not drawn, overlay, box, text.has_holes
    )


def _bookmarks(document: Any) -> Iterator[Bookmark]:
    for mark in document.get_toc():
        title = wide_string(pdfium.FPDFBookmark_GetTitle, mark.raw)
        target = mark.get_dest()
        index = target.get_index() if target else None
        if title and index is not None:
            mode, view = target.get_view()
            y = view[1] if mode == pdfium.PDFDEST_VIEW_XYZ and len(view) > 1 else None
            yield Bookmark(title, mark.level + 1, index + 1, y or None)
