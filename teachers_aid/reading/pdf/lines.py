"""A page's text as lines with a position and a type size."""

from __future__ import annotations

import ctypes
import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from teachers_aid.reading.characters import shifted
from teachers_aid.reading.document import PassageMark
from teachers_aid.reading.pdf import calls, glyphs
from teachers_aid.reading.pdf.bidi import RIGHT_TO_LEFT, Shape, cells_in_order, is_right_to_left
from teachers_aid.reading.pdf.fonts import Fonts, Look
from teachers_aid.reading.pdf.objects import Box

# pdfium puts this in place of a hyphen and the line break after it.
HYPHEN = "\ufffe"
_FRAGMENT = re.compile(r"[^\s\ufffe](?:[^\r\n\ufffe]*[^\s\ufffe])?(?: ?\ufffe)?")
_HYPHEN_IN_WORD = re.compile(r"-(?=\w)")
_OTHER_HYPHEN = re.compile(r"(?<=[^\W\d])[\xad\u2010\u2011]$")
# In multiples of the type size.
NARROWEST_COLUMN = 10
_LONGEST_SHIFT = 12
_NUMBER_LABEL = re.compile(r"(?:[\d.]{1,8}|[IVX]{1,5}|[A-Z])[.)] +(?=\w)")
_WORD = re.compile(r"\S+")

# Offsets into a page's text.
Span = tuple[int, int]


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
    # The same text as several lines, where the gaps could lie between columns of prose.
    parts: tuple[Line, ...] = ()
    # A whole row of a table, however many lines its cells have.
    is_row: bool = False
    # Where the columns of its table start.
    edges: tuple[float, ...] = ()
    is_code: bool = False
    is_underlined: bool = False
    mark: PassageMark = ""


class Word(NamedTuple):
    start: int
    end: int
    text: str
    left: float
    right: float
    y: float
    size: float


@dataclass(slots=True)
class _Glyph:
    x: float
    y: float
    size: float
    is_upright: bool = True


class PageText:
    def __init__(self, handle: Any) -> None:
        self._handle = handle
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._matrix = pdfium.FS_MATRIX()
        self._origin_at = ctypes.byref(self._x), ctypes.byref(self._y)
        self._matrix_at = ctypes.byref(self._matrix)
        self._box = pdfium.FS_RECTF()
        self._box_at = ctypes.byref(self._box)
        self._glyphs: dict[int, _Glyph] = {}
        self._fonts = Fonts(handle)
        count = max(pdfium.FPDFText_CountChars(handle), 0)
        units = (ctypes.c_ushort * (2 * count + 1))()
        written = pdfium.FPDFText_GetText(handle, 0, count, units)
        length = max(written - 1, 0)
        self._text = bytes(units)[: 2 * length].decode("utf-16-le", "surrogatepass")
        if len(self._text) != length:  # Offsets must count UTF-16 units, as pdfium's do.
            self._text = "".join(map(chr, units[:length]))
        self._offsets_agree = len(self._text) == count
        self.has_holes = bool(glyphs.ODD.search(self._text) and glyphs.HOLE.search(self._text))
        self._stand_ins = self._hold_places()
        self._is_leftward = is_right_to_left(self._text)

    def lines(self, spans: Iterable[Span] | None = None) -> list[Line]:
        lines: list[Line] = []
        previous_end = 0
        for start, end in self._all_spans if spans is None else spans:
            line = self._fragment(start, end)
            if lines and _continues(lines[-1], line):
                # The width of a turned glyph is only an estimate.
                least_gap = 0.15 if self._glyph(start).is_upright else 0.3
                _extend(lines[-1], line, " " in self._text[previous_end:start], least_gap)
            else:
                lines.append(line)
            previous_end = end
        for line in lines:
            if line.text.isascii() and not (line.cells or line.parts):
                continue
            for piece in (line, *line.parts):
                piece.text = self._finished(piece.text) or " "
                piece.cells = piece.cells and tuple(map(self._finished, piece.cells))
                piece.mark = "garbled" if "\ufffd" in piece.text else ""
        return [line for line in lines if line.text.strip()]

    def words_in(self, box: Box) -> list[Word]:
        """Those that are upright. A right-to-left line is in order only as a whole, so has none."""
        heights, words = self._by_height
        level = words[bisect_left(heights, box.bottom - 1) : bisect_right(heights, box.top - 1)]
        return sorted(word for word in level if box.left <= word.left + 1 <= box.right)

    def spans_of(self, words: Iterable[Word]) -> list[Span]:
        spans: list[Span] = []
        for start, end, *_ in sorted(words):
            between = self._text[spans[-1][1] : start] if spans else "\n"
            if between.strip(" ") or self._text[spans[-1][1] - 1] == HYPHEN or not between:
                spans.append((start, end))
            else:
                spans[-1] = spans[-1][0], end
        return spans

    def spans_without(self, words: Iterable[Word]) -> Iterator[Span]:
        starts = {word.start for word in words}
        for span in self._all_spans:
            found = (match.span() for match in _WORD.finditer(self._text, *span))
            for is_taken, group in groupby(found, key=lambda word: word[0] in starts):
                run = list(group)
                if not is_taken:
                    yield run[0][0], run[-1][1]

    @cached_property
    def _by_height(self) -> tuple[list[float], list[Word]]:
        words = []
        spans = [] if RIGHT_TO_LEFT.search(self._text) else self._all_spans
        for match in (m for span in spans for m in _WORD.finditer(self._text, *span)):
            first = self._glyph(match.start())
            if first.is_upright:
                right = max(self._edges(match.end() - 1, first)[1], first.x)
                words.append(Word(*match.span(), match[0], first.x, right, first.y, first.size))
        words.sort(key=attrgetter("y"))
        return [word.y for word in words], words

    @cached_property
    def _all_spans(self) -> list[Span]:
        return list(self._whole_where_mixed(self._spans()))

    def _hold_places(self) -> dict[int, str]:
        """Give each unmapped glyph a private character, since offsets must not shift yet."""
        found: dict[str, str] = {}

        def hold(match: re.Match[str]) -> str:
            is_unmapped = pdfium.FPDFText_HasUnicodeMapError(
                self._handle, self._index(match.start())
            )
            if match.re is glyphs.STRANGER and is_unmapped != 1:
                return match[0]
            font = self._fonts.name_at(self._index(match.start())).decode("latin-1")
            letters = glyphs.letters_for(ord(match[0]), font)
            return found.setdefault(letters, chr(0x100000 + len(found)))

        if self.has_holes:
            self._text = glyphs.HOLE.sub(hold, self._text)
        if not self._text.isascii():
            self._text = glyphs.STRANGER.sub(hold, self._text)
        return {ord(character): letters for letters, character in found.items()}

    def _finished(self, text: str) -> str:
        if text.isascii():
            return text
        text = _OTHER_HYPHEN.sub(HYPHEN, text.translate(self._stand_ins))
        # Whatever a page draws is seen, and some fonts call their hyphen a soft one.
        return glyphs.mended(_paired(text.replace("\xad", "-")))

    def _spans(self) -> Iterator[Span]:
        for match in _FRAGMENT.finditer(self._text):
            start, end = match.span()
            # After some hyphens pdfium goes on to the next line without a break.
            hyphens = _HYPHEN_IN_WORD.finditer(self._text, start, end) if "-" in match[0] else ()
            for hyphen in hyphens:
                before = self._glyph(hyphen.start())
                if before.y - self._glyph(hyphen.end()).y > 0.9 * before.size:
                    yield start, hyphen.end()
                    start = hyphen.end()
            yield start, end

    def _whole_where_mixed(self, spans: Iterator[Span]) -> Iterator[Span]:
        """A line with right-to-left text can only be put in order as a whole."""
        if self._text.isascii() or not RIGHT_TO_LEFT.search(self._text):
            yield from spans
            return
        rows: list[list[Span]] = []
        y = math.inf
        for span in spans:
            glyph = self._glyph(span[0])
            if abs(glyph.y - y) > 0.7 * glyph.size:
                rows.append([])
                y = glyph.y
            rows[-1].append(span)
        for row in rows:
            whole = row[0][0], row[-1][1]
            yield from [whole] if RIGHT_TO_LEFT.search(self._text, *whole) else row

    def _index(self, offset: int) -> int:
        if self._offsets_agree:
            return offset
        return int(pdfium.FPDFText_GetCharIndexFromTextIndex(self._handle, offset))

    def _glyph(self, offset: int) -> _Glyph:
        """A table asks for each word's first several times."""
        if (glyph := self._glyphs.get(offset)) is None:
            glyph = self._glyphs[offset] = self._measured(offset)
        return glyph

    def _measured(self, offset: int) -> _Glyph:
        handle, index, matrix = self._handle, self._index(offset), self._matrix
        calls.char_origin(handle, index, *self._origin_at)
        calls.char_matrix(handle, index, self._matrix_at)
        x, y, size = self._x.value, self._y.value, calls.char_size(handle, index)
        if not matrix.b and matrix.a > 0:  # Upright, as nearly all text is.
            return _Glyph(x, y, abs(size * matrix.d))
        scale = math.hypot(matrix.a, matrix.b) or 1
        across, up = matrix.a / scale, matrix.b / scale
        height = matrix.d * across - matrix.c * up
        return _Glyph(x * across + y * up, y * across - x * up, abs(size * height), False)

    def _look(self, offset: int) -> Look:
        return self._fonts.look_at(self._index(offset))

    def _edges(self, offset: int, glyph: _Glyph) -> tuple[float, float]:
        if not glyph.is_upright:
            return glyph.x, glyph.x + glyph.size / 2
        calls.char_box(self._handle, self._index(offset), self._box_at)
        return self._box.left, self._box.right

    def _fragment(self, start: int, end: int) -> Line:
        text = self._text[start:end]
        main = first = self._glyph(start)
        # Most lines are drawn in one go, and so hold no change of size, height or font.
        is_pieced = calls.count_rects(self._handle, self._index(start), len(text)) > 1
        last, middle = first, start
        if is_pieced or not first.is_upright:
            last = self._glyph(end - 1)
            middle += len(text[: len(text) // 2 + 1].rstrip()) - 1
        # A line may open with a large initial or close with a note's mark, so the median counts.
        if first.size != last.size and (len(text) > 7 or first.size < last.size):
            main = sorted((first, self._glyph(middle), last), key=lambda glyph: glyph.size)[1]
        left, right = min(first.x, last.x), max(first.x, self._edges(end - 1, last)[1])
        # A heading's number is often left in the plain type of its list.
        label = _NUMBER_LABEL.match(text) if is_pieced else None
        bold, is_code = self._look(start + (label.end() if label else 0))
        for offset in (middle, end - 1) if is_pieced and (bold or is_code) else ():
            also_bold, also_code = self._look(offset)
            bold, is_code = bold and also_bold, is_code and also_code
        line = Line(text, left, right, main.y, round(main.size, 1), bold, is_code=is_code)
        if not text.isascii() and RIGHT_TO_LEFT.search(text):
            return self._in_reading_order(line, start, end)
        if is_pieced and not self._is_level(start, end, main):
            line.text = self._with_shifts(start, end, main)
        is_sparse = right - left > 0.58 * main.size * len(text)
        if is_sparse or (is_pieced and self._has_gutter(line)):
            spans = list(self._cells(start, end))
            if is_sparse and line.text == text:
                line.cells = tuple(self._text[slice(*span)] for span in spans)
            elif is_sparse:
                line.cells = tuple(self._with_shifts(*span, main) for span in spans)
            if len(spans) > 1 and right - left > NARROWEST_COLUMN * len(spans) * main.size:
                line.parts = tuple(self._fragment(*span) for span in spans)
        return line

    def _has_gutter(self, line: Line) -> bool:
        """Whether the pieces that were last counted leave a wide gap."""
        edges = left, _, right, _ = [ctypes.c_double() for _ in range(4)]
        index, reach = 0, math.inf
        while pdfium.FPDFText_GetRect(self._handle, index, *edges):
            if left.value - reach > line.size:
                return True
            index, reach = index + 1, right.value
        return False

    def _is_level(self, start: int, end: int, main: _Glyph) -> bool:
        """As most lines are. This loop is much of a table's reading time, so it is kept tight."""
        if not (self._offsets_agree and main.is_upright):
            return False
        origin, handle, y = calls.char_origin, self._handle, self._y
        at_x, at_y = self._origin_at
        for offset, character in enumerate(self._text[start:end], start):
            if character != " " and origin(handle, offset, at_x, at_y) and y.value != main.y:
                return False
        return True

    def _with_shifts(self, start: int, end: int, main: _Glyph) -> str:
        """Powers, indices and note marks, which would otherwise run into their neighbours."""
        pieces = []
        for rise, run in groupby(range(start, end), key=lambda offset: self._rise(offset, main)):
            offsets = list(run)
            at, stop = offsets[0], offsets[-1] + 1
            text = self._text[at:stop]
            # pdfium breaks the line before a power, so its base ends the piece before this one.
            is_power = self._text[max(at - 3, 0) : at].rstrip("\r\n")[-1:].isdigit()
            is_attached = self._text[at - 1] != " " if at > start else text.isdigit() or is_power
            # As in the logo of LaTeX.
            is_ornament = text.isupper() and self._text[stop : stop + 1].isupper()
            if rise and is_attached and len(text) <= _LONGEST_SHIFT and not is_ornament:
                text = shifted(text.replace("–", "-"), raised=rise > 0)
            pieces.append(text)
        return "".join(pieces)

    def _rise(self, offset: int, main: _Glyph) -> int:
        """1 for a small raised character, -1 for a lowered one, and otherwise 0."""
        calls.char_origin(self._handle, self._index(offset), *self._origin_at)
        if self._y.value == main.y or self._text[offset] in f" {HYPHEN}":
            return 0
        glyph = self._glyph(offset)
        if glyph.size >= 0.9 * main.size or abs(glyph.y - main.y) <= 0.05 * main.size:
            return 0
        return 1 if glyph.y > main.y else -1

    def _cells(self, start: int, end: int) -> Iterator[Span]:
        words = [match.span() for match in _WORD.finditer(self._text, start, end)]
        for (_, stop), (following, _) in pairwise(words):
            before = self._glyph(stop - 1)
            if self._glyph(following).x - before.x > 1.7 * before.size:
                yield start, stop
                start = following
        yield start, end

    def _in_reading_order(self, line: Line, start: int, end: int) -> Line:
        drawn = (
            offset
            for offset in range(start, end)
            if self._text[offset] != HYPHEN
            and not pdfium.FPDFText_IsGenerated(self._handle, self._index(offset))
        )
        shapes = []
        # The letters of a ligature share one place, and a space may be given its neighbour's.
        for (glyph, _), group in groupby(
            drawn, lambda at: (self._glyph(at), self._text[at] == " ")
        ):
            offsets = list(group)
            text = "".join(self._text[offset] for offset in offsets)
            # pdfium turns a right-to-left word round, and with it the letters of each ligature.
            text = text[::-1] if RIGHT_TO_LEFT.search(text) else text
            shapes.append(Shape(text, *self._edges(offsets[0], glyph)))
        if cells := cells_in_order(shapes, line.size, self._is_leftward):
            line.text, line.cells = " ".join(cells), tuple(cells)
            line.left, line.right = min(s.left for s in shapes), max(s.right for s in shapes)
        return line


def _paired(text: str) -> str:
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def _continues(line: Line, fragment: Line) -> bool:
    """pdfium starts a new line at most raised or lowered text."""
    size = max(line.size, fragment.size)
    level, gap = abs(fragment.y - line.y) < 0.6 * size, fragment.left - line.right
    is_column = gap > size and line.right - line.left > NARROWEST_COLUMN * size
    return level and -size < gap < 3 * size and not is_column and line.text[-1] != HYPHEN


def _extend(line: Line, fragment: Line, has_space: bool, least_gap: float) -> None:
    text = fragment.text
    between_words = line.text[-1].isalpha() and text[:4].isalpha() and len(text) > 4
    is_apart = fragment.left - line.right > least_gap * max(line.size, fragment.size)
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
    line.parts = ()
    line.is_code &= fragment.is_code
    line.text += space + text
    line.right = fragment.right
