"""Headings: from the outline where the file has one, and from the type."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from dataclasses import replace
from itertools import groupby

from teachers_aid.reading import typed
from teachers_aid.reading.headings import looks
from teachers_aid.reading.headings.finder import find_headings
from teachers_aid.reading.headings.numbers import DIVISION
from teachers_aid.reading.pdf.blocks import Block, body_size
from teachers_aid.reading.pdf.lines import HYPHEN, Line
from teachers_aid.reading.pdf.pages import Bookmark, Page

_NUMBERING = re.compile(rf"{DIVISION}?(?:\d*[a-z]?\d*|[ivx]+)")
_WORDS_OWN = ("_Toc", "_Ref", "_Hlk", "_GoBack", "OLE_LINK")
_MOST_LINES = 3
_MOST_PER_PAGE = 200


def mark_outline(pages: list[Page], bookmarks: list[Bookmark]) -> None:
    """Put one line, with a level, where each bookmark's heading is printed or points."""
    by_page = defaultdict(list)
    for bookmark in bookmarks:
        if not bookmark.title.startswith(_WORDS_OWN):
            by_page[bookmark.page].append(bookmark)
    for page in pages:
        for bookmark in by_page[page.number][:_MOST_PER_PAGE]:
            span = _printed_at(bookmark, page.lines)
            if not span and len(bookmark.title) > looks.LONGEST_HEADING:
                continue  # A whole clause in a heading style.
            start, stop = span or _pointed_at(bookmark, page.lines)
            printed = " ".join(line.text for line in page.lines[start:stop])
            is_longer = len(_letters(printed)) > len(_letters(bookmark.title))
            text = printed if is_longer and HYPHEN not in printed else bookmark.title
            y = page.lines[start].y if start < len(page.lines) else page.bottom
            size, bold = max(((x.size, x.bold) for x in page.lines[start:stop]), default=(0, False))
            left = page.lines[start].left if span else 0
            page.lines[start:stop] = [Line(text, left, left, y, size, bold, level=bookmark.level)]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def _printed_at(bookmark: Bookmark, lines: list[Line]) -> tuple[int, int] | None:
    title = _letters(bookmark.title)
    texts = ["\0" if line.level else _letters(line.text) for line in lines]
    spans = []
    for start in range(len(lines)):
        for stop in range(start + 1, min(start + _MOST_LINES, len(lines)) + 1):
            printed = "".join(texts[start:stop])
            # The page and the bookmark may differ in whether they number the heading.
            short, long = sorted((printed, title), key=len)
            both_numbered = short[:1].isdigit() and short != long
            if (
                short
                and not both_numbered
                and long.endswith(short)
                and _NUMBERING.fullmatch(long[: -len(short)])
            ):
                spans.append((start, stop))
                break

    def unlikeliness(span: tuple[int, int]) -> tuple[bool, float, bool, int]:
        line = lines[span[0]]
        above_target = bookmark.y is not None and line.y > bookmark.y + 2 * line.size
        is_mixed = line.size != lines[span[1] - 1].size
        return above_target, -lines[span[1] - 1].size, not line.bold, is_mixed * 10**6 + span[0]

    return min(spans, key=unlikeliness, default=None)


def _pointed_at(bookmark: Bookmark, lines: list[Line]) -> tuple[int, int]:
    after_last = max((index + 1 for index, line in enumerate(lines) if line.level), default=0)
    below = (
        index
        for index in range(after_last, len(lines))
        if bookmark.y is None or lines[index].y <= bookmark.y + 1
    )
    index = next(below, len(lines))
    return index, index


def with_typed_headings(blocks: list[Block], pages: list[Page]) -> tuple[list[Block], str]:
    """The blocks with the headings that their type shows, and the title."""
    _take_out_of_banners(blocks)
    blocks = _with_whole_headings(blocks)
    by_number = {page.number: page for page in pages}
    margins = {
        page.number: min((x.left for x in page.lines if not x.level), default=0) for page in pages
    }
    seen = [
        _look(block, after, by_number[block.page], margins[block.page])
        for block, after in zip(blocks, [*blocks[1:], None], strict=False)
    ]
    size = body_size(pages)
    if not all(block.lines[0].is_code for block in blocks if len(block.lines) > 2):
        for block, look in zip(blocks, seen, strict=True):
            if look.kind == "text" and block.lines[0].is_code and look.size <= 1.1 * size:
                look.kind = "other"  # A program's output, however bold.
    has_outline = any(block.level for block in blocks)
    title = find_headings(seen)
    if not has_outline and [look for look in seen if look.is_title] == seen[:1]:
        for look in seen:
            look.level += look.is_title or look.level > 0
    marked: list[Block] = []
    for block, look in zip(blocks, seen, strict=True):
        block.level = look.level
        if look.level and look.heading_end:
            marked.append(replace(block, text=block.text[: look.heading_end]))
            block = replace(block, text=block.text[look.heading_end :].lstrip(), level=0)
        marked.append(block)
    return marked, title.replace(HYPHEN, "-")


def mark_bold_lines(blocks: list[Block]) -> None:
    bold = [b for b in blocks if b.lines[0].bold and all(line.bold for line in b.lines)]
    for block in bold if 2 * len(bold) < len(blocks) else ():
        block.is_bold = len(block.lines) <= 2


def _take_out_of_banners(blocks: list[Block]) -> None:
    """A table of one row, with a heading's number in one cell and its words in the other."""
    for is_table, group in groupby(blocks, lambda block: block.is_row):
        first, *others = group
        line = first.lines[0]
        if is_table and not others and line.bold and len(line.cells) == 2:
            first.is_row = not looks.is_only_a_number(line.cells[0])


def _with_whole_headings(blocks: list[Block]) -> list[Block]:
    whole: list[Block] = []
    for block in blocks:
        last = whole[-1] if whole else None
        if last and looks.is_number_of(last.text, block.text) and last.page == block.page:
            first, line = last.lines[0], block.lines[0]
            if not block.is_row and (block.level or line.bold or line.size > first.size):
                level = last.level or block.level
                whole[-1] = replace(block, text=f"{last.text} {block.text}", level=level)
                continue
        whole.append(block)
    return whole


def _look(block: Block, after: Block | None, page: Page, margin: float) -> looks.Paragraph:
    first = block.lines[0]
    look = looks.Paragraph(block.text, first.size, 0, block.level, page=block.page)
    look.indent = first.left
    item = typed.list_item(block.text)
    heads_table = (
        after and after.is_row and abs(first.right - after.lines[0].right) < 2 * first.size
    )
    if block.is_row or (not block.level and (first.cells[2:] or (heads_table and first.cells))):
        look.kind = "table"
    elif item and not item.label:
        look.kind = "bullet"
    elif block.is_code:
        look.kind = "other"
    if first.bold and all(line.bold for line in block.lines):
        look.marks |= looks.BOLD
    if first.is_underlined and block.lines[-1].is_underlined:
        links = (abs(link.y - first.y) < 1.5 * first.size for link in page.overlay.links)
        look.marks |= 0 if any(links) else looks.UNDERLINED
    off_centre = abs(first.left + first.right - page.box.left - page.box.right) / 2
    if off_centre < first.size and first.left > margin + 4 * first.size:
        look.marks |= looks.CENTRED
    return look
