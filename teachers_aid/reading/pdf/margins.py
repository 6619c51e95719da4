"""Running headers, footers and page numbers."""

from __future__ import annotations

import re
from collections import defaultdict

from teachers_aid.reading.pdf.lines import Line
from teachers_aid.reading.pdf.pages import Page

# The share of a page's height, at the top and at the bottom, in which to look.
_ZONE = 0.13
_NUMBER_ZONE = 0.2
_PAGE_NUMBER = re.compile(
    r"[-–—(\[ ]*(?:(?:page|seite|página|pagina|p\.) ?)?(?:\d{1,4}|[ivx]{1,5})"
    r"(?: ?(?:of|von|de|sur|/) ?\d{1,4})?[-–—)\] ]*",
    re.IGNORECASE,
)
_NAMED_PAGE = re.compile(r"\b(?:page|seite|página|pagina) \d+(?: (?:of|von|de|sur) \d+)?$", re.I)
_EDGE_NUMBER = re.compile(r"^\d{1,4}\b|\b\d{1,4}$")


def take_margins(pages: list[Page], body_size: float) -> list[tuple[int, str]]:
    """Remove them from the pages. Returns each distinct text, with the page it first is on."""
    places: dict[tuple[str, int, int], list[tuple[Page, Line]]] = defaultdict(list)
    taken: set[int] = set()
    for page in pages:
        for line in _outer_lines(page):
            if _PAGE_NUMBER.fullmatch(line.text):
                offset = _first_number(line.text, page.number) - page.number
                places["", offset, 0].append((page, line))
            elif in_margin(line, page) and (line.size <= 1.1 * body_size or len(pages) > 2):
                text, offset = _without_page_number(line, page, body_size)
                places[text, offset, round(line.y / 6)].append((page, line))
    found: dict[str, int] = {}
    for (text, offset, _), uses in places.items():
        # Large type that recurs on a few pages is a heading, such as "Exercises".
        is_large = uses[0][1].size > 1.1 * body_size or uses[0][1].bold
        needed = max(0.8 * len(pages), 2) if is_large else max(min(3, len(pages)), 2)
        if not text:
            needed = 2 if offset else 1
        elif text != uses[0][1].text and not is_large:  # It counts the pages.
            needed = 2
        if len({page.number for page, _ in uses}) >= needed:
            taken.update(id(line) for _, line in uses)
            found.setdefault(text, uses[0][0].number)
    for page in pages:
        page.lines = [line for line in page.lines if id(line) not in taken]
    return [(number, text) for text, number in found.items()]


def in_margin(line: Line, page: Page, share: float = _ZONE) -> bool:
    zone = share * (page.top - page.bottom)
    return not page.bottom + zone < line.y < page.top - zone


def _first_number(text: str, default: int) -> int:
    return int(digits[0]) if (digits := re.search(r"\d{1,6}", text)) else default


def _outer_lines(page: Page) -> list[Line]:
    """The lines at the top and at the bottom that a gap parts from the body."""
    ordered = sorted(page.lines, key=lambda line: line.y)
    if len(ordered) == 1 and not page.figures:
        return [line for line in ordered if in_margin(line, page) and line.y < page.top / 2]
    outer: dict[int, Line] = {}
    for lines in (ordered[:6], ordered[:-7:-1]):
        for count, line in enumerate(lines, 1):
            if not in_margin(line, page, _NUMBER_ZONE):
                break
            is_last = count == len(ordered)
            if (is_last and page.figures) or (
                count < len(lines) and abs(lines[count].y - line.y) > 1.8 * line.size
            ):
                outer.update((id(item), item) for item in lines[:count])
                break
    return list(outer.values())


def _without_page_number(line: Line, page: Page, body_size: float) -> tuple[str, int]:
    """The text, and by how much its number is ahead of the page's own."""
    match = _NAMED_PAGE.search(line.text)
    # "Question 3" at the top of page 3 is no running header.
    set_apart = line.size < body_size or line.y < page.top / 2 or len(line.cells) > 1
    if not match and set_apart:
        numbers = _EDGE_NUMBER.finditer(line.text)
        match = min(numbers, key=lambda found: abs(int(found[0]) - page.number), default=None)
    if not match:
        return line.text, 0
    number = _first_number(match[0], page.number)
    if abs(number - page.number) > 1000:  # A year.
        return line.text, 0
    text = line.text[: match.start()] + line.text[match.end() :]
    return text.strip(" |-–—·•,"), number - page.number
