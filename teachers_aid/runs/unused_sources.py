"""Finds the stored sources that nothing needs any more."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from datetime import datetime
from typing import Any

from django.db.models import Q, QuerySet

from teachers_aid.catalog import Entity, get_catalog
from teachers_aid.catalog.scoping import all_rows
from teachers_aid.course import root_entity
from teachers_aid.errors import Refusal, ScopeError
from teachers_aid.models import CourseSource, Proposal, ProposedOperation
from teachers_aid.proposals.review import OPEN_TO_REVIEW
from teachers_aid.scope import Scope


def of_deleted_courses(cutoff: datetime) -> Iterator[CourseSource]:
    """Every version, without its record. A course that is only hidden or archived keeps its own."""
    catalog, root = get_catalog(), course_entity()
    if root is None:
        return
    by_tenant: dict[str, list[CourseSource]] = defaultdict(list)
    for source in CourseSource.objects.select_related("applied").defer("record"):
        by_tenant[source.applied.tenant_key].append(source)
    for tenant_key, sources in by_tenant.items():
        needed = _may_come_back(root, tenant_key, cutoff)
        with inside_tenant(sources[0].applied.author_scope):
            rows = all_rows(root.model, catalog.database).values_list("pk", flat=True)
            needed |= set(map(str, rows))
        yield from (source for source in sources if source.course_key not in needed)


def course_entity() -> Entity | None:
    try:
        return root_entity(get_catalog())
    except Refusal:
        return None


def lately_undoable(cutoff: datetime) -> QuerySet[Proposal]:
    """Those that were applied since then, or whose undo is waiting."""
    return Proposal.objects.filter(
        Q(applied_at__gte=cutoff) | Q(undone_by__status__in=OPEN_TO_REVIEW)
    )


def _may_come_back(root: Entity, tenant_key: str, cutoff: datetime) -> set[str]:
    """The courses that a proposal has deleted lately, or whose undo is waiting."""
    deletes = ProposedOperation.objects.filter(
        proposal__in=lately_undoable(cutoff).filter(tenant_key=tenant_key),
        data__action="delete",
        data__entity=root.name,
    )
    return {str(data["id"]) for data in deletes.values_list("data", flat=True)}


def inside_tenant(author: dict[str, Any]) -> AbstractContextManager[Any]:
    """Outside it, a database with a schema or a policy for each tenant would show no course."""
    try:
        return Scope.from_dict({"kind": "system", "tenant": author["tenant"]}).tenant_context()
    except ScopeError:
        return nullcontext()  # The tenant is gone.
