"""The colour behind Word's text."""

from __future__ import annotations

from functools import cached_property
from itertools import islice

from teachers_aid.reading.elements import Element
from teachers_aid.reading.ooxml.names import WP, R, V, W, attribute, integer
from teachers_aid.reading.ooxml.package import Part
from teachers_aid.reading.ooxml.word_styles import RunFormat, Styles, shade_of
from teachers_aid.reading.visibility import SMALLEST_POINTS, WHITE, Colour, blends, colour_of

# A floating shape lies on the page of its paragraph, which has about this many.
_PARAGRAPHS_ON_A_PAGE = 30
_TALLEST_HEADER = 2_000_000  # EMU, which is 5.6 cm.
_FLOATING = (WP + "anchor", V + "rect", V + "shape", V + "roundrect", V + "group")
_SHADED = {W + "tc": W + "tcPr", W + "tr": W + "tblPrEx", W + "tbl": W + "tblPr"}


class Ground:
    def __init__(self, document: Part, styles: Styles) -> None:
        self._document, self._styles = document, styles
        # Of the last paragraph that was asked about, since its runs come together.
        self._paragraph: Element | None = None
        self._shade = ""

    def hides(self, look: RunFormat, paragraph: Element, style: str) -> bool:
        if 0 < look.size < 2 * SMALLEST_POINTS:
            return True
        # Automatic text turns white on dark shading, but stays black under a highlighter.
        ink = colour_of(look.ink or ("000000" if look.highlight else ""))
        if ink is None or look.has_outline:
            return False
        if paragraph is not self._paragraph:
            self._paragraph, self._shade = paragraph, self._shade_behind(paragraph, style)
        if shade := look.highlight or look.shade or self._shade:
            return blends(ink, colour_of(shade))
        is_plain = blends(ink, self._page)
        return is_plain and not (self._has_backdrop or _is_near_a_shape(paragraph))

    def _shade_behind(self, paragraph: Element, style: str) -> str:
        """A colour, "?" for one that is not known, or nothing for the page's own."""
        own = paragraph.find(f"{W}pPr/{W}shd")
        if shade := self._styles.shade(style) if own is None else shade_of(own):
            return shade
        for holder in paragraph.iterancestors():
            if holder.tag == W + "txbxContent":
                return "?"
            properties = holder.find(_SHADED[holder.tag]) if holder.tag in _SHADED else None
            if properties is None:
                continue
            if shade := shade_of(properties.find(W + "shd")):
                return shade
            if self._styles.shades_cells(attribute(properties, W + "tblStyle") or ""):
                return "?"
        return ""

    @cached_property
    def _page(self) -> Colour | None:
        background = self._document.root.find(W + "background")
        if background is None:
            return WHITE
        return None if len(background) else colour_of(background.get(W + "color"))

    @cached_property
    def _has_backdrop(self) -> bool:
        """A shape in a header can lie behind the whole page."""
        for reference in self._document.root.iter(W + "headerReference"):
            header = self._document.related(reference.get(R + "id"))
            for shape in header.root.iter(WP + "anchor") if header else ():
                if integer(attribute(shape, WP + "extent", "cy")) > _TALLEST_HEADER:
                    return True
        return False


def _is_near_a_shape(paragraph: Element) -> bool:
    *_, top = [paragraph, *paragraph.iterancestors(W + "tbl", W + "sdt")]
    sides = (
        islice(top.itersiblings(preceding=way), _PARAGRAPHS_ON_A_PAGE) for way in (True, False)
    )
    nearby = (top, *(block for side in sides for block in side))
    return any(next(block.iter(*_FLOATING), None) is not None for block in nearby)
