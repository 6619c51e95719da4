"""What every row that we store for a scope has in common."""

from __future__ import annotations

from typing import Any, Self, TypeVar

from django.db import models, router
from django.utils.translation import gettext_lazy as _

from teachers_aid.models.fields import JSONField, KeyField
from teachers_aid.scope import Scope

APPROVE = "teachers_aid.approve_proposal"
AUTHOR = "teachers_aid.add_proposal"

_Row = TypeVar("_Row", bound=models.Model)


class PrimaryQuerySet(models.QuerySet[_Row]):
    """Reads where it writes: a lagging replica could show an approval that was withdrawn."""

    @property
    def db(self) -> str:
        return self._db or router.db_for_write(self.model)  # type: ignore[attr-defined]


class ScopedQuerySet(PrimaryQuerySet[_Row]):
    def made_by(self, scope: Scope) -> Self:
        return self.filter(tenant_key=scope.tenant_key, author_key=scope.user_key)

    def visible_to(self, scope: Scope) -> Self:
        """Authors see their own rows; approvers, the shell and the system see their tenant's."""
        if scope.user is None or (scope.kind == "person" and scope.has_perm(APPROVE)):
            return self.filter(tenant_key=scope.tenant_key)
        return self.made_by(scope)


class ScopedModel(models.Model):
    tenant_key = KeyField(max_length=255, blank=True, db_index=True)
    author_key = KeyField(max_length=255, blank=True, db_index=True)
    author_name = models.CharField(_("author"), max_length=255)
    author_scope = JSONField()
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    objects = ScopedQuerySet.as_manager()

    class Meta:
        abstract = True

    @staticmethod
    def stamp(scope: Scope) -> dict[str, Any]:
        """The values of these columns for a row that the scope makes."""
        return {
            "tenant_key": scope.tenant_key,
            "author_key": scope.user_key,
            "author_name": scope.name[:255],
            "author_scope": scope.to_dict(),
        }

    def get_scope(self) -> Scope:
        return Scope.from_dict(self.author_scope)
