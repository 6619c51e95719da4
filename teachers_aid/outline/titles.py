"""Titles for lessons and modules, in the document's own words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from teachers_aid.outline.parts import Part, Sources
from teachers_aid.outline.text import cuttable_spans, fingerprint, unlabelled
from teachers_aid.reading.characters import without_shift_tags
from teachers_aid.reading.document import Passage
from teachers_aid.text.markdown import plain

MAX_TITLE_CHARS = 100
_PART_SUFFIX = re.compile(r" \(part \d+\)$")


def shorten(text: str, limit: int = MAX_TITLE_CHARS) -> str:
    if len(text) <= limit:
        return text
    words = text[:limit].rpartition(" ")[0]
    return (words if len(words) > limit // 2 else text[: limit - 1]).rstrip(" ,;:") + "…"


def lesson_title(parts: Sequence[Part], sources: Sources) -> str:
    headings, separator = _naming_headings(parts, sources)
    if headings:
        return shorten(separator.join(sources.section(part).heading for part in headings))
    structure = sources.structures[parts[0].source]
    is_slide = structure.document.kind == "slides" and not structure.is_named(parts[0].section)
    if is_slide or not structure.has_headings:
        return _opening_words(parts, sources)
    top = structure.title_section
    if top is None or structure.children[top]:
        return "Introduction"
    return shorten(structure.sections[top].heading)


def with_title_marked(parts: Sequence[Part], sources: Sources) -> list[Part]:
    """The parts, with a heading that is the lesson's whole title kept out of its body."""
    headings, _ = _naming_headings(parts, sources)
    if len(headings) != 1 or len(sources.section(headings[0]).heading) > MAX_TITLE_CHARS:
        return list(parts)
    return [part._replace(in_title=True) if part == headings[0] else part for part in parts]


def title_fingerprint(parts: Sequence[Part], sources: Sources) -> list[str]:
    """Changes when the words that a lesson is named after do, but not with their numbers."""
    headings, _ = _naming_headings(parts, sources)
    return [
        sources.structures[part.source].heading_fingerprint(part.section) for part in headings
    ] or [fingerprint(_opening_words(parts, sources))]


def module_title(heading: Part, sources: Sources, course_title: str) -> str:
    """A module is named after its heading, and after the volume or the file that holds it."""
    structure = sources.structures[heading.source]
    path = [heading.section, *structure.ancestors(heading.section)]
    if path[-1] == structure.title_section:
        is_course = shorten(structure.sections[path[-1]].heading) == course_title
        path = path[:-1] if is_course else path
    words = [structure.sections[index].heading for index in reversed(path)]
    while len(words) > 1 and len(": ".join(words)) > MAX_TITLE_CHARS:
        del words[0]
    return shorten(": ".join(words)) or "Introduction"


def with_part_number(title: str, number: int) -> str:
    return _with_suffix(_PART_SUFFIX.sub("", title), f" (part {number})")


def keeping_part_number(title: str, former: str) -> str:
    suffix = _PART_SUFFIX.search(former)
    return _with_suffix(title, suffix[0]) if suffix else title


class UniqueTitles:
    """Hands out titles that differ from each other, and from those already taken."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {title.casefold() for title in taken}
        self._counts: dict[str, int] = {}

    def claim(self, title: str, context: str = "") -> str:
        candidate = title
        if candidate.casefold() in self._taken and context and context != title:
            candidate = _with_suffix(title, f" ({shorten(context, 40)})")
        while candidate.casefold() in self._taken:
            count = self._counts[title] = self._counts.get(title, 1) + 1
            is_part = _PART_SUFFIX.search(title)
            candidate = (
                with_part_number(title, count) if is_part else _with_suffix(title, f" ({count})")
            )
        self._taken.add(candidate.casefold())
        return candidate


def _with_suffix(title: str, suffix: str) -> str:
    # A few characters over the limit cost less than a heading's last words.
    return shorten(title, MAX_TITLE_CHARS + 12 - len(suffix)) + suffix


def _naming_headings(parts: Sequence[Part], sources: Sources) -> tuple[list[Part], str]:
    named = [part for part in parts if sources.structures[part.source].is_named(part.section)]
    if titles := [part for part in named if part.in_title]:
        return titles, ": "
    first = parts[0]
    structure = sources.structures[first.source]
    is_opening = first.section == structure.title_section
    if not (first.is_heading or is_opening) and named[:1] == [first]:
        return [first.heading], ""
    headings = [part for part in named if part.is_heading and part.source == first.source]
    inside = {part.section for part in headings}
    return [part for part in headings if structure.parents[part.section] not in inside], " · "


def _opening_words(parts: Sequence[Part], sources: Sources) -> str:
    for part in (part for part in parts if not part.is_heading):
        passage = sources.passage(part)
        words = plain(without_shift_tags(unlabelled(passage)[:500])).replace("|", " ")
        if any(character.isalpha() for character in words) and passage.kind != "picture":
            _, end = cuttable_spans(Passage(words, passage.location))[0]
            return shorten(" ".join(words[:end].split()).rstrip(".:。"), 60)
    return shorten(sources.structures[parts[0].source].title)
