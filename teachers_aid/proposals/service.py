"""The life of a stored proposal: drafting, pending, approved, then applied or rejected."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy

from teachers_aid import signals
from teachers_aid.agent.chat_reading import leave_out_disputed
from teachers_aid.apply import PlanApplier
from teachers_aid.apply.picture_files import removing_files_on_failure
from teachers_aid.catalog import read_only
from teachers_aid.errors import (
    Conflict,
    PlanError,
    ProposalError,
    ScopeError,
)
from teachers_aid.models import Proposal
from teachers_aid.models.base import APPROVE
from teachers_aid.plan import ChangeOperation, ChangePlan, digest_of
from teachers_aid.proposals.approval import (
    covers,
    needs_second_approver,
    own_work_obstacle,
    require_permissions,
)
from teachers_aid.proposals.checking import ProposalChecker, approved_rival
from teachers_aid.proposals.history import log
from teachers_aid.proposals.results import store_results
from teachers_aid.proposals.states import ProposalStates, advance
from teachers_aid.proposals.store import (
    append_operations,
    store_operations,
    store_plan,
)
from teachers_aid.proposals.undo import inverse_of, restoration_for
from teachers_aid.scope import Scope
from teachers_aid.tools.plan_index import PlanIndex
from teachers_aid.translation import gettext as _
from teachers_aid.validation import Assessment, PlanBuilder

Status = Proposal.Status
_MOVED = gettext_lazy(
    "Since this was reviewed, what it deletes or what learners can see of it has changed. "
    "Review it again."
)


class _Outdated(Exception):
    """Carries the freshly checked operations out of the transaction that it rolls back."""


class Proposals(ProposalStates):
    """With `check_permissions`, as in the admin and the workspace, Django's permissions count."""

    def create(
        self, plan: ChangePlan, *, coverage: Any = None, author: Scope | None = None
    ) -> Proposal:
        """Check the plan and store it for review. `coverage` is a draft's `result.coverage`."""
        stamp = Proposal.stamp(author or self.scope)
        return self._create(Proposal(coverage=coverage and coverage.to_dict(), **stamp), plan)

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
            advance(proposal, version)
            proposal.coverage = coverage.to_dict() if coverage else proposal.coverage
            checker = ProposalChecker(proposal, self.scope)
            operations = checker.assess(plan).operations
            altered = store_plan(proposal, plan, operations, checker.left_out(plan))
            if altered and proposal.status == Status.PENDING:
                proposal.operations.filter(item__in=altered, decision="kept").update(
                    decision="open"
                )
                log(proposal, self.scope, "revised", along=sorted(altered))
        return proposal

    def extend_draft(self, id: Any, plan: ChangePlan, start: int, version: int) -> Proposal:
        """Like save_draft(), where a PlanBuilder has only added the operations from `start` on."""
        with self.locked(id, Status.DRAFTING, Status.PENDING) as proposal:
            advance(proposal, version)
            append_operations(proposal, plan, start)
        return proposal

    def submit(self, id: Any) -> Proposal:
        """Hand a drafting proposal in for review."""
        with self.locked(id, Status.DRAFTING) as proposal:
            if not proposal.operations.exists():
                raise ProposalError(_("Nothing has been proposed, so there is nothing to review."))
            # A turn that was stopped has not left them out itself.
            known = len((plan := proposal.plan).left_out)
            leave_out_disputed(plan, PlanIndex(PlanBuilder(self.scope, plan)).current())
            if len(plan.left_out) > known:
                proposal = self.save_draft(id, plan)
            self._move(proposal, Status.PENDING, "created", signals.proposal_created)
        return proposal

    def assess(self, proposal: Proposal) -> Assessment:
        """Check the kept operations against the database as it is now."""
        return ProposalChecker(proposal, self.scope).assess(proposal.plan)

    def approve(self, id: Any, digest: str) -> Proposal:
        """`digest` is of the operations that the person saw, as stored or as assessed."""
        self._require_approver()
        with self.locked(id, Status.PENDING, Status.APPROVED) as proposal:
            plan = proposal.plan
            assessment = ProposalChecker(proposal, self.scope).assess(plan)
            is_stored = digest == digest_of(plan.operations)
            is_covered = covers(digest, plan.operations, assessment.operations)
            if not (is_stored or is_covered):
                raise Conflict(_("The proposal has changed since you saw it. Review it again."))
            self._require_approvable(proposal, assessment)
            if not (is_stored and is_covered):
                self._refresh(proposal, assessment.operations)
            if is_covered:
                return self._approve(proposal, digest)
        raise Conflict(str(_MOVED))

    def reject(self, id: Any, reason: str = "") -> Proposal:
        """Also how an author withdraws a proposal."""
        with self.locked(id, Status.DRAFTING, Status.PENDING, Status.APPROVED) as proposal:
            proposal.is_withdrawn = self.is_author(proposal)
            action = "withdrawn" if proposal.is_withdrawn else "rejected"
            self._move(proposal, Status.REJECTED, action, signals.proposal_rejected, reason)
        return proposal

    def apply(self, id: Any, allow_live: bool = False) -> dict[str, Any]:
        """Apply an approved proposal under its author's scope; return each ref's id."""
        if self.check_permissions:
            self._require_approver()
        try:
            with removing_files_on_failure(), self.locked(id, Status.APPROVED) as proposal:
                return self._apply(proposal, allow_live)
        except _Outdated as outdated:
            with self.locked(id, Status.APPROVED) as proposal:
                self._refresh(proposal, outdated.args[0])
            raise Conflict(str(_MOVED)) from None

    def apply_waived(self, id: Any, digest: str, waived: str) -> dict[str, Any]:
        """For host code whose settings waive every approval that this pending proposal needs."""
        try:
            with removing_files_on_failure(), self.locked(id, Status.PENDING) as proposal:
                proposal.approved_digest = digest
                log(proposal, self.scope, "waived", waived)
                return self._apply(proposal, allow_live=True)
        except _Outdated:
            raise Conflict(str(_MOVED)) from None

    def undo(self, id: Any) -> Proposal:
        """Propose the inverse of an applied proposal. It is reviewed like any other."""
        with self.locked(id, Status.APPLIED) as original:
            if earlier := original.undone_by.exclude(status=Status.REJECTED).first():
                message = _("Proposal %(id)s already undoes this one.")
                raise ProposalError(message % {"id": earlier.pk})
            author = original.get_scope()
            with read_only(author):
                plan = inverse_of(original, author)
            # It must reach the same rows as the original, so it keeps that author's scope.
            stamp = Proposal.stamp(self.scope) | {"author_scope": original.author_scope}
            return self._create(Proposal(undoes=original, **stamp), plan)

    def undo_once(self, id: Any) -> Proposal:
        """For a door: the undo that this scope has already asked for, or else a new one."""
        with self.locked(id, Status.APPLIED) as original:
            waiting = original.undone_by.filter(status=Status.PENDING)
            return next(filter(self.is_author, waiting), None) or self.undo(id)

    def _create(self, proposal: Proposal, plan: ChangePlan) -> Proposal:
        proposal.plan_id = plan.id
        # A copy gives a key to any operation that was appended to the list by hand.
        plan = replace(plan, operations=list(plan.operations))
        if not (plan.operations or plan.left_out):
            raise PlanError(_("The plan is empty, so there is nothing to review."))
        checker, operations = ProposalChecker(proposal, self.scope), plan.operations
        # An inverse is checked as it is worked out.
        if proposal.undoes is None:
            assessment = checker.assess(plan)
            assessment.raise_problems()
            operations = assessment.operations
        checker.require_pictures(plan)
        left_out = checker.left_out(plan)
        with transaction.atomic(using=self.database):
            store_plan(proposal, plan, operations, left_out)
            self._move(proposal, Status.PENDING, "created", signals.proposal_created)
        return proposal

    def _approve(self, proposal: Proposal, digest: str) -> Proposal:
        if not self.did_last(proposal, "approved"):
            proposal.approved_digest = digest
            proposal.approved_by, proposal.approved_at = self.scope.name[:255], timezone.now()
            self._move(proposal, Status.APPROVED, "approved", signals.proposal_approved)
        return proposal

    def _refresh(self, proposal: Proposal, operations: Sequence[ChangeOperation]) -> None:
        """Store the marks as they are now, for a new review."""
        store_operations(proposal, operations)
        self.record_change(proposal, "rechecked")

    def _apply(self, proposal: Proposal, allow_live: bool) -> dict[str, Any]:
        author, restoration = proposal.get_scope(), restoration_for(proposal)
        plan = proposal.plan

        def confirm(assessment: Assessment) -> None:
            operations = [step.bare() for step in assessment.steps]
            if not covers(proposal.approved_digest, plan.operations, operations):
                raise _Outdated(assessment.operations)
            self._require_permissions(operations)
            if proposal.status == Status.PENDING:
                if needs_second_approver(is_live=any(op.live for op in operations)):
                    raise ScopeError(_("On this site, a second person has to approve this."))
                # Nobody approved the stored marks, so they may be older than these.
                store_operations(proposal, assessment.operations)

        applied = PlanApplier(author).apply_reviewed(
            plan, allow_live=allow_live, confirm=confirm, restoration=restoration
        )
        with author.tenant_context():
            store_results(proposal, applied, author)
        proposal.applied_at = timezone.now()
        self._move(proposal, Status.APPLIED, "applied", signals.proposal_applied, refs=applied.refs)
        self._mark_undone(proposal)
        return applied.refs

    def _mark_undone(self, undo: Proposal) -> None:
        """To undo an undo puts the proposal before it back in force, and so on down the line."""
        original, is_undone = undo.undoes, True
        if original:
            log(original, self.scope, "undone")
        while original:
            original.is_undone = is_undone
            original.save(update_fields=["is_undone"])
            original, is_undone = original.undoes, not is_undone

    def _require_approvable(self, proposal: Proposal, assessment: Assessment) -> None:
        if not assessment.operations:
            raise PlanError(_("Everything is dropped, so there is nothing to approve."))
        assessment.raise_problems()
        if rival := approved_rival(proposal):
            message = _(
                "Proposal %(id)s updates the same course, and is approved. Reject it first, or "
                "apply it and update the course again."
            )
            raise PlanError(message % {"id": rival})
        self._require_permissions(assessment.operations)
        if obstacle := own_work_obstacle(self.scope, proposal, assessment.operations):
            raise ScopeError(obstacle)

    def _require_approver(self) -> None:
        if self.scope.kind != "person":
            raise ScopeError(_("Only a person can approve a proposal."))
        if self.check_permissions and not self.scope.has_perm(APPROVE):
            raise ScopeError(_("This needs the permission %(name)s.") % {"name": APPROVE})

    def _require_permissions(self, operations: Sequence[ChangeOperation]) -> None:
        if self.check_permissions:
            require_permissions(self.scope, operations)
