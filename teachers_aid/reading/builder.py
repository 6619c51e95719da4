"""Collects what a reader finds, in order, into a Document."""

from __future__ import annotations

from typing import Literal

from teachers_aid.reading import refusals
from teachers_aid.reading.document import (
    MAX_CHARACTERS,
    Document,
    Location,
    Passage,
    PassageKind,
    PassageMark,
    Picture,
    Section,
)
from teachers_aid.reading.pictures.descriptions import real_description
from teachers_aid.reading.pictures.placing import Found, Placer
from teachers_aid.reading.pictures.source import STAND_IN, PictureSource, stand_in
from teachers_aid.storable import storable
from teachers_aid.translation import gettext as _


class DocumentBuilder:
    def __init__(self, name: str, kind: Literal["text", "slides", "sheet"] = "text") -> None:
        self.name = name
        self.kind = kind
        self.title = ""
        self.notices: list[str] = []
        self.location = Location()
        # Given to each passage that is added while it is set.
        self.mark: PassageMark = ""
        self._pictures: list[Picture] = []
        self._found: list[Found] = []
        self._last_page = 0
        self._sections: list[Section] = []
        self._open = Section("", 0, self.location)
        self._passages: list[Passage] = []
        self._anchors: list[tuple[str, int]] = []
        self._waiting_anchors: list[str] = []
        self._path: list[tuple[int, str]] = []
        self._room = MAX_CHARACTERS

    def move_to(
        self, *, page: int | None = None, slide: int | None = None, sheet: str | None = None
    ) -> None:
        self.location = Location(self.location.headings, page, slide, sheet)
        self._last_page = max(self._last_page, page or slide or 0)

    def heading(self, text: str, level: int) -> None:
        self._spend(text)
        self._close_section()
        self._path = [step for step in self._path if step[0] < level] + [(level, text)]
        at = self.location
        self.location = Location(
            tuple(step[1] for step in self._path), at.page, at.slide, at.sheet, at.row
        )
        self._open = Section(text, level, self.location)
        self._settle_anchors(-1)

    def anchor(self, name: str) -> None:
        """Links may go by this name to what is added next."""
        self._spend(name)
        self._waiting_anchors.append(storable(name))

    def add(self, markdown: str, kind: PassageKind = "paragraph", row: int | None = None) -> None:
        if markdown.strip():
            self._spend(markdown)
            here = self.location
            if row is not None:
                here = Location(here.headings, here.page, here.slide, here.sheet, row)
            if self._waiting_anchors:
                self._settle_anchors(len(self._passages))
            self._passages.append(Passage(markdown, here, kind, self.mark))

    def picture(self, description: str) -> str:
        """Note a picture that has no pixels, and return the placeholder for it, as plain text."""
        description = real_description(description)
        self._pictures.append(Picture(description, self.location))
        return f"[Picture: {description}]" if description else "[Picture]"

    def place(self, description: str, source: PictureSource | None = None) -> str:
        """Note a picture, and return what stands for it in the text until build()."""
        self._found.append(Found(description, source or PictureSource(), self.location))
        return stand_in(len(self._found) - 1)

    def caption(self, text: str) -> None:
        """The passage that comes next is a caption. It is a picture's if it follows one."""
        last = self._passages[-1] if self._passages else None
        if last and last.kind == "picture":
            for index in map(int, STAND_IN.findall(last.text)):
                for found in self._found[index : index + 1]:
                    found.source.caption = text

    def build(self) -> Document:
        self._close_section()
        if self._found:
            placer = Placer(self._found, self._last_page)
            sections = map(placer.section, self._sections)
            self._sections = [each for each in sections if each.heading or each.passages]
            self._pictures += placer.pictures
        return Document(
            name=self.name,
            sections=tuple(self._sections),
            kind=self.kind,
            title=self.title,
            pictures=tuple(self._pictures),
            notices=tuple(dict.fromkeys(self.notices)),
        )

    def _spend(self, text: str) -> None:
        self._room -= len(text)
        if self._room < 0:
            raise refusals.too_large(
                self.name, _("%(limit)s characters") % {"limit": f"{MAX_CHARACTERS:,}"}
            )

    def _close_section(self) -> None:
        if self._open.heading or self._passages:
            passages, anchors = tuple(self._passages), tuple(self._anchors)
            at = self._open
            self._sections.append(Section(at.heading, at.level, at.location, passages, anchors))
        self._passages, self._anchors = [], []

    def _settle_anchors(self, passage: int) -> None:
        self._anchors += ((name, passage) for name in self._waiting_anchors)
        self._waiting_anchors = []
