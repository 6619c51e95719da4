"""Headings: from the outline where the file has one, and otherwise from the type."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict

from teachers_aid.reading import typed
from teachers_aid.reading.pdf.blocks import Block
from teachers_aid.reading.pdf.lines import HYPHEN, Line
from teachers_aid.reading.pdf.pages import Bookmark, Page

_NUMBERING = re.compile(r"(?:chapter|section|part|appendix|unit|module|lesson)?\d*[a-z]?\d*")
_CAPTION = re.compile(r"(?:Table|Figure|Fig\.) ?\d")
_MOST_LINES = 3
_MOST_PER_PAGE = 200


def mark_outline(pages: list[Page], bookmarks: list[Bookmark]) -> None:
    """Put one line, with a level, where each bookmark's heading is printed or points."""
    by_page = defaultdict(list)
    for bookmark in bookmarks:
        by_page[bookmark.page].append(bookmark)
    for page in pages:
        for bookmark in by_page[page.number][:_MOST_PER_PAGE]:
            start, stop = _printed_at(bookmark, page.lines) or _pointed_at(bookmark, page.lines)
            printed = " ".join(line.text for line in page.lines[start:stop])
            is_longer = len(_letters(printed)) > len(_letters(bookmark.title))
            text = printed if is_longer and HYPHEN not in printed else bookmark.title
            y = page.lines[start].y if start < len(page.lines) else page.bottom
            page.lines[start:stop] = [Line(text, 0, 0, y, 0, False, level=bookmark.level)]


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


def mark_by_type(blocks: list[Block], body_size: float) -> None:
    """Short blocks in larger or bold type are headings, ranked by size, then by number."""
    styled = [
        (block, style)
        for block, following in zip(blocks, [*blocks[1:], None], strict=True)
        if following and not block.level and (style := _style(block, following, body_size))
    ]
    ranks = {style: rank for rank, style in enumerate(sorted({style for _, style in styled}), 1)}
    for block, style in styled:
        block.level = min(ranks[style], 6)


def _style(block: Block, following: Block, body_size: float) -> tuple[int, int] | None:
    if not _reads_as_heading(block):
        return None
    first, after = block.lines[0], following.lines[0]
    depth = typed.section_depth(block.text)
    # Lines in the same type, one after another, are a title page, a table or a list.
    same_type = (after.size, after.bold) == (first.size, first.bold)
    in_a_run = same_type and typed.section_depth(following.text) == depth
    if first.size >= 1.15 * body_size:
        leads_on = after.size <= first.size and not in_a_run
        is_heading = first.bold or first.size >= 1.3 * body_size or leads_on
    else:
        is_bold = all(line.bold for line in block.lines) and first.size >= 0.95 * body_size
        heads_table = following.is_row and abs(first.right - after.right) < 8 * first.size
        is_caption = _CAPTION.match(block.text) or block.text.endswith(":")
        is_heading = is_bold and not (in_a_run or heads_table or is_caption or first.cells[2:])
    return (-round(first.size), max(depth, 1)) if is_heading else None


def _reads_as_heading(block: Block) -> bool:
    if block.is_code:
        return False
    if block.is_row or len(block.lines) > _MOST_LINES or not typed.could_be_heading(block.text):
        return False
    item = typed.list_item(block.text)
    is_bullet = item is not None and not item.label
    return not (is_bullet or block.text[0].islower())
