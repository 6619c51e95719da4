"""Footnotes, which stand wherever the page happens to end."""

from __future__ import annotations

import re
from itertools import groupby

from teachers_aid.reading import typed
from teachers_aid.reading.characters import shifted
from teachers_aid.reading.pdf.blocks import Block
from teachers_aid.reading.pdf.pages import Page

# Of the size of the text.
_SMALL = 0.9
_NUMBER = re.compile(r"(\d{1,3}|[⁰¹²³⁴-⁹]{1,3}) ?(?=[^\W\d]|[\"“'‘(\[])")
_WORD_END = re.compile(r"(?<=\S)(?=\s|$)")


def join_marks(page: Page) -> None:
    """A raised number that was drawn after its line joins the word that it stands at."""
    kept = page.lines[:1]
    for mark in page.lines[1:]:
        line = kept[-1]
        is_small = len(mark.text) < 4 and mark.text.isdigit() and mark.size < 0.8 * line.size
        is_over = is_small and 0 < mark.y - line.y < 0.7 * line.size and not line.cells
        if is_over and line.left < mark.left < line.right:
            place = len(line.text) * (mark.left - line.left) / (line.right - line.left)
            ends = (end.start() for end in _WORD_END.finditer(line.text))
            at = min(ends, key=lambda end: abs(end - place))
            line.text = line.text[:at] + shifted(mark.text, raised=True) + line.text[at:]
        else:
            kept.append(mark)
    page.lines = kept


def with_notes_in_place(blocks: list[Block], body_size: float) -> list[Block]:
    """Each beside the text that has its mark, so that it cuts no list, table or sentence."""
    placed: list[Block] = []
    for _, group in groupby(blocks, lambda block: block.page):
        page = list(group)
        body = [block for block in page if block.level or block.lines[0].size >= _SMALL * body_size]
        foot = min((line.y for block in body for line in block.lines), default=0)
        notes = [b for b in page if b.lines[0].y < foot and not b.is_row and _NUMBER.match(b.text)]
        for note in sorted(notes, key=lambda block: block.lines[0].y):
            page = _moved(note, page, body)
        placed += page
    return placed


def _moved(note: Block, page: list[Block], body: list[Block]) -> list[Block]:
    number = _NUMBER.match(note.text)
    assert number
    mark = shifted(number[1], raised=True) if number[1].isascii() else number[1]
    at = next((at for at, block in enumerate(body) if mark in block.text), None)
    if at is None:
        return page
    start = stop = at
    while stop + 1 < len(body) and _is_in_run(body[stop + 1]):
        stop += 1
    while start and _is_in_run(body[start]):
        start -= 1
    note.text = f"{mark} {note.text[number.end() :]}"
    rest = [block for block in page if block is not note]
    # What ends the page may go on on the next.
    goes_on = stop + 1 == len(body) and (
        body[stop].is_row or not typed.ends_sentence(body[stop].text)
    )
    beside = body[start] if goes_on else body[stop]
    index = next(index for index, block in enumerate(rest) if block is beside)
    rest.insert(index + (not goes_on or bool(beside.level)), note)
    return rest


def _is_in_run(block: Block) -> bool:
    return block.is_row or bool(typed.list_item(block.text) and not block.level)
