"""Which lesson a link within the handbook leads to."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from urllib.parse import unquote

from teachers_aid.outline.entries import OutlineLesson
from teachers_aid.outline.parts import Part, Position, Sources
from teachers_aid.outline.structure import Structure
from teachers_aid.text.links import TO_LESSON

# A section, and a passage of it or -1 for its heading.
_Place = tuple[int, int]


class Targets:
    def __init__(self, sources: Sources, lessons: Sequence[OutlineLesson]) -> None:
        self._sources = sources
        self._keys = {lesson.key for lesson in lessons if not lesson.left_out}
        self._files = {_stem(name): name for name in sources.structures}
        self._anchors: dict[str, dict[str, list[_Place]]] = {}
        self._held: dict[str, list[tuple[Position, str]]] = defaultdict(list)
        for lesson in lessons:
            for part in lesson.parts:
                self._held[part.source].append((part.position, lesson.key))
        for held in self._held.values():
            held.sort()

    def address(self, link: str, lesson: OutlineLesson) -> str:
        """Empty where the target is unknown, is left out, or is in the lesson itself."""
        key = link.removeprefix(TO_LESSON)
        if key not in self._keys:
            starts = {part.source: part for part in reversed(lesson.parts)}.values()
            key = next(filter(None, (self._holder(link, start) for start in starts)), "")
        return TO_LESSON + key if key in self._keys and key != lesson.key else ""

    def _holder(self, link: str, start: Part) -> str:
        path, _, anchor = map(unquote, link.partition("#"))
        name = self._files.get(_stem(path)) if path else start.source
        if name is None:
            return ""
        held, structure = self._held[name], self._sources.structures[name]
        if name not in self._anchors:
            self._anchors[name] = defaultdict(list)
            for each, place in _anchors(structure):
                self._anchors[name][each.casefold()].append(place)
        places = self._anchors[name].get(anchor.casefold())
        if not places:
            return next((key for _, key in held if key in self._keys), "") if path else ""
        # Volumes that are bound together use the same names, each for its own sections.
        here = start.section if name == start.source else 0
        above = {here, *structure.ancestors(here)}
        section, passage = max(
            places, key=lambda place: len(above.intersection(structure.ancestors(place[0])))
        )
        # A heading that names a module is in no lesson, and leads to its first.
        at = bisect_right(held, ((section, passage, 0), ""))
        is_inside = at < len(held) and held[at][0][0] in structure.subtree(section)
        return held[at][1] if is_inside else ""


def _stem(path: str) -> str:
    """A page links to "leave.html" where its source is "leave.md"."""
    return PurePosixPath(path.partition("?")[0]).stem.casefold()


def _anchors(structure: Structure) -> Iterator[tuple[str, _Place]]:
    """Those that the file states, then those that sites make of its headings."""
    for index, section in enumerate(structure.sections):
        for name, passage in section.anchors:
            yield name, (index, min(passage, len(section.passages) - 1))
    counts: Counter[str] = Counter()
    for index, section in enumerate(structure.sections):
        for heading in dict.fromkeys((section.heading, structure.unnumbered(index))):
            slug = re.sub(r"[^\w -]", "", heading).strip().replace(" ", "-").casefold()
            if slug:
                yield f"{slug}-{counts[slug]}" if counts[slug] else slug, (index, -1)
                counts[slug] += 1
