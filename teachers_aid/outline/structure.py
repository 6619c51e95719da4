"""How a document's sections nest."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePath

from teachers_aid.outline.text import fingerprint
from teachers_aid.reading.document import Document, Passage

_NUMBER = re.compile(
    r"(?:(?P<word>(?i:appendix|article|chapter|lesson|module|part|section|slide|step|unit)) )?"
    r"(?P<number>(?:\d{1,3}|[IVX]{1,5}|[A-Z])(?:\.\d{1,3})*)(?P<mark>[.):]| ?[-–—](?!\w*\d))?"
    r"(?:\s+|$|(?<=[–—]))"
)


class Structure:
    """A tree of section numbers, in which None stands for the document itself."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.sections = document.sections
        self.has_headings = any(section.heading for section in self.sections)
        self._numbers = self._find_numbers()
        self.parents = self._deck_parents() if document.kind == "slides" else self._text_parents()
        self.children: dict[int | None, list[int]] = defaultdict(list)
        for index, parent in enumerate(self.parents):
            self.children[parent].append(index)

    @cached_property
    def title_section(self) -> int | None:
        """The single top heading, which names the whole document."""
        tops = [index for index in self.children[None] if self.sections[index].heading]
        if len(tops) != 1 or self.document.kind == "sheet" or not self.is_named(tops[0]):
            return None
        return tops[0] if tops[0] == 0 or self.children[tops[0]] else None

    @property
    def stated_title(self) -> str:
        top = self.title_section
        return self.document.title or ("" if top is None else self.sections[top].heading)

    @property
    def title(self) -> str:
        words = re.sub(
            r"(?:[_\s]|(?<!\d)-|-(?!\d))+", " ", PurePath(self.document.name).stem
        ).strip()
        return self.stated_title or words[:1].upper() + words[1:] or "Untitled"

    @cached_property
    def title_passage(self) -> int | None:
        """The line of the first section that only repeats the document's title."""
        opening = self.sections[0].passages[:5] if self.document.title else ()
        title = fingerprint(self.document.title)
        return next((i for i, p in enumerate(opening) if fingerprint(p.text) == title), None)

    def text(self, index: int) -> dict[int, Passage]:
        """A section's passages by number, less the title, and page headers and footers."""
        return {
            number: passage
            for number, passage in enumerate(self.sections[index].passages)
            if passage.kind != "margin" and (index or number != self.title_passage)
        }

    def is_named(self, index: int) -> bool:
        """Whether a section has a heading, other than the stand-in of an untitled slide."""
        section = self.sections[index]
        return section.heading not in ("", f"Slide {section.location.slide}")

    def ancestors(self, index: int) -> Iterator[int]:
        """From the parent upwards."""
        parent = self.parents[index]
        while parent is not None:
            yield parent
            parent = self.parents[parent]

    def subtree(self, index: int) -> range:
        last = index
        while self.children[last]:
            last = self.children[last][-1]
        return range(index, last + 1)

    def unnumbered(self, index: int) -> str:
        heading = self.sections[index].heading
        return heading[number.end() :] if (number := self._numbers.get(index)) else heading

    def heading_fingerprint(self, index: int) -> str:
        return fingerprint(self.unnumbered(index)).casefold()

    def _find_numbers(self) -> dict[int, re.Match[str]]:
        found = {
            index: match
            for index, section in enumerate(self.sections)
            if (match := _NUMBER.match(section.heading))
        }
        numbers = {match["number"] for match in found.values()}

        def is_label(match: re.Match[str]) -> bool:
            number = match["number"]
            if match["word"] or match["mark"]:
                return True
            # "30 Days to Appeal" and "A Fair Hearing" start like labels, but have no neighbours.
            stem, dot, last = number.rpartition(".")
            steps = (int(last) - 1, int(last) + 1) if last.isdigit() else ()
            neighbours = {stem, f"{number}.1", *(f"{stem}{dot}{step}" for step in steps)}
            return last == "1" or not numbers.isdisjoint(neighbours)

        return {index: match for index, match in found.items() if is_label(match)}

    def _text_parents(self) -> list[int | None]:
        parents: list[int | None] = []
        path: list[int] = []
        for index, section in enumerate(self.sections):
            # Authors get heading levels wrong more often than numbers: 2.1 belongs under 2.
            numbered = any(self._extends(index, above) for above in path)
            while path and not self._extends(index, path[-1]):
                is_stray = numbered and path[-1] in self._numbers
                if self.sections[path[-1]].level < section.level and not is_stray:
                    break
                path.pop()
            parents.append(path[-1] if path else None)
            if section.heading:
                path.append(index)
        return parents

    def _extends(self, index: int, above: int) -> bool:
        mine, theirs = self._numbers.get(index), self._numbers.get(above)
        return bool(mine and theirs and mine["number"].startswith(theirs["number"] + "."))

    def _deck_parents(self) -> list[int | None]:
        """The title slide holds the deck, and a slide with only a title holds those after it."""
        if len({section.level for section in self.sections if section.heading}) > 1:
            return self._text_parents()
        has_text = [bool(self.text(index)) for index in range(len(self.sections))]
        is_bare = [self.is_named(index) and not text for index, text in enumerate(has_text)]
        titles = [self.document.title] if self.document.title else []
        is_title = any(is_bare[:1]) or any(s.heading in titles for s in self.sections[:1])
        top = divider = 0 if is_title else None
        parents: list[int | None] = []
        for index in range(len(self.sections)):
            if index == top:
                parents.append(None)
            elif is_bare[index] and any(has_text[index + 1 : index + 2]):
                parents.append(top)
                divider = index
            else:
                parents.append(divider)
        return parents
