"""The content of one slide: its title, its shapes in reading order, and its footer."""

from __future__ import annotations

from teachers_aid.reading.elements import Element
from teachers_aid.reading.ooxml import drawing_text
from teachers_aid.reading.ooxml.blocks import Block, Paragraph, all_paragraphs
from teachers_aid.reading.ooxml.graphics import GRAPHICS, OBJECT_NOTICE, read_graphic
from teachers_aid.reading.ooxml.names import A, P, is_true
from teachers_aid.reading.ooxml.package import Part
from teachers_aid.reading.ooxml.slide_layouts import Inherited, Template, own_box, placeholder
from teachers_aid.reading.ooxml.slide_order import Box, Shape, reading_order
from teachers_aid.reading.ooxml.slide_surface import Surface
from teachers_aid.reading.spans import PICTURE, Span, is_blank, plain_text
from teachers_aid.translation import gettext as _

_SHAPES = (P + "sp", P + "pic", P + "graphicFrame", P + "grpSp", P + "cxnSp")
# Sizes of text are in hundredths of a point.
_DEFAULT_SIZE = 1800
_SMALLEST_TITLE = 2400
_MAX_TITLE_LENGTH = 100


class Slide:
    def __init__(self, part: Part, layout: Template, size: tuple[int, int] | None) -> None:
        self._surface = Surface(part, layout, size)
        self._part = part
        self._layout = layout
        self.title: list[Span] = []
        self.is_title_slide = False
        self.footer: list[Block] = []
        if part.first("comments"):
            part.package.notice(_("Comments were left out."))
        tree = part.root.find(f"{P}cSld/{P}spTree")
        self.blocks = [] if tree is None else self._group(tree)
        if not self.title:
            self._take_typed_title()

    def _group(self, group: Element) -> list[Block]:
        shapes: list[Shape] = []
        for element in group.iterchildren(*_SHAPES):
            properties = element.find(f"*/{P}cNvPr")
            if properties is not None and is_true(properties.get("hidden")):
                self._part.package.notice(_("Hidden shapes were left out."))
                continue
            holder = placeholder(element)
            inherited = Inherited() if holder is None else self._layout.inherited(holder)
            box = own_box(element) or inherited.box
            if element.tag != P + "grpSp" and self._surface.remove_unseen_text(element, box):
                continue
            blocks = self._content(element, properties, inherited)
            if _is_empty(blocks) or self._set_aside(holder, blocks):
                continue
            # A shape with no position stays beside the one drawn before it.
            box = box or (shapes[-1].box if shapes else Box(0, 0, 0, 0))
            shapes.append(Shape(box, blocks))
        return [block for shape in reading_order(shapes) for block in shape.blocks]

    def _content(
        self, shape: Element, properties: Element | None, inherited: Inherited
    ) -> list[Block]:
        if shape.tag == P + "grpSp":
            return self._group(shape)
        link = drawing_text.link(properties, self._part)
        blocks: list[Block] = []
        for body in shape.iterchildren(P + "txBody"):
            for paragraph in drawing_text.paragraphs(body, self._part, inherited.list_styles):
                paragraph.spans = [
                    span._replace(link=span.link or link) for span in paragraph.spans
                ]
                blocks.append(paragraph)
        for item in shape.iterfind(f"{A}graphic/{A}graphicData/*"):
            if item.tag == A + "tbl":
                blocks.append(drawing_text.table(item, self._part))
            elif item.tag in GRAPHICS:
                blocks += read_graphic(item, self._part)
            elif item.tag == P + "oleObj":
                self._part.package.notice(_(OBJECT_NOTICE))
        if _is_empty(blocks) and _shows_a_picture(shape):
            description = drawing_text.description(properties)
            return [Paragraph([Span(description, PICTURE, link, self._surface.picture(shape))])]
        return blocks

    def _set_aside(self, holder: Element | None, blocks: list[Block]) -> bool:
        """Take the title and the margins out of the slide's body."""
        kind = None if holder is None else holder.get("type")
        if kind in ("title", "ctrTitle") and not self.title:
            self.title = [s for line in all_paragraphs(blocks) for s in (*line.spans, Span(" "))]
            self.is_title_slide = kind == "ctrTitle"
            return True
        if kind in ("ftr", "hdr", "dt"):
            self.footer += blocks
        return kind in ("ftr", "hdr", "dt", "sldNum")

    def take_largest_line(self) -> None:
        """On a first slide, a logo's words or a series may stand above the title."""
        lines = [b for b in self.blocks if isinstance(b, Paragraph) and plain_text(b.spans)]
        size = max((line.size for line in lines), default=0)
        largest = [line for line in lines if line.size == size]
        spans = [span for line in largest for span in (*line.spans, Span(" "))]
        is_short = len(largest) <= 3 and len(plain_text(spans)) <= _MAX_TITLE_LENGTH
        if size >= _SMALLEST_TITLE and is_short and not any(line.label for line in lines):
            self.title = spans
            self.blocks = [b for b in self.blocks if all(b is not line for line in largest)]

    def _take_typed_title(self) -> None:
        """Without a title placeholder, a short first line in the largest type is the title."""
        worded = [b for b in self.blocks if not isinstance(b, Paragraph) or plain_text(b.spans)]
        if not worded or not isinstance(first := worded[0], Paragraph) or first.label:
            return
        others = max((p.size or _DEFAULT_SIZE for p in all_paragraphs(worded[1:])), default=0)
        stands_out = first.size >= _SMALLEST_TITLE and first.size > others
        if stands_out and len(plain_text(first.spans)) <= _MAX_TITLE_LENGTH:
            self.title = first.spans
            self.blocks = [block for block in self.blocks if block is not first]


def speaker_notes(slide: Part) -> list[Block]:
    part = slide.first("notesSlide")
    if part is None or not part.package.first_visit(part.name):
        return []
    blocks: list[Block] = []
    for shape in part.root.iter(P + "sp"):
        holder = placeholder(shape)
        if holder is None or holder.get("type", "body") == "body":
            for body in shape.iterchildren(P + "txBody"):
                blocks += drawing_text.paragraphs(body, part)
    return blocks


def _is_empty(blocks: list[Block]) -> bool:
    return all(isinstance(block, Paragraph) and is_blank(block.spans) for block in blocks)


def _shows_a_picture(shape: Element) -> bool:
    """A picture, an embedded object, or a shape that is filled with a picture."""
    return shape.tag in (P + "pic", P + "graphicFrame") or (
        shape.find(f"{P}spPr/{A}blipFill") is not None
    )
