"""What the workspace stores: conversations, runs and the files that they were given."""

from __future__ import annotations

from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from teachers_aid.chat import Attachment
from teachers_aid.models.base import PrimaryQuerySet, ScopedModel
from teachers_aid.models.fields import JSONField
from teachers_aid.models.proposal import Proposal


class Conversation(ScopedModel):
    """Its turns are its runs."""

    title = models.CharField(max_length=255)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.title


def run_kinds() -> list[tuple[str, Any]]:
    """A function, so that a new kind needs no migration."""
    return Run.Kind.choices


class Run(ScopedModel):
    """Work that outlasts a request. Any process can take it up from what is stored here."""

    class Kind(models.TextChoices):
        DRAFT = "draft", _("Draft")
        IMPORT = "import", _("Import")
        REVISE = "revise", _("Update")
        AUDIT = "audit", _("Audit")
        ADAPT = "adapt", _("Adapt")
        CHAT = "chat", _("Chat")
        REWRITE = "rewrite", _("Rewrite")

    class Status(models.TextChoices):
        PLANNED = "planned", _("Not started")
        GOING = "going", _("Working")
        DONE = "done", _("Done")
        FAILED = "failed", _("Stopped")
        CANCELLED = "cancelled", _("Cancelled")

    kind = models.CharField(max_length=16, choices=run_kinds)
    status = models.CharField(max_length=16, choices=Status, default=Status.PLANNED)
    title = models.CharField(max_length=255)
    # False until its files are read and found fit for it.
    is_read = models.BooleanField(default=True)
    # What the teacher typed: a brief, a message or a note.
    brief = models.TextField(blank=True)
    options = JSONField(default=dict)
    conversation = models.ForeignKey(
        Conversation, models.CASCADE, null=True, blank=True, related_name="runs"
    )
    proposal = models.ForeignKey(
        Proposal, models.SET_NULL, null=True, blank=True, related_name="runs"
    )
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    # In a chat, what the model and the tools have said in this turn.
    messages = JSONField(default=list)
    reply = models.TextField(blank=True)
    notices = JSONField(default=list)
    error = models.TextField(blank=True)
    # Names the one process that is working on it, until `lease_until`.
    lease = models.CharField(max_length=32, blank=True)
    lease_until = models.DateTimeField(default=timezone.now)
    # How often it has been taken up since it last got anywhere.
    attempts = models.PositiveIntegerField(default=0)
    queued_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title

    @property
    def is_going(self) -> bool:
        return self.status == self.Status.GOING

    @property
    def is_stopped(self) -> bool:
        return self.status in (self.Status.FAILED, self.Status.CANCELLED)

    @property
    def is_reading(self) -> bool:
        return self.is_going and not self.is_read

    @property
    def is_refused(self) -> bool:
        """It stopped before its files were accepted, so its author is back at the form."""
        return self.is_stopped and not self.is_read

    @property
    def needs_columns(self) -> bool:
        """It was refused only for a sheet whose columns its author can name."""
        return self.is_refused and bool(self.options.get("unknown_columns"))


class Upload(models.Model):
    """In the database, so that a worker on any machine has it and no URL leads to it."""

    # As `sheet`: it has questions, but version 0.1.0 did not store them.
    UNREAD = {"unread": True}

    run = models.ForeignKey(Run, models.CASCADE, related_name="uploads")
    name = models.TextField()
    mime_type = models.TextField()
    data = models.BinaryField()
    # Those of ReadFile.reading(), once the run has read it and unless only a model can.
    document = JSONField(null=True, blank=True)
    sheet = JSONField(null=True, blank=True)

    objects = PrimaryQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def attachment(self) -> Attachment:
        return Attachment(self.name, bytes(self.data), self.mime_type)
