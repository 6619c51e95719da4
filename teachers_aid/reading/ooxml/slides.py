"""Reads PowerPoint files: .pptx, .pptm, .ppsx and .potx, transitional or strict."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from teachers_aid.chat.attachment import Attachment
from teachers_aid.reading import refusals
from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.document import Document
from teachers_aid.reading.ooxml.blocks import Note, Paragraph
from teachers_aid.reading.ooxml.names import P, R, attribute, integer, is_true
from teachers_aid.reading.ooxml.package import Package, Part
from teachers_aid.reading.ooxml.slide_layouts import Templates
from teachers_aid.reading.ooxml.slide_shapes import Slide, speaker_notes
from teachers_aid.reading.ooxml.writer import Writer
from teachers_aid.reading.spans import Span, plain_text
from teachers_aid.reading.wording import ranges
from teachers_aid.translation import gettext as _
from teachers_aid.translation import ngettext


def read_slides(file: Attachment) -> Document:
    builder = DocumentBuilder(file.name, "slides")
    writer = Writer(builder)
    templates = Templates()
    has_title = False
    with refusals.explaining(file.name):
        package = Package(file)
        deck = package.main_part(P + "presentation", _("a PowerPoint presentation"))
        width, height = (integer(attribute(deck.root, P + "sldSz", side)) for side in ("cx", "cy"))
        size = (width, height) if min(width, height) > 0 else None
        for number, part in _shown_slides(deck):
            slide = Slide(part, templates.layout_of(part), size)
            if not slide.title and builder.location.slide is None:
                slide.take_largest_line()
            title = plain_text(slide.title)
            # A slide with only a logo may come first.
            if slide.is_title_slide and not has_title and (builder.location.slide or 0) < 2:
                builder.title = title
            has_title |= bool(title)
            builder.move_to(slide=number)
            heading = slide.title if title else [Span(f"Slide {number}"), *slide.title]
            writer.write([Paragraph(heading, level=1), *slide.blocks])
            builder.mark = "speaker"
            writer.write([Note("Speaker notes:", speaker_notes(part))])
            builder.mark = ""
            writer.write_margin(slide.footer)
    builder.notices += package.reading.notices
    document = builder.build()
    # Our own "Slide 1" must not make a blank deck look as if it had text.
    return document if has_title or any(document.passages()) else replace(document, sections=())


def _shown_slides(deck: Part) -> Iterator[tuple[int, Part]]:
    package, hidden = deck.package, []
    for number, entry in enumerate(deck.root.iterfind(f"{P}sldIdLst/{P}sldId"), 1):
        if part := deck.content(entry.get(R + "id")):
            if is_true(part.root.get("show", "1")):
                yield number, part
            else:
                hidden.append(number)
    if hidden:
        notice = ngettext(
            "Slide %(numbers)s is hidden and was left out.",
            "Slides %(numbers)s are hidden and were left out.",
            len(hidden),
        )
        package.notice(notice % {"numbers": ranges(hidden)})
