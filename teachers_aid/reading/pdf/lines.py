"""A page's text as lines with a position and a type size."""

from __future__ import annotations

import ctypes
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any

import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from teachers_aid.reading.characters import shifted

# pdfium puts this in place of a hyphen and the line break after it.
HYPHEN = "\ufffe"
_FRAGMENT = re.compile(r"[^\s\ufffe](?:[^\r\n\ufffe]*[^\s\ufffe])?(?: ?\ufffe)?")
_HYPHEN_IN_WORD = re.compile(r"-(?=\w)")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+")
_MAY_BE_SHIFTED = re.compile(r"[0-9+−–-](?<! .)")
_BOLD_NAME = re.compile(rb"bold|black|heavy|demi|-medi$|cmbx|sfbx", re.IGNORECASE)


@dataclass(slots=True)
class Line:
    """Positions are in points along and across the line; `y` grows towards the page's top."""

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool
    # Where the gaps in the line are wide enough to part the cells of a table.
    cells: tuple[str, ...] = ()
    # Above 0 for a heading from the outline.
    level: int = 0


@dataclass(slots=True)
class _Glyph:
    x: float
    y: float
    size: float


def is_right_to_left(text: str) -> bool:
    return not text.isascii() and sum(map(len, _RIGHT_TO_LEFT.findall(text))) > len(text) / 3


class PageText:
    def __init__(self, handle: Any) -> None:
        self._handle = handle
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._matrix = pdfium.FS_MATRIX()
        self._origin_at = ctypes.byref(self._x), ctypes.byref(self._y)
        self._matrix_at = ctypes.byref(self._matrix)
        self._font = ctypes.create_string_buffer(128)
        count = max(pdfium.FPDFText_CountChars(handle), 0)
        units = (ctypes.c_ushort * (2 * count + 1))()
        written = pdfium.FPDFText_GetText(handle, 0, count, units)
        length = max(written - 1, 0)
        self._text = bytes(units)[: 2 * length].decode("utf-16-le", "surrogatepass")
        if len(self._text) != length:  # Offsets must count UTF-16 units, as pdfium's do.
            self._text = "".join(map(chr, units[:length]))
        self._offsets_agree = len(self._text) == count

    def lines(self) -> list[Line]:
        lines: list[Line] = []
        previous_end = 0
        for start, end in self._spans():
            line = self._fragment(start, end)
            if lines and _continues(lines[-1], line):
                _extend(lines[-1], line, has_space=" " in self._text[previous_end:start])
            else:
                lines.append(line)
            previous_end = end
        for line in lines:
            line.text = _paired(line.text)
        return [line for line in lines if line.text.strip()]

    def _spans(self) -> Iterator[tuple[int, int]]:
        for match in _FRAGMENT.finditer(self._text):
            start, end = match.span()
            # After some hyphens pdfium goes on to the next line without a break.
            for hyphen in _HYPHEN_IN_WORD.finditer(self._text, start, end):
                before = self._glyph(hyphen.start())
                if before.y - self._glyph(hyphen.end()).y > 0.9 * before.size:
                    yield start, hyphen.end()
                    start = hyphen.end()
            yield start, end

    def _index(self, offset: int) -> int:
        if self._offsets_agree:
            return offset
        return int(pdfium.FPDFText_GetCharIndexFromTextIndex(self._handle, offset))

    def _glyph(self, offset: int) -> _Glyph:
        handle, index, matrix = self._handle, self._index(offset), self._matrix
        pdfium.FPDFText_GetCharOrigin(handle, index, *self._origin_at)
        pdfium.FPDFText_GetMatrix(handle, index, self._matrix_at)
        x, y, size = self._x.value, self._y.value, pdfium.FPDFText_GetFontSize(handle, index)
        if not matrix.b and matrix.a > 0:  # Upright, as nearly all text is.
            return _Glyph(x, y, abs(size * matrix.d))
        scale = math.hypot(matrix.a, matrix.b) or 1
        across, up = matrix.a / scale, matrix.b / scale
        height = matrix.d * across - matrix.c * up
        return _Glyph(x * across + y * up, y * across - x * up, abs(size * height))

    def _is_bold(self, offset: int) -> bool:
        self._font.value = b""
        pdfium.FPDFText_GetFontInfo(self._handle, self._index(offset), self._font, 128, None)
        return bool(_BOLD_NAME.search(self._font.value))

    def _fragment(self, start: int, end: int) -> Line:
        text = self._text[start:end]
        middle = start + len(text[: len(text) // 2 + 1].rstrip()) - 1
        main = first = self._glyph(start)
        last = self._glyph(end - 1)
        # A line may open with a large initial or close with a note's mark, so the median counts.
        if first.size != last.size and (len(text) > 7 or first.size < last.size):
            main = sorted((first, self._glyph(middle), last), key=lambda glyph: glyph.size)[1]
        left, right = min(first.x, last.x), max(first.x, last.x) + main.size / 2
        bold = self._is_bold(start) and self._is_bold(middle) and self._is_bold(end - 1)
        line = Line(text, left, right, main.y, round(main.size, 1), bold)
        if is_right_to_left(text):
            line.text = self._with_ligatures_in_order(start, text)
            return line
        line.text = self._with_shifts(start, end, main)
        if right - left > 0.58 * main.size * len(text):
            line.cells = tuple(
                _paired(self._with_shifts(*span, main)) for span in self._cells(start, end)
            )
        return line

    def _with_shifts(self, start: int, end: int, main: _Glyph) -> str:
        """Powers, indices and note marks, which would otherwise run into their neighbours."""
        pieces = []
        for match in _MAY_BE_SHIFTED.finditer(self._text, start, end):
            glyph = self._glyph(match.start())
            rise = glyph.y - main.y
            if glyph.size < 0.9 * main.size and abs(rise) > 0.05 * main.size:
                sign = match[0].replace("–", "-")
                pieces += [self._text[start : match.start()], shifted(sign, raised=rise > 0)]
                start = match.end()
        return "".join(pieces) + self._text[start:end]

    def _cells(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        words = [match.span() for match in re.compile(r"\S+").finditer(self._text, start, end)]
        for (_, stop), (following, _) in pairwise(words):
            before = self._glyph(stop - 1)
            if self._glyph(following).x - before.x > 1.7 * before.size:
                yield start, stop
                start = following
        yield start, end

    def _with_ligatures_in_order(self, start: int, text: str) -> str:
        """pdfium turns a right-to-left word round, and with it the letters of each ligature."""

        def restore(word: re.Match[str]) -> str:
            offsets = range(start + word.start(), start + word.end())
            glyphs = (list(group) for _, group in groupby(offsets, self._glyph))
            return "".join(self._text[offset] for glyph in glyphs for offset in reversed(glyph))

        text = _RIGHT_TO_LEFT.sub(restore, text)
        # The space after a Latin word ends up before it, and a vowel mark gets one of its own.
        text = re.sub(r"(?<=[A-Za-z])(?=[\u05d0-\u05ea\u0621-\u064a])", " ", text)
        return re.sub(r" ([\u064b-\u0652]+)(\w)", r"\2\1", text)


def _paired(text: str) -> str:
    return (
        text
        if text.isascii()
        else text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    )


def _continues(line: Line, fragment: Line) -> bool:
    """pdfium starts a new line at most raised or lowered text."""
    size = max(line.size, fragment.size)
    level = abs(fragment.y - line.y) < 0.6 * size
    return level and -size < fragment.left - line.right < 3 * size and line.text[-1] != HYPHEN


def _extend(line: Line, fragment: Line, has_space: bool) -> None:
    text = fragment.text
    between_words = line.text[-1].isalpha() and text[:4].isalpha() and len(text) > 4
    is_apart = fragment.left - line.right > 0.3 * max(line.size, fragment.size)
    space = " " if has_space or is_apart or between_words else ""
    if fragment.size < 0.9 * line.size and len(text) <= 4 and abs(fragment.y - line.y) > 0.5:
        space, text = "", shifted(text, raised=fragment.y > line.y)
    elif len(text) > len(line.text):
        line.y, line.size, line.bold = fragment.y, fragment.size, fragment.bold
    elif len(text) > 4:
        line.bold &= fragment.bold
    if line.cells or fragment.cells:
        before, after = line.cells or (line.text,), fragment.cells or (text,)
        line.cells = (*before[:-1], before[-1] + space + after[0], *after[1:])
    line.text += space + text
    line.right = fragment.right
