"""Who is acting, and for which tenant. Only host code makes a scope."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, Literal

from django.apps import apps
from django.conf import settings
from django.db.models import Model
from django.utils import translation

from teachers_aid import conf
from teachers_aid.errors import ScopeError
from teachers_aid.translation import persons_language, speaking


@dataclass(frozen=True)
class Scope:
    kind: Literal["person", "system", "acting_for"]
    user: Any = None
    # A model instance, or the plain value that the host's tenant columns hold.
    tenant: Any = None
    # Names a person who has no account on the site.
    shell_user: str = ""

    @classmethod
    def person(cls, user: Any, tenant: Any = None) -> Scope:
        return cls("person", _signed_in(user), tenant)

    @classmethod
    def system(cls, tenant: Any = None) -> Scope:
        return cls("system", tenant=tenant)

    @classmethod
    def acting_for(cls, user: Any, tenant: Any = None) -> Scope:
        """A program that works for a user: it sees what they see, and can never approve."""
        return cls("acting_for", _signed_in(user), tenant)

    @classmethod
    def shell(cls, name: str, tenant: Any = None) -> Scope:
        """The person at a terminal on the server."""
        return cls("person", tenant=tenant, shell_user=name)

    @classmethod
    def from_request(cls, request: Any) -> Scope:
        """The signed-in person, with the tenant that TENANT_FROM_REQUEST gives."""
        find_tenant = conf.hook("TENANT_FROM_REQUEST")
        return cls.person(request.user, find_tenant(request) if find_tenant else None)

    @property
    def name(self) -> str:
        if self.user is not None:
            return str(self.user.get_username())
        return f"{self.shell_user} (shell)" if self.shell_user else "system"

    @property
    def user_key(self) -> str:
        return "" if self.user is None else str(self.user.pk)

    @property
    def tenant_key(self) -> str:
        return "" if self.tenant is None else str(getattr(self.tenant, "pk", self.tenant))

    def has_perm(self, permission: str) -> bool:
        return self.user is None or bool(self.user.has_perm(permission))

    @contextmanager
    def tenant_context(self) -> Iterator[None]:
        """For reading or writing the host's rows: its current tenant, and its content's language.

        A translated field follows the active language, which in a request is the browser's.
        What we tell the person stays in their language.
        """
        enter = conf.hook("TENANT_CONTEXT")
        language = conf.get_config().CONTENT_LANGUAGE or settings.LANGUAGE_CODE
        with (
            enter(self) if enter else nullcontext(),
            speaking(persons_language()),
            translation.override(language),
        ):
            yield

    def to_dict(self) -> dict[str, Any]:
        tenant = self.tenant
        if isinstance(tenant, Model):
            tenant = {"model": tenant._meta.label, "id": self.tenant_key}
        elif not isinstance(tenant, int | None):
            tenant = self.tenant_key
        return {
            "kind": self.kind,
            "user": self.user_key or None,
            "tenant": tenant,
            "shell_user": self.shell_user,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Scope:
        user, tenant = data.get("user"), data.get("tenant")
        if user is not None:
            user = _fetch(settings.AUTH_USER_MODEL, user, "user")
        if isinstance(tenant, Mapping):
            tenant = _fetch(tenant["model"], tenant["id"], "tenant")
        return cls(data["kind"], user, tenant, data.get("shell_user", ""))


def _signed_in(user: Any) -> Any:
    if getattr(user, "pk", None) is None:
        raise ScopeError("This scope needs a signed-in user. For a job, use Scope.system().")
    return user


def _fetch(label: str, pk: str, what: str) -> Model:
    found: Model | None = apps.get_model(label)._base_manager.filter(pk=pk).first()
    if found is None:
        raise ScopeError(f"The {what} that this was made for no longer exists.")
    return found
