"""A PDF as a Document."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from itertools import pairwise

from teachers_aid.chat import Attachment
from teachers_aid.errors import ReadError
from teachers_aid.reading import typed
from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.document import Document
from teachers_aid.reading.pdf import headings
from teachers_aid.reading.pdf.annotations import Link
from teachers_aid.reading.pdf.blocks import Block, Layout, body_size
from teachers_aid.reading.pdf.columns import Box
from teachers_aid.reading.pdf.lines import HYPHEN
from teachers_aid.reading.pdf.margins import in_margin, take_margins
from teachers_aid.reading.pdf.pages import Figure, Page, read_pages
from teachers_aid.reading.spans import link_line
from teachers_aid.reading.wording import ranges
from teachers_aid.text import escaping

_BREAK_IN_WORD = re.compile(f"[{HYPHEN}\x02]")
_REST_OF_SENTENCE = re.compile(r".{1,400}?[.!?][”\")]?(?: (?![a-z])|$)")


def read_pdf(file: Attachment) -> Document:
    pages, bookmarks = read_pages(file)
    unread = [page.number for page in pages if _lacks_text(page)]
    if len(unread) == len(pages) and not all(page.is_blank for page in pages):
        raise ReadError(
            f"{file.name} is a scan, with no text to read; run it through OCR, "
            "or attach it in a chat with a model that reads PDFs."
        )
    builder = DocumentBuilder(file.name)
    if unread:
        builder.notices.append(
            f"{file.name}: no text could be read on page{'s' * (len(unread) > 1)} "
            f"{ranges(unread)}; a scanned page needs OCR first."
        )
    if any(page.overlay.has_comments for page in pages):
        builder.notices.append(f"{file.name}: comments were left out.")
    size = body_size(pages)
    margins = take_margins(pages, size)
    layout = Layout(pages)
    headings.mark_outline(pages, bookmarks)
    blocks = [block for page in pages for block in layout.blocks(page)]
    # A lone bookmark is the title, and says nothing of the parts.
    if len(bookmarks) < 2 and blocks:
        headings.mark_by_type(blocks, size)
    _finish_sentences(blocks, layout, size)
    _Writer(builder).write(pages, blocks)
    for number, text in margins:
        builder.move_to(page=number)
        builder.add(escaping.paragraph(text), "margin")
    return builder.build()


def _lacks_text(page: Page) -> bool:
    """A scanner's stamp or a page number does not make a scanned page readable."""
    if any(figure.fills_page for figure in page.figures):
        return all(in_margin(line, page) and line.size < 16 for line in page.lines)
    return not page.lines


def _finish_sentences(blocks: list[Block], layout: Layout, size: float) -> None:
    """A sentence that a page break cuts in two is given whole on the page where it starts."""
    body = [block for block in blocks if block.level or block.lines[0].size >= 0.95 * size]
    for before, after in pairwise(body):
        if before.page + 1 != after.page or before.level or after.level or after.is_row:
            continue
        is_cut = len(before.lines[-1].text) > 30 and not typed.ends_sentence(before.text)
        runs_on = after.text[:1].islower() and not typed.list_item(after.text)
        if before.text and is_cut and runs_on and (rest := _REST_OF_SENTENCE.match(after.text)):
            before.text = layout.line_end(before.text, after.text) + rest[0].rstrip()
            after.text = after.text[rest.end() :]


class _Writer:
    def __init__(self, builder: DocumentBuilder) -> None:
        self.builder = builder
        self.nesting = typed.ListNesting(tolerance=6)
        self.columns = 0
        self.addresses: set[str] = set()

    def write(self, pages: list[Page], blocks: list[Block]) -> None:
        by_page = defaultdict(list)
        for block in blocks:
            by_page[block.page].append(block)
        uses = Counter(figure.box for page in pages for figure in page.figures)
        for page in pages:
            self.builder.move_to(page=page.number)
            figures = [figure for figure in page.figures if _is_content(figure, page, uses)]
            figures.sort(key=lambda figure: figure.box[3])
            printed = "".join(line.text for line in page.lines)
            links = [link for link in page.overlay.links if link.address not in printed]
            for block in by_page[page.number]:
                if block.level:
                    self._links([link for link in links if link.y > block.lines[0].y + 20])
                while figures and figures[-1].box[1] >= block.lines[0].y:
                    self._figure(figures.pop())
                self._block(block)
            for figure in reversed(figures):
                self._figure(figure)
            self._links(links)

    def _links(self, links: list[Link]) -> None:
        """Each address once, after the text: a PDF's link is a box, and may cut through words."""
        for words, address, _ in links:
            if address not in self.addresses:
                self.addresses.add(address)
                self.columns = 0
                self.builder.add(link_line(_BREAK_IN_WORD.sub("", words), address), "note")

    def _figure(self, figure: Figure) -> None:
        self.columns = 0
        self.builder.add(self.builder.place(figure.description), "picture")

    def _block(self, block: Block) -> None:
        text, first = block.text.replace(HYPHEN, "-"), block.lines[0]
        item = typed.list_item(text)
        if block.is_row:
            self._row(escaping.cells([cell.replace(HYPHEN, "-") for cell in first.cells]))
            return
        self.columns = 0
        if item and not block.level:
            self.builder.add(self.nesting.markdown(item, first.left), "list_item")
            return
        self.nesting.close()
        if block.level:
            self.builder.heading(" ".join(text.split()), block.level)
        else:
            self.builder.add(escaping.paragraph(text))

    def _row(self, cells: list[str]) -> None:
        if len(cells) == self.columns:
            self.builder.add(escaping.table_row(cells), "table_row")
        else:
            self.columns = len(cells)
            self.builder.add(escaping.table_header(cells, self.columns), "table_header")


def _is_content(figure: Figure, page: Page, uses: Counter[Box]) -> bool:
    """Not a background behind the text, nor a logo in the margin of page after page."""
    if figure.fills_page:
        return not page.lines or bool(figure.description)
    zone = 0.15 * (page.top - page.bottom)
    at_edge = figure.box[1] > page.top - zone or figure.box[3] < page.bottom + zone
    return not (at_edge and uses[figure.box] > 1)
