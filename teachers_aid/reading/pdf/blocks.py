"""Joins a page's lines into paragraphs, list items and table rows."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from operator import attrgetter
from statistics import median

from teachers_aid.reading import typed
from teachers_aid.reading.pdf.bidi import is_right_to_left
from teachers_aid.reading.pdf.lines import HYPHEN, Line
from teachers_aid.reading.pdf.pages import Page

# Lines whose left edges lie within about this many points are in one column.
_BAND = 30
_ENDINGS = ("", "s", "d", "ed", "ing")
_CODE_SIGN = re.compile(r"\w[(\[]\w.*[)\]]|←|:=| [=<>≤≥≠] ")


@dataclass
class Block:
    page: int
    lines: list[Line]
    text: str
    # Above 0 for a heading.
    level: int = 0
    is_row: bool = False
    is_code: bool = False
    # A short line in bold that heads no section.
    is_bold: bool = False


def body_size(pages: list[Page]) -> float:
    sizes: dict[float, int] = defaultdict(int)
    for page in pages:
        for line in page.lines:
            sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0.0)


class Layout:
    """Knows a document's line spacing and vocabulary, which decide what belongs together."""

    def __init__(self, pages: list[Page], is_hyphenated: bool) -> None:
        self._pages, self._is_hyphenated = pages, is_hyphenated
        self._size = body_size(pages)
        steps: dict[float, Counter[int]] = defaultdict(Counter)
        for page in pages:
            for above, line in pairwise(page.lines):
                # Only a line that runs on shows the spacing inside a paragraph.
                if 0 < above.y - line.y < 3 * line.size and _runs_on(above, line):
                    steps[line.size][round(above.y - line.y)] += 1
        lengths = [(len(line.text), line.is_code) for page in pages for line in page.lines]
        fixed = sum(length for length, is_code in lengths if is_code)
        # A fixed-width font marks code, unless nearly the whole file is set in one.
        self._has_code = 0 < fixed <= 0.9 * sum(length for length, _ in lengths)
        self._spacing = {size: counts.most_common(1)[0][0] for size, counts in steps.items()}

    def blocks(self, page: Page) -> Iterator[Block]:
        edges = _ColumnEdges(page.lines)
        start = 0
        listings = list(_listings(page.lines)) if self._has_code else []
        for first, stop in listings or _pseudo_code(page.lines):
            yield from self._prose(page, page.lines[start:first], edges)
            listing = page.lines[first:stop]
            yield Block(page.number, listing, _code(listing), is_code=True)
            start = stop
        yield from self._prose(page, page.lines[start:], edges)

    def _prose(self, page: Page, prose: list[Line], edges: _ColumnEdges) -> Iterator[Block]:
        rows = _table_rows(prose)
        groups: list[list[Line]] = []
        for line in prose:
            above = groups[-1][-1] if groups else line
            stands_alone = line.level or above.level or id(line) in rows or id(above) in rows
            if groups and not stands_alone and self._belongs(groups[-1], line, edges):
                groups[-1].append(line)
            else:
                groups.append([line])
        for lines in groups:
            yield Block(page.number, lines, self.text(lines), lines[0].level, id(lines[0]) in rows)

    def text(self, lines: list[Line]) -> str:
        if len(lines) == 1:
            return lines[0].text
        pieces = [self.line_end(above.text, line.text) for above, line in pairwise(lines)]
        return "".join([*pieces, lines[-1].text])

    def unbroken(self, text: str) -> str:
        """A cell's text, with the words that its lines broke made whole."""
        *pieces, last = text.split(HYPHEN)
        pairs = zip(pieces, [*pieces[1:], last], strict=False)
        return "".join(self.line_end(piece + HYPHEN, rest) for piece, rest in pairs) + last

    def line_end(self, text: str, following: str) -> str:
        """The text, ready for the following line to be added to it."""
        if not text.endswith(HYPHEN):
            return text + typed.gap_between(text, following)
        start, end = _halves(text, following)
        words = self._words
        is_compound = f"{start}-{end}" in words or (
            start + end not in words
            and (
                not self._breaks_words or (min(len(start), len(end)) > 2 and {start, end} <= words)
            )
        )
        is_compound |= start + end not in words and self._is_prefixed(start, end)
        return text[:-1] + ("-" if is_compound or not following[:1].islower() else "")

    def _is_prefixed(self, start: str, end: str) -> bool:
        """Without its hyphen, "re-sign" would be another word."""
        is_word = len(end) > 3 and any(end + ending in self._words for ending in _ENDINGS)
        return start in ("non", "self") or (start in ("re", "co", "ex", "pre", "anti") and is_word)

    @cached_property
    def _breaks_words(self) -> bool:
        """Whether the typesetter hyphenated. Most word processors break only at real hyphens."""
        lines = [line.text for page in self._pages for line in page.lines]
        broken = ["".join(_halves(*pair)) for pair in pairwise(lines) if pair[0].endswith(HYPHEN)]
        known = sum(word in self._words for word in broken)
        return self._is_hyphenated or len(broken) > 0.04 * len(lines) or known > 0.25 * len(broken)

    @cached_property
    def _words(self) -> set[str]:
        text = "\n".join(line.text for page in self._pages for line in page.lines)
        whole = text.lower().replace(f"{HYPHEN}\n", "_")
        return {*re.findall(r"\w+", whole), *re.findall(r"\b\w+-\w+", whole)}

    def _belongs(self, block: list[Line], line: Line, edges: _ColumnEdges) -> bool:
        above = block[-1]
        step = above.y - line.y
        is_far = step > 1.15 * self._spacing.get(line.size, 1.35 * line.size) + 0.5
        if is_far and not above.text.endswith((HYPHEN, "-", "–")):
            return False
        runs_on = _runs_on(above, line)
        # A line that is mostly code or small capitals seems a little smaller.
        if abs(above.size - line.size) > (0.15 if runs_on else 0.08) * line.size:
            return False
        if typed.is_contents_entry(above.text):
            return False
        if above.text.endswith(HYPHEN) or _is_cut_range(above.text, line.text):
            return True
        if step <= 0:  # The top of the next column.
            return runs_on and len(block) > 1 and line.left > above.left
        if is_far:
            return False
        if item := typed.list_item(line.text):
            # A wrapped line can start with "(a)" or "3." too.
            in_prose = not typed.list_item(block[0].text) and not typed.ends_sentence(above.text)
            may_wrap = (item.label and len(block) > 1) or line.text[0] == "—"
            return bool(may_wrap) and in_prose and edges.is_full(above, line)
        if (above.bold or above.is_underlined) and len(block) == 1 and len(above.text) < 60:
            is_large = line.bold and above.size > 1.15 * self._size
            if not (is_large or edges.is_full(above, line)):
                return False
        if runs_on and len(above.text) > 20:
            return True
        if above.bold != line.bold and (len(block) == 1 or typed.ends_sentence(above.text)):
            return False
        if is_right_to_left(line.text):
            return not typed.ends_sentence(above.text) or edges.is_full(above, line)
        indented = line.left - above.left > 0.8 * line.size and typed.ends_sentence(above.text)
        if indented and not (len(block) == 1 and typed.list_item(above.text)):
            return False
        return edges.is_full(above, line)


def _halves(text: str, following: str) -> tuple[str, str]:
    return re.split(r"\W", text[-40:-1])[-1].lower(), re.split(r"\W", following[:40])[0].lower()


def _is_cut_range(text: str, following: str) -> bool:
    """As in "10-15", where the next line could also pass for the start of something new."""
    return (
        text[-1] in "-–" and text[-2:-1].isdigit() and bool(re.match(r"\d+(?![\d.)])", following))
    )


def _listings(lines: list[Line]) -> Iterator[tuple[int, int]]:
    """Where two or more lines of code follow one another."""
    start = 0
    for is_code, group in groupby(lines, lambda x: x.is_code and not (x.level or x.is_row)):
        count = len(list(group))
        if is_code and count > 1:
            yield start, start + count
        start += count


def _pseudo_code(lines: list[Line]) -> Iterator[tuple[int, int]]:
    """In the type of the text, an algorithm shows by its calls and its steps of indentation."""
    start = 0
    for is_brief, group in groupby(lines, _could_be_a_statement):
        run = list(group)
        if is_brief and len(run) > 3:
            signs = sum(bool(_CODE_SIGN.search(line.text)) for line in run)
            small = sum(line.text[0].islower() for line in run)
            lefts = [round(line.left / 4) for line in run]
            is_nested = len(set(lefts)) > 2 and lefts[0] == min(lefts) and lefts != sorted(lefts)
            is_close = all(0 < a.y - b.y < 2.5 * a.size for a, b in pairwise(run))
            if is_nested and is_close and 3 * signs >= len(run) and 2 * small >= len(run):
                yield start, start + len(run)
        start += len(run)


def _could_be_a_statement(line: Line) -> bool:
    is_heading = line.level or (line.bold and line.text[0].isupper())
    return len(line.text) < 60 and not (is_heading or line.is_row or typed.list_item(line.text))


def _code(lines: list[Line]) -> str:
    """With the indents and the empty lines that only positions show."""
    letter = median((line.right - line.left) / len(line.text) for line in lines) or 1
    margin = min(line.left for line in lines)
    text = ""
    for above, line in zip([lines[0], *lines], lines, strict=False):
        gap = "\n\n" if above.y - line.y > 1.9 * line.size else "\n"
        text += gap + " " * min(round((line.left - margin) / letter), 80) + line.text
    return text[1:].replace(HYPHEN, "-")


def _runs_on(above: Line, line: Line) -> bool:
    starts_small = line.text[0].islower() and not typed.list_item(line.text)
    return starts_small and not typed.ends_sentence(above.text)


class _ColumnEdges:
    """The furthest that any line reaches from about the same left edge."""

    def __init__(self, lines: list[Line]) -> None:
        reach: dict[float, float] = {}
        for line in sorted(lines, key=attrgetter("right")):
            reach[line.left // _BAND] = line.right
        self._edges = {
            band: max(right, reach.get(band - 1, right), reach.get(band + 1, right))
            for band, right in reach.items()
        }

    def is_full(self, line: Line, following: Line) -> bool:
        """Whether the following line's first word would not have fitted on this one."""
        if line.right - line.left <= 15 * line.size:
            return False
        is_spaced = typed.gap_between(line.text, following.text)
        letters = len(following.text.partition(" ")[0]) if is_spaced else 1
        return line.right + (letters + 2) * 0.55 * line.size > self._edges[line.left // _BAND]


def _table_rows(lines: list[Line]) -> set[int]:
    """The ids of lines that are split into cells, as a neighbour is."""
    rows = {id(line) for line in lines if line.is_row}
    for above, line in pairwise(lines):
        if len(above.cells) == len(line.cells) > 1 and _is_split(above) and _is_split(line):
            rows |= {id(above), id(line)}
    return rows


def _is_split(line: Line) -> bool:
    cells = line.cells
    if len(cells) == 2:  # Or a label, a tab and its item.
        return not typed.list_item(f"{cells[0]} A") and not typed.section_depth(line.text)
    return len(cells) > 2
