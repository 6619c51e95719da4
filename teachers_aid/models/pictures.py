"""A proposal's pictures, and the files that applies have made of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, MutableMapping
from functools import cached_property
from typing import Any

from django.db import models

from teachers_aid.models.base import PrimaryQuerySet
from teachers_aid.models.fields import KeyField
from teachers_aid.pictures.image import Image

_KEYS_PER_QUERY = 500


class ProposedPicture(models.Model):
    """In the database, so that no public address leads to it before it is approved."""

    proposal = models.ForeignKey("Proposal", models.CASCADE, related_name="pictures")
    key = KeyField(max_length=32)
    mime_type = models.CharField(max_length=32)
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    data = models.BinaryField()

    objects = PrimaryQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["proposal", "key"], name="teachers_aid_picture_key")
        ]

    def __str__(self) -> str:
        return self.key


class ProposedImages(MutableMapping[str, Image]):
    """A stored plan's pictures, each read when it is asked for. Changing it writes nothing."""

    def __init__(self, proposal_id: Any) -> None:
        self._proposal_id = proposal_id

    def __getitem__(self, key: str) -> Image:
        if image := self._images[key]:
            return image
        if (row := self._rows().filter(key=key).first()) is None:
            raise KeyError(key)
        return Image(row.key, row.mime_type, row.width, row.height, bytes(row.data))

    def __setitem__(self, key: str, image: Image) -> None:
        self._images[key] = image

    def __delitem__(self, key: str) -> None:
        del self._images[key]

    def __contains__(self, key: object) -> bool:
        return key in self._images

    def __iter__(self) -> Iterator[str]:
        return iter(self._images)

    def __len__(self) -> int:
        return len(self._images)

    @cached_property
    def _images(self) -> dict[str, Image | None]:
        return dict.fromkeys(self._rows().values_list("key", flat=True))

    def _rows(self) -> models.QuerySet[ProposedPicture]:
        return ProposedPicture.objects.filter(proposal_id=self._proposal_id)


class StoredPictureQuerySet(PrimaryQuerySet["StoredPicture"]):
    def by_key(self, tenant_key: str, keys: Iterable[str]) -> dict[str, StoredPicture]:
        """The newest file of each, of those that the tenant has."""
        wanted, rows = list(keys), self.filter(tenant_key=tenant_key).order_by("pk")
        return {
            row.key: row
            for start in range(0, len(wanted), _KEYS_PER_QUERY)
            for row in rows.filter(key__in=wanted[start : start + _KEYS_PER_QUERY])
        }


class StoredPicture(models.Model):
    """A file in PICTURE_STORAGE. All of a tenant's rows that show the picture share it."""

    tenant_key = KeyField(max_length=255, blank=True)
    key = KeyField(max_length=32, db_index=True)
    name = KeyField(max_length=255, db_index=True)
    address = models.TextField()

    objects = StoredPictureQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name
