"""Puts carried and new lessons into modules, and in order.

Three orders meet here: the old source's, the new source's and the teacher's. What the source
moved follows it, unless the teacher had placed it; everything else stays where it was.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from teachers_aid.outline import titles
from teachers_aid.outline.building import parent_heading, split_overgrown
from teachers_aid.outline.carrying import Versions
from teachers_aid.outline.entries import OutlineLesson, OutlineModule
from teachers_aid.outline.parts import Part, Position
from teachers_aid.outline.sequences import fewest_moved, woven
from teachers_aid.outline.splitting import MAX_GROWN_CHARS, MAX_LESSON_CHARS
from teachers_aid.outline.structure import Structure

Item = TypeVar("Item", OutlineLesson, OutlineModule)


class _Chapters:
    """Which heading's module each section of a document belongs to."""

    def __init__(self, structure: Structure, modules: Iterable[OutlineModule]) -> None:
        self.structure = structure
        name = structure.document.name
        self.modules = {h.section: m for m in modules for h in m.headings if h.source == name}
        self.volumes = {above for index in self.modules for above in structure.ancestors(index)}

    def of(self, index: int) -> int:
        for above in self.structure.ancestors(index):
            if index in self.modules or above in self.volumes:
                break
            if above != self.structure.title_section or above in self.modules:
                index = above
        return index


class Arrangement:
    def __init__(self, versions: Versions) -> None:
        self.versions = versions
        self.modules = [self._carried(module) for module in versions.old.all_modules]
        self.old_chapters = _Chapters(versions.before, versions.old.all_modules)
        self.chapters = _Chapters(versions.after, self.modules)
        self.has_chapters = bool(self.old_chapters.modules)

    def arrange(self, kept: Mapping[str, OutlineLesson], added: Sequence[OutlineLesson]) -> None:
        versions = self.versions
        homes = {
            lesson.key: module
            for former, module in zip(versions.old.all_modules, self.modules, strict=True)
            for lesson in former.all_lessons
        }
        was = _positions(versions.old.all_lessons, versions.old_name)
        now = _positions([*kept.values(), *added], versions.new_name)
        lessons = {**kept, **{lesson.key: lesson for lesson in added}}
        guide = [key for key in now if not lessons[key].fixed_place]
        neighbour = next((homes[key] for key in guide if key in kept), None)
        arrivals = set()
        for key in guide:
            home = homes.get(key)
            if home is None or self._changed_chapter(was.get(key), now[key]):
                homes[key] = self._module_for(now[key][0], home or neighbour)
                if homes[key] is not home:
                    arrivals.add(key)
                    lessons[key].left_out |= homes[key].left_out and key not in kept
            neighbour = homes[key]
        for key, lesson in lessons.items():
            homes[key].all_lessons.append(lesson)
        for module in self.modules:
            module.all_lessons = _ordered(module.all_lessons, was, now, arrivals)
            self._finish_lessons(module, arrivals)
        versions.new.all_modules = self._ordered_modules(was, now)

    def _carried(self, module: OutlineModule) -> OutlineModule:
        versions = self.versions
        headings = [new for old in module.headings if (new := versions.heading(old))]
        carried = replace(module, all_lessons=[], headings=headings)
        own = module.headings[0] if module.headings else None
        if own and own.source == versions.old_name and not module.fixed_title:
            index = versions.pairs.get(own.section)
            words = versions.before.heading_fingerprint(own.section)
            is_named = index is not None and versions.after.sections[index].heading
            if is_named and words and words != versions.after.heading_fingerprint(index or 0):
                carried.title = self._title(headings[0])
        return carried

    def _title(self, heading: Part) -> str:
        return titles.module_title(heading, self.versions.new.sources)

    def _changed_chapter(self, was: Position | None, now: Position) -> bool:
        if was is None:
            return False
        pairs = self.versions.pairs
        if pairs.get(was[0]) != now[0]:
            return False
        return pairs.get(self.old_chapters.of(was[0])) != self.chapters.of(now[0])

    def _module_for(self, section: int, neighbour: OutlineModule | None) -> OutlineModule:
        after, new = self.versions.after, self.versions.new
        chapter = self.chapters.of(section)
        if chapter in self.chapters.modules:
            return self.chapters.modules[chapter]
        holds_lessons = after.children[chapter] and chapter != after.title_section
        is_chapter = after.sections[chapter].heading and (self.has_chapters or holds_lessons)
        if neighbour and not is_chapter:
            return neighbour
        heading = Part(self.versions.new_name, chapter)
        title = self._title(heading) if is_chapter else titles.shorten(after.title)
        title = titles.UniqueTitles(module.title for module in self.modules).claim(title)
        module = OutlineModule(new.new_key("m"), title, headings=[heading] if is_chapter else [])
        self.modules.append(module)
        self.chapters.modules[chapter] = module
        return module

    def _finish_lessons(self, module: OutlineModule, arrivals: set[str]) -> None:
        """Split the lessons that outgrew their size, and tell new titles from the old."""
        old, new = self.versions.old, self.versions.new
        lessons, unsettled = [], []
        for lesson in module.all_lessons:
            lessons.append(lesson)
            if lesson.key in arrivals or lesson.title != old.lesson(lesson.key).title:
                unsettled.append(lesson)
            if lesson.key in arrivals or lesson.left_out:
                continue
            was, now = (
                old.sources.size(old.lesson(lesson.key).parts),
                new.sources.size(lesson.parts),
            )
            if was <= MAX_GROWN_CHARS < now or now - was > MAX_LESSON_CHARS:
                rest = split_overgrown(new, lesson)
                lessons += rest
                unsettled += rest
        keys = {lesson.key for lesson in unsettled}
        unique = titles.UniqueTitles(x.title for x in lessons if x.key not in keys)
        for lesson in unsettled:
            context = parent_heading(lesson, new.sources)
            lesson.title = unique.claim(lesson.title, "" if context in module.title else context)
        module.all_lessons = lessons

    def _ordered_modules(
        self, was: Mapping[str, Position], now: Mapping[str, Position]
    ) -> list[OutlineModule]:
        versions = self.versions
        known = {module.key for module in versions.old.all_modules}
        modules = [module for module in self.modules if module.all_lessons or module.headings]
        return _ordered(
            modules,
            _module_positions(versions.old.all_modules, was, versions.old_name),
            _module_positions(modules, now, versions.new_name),
            {module.key for module in modules} - known,
        )


def _positions(lessons: Iterable[OutlineLesson], name: str) -> dict[str, Position]:
    """Where the lessons that come from a document stand in it, in that order."""
    found = {}
    for lesson in lessons:
        named = [part.section for part in lesson.parts if part.in_title][-1:]
        text = (p for p in lesson.parts if not p.is_heading and [p.section] >= named)
        part = next(text, lesson.parts[0])
        if part.source == name:
            found[lesson.key] = part.position
    return dict(sorted(found.items(), key=lambda item: item[1]))


def _module_positions(
    modules: Iterable[OutlineModule], lessons: Mapping[str, Position], name: str
) -> dict[str, Position]:
    found: dict[str, list[Position]] = defaultdict(list)
    for module in modules:
        if module.headings and module.headings[0].source == name:
            found[module.key].append(module.headings[0].position)
        elif not module.headings:
            for lesson in module.all_lessons:
                if lesson.key in lessons and not lesson.fixed_place:
                    found[module.key].append(lessons[lesson.key])
    return {key: sorted(positions)[len(positions) // 2] for key, positions in found.items()}


def _ordered(
    items: Sequence[Item], was: Mapping[str, Position], now: Mapping[str, Position], new: set[str]
) -> list[Item]:
    by_key = {item.key: item for item in items}
    free = [item.key for item in items if item.key in now and not item.fixed_place]
    guide = sorted(free, key=now.__getitem__)
    stayed = sorted((key for key in free if key in was and key not in new), key=was.__getitem__)
    loose = fewest_moved(stayed, guide) | new.intersection(guide)
    return [by_key[key] for key in woven(list(by_key), loose, guide)]
