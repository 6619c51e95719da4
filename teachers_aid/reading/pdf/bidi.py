"""Lines with Arabic or Hebrew, put into reading order from where their glyphs stand.

A PDF draws such text in any order. pdfium's own guess turns round numbers, Latin phrases and
brackets, and parts vowel marks from their letters.
"""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
# Each glyph's kind is one letter: R and L for letters, N for a digit, S for what parts digits,
# E for a number's sign or unit, and a space for the rest.
_KINDS = {"R": "R", "AL": "R", "L": "L", "EN": "N", "AN": "N", "CS": "S", "ES": "S", "ET": "E"}
_NUMBER = "E?N+(?:SN+)*E?"
_LEFTWARD = re.compile("R(?:[^L]*R)?")
_RIGHTWARD = re.compile(f"N*L(?:[^R]*L)?(?:[ S]?{_NUMBER})?|{_NUMBER}")
# A file may name a mirrored bracket by its shape or by its meaning, so its neighbours decide.
_OPENING = re.compile(r"(?<!\S)[)\]](?=\w)")
_CLOSING = re.compile(r"(?<=\S)[(\[](?![\w(\[])")
_MIRRORED = {"(": ")", ")": "(", "[": "]", "]": "["}


@dataclass(slots=True)
class Shape:
    """One glyph. A ligature has several letters."""

    text: str
    left: float
    right: float


def is_right_to_left(text: str) -> bool:
    if text.isascii():
        return False
    return len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text)) / 2


def cells_in_order(shapes: list[Shape], size: float, page_is_leftward: bool) -> list[str]:
    """The line's text, in pieces where wide gaps part it."""
    cells: list[list[str]] = []
    reach = float("-inf")
    for shape in _with_marks(shapes):
        if shape.left - reach > 1.2 * size:
            cells.append([])
        elif shape.left - reach > 0.18 * size:
            cells[-1].append(" ")
        cells[-1].append(shape.text)
        reach = max(reach, shape.right)
    leftward = page_is_leftward or is_right_to_left("".join(shape.text for shape in shapes))
    texts = [text for cell in cells if (text := _read(cell, leftward))]
    return texts[::-1] if leftward else texts


def _with_marks(shapes: list[Shape]) -> list[Shape]:
    """From left to right, with each vowel mark joined to the letter that it stands on."""
    # A space without a width stands for a gap, and not always where that gap is.
    shapes = [shape for shape in shapes if shape.text != " " or shape.right > shape.left]
    marks = [shape for shape in shapes if _is_mark(shape.text)]
    letters = sorted((s for s in shapes if not _is_mark(s.text)), key=lambda s: s.left + s.right)
    bases = [letter for letter in letters if letter.text.strip()]
    for mark in marks if bases else ():
        after = bisect_right(bases, (mark.left + mark.right) / 2, key=lambda base: base.left)
        bases[max(after - 1, 0)].text += mark.text
    return letters


def _is_mark(text: str) -> bool:
    return all(unicodedata.category(character) == "Mn" for character in text)


def _read(glyphs: list[str], leftward: bool) -> str:
    kinds = "".join(_KINDS.get(unicodedata.bidirectional(glyph[0]), " ") for glyph in glyphs)
    runs = [(0, len(glyphs))] if leftward else [run.span() for run in _LEFTWARD.finditer(kinds)]
    for start, end in runs:
        for inner in _RIGHTWARD.finditer(kinds, start, end):
            glyphs[inner.start() : inner.end()] = reversed(glyphs[inner.start() : inner.end()])
        glyphs[start:end] = reversed(glyphs[start:end])
    text = " ".join("".join(glyphs).split())
    if not leftward:
        return text
    text = re.sub(r"([A-Za-z]|^\d+[.)])(?=[\u05d0-\u05ea\u0621-\u064a])", r"\1 ", text)
    for misplaced in (_OPENING, _CLOSING):
        text = misplaced.sub(lambda bracket: _MIRRORED[bracket[0]], text)
    # Arabic prints the sign to the left of its number.
    return re.sub(r"(?<!\d)([%٪])(\d+(?:[.,]\d+)?)", r"\2\1", text)
