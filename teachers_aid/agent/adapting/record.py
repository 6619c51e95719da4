"""Carries a course's stored source over to what adapting made of it, for the next edition."""

from __future__ import annotations

import uuid
from collections.abc import Collection, Sequence

from teachers_aid.agent.adapting.proposing import Proposed
from teachers_aid.catalog import get_catalog
from teachers_aid.course import CourseMapping, Question
from teachers_aid.course.stored_course import StoredCourse
from teachers_aid.course.tracking import (
    COURSE,
    fingerprint,
    is_as_written,
    place_key,
    question_fingerprints,
)
from teachers_aid.plan import ChangeOperation, ChangePlan, SourceRecord, TrackedQuestion, TrackedRow
from teachers_aid.scope import Scope
from teachers_aid.validation import PlanChecker

_MAX_BRIEF_CHARS = 10_000


def edited_rows(record: SourceRecord, stored: StoredCourse, scope: Scope) -> set[tuple[str, str]]:
    """The entity and id of each drafted lesson and question that a person has changed since."""
    edited, lessons = set(), stored.mapping.lessons
    if lessons:
        content, body = lessons.content, lessons.body_column
        tracked = [row for row in record.rows.values() if row.entity == content.name]
        found = PlanChecker(scope).projection.find_many(content, [row.id for row in tracked])
        for row in (row for row in tracked if row.id in found):
            ours = (row.written.get(body), row.before.get(body))
            if fingerprint(found[row.id].value(body)) not in ours:
                edited.add((content.name, str(row.id)))
    questions = {str(question.id): question for question in stored.questions}
    for each in record.questions:
        if (question := questions.get(str(each.id))) and not is_as_written(each, question):
            edited.add(("question", str(each.id)))
    return edited


def carried(
    record: SourceRecord,
    mapping: CourseMapping,
    plan: ChangePlan,
    proposed: Sequence[Proposed],
    edited: Collection[tuple[str, str]],
    instruction: str,
    *,
    copy: bool,
) -> SourceRecord:
    """What a revision then writes follows the instruction too. What was `edited` stays so."""
    brief = f"{record.choices.get('brief', '')}\n{instruction}".strip()[-_MAX_BRIEF_CHARS:]
    new = record.model_copy(
        update={
            "series": uuid.uuid4().hex if copy else record.series,
            "version": 1 if copy else record.version + 1,
            "choices": record.choices | {"brief": brief, "lessons": "rewritten"},
            "changes": [],
            "rows": {key: row.model_copy(deep=True) for key, row in record.rows.items()},
            "questions": [question.model_copy(deep=True) for question in record.questions],
        }
    )
    made = {(each.lead.entity, str(each.value.id)): each for each in proposed}
    places = {op.part_of: op for op in plan.operations if _is_place(mapping, op)}
    for key, row in new.rows.items():
        # A lesson's place follows the lesson.
        is_place = (
            mapping.lessons
            and mapping.lessons.is_split
            and row.entity == mapping.lessons.place.name
        )
        if not is_place and (entity := get_catalog().entities.get(row.entity)):
            found = made.get((entity.name, str(row.id)))
            is_edited = (entity.name, str(row.id)) in edited
            _follow(row, found.lead if found else None, copy)
            if is_edited:
                body = entity.roles["body"]
                row.written[body] = record.rows[key].written.get(body, "")
            if mapping.lessons and (place := new.rows.get(place_key(key))):
                _follow(place, places.get(found.lead.key) if found else None, copy)
    for tracked in new.questions if mapping.questions else ():
        assert mapping.questions
        found = made.get((mapping.questions.question.name, str(tracked.id)))
        is_edited = ("question", str(tracked.id)) in edited
        _follow(tracked, found.lead if found else None, copy)
        tracked.replaces = None if copy else tracked.replaces
        if found and isinstance(question := found.value, Question):
            tracked.prompt, tracked.correct = question.prompt, question.correct
            if not is_edited:
                # The old words stay ours too, as a reviewer may drop the new ones.
                tracked.before = {} if copy else tracked.written
                tracked.written = question_fingerprints(mapping.questions.as_stored(question))
    new.course = new.rows[COURSE].id
    return new


def _is_place(mapping: CourseMapping, operation: ChangeOperation) -> bool:
    return bool(mapping.lessons and operation.entity == mapping.lessons.place.name)


def _follow(row: TrackedRow, operation: ChangeOperation | None, copy: bool) -> None:
    if operation is None:
        row.id = None if copy else row.id
        return
    row.id = f"${operation.ref}" if operation.action == "create" else row.id
    if not (copy or isinstance(row, TrackedQuestion)):
        row.before = dict(row.written)
    for column in row.written.keys() & operation.attributes.keys():
        row.written[column] = fingerprint(operation.attributes[column])
