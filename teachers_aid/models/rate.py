"""When the next call to a model may go, for all of a site's processes."""

from __future__ import annotations

from datetime import timedelta

from django.db import models, transaction
from django.db.models import F
from django.db.models.functions import Greatest, Now

from teachers_aid.models.base import PrimaryQuerySet
from teachers_aid.models.fields import KeyField


class RateLimit(models.Model):
    key = KeyField(max_length=64, primary_key=True)
    # By the database's clock, as the machines' own may differ.
    opens_at = models.DateTimeField()

    objects = PrimaryQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.key

    @staticmethod
    def reserve(key: str, seconds: float, after: float) -> float:
        """Take the first free `seconds` from `after` seconds on, and say how soon they start."""
        row = RateLimit.objects.filter(key=key)
        if not row.exists():
            RateLimit.objects.bulk_create([RateLimit(key, Now())], ignore_conflicts=True)
        start = Greatest(F("opens_at"), Now() + timedelta(seconds=after))
        with transaction.atomic(using=row.db):
            row.update(opens_at=start + timedelta(seconds=seconds))
            end, now = row.values_list("opens_at", Now()).get()
        return float((end - now).total_seconds() - seconds)
