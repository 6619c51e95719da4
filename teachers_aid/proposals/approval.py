"""Who may approve, and what an approval covers. Django's permissions count only in our doors."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from teachers_aid.catalog import get_catalog
from teachers_aid.conf import get_config
from teachers_aid.errors import ScopeError
from teachers_aid.models import Proposal
from teachers_aid.plan import ChangeOperation, digest_of
from teachers_aid.proposals.history import WRITINGS, is_same
from teachers_aid.scope import Scope
from teachers_aid.storable import json_without_overrides
from teachers_aid.translation import gettext as _

_VERBS = {"create": "add", "delete": "delete", "deleted": "delete"}


def missing_permissions(scope: Scope, operations: Iterable[ChangeOperation]) -> list[str]:
    """The host models' own permissions that these checked operations need and the scope lacks."""
    entities = get_catalog().entities
    wanted: set[tuple[str, str]] = set()
    for operation in operations:
        wanted.add((operation.entity, operation.action))
        wanted.update((casualty.entity, casualty.effect) for casualty in operation.cascade)
    needed = {
        entities[name].permission(_VERBS.get(effect, "change"))
        for name, effect in wanted
        # A link's own row goes with the row that it belongs to.
        if name in entities
    }
    return sorted(permission for permission in needed if not scope.has_perm(permission))


def require_permissions(scope: Scope, operations: Iterable[ChangeOperation]) -> None:
    if missing := missing_permissions(scope, operations):
        message = _("This needs permissions that you do not have: %(names)s.")
        raise ScopeError(message % {"names": ", ".join(missing)})


def needs_second_approver(*, is_live: bool) -> bool:
    rule = get_config().SECOND_APPROVER
    return rule == "always" or (rule == "live" and is_live)


def own_work_obstacle(
    scope: Scope, proposal: Proposal, operations: Iterable[ChangeOperation]
) -> str:
    """Why SECOND_APPROVER bars this person from approving these checked operations, if it does."""
    if not needs_second_approver(is_live=any(operation.live for operation in operations)):
        return ""
    writers = {(proposal.author_key, proposal.author_name)}
    writers.update(
        proposal.events.filter(action__in=WRITINGS).values_list("actor_key", "actor_name")
    )
    # An account and a login on the server with one name are taken for one person.
    alias = scope.shell_user or Scope.shell(scope.name).name
    if not any(is_same(scope, key, name) or name == alias for key, name in writers):
        return ""
    return _("You wrote or edited this proposal, so on this site someone else has to approve it.")


def covers(
    digest: str, stored: Sequence[ChangeOperation], checked: Sequence[ChangeOperation]
) -> bool:
    """Whether the operations, as they were checked just now, are what the digest was taken of."""
    if digest_of(checked) == digest:
        return True
    # A check takes out any direction override that an older proposal was stored with.
    return digest_of(stored) == digest and _plain_digest(stored) == _plain_digest(checked)


def _plain_digest(operations: Sequence[ChangeOperation]) -> str:
    return digest_of(
        replace(each, attributes=json_without_overrides(each.attributes, entities=True))
        for each in operations
    )
