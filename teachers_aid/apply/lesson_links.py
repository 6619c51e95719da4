"""Gives links between lessons their addresses, which exist only once the rows do."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, partial
from typing import Any

from django.urls import NoReverseMatch

from teachers_aid.agent.drafting.course import fingerprint
from teachers_aid.apply.writer import Writer
from teachers_aid.catalog.scoping import ScopedRows
from teachers_aid.course import CourseMapping
from teachers_aid.errors import Refusal
from teachers_aid.plan.source import SourceRecord
from teachers_aid.text.links import TO_LESSON, with_lesson_addresses
from teachers_aid.validation import Step


def link_lessons(
    ids: Mapping[Step, Any], record: SourceRecord | None, writer: Writer, scoped: ScopedRows
) -> None:
    """`record` is resolved, and learns of each change, lest it be taken for a person's edit."""
    address_of = cache(partial(_address, record, scoped))
    changed: dict[tuple[str, str], str] = {}
    for step, id in ids.items():
        for column, value in step.proposed.items():
            if not isinstance(value, str) or TO_LESSON not in value or step.row.deleted:
                continue
            if (linked := with_lesson_addresses(value, address_of)) != value:
                # What is written also has the addresses of its pictures.
                written = with_lesson_addresses(step.values[column], address_of)
                writer.amend(step, id, {column: written})
                changed[column, fingerprint(value)] = fingerprint(linked)
    for row in record.rows.values() if record and changed else ():
        row.written = {name: changed.get((name, was), was) for name, was in row.written.items()}


def _address(record: SourceRecord | None, scoped: ScopedRows, key: str) -> str:
    """Empty for a lesson that a reviewer dropped, and on a site that gives it no address."""
    layout = CourseMapping.of(scoped.catalog).lessons if record else None
    if record is None or layout is None:
        return ""
    for entity, name in ((layout.place, f"{key}:place"), (layout.content, key)):
        row = record.rows.get(name)
        if row and row.id is not None and hasattr(entity.model, "get_absolute_url"):
            try:
                instance: Any = scoped.get(entity, row.id)
                return str(instance.get_absolute_url() or "")
            except (Refusal, NoReverseMatch):
                continue
    return ""
