"""What a drawing in Word holds: pictures, text boxes, charts, SmartArt and WordArt."""

from __future__ import annotations

from collections.abc import Callable

from teachers_aid.reading import visibility
from teachers_aid.reading.elements import Element, local_name
from teachers_aid.reading.ooxml import drawing_text
from teachers_aid.reading.ooxml.blocks import Block, text_block
from teachers_aid.reading.ooxml.graphics import GRAPHICS, OBJECT_NOTICE, read_graphic
from teachers_aid.reading.ooxml.names import PIC, WP, A, V, W, attribute, integer, is_true
from teachers_aid.reading.ooxml.package import Part
from teachers_aid.reading.ooxml.pictures import (
    drawn_picture,
    is_marked_decorative,
    old_picture,
    size_of,
)
from teachers_aid.reading.spans import PICTURE, Span
from teachers_aid.translation import gettext as _

_MOST_OF_A_PAGE = 0.7 * 595 * 842  # In square points.
_NARROWEST_PAGE = 7_000_000  # In EMU: just under A4's width.
_EMU_PER_TWIP = 635


class Drawing:
    """Pictures stay in the line of text. Everything else follows its paragraph."""

    def __init__(
        self, element: Element, part: Part, read_text_box: Callable[[Element], list[Block]]
    ) -> None:
        self.pictures: list[Span] = []
        self.blocks: list[Block] = []
        self._part = part
        self._read_text_box = read_text_box
        frame = element.find(f"*/{WP}docPr")
        if frame is not None and is_true(frame.get("hidden")):
            return
        if _is_off_the_page(element, part):
            part.package.notice(visibility.NOTICE)
            return
        self._walk(element)
        description, link = drawing_text.description(frame), drawing_text.link(frame, part)
        if len(self.pictures) == 1:
            only = self.pictures[0]
            self.pictures = [only._replace(text=description or only.text, link=link or only.link)]
        elif description and not self.blocks:
            self.pictures.insert(0, Span(description, PICTURE, link))
        size = size_of(element.find(f"*/{WP}extent"))
        is_behind = is_true(attribute(element, WP + "anchor", "behindDoc"))
        is_background = is_behind and size is not None and size[0] * size[1] > _MOST_OF_A_PAGE
        is_in_group = element.find(f".//{A}chExt") is not None
        for source in (span.source for span in self.pictures if span.source):
            source.is_decoration |= is_background or is_marked_decorative(frame)
            # In a group, a picture's own size is on the group's scale.
            source.size = None if is_in_group else size or source.size

    def _walk(self, parent: Element) -> None:
        for child in parent:
            if local_name(child) == "txbxContent":
                self.blocks += self._read_text_box(child)
            elif child.tag in GRAPHICS:
                self.blocks += read_graphic(child, self._part)
            elif child.tag in (PIC + "pic", A + "pic"):
                description = drawing_text.description(child.find("*/{*}cNvPr"))
                source = drawn_picture(child, self._part)
                self.pictures.append(Span(description, PICTURE, source=source))
            elif child.tag == V + "imagedata":
                source = old_picture(child, parent, self._part)
                self.pictures.append(Span(parent.get("alt", ""), PICTURE, source=source))
            elif child.tag == V + "textpath" and (words := child.get("string")):
                self.blocks.append(text_block(words))
            elif local_name(child) in ("OLEObject", "objectEmbed"):
                self._part.package.notice(_(OBJECT_NOTICE))
            elif child.tag == A + "txBody":
                self.blocks += drawing_text.paragraphs(child, self._part)
            elif "visibility:hidden" not in child.get("style", ""):
                self._walk(child)


def _is_off_the_page(drawing: Element, part: Part) -> bool:
    """Only where it is placed from the page's own corner is that certain."""
    for axis, length, side in (("H", "cx", "w"), ("V", "cy", "h")):
        stated = drawing.findtext(f"*/{WP}position{axis}[@relativeFrom='page']/{WP}posOffset")
        if not (offset := integer(stated)):
            continue
        if offset + integer(attribute(drawing, f"*/{WP}extent", length), -offset) < 0:
            return True
        if offset > _NARROWEST_PAGE:
            sizes = [integer(size.get(W + side)) for size in part.root.iter(W + "pgSz")]
            if sizes and offset > max(sizes) * _EMU_PER_TWIP:
                return True
    return False
