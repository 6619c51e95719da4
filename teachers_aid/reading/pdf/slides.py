"""A deck that was saved as a PDF."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise, takewhile
from statistics import median

from teachers_aid.reading.headings.contents import heading_key
from teachers_aid.reading.pdf.lines import HYPHEN, Line
from teachers_aid.reading.pdf.pages import Bookmark, Page

# Of the page's height: type that is read across a room, and where a slide's title stands.
_SMALLEST_TYPE = 0.0215
_TITLE_ZONE = 0.3
_MOST_CHARACTERS = 1400
_LONGEST_TITLE = 160


def is_deck(pages: list[Page], body_size: float) -> bool:
    wide = [page for page in pages if page.box.width > 1.2 * page.box.height]
    if len(pages) < 2 or len(wide) < 0.9 * len(pages):
        return False
    lengths = [sum(len(line.text) for line in page.lines) for page in pages]
    is_large = body_size >= _SMALLEST_TYPE * median(page.box.height for page in wide)
    return median(lengths) < (_MOST_CHARACTERS if is_large else _MOST_CHARACTERS / 3)


def mark_slides(pages: list[Page], bookmarks: list[Bookmark], body_size: float) -> str:
    """Opens each page with its title, as a heading. Returns that of the title slide."""
    tops = Counter(_place(max(page.lines, key=lambda x: x.y)) for page in pages if page.lines)
    usual = {place for place, count in tops.items() if count >= max(len(pages) / 3, 2)}
    parts = {each.page: each.title for each in bookmarks if each.level == 1}
    if not 1 < len(parts) <= len(pages) / 3:
        parts = {}  # One for each slide, or one for the whole deck.
    deck_title = ""
    for page in pages:
        lines = _title_lines(page, usual, body_size)
        title = _joined(lines)
        if page is pages[0] and lines and _place(lines[0]) not in usual:
            deck_title = title
        page.lines = [line for line in page.lines if all(line is not each for each in lines)]
        headings = [title or f"Slide {page.number}"]
        part = parts.get(page.number)
        if part and page is not pages[0] and heading_key(part) != heading_key(title):
            headings.insert(0, part)
        page.lines[:0] = [Line(text, 0, 0, page.top, 0, False, level=1) for text in headings]
    return deck_title


def _place(line: Line) -> tuple[int, int]:
    return round(line.y / 10), round(line.size)


def _title_lines(page: Page, usual: set[tuple[int, int]], body_size: float) -> list[Line]:
    worded = [line for line in page.lines if sum(map(str.isalpha, line.text)) > 1]
    worded = sorted((x for x in worded if "://" not in x.text), key=lambda line: -line.y)
    # A title slide, or one that opens a part, has its title anywhere.
    is_bare = page.number == 1 or len(page.lines) <= 3
    zone = [x for x in worded if is_bare or x.y > page.top - _TITLE_ZONE * page.box.height]
    first = max(zone, key=lambda line: round(line.size), default=None)
    if first is None or first.is_row or first.is_code:
        return []
    below = worded[worded.index(first) :]
    steps = takewhile(lambda pair: _runs_on(*pair), pairwise(below))
    lines = [first, *(line for _, line in steps)]
    stands_out = first.size >= 1.12 * body_size or (first is worded[0] and first.bold)
    is_lesser = first.size < 0.7 * min((size for _, size in usual), default=0)
    is_title = _place(first) in usual or (
        stands_out and not is_lesser and lines[-1].text[-1] != ":"
    )
    return lines if is_title and len(lines) <= 4 and len(_joined(lines)) <= _LONGEST_TITLE else []


def _runs_on(above: Line, line: Line) -> bool:
    is_alike = abs(above.size - line.size) < 0.05 * above.size and not line.is_row
    return is_alike and 0 < above.y - line.y < 1.6 * line.size


def _joined(lines: list[Line]) -> str:
    """A second line in other type is a subtitle."""
    text = lines[0].text if lines else ""
    for above, line in pairwise(lines):
        is_subtitle = above.bold != line.bold and text[-1].isalnum()
        text += (": " if is_subtitle else " ") + line.text
    return text.replace(f"{HYPHEN} ", "-")
