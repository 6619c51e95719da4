"""What became of each section of each file."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from teachers_aid.outline.entries import OutlineLesson
from teachers_aid.outline.parts import Part, Sources
from teachers_aid.outline.text import is_named
from teachers_aid.reading.document import Location
from teachers_aid.translation import gettext_noop

LEFT_OUT = gettext_noop("It was left out of the outline.")
MARGIN = gettext_noop("It is a page header or footer.")
TITLE = gettext_noop("It is the title of the file.")
NO_TEXT = gettext_noop("It is a heading with no text under it.")


@dataclass(frozen=True, slots=True)
class SectionUse:
    source: str
    heading: str
    location: Location
    characters: int
    lessons: tuple[str, ...]  # keys; none for a heading that only names a module or the course
    left_out: tuple[str, ...]  # keys of the removed lessons that hold some of it
    left_out_characters: dict[str, int] = field(default_factory=dict, compare=False)  # by key


@dataclass(frozen=True, slots=True)
class Skipped:
    source: str
    location: Location
    reason: str
    text: str


def section_uses(sources: Sources, lessons: Sequence[OutlineLesson]) -> Iterator[SectionUse]:
    holders: dict[Part, dict[str, bool]] = defaultdict(dict)
    sizes: dict[Part, Counter[str]] = defaultdict(Counter)
    for lesson in lessons:
        for part in lesson.parts:
            holders[part.heading][lesson.key] = lesson.left_out
            if lesson.left_out:
                size = 0 if part.is_heading else len(sources.passage(part).text)
                sizes[part.heading][lesson.key] += size
    for document in sources.documents:
        for index, section in enumerate(document.sections):
            heading = Part(document.name, index)
            texts = (sources.passage(p).text for p in sources.text_parts(heading))
            yield SectionUse(
                document.name,
                section.heading,
                section.location,
                characters=sum(map(len, texts)),
                lessons=tuple(key for key, is_out in holders[heading].items() if not is_out),
                left_out=tuple(key for key, is_out in holders[heading].items() if is_out),
                left_out_characters=dict(sizes.get(heading, {})),
            )


def skipped_text(
    sources: Sources, lessons: Sequence[OutlineLesson], title: str
) -> Iterator[Skipped]:
    used = {part.heading for lesson in lessons for part in lesson.parts}
    taught = {part.heading for lesson in lessons if not lesson.reason for part in lesson.parts}
    removed: dict[Part, list[tuple[str, list[Part]]]] = defaultdict(list)
    for lesson in (lesson for lesson in lessons if lesson.left_out):
        for heading, group in groupby(lesson.parts, lambda part: part.heading):
            removed[heading].append((lesson.reason or LEFT_OUT, list(group)))
    for name, structure in sources.structures.items():
        bare = {place: piece.reason for piece in structure.matter for place in piece.places}
        for index, section in enumerate(structure.sections):
            heading = Part(name, index)
            names_others = section.heading in (title, "") or not is_named(section)
            holds = any(Part(name, each) in taught for each in structure.subtree(index)[1:])
            for reason, parts in removed.get(heading, ()):
                text = sources.body(parts) or section.heading
                yield Skipped(name, sources.passage(parts[0]).location, reason, text)
            if heading not in used and not (names_others or holds):
                reason = bare.get((index, None), NO_TEXT)
                yield Skipped(name, section.location, reason, section.heading)
            used_passages = structure.text(index)
            for number, passage in enumerate(section.passages):
                if number not in used_passages:
                    reason = MARGIN if passage.kind == "margin" else TITLE
                    yield Skipped(name, passage.location, reason, passage.text)
