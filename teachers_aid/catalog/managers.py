"""What can be told about a host's default manager without running a query."""

from __future__ import annotations

from typing import Any

from django.db import models
from django.db.models import QuerySet

from teachers_aid.catalog.entity import Entity


def filters_rows(entity: Entity) -> bool:
    return type(entity.model._default_manager).get_queryset is not models.Manager.get_queryset


def managed_rows(entity: Entity) -> QuerySet[Any] | None:
    """None where the manager waits for a current tenant that nobody has set."""
    try:
        rows = entity.model._default_manager.all()
    except Exception:
        # Each site has its own exception for this.
        return None
    lacks_tenant = any(
        lookup == "isnull" and value and (field is entity.tenant or not field.null)
        for field, lookup, value in _conditions(rows)
    )
    return None if lacks_tenant or rows.query.is_empty() else rows


def hides_drafts(entity: Entity) -> bool:
    rows = managed_rows(entity)
    for field, lookup, value in () if rows is None else _conditions(rows):
        if field.attname in entity.draft and field is entity.columns[field.attname]:
            hidden = entity.draft[field.attname]
            if hidden is None and not (lookup == "isnull" and value):
                return True
            if lookup == "exact" and value != hidden:
                return True
    return False


def _conditions(rows: QuerySet[Any]) -> list[tuple[Any, str, Any]]:
    """The plain comparisons that every row must pass."""
    where: Any = rows.query.where
    return [
        (each.lhs.target, each.lookup_name, each.rhs)
        for each in where.children
        if hasattr(getattr(each, "lhs", None), "target")
    ]
