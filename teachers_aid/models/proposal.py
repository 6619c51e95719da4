"""A stored plan, its operations, and who did what with it."""

from __future__ import annotations

from typing import Self

from django.db import models
from django.utils.translation import gettext_lazy as _

from teachers_aid.models.base import PrimaryQuerySet, ScopedModel
from teachers_aid.models.fields import JSONField, KeyField
from teachers_aid.models.pictures import ProposedImages
from teachers_aid.plan import ChangeOperation, ChangePlan, SourceRecord, digest_of
from teachers_aid.storable import storable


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
    # False while the summary is made from the operations, and so follows them.
    is_named = models.BooleanField(default=True)
    status = models.CharField(_("status"), max_length=16, choices=Status, default=Status.PENDING)
    # Counts changes and decisions. A reviewer sends the one that they saw.
    version = models.PositiveIntegerField(default=1)
    # The version in which the operations last changed.
    changed_in = models.PositiveIntegerField(default=1)
    needs_action = JSONField(default=list)
    coverage = JSONField(null=True, blank=True)
    approved_digest = models.CharField(max_length=64, blank=True)
    approved_by = models.CharField(_("approved by"), max_length=255, blank=True)
    approved_at = models.DateTimeField(_("approved"), null=True, blank=True)
    applied_at = models.DateTimeField(_("applied"), null=True, blank=True)
    # Of a rejected proposal: by its own author.
    is_withdrawn = models.BooleanField(default=False)
    # Of an applied proposal: its undo has been applied too.
    is_undone = models.BooleanField(default=False)
    undoes = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="undone_by"
    )

    _digest: tuple[int, str] | None = None

    class Meta:
        verbose_name = _("proposal")
        verbose_name_plural = _("proposals")
        ordering = ["-pk"]
        default_permissions = ("add", "view")
        permissions = [("approve_proposal", _("Can approve and apply proposal"))]

    def __str__(self) -> str:
        return storable(self.summary) or f"Proposal {self.pk}"

    @property
    def standing(self) -> str:
        """The status, or "withdrawn" or "undone" where that says more."""
        return "withdrawn" if self.is_withdrawn else "undone" if self.is_undone else self.status

    def get_status_display(self) -> str:  # type: ignore[no-redef]
        further = {"withdrawn": _("Withdrawn"), "undone": _("Undone")}
        return str(further.get(self.standing) or self.Status(self.status).label)

    @property
    def plan(self) -> ChangePlan:
        """Without what a reviewer dropped. What came left out, and still is, is in `left_out`."""
        stored = ProposalSource.objects.filter(proposal=self).first()
        source = SourceRecord.model_validate(stored.record) if stored else None
        rows = self.operations.exclude(decision=ProposedOperation.Decision.DROPPED, left_out=False)
        found = list(rows.values_list("data", "item", "left_out"))
        operations = [ChangeOperation.from_stored(data) for data, *_ in found]
        # Whoever grows the plan would otherwise hand today's summary back as its name.
        summary = self.summary if self.is_named or self.status != self.Status.DRAFTING else ""
        plan = ChangePlan(operations, summary, self.plan_id, list(self.needs_action), source)
        plan.pictures = ProposedImages(self.pk)
        plan.leave_out({item for _, item, is_left_out in found if is_left_out})
        return plan

    @property
    def digest(self) -> str:
        """Of the operations as they were when this was fetched, so it approves no later ones."""
        if self._digest is None or self._digest[0] != self.changed_in:
            digest = digest_of(self.operations.kept().as_operations())
            is_current = Proposal.objects.filter(pk=self.pk, changed_in=self.changed_in).exists()
            # Those operations are gone otherwise, and no digest matches this one.
            self._digest = self.changed_in, digest if is_current else "outdated"
        return self._digest[1]


class ProposalSource(models.Model):
    """Apart from its proposal, because a whole handbook is too much to load with every list."""

    proposal = models.OneToOneField(Proposal, models.CASCADE, related_name="source")
    record = JSONField()

    objects = PrimaryQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Source of proposal {self.proposal_id}"


class OperationQuerySet(PrimaryQuerySet["ProposedOperation"]):
    def kept(self) -> Self:
        """Those that are not dropped, whether or not anyone has looked at them."""
        return self.exclude(decision=ProposedOperation.Decision.DROPPED)

    def as_operations(self) -> list[ChangeOperation]:
        """Without the cost of an instance for each row."""
        return [ChangeOperation.from_stored(data) for data in self.values_list("data", flat=True)]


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
    # "kept" says that someone has read the item as it stands. The events say who.
    decision = models.CharField(max_length=16, choices=Decision, default=Decision.OPEN)
    # The item whose drop took this one along, so that keeping it again brings this one back.
    dropped_with = KeyField(max_length=100, blank=True)
    # It came dropped, as one of the plan's `left_out`, and no reviewer has decided on it.
    left_out = models.BooleanField(default=False)
    # Set at apply.
    result_id = JSONField(null=True, blank=True)
    after = JSONField(null=True, blank=True)

    objects = OperationQuerySet.as_manager()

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
    """Together they are the record of what each person has seen. proposals.history reads it."""

    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="events")
    at = models.DateTimeField(auto_now_add=True)
    actor_key = KeyField(max_length=255, blank=True)
    actor_name = models.CharField(max_length=255)
    by_person = models.BooleanField(default=True)
    action = models.CharField(max_length=32)
    detail = models.TextField(blank=True)
    # The proposal's, once this had happened.
    version = models.PositiveIntegerField(default=0)
    # The key of the item that it is about, and the keys of those that went along.
    item = KeyField(max_length=100, blank=True)
    along = JSONField(default=list)
    # The item's operations before an edit.
    before = JSONField(null=True, blank=True)

    objects = PrimaryQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        ordering = ["pk"]
        indexes = [models.Index(fields=["proposal", "version"], name="teachers_aid_event_version")]

    def __str__(self) -> str:
        return f"{self.action} by {self.actor_name}"
