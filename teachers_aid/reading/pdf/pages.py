"""Everything that is read from pdfium, as plain values."""

from __future__ import annotations

import ctypes
import re
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from io import BytesIO
from typing import Any, NamedTuple

import pypdfium2  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from teachers_aid.chat import Attachment
from teachers_aid.reading import refusals
from teachers_aid.reading.document import MAX_CHARACTERS
from teachers_aid.reading.isolation import check_pace
from teachers_aid.reading.pdf.annotations import Overlay, read_overlay, wide_string
from teachers_aid.reading.pdf.columns import Box, down_the_columns
from teachers_aid.reading.pdf.lines import Line, PageText

MAX_PAGES = 10_000
MAX_STREAM_BYTES = 200 * 2**20
MAX_ANNOTATIONS = 100_000
# pdfium is not thread-safe. Only a site that reads without child processes ever waits here.
_LOCK = threading.Lock()
# A stream that starts with a zlib header.
_STREAM = re.compile(rb"stream\r?\n(?=[\x08\x18\x28\x38\x48\x58\x68\x78])")
_SMALLEST_PICTURE = 24
# A few heavy pages at the start, such as maps, say nothing of the rest.
_PAGES_TO_JUDGE_PACE = 20
# What a font without a map to Unicode gives.
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")


class Figure(NamedTuple):
    box: Box
    description: str
    fills_page: bool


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


def check_opens(file: Attachment) -> int:
    """Gives the number of its pages."""
    with _opened(file) as document:
        return len(document)


def read_pages(file: Attachment) -> tuple[list[Page], list[Bookmark]]:
    with _opened(file) as document:
        if len(document) > MAX_PAGES:
            raise refusals.too_large(file.name, f"{MAX_PAGES:,} pages")
        # With no callbacks, a form can do nothing but give its values.
        document.init_forms(pdfium.FPDF_FORMFILLINFO(version=2))
        pages, characters, annotations = [], 0, 0
        start = time.process_time()
        for index in range(len(document)):
            with closing(document[index]) as page, closing(page.get_textpage()) as text:
                characters += text.count_chars()
                if characters > MAX_CHARACTERS:
                    raise refusals.too_large(file.name, f"{MAX_CHARACTERS:,} characters")
                annotations += pdfium.FPDFPage_GetAnnotCount(page.raw)
                if annotations > MAX_ANNOTATIONS:
                    raise refusals.too_large(file.name, f"{MAX_ANNOTATIONS:,} links and fields")
                pages.append(_page(index + 1, page, text))
            if index >= _PAGES_TO_JUDGE_PACE:
                check_pace(file.name, (index + 1) / len(document), time.process_time() - start)
        return pages, list(_bookmarks(document))


@contextmanager
def _opened(file: Attachment) -> Iterator[Any]:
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
                # Saving decrypts the streams, and leaves them packed.
                document.save(plain := BytesIO(), flags=pdfium.FPDF_REMOVE_SECURITY)
                _check_streams(file.name, plain.getvalue())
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


def _page(number: int, page: Any, source: Any) -> Page:
    _, bottom, _, top = page.get_bbox()
    figures = list(_figures(page))
    pictures = [figure.box for figure in figures if not figure.fills_page]
    lines = down_the_columns(PageText(source.raw).lines(), pictures)
    text = "".join(line.text for line in lines)
    if not text.isprintable() and len(_UNMAPPED.findall(text)) > len(text) / 2:
        lines = []
    is_blank = pdfium.FPDFPage_CountObjects(page.raw) == 0
    # What is typed over a scan does not make the scan readable.
    overlay = read_overlay(page, source, lines) if lines or is_blank else Overlay()
    return Page(number, bottom, top, lines, figures, is_blank, overlay)


def _figures(page: Any) -> Iterator[Figure]:
    descriptions = None
    width, height = page.get_size()
    edges = [ctypes.c_float() for _ in range(4)]
    for index in range(pdfium.FPDFPage_CountObjects(page.raw)):
        item = pdfium.FPDFPage_GetObject(page.raw, index)
        if not _holds_picture(item) or not pdfium.FPDFPageObj_GetBounds(item, *edges):
            continue
        left, bottom, right, top = (round(edge.value) for edge in edges)
        if min(right - left, top - bottom) >= _SMALLEST_PICTURE:
            descriptions = _descriptions(page) if descriptions is None else descriptions
            yield Figure(
                (left, bottom, right, top),
                descriptions.get(pdfium.FPDFPageObj_GetMarkedContentID(item), ""),
                (right - left) * (top - bottom) > 0.7 * width * height,
            )


def _holds_picture(item: Any) -> bool:
    kind = pdfium.FPDFPageObj_GetType(item)
    if kind == pdfium.FPDF_PAGEOBJ_FORM:
        count = pdfium.FPDFFormObj_CountObjects(item)
        return any(_holds_picture(pdfium.FPDFFormObj_GetObject(item, i)) for i in range(count))
    return bool(kind == pdfium.FPDF_PAGEOBJ_IMAGE)


def _descriptions(page: Any) -> dict[int, str]:
    """The alternative text of a tagged page, by the id of the content that it describes."""
    found = {}
    tree = pdfium.FPDF_StructTree_GetForPage(page.raw)
    count = pdfium.FPDF_StructTree_CountChildren(tree)
    waiting = [pdfium.FPDF_StructTree_GetChildAtIndex(tree, index) for index in range(count)]
    for _ in range(10_000):  # A broken tree can be a circle.
        if not waiting:
            break
        element = waiting.pop()
        description = wide_string(pdfium.FPDF_StructElement_GetAltText, element)
        for index in range(pdfium.FPDF_StructElement_CountChildren(element)):
            if child := pdfium.FPDF_StructElement_GetChildAtIndex(element, index):
                waiting.append(child)
            elif description:
                content = pdfium.FPDF_StructElement_GetChildMarkedContentID(element, index)
                found[content] = description
    pdfium.FPDF_StructTree_Close(tree)
    found.pop(-1, None)
    return found


def _bookmarks(document: Any) -> Iterator[Bookmark]:
    for mark in document.get_toc():
        title = wide_string(pdfium.FPDFBookmark_GetTitle, mark.raw)
        target = mark.get_dest()
        index = target.get_index() if target else None
        if title and index is not None:
            mode, view = target.get_view()
            y = view[1] if mode == pdfium.PDFDEST_VIEW_XYZ and len(view) > 1 else None
            yield Bookmark(title, mark.level + 1, index + 1, y or None)
