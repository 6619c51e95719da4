"""Reads through a host's default manager, which was written for its pages and not for us."""

from __future__ import annotations

from typing import Any

from django.db import models
from django.db.models import QuerySet

from teachers_aid.catalog.entity import Entity, EntityCatalog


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
        for field, lookup, value in filter(None, map(_comparison, rows.query.where.children))
    )
    return None if lacks_tenant or rows.query.is_empty() else rows


def with_drafts(rows: QuerySet[Any], catalog: EntityCatalog) -> QuerySet[Any]:
    """Less any condition that keeps drafts from learners. All others, such as a bin, still hold."""
    rows = rows.all()
    where = rows.query.where
    if where.connector == "AND":
        hidden = catalog.hidden_values
        where.children = [each for each in where.children if not _hides_drafts(each, hidden)]
    return rows


def _hides_drafts(condition: Any, hidden: dict[Any, Any]) -> bool:
    excludes = getattr(condition, "negated", False) and len(condition.children) == 1
    field, lookup, value = (
        _comparison(condition.children[0] if excludes else condition) or [None] * 3
    )
    if field not in hidden:
        return False
    match lookup:
        case "exact":
            admits = hidden[field] == value
        case "in" if isinstance(value, list | tuple | set):
            admits = hidden[field] in value
        case "isnull":
            admits = (hidden[field] is None) == value
        case _:
            # No date is before or after NULL.
            return hidden[field] is None and not excludes
    return bool(admits == excludes)


def _comparison(condition: Any) -> tuple[Any, str, Any] | None:
    field = getattr(getattr(condition, "lhs", None), "target", None)
    return None if field is None else (field, condition.lookup_name, condition.rhs)
