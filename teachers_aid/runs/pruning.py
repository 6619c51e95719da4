"""Deletes what the workspace no longer needs."""

from __future__ import annotations

from collections import Counter
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from teachers_aid.apply.picture_files import remove_orphans
from teachers_aid.errors import TeachersAidError
from teachers_aid.models import (
    CourseSource,
    DeletedRow,
    Proposal,
    ProposalEvent,
    ProposalSource,
    ProposedOperation,
    ProposedPicture,
    SectionResult,
    StoredCitation,
)
from teachers_aid.models.workspace import Conversation, Run, Upload
from teachers_aid.runs import unused_records, unused_sources
from teachers_aid.runs.kinds import KINDS, JobWork

_KINDS = {
    "uploads": Upload,
    "conversations": Conversation,
    "runs": Run,
    "sections": SectionResult,
    "course_sources": CourseSource,
    "proposal_sources": ProposalSource,
    "proposal_pictures": ProposedPicture,
    "deleted_rows": DeletedRow,
    "citations": StoredCitation,
}


def prune(days: int) -> dict[str, int]:
    """Delete what has lain untouched for so long, and what is kept of deleted courses.

    Every proposal stays. It gives the count of each kind.
    """
    if not 0 <= days <= 36_500:
        raise TeachersAidError("The number of days must be from 0 to 36500.")
    now = timezone.now()
    cutoff = now - timedelta(days=days)
    in_use = Run.objects.filter(updated_at__gte=cutoff) | Run.objects.filter(lease_until__gt=now)
    jobs = [kind for kind, work in KINDS.items() if issubclass(work, JobWork)]
    recent_authors = in_use.filter(kind__in=jobs).exclude(status=Run.Status.DONE)
    rejected = Proposal.objects.filter(status=Proposal.Status.REJECTED)
    old: list[QuerySet[Any]] = [
        Conversation.objects.exclude(runs__in=in_use),
        Run.objects.filter(conversation=None).exclude(pk__in=in_use.values("pk")),
        # An unfinished run that stays must not pay for its early sections again.
        SectionResult.objects.filter(created_at__lt=cutoff).exclude(
            author_key__in=recent_authors.values("author_key")
        ),
        ProposalSource.objects.filter(proposal__in=rejected.exclude(events__at__gte=cutoff)),
        ProposedPicture.objects.filter(proposal__in=rejected.exclude(events__at__gte=cutoff)),
    ]
    for source in unused_sources.of_deleted_courses(cutoff):
        # The proposal that brought it has a copy.
        plan = {"plan_id": source.applied.plan_id, "tenant_key": source.applied.tenant_key}
        applied = Proposal.objects.filter(**plan, applied_at__isnull=False)
        old.append(ProposalSource.objects.filter(proposal__in=applied))
        old.append(ProposedPicture.objects.filter(proposal__in=applied))
        old.append(CourseSource.objects.filter(pk=source.pk))
    old += unused_records.of_deleted_rows(cutoff)
    deleted: Counter[str] = Counter()
    with transaction.atomic(using=Run.objects.db):
        for rows in old:
            if rows.model is ProposalSource:
                _forget_passages(list(rows.values_list("proposal", flat=True)))
            deleted.update(rows.only("pk").delete()[1])
    counts = {name: deleted[model._meta.label] for name, model in _KINDS.items()}
    return counts | {"picture_files": remove_orphans()}


def _forget_passages(proposals: list[int]) -> None:
    """Between them, a proposal's citations hold the whole of its source. Their quotes stay."""
    for id in proposals:
        rows = [
            row for row in ProposedOperation.objects.filter(proposal=id) if row.data["citations"]
        ]
        events = list(ProposalEvent.objects.filter(proposal=id, before__isnull=False))
        earlier = (operation for event in events for operation in event.before or ())
        for operation in (*(row.data for row in rows), *earlier):
            for citation in operation["citations"]:
                citation.pop("passage", None)
        ProposedOperation.objects.bulk_update(rows, ["data"], batch_size=50)
        ProposalEvent.objects.bulk_update(events, ["before"], batch_size=50)
