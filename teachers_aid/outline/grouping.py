"""Gathers sections into lessons: a section stands alone unless it is tiny."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from teachers_aid.outline.parts import Part, Sources
from teachers_aid.outline.splitting import MAX_LESSON_CHARS, MIN_LESSON_CHARS
from teachers_aid.outline.teachable import is_listing
from teachers_aid.outline.titles import MAX_TITLE_CHARS

_RUN_CHARS = 1500  # a long run of tiny sections makes lessons of about this size
_LONG_RUN = 12


class Grouping:
    """Groups the sections of one document, less its matter and what was placed elsewhere."""

    def __init__(self, sources: Sources, name: str, placed: frozenset[int] = frozenset()) -> None:
        self.sources, self.name, self.placed = sources, name, placed
        self.structure = structure = sources.structures[name]
        # A slide says in a few words what a page says in many.
        self._least = MIN_LESSON_CHARS // 2 if structure.is_deck else MIN_LESSON_CHARS
        self._texts: dict[int, list[Part]] = defaultdict(list)
        self._headed: set[int] = set()
        leader = None
        for index in range(len(structure.sections)):
            if index in placed:
                leader = None
                continue
            text = [Part(name, index, number) for number in structure.teaching(index)]
            is_rest = leader is not None and leader != structure.title_section
            if leader is not None and is_rest and self._goes_on(index, leader):
                self._texts[leader] += text
            elif text or structure.heads(index):
                leader, self._texts[index] = index, text
                self._headed.update([index] if structure.heads(index) else ())

    def text(self, index: int) -> list[Part]:
        """With that of the slides that carry it on."""
        return list(self._texts.get(index, ()))

    def children(self, index: int | None) -> list[int]:
        return [child for child in self.structure.children[index] if self._is_left(child)]

    def is_tiny(self, index: int) -> bool:
        """Whether a section, with all that is under it, is too small to be a lesson."""
        subtree = self.structure.subtree(index)
        if any(self.stands_alone(self.text(section)) for section in subtree):
            return False
        return not self.children(index) or self.sources.size(self._whole(index)) < _RUN_CHARS

    def lessons_under(self, index: int) -> list[list[Part]]:
        """The lessons of a section whose own heading names a module or the course."""
        children = self.children(index)
        if self._is_a_list(index, children):
            heading, *parts = self._whole(index)
            return [[heading._replace(in_title=True), *parts]]
        lead, names = self.text(index), map(self.structure.name, (index, *children[:1]))
        if children and len(set(map(str.casefold, names))) == 1:
            first, *rest = self.lessons_of(children)
            return [lead + first, *rest]
        return self.lessons_of(children, lead)

    def lessons_of(self, siblings: Sequence[int], lead: Sequence[Part] = ()) -> list[list[Part]]:
        """The lessons of neighbouring sections, and of the text that introduces them."""
        lessons, waiting = ([list(lead)], []) if self.stands_alone(lead) else ([], list(lead))
        for are_tiny, group in groupby(siblings, key=self.is_tiny):
            if are_tiny:
                for run in self._runs(list(group)):
                    if self.stands_alone(run):
                        lessons.append(waiting + run)
                        waiting = []
                    else:
                        (lessons[-1] if lessons else waiting).extend(run)
                continue
            for index in group:
                first, *rest = self._lessons_of_section(index)
                lessons += [led_by(waiting, first), *rest]
                waiting = []
        return [waiting] if waiting else lessons

    def stands_alone(self, parts: Sequence[Part]) -> bool:
        text = [part for part in parts if not part.is_heading]
        if self.sources.size(text) >= self._least:
            return True
        # A short reference list must not slip into a lesson that gets questions.
        return len(text) >= 3 and is_listing(text, self.sources)

    def _goes_on(self, index: int, leader: int) -> bool:
        structure = self.structure
        if not structure.is_deck:
            return False
        is_divider = structure.children[index] and structure.heads(index)
        return not is_divider and structure.continues(index, leader)

    def _is_a_list(self, index: int, children: list[int]) -> bool:
        """Of terms or questions, each too short for a lesson and too many for one title."""
        if index not in self._headed or self.structure.is_deck or len(children) < 4:
            return False
        names = sum(len(self.structure.name(child)) + 3 for child in children)
        is_brief = sum(map(self.is_tiny, children)) >= 0.7 * len(children)
        is_long = names > MAX_TITLE_CHARS >= len(self.structure.sections[index].heading)
        return is_brief and is_long and self.sources.size(self._whole(index)) <= MAX_LESSON_CHARS

    def _lessons_of_section(self, index: int) -> list[list[Part]]:
        first, *rest = self.lessons_under(index) or [[]]
        if index not in self._headed or first[:1] == [Part(self.name, index, in_title=True)]:
            return [first, *rest]
        named = [index, *(part.section for part in first if part.in_title)]
        title = ": ".join(self.structure.sections[each].heading for each in named)
        own = Part(self.name, index, in_title=len(title) <= MAX_TITLE_CHARS)
        return [[own, *first], *rest]

    def _runs(self, tiny: Sequence[int]) -> Iterator[list[Part]]:
        """A short run ends where a title could not name one more of its sections."""
        run: list[Part] = []
        size = names = 0
        is_short = len(tiny) <= _LONG_RUN or self.structure.is_deck
        for index in tiny:
            name = len(self.structure.name(index)) + 3
            is_full = is_short and names + name > MAX_TITLE_CHARS and self.stands_alone(run)
            if is_full or size >= _RUN_CHARS:
                yield run
                run, size, names = [], 0, 0
            run += (whole := self._whole(index))
            size, names = size + self.sources.size(whole), names + name
        if run:
            yield run

    def _whole(self, index: int) -> list[Part]:
        parts = []
        for section in self.structure.subtree(index):
            parts += [Part(self.name, section)] if section in self._headed else []
            parts += self.text(section)
        return parts

    def _is_left(self, index: int) -> bool:
        return any(each in self._texts for each in self.structure.subtree(index))


def led_by(scraps: list[Part], lesson: list[Part]) -> list[Part]:
    """After a scrap's heading the lesson's own must show, or its text would seem the scrap's."""
    if any(part.is_heading for part in scraps):
        lesson = [part._replace(in_title=False) for part in lesson]
    return scraps + lesson
