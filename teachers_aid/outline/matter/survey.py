"""A file's passages while its matter is being picked out."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import accumulate

from teachers_aid.outline.matter.pieces import Piece, Place
from teachers_aid.outline.text import is_named
from teachers_aid.reading.document import Document, Passage
from teachers_aid.reading.headings.numbers import without_number
from teachers_aid.text.markdown import plain

# How much teaching may stand before front matter, or after back matter.
_EDGE_SHARE = 0.12
_EDGE_CHARS = 1500


class Survey:
    def __init__(self, document: Document) -> None:
        self.document, self.sections = document, document.sections
        self.pieces: list[Piece] = []
        self.taken: set[Place] = set()
        self._words: dict[Place, str] = {}
        sizes = (sum(len(each.text) for each in section.passages) for section in self.sections)
        self._offsets = [0, *accumulate(sizes)]

    def free(self, index: int) -> dict[int, Passage]:
        """A section's passages that are not matter yet."""
        return {
            number: passage
            for number, passage in enumerate(self.sections[index].passages)
            if passage.kind != "margin" and (index, number) not in self.taken
        }

    def words(self, index: int, number: int) -> str:
        """What a passage says, without its markup and its pictures."""
        if (index, number) not in self._words:
            passage = self.sections[index].passages[number]
            text = "" if passage.kind == "picture" else passage.text.replace("<br>", " ")
            if passage.kind == "table_header":
                text = text.partition("\n")[0]
            words = plain(text).strip("| ")
            self._words[index, number] = words.removeprefix("- ")
        return self._words[index, number]

    def text(self, index: int) -> str:
        return "\n".join(self.words(index, number) for number in self.free(index))

    def name(self, index: int) -> str:
        section = self.sections[index]
        return without_number(section.heading).strip(" :.") if is_named(section) else ""

    def has_subsections(self, index: int) -> bool:
        following = self.sections[index + 1 : index + 2]
        return any(each.level > self.sections[index].level > 0 for each in following)

    def is_front(self, index: int) -> bool:
        return self._offsets[index] <= max(_EDGE_SHARE * self._offsets[-1], _EDGE_CHARS)

    def is_back(self, index: int) -> bool:
        after = self._offsets[-1] - self._offsets[index + 1]
        return after <= max(_EDGE_SHARE * self._offsets[-1], _EDGE_CHARS)

    def take(self, reason: str, places: Iterable[Place]) -> None:
        new = tuple(place for place in places if place not in self.taken)
        if new:
            self.taken.update(new)
            self.pieces.append(Piece(reason, new))

    def take_section(self, reason: str, index: int) -> None:
        heading = [None] if is_named(self.sections[index]) else []
        self.take(reason, ((index, number) for number in (*heading, *self.free(index))))

    def take_passages(self, reason: str, index: int, numbers: list[int]) -> None:
        """With the heading, if nothing else stands under it."""
        is_all = numbers and set(numbers) >= set(self.free(index))
        if is_all and index and not self.has_subsections(index):
            self.take_section(reason, index)
        else:
            self.take(reason, ((index, number) for number in numbers))
