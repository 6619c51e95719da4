"""Finds the proposals that a scope may see, and changes each one's state under its lock."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import router, transaction
from django.db.models import F, QuerySet
from django.dispatch import Signal

from teachers_aid.errors import (
    AlreadyApplied,
    Conflict,
    NotFound,
    ProposalError,
    TeachersAidError,
)
from teachers_aid.models import Proposal
from teachers_aid.proposals.history import ROUTINE, is_by, is_same, log
from teachers_aid.proposals.store import (
    retitle,
)
from teachers_aid.scope import Scope
from teachers_aid.translation import gettext as _

Status = Proposal.Status


class ProposalStates:
    """What every step in a proposal's life is made of."""

    def __init__(self, scope: Scope, *, check_permissions: bool = False) -> None:
        self.scope = scope
        self.check_permissions = check_permissions
        self.database = router.db_for_write(Proposal)

    def all(self) -> QuerySet[Proposal]:
        """An author also sees the undo of their proposal, whoever asked for it."""
        scope = self.scope
        undos = Proposal.objects.filter(
            tenant_key=scope.tenant_key, undoes__author_key=scope.user_key
        )
        rows: QuerySet[Proposal] = Proposal.objects.visible_to(scope) | undos
        return rows

    def find(self, id: Any) -> Proposal:
        proposal = self._matching(id).first()
        if proposal is None:
            raise NotFound(_("There is no such proposal."))
        return proposal

    def is_author(self, proposal: Proposal) -> bool:
        return is_same(self.scope, proposal.author_key, proposal.author_name)

    def did_last(self, proposal: Proposal, *actions: str) -> bool:
        """If this scope has just done one of these, to ask again is a double click."""
        last = proposal.events.exclude(action__in=ROUTINE).defer("before", "along").last()
        return last is not None and last.action in actions and is_by(last, self.scope)

    @contextmanager
    def locked(self, id: Any, *statuses: str) -> Iterator[Proposal]:
        """The proposal in one of these states, kept from other writers until the block ends."""
        with transaction.atomic(using=self.database):
            # A write must come first: SQLite ignores select_for_update().
            self._matching(id).update(version=F("version"))
            proposal = self.find(id)
            if proposal.status not in statuses:
                raise _wrong_state(proposal, statuses)
            yield proposal

    @contextmanager
    def repeatable(self, id: Any, *actions: str, digest: str | None = None) -> Iterator[None]:
        """For a door: a step that is refused because this scope has just taken it is a success."""
        try:
            yield
        except (ProposalError, AlreadyApplied):
            proposal = self.find(id)
            is_same_plan = digest in (None, proposal.approved_digest)
            if not (is_same_plan and self.did_last(proposal, *actions)):
                raise

    def record_change(
        self, proposal: Proposal, action: str, detail: str = "", **about: Any
    ) -> None:
        """Inside locked(): the operations have changed, which voids an approval."""
        advance(proposal, None)
        if proposal.status == Status.APPROVED:
            proposal.status = Status.PENDING
            proposal.approved_digest, proposal.approved_by, proposal.approved_at = "", "", None
        proposal.save()
        retitle(proposal)
        log(proposal, self.scope, action, detail, **about)

    def _matching(self, id: Any) -> QuerySet[Proposal]:
        text = str(id)
        return self.all().filter(pk=text) if text.isdecimal() else self.all().none()

    def _move(
        self,
        proposal: Proposal,
        status: str,
        action: str,
        signal: Signal,
        detail: str = "",
        **sent: Any,
    ) -> None:
        proposal.status = status
        proposal.save()
        log(proposal, self.scope, action, detail)
        # Robust, so that a failing receiver cannot make a finished change look as if it failed.
        transaction.on_commit(
            lambda: signal.send_robust(Proposal, proposal=proposal, scope=self.scope, **sent),
            using=self.database,
        )


def advance(proposal: Proposal, version: int | None) -> None:
    if version not in (None, proposal.version):
        raise Conflict("A reviewer has changed the proposal since it was last saved.")
    proposal.version += 1
    proposal.changed_in = proposal.version


def _wrong_state(proposal: Proposal, wanted: Sequence[str]) -> TeachersAidError:
    if proposal.status == Status.APPLIED:
        return AlreadyApplied(_("Proposal %(id)s was already applied.") % {"id": proposal.pk})
    names = {
        "id": proposal.pk,
        "status": str(Status(proposal.status).label).lower(),
        "wanted": _(" or ").join(str(Status(status).label).lower() for status in wanted),
    }
    return ProposalError(_("Proposal %(id)s is %(status)s, not %(wanted)s.") % names)
