"""Writes blocks into a document as Markdown passages."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.document import Location, Passage, PassageKind, join_passages
from teachers_aid.reading.ooxml.blocks import BULLET, Block, Note, Paragraph, Table
from teachers_aid.reading.ooxml.spans import (
    PICTURE,
    Span,
    escape_start,
    is_blank,
    longest_backtick_run,
    markdown_lines,
    plain_text,
    raw_text,
)

_LINE_BREAK = "  \n"
_MARKDOWN_NUMBER = re.compile(r"(0|[1-9][0-9]{0,8})([.)])")
_MAX_LIST_DEPTH = 9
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
        for line in self._flat_lines(blocks, " "):
            if line not in self._margins and any(map(str.isalpha, line)):
                self._margins.add(line)
                self._builder.add(escape_start(line), "margin")

    def _write_notes(self) -> None:
        while self._notes:
            notes, self._notes = self._notes, []
            for note in notes:
                self._write_note(note)

    def _write_note(self, note: Note) -> None:
        passages = [Passage(text, Location(), kind) for text, kind in self._passages(note.blocks)]
        if passages:
            label = escape_start("".join(markdown_lines([Span(note.label)])))
            gap = " " if passages[0].kind in ("paragraph", "picture") else "\n\n"
            self._builder.add(label + gap + join_passages(passages), "note")

    def _passages(self, blocks: Iterable[Block], headings: bool = False) -> Iterator[Written]:
        items = _List()
        for is_code, group in groupby(self._without_notes(blocks), key=_is_code):
            if is_code:
                items.close()
                yield _fenced(block for block in group if isinstance(block, Paragraph)), "code"
                continue
            for block in group:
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
            spans = [span for span in group if link or span.format & PICTURE]
            if not is_blank(spans):
                yield self._paragraph(Paragraph(spans), _List())

    def _paragraph(self, paragraph: Paragraph, items: _List) -> Written:
        lines = [escape_start(line) for line in self._lines(paragraph.spans)]
        if paragraph.label:
            return items.add(paragraph, lines), "list_item"
        items.close()
        if paragraph.role == "quote":
            lines = [f"> {line}" for line in lines]
        has_words = raw_text(paragraph.spans).strip()
        only_pictures = not has_words and any(span.format & PICTURE for span in paragraph.spans)
        return _LINE_BREAK.join(lines), "picture" if only_pictures else "paragraph"

    def _lines(self, spans: list[Span]) -> list[str]:
        return markdown_lines(
            [
                Span(f" {self._builder.picture(span.text)} ", 0, span.link)
                if span.format & PICTURE
                else span
                for span in spans
            ]
        )

    def _table(self, table: Table) -> Iterator[Written]:
        rows = [cells for row in table.rows if any(cells := [self._cell(cell) for cell in row])]
        width = max(map(len, rows), default=0)
        for index, cells in enumerate(rows):
            cells += [""] * ((min(width, _MAX_PADDED_WIDTH) if index else width) - len(cells))
            line = f"| {' | '.join(cells)} |"
            if index:
                yield line, "table_row"
            else:
                yield f"{line}\n|{'---|' * width}", "table_header"

    def _cell(self, blocks: list[Block]) -> str:
        return "<br>".join(self._flat_lines(blocks, " | ")).replace("|", "\\|")

    def _flat_lines(self, blocks: Iterable[Block], between_cells: str) -> Iterator[str]:
        """Blocks as lines of inline Markdown, for places that can hold nothing else."""
        for block in blocks:
            if isinstance(block, Paragraph):
                label = [Span(f"{block.label} ")] if block.label else []
                yield from [] if is_blank(block.spans) else self._lines(label + block.spans)
            elif isinstance(block, Table):
                for row in block.rows:
                    cells = [" ".join(self._flat_lines(cell, between_cells)) for cell in row]
                    yield from [between_cells.join(cells).strip()] if any(cells) else []
            elif isinstance(block, Note):
                self._notes.append(block)
            else:
                yield from block.text.splitlines()


@dataclass(slots=True)
class _Item:
    depth: tuple[int, ...]
    # The column at which the item's text starts, and so the indent of its children.
    column: int
    # The label that Markdown would show on the next item. A bullet has none.
    next_label: str
    escaped_number: bool


class _List:
    """Indents and labels items so that, once rendered, they show the labels that Office shows.

    Markdown only counts 1, 2, 3. Any other label is written as text after a bullet.
    """

    def __init__(self) -> None:
        self._open: list[_Item] = []

    def close(self) -> None:
        self._open.clear()

    def add(self, paragraph: Paragraph, lines: list[str]) -> str:
        sibling = None
        while self._open and (
            self._open[-1].depth >= paragraph.depth or len(self._open) >= _MAX_LIST_DEPTH
        ):
            sibling = self._open.pop()
        indent = self._open[-1].column if self._open else 0
        label = paragraph.label
        number = _MARKDOWN_NUMBER.fullmatch(label)
        marker, next_label = BULLET, ""
        if number and self._counts_to(label, sibling):
            marker, next_label = label, f"{int(number[1]) + 1}{number[2]}"
        elif label != BULLET:
            lines[0] = escape_start(f"{''.join(markdown_lines([Span(label)]))} {lines[0]}")
        column = indent + len(marker) + 1
        self._open.append(
            _Item(paragraph.depth, column, next_label, bool(number and not next_label))
        )
        return f"{' ' * indent}{marker} " + (_LINE_BREAK + " " * column).join(lines)

    def _counts_to(self, label: str, sibling: _Item | None) -> bool:
        if sibling is None:
            # A list straight under an item's text is only seen as one if it starts at 1.
            return not self._open or label[:-1] == "1"
        if sibling.next_label.endswith(label[-1]):
            return sibling.next_label == label
        return not sibling.escaped_number


def _is_code(block: Block) -> bool:
    return isinstance(block, Paragraph) and not block.level and block.is_code()


def _fenced(paragraphs: Iterable[Paragraph]) -> str:
    code = "\n".join(raw_text(paragraph.spans) for paragraph in paragraphs).strip("\n")
    fence = "`" * max(3, longest_backtick_run(code) + 1)
    return f"{fence}\n{code}\n{fence}"
