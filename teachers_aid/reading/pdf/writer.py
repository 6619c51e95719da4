"""Writes a PDF's blocks, pictures and links into a document."""

from __future__ import annotations

import re
from collections import defaultdict

from teachers_aid.pictures.image import MAX_SIDE
from teachers_aid.reading import typed
from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.pdf.annotations import Link
from teachers_aid.reading.pdf.blocks import Block, Layout
from teachers_aid.reading.pdf.figures import Figure
from teachers_aid.reading.pdf.lines import HYPHEN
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
        self.addresses: set[str] = set()

    def write(self, pages: list[Page], blocks: list[Block]) -> None:
        by_page = defaultdict(list)
        for block in _with_whole_rows(blocks):
            by_page[block.page].append(block)
        for page in pages:
            self.move_to(page.number)
            figures = sorted(page.figures, key=lambda figure: (figure.box.top, -figure.box.left))
            printed = "".join(line.text for line in page.lines)
            links = [link for link in page.overlay.links if link.address not in printed]
            for block in by_page[page.number]:
                if block.level:
                    self._links([link for link in links if link.y > block.lines[0].y + 20])
                for figure in [each for each in reversed(figures) if _precedes(each, block)]:
                    figures.remove(figure)
                    self._figure(figure, page)
                self._block(block)
            for figure in reversed(figures):
                self._figure(figure, page)
            self._links(links)
        self._close_table()

    def move_to(self, number: int) -> None:
        if self.builder.kind == "slides":
            self.builder.move_to(slide=number)
        else:
            self.builder.move_to(page=number)

    def _links(self, links: list[Link]) -> None:
        """Each address once, after the text: a PDF's link is a box, and may cut through words."""
        for words, address, _ in links:
            if address not in self.addresses:
                self.addresses.add(address)
                self._aside(link_line(_BREAK_IN_WORD.sub("", words), address), is_picture=False)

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
        self.builder.mark = next((line.mark for line in block.lines if line.mark), "")
        text, first = block.text.replace(HYPHEN, "-"), block.lines[0]
        if block.is_row:
            self._row(escaping.cells([self.layout.unbroken(cell) for cell in first.cells]))
        elif not (block.level or block.is_code) and (item := typed.list_item(text)):
            self.builder.add(self.nesting.markdown(item, first.left), "list_item")
        else:
            self.nesting.close()
            if block.level:
                self.builder.heading(" ".join(text.split()), block.level)
            elif block.is_code:
                self.builder.add(fenced(text), "code")
            elif block.is_bold:
                self.builder.add(f"**{escaping.escape(text)}**")
            else:
                self.builder.add(escaping.paragraph(text))
        self.builder.mark = ""

    def _row(self, cells: list[str]) -> None:
        if len(cells) != len(self.header):
            self._close_table()
            self.header = cells
            self.builder.add(escaping.table_header(cells, len(cells)), "table_header")
        else:
            self.builder.add(escaping.table_row(cells), "table_row")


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


def _with_whole_rows(blocks: list[Block]) -> list[Block]:
    """A row that a page break cuts is given whole on the page where it starts."""
    kept: list[Block] = []
    header: tuple[str, ...] = ()
    for block in blocks:
        last, cells = kept[-1] if kept else None, block.lines[0].cells
        if last is None or not (block.is_row and last.is_row) or len(cells) != len(header):
            header = cells if block.is_row else ()
        elif last.page < block.page and cells == header:
            continue
        elif last.page < block.page and _runs_on(last.lines[0].cells, cells):
            pairs = zip(last.lines[0].cells, cells, strict=True)
            last.lines[0].cells = tuple(f"{start} {rest}".strip() for start, rest in pairs)
            continue
        kept.append(block)
    return kept
