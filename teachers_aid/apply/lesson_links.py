"""Gives links between lessons their addresses, which exist only once the rows do."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, partial
from typing import Any

from teachers_aid.apply.writer import Writer
from teachers_aid.catalog.scoping import ScopedRows
from teachers_aid.course.tracking import fingerprint, lesson_address
from teachers_aid.plan.source import SourceRecord
from teachers_aid.text.links import TO_LESSON, with_lesson_addresses
from teachers_aid.validation import Step


def link_lessons(
    ids: Mapping[Step, Any], record: SourceRecord | None, writer: Writer, scoped: ScopedRows
) -> None:
    """`record` is resolved, and learns of each change, lest it be taken for a person's edit."""
    address_of = cache(partial(lesson_address, record, scoped))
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
