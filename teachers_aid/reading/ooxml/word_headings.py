"""Gives a Word file's paragraphs to the finder of headings, and marks what it finds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from teachers_aid.reading import spans
from teachers_aid.reading.document import Passage
from teachers_aid.reading.headings import looks
from teachers_aid.reading.headings.finder import find_headings
from teachers_aid.reading.ooxml.blocks import BULLET, Block, Note, Paragraph, Table, all_paragraphs
from teachers_aid.reading.spans import NOTE_MARK, PICTURE, Span, drop_start, is_blank, raw_text

_MARKS = {spans.BOLD: looks.BOLD, spans.UNDERLINED: looks.UNDERLINED, spans.ITALIC: looks.ITALIC}
_STRONG = spans.BOLD | spans.UNDERLINED
_INDENT = 20
# A table that holds this much text to a heading is a layout, and no table of facts.
_SECTION_CHARS = 200


def with_typed_headings(blocks: list[Block], listed: Iterable[str]) -> tuple[list[Block], str]:
    """The blocks with their headings, and the title that the first of them show."""
    if sum(isinstance(block, Paragraph) and block.level > 0 for block in blocks) < 2:
        size = _length(blocks)
        blocks = [part for block in blocks for part in _out_of_layout(block, size)]
        blocks = [part for block in blocks for part in _split_first_line(block)]
    blocks = _with_whole_headings(list(map(_out_of_banner, blocks)))
    seen: dict[int, looks.Paragraph] = {}
    page = 1
    for at, block in enumerate(blocks):
        page = block.page if isinstance(block, Paragraph) and block.page > page else page
        if look := _look(block, page):
            seen[at] = look
    title = find_headings(list(seen.values()), listed) or _title_in_table(blocks)
    marked = [_marked(block, seen.get(at)) for at, block in enumerate(blocks)]
    return [block for parts in marked for block in parts], title


def _look(block: Block, page: int) -> looks.Paragraph | None:
    if isinstance(block, Note):
        return None
    if isinstance(block, Passage):
        return looks.Paragraph(block.text, kind="other", page=page)
    if isinstance(block, Table):
        text = " ".join(raw_text(each.spans) for each in all_paragraphs([block]))
        return looks.Paragraph(text, kind="table", page=page)
    text = _text(block)
    if not text:
        return None if is_blank(block.spans) else looks.Paragraph("", kind="picture", page=page)
    marks = _marks(block) if len(text) < 400 or not block.level else 0
    found = looks.Paragraph(text, block.size / 2, marks, block.level, page=page)
    found.indent = _INDENT * sum(block.depth)
    if block.spans[0].format & _STRONG and not marks & (looks.BOLD | looks.UNDERLINED):
        lead = raw_text(takewhile(lambda span: span.format & _STRONG, block.spans)).strip()
        found.lead = text.find(lead) + len(lead)
    if block.role == "title":
        found.is_title, found.text = True, " ".join(text.split())
    elif block.label == BULLET or text[0] in looks.BULLETS:
        found.kind = "bullet"
    elif block.role or block.is_code():
        found.kind = "other"
    return found


def _marked(block: Block, look: looks.Paragraph | None) -> list[Block]:
    if look is None or not isinstance(block, Paragraph):
        return [block]
    block.level = look.level
    if look.level and look.heading_end:
        text = raw_text(block.spans)
        cut = len(text.rstrip()) - len(look.text) + look.heading_end
        space = len(text) - cut - len(text[cut:].lstrip())
        rest = Paragraph(drop_start(block.spans, cut + space))
        return [replace(block, spans=[Span(text[:cut])]), rest]
    return [block]


def _text(paragraph: Paragraph) -> str:
    words = raw_text(paragraph.spans).strip()
    is_labelled = words and paragraph.label not in ("", BULLET)
    return f"{paragraph.label} {words}" if is_labelled else words


def _marks(paragraph: Paragraph) -> int:
    """Those that every word has."""
    shared = spans.BOLD | spans.UNDERLINED | spans.ITALIC
    for span in paragraph.spans:
        is_lacking = shared & ~span.format and not span.format & (PICTURE | NOTE_MARK)
        if is_lacking and any(map(str.isalpha, span.text)):
            shared &= span.format
    marks = sum(mark for own, mark in _MARKS.items() if shared & own) if shared else 0
    return marks | looks.CENTRED * paragraph.is_centred | looks.COLOURED * paragraph.is_coloured


def _with_whole_headings(blocks: list[Block]) -> list[Block]:
    whole: list[Block] = []
    for block in blocks:
        last = whole[-1] if whole else None
        if isinstance(last, Paragraph) and isinstance(block, Paragraph) and _runs_on(last, block):
            last.spans = [*last.spans, Span(" "), *block.spans]
            last.level, last.size = last.level or block.level, max(last.size, block.size)
        else:
            whole.append(block)
    return whole


def _runs_on(number: Paragraph, words: Paragraph) -> bool:
    if words.label or words.role or number.role or 0 < number.level < words.level:
        return False
    if len(number.spans) > 4 or len(text := _text(number)) >= looks.LONGEST_NUMBER:
        return False
    if not looks.is_number_of(text, _text(words)):
        return False
    return bool(words.level or words.size > number.size or _marks(words))


def _split_first_line(block: Block) -> list[Block]:
    """People also type a heading as a bold first line of the paragraph that it heads."""
    if not isinstance(block, Paragraph) or block.role or block.level or block.label == BULLET:
        return [block]
    for index, span in enumerate(block.spans):
        if "\n" in span.text:
            end = span._replace(text=span.text.partition("\n")[0])
            first = replace(block, spans=[*block.spans[:index], end])
            rest = replace(block, spans=drop_start(block.spans[index:], len(end.text) + 1))
            is_bolder = _marks(first) & ~_marks(rest) & looks.BOLD
            if raw_text(first.spans).strip() and is_bolder and not block.label:
                return [first, rest]
            break
    return [block]


def _length(blocks: Iterable[Block]) -> int:
    return sum(len(span.text) for each in all_paragraphs(blocks) for span in each.spans)


def _out_of_layout(block: Block, whole: int) -> Iterator[Block]:
    """Procedures are often typed into one large table, with their headings in its rows."""
    if not isinstance(block, Table) or (size := _length([block])) < max(whole / 4, 1000):
        yield block
        return
    rows = [[cell for cell in row if _length(cell)] for row in block.rows]
    headed = [bool(row) and _is_heading_cell(row[0]) for row in rows]
    across = sum(is_headed and len(row) == 1 for is_headed, row in zip(headed, rows, strict=True))
    # A header row makes it a table of facts, however long its cells are.
    has_header = len(rows[0]) > 1 and all(map(_is_heading_cell, rows[0]))
    is_paired = max(map(len, rows)) == 2 and not has_header and sum(headed) > len(rows) / 2
    count = sum(headed) if is_paired else across
    if count < 2 or size < _SECTION_CHARS * count or (has_header and across < len(rows) / 6):
        yield block
        return
    rest = Table()
    for row, cells, is_headed in zip(block.rows, rows, headed, strict=True):
        if len(cells) == 1 or (is_paired and is_headed):
            yield from [rest] if rest.rows else []
            yield from (each for cell in row for each in cell)
            rest = Table()
        else:
            rest.rows.append(row)
    yield from [rest] if rest.rows else []


def _out_of_banner(block: Block) -> Block:
    """A table of one row, with a heading's number in one cell and its words in the other."""
    if not isinstance(block, Table) or [len(row) for row in block.rows] != [2]:
        return block
    number, words = (list(all_paragraphs(cell)) for cell in block.rows[0])
    if len(number) != 1 or len(words) != 1 or not _is_heading_cell(block.rows[0][1]):
        return block
    label = number[0].label or _text(number[0])
    return replace(words[0], label=label) if looks.is_only_a_number(label) else block


def _is_heading_cell(cell: list[Block]) -> bool:
    shown = [b for b in cell if not (isinstance(b, Paragraph) and is_blank(b.spans))]
    if len(shown) != 1 or not isinstance(first := shown[0], Paragraph):
        return False
    is_marked = first.level or _marks(first) & looks.BOLD or _text(first).isupper()
    return bool(is_marked) and looks.reads_as_heading(_text(first))


def _title_in_table(blocks: list[Block]) -> str:
    """The largest line of a box at the top of the first page."""
    shown = (b for b in blocks if not (isinstance(b, Paragraph) and not _text(b)))
    if not isinstance(first := next(shown, None), Table):
        return ""
    lines = [each for each in all_paragraphs([first]) if _text(each)]
    sizes = sorted(each.size for each in all_paragraphs(blocks[:200]) if _text(each))
    largest = max(lines, key=lambda each: each.size, default=None)
    if largest is None or largest.size < 1.2 * sizes[len(sizes) // 2]:
        return ""
    alike = [" ".join(_text(each).split()) for each in lines if each.size == largest.size]
    title = " ".join(alike)
    return title if len(alike) <= 2 and looks.reads_as_heading(title) else ""
