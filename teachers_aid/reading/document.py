"""One model for what any file holds: sections of passages, each with its location."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from teachers_aid.pictures.image import Image
from teachers_aid.pictures.links import PICTURE_LINK
from teachers_aid.text.escaping import escape
from teachers_aid.translation import gettext, gettext_noop, ngettext

MAX_CHARACTERS = 20_000_000
# Raise it in a release that reads some file otherwise, so that no revision takes that for an edit.
READER = 2
_BRACKET = re.compile(r"\\?([\[\]])")

# "margin" is a page header or footer; "note" is a footnote, an endnote or a speaker's note.
PassageKind = Literal[
    "paragraph", "list_item", "table_header", "table_row", "code", "picture", "note", "margin"
]
# What whoever uses a passage must know of it: it is for the presenter alone, it was recognised
# in a scan, or some of its characters could not be read.
PassageMark = Literal["", "speaker", "ocr", "garbled"]


@dataclass(frozen=True, slots=True)
class Location:
    """Where a person would look for something in the file."""

    headings: tuple[str, ...] = ()
    page: int | None = None
    slide: int | None = None
    sheet: str | None = None
    row: int | None = None

    def __str__(self) -> str:
        """In English, since a stored citation finds its passage by it."""
        return self.worded(str)

    def worded(self, translate: Callable[[str], str] = gettext) -> str:
        places = (
            (gettext_noop("page %s"), self.page),
            (gettext_noop("slide %s"), self.slide),
            (gettext_noop("sheet %s"), self.sheet),
            (gettext_noop("row %s"), self.row),
        )
        parts = [translate(place) % value for place, value in places if value is not None]
        if self.headings and self.sheet is None:
            parts.insert(0, " > ".join(self.headings))
        return ", ".join(parts) or translate(gettext_noop("start of the file"))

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
    mark: PassageMark = ""

    def __reduce__(self) -> tuple[Any, ...]:
        return Passage, (self.text, self.location, self.kind, self.mark)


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
    # The names that links within the file go to, each with its passage. The heading's is -1.
    anchors: tuple[tuple[str, int], ...] = field(default=(), compare=False)

    @property
    def body(self) -> str:
        return join_passages(self.passages)

    @property
    def text(self) -> str:
        heading = f"{'#' * min(max(self.level, 1), 6)} {self.heading}" if self.heading else ""
        return "\n\n".join(part for part in (heading, self.body) if part)


@dataclass(frozen=True, slots=True)
class Picture:
    """A picture in its place. Without an `image`, the text has a placeholder for it."""

    description: str
    location: Location
    # It also stands in the text, beside the picture.
    caption: str = ""
    image: Image | None = None
    # Why there is no image.
    reason: str = ""

    @property
    def markdown(self) -> str:
        """As it stands in its passage."""
        words = escape(self.description).replace("|", "\\|")
        if self.image:
            return f"![{_BRACKET.sub(_as_round, words)}](picture:{self.image.key})"
        return f"[Picture: {words}]" if words else "[Picture]"


def _as_round(bracket: re.Match[str]) -> str:
    return "(" if bracket[1] == "[" else ")"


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
    # How many slides' speaker notes without_speaker_notes() took out.
    notes_left_out: int = 0
    # The SHA-256 of the file. It tells an unchanged file, however much better it is read later.
    file_digest: str = field(default="", compare=False)
    reader: int = field(default=READER, compare=False)

    @cached_property
    def text(self) -> str:
        return "\n\n".join(text for section in self.sections if (text := section.text))

    def passages(self) -> Iterator[Passage]:
        for section in self.sections:
            yield from section.passages

    @cached_property
    def images(self) -> dict[str, Image]:
        """By key."""
        return {each.image.key: each.image for each in self.pictures if each.image}

    def without_images(self, reason: str = "") -> Document:
        """With a placeholder for every picture."""
        if not self.images:
            return self

        def placeholder(link: re.Match[str]) -> str:
            return f"[Picture: {link['description']}]" if link["description"] else "[Picture]"

        def bare(passage: Passage) -> Passage:
            return replace(passage, text=PICTURE_LINK.sub(placeholder, passage.text))

        sections = (replace(s, passages=tuple(map(bare, s.passages))) for s in self.sections)
        pictures = (replace(p, image=None, reason=p.reason or reason) for p in self.pictures)
        return replace(self, sections=tuple(sections), pictures=tuple(pictures))

    def without_pixels(self) -> Document:
        """For a stored source. Its pictures keep their keys, and the bytes go with the plan."""
        bare = {key: replace(image, data=b"") for key, image in self.images.items()}
        pictures = (replace(p, image=p.image and bare[p.image.key]) for p in self.pictures)
        return replace(self, pictures=tuple(pictures))

    def without_speaker_notes(self, keep: Container[str] = ()) -> Document:
        """They are for the presenter, and may give answers away. `keep` holds those that stay."""

        def goes(passage: Passage) -> bool:
            return passage.mark == "speaker" and passage.text not in keep

        count = len({passage.location for passage in self.passages() if goes(passage)})
        if not count:
            return self
        sections = tuple(
            replace(section, passages=tuple(p for p in section.passages if not goes(p)))
            for section in self.sections
        )
        notice = ngettext(
            "%(name)s: the speaker notes of %(count)d slide were left out, since "
            "they may not be meant for learners.",
            "%(name)s: the speaker notes of %(count)d slides were left out, since "
            "they may not be meant for learners.",
            count,
        ) % {"count": count, "name": self.name}
        notices = (*self.notices, notice)
        return replace(self, sections=sections, notices=notices, notes_left_out=count)

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "sections": [_section_dict(section) for section in self.sections],
            "kind": self.kind,
            "title": self.title,
            "pictures": [_picture_dict(picture) for picture in self.pictures],
            "images": [image.to_dict() for image in self.images.values()],
            "notices": list(self.notices),
            "notes_left_out": self.notes_left_out,
            "file_digest": self.file_digest,
            "reader": self.reader,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Document:
        images = {item["key"]: Image.from_dict(item) for item in data.get("images", ())}
        return cls(
            name=data["name"],
            sections=tuple(_section(item) for item in data["sections"]),
            kind=data["kind"],
            title=data["title"],
            pictures=tuple(_picture(item, images) for item in data["pictures"]),
            notices=tuple(data["notices"]),
            notes_left_out=data.get("notes_left_out", 0),
            file_digest=data.get("file_digest", ""),
            reader=data.get("reader", 1),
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
            | ({"mark": each.mark} if each.mark else {})
            for each in section.passages
        ],
    } | ({"anchors": list(map(list, section.anchors))} if section.anchors else {})


def _picture_dict(picture: Picture) -> dict[str, Any]:
    return {
        "description": picture.description,
        "location": _location_dict(picture.location),
        "caption": picture.caption,
        "image": picture.image.key if picture.image else "",
        "reason": picture.reason,
    }


def _picture(data: Mapping[str, Any], images: Mapping[str, Image]) -> Picture:
    caption, image, reason = (data.get(name, "") for name in ("caption", "image", "reason"))
    return Picture(data["description"], _location(data), caption, images.get(image), reason)


def _location(holder: Mapping[str, Any]) -> Location:
    location = holder["location"]
    return Location(**{**location, "headings": tuple(location["headings"])})


def _section(data: Mapping[str, Any]) -> Section:
    passages = (
        Passage(item["text"], _location(item), item["kind"], item.get("mark", ""))
        for item in data["passages"]
    )
    anchors = tuple((name, passage) for name, passage in data.get("anchors", ()))
    return Section(data["heading"], data["level"], _location(data), tuple(passages), anchors)
