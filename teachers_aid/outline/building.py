"""Makes an outline from the documents' own headings."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import takewhile
from math import ceil

from teachers_aid.outline import titles
from teachers_aid.outline.chapters import Chapter, find_chapters
from teachers_aid.outline.entries import OutlineLesson, OutlineModule
from teachers_aid.outline.grouping import Grouping
from teachers_aid.outline.matter import Piece
from teachers_aid.outline.model import Outline
from teachers_aid.outline.parts import Part, Sources
from teachers_aid.outline.slides import join_slides
from teachers_aid.outline.splitting import MAX_GROWN_CHARS, split
from teachers_aid.outline.structure import Structure
from teachers_aid.outline.teachable import gets_questions
from teachers_aid.reading.document import Document

MAX_MODULE_LESSONS = 12  # where the document has no headings to make modules from


def make_outline(documents: Sequence[Document]) -> Outline:
    sources = Sources(documents)
    # Decks come last, so that their slides can join the lessons of the other files.
    ordered = sorted(sources.documents, key=lambda document: document.kind == "slides")
    lead = min(ordered, key=lambda document: document.kind == "sheet", default=None)
    title = sources.structures[lead.name].title if lead else "Untitled"
    outline = Outline(titles.shorten(title), sources)
    for document in ordered:
        placed: frozenset[int] = frozenset()
        if document.kind == "slides":
            slides = range(len(document.sections))
            placed = join_slides(document.name, slides, outline.lessons, sources)
        _add_document(outline, Grouping(sources, document.name, placed))
    _finish(outline)
    for structure in sources.structures.values():
        _add_matter(outline, structure)
    return outline


def new_lessons(outline: Outline, parts: Sequence[Part]) -> list[OutlineLesson]:
    """One lesson of these parts, or as many as their size calls for."""
    sources = outline.sources
    parts = titles.with_title_marked(parts, sources)
    runs = split(parts, sources)
    lessons = []
    whole = titles.lesson_title(parts, sources)
    for number, run in enumerate(runs, start=1):
        title = titles.lesson_title(run, sources)
        if len(runs) > 1 and (structure := sources.structures[run[0].source]).has_headings:
            title = titles.with_part_number(whole, number, structure)
        lessons.append(
            OutlineLesson(outline.new_key("l"), title, run, gets_questions(run, sources))
        )
    return lessons


def split_overgrown(outline: Outline, lesson: OutlineLesson) -> list[OutlineLesson]:
    """Cut a lesson down to size, and return the lessons made of its rest."""
    lesson.parts, *rest = split(lesson.parts, outline.sources)
    return [
        OutlineLesson(
            outline.new_key("l"),
            titles.with_part_number(
                lesson.title, number, outline.sources.structures[parts[0].source]
            ),
            parts,
            gets_questions(parts, outline.sources),
            fixed_place=lesson.fixed_place,
        )
        for number, parts in enumerate(rest, start=2)
    ]


def parent_heading(lesson: OutlineLesson, sources: Sources) -> str:
    """What tells a lesson from another of the same title."""
    part = next((part for part in lesson.parts if part.in_title), lesson.parts[0])
    structure = sources.structures[part.source]
    parent = structure.parents[part.section]
    return "" if parent is None else structure.name(parent)


def matter_lesson(outline: Outline, name: str, piece: Piece) -> OutlineLesson:
    """Left out, and ready to be put back."""
    sources = outline.sources
    parts = [Part(name, section, passage) for section, passage in piece.places]
    title = titles.matter_title(parts, sources)
    if parts[0].is_heading and len(sources.section(parts[0]).heading) <= titles.MAX_TITLE_CHARS:
        parts[0] = parts[0]._replace(in_title=True)
    asks = gets_questions(parts, sources)
    return OutlineLesson(outline.new_key("l"), title, parts, asks, True, reason=piece.reason)


def _add_matter(outline: Outline, structure: Structure) -> None:
    """Each piece stands after the last lesson that starts before it."""
    name = structure.document.name
    own = [x for x in outline.lessons if x.parts[0].source == name] if structure.matter else []
    starts = [lesson.parts[0].position for lesson in own]
    homes = {lesson.key: module for module in outline.all_modules for lesson in module.all_lessons}
    lessons = [matter_lesson(outline, name, each) for each in structure.matter if each.has_text]
    for lesson in reversed(lessons):
        if at := bisect_right(starts, lesson.parts[0].position):
            siblings = homes[own[at - 1].key].all_lessons
            siblings.insert(siblings.index(own[at - 1]) + 1, lesson)
        elif own:
            homes[own[0].key].all_lessons.insert(0, lesson)
        else:
            outline.all_modules[-1].all_lessons.append(lesson)


def _add_document(outline: Outline, grouping: Grouping) -> None:
    chapters = find_chapters(grouping)
    if grouping.placed and _is_only_a_cover(chapters, grouping):
        first = Part(grouping.name, min(grouping.placed))
        host = next(x for x in outline.lessons if any(p.heading == first for p in x.parts))
        at = next(i for i, part in enumerate(host.parts) if part.heading == first)
        host.parts[at:at] = [p for _, lessons in chapters for parts in lessons for p in parts]
        return
    for heading, groups in chapters:
        lessons = [lesson for parts in groups for lesson in new_lessons(outline, parts)]
        if heading is None:
            title = grouping.structure.title if len(chapters) == 1 else lessons[0].title
            if (
                chapters[1:]
                and lessons[1:]
                and groups is chapters[0].lessons
                and grouping.structure.is_deck
            ):
                title = titles.introduction(grouping.structure)
            outline.all_modules += _plain_modules(outline, lessons, title)
        else:
            part = Part(grouping.name, heading)
            title = titles.module_title(part, outline.sources)
            outline.all_modules.append(OutlineModule(outline.new_key("m"), title, lessons, [part]))


def _is_only_a_cover(chapters: Sequence[Chapter], grouping: Grouping) -> bool:
    """Whether all that is left of a deck is its title slide, and slides with only a title."""
    top = grouping.structure.title_section
    parts = (part for _, lessons in chapters for parts in lessons for part in parts)
    return all(part.is_heading or part.section == top for part in parts)


def _plain_modules(
    outline: Outline, lessons: list[OutlineLesson], name: str
) -> Iterator[OutlineModule]:
    count = ceil(len(lessons) / MAX_MODULE_LESSONS)
    for number in range(count):
        run = lessons[number * len(lessons) // count : (number + 1) * len(lessons) // count]
        title = titles.listed([each.title for each in run] if count > 1 else [name])
        yield OutlineModule(outline.new_key("m"), title, run)


def _finish(outline: Outline) -> None:
    sources = outline.sources
    _show_lost_headings(outline)
    module_titles = titles.UniqueTitles()
    volumes = _volumes(outline)
    number = 0
    for module in outline.all_modules:
        source = sources.structures[module.all_lessons[0].parts[0].source]
        file_title = source.title if len(sources.documents) > 1 else ""
        volume = _volume_of(module.all_lessons[0].parts[-1], volumes, sources)
        module.title = module_titles.claim(module.title, volume or file_title)
        lessons, lesson_titles = [], titles.UniqueTitles()
        for lesson in module.all_lessons:
            is_overgrown = sources.size(lesson.parts) > MAX_GROWN_CHARS
            lessons += [lesson, *(split_overgrown(outline, lesson) if is_overgrown else ())]
        for lesson in lessons:
            number += 1
            context = parent_heading(lesson, sources)
            lesson.key = f"l{number}"
            lesson.title = lesson_titles.claim(
                lesson.title, "" if context in module.title else context
            )
        module.all_lessons = lessons
    outline.keys_used["l"] = number


def _volumes(outline: Outline) -> dict[Part, str]:
    """The headings above the modules, each with the words that tell it from the others."""
    found = {}
    for heading in (heading for module in outline.all_modules for heading in module.headings):
        structure = outline.sources.structures[heading.source]
        for index in set(structure.ancestors(heading.section)) - {structure.title_section}:
            found[Part(heading.source, index)] = structure.name(index).split()
    shared = takewhile(lambda words: len(set(words)) == 1, zip(*found.values(), strict=False))
    count = len(list(shared))
    return {part: " ".join(words[count:] or words) for part, words in found.items()}


def _volume_of(part: Part, volumes: dict[Part, str], sources: Sources) -> str:
    above = sources.structures[part.source].ancestors(part.section)
    return next(filter(None, (volumes.get(Part(part.source, index)) for index in above)), "")


def _show_lost_headings(outline: Outline) -> None:
    """Put each heading that no title has room for into the lesson that follows it."""
    for name, structure in outline.sources.structures.items():
        first_holder: dict[int, tuple[OutlineModule, OutlineLesson]] = {}
        # The name of the file, or of a volume, is no lesson's.
        headings = [h.section for m in outline.all_modules for h in m.headings if h.source == name]
        shown = {structure.title_section, *(i for h in headings for i in structure.ancestors(h))}
        for module in outline.all_modules:
            for lesson in module.all_lessons:
                last = None
                for part in (part for part in lesson.parts if part.source == name):
                    if part.is_heading or (last not in (None, part.section) and structure.is_deck):
                        shown.add(part.section)
                    last = part.section
                    if part.section not in first_holder:
                        for index in (part.section, *structure.ancestors(part.section)):
                            first_holder.setdefault(index, (module, lesson))
        for index, (module, lesson) in sorted(first_holder.items()):
            words = structure.name(index)
            in_a_title = any(words in t for t in (outline.title, module.title, lesson.title))
            if structure.heads(index) and index not in shown and not in_a_title:
                at = next(
                    position
                    for position, part in enumerate(lesson.parts)
                    if part.source == name and part.section >= index
                )
                lesson.parts.insert(at, Part(name, index))
