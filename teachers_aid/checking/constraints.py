"""Asks a model's other constraints about one row, so that a proposal hears what apply would."""

from __future__ import annotations

import copy
import uuid
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models

from teachers_aid.checking.projection import Row
from teachers_aid.errors import Clash, Refusal


def require_constraints(row: Row, database: str, *, table_changed: bool) -> None:
    """`table_changed`: the plan alters stored rows, so comparing with them would mislead."""
    entity = row.entity
    table: Any = entity.model._meta.concrete_model
    constraints = [
        (model, constraint)
        for model in (table, *table._meta.get_parent_list())
        for constraint in model._meta.constraints
        if isinstance(constraint, models.CheckConstraint)
        or not (table_changed or constraint in model._meta.total_unique_constraints)
    ]
    if not constraints:
        return
    instance = copy.copy(row.instance) if row.instance else entity.model()
    unsettled = set() if row.instance else (entity.supplied - set(row.changes)) | {*entity.slugs}
    for column, value in row.changes.items():
        if column in entity.columns:
            field = entity.columns[column]
            setattr(instance, column, _key(field, value) if isinstance(value, Row) else value)
    exclude = {entity.columns[column].name for column in unsettled}
    for model, constraint in constraints:
        try:
            constraint.validate(model, instance, exclude=exclude, using=database)
        except ValidationError as error:
            if isinstance(constraint, models.UniqueConstraint):
                names = " and ".join(_compared(constraint))
                raise Clash(f"another {entity.word} has the same {names}. Change it.") from None
            raise Refusal(" ".join(error.messages)) from None


def _compared(constraint: Any) -> list[str]:
    parts = models.Func(*constraint.expressions).flatten()
    return [
        *constraint.fields,
        *(vars(part)["name"] for part in parts if isinstance(part, models.F)),
    ]


def _key(field: Any, row: Row) -> Any:
    if row.instance is not None:
        return getattr(row.instance, field.target_field.attname)
    # A key that no stored row has, and that is the same each time for one new row.
    stand_in = uuid.uuid5(uuid.NAMESPACE_OID, str(row.ref))
    number = -(stand_in.int % 30_000) - 1
    return number if row.entity.parse_id(str(stand_in)) is None else stand_in
