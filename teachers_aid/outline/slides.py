"""Adds slides to the lessons that they are about."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from teachers_aid.outline.entries import OutlineLesson
from teachers_aid.outline.parts import Part, Sources
from teachers_aid.outline.teachable import is_listing
from teachers_aid.outline.topics import TopicIndex


def join_slides(
    name: str, slides: Iterable[int], lessons: Sequence[OutlineLesson], sources: Sources
) -> frozenset[int]:
    """Add each slide to the lesson that it matches, and return the slides that found one."""
    structure = sources.structures[name]
    hosts = {
        lesson.key: lesson
        for lesson in lessons
        if lesson.gets_questions
        and not lesson.reason
        and sources.structures[lesson.parts[0].source].document.kind != "slides"
    }
    by_heading: dict[str, list[OutlineLesson]] = {}
    for lesson in hosts.values():
        for own in {p.heading for p in lesson.parts if p.is_heading or p.passage == 0}:
            words = sources.structures[own.source].heading_fingerprint(own.section)
            by_heading.setdefault(words, []).append(lesson)
    topics = TopicIndex((key, host.title, sources.body(host.parts)) for key, host in hosts.items())
    placed = set()
    for index in slides:
        slide, heading = structure.sections[index], Part(name, index)
        text = [Part(name, index, number) for number in structure.teaching(index)]
        if not text or index == structure.title_section or is_listing(text, sources):
            continue
        words = structure.heading_fingerprint(index) if structure.heads(index) else ""
        namesakes = by_heading.get(words, []) if words else []
        matches = namesakes
        if len(namesakes) != 1:
            matches = [hosts[key] for key, _ in topics.matches(slide.text)]
        if matches:
            last = matches[0].parts[-1]
            goes_on = last.source == name and structure.continues(index, last.section)
            matches[0].parts += [heading, *text] if structure.heads(index) and not goes_on else text
            placed.add(index)
    return frozenset(placed)
