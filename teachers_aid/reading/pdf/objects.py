"""What a page draws, in order: its text, pictures and paths, each with its place on the page."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from teachers_aid.reading.pdf import calls
from teachers_aid.reading.visibility import Colour

TEXT, PATH, IMAGE = pdfium.FPDF_PAGEOBJ_TEXT, pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE
FORM = pdfium.FPDF_PAGEOBJ_FORM
_MOST_OBJECTS = 20_000
_MOST_SEGMENTS = 2000


class Box(NamedTuple):
    """In points, from the page's bottom left."""

    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def __and__(self, other: Box) -> Box:
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def __or__(self, other: Box) -> Box:
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def grown(self, by: float) -> Box:
        return Box(self.left - by, self.bottom - by, self.right + by, self.top + by)

    def meets(self, other: Box) -> bool:
        left, bottom, right, top = other
        return self[0] <= right and left <= self[2] and self[1] <= top and bottom <= self[3]

    def holds(self, other: Box) -> bool:
        left, bottom, right, top = other
        return self[0] <= left and right <= self[2] and self[1] <= bottom and top <= self[3]

    def has(self, x: float, y: float) -> bool:
        return self[0] <= x <= self[2] and self[1] <= y <= self[3]


class Drawn(NamedTuple):
    kind: int
    handle: Any
    box: Box
    # The form that it is part of, and what takes that form's space to the page's.
    form: Drawn | None = None
    matrix: Any = None


def drawn_on(page: Any) -> list[Drawn]:
    """A form is followed by what it holds."""
    count = pdfium.FPDFPage_CountObjects(page.raw)
    handles = (calls.page_object(page.raw, index) for index in range(count))
    if count <= _MOST_OBJECTS:
        return list(_walk(handles, None, None))
    # A map or a plan. Its paths are taken together, as a ground of which nothing is known.
    others = (handle for handle in handles if calls.object_type(handle) != PATH)
    ground = Drawn(pdfium.FPDF_PAGEOBJ_UNKNOWN, None, Box(*page.get_bbox()))
    return [ground, *_walk(others, None, None)]


def _walk(handles: Iterator[Any], form: Drawn | None, matrix: Any) -> Iterator[Drawn]:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    edges = [*map(ctypes.byref, (left, bottom, right, top))]
    for handle in handles:
        if not calls.object_bounds(handle, *edges):
            continue
        box = left.value, bottom.value, right.value, top.value
        kind = calls.object_type(handle)
        item = Drawn(kind, handle, Box(*(matrix.on_rect(*box) if matrix else box)), form, matrix)
        yield item
        if kind == FORM:
            yield from _walk(_held_by(handle), item, matrix_of(item))


def _held_by(form: Any) -> Iterator[Any]:
    return (
        pdfium.FPDFFormObj_GetObject(form, i) for i in range(pdfium.FPDFFormObj_CountObjects(form))
    )


def matrix_of(item: Drawn) -> Any:
    """From the object's own space to the page's."""
    pdfium.FPDFPageObj_GetMatrix(item.handle, raw := pdfium.FS_MATRIX())
    own = pypdfium2.PdfMatrix.from_raw(raw)
    return own.multiply(item.matrix) if item.matrix else own


_PAINT = _RED, _GREEN, _BLUE, _ALPHA = [ctypes.c_uint() for _ in range(4)]
_PAINT_AT = [*map(ctypes.byref, _PAINT)]


def fill_of(item: Drawn) -> tuple[Colour | None, int]:
    """The colour, and its opacity out of 255."""
    if not calls.fill_colour(item.handle, *_PAINT_AT):
        return None, 255
    return (_RED.value, _GREEN.value, _BLUE.value), _ALPHA.value


def painting(path: Drawn) -> tuple[bool, bool]:
    """Whether it is filled, and whether it is stroked."""
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    pdfium.FPDFPath_GetDrawMode(path.handle, fill, stroke)
    return bool(fill.value), bool(stroke.value)


def straight_sides(path: Drawn) -> Iterator[Box]:
    count = pdfium.FPDFPath_CountSegments(path.handle)
    segments = [
        pdfium.FPDFPath_GetPathSegment(path.handle, i) for i in range(count)[:_MOST_SEGMENTS]
    ]
    points = _points(segments, matrix_of(path))
    for segment, ((x, y), (x2, y2)) in zip(segments[1:], pairwise(points), strict=True):
        if pdfium.FPDFPathSegment_GetType(segment) == pdfium.FPDF_SEGMENT_LINETO:
            yield Box(min(x, x2), min(y, y2), max(x, x2), max(y, y2))


def shown_part(item: Drawn) -> Box:
    """What is left of its box inside the paths that clip it."""
    box, clip = item.box, calls.clip_path(item.handle)
    for path in range(calls.count_clips(clip)):
        indices = range(pdfium.FPDFClipPath_CountPathSegments(clip, path))
        segments = [pdfium.FPDFClipPath_GetPathSegment(clip, path, index) for index in indices]
        if segments:
            xs, ys = zip(*_points(segments, item.matrix), strict=True)
            box &= Box(min(xs), min(ys), max(xs), max(ys))
    return box & shown_part(item.form) if item.form else box


def is_clipped_away(item: Drawn) -> bool:
    clip = calls.clip_path(item.handle)
    if item.form is None and calls.count_clips(clip) < 1:
        return False
    shown = shown_part(item)
    return shown.width <= 0 or shown.height <= 0


def _points(segments: list[Any], matrix: Any) -> Iterator[tuple[float, float]]:
    x, y = ctypes.c_float(), ctypes.c_float()
    for segment in segments:
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        yield matrix.on_point(x.value, y.value) if matrix else (x.value, y.value)
