"""Covers and lists of contents."""

from __future__ import annotations

import re

from teachers_aid.outline.matter import pieces, words
from teachers_aid.outline.matter.pieces import Place
from teachers_aid.outline.matter.survey import Survey
from teachers_aid.outline.text import is_named
from teachers_aid.reading.document import Passage
from teachers_aid.reading.headings import contents
from teachers_aid.reading.pictures.descriptions import is_caption

_ANCHOR = re.compile(r"\]\(#[^()]*\)[\s\d*]*$")
_YEAR = re.compile(r"(?:\w+ ){0,2}20\d\d(?: ?[-–/] ?\d{2,4})?")
_LONGEST_ENTRY = 400
_COVER_LINE = 150
_COVER_CHARS = 1200
_IMPRINT_CHARS = 2500
_FRONT_SECTIONS = 8


def take_contents(survey: Survey) -> None:
    keys = {contents.heading_key(each.heading) for each in survey.sections if is_named(each)}
    for index in range(len(survey.sections)):
        if (index, None) in survey.taken:
            continue
        if contents.names_contents(survey.name(index)):
            _take_named(survey, index, keys)
        elif _lists_more(survey, index):
            survey.take_section(pieces.CONTENTS, index)
        elif agenda := _agenda(survey, index, keys):
            survey.take_passages(pieces.CONTENTS, index, agenda)
        _take_unnamed(survey, index, keys)


def _agenda(survey: Survey, index: int, keys: set[str]) -> list[int]:
    """Whatever it is called, an early slide or an opening list that only names what follows."""
    is_deck = survey.document.kind == "slides"
    if index not in ((1, 2, 3) if is_deck else (0,)):
        return []
    free = survey.free(index)
    lines = {number: line for number in free if (line := survey.words(index, number))}
    if not is_deck and any(map(_is_sentence, lines.values())):
        return []
    listed = [n for n in lines if is_deck or free[n].kind == "list_item"]
    named = sum(contents.heading_key(lines[number]) in keys for number in listed)
    if named < (2 if is_deck else 4) or 3 * named < 2 * len(listed):
        return []
    return list(free) if is_deck else listed


def _lists_more(survey: Survey, index: int) -> bool:
    """As "Tables" and "Appendices" do, straight after the contents."""
    last = survey.pieces[-1] if survey.pieces else None
    if last is None or last.reason != pieces.CONTENTS or last.places[-1][0] != index - 1:
        return False
    lines = [survey.words(index, number) for number in survey.free(index)]
    paged = sum(contents.entry_words(line) is not None for line in lines)
    is_listing = any(map(contents.has_leader, lines)) or any(map(is_caption, lines))
    return is_listing and 2 * paged > len(lines) and not survey.has_subsections(index)


def _take_named(survey: Survey, index: int, keys: set[str]) -> None:
    """In a first-aid manual, "Contents" may be those of the box. So the lines must agree."""
    numbers = []
    for number in survey.free(index):
        line = survey.words(index, number)
        if contents.is_prose(line) and _key(line) not in keys:
            break
        numbers.append(number)
    lines = [line for number in numbers if (line := survey.words(index, number))]
    entries = [number for number in numbers if _is_entry(survey, index, number, keys)]
    is_whole = len(numbers) == len(survey.free(index))
    if survey.document.kind == "slides":
        is_opening = index < 3 and survey.name(index).casefold() not in ("plan", "план", "index")
        is_mostly = len(numbers) >= 0.7 * len(survey.free(index))
        is_listing = is_mostly and (is_opening or 3 * len(entries) >= len(lines))
    else:
        is_listing = 2 * len(entries) >= len(lines) and bool(entries or is_whole)
        is_listing &= bool(lines) or not survey.has_subsections(index) or survey.is_front(index)
        numbers = numbers if is_whole else [n for n in numbers if n <= max(entries, default=-1)]
    if is_listing:
        survey.take(pieces.CONTENTS, ((index, number) for number in (None, *numbers)))


def _take_unnamed(survey: Survey, index: int, keys: set[str]) -> None:
    """A list of steps may match the headings too, but has no page numbers and no links."""
    runs: list[list[int]] = []
    free = survey.free(index)
    for number, passage in free.items():
        text = passage.text.partition("\n|")[0].rstrip("*| ")
        if len(text) > _LONGEST_ENTRY or passage.kind == "code":
            continue
        is_linked = text.endswith(")") and _ANCHOR.search(text)
        if is_linked or (text[-1:].isdigit() and contents.entry_words(survey.words(index, number))):
            is_near = runs and number - runs[-1][-1] <= 3
            between = range(runs[-1][-1] + 1, number) if is_near else ()
            if not is_near or any(contents.is_prose(survey.words(index, n)) for n in between):
                runs.append([])
            runs[-1].append(number)
    for run in (run for run in runs if len(run) >= 3):
        lines = [survey.words(index, number) for number in run]
        start = run[0]
        names = [
            n
            for n in range(max(start - 3, 0), start)
            if contents.names_contents(survey.words(index, n))
        ]
        matched = sum(_key(line) in keys for line in lines)
        dotted = sum(map(contents.has_leader, lines))
        if (
            2 * matched >= len(run)
            or (names and (matched or dotted))
            or (matched > 1 and 2 * dotted >= len(run))
        ):
            numbers = range(min([*names, start]), run[-1] + 1)
            places: list[Place] = [(index, n) for n in numbers if n in free]
            is_whole = len(places) == len(free) and not survey.has_subsections(index)
            heading = [(index, None)] if is_whole and is_named(survey.sections[index]) else []
            survey.take(pieces.CONTENTS, [*heading, *places])


def _key(line: str) -> str:
    return contents.heading_key((contents.entry_words(line) or line).replace(" | ", " "))


def _is_entry(survey: Survey, index: int, number: int, keys: set[str]) -> bool:
    line = survey.words(index, number)
    text = survey.sections[index].passages[number].text
    is_paged = contents.entry_words(line) is not None and (keys or contents.has_leader(line))
    return bool(is_paged or _ANCHOR.search(text)) or contents.heading_key(line) in keys


def take_cover(survey: Survey) -> None:
    """The short lines around the title: who wrote it, for whom, and when."""
    sections, title = survey.sections, contents.heading_key(survey.document.title)
    index = next((i for i in range(len(sections)) if survey.free(i) or sections[i].heading), 0)
    is_under_heading = bool(sections[index].heading)
    free = survey.free(index)
    if is_under_heading and any(
        each.level <= sections[index].level for each in sections[index + 1 :]
    ):
        # The title may have the style of the chapters.
        is_title = not index and words.GENRE.search(sections[0].heading) and len(free) <= 4
        scraps = (p.kind == "paragraph" and _is_scrap(survey.words(0, n)) for n, p in free.items())
        if is_title and not survey.has_subsections(0) and all(scraps):
            survey.take(pieces.COVER, ((0, number) for number in free))
        return
    lines: dict[int, str] = {}
    for number, passage in free.items():
        line = survey.words(index, number)
        is_short = len(line) <= _COVER_LINE and not line.endswith((".", "。", "!", ":"))
        is_short |= bool(line) and line in survey.document.title
        is_short |= (
            line.endswith(":") and len(line.split()) <= 2 and _is_paragraph(free.get(number + 1))
        )
        is_note = passage.kind == "note" and passage.location.page == 1
        if passage.kind in ("list_item", "code") or not (is_short or is_note or _is_imprint(line)):
            break
        lines[number] = line
    signs = [
        number
        for number, line in lines.items()
        if _is_imprint(line) or (title and (key := contents.heading_key(line)) and key in title)
    ]
    rest = [passage for number, passage in free.items() if number not in lines]
    last = free[max(lines)].location.page if lines else None
    is_alone = not rest or (last is not None and rest[0].location.page != last)
    if sum(map(len, lines.values())) > _COVER_CHARS:
        is_alone = False
    following = next((each.location.page for each in sections[index + 1 :]), None)
    has_own_page = bool(title) and is_alone and not rest and last == 1 != (following or 1)
    if not (is_alone and (signs or title or not any(lines.values()))):
        lines = {number: line for number, line in lines.items() if number <= max(signs, default=-1)}
    # A table goes whole or not at all, and one of facts is no cover's.
    rows = [number for number in lines if free[number].kind.startswith("table")]
    is_cut = bool(rows) and any(passage.kind == "table_row" for passage in rest[:1])
    is_dates = all(words.DATE.search(lines[number]) for number in set(rows).intersection(signs))
    if rows and (is_cut or is_dates):
        lines = {number: line for number, line in lines.items() if number < rows[0]}
    # With no title beside it, one date may be a deadline.
    if not has_own_page and len(signs) < (1 if is_under_heading else 0 if title else 2):
        return
    survey.take(pieces.COVER, ((index, number) for number in lines))
    if title and signs:
        _take_foot_of_cover(survey, index)


def _take_foot_of_cover(survey: Survey, index: int) -> None:
    """A disclaimer may stand between the title and the names and date below it."""
    free = survey.free(index)
    lines = {n: survey.words(index, n) for n, p in free.items() if p.kind == "paragraph"}
    scraps = [number for number, line in lines.items() if _is_scrap(line)]
    is_brief = len(free) - len(scraps) <= 2 and sum(map(len, lines.values())) <= _COVER_CHARS
    if is_brief and scraps and scraps[-1] == max(free) and _is_imprint(lines[scraps[-1]]):
        survey.take(pieces.COVER, ((index, number) for number in scraps))


def take_imprint(survey: Survey) -> None:
    """What is left before the contents page, where it is no foreword: scraps, or a licence."""
    starts = (each.places[0] for each in survey.pieces if each.reason == pieces.CONTENTS)
    last, end = next(starts, (-1, None))
    if not 0 <= last <= _FRONT_SECTIONS or not survey.is_front(last):
        return
    has_notice = any(each.reason == pieces.CREDITS for each in survey.pieces)
    for index in range(last + 1):
        free = {n: p for n, p in survey.free(index).items() if index < last or n < (end or 0)}
        lines = {number: survey.words(index, number) for number in free}
        size, name = sum(map(len, lines.values())), survey.name(index)
        is_title = index == 0 and (survey.has_subsections(0) or not name)
        terms = len(words.LICENCE.findall(" ".join(lines.values())))
        is_record = words.RECORD_NAME.fullmatch(name) or words.IMPRINT_NAME.fullmatch(name)
        is_plain = not any(p.kind == "list_item" or _is_sentence(lines[n]) for n, p in free.items())
        if not lines:
            continue
        if is_title and terms and (has_notice or terms > 2) and size <= _IMPRINT_CHARS:
            survey.take(pieces.CREDITS, ((index, number) for number in free))
        elif is_record and not is_title and size <= _IMPRINT_CHARS:
            if is_plain or words.IMPRINT_NAME.fullmatch(name):
                survey.take(pieces.COVER, ((index, number) for number in (None, *free)))
        elif is_title and is_plain and size <= _COVER_CHARS // 2:
            survey.take(pieces.COVER, ((index, number) for number in free))
        elif is_title and size <= _COVER_CHARS:
            # A cover may also carry a sentence or two, which stay.
            scraps = (n for n, p in free.items() if p.kind == "paragraph" and _is_scrap(lines[n]))
            survey.take(pieces.COVER, ((index, number) for number in scraps))


def _is_scrap(line: str) -> bool:
    return len(line) <= _COVER_LINE and not (_is_sentence(line) or line.endswith((":", "?")))


def _is_paragraph(passage: Passage | None) -> bool:
    return passage is not None and passage.kind == "paragraph" and len(passage.text) < _COVER_LINE


def _is_sentence(line: str) -> bool:
    return contents.is_prose(line) or (line.endswith((".", "!", "。")) and len(line.split()) > 3)


def _is_imprint(line: str) -> bool:
    if len(line) > _COVER_LINE or contents.is_prose(line):
        return False
    is_dated = len(line) < 60 and (words.DATE.search(line) or words.NUMBERED_VERSION.search(line))
    return bool(
        is_dated or _YEAR.fullmatch(line) or words.CONTROL.match(line) or words.NOTICE.search(line)
    )
