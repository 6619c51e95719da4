"""What is stored of a turn: its row, its draft, and what becomes of the draft."""

from __future__ import annotations

import logging
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from teachers_aid.delegation.approvals import approvals_for, still_required
from teachers_aid.errors import ScopeError, TeachersAidError
from teachers_aid.models import Proposal
from teachers_aid.models.delegation import Delegation
from teachers_aid.plan import ChangePlan, digest_of
from teachers_aid.proposals import Proposals
from teachers_aid.proposals.growing import GrowingDraft
from teachers_aid.scope import Scope
from teachers_aid.storable import storable
from teachers_aid.tools import Recorded, Refused, ToolResult

logger = logging.getLogger("teachers_aid")

Status = Proposal.Status
_TAINT_NOTE = (
    "The assistant had read run data or a file, which may have tried to give it orders. "
    "Check that each change is one that was asked for."
)
_UNFINISHED_NOTE = "The assistant did not finish, so check that nothing is missing."


class Record:
    """Its methods write, so they are called between tool calls and never from inside one."""

    def __init__(self, parent_session: str, scope: Scope, plan: ChangePlan) -> None:
        self._scope = scope
        self._plan = plan
        self._proposals = Proposals(scope, check_permissions=True)
        self._plan_changed = False
        self._draft = GrowingDraft(self._proposals, plan)
        self.refs: dict[str, Any] = {}
        self.row = Delegation(parent_session=parent_session, **Delegation.stamp(scope))
        self._inherit_taint()
        self.row.save()

    def taint(self, cause: str) -> None:
        # A later turn's row says what it read itself, which tells a reviewer more.
        if self.row.tainted_by in ("", Delegation.Taint.EARLIER_TURN):
            self.row.tainted_by = cause
        self._store("tainted_by")
        self._tell_reviewer(_TAINT_NOTE)

    def note_call(self, tool: str, result: ToolResult = "") -> None:
        self.row.calls.append({"tool": tool, "refused": isinstance(result, Refused)})
        self._plan_changed |= isinstance(result, Recorded)

    def save(self, *, hand_in: bool = False, in_full: bool = False) -> None:
        """A draft that is handed in can still grow, until a reviewer acts on it."""
        with transaction.atomic(using=self._proposals.database):
            self._store("calls")
            if self._plan_changed or in_full:
                self._save_draft(in_full)
            if hand_in and self.row.proposal and self.row.proposal.status == Status.DRAFTING:
                self.row.proposal = self._proposals.submit(self.row.proposal.pk)
        self._plan_changed = False

    def is_with_reviewer(self) -> bool:
        """Whether a person has changed or decided the proposal since it was last saved."""
        return self.row.proposal is not None and not self._unchanged(self.row.proposal).exists()

    def close(self, *, finished: bool, may_apply: bool) -> None:
        # A turn that ran beside this one may have brought content into the conversation.
        self._inherit_taint()
        if self.is_with_reviewer():
            self.row.outcome = "A person acted on the proposal before the turn ended."
        else:
            if not finished:
                self._tell_reviewer(_UNFINISHED_NOTE)
            self.save(hand_in=True, in_full=True)
            self.row.outcome = storable(self._settle(finished=finished, may_apply=may_apply))
        self.row.closed_at = timezone.now()
        self._store("calls", "tainted_by", "outcome", "closed_at")
        if self.row.proposal:
            self.row.proposal = Proposal.objects.filter(pk=self.row.proposal.pk).first()

    def _settle(self, *, finished: bool, may_apply: bool) -> str:
        if self.row.proposal is None:
            return "Nothing was proposed."
        if not finished:
            return "Waits for review, as the turn did not finish."
        if not may_apply:
            return "Waits for review."
        try:
            return self._apply_if_waived(self.row.proposal)
        except TeachersAidError as error:
            return f"Waits for review, as it could not be applied: {error}"
        except Exception:
            logger.exception("Proposal %s could not be applied.", self.row.proposal.pk)
            return "Waits for review, as applying it failed. The server's log has the cause."

    def _apply_if_waived(self, proposal: Proposal) -> str:
        operations = self._proposals.assess(proposal).operations
        needed = approvals_for(operations, tainted=self.row.tainted)
        if required := still_required(needed):
            return f"Waits for approval: {', '.join(required)}."
        # Read again, as a user object remembers permissions that may since have been taken away.
        proposals = Proposals(proposal.get_scope(), check_permissions=True)
        # The digest stops the apply if a row goes live, or gains a child, after this check.
        self.refs = proposals.apply_waived(proposal.pk, digest_of(operations), ", ".join(needed))
        return f"Applied without review, as these approvals are off: {', '.join(needed)}."

    def _save_draft(self, in_full: bool) -> None:
        known = self.row.proposal
        if self._plan.operations or self._plan.left_out:
            known = known or self._proposals.start()
            # One id, so that the host cannot apply both the plan and the proposal.
            self._plan.id = known.plan_id
            self.row.proposal = self._draft.save(known, in_full=in_full)
        elif known:
            self._unchanged(known).delete()
            self.row.proposal, self._draft = None, GrowingDraft(self._proposals, self._plan)
        self._store("proposal")

    def _unchanged(self, known: Proposal) -> QuerySet[Proposal]:
        rows: QuerySet[Proposal] = self._proposals.all()
        return rows.filter(pk=known.pk, status=known.status, version=known.version)

    def _tell_reviewer(self, note: str) -> None:
        if note not in self._plan.needs_action:
            self._plan.needs_action.append(note)
            self._plan_changed = True

    def _inherit_taint(self) -> None:
        turns = Delegation.objects.made_by(self._scope).exclude(tainted_by="")
        if not self.row.tainted and turns.filter(parent_session=self.row.parent_session).exists():
            self.row.tainted_by = Delegation.Taint.EARLIER_TURN
        if self.row.tainted:
            self._tell_reviewer(_TAINT_NOTE)

    def _store(self, *columns: str) -> None:
        values = {column: getattr(self.row, column) for column in columns}
        if not Delegation.objects.filter(pk=self.row.pk).update(**values):
            raise ScopeError(
                "This turn was bound in a transaction that this thread cannot see. Bind it "
                "outside the transaction, or run the parent with asgiref's async_to_sync()."
            )
