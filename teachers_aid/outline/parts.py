"""Pointers into documents, and the text that they stand for."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any, NamedTuple

from teachers_aid.outline.structure import Structure
from teachers_aid.reading.document import Document, Passage, Section, join_passages

_TAG = re.compile(r"(?<!\\)<(?=/?[a-zA-Z][^<>]*>)")

_FENCE = re.compile(r"(`{3,}|~{3,}).*")

Position = tuple[int, int, int]


class Part(NamedTuple):
    """A passage of a document, a span of a long passage, or a section's heading."""

    source: str
    section: int
    passage: int | None = None  # None for the heading
    span: tuple[int, int] | None = None
    in_title: bool = False  # a heading that the lesson's title shows, so its body does not

    @property
    def is_heading(self) -> bool:
        return self.passage is None

    @property
    def position(self) -> Position:
        passage = -1 if self.passage is None else self.passage
        return self.section, passage, self.span[0] if self.span else 0

    @property
    def heading(self) -> Part:
        """The heading of this part's section."""
        return Part(self.source, self.section)


def named_apart(documents: Iterable[Document]) -> Iterator[Document]:
    """The documents, with a second "notes.docx" renamed to "notes (2).docx"."""
    taken: set[str] = set()
    for document in documents:
        name, path, count = document.name, PurePath(document.name), 1
        while name in taken:
            count += 1
            name = f"{path.stem} ({count}){path.suffix}"
        taken.add(name)
        yield document if name == document.name else replace(document, name=name)


def joined(parts: Iterable[Part]) -> list[Part]:
    """The parts, with adjoining spans of one passage made one."""
    result: list[Part] = []
    for part in parts:
        last = result[-1] if result else part
        if last.span and part.span and last[:3] == part[:3] and last.span[1] == part.span[0]:
            result[-1] = last._replace(span=(last.span[0], part.span[1]))
        else:
            result.append(part)
    return result


def dump_parts(parts: Iterable[Part]) -> list[list[Any]]:
    return [[p.source, p.section, p.passage, p.span and list(p.span), p.in_title] for p in parts]


def load_parts(rows: Iterable[Sequence[Any]]) -> list[Part]:
    return [
        Part(source, section, passage, span and tuple(span), in_title)
        for source, section, passage, span, in_title in rows
    ]


class Sources:
    """The documents of an outline, by name."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self.documents = tuple(named_apart(documents))
        self.structures = {document.name: Structure(document) for document in self.documents}
        self._table_headers = dict(self._find_table_headers())

    def section(self, part: Part) -> Section:
        return self.structures[part.source].sections[part.section]

    def passage(self, part: Part) -> Passage:
        """The text that a part stands for; a heading comes as a paragraph."""
        section = self.section(part)
        if part.passage is None:
            return Passage(section.heading, section.location)
        passage = section.passages[part.passage]
        if part.span is None or part.span == (0, len(passage.text)):
            return passage
        return replace(passage, text=passage.text[slice(*part.span)].rstrip())

    def text_parts(self, heading: Part) -> list[Part]:
        numbers = self.structures[heading.source].text(heading.section)
        return [Part(heading.source, heading.section, number) for number in numbers]

    def size(self, parts: Iterable[Part]) -> int:
        """About how many characters these parts add to a lesson's body."""
        return sum(len(self.passage(part).text) + 2 for part in parts if not part.in_title)

    def in_order(self, parts: Iterable[Part]) -> list[Part]:
        """The parts as they stand in their files, each once, with slides last."""
        ranks = {d.name: (d.kind == "slides", rank) for rank, d in enumerate(self.documents)}
        unique = {part._replace(in_title=False): part for part in reversed(list(parts))}
        return sorted(unique.values(), key=lambda part: (ranks[part.source], part.position))

    def table_header(self, part: Part) -> Part | None:
        """The header that a table row stands under."""
        return self._table_headers.get(part._replace(span=None))

    def shown(self, parts: Iterable[Part]) -> Iterator[Part]:
        """The parts of a body: no title, and a header over each table that was cut from its own."""
        header = None
        for part in parts:
            if part.in_title:
                continue
            if (needed := self.table_header(part)) and needed != header:
                yield needed
            header = needed or part
            yield part

    def body(self, parts: Sequence[Part]) -> str:
        shown = list(self.shown(parts))
        depths = {part: self._depth(part) for part in shown if part.is_heading}
        top = min(depths.values(), default=0)
        passages: list[Passage] = []
        indent = 0
        for part in shown:
            passage = self.passage(part)
            text = passage.text
            if part.is_heading:
                # A heading is plain text, in which a tag is only words.
                text = _TAG.sub(r"\\<", text)
                text = f"{'#' * min(2 + depths[part] - top, 6)} {text}"
            elif passage.kind == "code" and part.span:
                text = self._fenced(part, text)
            elif passage.kind == "list_item":
                # A list that was cut inside a nested item would otherwise render as code.
                own = len(text) - len(text.lstrip(" "))
                indent = min(indent, own) if passages else own
                text = text[indent:]
            passages.append(replace(passage, text=text))
        return join_passages(passages)

    def _depth(self, part: Part) -> int:
        return len(list(self.structures[part.source].ancestors(part.section)))

    def _fenced(self, part: Part, text: str) -> str:
        whole = self.passage(part._replace(span=None)).text
        if not part.span or not (fence := _FENCE.match(whole)):
            return text
        opening = f"{fence[0]}\n" if part.span[0] else ""
        closing = f"\n{fence[1]}" if part.span[1] < len(whole) else ""
        return opening + text + closing

    def _find_table_headers(self) -> Iterator[tuple[Part, Part]]:
        for document in self.documents:
            for number, section in enumerate(document.sections):
                header = None
                for index, passage in enumerate(section.passages):
                    if passage.kind == "table_header":
                        header = Part(document.name, number, index)
                    elif passage.kind == "table_row" and header:
                        yield Part(document.name, number, index), header
