"""Reads Word files: .docx, .docm, .dotx and .dotm, transitional or strict."""

from __future__ import annotations

from teachers_aid.chat.attachment import Attachment
from teachers_aid.reading import refusals
from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.document import Document
from teachers_aid.reading.elements import Element
from teachers_aid.reading.ooxml.blocks import Block, Paragraph, all_paragraphs
from teachers_aid.reading.ooxml.names import R, W, is_on
from teachers_aid.reading.ooxml.package import Package, Part
from teachers_aid.reading.ooxml.word_headings import with_typed_headings
from teachers_aid.reading.ooxml.word_styles import RunFormat, Styles
from teachers_aid.reading.ooxml.word_text import WordFile
from teachers_aid.reading.ooxml.writer import Writer
from teachers_aid.reading.spans import CODE, COLOURED, HIGHLIGHTED, is_blank, plain_text
from teachers_aid.reading.visibility import colour_of, is_coloured
from teachers_aid.translation import gettext as _


def read_word(file: Attachment) -> Document:
    builder = DocumentBuilder(file.name)
    with refusals.explaining(file.name):
        package = Package(file)
        document = package.main_part(W + "document", _("a Word document"))
        word = WordFile(document)
        blocks = word.read(document.root, document)
        _unmark_typewriter_text(blocks)
        stated = _settle_title(blocks)
        blocks, typed = with_typed_headings(blocks, word.contents)
        builder.title = stated or typed
        writer = Writer(builder)
        writer.write_margin(_margins(word, document, "header"))
        writer.write(blocks)
        writer.write_margin(_margins(word, document, "footer"))
    builder.notices += package.reading.notices
    return builder.build()


def marked_blocks(file: Attachment) -> list[Block]:
    """The body as it was typed, with its highlights and colours, and no headings worked out."""
    document = Package(file).main_part(W + "document", _("a Word document"))
    word = WordFile(document)
    word.styles = _MarkedStyles(document.first_root("styles"))
    blocks = word.read(document.root, document)
    _unmark_typewriter_text(blocks)
    return blocks


class _MarkedStyles(Styles):
    def run(self, paragraph_style: str, properties: Element | None) -> RunFormat:
        look = super().run(paragraph_style, properties)
        is_lit = look.highlight not in ("", "FFFFFF") or is_coloured(colour_of(look.shade))
        marks = HIGHLIGHTED * is_lit | COLOURED * is_coloured(colour_of(look.ink))
        return look._replace(format=look.format | marks)


def _unmark_typewriter_text(blocks: list[Block]) -> None:
    """A fixed-width font marks code, unless nearly the whole file is set in one."""
    paragraphs = [b for b in blocks if isinstance(b, Paragraph) and not (b.level or b.role)]
    spans = [span for paragraph in paragraphs for span in paragraph.spans]
    code = sum(len(span.text) for span in spans if span.format & CODE)
    if code > 0.9 * sum(len(span.text) for span in spans):
        for paragraph in all_paragraphs(blocks):
            paragraph.spans = [s._replace(format=s.format & ~CODE) for s in paragraph.spans]


def _settle_title(blocks: list[Block]) -> str:
    """The first lines in the Title style are the title. Later ones head chapters."""
    lines: list[str] = []
    complete = False
    for block in blocks:
        if not isinstance(block, Paragraph) or is_blank(block.spans):
            continue
        if block.role != "title":
            complete = bool(lines)
        elif complete:
            block.level, block.role = block.level or 1, ""
        elif text := plain_text(block.spans):
            lines.append(text)
    return " ".join(lines)


def _margins(word: WordFile, document: Part, kind: str) -> list[Paragraph]:
    """The headers or the footers that Word shows. It also keeps those that are switched off."""
    settings = document.first_root("settings")
    sections = list(document.root.iter(W + "sectPr"))
    shown = {
        "even": settings is not None and is_on(settings.find(W + "evenAndOddHeaders")),
        "first": any(is_on(section.find(W + "titlePg")) for section in sections),
    }
    blocks: list[Paragraph] = []
    for section in sections:
        for reference in section.iterchildren(f"{W}{kind}Reference"):
            if shown.get(reference.get(W + "type", ""), True) and (
                part := document.content(reference.get(R + "id"))
            ):
                blocks += all_paragraphs(word.read(part.root, part))
    # Tabs and cells part the owner's name from the title, and that from the page number.
    for block in blocks:
        block.spans = [span._replace(text=span.text.replace("\t", "\n")) for span in block.spans]
    return blocks
