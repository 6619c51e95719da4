"""One model for what any file holds: sections of passages, each with its location."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Literal

MAX_CHARACTERS = 20_000_000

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

    def __reduce__(self) -> tuple[Any, ...]:
        # Several times faster than a dataclass's own, and a workbook has one for each row.
        return Location, (self.headings, self.page, self.slide, self.sheet, self.row)


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph, a list item or a table row, as Markdown.

    A list item carries its indent and label; a table header carries its `|---|` line.
    """

    text: str
    location: Location
    kind: PassageKind = "paragraph"

    def __reduce__(self) -> tuple[Any, ...]:
        return Passage, (self.text, self.location, self.kind)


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
        return {
            "name": self.name,
            "sections": [_section_dict(section) for section in self.sections],
            "kind": self.kind,
            "title": self.title,
            "pictures": [asdict(picture) for picture in self.pictures],
            "notices": list(self.notices),
        }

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


def _location_dict(at: Location) -> dict[str, Any]:
    places = {"page": at.page, "slide": at.slide, "sheet": at.sheet, "row": at.row}
    return {"headings": list(at.headings), **places}


def _section_dict(section: Section) -> dict[str, Any]:
    return {
        "heading": section.heading,
        "level": section.level,
        "location": _location_dict(section.location),
        "passages": [
            {"text": each.text, "location": _location_dict(each.location), "kind": each.kind}
            for each in section.passages
        ],
    }


def _location(holder: Mapping[str, Any]) -> Location:
    location = holder["location"]
    return Location(**{**location, "headings": tuple(location["headings"])})


def _section(data: Mapping[str, Any]) -> Section:
    passages = (Passage(item["text"], _location(item), item["kind"]) for item in data["passages"])
    return Section(data["heading"], data["level"], _location(data), tuple(passages))
