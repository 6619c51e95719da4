"""How a source's record knows the rows that it became, and whether people have edited them."""

from __future__ import annotations

import hashlib
from typing import Any

from django.urls import NoReverseMatch

from teachers_aid.catalog import Entity, ScopedRows
from teachers_aid.course.mapping import CourseMapping
from teachers_aid.course.question import Question
from teachers_aid.errors import Refusal
from teachers_aid.plan import SourceRecord, TrackedQuestion

# The keys of a record's rows, beside those of the outline's modules and lessons.
COURSE, FINAL, EXAM = "course", "final", "exam:test"


def place_key(lesson: str) -> str:
    """Where a lesson is two rows, of the one in the module."""
    return f"{lesson}:place"


def quiz_key(part: str) -> str:
    return f"{part}:test"


def owed_key(lesson: str) -> str:
    """On record while the lesson's rewrite has failed."""
    return f"{lesson}:owed"


def fingerprint(value: Any) -> str:
    return hashlib.sha256(" ".join(str(value).split()).encode()).hexdigest()[:16]


def question_fingerprints(question: Question) -> dict[str, str]:
    return {
        "question": fingerprint(ascii([question.prompt, sorted(question.options)])),
        "type": question.type,
        "explanation": fingerprint(question.explanation),
    }


def is_as_written(tracked: TrackedQuestion, stored: Question) -> bool:
    return question_fingerprints(stored) in (tracked.written, tracked.before)


def entities_by_key(record: SourceRecord, mapping: CourseMapping) -> dict[str, Entity | None]:
    """For the rows that are on record without their entity."""
    lessons = mapping.lessons
    found: dict[str, Entity | None] = {COURSE: mapping.root}
    for module in record.outline["modules"]:
        found[module["key"]] = mapping.module
        for lesson in module["all_lessons"] if lessons else ():
            assert lessons
            found[lesson["key"]], found[place_key(lesson["key"])] = lessons.content, lessons.place
    return found | {quiz_key(key): mapping.test for key in (*found, FINAL)}


def lesson_address(record: SourceRecord | None, scoped: ScopedRows, key: str) -> str:
    """Empty for a lesson that a reviewer dropped, and on a site that gives it no address."""
    layout = CourseMapping.of(scoped.catalog).lessons if record else None
    if record is None or layout is None:
        return ""
    for entity, name in ((layout.place, place_key(key)), (layout.content, key)):
        row = record.rows.get(name)
        if row and row.id is not None and hasattr(entity.model, "get_absolute_url"):
            try:
                instance: Any = scoped.get(entity, row.id)
                return str(instance.get_absolute_url() or "")
            except (Refusal, NoReverseMatch):
                continue
    return ""


def keys_by_address(record: SourceRecord | None, scoped: ScopedRows) -> dict[str, str]:
    """Of the lessons that have one."""
    modules = record.outline["modules"] if record else ()
    keys = (lesson["key"] for module in modules for lesson in module["all_lessons"])
    return {address: key for key in keys if (address := lesson_address(record, scoped, key))}
