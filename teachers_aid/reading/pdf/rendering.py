"""A part of a page as pixels. They show what a viewer shows: no more, and no less."""

from __future__ import annotations

import ctypes
from typing import TYPE_CHECKING, Any

import pypdfium2  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from teachers_aid.reading.pdf.objects import Box

if TYPE_CHECKING:
    from PIL.Image import Image as Bitmap


def render(page: Any, box: Box, scale: float, longest: int) -> Bitmap:
    """At `scale` pixels to a point, or at fewer if a side would be longer than `longest`."""
    scale = min(scale, longest / max(box.width, box.height, 1))
    width, height = (round(side * scale) for side in page.get_size())
    x, y, corners = ctypes.c_int(), ctypes.c_int(), []
    for corner in (box[:2], box[2:]):
        pdfium.FPDF_PageToDevice(page.raw, 0, 0, width, height, 0, *corner, x, y)
        corners.append((x.value, y.value))
    (left, right), (top, bottom) = map(sorted, zip(*corners, strict=True))
    size = max(right - left, 1), max(bottom - top, 1)
    bitmap = pypdfium2.PdfBitmap.new_native(*size, pdfium.FPDFBitmap_BGR)
    bitmap.fill_rect((255, 255, 255, 255), 0, 0, *size)
    pdfium.FPDF_RenderPageBitmap(bitmap, page.raw, -left, -top, width, height, 0, pdfium.FPDF_ANNOT)
    pixels: Bitmap = bitmap.to_pil()
    return pixels
