"""A paper as lines of plain text that remember how each character looked."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from teachers_aid.reading.characters import shifted
from teachers_aid.reading.spans import LOWERED, NOTE_MARK, RAISED, Span
from teachers_aid.storable import storable


@dataclass(slots=True)
class Line:
    text: str
    # The Span.format of each character. Empty where all are plain.
    looks: Sequence[int] = ()
    page: int | None = None
    # In a text file, where a teacher can look it up.
    number: int = 0
    indent: str = ""
    # A list's item is nested under the last one with a smaller depth.
    depth: tuple[int, ...] = ()
    after_gap: bool = False
    is_heading: bool = False
    is_code: bool = False
    # A table's row has no text, but the lines of each cell.
    cells: Sequence[Sequence[Line]] = ()

    def part(self, start: int, end: int | None = None) -> Line:
        text = self.text[start:end]
        start += len(text) - len(text.lstrip())
        looks = self.looks[start : start + len(text.strip())]
        return replace(self, text=text.strip(), looks=looks, indent="")

    def split(self, *places: int) -> list[Line]:
        first, *rest = map(self.part, (0, *places), (*places, None))
        return [first, *(replace(line, after_gap=False) for line in rest)]

    def then(self, other: Line, gap: str = " ") -> Line:
        looks = [*(self.looks or [0] * len(self.text)), *[0] * len(gap)]
        looks += other.looks or [0] * len(other.text)
        return replace(self, text=self.text + gap + other.text, looks=looks)

    def look(self) -> int:
        """What nearly all of its letters and digits have."""
        pairs = list(zip(self.text, self.looks, strict=False))
        looks = [look for c, look in pairs if c.isalnum()] or [look for _, look in pairs]
        bits = {1 << n for look in set(looks) for n in range(look.bit_length()) if look >> n & 1}
        return sum(b for b in bits if sum(bool(look & b) for look in looks) >= 0.75 * len(looks))


def from_spans(spans: Iterable[Span], like: Line) -> Iterator[Line]:
    text, looks = "", list[int]()
    for format, group in groupby(spans, key=lambda span: span.format):
        words = storable("".join(span.text for span in group))
        if format & (RAISED | LOWERED) and not format & NOTE_MARK and (core := words.strip()):
            words = words.replace(core, shifted(core, raised=bool(format & RAISED)))
        text += words
        looks += [format] * len(words)
    whole = replace(like, text=text, looks=looks if any(looks) else ())
    for found in re.finditer(r"^([^\S\n]*).*$", text, re.MULTILINE):
        yield replace(whole.part(*found.span()), indent=found[1])


def without_blanks(lines: Iterable[Line]) -> list[Line]:
    kept, gap = [], False
    for line in lines:
        if is_filled := bool(line.text or line.cells):
            line.after_gap |= gap
            kept.append(line)
        gap = not is_filled
    return kept


def joined(lines: Sequence[Line]) -> str:
    """With the line breaks that were meant, and the indents of code."""
    text = ""
    margin = min((len(line.indent) for line in lines[1:]), default=0)
    lines = [line for line in lines if line.text]
    for above, line in zip([None, *lines], lines, strict=False):
        if above:
            gap = _break(above, line)
            text += gap if gap == " " else gap + line.indent[0 if line.is_code else margin :]
        text += line.text
    return text


def _break(above: Line, line: Line) -> str:
    if line.after_gap:
        return "\n\n"
    is_code = above.is_code or line.is_code or re.search(r"[=;{}]|\w\(", above.text + line.text)
    is_cut = above.text[-1].isalpha() or above.text[-1] == ","
    goes_on = line.text[0].islower() or bool(re.fullmatch(r"\d+\?", line.text))
    if above.text[-1] in '"”’)' and line.text[0].islower():
        is_cut = True
    return " " if is_cut and goes_on and not is_code else "\n"


def with_looks(lines: Sequence[Line], pages: Mapping[int, tuple[str, list[int]]]) -> list[Line]:
    """Each line with the looks of its characters, found in its page's text without spaces."""
    found, places = [], dict.fromkeys(pages, 0)
    for line in lines:
        words = "".join(re.sub(r"^- ", "", line.text).split())
        text, looks = pages.get(line.page or 0, ("", []))
        start = text.find(words[:40], places.get(line.page or 0, 0)) if words else -1
        if start >= 0:
            places[line.page or 0] = start + len(words[:40])
            own = iter(looks[start : start + len(words)])
            bullet = 2 * line.text.startswith("- ")
            shown = [0 if c.isspace() else next(own, 0) for c in line.text[bullet:]]
            line = replace(line, looks=[0] * bullet + shown)
        found.append(line)
    return found
