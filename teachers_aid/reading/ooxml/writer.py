"""Writes blocks into a document as Markdown passages."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby

from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.document import Location, Passage, PassageKind, join_passages
from teachers_aid.reading.ooxml.blocks import BULLET, Block, Note, Paragraph, Table
from teachers_aid.reading.ooxml.lists import ListWriter
from teachers_aid.reading.pictures.source import STAND_IN
from teachers_aid.reading.spans import (
    LINE_BREAK,
    PICTURE,
    Span,
    fenced,
    is_blank,
    markdown_lines,
    plain_text,
    raw_text,
)
from teachers_aid.text import escaping

# Short rows are filled out only so far, or one very wide row would multiply a table's size.
_MAX_PADDED_WIDTH = 64

Written = tuple[str, PassageKind]


class Writer:
    def __init__(self, builder: DocumentBuilder) -> None:
        self._builder = builder
        self._notes: list[Note] = []
        self._margins: set[str] = set()

    def write(self, blocks: Iterable[Block]) -> None:
        for text, kind in self._passages(blocks, headings=True):
            self._builder.add(text, kind)
        self._write_notes()

    def write_margin(self, blocks: Iterable[Block]) -> None:
        """Write each line of a header or footer once, and no bare page number."""
        for line in self._flat_lines(blocks, in_cell=False):
            line = " ".join(STAND_IN.sub("", line).split())  # A picture here is a logo.
            if line not in self._margins and any(map(str.isalpha, line)):
                self._margins.add(line)
                self._builder.add(escaping.guard_start(line), "margin")

    def _write_notes(self) -> None:
        while self._notes:
            notes, self._notes = self._notes, []
            for note in notes:
                self._write_note(note)

    def _write_note(self, note: Note) -> None:
        passages = [Passage(text, Location(), kind) for text, kind in self._passages(note.blocks)]
        if passages:
            label = escaping.escape(note.label)
            gap = " " if passages[0].kind in ("paragraph", "picture") else "\n\n"
            self._builder.add((label + gap + join_passages(passages)).lstrip(), "note")

    def _passages(self, blocks: Iterable[Block], headings: bool = False) -> Iterator[Written]:
        items = ListWriter()
        for is_code, group in groupby(self._without_notes(blocks), key=_is_code):
            if is_code:
                items.close()
                yield _fenced(block for block in group if isinstance(block, Paragraph)), "code"
                continue
            for block in group:
                for name in block.bookmarks if isinstance(block, Paragraph) else ():
                    self._builder.anchor(name)
                if isinstance(block, Paragraph) and not (block.level and headings):
                    yield self._paragraph(block.with_typed_label(), items)
                    continue
                items.close()
                if isinstance(block, Paragraph):
                    yield from self._heading(block)
                elif isinstance(block, Table):
                    yield from self._table(block)
                elif isinstance(block, Passage):
                    yield block.text, block.kind

    def _without_notes(self, blocks: Iterable[Block]) -> Iterator[Block]:
        """Set notes aside, and drop empty paragraphs except between lines of code."""
        blanks: list[Block] = []
        in_code = False
        for block in blocks:
            if isinstance(block, Note):
                self._notes.append(block)
            elif isinstance(block, Paragraph) and is_blank(block.spans):
                blanks += [Paragraph([], role="code")] if in_code else []
            else:
                in_code = _is_code(block)
                yield from blanks if in_code else ()
                blanks = []
                yield block

    def _heading(self, heading: Paragraph) -> Iterator[Written]:
        """Open a section. The heading is plain text, so its links and pictures follow it."""
        if text := plain_text(heading.spans):
            self._write_notes()
            label = "" if heading.label == BULLET else heading.label
            self._builder.heading(f"{label} {text}".strip(), heading.level)
        for link, group in groupby(heading.spans, key=lambda span: span.link):
            outward = link and not link.startswith("#")
            spans = [
                s._replace(format=s.format & PICTURE)
                for s in group
                if outward or s.format & PICTURE
            ]
            if not is_blank(spans):
                yield self._paragraph(Paragraph(spans), ListWriter())

    def _paragraph(self, paragraph: Paragraph, items: ListWriter) -> Written:
        lines = [escaping.guard_start(line) for line in self._lines(paragraph.spans)]
        if paragraph.label:
            return items.add(paragraph, lines), "list_item"
        items.close()
        if paragraph.role == "caption":
            self._builder.caption(plain_text(paragraph.spans))
        if paragraph.role == "quote":
            lines = [f"> {line}" for line in lines]
        has_words = raw_text(paragraph.spans).strip()
        only_pictures = not has_words and any(span.format & PICTURE for span in paragraph.spans)
        return LINE_BREAK.join(lines), "picture" if only_pictures else "paragraph"

    def _lines(self, spans: list[Span]) -> list[str]:
        return markdown_lines(
            [
                Span(f" {self._builder.place(span.text, span.source)} ", 0, span.link)
                if span.format & PICTURE
                else span
                for span in spans
            ]
        )

    def _table(self, table: Table) -> Iterator[Written]:
        rows = [cells for row in table.rows if any(cells := [self._cell(cell) for cell in row])]
        width = max(map(len, rows), default=0)
        for index, cells in enumerate(rows):
            if index:
                padding = [""] * (min(width, _MAX_PADDED_WIDTH) - len(cells))
                yield escaping.table_row(cells + padding), "table_row"
            else:
                yield escaping.table_header(cells, width), "table_header"

    def _cell(self, blocks: list[Block]) -> str:
        return "<br>".join(self._flat_lines(blocks, in_cell=True)).replace("|", "\\|")

    def _flat_lines(self, blocks: Iterable[Block], in_cell: bool) -> Iterator[str]:
        """Blocks as lines of inline Markdown, for places that can hold nothing else."""
        for block in blocks:
            if isinstance(block, Paragraph):
                label = [Span(f"{block.label} ")] if block.label else []
                yield from [] if is_blank(block.spans) else self._lines(label + block.spans)
            elif isinstance(block, Table):
                gap = "<br>" if in_cell else " "
                rows = [[gap.join(self._flat_lines(c, in_cell)) for c in row] for row in block.rows]
                lines = [escaping.inner_table(rows)] if in_cell else map(" ".join, rows)
                yield from filter(None, map(str.strip, lines))
            elif isinstance(block, Note):
                self._notes.append(block)
            else:
                yield from block.text.splitlines()


def _is_code(block: Block) -> bool:
    return isinstance(block, Paragraph) and not block.level and block.is_code()


def _fenced(paragraphs: Iterable[Paragraph]) -> str:
    return fenced("\n".join(raw_text(paragraph.spans) for paragraph in paragraphs).strip("\n"))
