"""What tells this site from every other, in files that go to another system."""

from __future__ import annotations

import uuid

from django.db import models

from teachers_aid.models.base import PrimaryQuerySet


class Installation(models.Model):
    """One row. It is stored, since a site's secret key, address and database all change in time."""

    key = models.UUIDField(default=uuid.uuid4)

    objects = PrimaryQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.key.hex

    @classmethod
    def own_key(cls) -> str:
        return str(cls.objects.get_or_create(pk=1)[0])
