"""What an apply leaves behind: its ledger row, its citations and the course's source."""

from __future__ import annotations

from typing import Any, Self

from django.db import models

from teachers_aid.models.base import PrimaryQuerySet, ScopedModel


class AppliedPlan(ScopedModel):
    """The ledger. Its unique key is what makes a plan apply once, whatever the process."""

    plan_id = models.CharField(max_length=100)

    class Meta:
        default_permissions = ()
        constraints = [
            # With the tenant, so that two schools can apply the same file of JSON.
            models.UniqueConstraint(fields=["plan_id", "tenant_key"], name="teachers_aid_once")
        ]

    def __str__(self) -> str:
        return self.plan_id


class CitationQuerySet(PrimaryQuerySet["StoredCitation"]):
    def for_row(self, row: models.Model) -> Self:
        """Where one of the host's rows came from, as it now stands."""
        return self.for_rows(type(row), [row.pk])

    def for_rows(self, model: Any, pks: list[Any]) -> Self:
        ids = [str(pk) for pk in pks]
        return self.filter(model=table_label(model), row_id__in=ids, replaced_by=None)


class StoredCitation(models.Model):
    applied = models.ForeignKey(AppliedPlan, models.CASCADE, related_name="citations")
    # Kept when a later apply replaces it, for the undo of that apply.
    replaced_by = models.ForeignKey(
        AppliedPlan, models.CASCADE, null=True, blank=True, related_name="replaced_citations"
    )
    model = models.CharField(max_length=255)
    row_id = models.CharField(max_length=255)
    source = models.TextField()
    location = models.TextField()
    quote = models.TextField()

    objects = CitationQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        ordering = ["pk"]
        indexes = [models.Index(fields=["model", "row_id"], name="teachers_aid_cited_row")]

    def __str__(self) -> str:
        return f"{self.source}, {self.location}"


class CourseSource(models.Model):
    """One version of a plan.SourceRecord. Older versions stay, so that undo can return to them."""

    applied = models.ForeignKey(AppliedPlan, models.CASCADE, related_name="sources")
    course_key = models.CharField(max_length=255, db_index=True)
    series = models.CharField(max_length=64)
    version = models.PositiveIntegerField()
    record = models.JSONField()

    objects = PrimaryQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                fields=["course_key", "series", "version"], name="teachers_aid_source_version"
            )
        ]

    def __str__(self) -> str:
        return f"{self.series} version {self.version}"


class Mutex(models.Model):
    name = models.CharField(max_length=255, primary_key=True)

    objects = PrimaryQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def hold(name: str) -> None:
        """Wait for the name, and keep it until the transaction ends, on any database."""
        # The insert comes first: SQLite ignores select_for_update(), but locks at a write.
        Mutex.objects.bulk_create([Mutex(name=name)], ignore_conflicts=True)
        Mutex.objects.select_for_update().get(name=name)


def table_label(model: Any) -> str:
    """The same for a model, its proxies and its multi-table relatives."""
    table = model._meta.concrete_model
    return str([table, *table._meta.get_parent_list()][-1]._meta.label_lower)
