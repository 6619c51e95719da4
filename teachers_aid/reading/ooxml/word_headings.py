"""Finds the headings of a file that has no heading styles, by how they look."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from teachers_aid.reading.ooxml.blocks import BULLET, Block, Note, Paragraph
from teachers_aid.reading.spans import (
    BOLD,
    NOTE_MARK,
    PICTURE,
    UNDERLINED,
    drop_start,
    is_blank,
    raw_text,
)

_MAX_LENGTH = 100
_MAX_PLAIN_WORDS = 8
_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)[.)]?\s+(?=[^\W\d])|[IVX]{1,5}\.\s")
_DIVISION = re.compile(
    r"(?:chapter|part|unit|module|lesson|section|week|appendix|chapitre|kapitel|cap[ií]tulo)"
    r"\s+(?:\d+|[IVX]+|[A-Z])(?:$|[.:]|\s+[-–—]|\s+(?-i:[A-Z]))|第.{1,4}[章課课]",
    re.IGNORECASE,
)
_CAPTION = re.compile(r"(?:table|figure|fig\.)\s*\d", re.IGNORECASE)
_LIST_START = re.compile(r"\(?(?:\d{1,3}|[A-Za-z])[.)]\s")


class Look(NamedTuple):
    """How a heading looks. A look that sorts earlier is a higher level."""

    smallness: int
    lower_case: bool
    # 0 for "Chapter 1", 1 for "1" or no number, 2 for "1.1".
    number_depth: int
    unmarked: bool


def with_typed_headings(blocks: list[Block]) -> list[Block]:
    paragraphs = [block for block in blocks if isinstance(block, Paragraph)]
    if not paragraphs or any(p.level and not is_blank(p.spans) for p in paragraphs):
        return blocks
    blocks = [part for block in blocks for part in _split_first_line(block)]
    shown = [block for block in blocks if _is_shown(block)]
    body = _body_look([block for block in shown if isinstance(block, Paragraph)])
    headings = [
        (block, look)
        for before, block, after in zip([None, *shown], shown, shown[1:], strict=False)
        if isinstance(block, Paragraph) and (look := _look(block, before, after, body))
    ]
    looks = sorted(look for _, look in headings)
    # A first line that outranks all other headings is the document's title.
    if len(looks) > 1 and headings[0][0] is shown[0] and _is_title(headings[0][1], looks[1]):
        headings.pop(0)[0].role = "title"
        del looks[0]
    levels = {look: level for level, look in enumerate(dict.fromkeys(looks), 1)}
    for paragraph, look in headings:
        paragraph.level = min(levels[look], 9)
    return blocks


def _is_title(first: Look, highest_other: Look) -> bool:
    return first.number_depth == 1 and first.smallness < highest_other.smallness


def _is_shown(block: Block) -> bool:
    return not (isinstance(block, Note) or (isinstance(block, Paragraph) and is_blank(block.spans)))


def _body_look(paragraphs: list[Paragraph]) -> tuple[int, int]:
    """The size and the marks that most of the text has."""
    lengths: Counter[tuple[int, int]] = Counter()
    for paragraph in paragraphs:
        text = raw_text(paragraph.spans).strip()
        # Sentences weigh more, since headings can outnumber the text of a short file.
        weight = 10 if text.endswith((".", "。")) else 1
        lengths[paragraph.size, _marks(paragraph)] += len(text) * weight
    return max(lengths, key=lambda look: lengths[look], default=(0, 0))


def _marks(paragraph: Paragraph) -> int:
    """Bold or underlining that every word has."""
    marks = BOLD | UNDERLINED
    for span in paragraph.spans:
        if not span.format & (PICTURE | NOTE_MARK) and any(map(str.isalpha, span.text)):
            marks &= span.format
    return marks


def _split_first_line(block: Block) -> list[Block]:
    """People also type a heading as a bold first line of the paragraph that it heads."""
    if not isinstance(block, Paragraph) or block.label or block.role:
        return [block]
    for index, span in enumerate(block.spans):
        if "\n" in span.text:
            end = span._replace(text=span.text.partition("\n")[0])
            first = replace(block, spans=[*block.spans[:index], end])
            rest = replace(block, spans=drop_start(block.spans[index:], len(end.text) + 1))
            if raw_text(first.spans).strip() and _marks(first) & ~_marks(rest) & BOLD:
                return [first, rest]
            break
    return [block]


def _look(
    paragraph: Paragraph, before: Block | None, after: Block, body: tuple[int, int]
) -> Look | None:
    text = _text(paragraph)
    if not _could_be_heading(paragraph, text):
        return None
    number = _NUMBER.match(text)
    depth = 0 if _DIVISION.match(text) else 1 + (number[1] or "").count(".") if number else 1
    capitals = text.isupper() and sum(map(str.isalpha, text)) > 4
    marks = _marks(paragraph) & ~body[1]
    larger = paragraph.size >= body[0] + 4
    if _LIST_START.match(text) and depth == 1 and _in_list(text, before, after):
        return None
    if not (marks & BOLD or larger):
        short = len(text.split()) <= _MAX_PLAIN_WORDS and not text.endswith(("?", ":", "!"))
        numbered = depth != 1 or bool(number and not text[number.end()].islower())
        if not (short and (numbered or capitals or marks) and _heads(text, after)):
            return None
    return Look(-paragraph.size, not capitals, depth, not marks & BOLD)


def _could_be_heading(paragraph: Paragraph, text: str) -> bool:
    return (
        len(text) <= _MAX_LENGTH
        and not paragraph.role
        and paragraph.label != BULLET
        and any(map(str.isalpha, text))
        and not text.endswith((".", ",", ";", "。"))
        and not ("\n" in text or "__" in text or _CAPTION.match(text) or paragraph.is_code())
    )


def _in_list(text: str, before: Block | None, after: Block) -> bool:
    """Items beside others of their kind, and questions above their options, are no headings."""
    if _LIST_START.match(_text(after)) and (text.endswith("?") or _same_kind(text, _text(after))):
        return True
    return bool(_LIST_START.match(_text(before))) and _continues(_text(before), text)


def _same_kind(first: str, second: str) -> bool:
    return _continues(first, second) or not (first[0].isdigit() or second[0].isdigit())


def _continues(first: str, second: str) -> bool:
    numbers = [re.match(r"\d{1,3}", text) for text in (first, second)]
    if numbers[0] and numbers[1]:
        return int(numbers[0][0]) + 1 == int(numbers[1][0])
    return not numbers[0] and not numbers[1]


def _heads(text: str, after: Block) -> bool:
    """Whether what follows reads as the content of a line that nothing else marks out."""
    if not isinstance(after, Paragraph):
        return True
    following = _text(after)
    if inner := _NUMBER.match(following):
        outer = _NUMBER.match(text)
        if outer and outer[1]:
            return (inner[1] or "").startswith(f"{outer[1]}.")
        return True
    if _LIST_START.match(following):
        return not _LIST_START.match(text)
    return after.label == BULLET or following.endswith((".", "。", ":")) or len(following) > 60


def _text(block: Block | None) -> str:
    if not isinstance(block, Paragraph):
        return ""
    return f"{block.label} {raw_text(block.spans).strip()}".strip()
