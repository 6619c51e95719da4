"""Text that is in a page but cannot be seen on it."""

from __future__ import annotations

import ctypes
import math
from functools import cache, cached_property
from typing import Any

import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from teachers_aid.reading.pdf import calls, objects
from teachers_aid.reading.pdf.objects import FORM, PATH, TEXT, Box, Drawn
from teachers_aid.reading.pdf.rendering import render
from teachers_aid.reading.visibility import FAINTEST, SMALLEST_POINTS, WHITE, Colour, blends

# Each text is compared with each of these, so a map or a chart of more is left as it is.
_MOST_GROUNDS = 300
_MOST_RENDERINGS = 400
_FILLED, _INVISIBLE = pdfium.FPDF_TEXTRENDERMODE_FILL, pdfium.FPDF_TEXTRENDERMODE_INVISIBLE


def unseen_text(page: Any, drawn: list[Drawn]) -> list[Drawn]:
    return _Page(page, drawn).unseen()


class _Page:
    def __init__(self, page: Any, drawn: list[Drawn]) -> None:
        self._page, self._drawn = page, drawn
        self._box = Box(*page.get_bbox())
        self._renderings = 0
        # What may lie under or over text, with its place in the order of drawing.
        self._grounds = [
            (order, item, objects.fill_of(item)[0] if item.kind == PATH else None)
            for order, item in enumerate(drawn)
            if item.kind not in (TEXT, FORM)
            and min(item.box.width, item.box.height) > 3
            and (item.kind != PATH or objects.painting(item)[0])
        ]
        self._last_ground = self._grounds[-1][0] if self._grounds else -1
        colours = {colour for _, _, colour in self._grounds}
        self._has_ground_like = cache(lambda ink: any(blends(ink, each) for each in colours))

    def unseen(self) -> list[Drawn]:
        texts = ((order, item) for order, item in enumerate(self._drawn) if item.kind == TEXT)
        return [item for order, item in texts if self._hides(order, item)]

    def _hides(self, order: int, text: Drawn) -> bool:
        box = text.box
        if not (height := box.top - box.bottom):  # A space.
            return False
        if not self._box.meets(box) or (height < SMALLEST_POINTS and self._is_tiny(text)):
            return True
        if objects.is_clipped_away(text) and self._makes_no_mark(text):
            return True
        ink, opacity = objects.fill_of(text)
        mode = calls.render_mode(text.handle)
        is_clear = mode == _INVISIBLE or (mode == _FILLED and not opacity)
        is_pale = is_clear or (mode == _FILLED and ink is not None and min(ink) >= 255 - FAINTEST)
        if not self._grounds or len(self._grounds) > _MOST_GROUNDS:
            return is_pale and not self._grounds and not self._has_backdrop
        if not is_pale and order > self._last_ground and not self._has_ground_like(ink):
            return False
        near = [ground for ground in self._grounds if box.meets(ground[1].box)]
        if any(item.kind != PATH for _, item, _ in near):
            return False  # A picture, such as the scan that an invisible layer of text belongs to.
        if is_pale and all(blends(WHITE, colour) for _, _, colour in near):
            return not self._has_backdrop
        if is_clear:  # Lettering that is drawn as paths has its text behind it, to be searched.
            return all(
                item.box.holds(box) and item.box.height > 2 * box.height for _, item, _ in near
            )
        return _may_be_masked(order, box, ink, near) and self._makes_no_mark(text)

    def _is_tiny(self, text: Drawn) -> bool:
        pdfium.FPDFTextObj_GetFontSize(text.handle, size := ctypes.c_float())
        matrix = objects.matrix_of(text)
        points = abs(size.value) * math.hypot(matrix.c, matrix.d)
        # A font of drawn glyphs has a scale of its own, but then its letters are not this low.
        is_measured = (
            pdfium.FPDFFont_GetBaseFontName(pdfium.FPDFTextObj_GetFont(text.handle), None, 0) > 1
        )
        on_picture = any(g.kind != PATH and g.box.meets(text.box) for _, g, _ in self._grounds)
        return points < SMALLEST_POINTS and is_measured and not on_picture

    @cached_property
    def _has_backdrop(self) -> bool:
        """A band can be drawn as one very thick line."""
        width = ctypes.c_float()
        return any(
            pdfium.FPDFPageObj_GetStrokeWidth(item.handle, width)
            and width.value * math.hypot(*objects.matrix_of(item).get()[:2]) > 5
            and objects.painting(item)[1]
            for item in self._drawn
            if item.kind == PATH
        )

    def _makes_no_mark(self, text: Drawn) -> bool:
        """A path's box is not its shape, so the pixels have the last word."""
        self._renderings += 2
        if self._renderings > _MOST_RENDERINGS:
            return False
        shown = render(self._page, text.box & self._box, 2, 1000).tobytes()
        pdfium.FPDFPageObj_SetIsActive(text.handle, False)
        bare = render(self._page, text.box & self._box, 2, 1000).tobytes()
        pdfium.FPDFPageObj_SetIsActive(text.handle, True)
        pairs = zip(shown, bare, strict=True)
        return shown == bare or all(abs(one - other) <= FAINTEST for one, other in pairs)


def _may_be_masked(
    order: int, box: Box, ink: Colour | None, near: list[tuple[int, Drawn, Colour | None]]
) -> bool:
    """Under a shape, or on one of its own colour."""
    around = [(at, colour) for at, item, colour in near if item.box.grown(1).holds(box)]
    return bool(around) and (around[-1][0] > order or blends(ink, around[-1][1]))
