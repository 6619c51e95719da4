"""Aiken, whose lines mean what their place says, whatever they look like."""

from __future__ import annotations

import re
from collections.abc import Sequence
from string import ascii_uppercase

from teachers_aid.reading.questions.papers import grammar
from teachers_aid.reading.questions.papers.items import Item, Option
from teachers_aid.reading.questions.papers.lines import Line

_KEY = re.compile(r"ANSWER: *([A-Z])")
_NUMBER = re.compile(r"(\d{1,5})[.)] +")


def read_aiken(lines: Sequence[Line]) -> list[Item]:
    """Nothing, unless every question keeps to the form. Any other text is read as a paper."""
    items, start = [], 0
    for end, line in enumerate(lines):
        if key := _KEY.fullmatch(line.text):
            if not (item := _item(lines[start:end], key[1])):
                return []
            items.append(item)
            start = end + 1
    return items if start == len(lines) else []


def _item(lines: Sequence[Line], key: str) -> Item | None:
    if not 3 <= len(lines) <= 1 + len(ascii_uppercase):
        return None
    first, *rest = lines
    number = _NUMBER.match(first.text)
    start = grammar.Start(number[1], number.end()) if number else None
    item = Item(start, first, [first.part(start.end if start else 0)], keys=[key])
    for place, (letter, line) in enumerate(zip(ascii_uppercase, rest, strict=False)):
        if not re.match(rf"{letter}[.)]\s", line.text):
            return None
        label = grammar.Label(grammar.LATIN, place, 2)
        item.options.append(Option(label, line.part(0, 2), [line.part(2)]))
    return item
