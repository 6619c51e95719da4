"""Running headers, footers and page numbers."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import takewhile

from teachers_aid.reading import typed
from teachers_aid.reading.pdf.lines import Line
from teachers_aid.reading.pdf.pages import Page

# The share of a page's height, at the top and at the bottom, in which to look.
_ZONE = 0.13
_NUMBER_ZONE = 0.2
_BOX_ZONE = 0.25
_PAGE_NUMBER = re.compile(
    r"[-–—(\[ ]*(?:(?:page|seite|página|pagina|p\.) ?)?(?:\d{1,4}|[ivx]{1,5})"
    r"(?: ?(?:of|von|de|sur|/) ?\d{1,4})?[-–—)\] ]*",
    re.IGNORECASE,
)
_NAMED_PAGE = re.compile(r"\b(?:page|seite|página|pagina) \d+(?: (?:of|von|de|sur) \d+)?$", re.I)
_PAGE_COUNT = re.compile(
    r"\b(?:p ?a ?g ?e|seite|p[aá]gina)[ |:]*\d+(?: ?(?:of|von|de|sur|/) ?\d+)?|\d+ ?\| ?p ?a ?g ?e"
    r"|\b\d+ (?:of|von|de|sur|/) \d+\b",
    re.IGNORECASE,
)
_FIGURES = re.compile(r"\d+(?: ?(?:/|of|-) ?\d+)?|^[ivx]{1,5}\b|\b[ivx]{1,5}$")
_DIGITS = re.compile(r"\d+")
_EDGE_NUMBER = re.compile(r"^\d{1,4}\b|\b\d{1,4}$")


# A text, by how much its number is ahead of the page's, and its height on the page.
Place = tuple[str, int, int]
Uses = list[tuple[Page, Line]]


def take_margins(pages: list[Page], body_size: float, is_deck: bool) -> list[tuple[int, str]]:
    """Remove them from the pages. Returns each distinct text, with the page it first is on."""
    found: dict[str, int] = {}
    for find in (_on_slides,) if is_deck else (_on_pages, _on_most_pages):
        running = find(pages, body_size)
        for (text, _, _), uses in running.items():
            found.setdefault(text, uses[0][0].number)
        taken = {id(line) for uses in running.values() for _, line in uses}
        for page in pages:
            page.lines = [line for line in page.lines if id(line) not in taken]
    return [(number, text) for text, number in found.items()]


def _on_pages(pages: list[Page], body_size: float) -> dict[Place, Uses]:
    places: dict[Place, Uses] = defaultdict(list)
    crowded: dict[Place, Uses] = defaultdict(list)
    for page in pages:
        outer = set(map(id, _outer_lines(page)))
        for line in page.lines:
            if id(line) in outer and _PAGE_NUMBER.fullmatch(line.text):
                offset = _first_number(line.text, page.number) - page.number
                places["", offset, 0].append((page, line))
            elif in_margin(line, page) and (line.size <= 1.1 * body_size or len(pages) > 2):
                text, offset = _without_page_number(line, page, body_size)
                place = text, offset, round(line.y / 6)
                (places if id(line) in outer else crowded)[place].append((page, line))
    running = {
        place: uses for place, uses in places.items() if _runs(place, uses, len(pages), body_size)
    }
    # The header of a short chapter stands once, but counts the pages as the others do.
    counting = {place[1:] for place, uses in running.items() if place[0] != uses[0][1].text}
    # Front matter has the same footer, with numbers of its own or none.
    known = {place[::2] for place in running if place[0]}
    for place, uses in places.items():
        if place[::2] in known or (place[1:] in counting and place[0] != uses[0][1].text):
            running[place] = uses
    # On a full page, no gap parts it from the text.
    return {place: uses + crowded[place] for place, uses in running.items()}


def _runs(place: Place, uses: Uses, pages: int, body_size: float) -> bool:
    text, offset, _ = place
    # Large type that recurs on a few pages is a heading, such as "Exercises".
    is_large = uses[0][1].size > 1.1 * body_size or uses[0][1].bold
    needed = max(0.8 * (pages - 1), 2) if is_large else max(min(3, pages - 1), 2)
    if not text:
        needed = 2 if offset else 1
    elif text != uses[0][1].text and not is_large:  # It counts the pages.
        needed = 2
    return len({page.number for page, _ in uses}) >= needed


def _on_most_pages(pages: list[Page], body_size: float) -> dict[Place, Uses]:
    """What has its page number anywhere in it, or fills a box that touches the text."""
    places: dict[Place, Uses] = defaultdict(list)
    for page in pages:
        for line in page.lines:
            if in_margin(line, page, _BOX_ZONE) and not typed.list_item(line.text):
                places[_without_figures(line.text), 0, round(line.y / 6)].append((page, line))
    shared = {
        id(line): place
        for place, uses in places.items()
        if _is_on_most(place[0], uses, len(pages), body_size)
        for _, line in uses
    }
    running: dict[Place, Uses] = defaultdict(list)
    for page in pages if shared else ():
        for step in (1, -1):
            inwards = sorted(page.lines, key=lambda line: step * line.y)
            middle = step * (page.top + page.bottom) / 2
            half = [line for line in inwards if step * line.y < middle]
            outer = list(takewhile(lambda line: id(line) in shared, half))
            # A table that runs over many pages repeats its header on each.
            if outer and any(_is_next_row(outer[-1], x) for x in inwards[len(outer) :][:1]):
                outer.pop()
            for line in outer if len(outer) < len(inwards) else ():
                running[shared[id(line)]].append((page, line))
    return {
        (_PAGE_COUNT.sub("", " | ".join(uses[0][1].cells) or uses[0][1].text), *place[1:]): uses
        for place, uses in running.items()
    }


def _without_figures(text: str) -> str:
    has_any = text[0] in "ivx" or text[-1] in "ivx\n" or _DIGITS.search(text)
    return (_FIGURES.sub("", text) if has_any else text).strip()


def _is_on_most(words: str, uses: Uses, pages: int, body_size: float) -> bool:
    first = uses[0][1]
    is_large = first.size > 1.1 * body_size or first.bold
    if len({page.number for page, _ in uses}) < max((0.8 if is_large else 0.5) * (pages - 1), 3):
        return False
    # Each page may open with "Question 3" or "Recipe 3: Bread", in its turn.
    is_same = all(line.text == first.text for _, line in uses)
    is_counted = any(_PAGE_COUNT.search(line.text) for _, line in uses)
    return is_same or is_counted or (len(words.split()) > 1 and not is_large)


def _is_next_row(row: Line, line: Line) -> bool:
    return row.is_row and line.is_row and row.edges[1:] == line.edges[1:]


def _on_slides(pages: list[Page], body_size: float) -> dict[Place, Uses]:
    """Slides repeat their titles and their sources, and a slide's number may stay the same."""
    places: dict[Place, Uses] = defaultdict(list)
    for page in pages:
        for line in (line for line in page.lines if in_margin(line, page)):
            places[_DIGITS.sub("", line.text).strip(), 0, round(line.y / 6)].append((page, line))
    running = {}
    for (_, _, height), uses in places.items():
        page, line = uses[0]
        is_number = bool(_PAGE_NUMBER.fullmatch(line.text))
        share = 0.9 if line.size > body_size and line.y > page.top / 2 else 0.3
        is_strewn = uses[-1][0].number - page.number > len(uses)
        is_tiny = line.size < 0.65 * body_size and (is_strewn or line.y > page.top / 2)
        is_own_number = all(each.text == str(on.number) for on, each in uses)
        needed = 1 if is_own_number else max(0 if is_tiny else share * len(pages), 2)
        if len({page.number for page, _ in uses}) >= needed:
            running["" if is_number else line.text, 0, height] = uses
    return running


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
