"""What a reader finds, before it is written as Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from teachers_aid.reading.document import Passage
from teachers_aid.reading.spans import CODE, LOWERED, PICTURE, RAISED, Span, drop_start, raw_text

BULLET = "-"
# A fenced block could not show these.
_NOT_IN_CODE = PICTURE | RAISED | LOWERED
_TYPED_LABEL = re.compile(r"\s*(?:[-*•▪◦●·]|(\d{1,3}[.)]))\s+(?=\S)")


@dataclass(slots=True)
class Paragraph:
    spans: list[Span]
    # A heading's level. Body text has 0.
    level: int = 0
    # What an automatic list shows before the text: "2.", "(c)" or BULLET.
    label: str = ""
    # An item is nested under the last one with a smaller depth.
    depth: tuple[int, ...] = ()
    role: str = ""  # "title", "code", "caption" or "quote"
    size: int = 0
    is_centred: bool = False
    is_coloured: bool = False
    # As far as the file's page breaks tell.
    page: int = 1
    bookmarks: tuple[str, ...] = ()

    def is_code(self) -> bool:
        if self.role == "code" and not any(span.format & _NOT_IN_CODE for span in self.spans):
            return True
        found = False
        for span in () if self.label else self.spans:
            if span.format & CODE and not (span.link or span.format & _NOT_IN_CODE):
                found = True
            elif span.format & PICTURE or span.text.strip():
                return False
        return found

    def with_typed_label(self) -> Paragraph:
        """A list item in place of a paragraph that starts with a typed "1." or bullet."""
        match = None if self.label else _TYPED_LABEL.match(text := raw_text(self.spans))
        if match is None or "\n" in text.strip():
            return self
        spans = drop_start(self.spans, match.end())
        return Paragraph(spans, label=match[1] or BULLET, depth=self.depth)


@dataclass(slots=True)
class Table:
    """Rows of cells. A merged cell has its content in its first place, and the rest are empty."""

    rows: list[list[list[Block]]] = field(default_factory=list)


@dataclass(slots=True)
class Note:
    """A footnote, an endnote or a speaker's note. It is written at the end of its section."""

    label: str
    blocks: list[Block]


# A Passage comes from an embedded document, and is Markdown already.
Block: TypeAlias = Paragraph | Table | Note | Passage


def text_block(text: str) -> Paragraph:
    return Paragraph([Span(text)])


def all_paragraphs(blocks: Iterable[Block]) -> Iterator[Paragraph]:
    """The paragraphs among blocks, and those inside their tables and notes."""
    for block in blocks:
        if isinstance(block, Paragraph):
            yield block
        elif isinstance(block, Table):
            yield from all_paragraphs(b for row in block.rows for cell in row for b in cell)
        elif isinstance(block, Note):
            yield from all_paragraphs(block.blocks)
