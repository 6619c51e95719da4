"""The life of a stored proposal: drafting, pending, approved, then applied or rejected."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import router, transaction
from django.db.models import F, QuerySet
from django.dispatch import Signal
from django.utils import timezone

from teachers_aid import signals
from teachers_aid.apply import PlanApplier
from teachers_aid.catalog import read_only
from teachers_aid.errors import (
    AlreadyApplied,
    Conflict,
    NotFound,
    PlanError,
    ProposalError,
    ScopeError,
)
from teachers_aid.models import Proposal
from teachers_aid.models.base import APPROVE
from teachers_aid.plan import ChangePlan, digest_of
from teachers_aid.proposals.permissions import require_permissions
from teachers_aid.proposals.store import (
    append_operations,
    log,
    store_operations,
    store_plan,
    store_results,
)
from teachers_aid.proposals.undo import inverse_of, restoration_for
from teachers_aid.scope import Scope
from teachers_aid.validation import Assessment, PlanChecker
from teachers_aid.validation.checker import host_objections

Status = Proposal.Status
_MOVED = (
    "Since this was reviewed, what it deletes or what learners can see of it has changed. "
    "Review it again."
)


class _Outdated(Exception):
    """Carries the fresh assessment out of the transaction that it rolls back."""


class Proposals:
    """With `check_permissions`, as in the admin and the workspace, Django's permissions count."""

    def __init__(self, scope: Scope, *, check_permissions: bool = False) -> None:
        self.scope = scope
        self.check_permissions = check_permissions
        self.database = router.db_for_write(Proposal)

    def all(self) -> QuerySet[Proposal]:
        rows: QuerySet[Proposal] = Proposal.objects.visible_to(self.scope)
        return rows

    def find(self, id: Any) -> Proposal:
        proposal = self._matching(id).first()
        if proposal is None:
            raise NotFound("not_found: there is no proposal with that id.")
        return proposal

    def create(self, plan: ChangePlan, *, coverage: Any = None) -> Proposal:
        """Check the plan and store it for review. `coverage` is a draft's `result.coverage`."""
        return self._create(Proposal(coverage=coverage and coverage.to_dict()), plan)

    def start(self, summary: str = "") -> Proposal:
        """An empty proposal for a chat, a run or a delegation to grow with save_draft()."""
        proposal = Proposal(status=Status.DRAFTING, **Proposal.stamp(self.scope))
        proposal.plan_id = (plan := ChangePlan(summary=summary)).id
        with transaction.atomic(using=self.database):
            store_plan(proposal, plan, [])
            log(proposal, self.scope, "started")
        return proposal

    def save_draft(
        self, id: Any, plan: ChangePlan, *, coverage: Any = None, version: int | None = None
    ) -> Proposal:
        """With the `version` last saved, a pending one can grow until a reviewer acts on it."""
        states = [Status.DRAFTING] if version is None else [Status.DRAFTING, Status.PENDING]
        with self.locked(id, *states) as proposal:
            _advance(proposal, version)
            proposal.coverage = coverage.to_dict() if coverage else proposal.coverage
            store_plan(proposal, plan, self._assess(proposal, plan).operations)
        return proposal

    def extend_draft(self, id: Any, plan: ChangePlan, start: int, version: int) -> Proposal:
        """Like save_draft(), where a PlanBuilder has only added the operations from `start` on."""
        with self.locked(id, Status.DRAFTING, Status.PENDING) as proposal:
            _advance(proposal, version)
            append_operations(proposal, plan, start)
        return proposal

    def submit(self, id: Any) -> Proposal:
        """Hand a drafting proposal in for review."""
        with self.locked(id, Status.DRAFTING) as proposal:
            if not proposal.plan.operations:
                raise ProposalError("Nothing has been proposed, so there is nothing to review.")
            self._move(proposal, Status.PENDING, "created", signals.proposal_created)
        return proposal

    def assess(self, proposal: Proposal) -> Assessment:
        """Check the kept operations against the database as it is now."""
        return self._assess(proposal, proposal.plan)

    def approve(self, id: Any, digest: str) -> Proposal:
        self._require_approver()
        with self.locked(id, Status.PENDING, Status.APPROVED) as proposal:
            plan = proposal.plan
            if digest_of(plan.operations) != digest:
                raise Conflict("The proposal has changed since you saw it. Review it again.")
            assessment = self._require_sound(proposal, plan)
            self._require_permissions(assessment)
            if digest_of(assessment.operations) == digest:
                proposal.approved_digest = digest
                proposal.approved_by, proposal.approved_at = self.scope.name[:255], timezone.now()
                self._move(proposal, Status.APPROVED, "approved", signals.proposal_approved)
                return proposal
            self.refresh(proposal, assessment)
        raise Conflict(_MOVED)

    def reject(self, id: Any, reason: str = "") -> Proposal:
        """Also how an author withdraws a proposal."""
        with self.locked(id, Status.DRAFTING, Status.PENDING, Status.APPROVED) as proposal:
            self._move(proposal, Status.REJECTED, "rejected", signals.proposal_rejected, reason)
        return proposal

    def apply(self, id: Any, allow_live: bool = False) -> dict[str, Any]:
        """Apply an approved proposal under its author's scope; return each ref's id."""
        if self.check_permissions:
            self._require_approver()
        try:
            with self.locked(id, Status.APPROVED) as proposal:
                return self._apply(proposal, allow_live)
        except _Outdated as outdated:
            with self.locked(id, Status.APPROVED) as proposal:
                self.refresh(proposal, outdated.args[0])
            raise Conflict(_MOVED) from None

    def apply_waived(self, id: Any, digest: str, waived: str) -> dict[str, Any]:
        """For host code whose settings waive every approval that this pending proposal needs."""
        try:
            with self.locked(id, Status.PENDING) as proposal:
                proposal.approved_digest = digest
                log(proposal, self.scope, "waived", waived)
                return self._apply(proposal, allow_live=True)
        except _Outdated:
            raise Conflict(_MOVED) from None

    def undo(self, id: Any) -> Proposal:
        """Propose the inverse of an applied proposal. It is reviewed like any other."""
        with self.locked(id, Status.APPLIED) as original:
            if earlier := original.undone_by.exclude(status=Status.REJECTED).first():
                raise ProposalError(f"Proposal {earlier.pk} already undoes this one.")
            author = original.get_scope()
            with author.tenant_context():
                plan = inverse_of(original, author)
            # It must reach the same rows as the original, so it keeps that author's scope.
            return self._create(Proposal(undoes=original), plan, author)

    @contextmanager
    def locked(self, id: Any, *statuses: str) -> Iterator[Proposal]:
        """The proposal in one of these states, kept from other writers until the block ends."""
        with transaction.atomic(using=self.database):
            # A write must come first: SQLite ignores select_for_update().
            self._matching(id).update(version=F("version"))
            proposal = self.find(id)
            if proposal.status not in statuses:
                if proposal.status == Status.APPLIED:
                    raise AlreadyApplied(f"Proposal {proposal.pk} was already applied.")
                wanted = " or ".join(statuses)
                raise ProposalError(f"Proposal {proposal.pk} is {proposal.status}, not {wanted}.")
            yield proposal

    def refresh(self, proposal: Proposal, assessment: Assessment) -> None:
        """Inside locked(): store the marks as they are now, for a new review."""
        store_operations(proposal, assessment.operations)
        self.record_change(proposal, "rechecked")

    def record_change(self, proposal: Proposal, action: str, detail: str = "") -> None:
        """Inside locked(): the operations have changed, which voids an approval."""
        proposal.version += 1
        if proposal.status == Status.APPROVED:
            proposal.status = Status.PENDING
            proposal.approved_digest, proposal.approved_by, proposal.approved_at = "", "", None
        proposal.save()
        log(proposal, self.scope, action, detail)

    def _create(
        self, proposal: Proposal, plan: ChangePlan, author: Scope | None = None
    ) -> Proposal:
        for column, value in Proposal.stamp(author or self.scope).items():
            setattr(proposal, column, value)
        proposal.plan_id = plan.id
        # A copy gives a key to any operation that was appended to the list by hand.
        plan = ChangePlan(
            list(plan.operations), plan.summary, plan.id, plan.needs_action, plan.source
        )
        operations = self._require_sound(proposal, plan).operations
        with transaction.atomic(using=self.database):
            store_plan(proposal, plan, operations)
            self._move(proposal, Status.PENDING, "created", signals.proposal_created)
        return proposal

    def _apply(self, proposal: Proposal, allow_live: bool) -> dict[str, Any]:
        author, restoration = proposal.get_scope(), restoration_for(proposal)

        def confirm(assessment: Assessment) -> None:
            if digest_of(assessment.operations) != proposal.approved_digest:
                raise _Outdated(assessment)
            self._require_permissions(assessment)
            if proposal.status == Status.PENDING:
                # Nobody approved the stored marks, so they may be older than these.
                store_operations(proposal, assessment.operations)

        applied = PlanApplier(author).apply_reviewed(
            proposal.plan, allow_live=allow_live, confirm=confirm, restoration=restoration
        )
        with author.tenant_context():
            store_results(proposal, applied.ids, PlanChecker(author))
        proposal.applied_at = timezone.now()
        self._move(proposal, Status.APPLIED, "applied", signals.proposal_applied, refs=applied.refs)
        return applied.refs

    def _assess(self, proposal: Proposal, plan: ChangePlan) -> Assessment:
        author = self._author(proposal)
        with author.tenant_context(), read_only(self.database):
            checker = PlanChecker(author, restoration=restoration_for(proposal))
            assessment = checker.check(plan.operations)
            assessment.objections = host_objections(plan, assessment.operations, author)
        return assessment

    def _require_sound(self, proposal: Proposal, plan: ChangePlan) -> Assessment:
        if not plan.operations:
            raise PlanError("The plan is empty, so there is nothing to review.")
        assessment = self._assess(proposal, plan)
        assessment.raise_problems()
        return assessment

    def _author(self, proposal: Proposal) -> Scope:
        is_own = proposal.author_scope == self.scope.to_dict()
        return self.scope if is_own else proposal.get_scope()

    def _require_approver(self) -> None:
        if self.scope.kind != "person":
            raise ScopeError("Only a person can approve a proposal.")
        if self.check_permissions and not self.scope.has_perm(APPROVE):
            raise ScopeError(f"This needs the permission {APPROVE}.")

    def _require_permissions(self, assessment: Assessment) -> None:
        if self.check_permissions:
            require_permissions(self.scope, assessment.operations)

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


def _advance(proposal: Proposal, version: int | None) -> None:
    if version not in (None, proposal.version):
        raise Conflict("A reviewer has changed the proposal since it was last saved.")
    proposal.version += 1
