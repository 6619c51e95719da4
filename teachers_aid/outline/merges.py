"""Joins two lessons or two modules, and records what it takes to part them again."""

from __future__ import annotations

from typing import Any

from teachers_aid.outline.entries import OutlineLesson, OutlineModule
from teachers_aid.outline.parts import Sources, dump_parts, joined, load_parts
from teachers_aid.outline.titles import UniqueTitles

# JSON-safe: the key of the target as "into", both items as they were, and the target's new parts.
Merge = dict[str, Any]


def merge_lessons(lesson: OutlineLesson, target: OutlineLesson, sources: Sources) -> Merge:
    merge = {"into": target.key, "item": lesson.to_dict(), "target": target.to_dict()}
    shared = {part.heading for part in lesson.parts} & {part.heading for part in target.parts}
    first = lesson.parts[0]
    added = [p._replace(in_title=p.in_title and p.heading in shared) for p in lesson.parts]
    if not first.is_heading and first.heading not in shared:
        added[:0] = [first.heading] if sources.section(first).heading else []
    parts = target.parts + added
    # The parts of a split section come together again, in the source's order.
    target.parts = joined(sources.in_order(parts) if shared else parts)
    target.gets_questions |= lesson.gets_questions
    target.is_minor &= lesson.is_minor
    target.objectives = tuple(dict.fromkeys(target.objectives + lesson.objectives))
    return merge | {"parts": dump_parts(target.parts)}


def merge_modules(module: OutlineModule, target: OutlineModule) -> Merge:
    merge = {"into": target.key, "item": module.to_dict(), "target": target.to_dict()}
    target.fixed_title |= not target.headings
    target.headings = target.headings + module.headings
    titles = UniqueTitles(lesson.title for lesson in target.lessons)
    for lesson in module.lessons:
        lesson.title = titles.claim(lesson.title, module.title)
    target.all_lessons += module.all_lessons
    return merge | {"parts": dump_parts(target.headings)}


def still_stands(merge: Merge, target: OutlineLesson | OutlineModule) -> bool:
    """Not once the target has been split, or has taken in something else."""
    parts = target.parts if isinstance(target, OutlineLesson) else target.headings
    return load_parts(merge["parts"]) == parts


def part_lessons(merge: Merge, target: OutlineLesson) -> OutlineLesson:
    former = OutlineLesson.from_dict(merge["target"])
    target.parts, target.gets_questions = former.parts, former.gets_questions
    target.is_minor = former.is_minor
    lesson = OutlineLesson.from_dict(merge["item"])
    brought = set(lesson.objectives) - set(former.objectives)
    target.objectives = tuple(each for each in target.objectives if each not in brought)
    return lesson


def part_modules(merge: Merge, target: OutlineModule) -> OutlineModule:
    """The lessons keep their later edits. One that is new goes with the lesson above it."""
    module, former = (OutlineModule.from_dict(merge[side]) for side in ("item", "target"))
    titles = {lesson.key: lesson.title for lesson in module.all_lessons}
    goes = dict.fromkeys(titles, True) | {lesson.key: False for lesson in former.all_lessons}
    lessons, target.all_lessons, module.all_lessons = target.all_lessons, [], []
    is_going = False
    for lesson in lessons:
        is_going = goes.get(lesson.key, is_going)
        (module if is_going else target).all_lessons.append(lesson)
    unique = UniqueTitles()
    for lesson in module.lessons:
        own = lesson.title if lesson.fixed_title else titles.get(lesson.key, lesson.title)
        lesson.title = unique.claim(own)
    target.headings = former.headings
    target.fixed_title = former.fixed_title or target.title != former.title
    return module
