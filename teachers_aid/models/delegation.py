"""One turn of a parent assistant."""

from __future__ import annotations

from django.db import models
from django.utils.translation import gettext_lazy as _

from teachers_aid.models.base import ScopedModel
from teachers_aid.models.fields import JSONField, KeyField
from teachers_aid.models.proposal import Proposal
from teachers_aid.plan import ChangePlan


class Delegation(ScopedModel):
    class Taint(models.TextChoices):
        RUN_DATA = "run_data", _("Run data")
        ATTACHMENT = "attachment", _("An attachment")
        HOST = "host", _("Something that the parent assistant read")
        EARLIER_TURN = "earlier_turn", _("Another turn of the conversation")

    parent_session = KeyField(_("conversation"), max_length=255, db_index=True)
    tainted_by = models.CharField(_("tainted by"), max_length=16, choices=Taint, blank=True)
    # {"tool": name, "refused": bool} for each call. Arguments may be private, and are not kept.
    calls = JSONField(default=list)
    # Its status is `drafting` while it is this delegation's draft.
    proposal = models.OneToOneField(
        Proposal,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="delegation",
        verbose_name=_("proposal"),
    )
    # Why the proposal was, or was not, applied when the turn ended.
    outcome = models.TextField(_("outcome"), blank=True)
    closed_at = models.DateTimeField(_("closed"), null=True, blank=True)

    class Meta:
        verbose_name = _("delegation")
        verbose_name_plural = _("delegations")
        ordering = ["-pk"]
        default_permissions = ("view",)

    def __str__(self) -> str:
        return f"Delegation {self.pk}"

    @property
    def tainted(self) -> bool:
        return bool(self.tainted_by)

    @property
    def tools_called(self) -> list[str]:
        return [call["tool"] for call in self.calls]

    @property
    def draft(self) -> ChangePlan:
        return self.proposal.plan if self.proposal else ChangePlan()
