"""The title of a file, from what its first page shows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath

from teachers_aid.outline.matter import words
from teachers_aid.reading.document import Document, Passage
from teachers_aid.reading.headings.contents import heading_key, is_prose
from teachers_aid.reading.headings.looks import reads_as_heading
from teachers_aid.reading.headings.numbers import number_of
from teachers_aid.text.markdown import plain

_LONGEST = 100
_LABELLED = re.compile(
    r"(?:^|\| )(?:(?:document|sop|policy|procedure|course) (?:title|name)|title|subject|titre|titel"
    r"|t[ií]tulo|titolo|название)(?: ?:(?: \|)?| \|) (?P<title>[^|]{4,100}?)(?: \||$)",
    re.IGNORECASE,
)
_OWNER = re.compile(
    r"\b(?:ltd|inc|llc|gmbh|plc|universi\w+|hospital|college|institute?|department|confidential|draft"
    r"|internal use|uncontrolled|page|seite|página)\b|©",
    re.IGNORECASE,
)
_PLACES = (
    r"(?:universi\w+|hochschule|college|school|academy|hospital|institut[eo]?|department|faculty"
    r"|ministry|ministerio|council|laboratory|lab|company|ltd|inc|llc|gmbh|plc)"
)
# A cover often has its owner's name in the largest type.
_INSTITUTION = re.compile(rf"\b{_PLACES}\.?$|^(?:the )?{_PLACES} (?:of|for|del?|für)\b", re.I)
_KIND = re.compile(
    rf"{words.GENRE.pattern}|\b(?:plan|program(?:me)?|rules|regulations|course|training|\w+ordnung)\b",
    re.IGNORECASE,
)
_GENERIC = re.compile(
    r"\b(?:standard|operating|safe|work|instructions?|user|and|training)\b|\W", re.I
)
_GAP = re.compile(
    rf" \| |\b(?:page|seite|p[aá]gina) \d.*|{words.NUMBERED_VERSION.pattern}|{words.DATE.pattern}",
    re.IGNORECASE,
)
_NAME_GAP = re.compile(r"(?:[_\s]|(?<!\d)-|-(?!\d))+|(?<=[a-z]{2})(?=[A-Z][a-z]{2})")


def with_subtitle(title: str, document: Document) -> str:
    """Most lines under a title say who wrote it. Some say what it is, or which of a series."""
    lines = [line for line in _first_lines(document) if heading_key(line) not in heading_key(title)]
    margins = heading_key(
        " ".join(plain(p.text) for p in document.passages() if p.kind == "margin")
    )
    is_generic = not _GENERIC.sub("", words.GENRE.sub("", title))
    if is_generic and (labelled := labelled_title(document)):
        return labelled
    kinds = [line for line in lines if _KIND.search(line) and _could_be_title(line)]
    if kinds and _INSTITUTION.search(title) and not _KIND.search(title):
        return kinds[0]
    for place, line in enumerate(lines[:3]):
        number = number_of(line)
        if number and number.is_division and line[number.end :] and document.kind == "slides":
            return line[number.end :]
        if not _could_be_title(line) or len(title) + len(line) > _LONGEST - 2:
            continue
        key = heading_key(line)
        is_named = len(key) > 12 and (
            key in heading_key(document.name) or (heading_key(title) + key) in margins
        )
        is_genre = words.GENRE.search(line) and not words.GENRE.search(title)
        if is_named or (not place and (is_generic or is_genre)):
            return f"{title}{': ' if title[-1].isalnum() or title[-1] == ')' else ' '}{line}"
    return title


def labelled_title(document: Document) -> str:
    """As in the box at the top of a procedure: "Title: Cleaning the fume hood"."""
    first = next((each for each in document.sections if each.passages), None)
    margins = " | ".join(p.text for p in document.passages() if p.kind == "margin")
    texts = [(p.text.partition("\n|")[0], p.kind) for p in (first.passages[:12] if first else ())]
    for markdown, kind in (*(each for each in texts if each[1] != "margin"), (margins, "margin")):
        text = plain(markdown.replace("<br>", " ")[:600])
        found = _LABELLED.search(text)
        # "Title" may also head one of a table's columns.
        is_column = kind == "table_header" and text.count("|") > 3
        if found and _could_be_title(found["title"]) and (":" in found[0] or not is_column):
            return found["title"].strip()
    return ""


def reads_as_title(heading: str, document: Document) -> bool:
    """Whether the first of several top headings names the whole file."""
    key = heading_key(heading)
    if number_of(heading) or len(heading.split()) < 2:
        return False
    is_about = re.search(r"\b(?:this|about|how|ce|cette|diese[msr]?|est[ea])\b", heading, re.I)
    return bool(words.GENRE.search(heading) and not is_about) or key == heading_key(
        PurePath(document.name).stem
    )


def running_title(document: Document) -> str:
    """The likeliest line of the page's header or footer."""
    found = []
    at_top = True
    for passage in document.passages():
        at_top &= passage.kind == "margin"
        if passage.kind == "margin" and document.kind == "text":
            is_header = at_top or (passage.location.page or 3) <= 2
            for line in (piece.strip("|-–—·•, ") for piece in _GAP.split(plain(passage.text))):
                is_genre = bool(words.GENRE.search(line))
                if _could_be_title(line) and (is_genre or (is_header and " " in line)):
                    found.append((is_genre, _is_bold(passage), len(line), line))
    return max(found)[-1] if found else ""


def file_title(name: str) -> str:
    spaced = _NAME_GAP.sub(" ", PurePath(name).stem).strip()
    return spaced[:1].upper() + spaced[1:]


def _first_lines(document: Document) -> Iterator[str]:
    first = next(
        (s for s in document.sections[:2] if any(p.kind != "margin" for p in s.passages)), None
    )
    if first is None or (first is not document.sections[0] and document.sections[0].heading):
        return
    if (
        first.heading
        and document.title
        and heading_key(first.heading) != heading_key(document.title)
    ):
        return
    for passage in islice((p for p in first.passages if p.kind not in ("margin", "picture")), 8):
        if passage.kind != "paragraph" or is_prose(line := plain(passage.text)):
            return
        yield from map(plain, passage.text.split("  \n")) if "  \n" in passage.text else [line]


def _could_be_title(line: str) -> bool:
    if len(line) > _LONGEST or not reads_as_heading(line) or line.endswith((".", ":")):
        return False
    patterns = (words.DATE, words.NUMBERED_VERSION, words.CONTROL, words.NOTICE, _OWNER)
    return not any(pattern.search(line) for pattern in patterns) and not line.startswith("[")


def _is_bold(passage: Passage) -> bool:
    return passage.text.startswith("**")
