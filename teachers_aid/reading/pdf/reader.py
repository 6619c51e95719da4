"""A PDF as a Document."""

from __future__ import annotations

import re
from itertools import pairwise

from teachers_aid.chat import Attachment
from teachers_aid.reading import typed, visibility
from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.document import Document
from teachers_aid.reading.pdf import footnotes, headings, slides
from teachers_aid.reading.pdf.blocks import Block, Layout, body_size
from teachers_aid.reading.pdf.margins import take_margins
from teachers_aid.reading.pdf.pages import Page, Pdf, read_pages
from teachers_aid.reading.pdf.scans import read_scans
from teachers_aid.reading.pdf.writer import Writer
from teachers_aid.reading.wording import on_pages
from teachers_aid.text import escaping
from teachers_aid.translation import gettext as _

_REST_OF_SENTENCE = re.compile(r".{1,400}?[.!?][”\")]?(?: (?![a-z])|$)")


def read_pdf(file: Attachment) -> Document:
    with read_pages(file) as (pdf, pages):
        builder = DocumentBuilder(file.name)
        if pdf.has_unseen_text:
            builder.notices.append(visibility.NOTICE)
        read_scans(pdf, pages, builder)
        return _document(pdf, pages, builder)


def _document(pdf: Pdf, pages: list[Page], builder: DocumentBuilder) -> Document:
    bookmarks = pdf.bookmarks()
    garbled = [page.number for page in pages if any(x.mark == "garbled" for x in page.lines)]
    if garbled:
        builder.notices.append(
            _("%(name)s: a formula or some letters could not be read on %(pages)s.")
            % {"name": builder.name, "pages": on_pages(garbled)}
        )
    if any(page.overlay.has_comments for page in pages):
        builder.notices.append(_("%(name)s: comments were left out.") % {"name": builder.name})
    size = body_size(pages)
    is_deck = slides.is_deck(pages, size)
    margins = take_margins(pages, size, is_deck)
    for page in pages:
        footnotes.join_marks(page)
    layout = Layout(pages, pdf.is_from_tex)
    if is_deck:
        builder.kind, builder.title = "slides", slides.mark_slides(pages, bookmarks, size)
    else:
        headings.mark_outline(pages, bookmarks)
    blocks = [block for page in pages for block in layout.blocks(page)]
    if not is_deck:
        blocks, builder.title = headings.with_typed_headings(blocks, pages)
        blocks = footnotes.with_notes_in_place(blocks, size)
    headings.mark_bold_lines(blocks)
    _finish_sentences(blocks, layout, size)
    writer = Writer(builder, pdf, layout)
    writer.write(pages, blocks)
    for number, text in margins:
        writer.move_to(number)
        builder.add(escaping.paragraph(text), "margin")
    return builder.build()


def _finish_sentences(blocks: list[Block], layout: Layout, size: float) -> None:
    """A sentence that a page break cuts in two is given whole on the page where it starts."""
    body = [block for block in blocks if block.level or block.lines[0].size >= 0.95 * size]
    for before, after in pairwise(body):
        if before.page + 1 != after.page or before.level or after.level:
            continue
        if before.is_row or after.is_row or before.is_code or after.is_code:
            continue
        is_cut = len(before.lines[-1].text) > 30 and not typed.ends_sentence(before.text)
        runs_on = after.text[:1].islower() and not typed.list_item(after.text)
        if before.text and is_cut and runs_on and (rest := _REST_OF_SENTENCE.match(after.text)):
            before.text = layout.line_end(before.text, after.text) + rest[0].rstrip()
            after.text = after.text[rest.end() :]
