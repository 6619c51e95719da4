"""Plain text, with the headings, lists and wrapped paragraphs that its author typed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from teachers_aid.chat import Attachment
from teachers_aid.reading import typed
from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.characters import decode
from teachers_aid.reading.document import Document
from teachers_aid.storable import storable
from teachers_aid.text import escaping

_RULE = re.compile(r"([=\-~_*#])\1{2,}")
_MARKED_HEADING = re.compile(r"(#{1,6}) +(\S.*)")
_DIVISIONS = {"part": 1, "module": 2, "unit": 2, "chapter": 2, "week": 2, "section": 3, "lesson": 3}
_DIVISION = re.compile(
    rf"({'|'.join(_DIVISIONS)}) +(?:\d+|[IVX]+)(?:$| *[-–—:.]| +(?-i:[A-Z]))", re.I
)
# Text wrapped at a fixed width has lines in this range; other line ends were meant.
_WRAP_WIDTHS = range(50, 121)

# A heading's text, and a rank that orders it among the other kinds in the file.
Heading = tuple[str, int]


def read_plain_text(file: Attachment) -> Document:
    lines = storable(decode(file.data)).replace("\r\r\n", "\n").splitlines()
    blocks = list(_blocks(lines))
    parts = list(_split_headings(blocks))
    ranks = sorted({part[1] for part in parts if isinstance(part, tuple)})
    builder = DocumentBuilder(file.name)
    nesting = typed.ListNesting(tolerance=1)
    for part in parts:
        if isinstance(part, tuple):
            builder.heading(" ".join(part[0].split()), ranks.index(part[1]) + 1)
            nesting.close()
        elif _is_table(part):
            _add_table(builder, part)
        else:
            _add_lines(builder, part, nesting)
    return builder.build()


def _blocks(lines: list[str]) -> Iterator[list[str]]:
    """The runs of lines between empty ones. Where paragraphs are not wrapped, each is a block."""
    for is_filled, group in groupby(lines, lambda line: bool(line.strip())):
        block = list(group)
        if not is_filled:
            continue
        if max(map(len, block)) < _WRAP_WIDTHS.stop or _is_table(block):
            yield block
            continue
        start = 0
        for index, line in enumerate(block[1:], 1):
            in_table = "\t" in line.strip() and "\t" in block[index - 1].strip()
            if not in_table and not _RULE.fullmatch(line.strip()):
                yield block[start:index]
                start = index
        yield block[start:]


def _split_headings(blocks: list[list[str]]) -> Iterator[Heading | list[str]]:
    for index, block in enumerate(blocks):
        if _RULE.fullmatch(block[0].strip()):
            block = block[1:]
        if not block:
            continue
        first = block[0].strip()
        before = blocks[index - 1][-1].strip() if index else ""
        after = block[1:2] or [following[0] for following in blocks[index + 1 : index + 2]]
        rule = _RULE.fullmatch(block[1].strip()) if len(block) > 1 else None
        if rule and len(first) <= 100:
            yield from ((first, 1 if rule[1] == "=" else 2), block[2:])
        elif marked := _MARKED_HEADING.fullmatch(first):
            yield from ((marked[2].rstrip(" #") or first, len(marked[1])), block[1:])
        elif after and (rank := _rank(block[0], before, after[0].strip(), len(block) == 1)):
            yield from ((first, rank), block[1:])
        else:
            yield block


def _rank(line: str, before: str, after: str, stands_alone: bool) -> int:
    """How high a heading the line is among its neighbours, or 0 if it is none."""
    is_indented, line = line.startswith(("  ", "\t")), line.strip()
    runs_on = not stands_alone and after[0].islower() and not typed.list_item(after)
    if runs_on or not typed.could_be_heading(line) or "\t" in line.lstrip("0123456789.\t"):
        return 0
    if depth := typed.section_depth(line):
        in_list = is_indented or depth in (typed.section_depth(before), typed.section_depth(after))
        return 0 if in_list or line.endswith(("?", ":")) or len(line) > 70 else 20 + depth
    if division := _DIVISION.match(line):
        in_list = not stands_alone and bool(_DIVISION.match(after))
        return 0 if in_list else 10 + _DIVISIONS[division[1].lower()]
    if typed.list_item(line) or line.endswith("!"):
        return 0
    if line.isupper() and (stands_alone or not after.isupper()):
        return 10
    is_title = stands_alone and len(line) <= 70 and line[0].isalpha() and not line[0].islower()
    leads_prose = len(after) > 40 and not (line.endswith("?") and typed.list_item(after))
    return 30 if is_title and leads_prose and ":" not in line else 0


def _is_table(lines: list[str]) -> bool:
    tabs = {line.strip(" ").count("\t") for line in lines}
    indented = all(line.startswith("\t") for line in lines)
    listed = any(typed.list_item(line.strip()) for line in lines[:1])
    return len(lines) > 1 and len(tabs) == 1 and tabs != {0} and not indented and not listed


def _add_table(builder: DocumentBuilder, lines: list[str]) -> None:
    header, *rows = (escaping.cells(line.split("\t")) for line in lines)
    builder.add(escaping.table_header(header, len(header)), "table_header")
    for cells in rows:
        builder.add(escaping.table_row(cells), "table_row")


def _add_lines(builder: DocumentBuilder, lines: list[str], nesting: typed.ListNesting) -> None:
    for indent, text in _unwrapped(lines):
        if item := typed.list_item(text):
            builder.add(nesting.markdown(item, indent), "list_item")
        else:
            nesting.close()
            builder.add(escaping.paragraph(text))


def _unwrapped(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Each paragraph or list item of a block, with its indent."""
    lines = [line.expandtabs(4).rstrip() for line in lines if not _RULE.fullmatch(line.strip())]
    width = max(map(len, lines), default=0)
    pieces: list[str] = []
    indent, previous = 0, ""
    for line in lines:
        text = line.lstrip()
        was_full = width in _WRAP_WIDTHS and len(previous) + len(text.split()[0]) >= width - 5
        runs_on = text[0].islower() and not typed.ends_sentence(previous) and len(previous) > 30
        if pieces and not typed.list_item(text) and (was_full or runs_on):
            pieces += [typed.gap_between(previous, text), text]
        else:
            if pieces:
                yield indent, "".join(pieces)
            indent, pieces = len(line) - len(text), [text]
        previous = line
    if pieces:
        yield indent, "".join(pieces)
