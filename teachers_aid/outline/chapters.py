"""Chooses the headings that become modules."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from teachers_aid.outline.grouping import Grouping, led_by
from teachers_aid.outline.parts import Part
from teachers_aid.outline.splitting import MAX_LESSON_CHARS
from teachers_aid.outline.titles import MAX_TITLE_CHARS

_VOLUME_LESSONS = 25  # a top heading over more than this holds modules, not lessons
_SHORT_CHAPTER = 120


class Chapter(NamedTuple):
    heading: int | None  # the section that names the module, if one does
    lessons: list[list[Part]]  # not yet split


def find_chapters(grouping: Grouping) -> list[Chapter]:
    structure = grouping.structure
    top = structure.title_section
    below = grouping.children(top)
    first = next((i for i in below if structure.heads(i)), len(structure.sections))
    lead = [part for index in range(first) for part in grouping.text(index)]
    tops = [index for index in below if index >= first]
    size = sum(len(structure.sections[index].text) for index in tops)
    has_dividers = structure.is_deck and any(structure.children[index] for index in tops)
    if size > MAX_LESSON_CHARS * len(tops) or has_dividers or any(map(grouping.children, tops)):
        return _without_loose_ends(_chapters(tops, lead, grouping, may_be_volumes=True))
    return _without_loose_ends([Chapter(None, grouping.lessons_of(tops, lead))])


def _without_loose_ends(chapters: list[Chapter]) -> list[Chapter]:
    """A heading with no text opens the next lesson. Where none follows, it is skipped."""
    if all(part.is_heading for chapter in chapters for parts in chapter.lessons for part in parts):
        return [chapter for chapter in chapters if chapter.lessons]
    kept = []
    for heading, lessons in chapters:
        whole: list[list[Part]] = []
        waiting: list[Part] = []
        for parts in lessons:
            end = max((at + 1 for at, part in enumerate(parts) if not part.is_heading), default=0)
            if end:
                whole.append(led_by(waiting, parts[:end]))
                waiting = []
            waiting += (part._replace(in_title=False) for part in parts[end:])
        kept += [Chapter(heading, whole)] if whole else []
    return kept


def _chapters(
    siblings: Sequence[int], lead: list[Part], grouping: Grouping, *, may_be_volumes: bool = False
) -> list[Chapter]:
    def is_scrap(index: int) -> bool:
        if grouping.structure.is_deck:
            return not grouping.structure.children[index]
        return not grouping.children(index) and grouping.is_tiny(index)

    found = [Chapter(lead[0].section if grouping.stands_alone(lead) else None, [lead])]
    for are_scraps, group in groupby(siblings, key=is_scrap):
        if are_scraps:
            found.append(Chapter(None, grouping.lessons_of(list(group))))
            continue
        for index in group:
            lessons, below = grouping.lessons_under(index), grouping.children(index)
            has_chapters = sum(bool(grouping.children(child)) for child in below) > 1
            if may_be_volumes and has_chapters and len(lessons) > _VOLUME_LESSONS:
                found += _chapters(below, grouping.text(index), grouping)
            elif lessons:
                found.append(Chapter(index, lessons))
    return _without_scraps(found, grouping)


def _without_scraps(chapters: Sequence[Chapter], grouping: Grouping) -> list[Chapter]:
    """Text between chapters that is too short for a module joins the nearest lesson."""
    kept: list[Chapter] = []
    waiting: list[Part] = []
    for heading, lessons in chapters:
        first = lessons[0]
        # A short chapter has less to do with its neighbour than a short section has.
        is_chapter = (
            kept
            and first[:1]
            and first[0].is_heading
            and grouping.sources.size(first) >= _SHORT_CHAPTER
        )
        if (
            heading is None
            and len(lessons) == 1
            and not (is_chapter or grouping.stands_alone(first))
        ):
            (kept[-1].lessons[-1] if kept else waiting).extend(first)
            continue
        if waiting and not first[0].is_heading and grouping.structure.heads(first[0].section):
            fits = len(grouping.sources.section(first[0]).heading) <= MAX_TITLE_CHARS
            first.insert(0, first[0].heading._replace(in_title=fits))
        first[:], waiting = led_by(waiting, first), []
        kept.append(Chapter(heading, lessons))
    return [Chapter(None, [waiting])] if waiting else kept
