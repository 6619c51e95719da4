"""Keeps what a plan's deletes took, so that an undo can put it back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from django.db import models

from teachers_aid.catalog.trees import tree_columns
from teachers_aid.models import AppliedPlan, DeletedRow
from teachers_aid.plan import to_json
from teachers_aid.validation import Row, Step


def store_deleted(entry: AppliedPlan, steps: Sequence[Step]) -> None:
    """Call it before anything is written: each row is kept as the plan found it."""
    DeletedRow.objects.bulk_create(
        DeletedRow(
            applied=entry,
            key=step.operation.key,
            entity=row.entity.name,
            row_id=row.id,
            is_unlinked=effect == "unlinked",
            values=row.entity.readable(row.instance),
            hidden=dict(_hidden(row)),
        )
        for step in steps
        if step.operation.action == "delete"
        for row, effect in {step.row: "deleted", **(step.casualties or {})}.items()
        if row.instance is not None
    )


def _hidden(row: Row) -> Iterator[tuple[str, Any]]:
    """The columns that no plan may name, such as the key and the owner."""
    assert row.instance
    entity = row.entity
    kept = {c: field for c, field in entity.columns.items() if c not in entity.fields}
    if tree_columns(entity.model):
        # Its key, its place and its revisions are its hook's to make anew.
        scoped = (entity.owner, entity.tenant)
        kept = {c: field for c, field in kept.items() if field in scoped or c in entity.draft}
    # A codec's text may be only a part of what the field holds.
    kept |= {column: codec.field for column, codec in entity.codecs.items()}
    for column, field in kept.items():
        if not field.generated:
            value = field.value_from_object(row.instance)
            is_plain = value is None or isinstance(field, models.JSONField)
            is_plain = is_plain or isinstance(value, int | float | list)
            yield column, to_json(value) if is_plain else field.value_to_string(row.instance)
