"""Writes a PDF's blocks, pictures and links into a document."""

from __future__ import annotations

import math
import re
from collections import defaultdict

from teachers_aid.pictures.image import MAX_SIDE
from teachers_aid.reading import typed
from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.document import PassageKind
from teachers_aid.reading.pdf.annotations import Link
from teachers_aid.reading.pdf.blocks import Block, Layout
from teachers_aid.reading.pdf.figures import Figure
from teachers_aid.reading.pdf.lines import HYPHEN, Line
from teachers_aid.reading.pdf.links import has_words, is_within, linked
from teachers_aid.reading.pdf.pages import Page, Pdf
from teachers_aid.reading.pdf.rendering import render
from teachers_aid.reading.pictures.source import Area, PictureSource
from teachers_aid.reading.spans import fenced, link_line
from teachers_aid.text import escaping

_BREAK_IN_WORD = re.compile(f"[{HYPHEN}\x02]")


class Writer:
    def __init__(self, builder: DocumentBuilder, pdf: Pdf, layout: Layout) -> None:
        self.builder, self.pdf, self.layout = builder, pdf, layout
        self.nesting = typed.ListNesting(tolerance=6)
        # The header of the table that is open.
        self.header: list[str] = []
        # What would have cut that table in two, and follows it.
        self.waiting: list[tuple[str, bool]] = []
        # Those of the page that have not found their words yet.
        self.links: list[Link] = []
        self.addresses: set[str] = set()
        self.above: Line | None = None

    def write(self, pages: list[Page], blocks: list[Block]) -> None:
        by_page = defaultdict(list)
        for block in _with_whole_rows(blocks):
            by_page[block.page].append(block)
        for page in pages:
            self.move_to(page.number)
            figures = sorted(page.figures, key=lambda figure: (figure.box.top, -figure.box.left))
            printed = "".join(line.text for line in page.lines)
            self.links = [
                link
                for link in page.overlay.links
                if link.address not in printed and (has_words(link) or not link.words)
            ]
            for block in by_page[page.number]:
                if block.level:
                    self._loose_links(above=block.lines[0].y + 20)
                for figure in figures[::-1]:
                    if _precedes(figure, block):
                        figures.remove(figure)
                        self._figure(figure, page)
                self._block(block)
            for figure in reversed(figures):
                self._figure(figure, page)
            self._loose_links(above=-math.inf)
        self._close_table()

    def move_to(self, number: int) -> None:
        if self.builder.kind == "slides":
            self.builder.move_to(slide=number)
        else:
            self.builder.move_to(page=number)

    def _loose_links(self, above: float) -> None:
        """Each address once, after the text: those of headings, of code and of pictures."""
        for words, address, y in self.links:
            if y > above and address not in self.addresses:
                self.addresses.add(address)
                self._aside(link_line(_BREAK_IN_WORD.sub("", words), address), is_picture=False)

    def _add(self, markdown: str, block: Block, kind: PassageKind = "paragraph") -> None:
        for link in self.links.copy():
            if is_within(link, block) and (text := linked(markdown, link, block)):
                markdown = text
                self.links.remove(link)
                self.addresses.add(link.address)
        self.builder.add(markdown, kind)

    def _figure(self, figure: Figure, page: Page) -> None:
        box, number = figure.box, page.number
        place = Area(box.left, -box.top, box.right, -box.bottom)
        whole = Area(page.box.left, -page.box.top, page.box.right, -page.box.bottom)
        source = PictureSource(
            figure.identity,
            lambda: render(self.pdf.page(number), box, figure.scale, MAX_SIDE),
            size=(box.width, box.height),
            place=place.within(whole),
            is_decoration=not figure.description and _is_background(figure, page),
            is_rendered=True,
        )
        if figure.identity is None:  # A formula is neither a logo nor a rule, whatever its shape.
            source.size = source.place = None
        self._aside(self.builder.place(figure.description, source), is_picture=True)

    def _aside(self, markdown: str, is_picture: bool) -> None:
        self.waiting.append((markdown, is_picture))
        if not self.header:
            self._close_table()

    def _close_table(self) -> None:
        for markdown, is_picture in self.waiting:
            self.builder.add(markdown, "picture" if is_picture else "note")
        self.header, self.waiting = [], []

    def _block(self, block: Block) -> None:
        if not block.is_row:
            self._close_table()
        for line in block.lines:
            self.builder.mark = self.builder.mark or line.mark
        text, first = block.text.replace(HYPHEN, "-"), block.lines[0]
        if self.above and first.left > self.above.right and first.y > self.above.y:
            self.nesting.close()  # The next column is no deeper level of a list.
        self.above = first
        if block.is_row:
            self._row(block)
        elif not (block.level or block.is_code) and (item := typed.list_item(text)):
            self._add(self.nesting.markdown(item, first.left), block, "list_item")
        else:
            self.nesting.close()
            if block.level:
                self.builder.heading(" ".join(text.split()), block.level)
            elif block.is_code:
                self.builder.add(fenced(text), "code")
            elif block.is_bold and text:
                self._add(f"**{escaping.escape(text)}**", block)
            else:
                self._add(escaping.paragraph(text), block)
        self.builder.mark = ""

    def _row(self, block: Block) -> None:
        cells = escaping.cells([self.layout.unbroken(cell) for cell in block.lines[0].cells])
        if len(cells) != len(self.header):
            self._close_table()
            self.header = cells
            self._add(escaping.table_header(cells, len(cells)), block, "table_header")
        else:
            self._add(escaping.table_row(cells), block, "table_row")


def _precedes(figure: Figure, block: Block) -> bool:
    """A picture at the top of the second column does not stand before the text of the first."""
    first = block.lines[0]
    is_other_column = len(block.lines) > 1 and figure.box.left > max(x.right for x in block.lines)
    return figure.box.bottom >= first.y and not is_other_column


def _is_background(figure: Figure, page: Page) -> bool:
    """Behind the page's text, or behind a heading as its banner or its shadow."""
    box = figure.box
    over = [line for line in page.lines if box.has((line.left + line.right) / 2, line.y)]
    if figure.identity is None or not over:
        return False
    if figure.fills_page:
        return 2 * len(over) > len(page.lines)
    inked = sum((line.right - line.left) * line.size for line in over)
    return box.width > 6 * box.height or inked > 0.3 * box.width * box.height


def _runs_on(row: tuple[str, ...], following: tuple[str, ...]) -> bool:
    return not following[0] or (following[0][0].islower() and row[0][:1].isupper())


def _whole_cell(start: str, rest: str) -> str:
    return (start + ("\n" if typed.list_item(rest) else " ") + rest).strip()


def _with_whole_rows(blocks: list[Block]) -> list[Block]:
    """A row that a page break cuts is given whole on the page where it starts."""
    kept: list[Block] = []
    header: tuple[str, ...] = ()
    for before, block in zip([*blocks[:1], *blocks], blocks, strict=False):
        last, cells = kept[-1] if kept else None, block.lines[0].cells
        follows_header = last is not before and before.lines[0].cells == header
        opens_page = before.page < block.page or follows_header
        if last is None or not (block.is_row and last.is_row) or len(cells) != len(header):
            header = cells if block.is_row else ()
        elif last.page < block.page and cells == header:
            continue
        elif opens_page and _runs_on(last.lines[0].cells, cells):
            last.lines[0].cells = tuple(map(_whole_cell, last.lines[0].cells, cells))
            continue
        kept.append(block)
    return _without_lone_headers(kept)


def _without_lone_headers(blocks: list[Block]) -> list[Block]:
    """A header that a page repeats over a row which holds a picture or a table of its own."""
    seen: set[tuple[str, ...]] = set()
    kept: list[Block] = []
    for block, after in zip(blocks, [*blocks[1:], None], strict=False):
        cells = block.lines[0].cells if block.is_row else ()
        has_rows = after and after.is_row and len(after.lines[0].cells) == len(cells)
        opens = not (kept and kept[-1].is_row and len(kept[-1].lines[0].cells) == len(cells))
        if not (cells and cells in seen and opens and not has_rows):
            kept.append(block)
        seen.add(cells)
    return kept
