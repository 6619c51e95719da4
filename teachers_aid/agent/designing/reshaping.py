"""Makes the outline that a design describes. Only whole lessons move, so no passage is lost."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from teachers_aid.chat.tasks import Designed, DesignedLesson, DesignedModule
from teachers_aid.outline import Outline, OutlineLesson, OutlineModule
from teachers_aid.outline.entries import Design
from teachers_aid.outline.titles import UniqueTitles


def reshaped(plain: Outline, pieces: Sequence[Designed], brief: str) -> Outline:
    first = pieces[0]
    outline = Outline(first.title or plain.title, plain.sources)
    outline.summary = first.summary
    outline.design = Design(brief, first.test_word, first.exam_title)
    outline.keys_used = dict(plain.keys_used)
    modules = list(_joined(pieces))
    outline.all_modules = list(_modules(outline, plain, modules))
    designed = [lesson for module in modules for lesson in module.lessons]
    _place_the_rest(outline, plain, pieces)
    for lesson in designed:
        for key in lesson.topics[1:]:
            outline.merge(key, lesson.topics[0])
    for lesson in designed:
        _name(outline.lesson(lesson.topics[0]), lesson)
    _tell_apart(outline, plain)
    return outline


def _joined(pieces: Sequence[Designed]) -> Iterator[DesignedModule]:
    """A module that two pieces give one title is one."""
    modules: list[DesignedModule] = []
    for module in (module for piece in pieces for module in piece.modules):
        if modules and module.title and modules[-1].title == module.title:
            module = replace(module, lessons=modules.pop().lessons + module.lessons)
        modules.append(module)
    return iter(modules)


def _modules(
    outline: Outline, plain: Outline, designed: Sequence[DesignedModule]
) -> Iterator[OutlineModule]:
    """Each chapter's heading goes with most of its lessons: a later edition adds to it there."""
    held = [[key for lesson in module.lessons for key in lesson.topics] for module in designed]
    shares: dict[str, Counter[int]] = defaultdict(Counter)
    for place, keys in enumerate(held):
        for key in keys:
            shares[plain.module_of(key).key][place] += 1
    chapters: dict[int, list[OutlineModule]] = defaultdict(list)
    for chapter in (module for module in plain.all_modules if module.key in shares):
        chapters[shares[chapter.key].most_common(1)[0][0]].append(chapter)
    for place, (module, keys) in enumerate(zip(designed, held, strict=True)):
        own = chapters[place]
        yield OutlineModule(
            own[0].key if own else outline.new_key("m"),
            module.title or plain.module_of(keys[0]).title,
            [replace(plain.lesson(key)) for key in keys],
            [heading for chapter in own for heading in chapter.headings],
        )


def _place_the_rest(outline: Outline, plain: Outline, pieces: Sequence[Designed]) -> None:
    """What is left out or forgotten stays beside its neighbour, or in its own chapter."""
    reasons = {each.topic: each.reason for piece in pieces for each in piece.left_out}
    homes = {lesson.key: module for module in outline.all_modules for lesson in module.all_lessons}
    last_module: OutlineModule | None = None
    for chapter in plain.all_modules:
        home = next((homes[each.key] for each in chapter.all_lessons if each.key in homes), None)
        if home is None:
            home = replace(chapter, all_lessons=[])
            after = outline.all_modules.index(last_module) + 1 if last_module else 0
            outline.all_modules.insert(after, home)
        at = next(
            (n for n, x in enumerate(home.all_lessons) if plain.module_of(x.key) is chapter), 0
        )
        for lesson in chapter.all_lessons:
            if lesson.key in homes:
                home = homes[lesson.key]
                at = [each.key for each in home.all_lessons].index(lesson.key)
            elif reason := reasons.get(lesson.key):
                home.all_lessons.insert(at, replace(lesson, left_out=True, reason=reason))
            else:
                home.all_lessons.insert(at, replace(lesson))
            at += 1
        home.left_out = not home.lessons
        last_module = home


def _name(lesson: OutlineLesson, designed: DesignedLesson) -> None:
    lesson.title, lesson.objectives = designed.title or lesson.title, designed.objectives
    lesson.is_minor = designed.minor


def _tell_apart(outline: Outline, plain: Outline) -> None:
    """A title that is still the source's follows a later edition. Any other holds."""
    former = {each.key: each.title for each in plain.all_modules}
    former |= {each.key: each.title for each in plain.all_lessons}
    module_titles = UniqueTitles()
    for module in outline.modules:
        module.title = module_titles.claim(module.title)
        module.fixed_title = module.title != former.get(module.key)
        lesson_titles = UniqueTitles()
        for lesson in module.lessons:
            lesson.title = lesson_titles.claim(lesson.title)
            lesson.fixed_title = lesson.title != former[lesson.key]
