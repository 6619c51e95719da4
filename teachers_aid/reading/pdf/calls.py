"""pdfium's functions that are called for every line or object, without ctypes' checks.

The checks take most of such a call's time. In their absence, an argument must be a handle, a
Python int where C has an int, or a ctypes value, with `byref` for one that is written to.
"""

from __future__ import annotations

import ctypes
from typing import Any

import pypdfium2.raw as pdfium  # type: ignore[import-untyped]


def _unchecked(function: Any) -> Any:
    twin = type(function)(ctypes.cast(function, ctypes.c_void_p).value)
    twin.restype = function.restype
    return twin


page_object = _unchecked(pdfium.FPDFPage_GetObject)
object_bounds = _unchecked(pdfium.FPDFPageObj_GetBounds)
object_type = _unchecked(pdfium.FPDFPageObj_GetType)
fill_colour = _unchecked(pdfium.FPDFPageObj_GetFillColor)
render_mode = _unchecked(pdfium.FPDFTextObj_GetTextRenderMode)
clip_path = _unchecked(pdfium.FPDFPageObj_GetClipPath)
count_clips = _unchecked(pdfium.FPDFClipPath_CountPaths)
char_origin = _unchecked(pdfium.FPDFText_GetCharOrigin)
char_matrix = _unchecked(pdfium.FPDFText_GetMatrix)
char_size = _unchecked(pdfium.FPDFText_GetFontSize)
char_box = _unchecked(pdfium.FPDFText_GetLooseCharBox)
char_font = _unchecked(pdfium.FPDFText_GetFontInfo)
count_rects = _unchecked(pdfium.FPDFText_CountRects)
