"""Reads PowerPoint files: .pptx, .pptm, .ppsx and .potx, transitional or strict."""

from __future__ import annotations

from teachers_aid.chat.attachment import Attachment
from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.document import Document
from teachers_aid.reading.ooxml.blocks import Note, Paragraph
from teachers_aid.reading.ooxml.names import P, R, is_true
from teachers_aid.reading.ooxml.package import opened
from teachers_aid.reading.ooxml.slide_layouts import Templates
from teachers_aid.reading.ooxml.slide_shapes import Slide, speaker_notes
from teachers_aid.reading.ooxml.spans import Span, plain_text
from teachers_aid.reading.ooxml.writer import Writer


def read_slides(file: Attachment) -> Document:
    builder = DocumentBuilder(file.name, "slides")
    writer = Writer(builder)
    templates = Templates()
    with opened(file) as package:
        deck = package.main_part(P + "presentation", "a PowerPoint presentation")
        for number, entry in enumerate(deck.root.iterfind(f"{P}sldIdLst/{P}sldId"), 1):
            part = deck.content(entry.get(R + "id"))
            if part is None:
                builder.notices.append(f"Slide {number} is missing from the file.")
                continue
            if not is_true(part.root.get("show", "1")):
                builder.notices.append(f"Slide {number} is hidden and was left out.")
                continue
            slide = Slide(part, templates.layout_of(part))
            title = plain_text(slide.title)
            if slide.is_title_slide and builder.location.slide is None:
                builder.title = title
            if slide.has_hidden_shapes:
                builder.notices.append(f"Hidden shapes on slide {number} were left out.")
            builder.move_to(slide=number)
            heading = Paragraph(
                slide.title if title else [Span(f"Slide {number}"), *slide.title], 1
            )
            writer.write([heading, *slide.blocks, Note("Speaker notes:", speaker_notes(part))])
            writer.write_margin(slide.footer)
    return builder.build()
