"""Reads through a host's default manager, which was written for its pages and not for us.

Only this module looks inside a query's `where` tree, which is private to Django. It fails closed:
a condition that it does not understand stays, and a manager that gives no rows is never bypassed.
"""

from __future__ import annotations

from typing import Any

from django.db import models
from django.db.models import QuerySet

from teachers_aid.catalog.entities import EntityCatalog
from teachers_aid.catalog.entity import Entity
from teachers_aid.errors import ScopeError


def filters_rows(entity: Entity) -> bool:
    return type(entity.model._default_manager).get_queryset is not models.Manager.get_queryset


def managed_rows(entity: Entity) -> QuerySet[Any]:
    """Raises ScopeError where the manager waits for a current tenant that nobody has set."""
    cause = None
    try:
        rows = entity.model._default_manager.all()
    except Exception as error:
        # Each site has its own exception for this.
        cause = error
    else:
        if not (rows.query.is_empty() or _lacks_tenant(rows, entity)):
            return rows
    outcome = f"raises {type(cause).__name__}" if cause else "gives no rows"
    raise ScopeError(
        f"The default manager of {entity.model._meta.label} needs a current tenant: here it "
        f"{outcome}. Set TEACHERS_AID['TENANT_CONTEXT'], or give the entity a 'queryset'."
    ) from cause


def with_drafts(rows: QuerySet[Any], catalog: EntityCatalog) -> QuerySet[Any]:
    """Less any condition that keeps drafts from learners. All others, such as a bin, still hold."""
    rows = rows.all()
    where = rows.query.where
    if where.connector == "AND" and not where.negated:
        hidden = catalog.hidden_values
        where.children = [each for each in where.children if not _hides_drafts(each, hidden)]
    return rows


def _lacks_tenant(rows: QuerySet[Any], entity: Entity) -> bool:
    return any(
        lookup == "isnull" and value and (field is entity.tenant or not field.null)
        for field, lookup, value in filter(None, map(_comparison, rows.query.where.children))
    )


def _hides_drafts(condition: Any, hidden: dict[Any, Any]) -> bool:
    excludes = getattr(condition, "negated", False) and len(condition.children) == 1
    field, lookup, value = (
        _comparison(condition.children[0] if excludes else condition) or [None] * 3
    )
    if field not in hidden:
        return False
    match lookup:
        case "exact" if not hasattr(value, "resolve_expression"):
            admits = hidden[field] == value
        case "in" if isinstance(value, list | tuple | set):
            admits = hidden[field] in value
        case "isnull":
            admits = (hidden[field] is None) == value
        case "lt" | "lte" | "gt" | "gte":
            # No date is before or after NULL.
            return hidden[field] is None and not excludes
        case _:
            return False
    return bool(admits == excludes)


def _comparison(condition: Any) -> tuple[Any, str, Any] | None:
    field = getattr(getattr(condition, "lhs", None), "target", None)
    return None if field is None else (field, condition.lookup_name, condition.rhs)
