"""Carries an outline's lessons over to a new version of one of its documents."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from teachers_aid.outline import titles
from teachers_aid.outline.boundaries import share_out
from teachers_aid.outline.building import make_outline, matter_lesson, new_lessons
from teachers_aid.outline.entries import OutlineLesson
from teachers_aid.outline.model import Outline
from teachers_aid.outline.parts import Part
from teachers_aid.outline.slides import join_slides
from teachers_aid.outline.splitting import MIN_LESSON_CHARS
from teachers_aid.outline.structure import Structure
from teachers_aid.outline.teachable import gets_questions


@dataclass(frozen=True)
class Versions:
    """Two outlines, the document in which they differ, and its sections old to new."""

    old: Outline
    new: Outline
    before: Structure
    after: Structure
    pairs: dict[int, int]

    @property
    def old_name(self) -> str:
        return self.before.document.name

    @property
    def new_name(self) -> str:
        return self.after.document.name

    def heading(self, part: Part) -> Part | None:
        """What an old heading is in the new version."""
        if part.source != self.old_name:
            return part
        if part.section not in self.pairs:
            return None
        return part._replace(source=self.new_name, section=self.pairs[part.section])

    def is_unchanged(self, index: int) -> bool:
        """Whether an old section has the very passages that it had."""
        sections = self.before.sections[index], self.after.sections[self.pairs[index]]
        was, now = ([(each.text, each.kind) for each in section.passages] for section in sections)
        return was == now


def carry_lessons(versions: Versions) -> tuple[dict[str, OutlineLesson], list[OutlineLesson]]:
    """The old lessons that still have text, by key, and the lessons for new sections."""
    shares = _shares(versions)
    freed = _take_teaching_from_matter(shares, versions)
    kept = {}
    for lesson in versions.old.all_lessons:
        parts = list(_carried_parts(lesson, shares, versions))
        had_text = any(not part.is_heading for part in lesson.parts)
        if any(not (part.is_heading and had_text) for part in parts):
            kept[lesson.key] = replace(lesson, parts=parts)
    added = _take_in_new_sections(list(kept.values()), freed, versions)
    added += _new_matter([*kept.values(), *added], versions)
    for key, lesson in kept.items():
        _update(lesson, versions.old.lesson(key), versions)
    return kept, added


def _shares(versions: Versions) -> dict[tuple[str, int], list[Part]]:
    """The new text of each old section, for each lesson that held some of it."""
    held: dict[int, list[tuple[Part, str]]] = defaultdict(list)
    for lesson in versions.old.all_lessons:
        for part in lesson.parts:
            if part.source == versions.old_name and not part.is_heading:
                held[part.section].append((part, lesson.key))
    shares: dict[tuple[str, int], list[Part]] = {}
    old, new = versions.old.sources, versions.new.sources
    for index in held.keys() & versions.pairs.keys():
        if versions.is_unchanged(index):
            # It stays shared out as it was, whatever would be taken from it today.
            for part, key in held[index]:
                moved = part._replace(source=versions.new_name, section=versions.pairs[index])
                shares.setdefault((key, index), []).append(moved)
            continue
        text = new.text_parts(Part(versions.new_name, versions.pairs[index]))
        for key, parts in share_out(held[index], old, text, new).items():
            shares[key, index] = parts
    return shares


def _take_teaching_from_matter(
    shares: dict[tuple[str, int], list[Part]], versions: Versions
) -> set[Part]:
    """A rule that is added beside the contents must not be left out along with them."""
    matter = {
        lesson.key
        for lesson in versions.old.left_out
        if lesson.reason
        and all(
            p.source == versions.old_name and versions.before.is_matter(p[1:3])
            for p in lesson.parts
        )
    }
    freed: set[Part] = set()
    for (key, _), parts in shares.items():
        if key in matter:
            teaching = [part for part in parts if not versions.after.is_matter(part[1:3])]
            freed.update(part._replace(span=None) for part in teaching)
            parts[:] = [part for part in parts if part not in teaching]
    return freed


def _new_matter(lessons: list[OutlineLesson], versions: Versions) -> Iterator[OutlineLesson]:
    name = versions.new_name
    held = {part[1:3] for lesson in lessons for part in lesson.parts if part.source == name}
    for piece in versions.after.matter:
        rest = piece._replace(places=tuple(place for place in piece.places if place not in held))
        if rest.has_text:
            yield matter_lesson(versions.new, name, rest)


def _carried_parts(
    lesson: OutlineLesson, shares: dict[tuple[str, int], list[Part]], versions: Versions
) -> Iterator[Part]:
    for part in lesson.parts:
        if part.source != versions.old_name:
            yield part
        elif not part.is_heading:
            yield from shares.pop((lesson.key, part.section), ())
        elif (heading := versions.heading(part)) and versions.new.sources.section(heading).heading:
            yield heading


def _take_in_new_sections(
    kept: list[OutlineLesson], freed: set[Part], versions: Versions
) -> list[OutlineLesson]:
    sources, name = versions.new.sources, versions.new_name
    with_text = {p.section for x in kept for p in x.parts if p.source == name and not p.is_heading}
    known = set(versions.pairs.values())
    if versions.after.document.kind == "slides":
        slides = [index for index in range(len(versions.after.sections)) if index not in known]
        joined = join_slides(name, slides, kept, sources)
        with_text, known = with_text | joined, known | joined
    holders = {p.section: lesson for lesson in kept for p in lesson.parts if p.source == name}

    settled = {new for old, new in versions.pairs.items() if versions.is_unchanged(old)}

    shown = {
        part.section
        for lesson in kept
        for part in lesson.parts
        if part.is_heading and part.source == name
    }
    # Slides that carried on the one before them, and now have a title of their own.
    retitled = {
        new
        for old, new in versions.pairs.items()
        if old and versions.before.continues(old, old - 1) and new not in shown
        if versions.before.sections[old].heading != versions.after.sections[new].heading
    }

    def is_new(part: Part) -> bool:
        if part in freed or (part.is_heading and part.section in retitled):
            return True
        if part.section in settled:
            return False
        if not part.is_heading:
            return part.section not in with_text
        gains_text = part.section not in holders and sources.text_parts(part)
        return part.section not in known or bool(gains_text)

    added = []
    for group in _fresh_groups(versions):
        parts = [part for part in group if is_new(part)]
        neighbours = [holders[part.section] for part in group if part.section in holders]
        host = next((lesson for lesson in neighbours if not lesson.left_out), None)
        text = [part for part in parts if not part.is_heading]
        if host and sources.size(text) < MIN_LESSON_CHARS:
            for part in parts:
                _insert_in_order(part._replace(in_title=False), host.parts)
        elif text:
            added += new_lessons(versions.new, parts)
    return added


def _fresh_groups(versions: Versions) -> list[list[Part]]:
    """The lessons that the new version would get on its own, with split sections whole."""
    groups: list[list[Part]] = []
    for lesson in make_outline([versions.after.document]).lessons:
        first = lesson.parts[0]
        if groups and groups[-1][-1].section == first.section:
            groups[-1] += lesson.parts
        else:
            groups.append(list(lesson.parts))
    return [[p for p, _ in groupby(part._replace(span=None) for part in g)] for g in groups]


def _insert_in_order(part: Part, parts: list[Part]) -> None:
    earlier = (
        position + 1
        for position, other in reversed(list(enumerate(parts)))
        if other.source == part.source and other.position <= part.position
    )
    first = next(position for position, other in enumerate(parts) if other.source == part.source)
    parts.insert(next(earlier, first), part)


def _update(lesson: OutlineLesson, former: OutlineLesson, versions: Versions) -> None:
    old, new = versions.old.sources, versions.new.sources
    was = [part.section for part in former.parts if part.source == versions.old_name]
    if not was and lesson.parts == former.parts:
        return
    # Its sections follow the source's order, unless the teacher merged them in another.
    if was == sorted(was):
        runs = [list(run) for _, run in groupby(lesson.parts, key=lambda part: part.heading)]
        own = [run for run in runs if run[0].source == versions.new_name]
        ordered = iter(sorted(own, key=lambda run: run[0].position))
        runs = [next(ordered) if run[0].source == versions.new_name else run for run in runs]
        lesson.parts = [part for run in runs for part in run]
    if gets_questions(former.parts, old) != (asks := gets_questions(lesson.parts, new)):
        lesson.gets_questions = asks
    words = titles.title_fingerprint(lesson.parts, new)
    if not lesson.fixed_title and words != titles.title_fingerprint(former.parts, old):
        title = titles.lesson_title(lesson.parts, new)
        lesson.title = titles.keeping_part_number(title, former.title)
