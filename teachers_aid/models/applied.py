"""What an apply leaves behind: its ledger row, its citations and the course's source."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, Self, TypeVar

from django.db import connections, models
from django.utils import timezone

from teachers_aid.conf import get_config
from teachers_aid.models.base import PrimaryQuerySet, ScopedModel
from teachers_aid.models.fields import JSONField, KeyField
from teachers_aid.plan import Citation

_IDS_PER_QUERY = 500
_Row = TypeVar("_Row", bound=models.Model)


class AppliedPlan(ScopedModel):
    """The ledger. Its unique key is what makes a plan apply once, whatever the process."""

    plan_id = KeyField(max_length=100)

    class Meta:
        default_permissions = ()
        constraints = [
            # With the tenant, so that two schools can apply the same file of JSON.
            models.UniqueConstraint(fields=["plan_id", "tenant_key"], name="teachers_aid_once")
        ]

    def __str__(self) -> str:
        return self.plan_id


class LedgerQuerySet(PrimaryQuerySet[_Row]):
    """Of what names a host's row by its id."""

    def of_tenant(self, key: str) -> Self:
        """With a schema for each tenant, one id is another row in each."""
        is_apart = key and get_config().TENANT_CONTEXT
        return self.filter(applied__tenant_key__in=(key, "")) if is_apart else self


class CitationQuerySet(LedgerQuerySet["StoredCitation"]):
    def for_row(self, row: models.Model) -> Self:
        """Where one of the host's rows came from, as it now stands."""
        return self.for_rows(type(row), [row.pk])

    def for_rows(self, model: Any, pks: list[Any]) -> Self:
        ids = [str(pk) for pk in pks]
        return self.filter(model=table_label(model), row_id__in=ids, replaced_by=None)

    def in_batches(self, model: Any, pks: Iterable[Any]) -> Iterator[StoredCitation]:
        """Like for_rows(), for any number of them."""
        ids = list(pks)
        for start in range(0, len(ids), _IDS_PER_QUERY):
            yield from self.for_rows(model, ids[start : start + _IDS_PER_QUERY])


class StoredCitation(models.Model):
    applied = models.ForeignKey(AppliedPlan, models.CASCADE, related_name="citations")
    # Kept when a later apply replaces it, for the undo of that apply.
    replaced_by = models.ForeignKey(
        AppliedPlan, models.CASCADE, null=True, blank=True, related_name="replaced_citations"
    )
    model = models.CharField(max_length=255)
    row_id = KeyField(max_length=255)
    source = models.TextField()
    location = models.TextField()
    quote = models.TextField()
    # As in plan.Citation.
    passage = models.TextField(null=True, blank=True)  # noqa: DJ001

    objects = CitationQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        ordering = ["pk"]
        indexes = [models.Index(fields=["model", "row_id"], name="teachers_aid_cited_row")]

    def __str__(self) -> str:
        return f"{self.source}, {self.location}"

    @property
    def citation(self) -> Citation:
        return Citation(self.source, self.location, self.quote, self.passage)


class CourseSource(models.Model):
    """One version of a plan.SourceRecord. Older versions stay, so that undo can return to them."""

    applied = models.ForeignKey(AppliedPlan, models.CASCADE, related_name="sources")
    course_key = KeyField(max_length=255, db_index=True)
    series = KeyField(max_length=64)
    version = models.PositiveIntegerField()
    record = JSONField()

    objects = LedgerQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                fields=["course_key", "series", "version"], name="teachers_aid_source_version"
            )
        ]

    def __str__(self) -> str:
        return f"{self.series} version {self.version}"


class DeletedRow(models.Model):
    """A row that a delete took, or whose link it cleared, as it was before the plan."""

    applied = models.ForeignKey(AppliedPlan, models.CASCADE, related_name="deleted_rows")
    # That of the delete.
    key = KeyField(max_length=100)
    entity = models.CharField(max_length=255)
    row_id = JSONField()
    is_unlinked = models.BooleanField(default=False)
    # Those that a plan can name, and the others.
    values = JSONField()
    hidden = JSONField()

    objects = PrimaryQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.entity} {self.row_id}"


class Mutex(models.Model):
    name = KeyField(max_length=255, primary_key=True)
    held_at = models.DateTimeField(default=timezone.now)

    objects = PrimaryQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def hold(name: str) -> None:
        """Wait for the name, and keep it until the transaction ends, on any database."""
        # One write: SQLite ignores select_for_update(), and on MySQL an insert that finds the row
        # takes a shared lock, which two waiters cannot both turn into the one that they need.
        features = connections[Mutex.objects.all().db].features
        Mutex.objects.bulk_create(
            [Mutex(name=name)],
            update_conflicts=True,
            update_fields=["held_at"],
            unique_fields=["name"] if features.supports_update_conflicts_with_target else None,
        )


def table_label(model: Any) -> str:
    """The same for a model, its proxies and its multi-table relatives."""
    table = model._meta.concrete_model
    return str([table, *table._meta.get_parent_list()][-1]._meta.label_lower)
