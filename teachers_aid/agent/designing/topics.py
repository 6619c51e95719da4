"""An outline as the designer sees it: headings and opening words, in pieces of a bounded size."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from math import ceil

from teachers_aid.chat.tasks import DesignCourse, Topic
from teachers_aid.course.columns import shorten
from teachers_aid.outline import Outline, OutlineLesson
from teachers_aid.text.markdown import plain

# The design of so many fits a reply of 4,000 tokens.
TOPICS_PER_PIECE = 40
_OPENING_CHARS = 200
_LEAST_OPENING_CHARS = 40
_MAX_HEADINGS = 12
_HEADING_CHARS = 60
_MAX_LATER_MODULES = 100


def design_tasks(outline: Outline, brief: str) -> list[DesignCourse]:
    pieces = list(_pieces(outline))
    later = dict.fromkeys(topic.module for piece in pieces[1:] for topic in piece)
    named = tuple(later)[:: ceil(len(later) / _MAX_LATER_MODULES) or 1]
    return [
        DesignCourse(outline.title, piece, brief, number, len(pieces), named if number == 1 else ())
        for number, piece in enumerate(pieces, 1)
    ]


def _pieces(outline: Outline) -> Iterator[tuple[Topic, ...]]:
    """A module is cut only where it alone is too long."""
    cuts = Counter(lesson.parts[-1].heading for lesson in outline.lessons)
    piece: list[Topic] = []
    for module in outline.modules:
        topics = [
            _topic(outline, lesson, module.title, cuts[lesson.parts[-1].heading])
            for lesson in module.lessons
        ]
        size = ceil(len(topics) / ceil(len(topics) / TOPICS_PER_PIECE))
        for run in (topics[start : start + size] for start in range(0, len(topics), size)):
            if len(piece) + len(run) > TOPICS_PER_PIECE:
                yield tuple(piece)
                piece = []
            piece += run
    if piece:
        yield tuple(piece)


def _topic(outline: Outline, lesson: OutlineLesson, module: str, cuts: int) -> Topic:
    """The `cuts` of one long section share the room for opening words."""
    sources, room = outline.sources, max(_OPENING_CHARS // cuts, _LEAST_OPENING_CHARS)
    inner = (part for part in lesson.parts if part.is_heading and not part.in_title)
    named = (sources.structures[part.source].name(part.section) for part in inner)
    headings = [shorten(h, _HEADING_CHARS) for h in dict.fromkeys(named) if h not in lesson.title]
    opening = ""
    for _, passage in outline.passages(lesson):
        if len(opening) >= room:
            break
        opening = " ".join(f"{opening} {plain(passage.text[: 5 * room])}".split())
    size = sources.size(lesson.parts)
    return Topic(
        lesson.key,
        lesson.title,
        module,
        tuple(headings[:_MAX_HEADINGS]),
        shorten(opening, room),
        size,
    )
