"""Where a page has pictures."""

from __future__ import annotations

import ctypes
from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from teachers_aid.reading.pdf.annotations import wide_string
from teachers_aid.reading.pdf.objects import FORM, IMAGE, PATH, Box, Drawn, shown_part

# In points.
_SMALLEST_PICTURE = 24
_SMALLEST_DRAWING = 72
_FEWEST_PATHS_IN_A_DRAWING = 10
_MOST_PIECES = 500
# Pixels to a point: 72 to 216 to an inch.
_COARSEST, FINEST = 1, 3


class Figure(NamedTuple):
    box: Box
    description: str = ""
    fills_page: bool = False
    # Equal for a picture that page after page shows.
    identity: Hashable = None
    scale: float = FINEST


def figures_of(page: Any, drawn: list[Drawn]) -> list[Figure]:
    whole = Box(*page.get_bbox())
    pieces = list(_pieces(drawn, whole))[:_MOST_PIECES]
    descriptions = _descriptions(page) if pieces else {}
    figures: list[Figure] = []
    for item, box in pieces:
        outermost = item
        while outermost.form:
            outermost = outermost.form
        description = descriptions.get(pdfium.FPDFPageObj_GetMarkedContentID(outermost.handle), "")
        _add(figures, Figure(box, description, _fills(box, whole), *_pixels(item)))
    return [
        figure._replace(fills_page=_fills(figure.box, whole))
        for figure in figures
        if min(figure.box.width, figure.box.height) >= _SMALLEST_PICTURE
    ]


def _pieces(drawn: list[Drawn], whole: Box) -> Iterator[tuple[Drawn, Box]]:
    """Images, and drawings that were placed as one piece."""
    paths = Counter(id(item.form) for item in drawn if item.form and item.kind == PATH)
    for item in drawn:
        is_drawing = item.kind == FORM and paths[id(item)] >= _FEWEST_PATHS_IN_A_DRAWING
        if item.kind == IMAGE or (is_drawing and not _fills(item.box, whole, 0.5)):
            box = shown_part(item) & whole
            if min(box.width, box.height) > (_SMALLEST_DRAWING if is_drawing else 0):
                yield item, box


def _fills(box: Box, whole: Box, share: float = 0.7) -> bool:
    return box.width * box.height > share * whole.width * whole.height


def _pixels(item: Drawn) -> tuple[Hashable, float]:
    if item.kind == FORM:
        return pdfium.FPDFFormObj_CountObjects(item.handle), 2
    width, height = ctypes.c_uint(), ctypes.c_uint()
    pdfium.FPDFImageObj_GetImagePixelSize(item.handle, width, height)
    stored = pdfium.FPDFImageObj_GetImageDataRaw(item.handle, None, 0)
    scale = max(width.value, height.value) / max(item.box.width, item.box.height)
    return (width.value, height.value, stored), min(max(scale, _COARSEST), FINEST)


def _add(figures: list[Figure], new: Figure) -> None:
    """A picture may be stored in strips, or have a shadow or another picture laid on it."""
    for index, old in enumerate(figures):
        if old.box.grown(0.5).meets(new.box) and old.fills_page == new.fills_page:
            description, identity = old.description or new.description, (old.identity, new.identity)
            scale = max(old.scale, new.scale)
            figures[index] = Figure(
                old.box | new.box, description, old.fills_page, hash(identity), scale
            )
            return
    figures.append(new)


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
