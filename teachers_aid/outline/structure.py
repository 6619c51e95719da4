"""How a document's sections nest."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from teachers_aid.outline import naming
from teachers_aid.outline.matter import Piece, Place, find_matter
from teachers_aid.outline.text import fingerprint, is_named
from teachers_aid.reading.document import Document, Passage
from teachers_aid.reading.headings.looks import BULLETS
from teachers_aid.reading.headings.numbers import Number, number_of
from teachers_aid.text.languages import ENGLISH, function_share, likeliest_language
from teachers_aid.text.words import words

_CONTINUED = re.compile(
    r"(?:[\s(\[,:–—-]+(?:cont(?:inued|['’]?d)?|suite|forts(?:etzung)?|continua\w*|продолжение"
    r"|\d+ ?(?:/|of) ?\d+)\.*[)\]]?| ?\(\d\d?\))[\s.…]*$",
    re.IGNORECASE,
)
_AFTER_NAME = re.compile(r"\s*[:–—|-]\s+(?=\S)")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+")
_DIVIDER_CHARS = 80


class Structure:
    """A tree of section numbers, in which None stands for the document itself."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.sections = document.sections
        self.is_deck = document.kind == "slides"
        self.matter = self._find_matter()
        self._aside = {place for piece in self.matter for place in piece.places}
        self.has_headings = any(map(self.heads, range(len(self.sections))))
        self._numbers = self._find_numbers()
        self.parents = self._deck_parents() if self.is_deck else self._text_parents()
        self.children: dict[int | None, list[int]] = defaultdict(list)
        for index, parent in enumerate(self.parents):
            self.children[parent].append(index)

    @cached_property
    def title_section(self) -> int | None:
        """The single top heading, which names the whole document."""
        tops = [index for index in self.children[None] if self.heads(index)]
        if len(tops) != 1 or self.document.kind == "sheet" or (self.is_deck and tops[0]):
            return None
        return tops[0] if tops[0] == 0 or self.children[tops[0]] else None

    @cached_property
    def stated_title(self) -> str:
        document, top = self.document, self.title_section
        if title := document.title or ("" if top is None else self.sections[top].heading):
            return naming.with_subtitle(title, document)
        if document.kind == "sheet":
            return ""
        first = next(
            (i for i in range(len(self.sections)) if self.heads(i) or self.teaching(i)), None
        )
        heading = self.sections[first].heading if first is not None and self.heads(first) else ""
        is_title = heading and naming.reads_as_title(heading, document)
        return naming.labelled_title(document) or (
            heading if is_title else naming.running_title(document)
        )

    @property
    def title(self) -> str:
        return self.stated_title or naming.file_title(self.document.name) or "Untitled"

    @cached_property
    def is_english(self) -> bool:
        """Titles in other languages get no word of ours. Text with no grammar says nothing."""
        step = len(self.sections) // 20 + 1
        sample = " ".join(p.text[:400] for s in self.sections[::step] for p in s.passages[:8])
        found = words(sample[:20_000])
        if likeliest_language(found) != ENGLISH:
            return False
        is_plain = sample.isascii() and len(set(found)) > 0.8 * len(found)
        return is_plain or function_share(found, ENGLISH) > 0.1

    @cached_property
    def title_passage(self) -> int | None:
        """The line of the first section that only repeats the document's title."""
        opening = self.sections[0].passages[:5] if self.document.title and self.sections else ()
        title = fingerprint(self.document.title)
        return next((i for i, p in enumerate(opening) if fingerprint(p.text) == title), None)

    def text(self, index: int) -> dict[int, Passage]:
        """A section's passages by number, less the title, and page headers and footers."""
        return {
            number: passage
            for number, passage in enumerate(self.sections[index].passages)
            if passage.kind != "margin" and (index or number != self.title_passage)
        }

    def teaching(self, index: int) -> list[int]:
        """The numbers of those passages that are no front or back matter."""
        return [number for number in self.text(index) if (index, number) not in self._aside]

    def is_title(self, index: int) -> bool:
        """Whether a section's heading names the file, though others may stand beside it."""
        is_first = bool(self.children[index]) and self.sections[index].heading == self.stated_title
        return index == self.title_section or is_first

    def is_matter(self, place: Place) -> bool:
        return place in self._aside

    def is_named(self, index: int) -> bool:
        section = self.sections[index]
        return is_named(section) and not (self.is_deck and _ADDRESS.fullmatch(section.heading))

    def heads(self, index: int) -> bool:
        """Whether a section's heading is one of the course's."""
        return self.is_named(index) and (index, None) not in self._aside

    def continues(self, index: int, earlier: int) -> bool:
        """Whether a slide carries on another: it has no title, or "Fire drills (cont.)"."""
        if not self.is_deck or not self.heads(index):
            return self.is_deck
        mine, theirs = (
            _CONTINUED.sub("", self.sections[i].heading[:200]) for i in (index, earlier)
        )
        return mine.casefold() == theirs.casefold()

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
        return heading[number.end :] if (number := self._numbers.get(index)) else heading

    def name(self, index: int) -> str:
        """A heading as a title: less its number, its last mark and the name of what holds it."""
        heading = self.sections[index].heading
        name = self.unnumbered(index).lstrip(BULLETS) or heading
        if (inner := number_of(name)) and inner.is_division:
            name = name[inner.end :] or name
        if self.is_deck:
            name = _CONTINUED.sub("", name) if len(name) < 200 else name
            holders = [self.unnumbered(above) for above in self.ancestors(index)]
        else:
            holders = [self.stated_title]
        for holder in holders:
            is_inside = holder and name.casefold().startswith(holder.casefold())
            if is_inside and (gap := _AFTER_NAME.match(name, len(holder))):
                name = name[gap.end() :]
        is_shortened = name.endswith(("..", "etc.")) or "." in name[-4:-1]
        return (name if is_shortened else name.rstrip(" .。")).rstrip(" :：") or heading

    def heading_fingerprint(self, index: int) -> str:
        return fingerprint(self.unnumbered(index)).casefold()

    def _find_matter(self) -> list[Piece]:
        title = None if self.title_passage is None else (0, self.title_passage)
        return find_matter(self.document, title)

    def _find_numbers(self) -> dict[int, Number]:
        found = {
            index: number
            for index, section in enumerate(self.sections)
            if (number := number_of(section.heading))
        }
        numbers = {(number.family, number.path) for number in found.values()}
        # The ninth letter is also the first Roman numeral.
        numbers |= {("A", (9,))} if ("I", (1,)) in numbers else set()
        has_h = ("A", (8,)) in numbers

        def is_label(number: Number) -> bool:
            family, (*stem, last) = number.family, number.path
            is_letter = family in ("A", "a", "I") and not stem
            if number.is_division or (number.is_sure and not is_letter):
                return True
            # "30 Days to Appeal" and "E. coli" start like labels, but have no neighbours.
            paths = [tuple(stem), (*stem, last, 1), (*stem, last - 1), (*stem, last + 1)]
            if is_letter:
                paths = paths if number.is_sure or family == "I" else paths[1:2]
                if (family, last) == ("I", 1) and number.is_sure and has_h:
                    return True
            return (last == 1 and not is_letter) or any((family, p) in numbers for p in paths)

        return {index: number for index, number in found.items() if is_label(number)}

    def _text_parents(self) -> list[int | None]:
        parents: list[int | None] = []
        path: list[int] = []
        for index, section in enumerate(self.sections):
            if not self.heads(index):
                # Whatever its level, a contents page neither holds the chapters nor ends one.
                parents.append(path[-1] if path else None)
                continue
            # Authors get heading levels wrong more often than numbers: 2.1 belongs under 2.
            numbered = any(self._extends(index, above) for above in path)
            while path and not self._extends(index, path[-1]):
                is_stray = numbered and path[-1] in self._numbers
                if self.sections[path[-1]].level < section.level and not is_stray:
                    break
                path.pop()
            parents.append(path[-1] if path else None)
            path.append(index)
        return parents

    def _extends(self, index: int, above: int) -> bool:
        mine, theirs = self._numbers.get(index), self._numbers.get(above)
        return bool(mine and theirs and mine.extends(theirs))

    def _deck_parents(self) -> list[int | None]:
        """The title slide holds the deck, and a slide with only a title holds those after it."""
        if len({section.level for section in self.sections if section.heading}) > 1:
            return self._text_parents()
        count = len(self.sections)
        shown = [i for i in range(count) if self.heads(i) or self.teaching(i)]
        bare = self._bare(shown) - {a for a, b in pairwise(shown) if self._is_built_up(a, b)}
        is_title = (
            count
            and self.heads(0)
            and (0 in bare or self.sections[0].heading == self.document.title)
        )
        dividers = {
            index for index, following in pairwise(shown) if index in bare and following not in bare
        }
        top = divider = 0 if is_title else None
        parents: list[int | None] = []
        for index in range(count):
            if index == top:
                parents.append(None)
            elif index in dividers:
                parents.append(top)
                divider = index
            else:
                parents.append(divider)
        return parents

    def _bare(self, shown: list[int]) -> set[int]:
        """Slides with a title alone or, where only a few are so, with one short line under it."""
        bare, subtitled = set(), set()
        for index in filter(self.heads, shown):
            passages = [self.sections[index].passages[number] for number in self.teaching(index)]
            if not passages:
                bare.add(index)
            elif len(passages) == 1 and passages[0].kind == "paragraph":
                line = passages[0].text
                if len(line) <= _DIVIDER_CHARS and not _ADDRESS.search(line) and line[-1] != ".":
                    subtitled.add(index)
        return bare | subtitled if 1 < len(subtitled) <= len(shown) / 3 else bare

    def _is_built_up(self, index: int, following: int) -> bool:
        is_emptied = len(self.text(index)) > len(self.teaching(index))
        return is_emptied and self.continues(following, index)
