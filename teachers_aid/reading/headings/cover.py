"""The title among a file's first lines, and the lines around it that head nothing."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from teachers_aid.reading.headings import contents
from teachers_aid.reading.headings.looks import BOLD, CAPITALS, CENTRED, Paragraph

_MOST_LINES = 40
_LONGEST_TITLE = 200


def take_title(paragraphs: Sequence[Paragraph], typed: set[Paragraph], body: float) -> str:
    """Marks the title's lines, and takes them and the rest of the cover out of the headings."""
    first_page = list(takewhile(lambda each: each.page == paragraphs[0].page, paragraphs))
    is_cover = len(first_page) < len(paragraphs) and _is_sparse(first_page)
    opening = first_page if is_cover else list(takewhile(_is_line, first_page[:_MOST_LINES]))
    headings = [each for each in paragraphs if each.level or each in typed]
    later = [each for each in headings if each not in opening]
    lines = [each for each in opening if each.is_title]
    stated = bool(lines) or any(each.is_title for each in first_page)
    after_cover = paragraphs[len(opening)] if is_cover else None
    lines = lines if stated else _title_lines(opening, headings, later, body, after_cover)
    if not lines:
        return ""
    looks = {each.look for each in later}
    sure = [at for at, each in enumerate(opening) if each.level or each.series[1:]]
    for at, each in enumerate(opening):
        heads_text = not is_cover and each is opening[-1]
        goes_on = len(each.series) > 1 or (
            each.look in looks and not is_cover and not (sure and at < sure[0])
        )
        if each in lines or not (heads_text or goes_on):
            typed.discard(each)
            each.level *= not is_cover
    for each in lines:
        each.is_title, each.level = True, 0
    return " ".join(" ".join(each.text for each in lines).split())


def _is_line(paragraph: Paragraph) -> bool:
    if paragraph.kind in ("table", "picture"):
        return True
    is_text = paragraph.kind != "text" or contents.is_prose(paragraph.text)
    return not (is_text or contents.names_contents(paragraph.text))


def _is_sparse(page: Sequence[Paragraph]) -> bool:
    """A cover may carry a notice or two, but no list, and no heading with text under it."""
    text = [each for each in page if not _is_line(each)]
    is_plain = all(each.kind == "text" and not contents.names_contents(each.text) for each in text)
    has_sections = sum(bool(p.series[1:] or (p.level and text)) for p in page) > 1
    lines = sum(each.kind == "text" for each in page)
    is_brief = sum(len(each.text) for each in text) < 500 and 4 * len(text) < lines
    return is_plain and is_brief and not has_sections and len(page) <= _MOST_LINES


def _title_lines(
    opening: list[Paragraph],
    headings: list[Paragraph],
    later: list[Paragraph],
    body: float,
    after_cover: Paragraph | None,
) -> list[Paragraph]:
    worded = [p for p in opening if p.kind == "text" and sum(map(str.isalpha, p.text)) > 1]
    worded = [each for each in worded if len(each.text) <= _LONGEST_TITLE]
    if not worded:
        return []
    first = max(worded, key=_prominence)
    rest = opening[opening.index(first) :]
    lines = list(takewhile(lambda each: each.look == first.look and each in worded, rest))
    # Lines in the size of the body are not one title that wrapped.
    lines = lines[: 4 if first.size >= 1.2 * body else 1]
    others = [each for each in headings if each not in lines]
    if first.series[1:] or (first.number and not first.number.is_division and not after_cover):
        return []
    if first.level:
        # A stated heading is the title only on a page of its own. Otherwise the outline decides.
        is_largest = all(each.size < first.size for each in later)
        is_apart = after_cover and after_cover in later and after_cover.level <= first.level
        return lines if after_cover and (is_largest or is_apart) else []
    if not (first.marks & (BOLD | CENTRED | CAPITALS) or first.size > body):
        return []
    if after_cover:
        return lines
    if not others:
        return lines if first.size > body or first.marks & CENTRED else []
    is_unique = all(each.look != first.look for each in others)
    highest = max(map(_prominence, others))
    is_above_stated = (
        first is worded[0] and all(each.level for each in others) and first.size > body
    )
    return lines if is_unique and (_prominence(first) > highest or is_above_stated) else []


def _prominence(paragraph: Paragraph) -> tuple[int, ...]:
    return round(paragraph.size), *(paragraph.marks & mark for mark in (BOLD, CENTRED, CAPITALS))
