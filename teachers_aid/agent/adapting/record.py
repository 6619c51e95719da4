"""Carries a course's stored source over to what adapting made of it, for the next edition."""

from __future__ import annotations

import uuid
from collections.abc import Sequence

from teachers_aid.agent.adapting.proposing import Proposed
from teachers_aid.agent.drafting.course import COURSE, fingerprint, question_fingerprints
from teachers_aid.catalog import Entity, get_catalog
from teachers_aid.course import CourseMapping, Question
from teachers_aid.plan import ChangeOperation, ChangePlan, SourceRecord, TrackedRow

_MAX_BRIEF_CHARS = 10_000


def carried(
    record: SourceRecord,
    mapping: CourseMapping,
    plan: ChangePlan,
    proposed: Sequence[Proposed],
    instruction: str,
    *,
    copy: bool,
) -> SourceRecord:
    """What a revision then writes follows the instruction too."""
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
            _follow(row, entity, found.lead if found else None, copy)
            if mapping.lessons and (place := new.rows.get(f"{key}:place")):
                _follow(
                    place,
                    mapping.lessons.place,
                    places.get(found.lead.key) if found else None,
                    copy,
                )
    for tracked in new.questions if mapping.questions else ():
        assert mapping.questions
        found = made.get((mapping.questions.question.name, str(tracked.id)))
        _follow(tracked, mapping.questions.question, found.lead if found else None, copy)
        tracked.replaces = None if copy else tracked.replaces
        if found and isinstance(question := found.value, Question):
            tracked.prompt, tracked.correct = question.prompt, question.correct
            tracked.written = question_fingerprints(mapping.questions.as_stored(question))
    new.course = new.rows[COURSE].id
    return new


def _is_place(mapping: CourseMapping, operation: ChangeOperation) -> bool:
    return bool(mapping.lessons and operation.entity == mapping.lessons.place.name)


def _follow(row: TrackedRow, entity: Entity, operation: ChangeOperation | None, copy: bool) -> None:
    if operation is None:
        row.id = None if copy else row.id
        return
    row.id = f"${operation.ref}" if operation.action == "create" else row.id
    for column in row.written.keys() & operation.attributes.keys():
        row.written[column] = fingerprint(operation.attributes[column])
