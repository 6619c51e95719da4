"""For the doors that we ship. Proposals and PlanApplier check no permission themselves."""

from __future__ import annotations

from collections.abc import Iterable

from teachers_aid.catalog import get_catalog
from teachers_aid.errors import ScopeError
from teachers_aid.plan import ChangeOperation
from teachers_aid.scope import Scope

_VERBS = {"create": "add", "delete": "delete", "deleted": "delete"}


def missing_permissions(scope: Scope, operations: Iterable[ChangeOperation]) -> list[str]:
    """The host models' own permissions that these checked operations need and the scope lacks."""
    entities = get_catalog().entities
    wanted: set[tuple[str, str]] = set()
    for operation in operations:
        wanted.add((operation.entity, operation.action))
        wanted.update((casualty.entity, casualty.effect) for casualty in operation.cascade)
    needed = {
        entities[name].permission(_VERBS.get(effect, "change"))
        for name, effect in wanted
        # A link's own row goes with the row that it belongs to.
        if name in entities
    }
    return sorted(permission for permission in needed if not scope.has_perm(permission))


def require_permissions(scope: Scope, operations: Iterable[ChangeOperation]) -> None:
    if missing := missing_permissions(scope, operations):
        raise ScopeError(f"This needs permissions that you do not have: {', '.join(missing)}.")
