"""Makes an outline from the documents' own headings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import ceil

from teachers_aid.outline import titles
from teachers_aid.outline.chapters import Chapter, find_chapters
from teachers_aid.outline.entries import OutlineLesson, OutlineModule
from teachers_aid.outline.grouping import Grouping
from teachers_aid.outline.model import Outline
from teachers_aid.outline.parts import Part, Sources
from teachers_aid.outline.slides import join_slides
from teachers_aid.outline.splitting import MAX_GROWN_CHARS, split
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
        if len(runs) > 1 and sources.structures[run[0].source].has_headings:
            title = titles.with_part_number(whole, number)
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
            titles.with_part_number(lesson.title, number),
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
    return "" if parent is None else structure.sections[parent].heading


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
            outline.all_modules += _plain_modules(outline, lessons, title)
        else:
            part = Part(grouping.name, heading)
            title = titles.module_title(part, outline.sources, outline.title)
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
        title = titles.shorten(name)
        if count > 1:
            title = titles.with_part_number(title, number + 1)
        yield OutlineModule(outline.new_key("m"), title, run)


def _finish(outline: Outline) -> None:
    sources = outline.sources
    _show_lost_headings(outline)
    module_titles = titles.UniqueTitles()
    number = 0
    for module in outline.all_modules:
        source = sources.structures[module.all_lessons[0].parts[0].source]
        file_title = source.title if len(sources.documents) > 1 else ""
        module.title = module_titles.claim(module.title, file_title)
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


def _show_lost_headings(outline: Outline) -> None:
    """Put each heading that no title has room for into the lesson that follows it."""
    module_titles = "\n".join(module.title for module in outline.all_modules)
    for name, structure in outline.sources.structures.items():
        first_holder: dict[int, tuple[OutlineModule, OutlineLesson]] = {}
        top = structure.title_section
        shown = {top} if top is None or structure.sections[top].heading in module_titles else set()
        for module in outline.all_modules:
            for lesson in module.all_lessons:
                for part in (part for part in lesson.parts if part.source == name):
                    if part.is_heading:
                        shown.add(part.section)
                    if part.section not in first_holder:
                        for index in (part.section, *structure.ancestors(part.section)):
                            first_holder.setdefault(index, (module, lesson))
        for index, (module, lesson) in sorted(first_holder.items()):
            heading = structure.sections[index].heading
            in_a_title = any(heading in t for t in (outline.title, module.title, lesson.title))
            if index not in shown and not in_a_title:
                at = next(
                    position
                    for position, part in enumerate(lesson.parts)
                    if part.source == name and part.section >= index
                )
                lesson.parts.insert(at, Part(name, index))
