"""Reads a scanned page with RapidOCR, on this machine. It is the extra `ocr`."""

from __future__ import annotations

import os
from functools import cache
from importlib.util import find_spec
from io import BytesIO
from statistics import median
from typing import Any

from teachers_aid.chat import Attachment
from teachers_aid.reading import refusals
from teachers_aid.reading.pdf.lines import Line
from teachers_aid.reading.pdf.objects import Box
from teachers_aid.reading.pdf.rendering import render
from teachers_aid.translation import gettext

MAX_PAGES = 100
_LONGEST_SIDE = 1700
# Its own confidence. A page below that is handwriting, a photo or a script that it does not know.
_SURE_PAGE = 0.85
_SURE_LINE = 0.5
# The share of a line's box that the type's size is, and how far lines of one size differ.
_TYPE_SIZE = 0.8
_SAME_SIZE = 0.3


def is_installed() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


def as_pdf(picture: Attachment) -> bytes:
    """With a page for each of a TIFF's, about as wide as a sheet of paper."""
    from PIL import Image, ImageOps, ImageSequence

    opened = Image.open(BytesIO(picture.data), formats=("PNG", "JPEG", "TIFF"))
    pages: list[Image.Image] = []
    for frame in ImageSequence.Iterator(opened) if opened.format == "TIFF" else [opened]:
        if len(pages) == MAX_PAGES:
            raise refusals.too_large(
                picture.name, gettext("%(limit)s scanned pages") % {"limit": MAX_PAGES}
            )
        shown = ImageOps.exif_transpose(frame).convert("RGBA")
        shown.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        pages.append(
            Image.alpha_composite(Image.new("RGBA", shown.size, "white"), shown).convert("L")
        )
    resolution = pages[0].width / 8
    pages[0].save(
        stream := BytesIO(), "PDF", save_all=True, append_images=pages[1:], resolution=resolution
    )
    return stream.getvalue()


def recognise(page: Any) -> list[Line]:
    """Positions are on the page as it is shown, which a scanner often turns."""
    pixels = render(page, Box(*page.get_bbox()), 4, _LONGEST_SIDE)
    found = [each for each in _text_boxes(pixels) if each[1].strip()]
    letters = sum(len(text) for _, text, _ in found)
    if not found or sum(len(text) * score for _, text, score in found) < _SURE_PAGE * letters:
        return []
    scale = page.get_height() / pixels.height
    lines = []
    for corners, text, score in found:
        (left, top), (right, _), _, (_, bottom) = ((x * scale, y * scale) for x, y in corners)
        y, size = page.get_height() - bottom, (bottom - top) * _TYPE_SIZE
        shown = text.strip() if score >= _SURE_LINE else "\ufffd"
        lines.append(Line(shown, left, right, y, size, False, mark="ocr"))
    usual = median(line.size for line in lines for _ in line.text)
    for line in lines:
        is_usual = abs(line.size - usual) <= _SAME_SIZE * usual
        # On one scale for all pages, since headings are told by their size.
        line.size = 11.0 if is_usual else 11 * round(2 * line.size / usual) / 2 or 5.0
    return lines


def _text_boxes(pixels: Any) -> list[tuple[list[list[float]], str, float]]:
    result = _engine()(pixels)
    if not getattr(result, "txts", None):
        return []
    return list(zip(result.boxes.tolist(), result.txts, result.scores, strict=True))


@cache
def _engine() -> Any:
    # One thread and one line at a time, which keeps it within the limit on memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from rapidocr import RapidOCR  # type: ignore[import-not-found, unused-ignore]

    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.text_score": 0.0,
            "Global.use_cls": False,
            "Rec.rec_batch_num": 1,
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        }
    )
