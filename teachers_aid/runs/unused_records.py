"""Finds what we keep of a host's deleted rows, once no undo can bring those back."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.apps import apps
from django.db.models import QuerySet

from teachers_aid.catalog import get_catalog, in_batches
from teachers_aid.catalog.scoping import all_rows
from teachers_aid.models import AppliedPlan, DeletedRow, Proposal, StoredCitation
from teachers_aid.models.applied import table_label
from teachers_aid.runs.unused_sources import course_entity, inside_tenant, lately_undoable

_IDS_PER_QUERY = 500
# The label of a row's table, and its id.
_At = tuple[str, str]


@dataclass
class _Delete:
    ledger: int
    entity: str
    # What held the row that it named.
    needs: set[_At]
    rows: set[_At] = field(default_factory=set)
    pks: list[int] = field(default_factory=list)


def of_deleted_rows(cutoff: datetime) -> Iterator[QuerySet[Any]]:
    """Their values and their citations. A delete that can still be undone keeps both."""
    ledger = AppliedPlan.objects.order_by()
    for tenant_key in list(ledger.values_list("tenant_key", flat=True).distinct()):
        entries = ledger.filter(tenant_key=tenant_key)
        citations = StoredCitation.objects.filter(applied__in=entries)
        cited = list(citations.values_list("pk", "model", "row_id"))
        with inside_tenant(entries.latest("pk").author_scope):
            # Asked first, so that a delete which is applied meanwhile is among those below.
            gone = _missing((model, id) for _, model, id in cited)
            deletes = _deletes(entries)
            lost = _missing(at for delete in deletes for at in delete.needs)
        kept = _undoable(deletes, lost, entries, tenant_key, cutoff)
        gone -= {at for delete in kept for at in delete.rows}
        spent = {pk for each in deletes for pk in each.pks} - {pk for k in kept for pk in k.pks}
        yield from _by_id(DeletedRow, sorted(spent))
        yield from _by_id(StoredCitation, [pk for pk, model, id in cited if (model, id) in gone])


def _deletes(entries: QuerySet[AppliedPlan]) -> list[_Delete]:
    entities = get_catalog().entities
    found: dict[tuple[int, str], _Delete] = {}
    for row in DeletedRow.objects.filter(applied__in=entries).defer("hidden").iterator():
        entity, key = entities.get(row.entity), (row.applied_id, row.key)
        if key not in found:
            parents = entity.parents.items() if entity else ()
            held = ((outer.model, row.values.get(column)) for column, outer in parents)
            needs = {(table_label(model), str(id)) for model, id in held if id is not None}
            found[key] = _Delete(row.applied_id, row.entity, needs)
        found[key].pks.append(row.pk)
        if entity and not row.is_unlinked:
            found[key].rows.add((table_label(entity.model), str(row.row_id)))
    return list(found.values())


def _undoable(
    deletes: list[_Delete],
    lost: set[_At],
    entries: QuerySet[AppliedPlan],
    tenant_key: str,
    cutoff: datetime,
) -> list[_Delete]:
    def entries_of(proposals: QuerySet[Proposal]) -> set[int]:
        own = proposals.filter(tenant_key=tenant_key).values("plan_id")
        return set(entries.filter(plan_id__in=own).values_list("pk", flat=True))

    recent, root = entries_of(lately_undoable(cutoff)), course_entity()
    # A deleted course has its time, as its source has. An undo is never applied twice.
    over = {each.ledger for each in deletes if root and each.entity == root.name}
    over |= entries_of(Proposal.objects.filter(undone_by__status=Proposal.Status.APPLIED))
    kept = [each for each in deletes if each.ledger in recent or each.ledger not in over]
    while True:
        for_good = lost - {at for each in kept for at in each.rows}
        left = [each for each in kept if each.ledger in recent or for_good.isdisjoint(each.needs)]
        if len(left) == len(kept):
            return kept
        kept = left


def _missing(rows: Iterable[_At]) -> set[_At]:
    """Those that the host's tables no longer have. One that is only hidden is still there."""
    catalog, wanted = get_catalog(), defaultdict(set)
    for label, id in rows:
        wanted[label].add(id)
    missing = set()
    for label in wanted.keys() & {table_label(entity.model) for entity in catalog}:
        ids = all_rows(apps.get_model(label), catalog.database).values_list("pk", flat=True)
        there = set(map(str, in_batches(ids, "pk", wanted[label])))
        missing |= {(label, id) for id in wanted[label] - there}
    return missing


def _by_id(model: Any, pks: list[int]) -> Iterator[QuerySet[Any]]:
    for start in range(0, len(pks), _IDS_PER_QUERY):
        yield model.objects.filter(pk__in=pks[start : start + _IDS_PER_QUERY])
