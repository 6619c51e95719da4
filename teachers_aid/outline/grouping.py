"""Gathers sections into lessons: a section stands alone unless it is tiny."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from teachers_aid.outline.parts import Part, Sources
from teachers_aid.outline.splitting import MIN_LESSON_CHARS
from teachers_aid.outline.teachable import is_listing
from teachers_aid.outline.titles import MAX_TITLE_CHARS

_RUN_CHARS = 1500  # a run of tiny sections makes lessons of about this size
_CONTINUED = re.compile(r"\W*(\b(cont|continued|cont['’]d)\b|\(\d+\)|\d+ ?(/|of) ?\d+)\W*$")


class Grouping:
    """Groups the sections of one document, less those that were placed elsewhere."""

    def __init__(self, sources: Sources, name: str, placed: frozenset[int] = frozenset()) -> None:
        self.sources, self.name, self.placed = sources, name, placed
        self.structure = sources.structures[name]

    def text(self, index: int) -> list[Part]:
        return [] if index in self.placed else self.sources.text_parts(Part(self.name, index))

    def children(self, index: int | None) -> list[int]:
        return [child for child in self.structure.children[index] if self._is_left(child)]

    def is_tiny(self, index: int) -> bool:
        """Whether a section, with all that is under it, is too small to be a lesson."""
        subtree = self.structure.subtree(index)
        if any(self.stands_alone(self.text(section)) for section in subtree):
            return False
        return len(subtree) == 1 or self._size(subtree) < _RUN_CHARS

    def lessons_under(self, index: int) -> list[list[Part]]:
        """The lessons of a section whose own heading names a module or the course."""
        return self.lessons_of(self.children(index), self.text(index))

    def lessons_of(self, siblings: Sequence[int], lead: Sequence[Part] = ()) -> list[list[Part]]:
        """The lessons of neighbouring sections, and of the text that introduces them."""
        lessons, waiting = ([list(lead)], []) if self.stands_alone(lead) else ([], list(lead))
        previous = None
        for are_tiny, group in groupby(siblings, key=self.is_tiny):
            if are_tiny:
                for run in self._runs(list(group)):
                    if self.stands_alone(run):
                        lessons.append(waiting + run)
                        waiting, previous = [], None
                    else:
                        (lessons[-1] if lessons else waiting).extend(run)
                continue
            for index in group:
                first, *rest = self._lessons_of_section(index)
                if previous is not None and self._continues(index, previous):
                    lessons[-1] += [part._replace(in_title=False) for part in first]
                else:
                    lessons.append(waiting + first)
                    waiting, previous = [], index
                lessons += rest
        return [waiting] if waiting else lessons

    def stands_alone(self, parts: Sequence[Part]) -> bool:
        text = [part for part in parts if not part.is_heading]
        if self.sources.size(text) >= MIN_LESSON_CHARS:
            return True
        # A short contents list must not slip into a lesson that gets questions.
        return len(text) >= 3 and is_listing(text, self.sources)

    def _lessons_of_section(self, index: int) -> list[list[Part]]:
        first, *rest = self.lessons_under(index) or [[]]
        heading = self.structure.sections[index].heading
        if not heading or index in self.placed:
            return [first, *rest]
        title = ": ".join([heading, *(self.sources.passage(p).text for p in first if p.in_title)])
        own = Part(self.name, index, in_title=len(title) <= MAX_TITLE_CHARS)
        return [[own, *first], *rest]

    def _runs(self, tiny: Sequence[int]) -> Iterator[list[Part]]:
        run: list[Part] = []
        size = 0
        for index in tiny:
            for section in self.structure.subtree(index):
                if self.structure.sections[section].heading and section not in self.placed:
                    run.append(Part(self.name, section))
                run += self.text(section)
            size += self._size(self.structure.subtree(index))
            if size >= _RUN_CHARS:
                yield run
                run, size = [], 0
        if run:
            yield run

    def _is_left(self, index: int) -> bool:
        section = self.structure.sections[index]
        if self.structure.children[index] or index in self.placed:
            return any(i not in self.placed for i in self.structure.subtree(index))
        return bool(section.heading or self.text(index))

    def _size(self, sections: range) -> int:
        return sum(len(self.structure.sections[index].text) for index in sections)

    def _continues(self, index: int, previous: int) -> bool:
        """Whether a slide carries on the one before it: "Fire drills (cont.)"."""
        if self.structure.document.kind != "slides":
            return False
        if not self.structure.is_named(index):
            return True
        mine, theirs = (self.structure.sections[i].heading.casefold() for i in (index, previous))
        return _CONTINUED.sub("", mine[:200]) == _CONTINUED.sub("", theirs[:200])
