"""Titles for lessons and modules, in the document's own words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from teachers_aid.outline.parts import Part, Sources
from teachers_aid.outline.structure import Structure
from teachers_aid.outline.text import cuttable_spans, fingerprint, unlabelled
from teachers_aid.reading.characters import without_shift_tags
from teachers_aid.reading.document import Passage
from teachers_aid.text.markdown import plain

MAX_TITLE_CHARS = 100
_LABELLED_CHARS = 80
_PART_SUFFIX = re.compile(r" \((part )?\d{1,3}\)$")


def shorten(text: str, limit: int = MAX_TITLE_CHARS) -> str:
    if len(text) <= limit:
        return text
    words = text[:limit].rpartition(" ")[0]
    return (words if len(words) > limit // 2 else text[: limit - 1]).rstrip(" ,;:") + "…"


def lesson_title(parts: Sequence[Part], sources: Sources) -> str:
    headings, separator = _naming_headings(parts, sources)
    if headings:
        names = (sources.structures[part.source].name(part.section) for part in headings)
        return listed(_without_echo(list(dict.fromkeys(names))), separator)
    structure = sources.structures[parts[0].source]
    is_slide = structure.is_deck and not structure.is_named(parts[0].section)
    divider = structure.parents[parts[0].section]
    if is_slide and divider is not None and divider != structure.title_section:
        return shorten(structure.name(divider))
    if is_slide or not structure.has_headings:
        return _opening_words(parts, sources)
    top = structure.title_section
    if top is None or structure.children[top]:
        return introduction(structure)
    return shorten(structure.sections[top].heading)


def matter_title(parts: Sequence[Part], sources: Sources) -> str:
    first = parts[0]
    if first.is_heading:
        return shorten(sources.structures[first.source].name(first.section))
    return _opening_words(parts, sources, may_be_label=True)


def introduction(structure: Structure) -> str:
    return "Introduction" if structure.is_english else shorten(structure.title)


def _without_echo(names: list[str]) -> list[str]:
    """Names that differ only in their last word are known by the others."""
    openings = {name.rpartition(" ")[0] for name in names}
    is_echo = len(names) > 1 and len(openings) == 1 and len(names[0].split()) > 3
    is_long = sum(map(len, names)) > MAX_TITLE_CHARS - 3 * len(names)
    return [*openings] if is_echo and is_long and not names[0][-1].isdigit() else names


def listed(names: list[str], separator: str = " · ") -> str:
    """As many whole names as a title has room for."""
    count = len(names)
    while count > 1 and len(separator.join(names[:count])) > MAX_TITLE_CHARS - 2:
        count = min(count - 1, MAX_TITLE_CHARS)
    return shorten(separator.join(names[:count]) + (" …" if count < len(names) else ""))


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


def module_title(heading: Part, sources: Sources) -> str:
    structure = sources.structures[heading.source]
    if structure.is_title(heading.section):
        return introduction(structure) if len(sources.documents) == 1 else shorten(structure.title)
    if not structure.heads(heading.section):
        return introduction(structure)
    return shorten(structure.name(heading.section))


def with_part_number(title: str, number: int, structure: Structure) -> str:
    suffix = f" (part {number})" if structure.is_english else f" ({number})"
    return _with_suffix(_PART_SUFFIX.sub("", title), suffix)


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
            word = suffix[1] or "" if (suffix := _PART_SUFFIX.search(title)) else ""
            candidate = _with_suffix(_PART_SUFFIX.sub("", title), f" ({word}{count})")
        self._taken.add(candidate.casefold())
        return candidate


def _with_suffix(title: str, suffix: str) -> str:
    # A few characters over the limit cost less than a heading's last words.
    return shorten(title, MAX_TITLE_CHARS + 12 - len(suffix)) + suffix


def _naming_headings(parts: Sequence[Part], sources: Sources) -> tuple[list[Part], str]:
    named = [p for at, p in enumerate(parts) if (p.is_heading or not at) and _is_named(p, sources)]
    if titles := [part for part in named if part.in_title]:
        return titles, ": "
    first = parts[0]
    structure = sources.structures[first.source]
    is_opening = structure.is_title(first.section)
    if not (first.is_heading or is_opening) and named[:1] == [first]:
        return [first.heading], ""
    headings = [part for part in named if part.is_heading and part.source == first.source]
    inside = {part.section for part in headings}
    tops = [part for part in headings if structure.parents[part.section] not in inside]
    own = [part for part in tops if not _is_label(part, sources)]
    is_courses = own[1:] and sources.section(own[0]).heading == structure.stated_title
    return own[1:] if is_courses else own, " · "


def _is_label(heading: Part, sources: Sources) -> bool:
    """As "Instructor:" is, over a name."""
    section = sources.section(heading)
    is_leaf = not sources.structures[heading.source].children[heading.section]
    return section.heading.endswith(":") and is_leaf and len(section.body) < _LABELLED_CHARS


def _is_named(part: Part, sources: Sources) -> bool:
    structure = sources.structures[part.source]
    return structure.is_named(part.section) if part.is_heading else structure.heads(part.section)


def _opening_words(parts: Sequence[Part], sources: Sources, may_be_label: bool = False) -> str:
    for part in (part for part in parts if not part.is_heading):
        passage = sources.passage(part)
        words = plain(without_shift_tags(unlabelled(passage)[:500])).replace("|", " ").strip()
        is_label = (
            words.endswith(":")
            and len(words.split()) < 3
            and not (may_be_label and len(parts) == 1)
        )
        is_text = passage.kind not in ("picture", "code") and not (is_label or "://" in words)
        if is_text and any(character.isalpha() for character in words):
            _, end = cuttable_spans(Passage(words, passage.location))[0]
            return shorten(" ".join(words[:end].split()).rstrip(".:。-"), 60)
    return shorten(sources.structures[parts[0].source].title)
