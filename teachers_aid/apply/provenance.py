"""Keeps where the written rows came from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Max, Q

from teachers_aid.catalog import ScopedRows, in_batches
from teachers_aid.course import root_entity
from teachers_aid.errors import PlanError, Refusal
from teachers_aid.models import AppliedPlan, CourseSource, StoredCitation
from teachers_aid.models.applied import CitationQuerySet, table_label
from teachers_aid.plan import Citation, FoundBasis, SourceRecord
from teachers_aid.storable import storable
from teachers_aid.validation import Row, Step

SUPERSEDED = "The course has been updated since this was proposed. Update it again."


def store_citations(entry: AppliedPlan, ids: Mapping[Step, Any]) -> None:
    """An update that cites anything replaces the row's citations, and a delete ends them."""
    outdated: dict[Any, list[Any]] = defaultdict(list)
    cited: dict[Row, list[StoredCitation]] = {}
    for step, id in ids.items():
        operation, model = step.operation, step.row.entity.model
        if operation.action == "delete" or (operation.action == "update" and _is_rebased(step)):
            outdated[model].append(id)
            cited.pop(step.row, None)
        for row, effect in (step.casualties or {}).items():
            if effect == "deleted":
                outdated[row.entity.model].append(row.pk)
        if operation.citations and operation.action in ("create", "update"):
            cited[step.row] = [
                _stored(entry, model, id, citation) for citation in operation.citations
            ]
    for model, pks in outdated.items():
        _citations_beside(entry).for_rows(model, pks).update(replaced_by=entry)
    StoredCitation.objects.bulk_create(each for row in cited.values() for each in row)


def store_bases(entry: AppliedPlan, bases: Sequence[FoundBasis], scoped: ScopedRows) -> None:
    """Of the rows in scope whose basis the plan's operations have left alone."""
    if not bases:
        return
    rebased = StoredCitation.objects.filter(Q(applied=entry) | Q(replaced_by=entry))
    cited = set(rebased.values_list("model", "row_id"))
    for entity in scoped.catalog:
        found = {
            pk: basis
            for basis in bases
            if basis.entity == entity.name and (pk := entity.parse_id(basis.id)) is not None
            if (table_label(entity.model), str(pk)) not in cited
        }
        if pks := list(
            in_batches(scoped.in_scope(entity).values_list("pk", flat=True), "pk", found)
        ):
            _citations_beside(entry).for_rows(entity.model, pks).update(replaced_by=entry)
            StoredCitation.objects.bulk_create(
                _stored(entry, entity.model, pk, each) for pk in pks for each in found[pk].citations
            )


def _citations_beside(entry: AppliedPlan) -> CitationQuerySet:
    return StoredCitation.objects.of_tenant(entry.tenant_key)


def _is_rebased(step: Step) -> bool:
    """A revision that a reviewer has edited cites nothing, and still ends the old basis."""
    operation = step.operation
    return bool(operation.citations) or operation.outdated is not None


def _stored(entry: AppliedPlan, model: Any, id: Any, citation: Citation) -> StoredCitation:
    return StoredCitation(
        applied=entry,
        model=table_label(model),
        row_id=str(id),
        source=storable(citation.source),
        location=storable(citation.location),
        quote=storable(citation.quote),
        passage=citation.passage and storable(citation.passage),
    )


def restore_citations(entry: AppliedPlan, undone: Any, ids: Mapping[Step, Any]) -> None:
    """The rows of an undo rest again on what they did before the plan whose ledger row this is."""
    touched = {(table_label(step.row.entity.model), str(id)) for step, id in ids.items()}
    gone = {
        (table_label(row.entity.model), str(row.pk))
        for step in ids
        for row in (step.row, *(step.casualties or ()))
        if row.deleted
    }
    citations = _citations_beside(entry).order_by("pk")
    earlier = [c for c in citations.filter(replaced_by=undone) if (c.model, c.row_id) in touched]
    cited = {
        (table_label(step.row.entity.model), str(id))
        for step, id in ids.items()
        if step.operation.citations
    }
    made = citations.filter(applied=undone).values_list("model", "row_id")
    outdated = defaultdict(list)
    for model, id in gone | cited | (touched & set(made)):
        outdated[model].append(id)
    for model, pks in outdated.items():
        citations.filter(model=model, row_id__in=pks, replaced_by=None).update(replaced_by=entry)
    for citation in earlier:
        # A copy, which still says with which plan the row came to rest on it.
        citation.pk, citation.replaced_by = None, None
    StoredCitation.objects.bulk_create(c for c in earlier if (c.model, c.row_id) not in gone)


def is_superseded(record: SourceRecord) -> bool:
    """Whether another revision has been applied since the one that would store this."""
    return (
        record.version > 1 and _latest_version(str(record.course), record.series) >= record.version
    )


def _latest_version(course_key: str, series: str) -> int:
    versions = CourseSource.objects.filter(course_key=course_key, series=series)
    return int(versions.aggregate(last=Max("version"))["last"] or 0)


def store_source(entry: AppliedPlan, record: SourceRecord, scoped: ScopedRows) -> None:
    if record.course is None:
        # The reviewer dropped the course, so there is nothing to revise later.
        return
    try:
        course = scoped.get(root_entity(scoped.catalog), record.course)
    except Refusal as refusal:
        raise PlanError(
            f"The plan's source: {refusal} If the plan creates it, the entity's default manager "
            "or its 'queryset' must include drafts."
        ) from None
    if _latest_version(str(course.pk), record.series) != record.version - 1:
        raise PlanError(SUPERSEDED)
    CourseSource.objects.create(
        applied=entry,
        course_key=str(course.pk),
        series=record.series,
        version=record.version,
        record=record.model_dump(mode="json", exclude={"bases"}),
    )
    store_bases(entry, record.bases, scoped)
