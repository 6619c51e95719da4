"""A reviewer's decisions about the items of a proposal, one item at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from teachers_aid.catalog import ScopedRows, get_catalog, read_only
from teachers_aid.chat import ChatDriver
from teachers_aid.course.question import Question
from teachers_aid.drivers import get_driver
from teachers_aid.errors import Conflict, NotFound, Refusal, ScopeError
from teachers_aid.models import Proposal, ProposedOperation
from teachers_aid.models.base import APPROVE, AUTHOR
from teachers_aid.plan import ChangeOperation, ChangePlan, digest_of
from teachers_aid.proposals.review import drops
from teachers_aid.proposals.review.edits import Edit, ItemEditor, may_view
from teachers_aid.proposals.service import Proposals
from teachers_aid.proposals.store import log, store_operations
from teachers_aid.scope import Scope
from teachers_aid.validation import PlanBuilder

Decision = ProposedOperation.Decision
OPEN_TO_REVIEW = (Proposal.Status.PENDING, Proposal.Status.APPROVED)
_CHANGES = ("kept", "restored", "dropped", "edited", "rewritten", "rechecked")


class Overtaken(Conflict):
    """Someone changed the proposal after the reviewer last saw it."""

    def __init__(self, proposal: Proposal) -> None:
        event = proposal.events.filter(action__in=_CHANGES).last()
        self.version = proposal.version
        self.changed_by = event.actor_name if event else proposal.author_name
        what = f" ({event.action}: {event.detail})" if event and event.detail else ""
        super().__init__(
            f"{self.changed_by} has changed this proposal since you saw it{what}. "
            "Look at it again, then repeat what you did."
        )


@dataclass(frozen=True)
class Decided:
    proposal: Proposal
    # By key, the new decision for each item that it touched.
    items: dict[str, str]


class Review:
    """`version` is the one that the reviewer saw. If it is old, Overtaken is raised."""

    def __init__(self, scope: Scope, id: Any, *, check_permissions: bool = False) -> None:
        if check_permissions and not (scope.has_perm(AUTHOR) or scope.has_perm(APPROVE)):
            raise ScopeError("Only the author or an approver can review a proposal.")
        self.scope = scope
        self.proposals = Proposals(scope, check_permissions=check_permissions)
        self._id = id

    @cached_property
    def reader(self) -> ScopedRows:
        """Says which of the site's rows this reviewer may see."""
        checks = self.proposals.check_permissions
        return ScopedRows(get_catalog(), self.scope, check_permissions=checks)

    def editor(self, proposal: Proposal, key: str) -> ItemEditor:
        rows = proposal.operations.filter(item=find_lead(proposal, key).key)
        item = [row.operation for row in rows]
        # An item is replaced from its lead on, so no part of it may come earlier.
        if proposal.undoes_id or item[0].key != key:
            raise Refusal("this item can only be kept or dropped.")
        if not may_view(self.reader, item):
            raise ScopeError("To change this item, you need the permission to view its rows.")
        return ItemEditor(proposal, item)

    def keep(self, key: str, version: int) -> Decided:
        """A dropped item comes back with what it needs, and with what its drop took along."""
        with self.locked(version) as proposal:
            lead = find_lead(proposal, key)
            returned = drops.bring_back(lead) if lead.decision == Decision.DROPPED else ()
            proposal.operations.filter(item=key).update(decision=Decision.KEPT)
            if returned:
                self.proposals.record_change(proposal, "restored", str(lead))
            elif lead.decision == Decision.OPEN:
                # The operations are the same, so an approval holds.
                proposal.version += 1
                proposal.save(update_fields=["version"])
                log(proposal, self.scope, "kept", str(lead))
        return Decided(proposal, {**dict.fromkeys(returned, Decision.OPEN), key: Decision.KEPT})

    def drop(self, key: str, version: int) -> Decided:
        """Whatever needs the item goes with it."""
        with self.locked(version) as proposal:
            lead = find_lead(proposal, key)
            gone = () if lead.decision == Decision.DROPPED else drops.take_out(lead)
            if gone:
                self.proposals.record_change(proposal, "dropped", str(lead))
        return Decided(proposal, dict.fromkeys([key, *gone], Decision.DROPPED))

    def edit(
        self,
        key: str,
        version: int,
        values: Mapping[str, Any] | None = None,
        question: Question | None = None,
    ) -> Decided:
        """`values` are by the host's columns. A question is given whole, with its answers."""
        edit = Edit(values or {}, question)
        with self.locked(version) as proposal:
            return self._change(proposal, key, "edited", lambda item: item.edited(edit))

    def replace(self, key: str, version: int, operations: Sequence[ChangeOperation]) -> Decided:
        if not operations:
            raise Refusal("an item needs an operation. To take it out, drop it.")
        with self.locked(version) as proposal:
            return self._change(proposal, key, "edited", lambda item: operations)

    def rewrite(self, key: str, note: str, driver: ChatDriver | None = None) -> Decided:
        return self.take_rewrite(key, self.ask_for_rewrite(key, note, driver))

    def ask_for_rewrite(self, key: str, note: str, driver: ChatDriver | None = None) -> Edit:
        """The slow half of rewrite(), which locks and changes nothing."""
        with self.locked() as proposal:
            editor = self._kept_editor(proposal, key)
        return editor.rewritten(driver or get_driver(), note)

    def take_rewrite(self, key: str, edit: Edit) -> Decided:
        """Other items may have changed while the model wrote, but not this one."""
        with self.locked() as proposal:
            if digest_of(self._kept_editor(proposal, key).item) != edit.replaces:
                raise Conflict("The item was changed while it was being rewritten, so it stays.")
            return self._change(proposal, key, "rewritten", lambda item: item.edited(edit))

    def approve(self, version: int, digest: str) -> Proposal:
        """`digest` is that of the operations as Proposals.assess() gave them to the reviewer."""
        with self.locked(version) as proposal:
            if digest != proposal.digest:
                assessment = self.proposals.assess(proposal)
                if digest == digest_of(assessment.operations):
                    self.proposals.refresh(proposal, assessment)
            return self.proposals.approve(self._id, digest)

    @contextmanager
    def locked(self, version: int | None = None) -> Iterator[Proposal]:
        with self.proposals.locked(self._id, *OPEN_TO_REVIEW) as proposal:
            if version is not None and version != proposal.version:
                raise Overtaken(proposal)
            yield proposal

    def _kept_editor(self, proposal: Proposal, key: str) -> ItemEditor:
        if find_lead(proposal, key).decision == Decision.DROPPED:
            raise Conflict("This item is dropped. Keep it first.")
        return self.editor(proposal, key)

    def _change(
        self,
        proposal: Proposal,
        key: str,
        action: str,
        make: Callable[[ItemEditor], Sequence[ChangeOperation]],
    ) -> Decided:
        editor = self._kept_editor(proposal, key)
        plan = _plan_with_all_keys(proposal)
        with editor.author.tenant_context(), read_only(self.proposals.database):
            lead = PlanBuilder(editor.author, plan).replace(key, *make(editor))[0]
        store_operations(proposal, plan.operations)
        # Nobody has read a model's new version yet.
        decision = Decision.KEPT if action == "edited" else Decision.OPEN
        proposal.operations.filter(item=key).update(decision=decision)
        self.proposals.record_change(proposal, action, lead.description)
        return Decided(proposal, {key: decision})


def find_lead(proposal: Proposal, key: str) -> ProposedOperation:
    lead = proposal.operations.filter(key=key, item=key).first() if "\0" not in key else None
    if lead is None:
        raise NotFound("not_found: the proposal has no such item.")
    return lead


def _plan_with_all_keys(proposal: Proposal) -> ChangePlan:
    """The kept operations, in a plan that will not give a new one the key of a dropped one."""
    rows = list(proposal.operations.all())
    plan = ChangePlan([row.operation for row in rows], proposal.summary, proposal.plan_id)
    dropped = {row.key for row in rows if row.decision == Decision.DROPPED}
    plan.operations[:] = [each for each in plan.operations if each.key not in dropped]
    return plan
