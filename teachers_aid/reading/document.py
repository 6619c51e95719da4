"""One model for what any file holds: sections of passages, each with its location."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Literal

# "margin" is a page header or footer; "note" is a footnote, an endnote or a speaker's note.
PassageKind = Literal[
    "paragraph", "list_item", "table_header", "table_row", "code", "picture", "note", "margin"
]


@dataclass(frozen=True, slots=True)
class Location:
    """Where a person would look for something in the file."""

    headings: tuple[str, ...] = ()
    page: int | None = None
    slide: int | None = None
    sheet: str | None = None
    row: int | None = None

    def __str__(self) -> str:
        places = (("page", self.page), ("slide", self.slide), ("sheet", self.sheet))
        parts = [f"{word} {value}" for word, value in places if value is not None]
        if self.row is not None:
            parts.append(f"row {self.row}")
        if self.headings and self.sheet is None:
            parts.insert(0, " > ".join(self.headings))
        return ", ".join(parts) or "start of the file"


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph, a list item or a table row, as Markdown.

    A list item carries its indent and label; a table header carries its `|---|` line.
    """

    text: str
    location: Location
    kind: PassageKind = "paragraph"


def join_passages(passages: Iterable[Passage]) -> str:
    """Markdown in which the rows of a table, and the items of a list, stay together."""
    parts: list[str] = []
    previous = None
    for passage in passages:
        if parts:
            in_table = passage.kind == "table_row" and previous in ("table_header", "table_row")
            in_list = passage.kind == previous == "list_item"
            parts.append("\n" if in_table or in_list else "\n\n")
        parts.append(passage.text)
        previous = passage.kind
    return "".join(parts)


@dataclass(frozen=True, slots=True)
class Section:
    """A heading and what follows it, up to the next heading of any level.

    Text before the first heading has level 0 and no heading. The heading is plain text.
    """

    heading: str
    level: int
    location: Location
    passages: tuple[Passage, ...] = ()

    @property
    def body(self) -> str:
        return join_passages(self.passages)

    @property
    def text(self) -> str:
        heading = f"{'#' * min(max(self.level, 1), 6)} {self.heading}" if self.heading else ""
        return "\n\n".join(part for part in (heading, self.body) if part)


@dataclass(frozen=True, slots=True)
class Picture:
    """A picture that the text has only a placeholder for."""

    description: str
    location: Location


@dataclass(frozen=True)
class Document:
    name: str
    sections: tuple[Section, ...]
    kind: Literal["text", "slides", "sheet"] = "text"
    # The title that the file shows on its first page or in its front matter, if it has one.
    title: str = ""
    pictures: tuple[Picture, ...] = ()
    # Sentences that tell the teacher what was left out: hidden slides, pages without text.
    notices: tuple[str, ...] = ()

    @cached_property
    def text(self) -> str:
        return "\n\n".join(text for section in self.sections if (text := section.text))

    def passages(self) -> Iterator[Passage]:
        for section in self.sections:
            yield from section.passages

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Document:
        return cls(
            name=data["name"],
            sections=tuple(_section(item) for item in data["sections"]),
            kind=data["kind"],
            title=data["title"],
            pictures=tuple(
                Picture(item["description"], _location(item)) for item in data["pictures"]
            ),
            notices=tuple(data["notices"]),
        )


def _location(holder: Mapping[str, Any]) -> Location:
    location = holder["location"]
    return Location(**{**location, "headings": tuple(location["headings"])})


def _section(data: Mapping[str, Any]) -> Section:
    passages = (Passage(item["text"], _location(item), item["kind"]) for item in data["passages"])
    return Section(data["heading"], data["level"], _location(data), tuple(passages))
