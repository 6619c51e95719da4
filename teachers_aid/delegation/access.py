"""Whether a turn's user may author now. A turn, and above all an MCP client, can last for days."""

from __future__ import annotations

from copy import copy
from dataclasses import replace

from django.core.exceptions import ObjectDoesNotExist

from teachers_aid.errors import ScopeError
from teachers_aid.models.base import AUTHOR
from teachers_aid.scope import Scope

_PERMISSION_CACHES = ("_perm_cache", "_user_perm_cache", "_group_perm_cache")


def with_own_user(scope: Scope) -> Scope:
    """So that reading the user again leaves the host's own object as it is."""
    return replace(scope, user=copy(scope.user))


def require_author(scope: Scope) -> None:
    """What the workspace asks. It reads the user again, for every later check of theirs too."""
    if (user := scope.user) is None:
        return
    for cache in _PERMISSION_CACHES:
        vars(user).pop(cache, None)
    with scope.tenant_context():
        try:
            user.refresh_from_db()
        except ObjectDoesNotExist:
            raise ScopeError("this user's account no longer exists.") from None
        if not getattr(user, "is_active", True):
            raise ScopeError("this user's account is no longer active.")
        if not scope.has_perm(AUTHOR):
            raise ScopeError(f"this user may not author. That needs the permission {AUTHOR}.")
