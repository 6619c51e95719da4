"""Automations, such as "when a learner fails twice, email the tutor"."""

from __future__ import annotations

from django.conf import settings
from django.db import models
from school.models import Attempt

from automations.kinds import kind_choices


class Flow(models.Model):
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    tutor = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    is_active = models.BooleanField(default=False)

    class Meta:
        ordering = ["name"]
        verbose_name = "automation"

    def __str__(self) -> str:
        return self.name


class Node(models.Model):
    flow = models.ForeignKey(Flow, models.CASCADE, related_name="nodes")
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=50, choices=kind_choices)
    config = models.JSONField(default=dict, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Edge(models.Model):
    flow = models.ForeignKey(Flow, models.CASCADE, related_name="edges")
    source = models.ForeignKey(Node, models.CASCADE, related_name="outgoing")
    target = models.ForeignKey(Node, models.CASCADE, related_name="incoming")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["source", "target"], name="joined_once")]

    def __str__(self) -> str:
        return f"{self.source} → {self.target}"


class Run(models.Model):
    class Status(models.TextChoices):
        SUCCEEDED = "succeeded"
        FAILED = "failed"

    flow = models.ForeignKey(Flow, models.PROTECT, related_name="runs")
    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="+")
    status = models.CharField(max_length=10, choices=Status, default=Status.SUCCEEDED)
    # Names nodes by their ids and not by foreign keys, so that a node that has run can be deleted.
    log = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Run {self.pk}"
