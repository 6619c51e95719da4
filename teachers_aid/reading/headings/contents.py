"""The lines of a contents page."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from teachers_aid.reading.headings.numbers import without_number

_NAME = re.compile(
    r"(table of |brief |detailed )?contents?( page)?|index|agenda|outline|toc|in this \w+"
    r"|on this page|what['’]s inside"
    r"|(list|table|index) of (figures|tables|appendices|illustrations|exhibits)"
    r"|inhalt|(inhalts|abbildungs|tabellen)verzeichnis|gliederung|sommaire|plan( du cours)?"
    r"|(table|liste) des (matières|figures|tableaux|illustrations)"
    r"|[ií]ndice( general| geral| de \w+)?|(tabla de )?contenidos?|sum[aá]rio|sommario|conteúdo"
    r"|lista de (figuras|tablas|tabelas)|inhoud(sopgave)?|spis treści|obsah|innehåll\w*|indhold\w*"
    r"|sisällys\w*|daftar isi|içindekiler|содержание|оглавление|зміст|план|目\s*[次录錄]|목\s*차"
    r"|περιεχόμενα|المحتويات|الفهرس",
    re.IGNORECASE,
)
# Also "Page 4", a range, and "B-2" where each chapter counts its own pages.
_PAGE = re.compile(
    r"(?:(?<=[\s.…_·])|^)(?:[-–] )?(?:(?i:page|pg\.?|p\.|seite|s\.|pág\.) ?)?"
    r"(?:(?:(?:\d{1,2}|[A-Z])[-–])?\d{1,3}|\d{4}|[ivx]{1,5})$"
)
_LEADER = re.compile(r"[.·_](?: ?[.·_]){3}|…|\t")
_NOT_LETTERS = re.compile(r"[\W_]+")


def names_contents(text: str) -> bool:
    return len(text) < 40 and bool(_NAME.fullmatch(without_number(text).strip(" :.")))


def heading_key(text: str) -> str:
    """The same for a heading and its entry, whichever of them is numbered."""
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKC", without_number(text)).casefold())


def entry_words(line: str) -> str | None:
    """The words before a page number, if the line ends in one."""
    if len(line) >= 400 or line[-1:] not in "0123456789ivx":
        return None
    page = _PAGE.search(line, max(len(line) - 12, 0))
    return line[: page.start()].rstrip(" \t.…_·") if page else None


def has_leader(line: str) -> bool:
    return entry_words(line) is not None and bool(_LEADER.search(line[-22:]))


def is_prose(text: str) -> bool:
    ends = text.rstrip("\"'”’)*⁰¹²³⁴⁵⁶⁷⁸⁹").endswith((".", "。", "!", ":"))
    return len(text) > (50 if ends else 160) and entry_words(text) is None and ". . ." not in text


def find_listings(lines: Sequence[str], last_at: dict[str, int]) -> list[range]:
    """Each contents page, with its name. `last_at` says where a heading's words last stand."""
    found, start = [], 0
    while start < len(lines):
        is_named = names_contents(lines[start])
        if is_named or entry_words(lines[start]):
            stop, is_listing = _run(lines, start + is_named, last_at, is_named)
            if is_listing:
                found.append(range(start, stop))
            start = max(stop - 1, start)
        start += 1
    return found


def _run(
    lines: Sequence[str], start: int, last_at: dict[str, int], is_named: bool
) -> tuple[int, bool]:
    """Where the entries end. A wrapped entry, or the name of a part, may stand between two."""
    stop, count, matched, leaders = start, 0, 0, 0
    seen: set[str] = set()
    for at in range(start, len(lines)):
        if at - stop > 2 or is_prose(line := lines[at]):
            break
        words = entry_words(line)
        key = heading_key(words or line)
        is_later = last_at.get(key, -1) > at
        # An entry that comes again, with no page, is the first heading.
        is_first_heading = heading_key(line) in seen and (words is None or not is_later)
        if is_first_heading and not has_leader(line):
            break
        if words is not None or (is_named and is_later):
            stop, count = at + 1, count + 1
            matched += is_later or last_at.get(key, at) < start
            leaders += has_leader(line)
            if is_later:
                seen.update((key, heading_key(line)))
    if is_named:
        return stop, not count or bool(matched or leaders) or count > 3
    return stop, count >= 3 and matched >= max(count / (4 if leaders else 2), 2)
