"""Collects what a reader finds, in order, into a Document."""

from __future__ import annotations

import re
from dataclasses import replace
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

# Old versions of Office describe a picture by its path on the author's computer.
_FOLDERS = re.compile(r"^(?:[A-Za-z]:|\\)\\.*\\")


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
        self._sections: list[Section] = []
        self._open = Section("", 0, self.location)
        self._passages: list[Passage] = []
        self._path: list[tuple[int, str]] = []
        self._room = MAX_CHARACTERS

    def move_to(
        self, *, page: int | None = None, slide: int | None = None, sheet: str | None = None
    ) -> None:
        self.location = Location(self.location.headings, page, slide, sheet)

    def heading(self, text: str, level: int) -> None:
        self._spend(text)
        self._close_section()
        self._path = [step for step in self._path if step[0] < level] + [(level, text)]
        self.location = replace(self.location, headings=tuple(step[1] for step in self._path))
        self._open = Section(text, level, self.location)

    def add(self, markdown: str, kind: PassageKind = "paragraph", row: int | None = None) -> None:
        if markdown.strip():
            self._spend(markdown)
            here = self.location
            if row is not None:
                here = Location(here.headings, here.page, here.slide, here.sheet, row)
            self._passages.append(Passage(markdown, here, kind, self.mark))

    def picture(self, description: str) -> str:
        """Note a picture, and return the placeholder that stands for it in the text."""
        description = _FOLDERS.sub("", " ".join(description.split()))
        self._pictures.append(Picture(description, self.location))
        return f"[Picture: {description}]" if description else "[Picture]"

    def build(self) -> Document:
        self._close_section()
        return Document(
            name=self.name,
            sections=tuple(self._sections),
            kind=self.kind,
            title=self.title,
            pictures=tuple(self._pictures),
            notices=tuple(self.notices),
        )

    def _spend(self, text: str) -> None:
        self._room -= len(text)
        if self._room < 0:
            raise refusals.too_large(self.name, f"{MAX_CHARACTERS:,} characters")

    def _close_section(self) -> None:
        if self._open.heading or self._passages:
            self._sections.append(replace(self._open, passages=tuple(self._passages)))
        self._passages = []
