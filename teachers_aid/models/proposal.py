"""A stored plan, its operations, and who did what with it."""

from __future__ import annotations

from django.db import models
from django.utils.translation import gettext_lazy as _

from teachers_aid.models.base import PrimaryQuerySet, ScopedModel
from teachers_aid.models.fields import JSONField, KeyField
from teachers_aid.plan import ChangeOperation, ChangePlan, SourceRecord, digest_of


class Proposal(ScopedModel):
    """Change it through `Proposals` only."""

    class Status(models.TextChoices):
        DRAFTING = "drafting", _("Drafting")
        PENDING = "pending", _("Pending")
        APPROVED = "approved", _("Approved")
        REJECTED = "rejected", _("Rejected")
        APPLIED = "applied", _("Applied")

    plan_id = KeyField(max_length=100)
    summary = models.TextField(_("summary"), blank=True)
    status = models.CharField(_("status"), max_length=16, choices=Status, default=Status.PENDING)
    # Counts the changes to the operations, so that a reviewer cannot act on an old view of them.
    version = models.PositiveIntegerField(default=1)
    needs_action = JSONField(default=list)
    coverage = JSONField(null=True, blank=True)
    approved_digest = models.CharField(max_length=64, blank=True)
    approved_by = models.CharField(_("approved by"), max_length=255, blank=True)
    approved_at = models.DateTimeField(_("approved"), null=True, blank=True)
    applied_at = models.DateTimeField(_("applied"), null=True, blank=True)
    undoes = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="undone_by"
    )

    class Meta:
        verbose_name = _("proposal")
        verbose_name_plural = _("proposals")
        ordering = ["-pk"]
        default_permissions = ("add", "view")
        permissions = [("approve_proposal", _("Can approve and apply proposal"))]

    def __str__(self) -> str:
        return self.summary or f"Proposal {self.pk}"

    @property
    def plan(self) -> ChangePlan:
        """The operations that have not been dropped."""
        stored = ProposalSource.objects.filter(proposal=self).first()
        source = SourceRecord.model_validate(stored.record) if stored else None
        return ChangePlan(self._kept(), self.summary, self.plan_id, list(self.needs_action), source)

    @property
    def digest(self) -> str:
        return digest_of(self._kept())

    def _kept(self) -> list[ChangeOperation]:
        rows = self.operations.exclude(decision=ProposedOperation.Decision.DROPPED)
        return [row.operation for row in rows]


class ProposalSource(models.Model):
    """Apart from its proposal, because a whole handbook is too much to load with every list."""

    proposal = models.OneToOneField(Proposal, models.CASCADE, related_name="source")
    record = JSONField()

    objects = PrimaryQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Source of proposal {self.proposal_id}"


class ProposedOperation(models.Model):
    class Decision(models.TextChoices):
        OPEN = "open", _("Not looked at")
        KEPT = "kept", _("Kept")
        DROPPED = "dropped", _("Dropped")

    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="operations")
    position = models.PositiveIntegerField()
    key = KeyField(max_length=100)
    # The key of the item that a reviewer sees it in: its own, unless it is part of another.
    item = KeyField(max_length=100)
    # ChangeOperation.to_dict(), which has the values from before.
    data = JSONField()
    needs = models.ManyToManyField("self", symmetrical=False, related_name="needed_by")
    decision = models.CharField(max_length=16, choices=Decision, default=Decision.OPEN)
    # The item whose drop took this one along, so that keeping it again brings this one back.
    dropped_with = KeyField(max_length=100, blank=True)
    # Set at apply.
    result_id = JSONField(null=True, blank=True)
    after = JSONField(null=True, blank=True)

    objects = PrimaryQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["proposal", "key"], name="teachers_aid_operation_key")
        ]
        indexes = [models.Index(fields=["proposal", "item"], name="teachers_aid_operation_item")]

    def __str__(self) -> str:
        return str(self.data["description"])

    @property
    def operation(self) -> ChangeOperation:
        return ChangeOperation.from_stored(self.data)


class ProposalEvent(models.Model):
    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="events")
    at = models.DateTimeField(auto_now_add=True)
    actor_key = KeyField(max_length=255, blank=True)
    actor_name = models.CharField(max_length=255)
    # created, submitted, edited, dropped, kept, approved, reopened, rejected or applied
    action = models.CharField(max_length=32)
    detail = models.TextField(blank=True)

    objects = PrimaryQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.action} by {self.actor_name}"
