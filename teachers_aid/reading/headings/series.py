"""Numbered paragraphs, in the sequences that they form."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from teachers_aid.reading.headings.looks import BOLD, Paragraph
from teachers_aid.reading.headings.numbers import Number, number_of

# Lists that stopped at the same number, of which one may go on.
_RIVALS = 6
_ROMAN_LETTERS = {1: 9, 5: 22, 10: 24}


def find_series(paragraphs: Sequence[Paragraph]) -> list[list[Paragraph]]:
    """Sets each paragraph's `number` and `series`."""
    found: list[list[Paragraph]] = []
    waiting: dict[tuple[str, tuple[int, ...]], list[list[Paragraph]]] = defaultdict(list)
    for paragraph in paragraphs:
        number = number_of(paragraph.text) if paragraph.kind == "text" else None
        if number is None or not _is_number(number, paragraph.text):
            continue
        as_letter = (_ROMAN_LETTERS.get(number.path[0], 0),)
        if number.family == "I" and waiting.get(("A", as_letter)):
            number = number._replace(family="A", path=as_letter)
        rivals = waiting[number.family, number.path]
        del rivals[:-_RIVALS]
        unlike = [_unlikeness(rival[-1], paragraph) for rival in rivals]
        if rivals:
            series = rivals.pop(min(reversed(range(len(rivals))), key=unlike.__getitem__))
        else:
            found.append(series := [])
        series.append(paragraph)
        paragraph.number, paragraph.series = number, series
        waiting[number.family, (*number.path[:-1], number.path[-1] + 1)].append(series)
    for series in found:
        number = series[0].number
        if (
            number
            and len(series) == 1
            and not (number.is_sure or number.path[1:] or number.path == (1,))
        ):
            series[0].number, series[0].series = None, []
    return [series for series in found if series[0].number]


def _is_number(number: Number, text: str) -> bool:
    """Not "A fair hearing", nor "25 pupils went"."""
    if number.is_sure:
        return True
    is_word = number.family in ("A", "a") or (number.family, number.path) == ("I", (1,))
    return not (is_word and len(number.path) == 1) and not text[number.end :][:1].islower()


def _unlikeness(one: Paragraph, other: Paragraph) -> tuple[bool, ...]:
    return (
        one.level != other.level or round(one.size) != round(other.size),
        abs(one.indent - other.indent) > 8,
        bool((one.marks ^ other.marks) & BOLD),
    )
