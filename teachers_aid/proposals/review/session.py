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
from teachers_aid.models import Proposal, ProposalEvent, ProposedOperation
from teachers_aid.models.base import APPROVE, AUTHOR
from teachers_aid.plan import ChangeOperation, digest_of
from teachers_aid.proposals import history
from teachers_aid.proposals.review import drops, outdated, structure
from teachers_aid.proposals.review.edits import Edit, ItemEditor, may_view
from teachers_aid.proposals.service import Proposals
from teachers_aid.proposals.store import store_operations
from teachers_aid.proposals.wording import removes
from teachers_aid.scope import Scope
from teachers_aid.storable import storable_json
from teachers_aid.translation import gettext as _
from teachers_aid.validation import PlanBuilder, PlanChecker

Decision = ProposedOperation.Decision
OPEN_TO_REVIEW = (Proposal.Status.PENDING, Proposal.Status.APPROVED)
_Make = Callable[[ItemEditor], Sequence[ChangeOperation]]


class Overtaken(Conflict):
    """What the reviewer acted on has changed since they saw it."""

    def __init__(self, proposal: Proposal, changes: Sequence[ProposalEvent] = ()) -> None:
        self.version = proposal.version
        self.changed_by = changes[-1].actor_name if changes else proposal.author_name
        self.changes = [history.event_json(event) for event in changes]
        message = _("This has changed since you saw it. Look again, then repeat what you did.")
        super().__init__(f"{message} {history.told(changes)}." if changes else message)


@dataclass(frozen=True)
class Decided:
    proposal: Proposal
    # By key, the new decision for each item that it touched.
    items: dict[str, str]
    # What others changed elsewhere in the plan, after the version that the reviewer saw.
    news: Sequence[ProposalEvent] = ()


class Review:
    """`version` is the one that the reviewer saw. A later change to their item raises Overtaken."""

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
            raise Refusal(_("This item can only be kept or dropped."))
        if not may_view(self.reader, item):
            raise ScopeError(_("To change this item, you need the permission to view its rows."))
        return ItemEditor(proposal, item)

    def editor_as_seen(self, proposal: Proposal, now: ItemEditor, version: int) -> ItemEditor:
        """The item as it was in that version, to tell what a person has changed in a form."""
        key = now.lead.key
        changes = history.changes_since(proposal, version)
        earlier = next((each.before for each in changes if each.item == key and each.before), None)
        if earlier is None:
            return now
        return now.as_it_was(proposal, [ChangeOperation.from_stored(each) for each in earlier])

    def keep(self, key: str, version: int) -> Decided:
        """A dropped item comes back with what it needs, and with what its drop took along."""
        with self.locked(version, key) as proposal:
            lead, news = find_lead(proposal, key), self._news(proposal, version)
            returned = drops.bring_back(lead) if lead.decision == Decision.DROPPED else set()
            return Decided(proposal, self._keep(proposal, lead, returned), news)

    def drop(self, key: str, version: int) -> Decided:
        """Whatever needs the item goes with it."""
        with self.locked(version, key) as proposal:
            lead, news = find_lead(proposal, key), self._news(proposal, version)
            gone = {key}
            if lead.decision != Decision.DROPPED or lead.left_out:
                gone = drops.take_out(lead)
                self._record(proposal, "dropped", lead.operation, along=sorted(gone - {key}))
        return Decided(proposal, dict.fromkeys([key, *gone], Decision.DROPPED), news)

    def keep_mine(self, key: str, version: int) -> Decided:
        """An out-of-date row stays, and no revision asks again until its passage changes."""
        with self.locked(version, key) as proposal:
            lead, news = find_lead(proposal, key), self._news(proposal, version)
            item = outdated.kept_as_it_is(get_catalog(), self.editor(proposal, key).item)
            gone = dict.fromkeys(self._drop_containers_deletes(proposal, lead), Decision.DROPPED)
            if lead.decision == Decision.DROPPED:
                self._keep(proposal, lead, drops.bring_back(lead))
            return Decided(
                proposal, gone | self._change(proposal, key, "edited", lambda _: item), news
            )

    def edit(
        self,
        key: str,
        version: int,
        values: Mapping[str, Any] | None = None,
        question: Question | None = None,
        place: Any = None,
    ) -> Decided:
        """`values` are by the host's columns. A question is given whole, with its answers.

        `place` is the id or the "$ref" of another module or test of the course, to move it to.
        """
        edit = Edit(values or {}, question)
        return self._edit(key, version, lambda item: item.edited(edit), place)

    def add_question(self, key: str, version: int, question: Question) -> Decided:
        """Last in the test that this item is, or is in."""
        with self.locked(version, key) as proposal:
            editor, news = self._kept_editor(proposal, key), self._news(proposal, version)
            item = structure.new_question(editor, question, f"own{proposal.version}")
            for event in history.changes_since(proposal, version):
                is_same = (event.action, event.detail) == ("added", _title(item[0]))
                if is_same and history.is_by(event, self.scope):
                    earlier = self.editor(proposal, event.item)
                    if _is_repeat(earlier, editor, question):
                        return Decided(proposal, {event.item: Decision.KEPT}, news)
            plan = structure.plan_with_all_keys(proposal)
            with read_only(editor.author):
                lead = PlanBuilder(editor.author, plan).add(*item)[0]
            store_operations(proposal, plan.operations)
            proposal.operations.filter(item=lead.key).update(decision=Decision.KEPT)
            self._record(proposal, "added", lead)
        return Decided(proposal, {lead.key: Decision.KEPT}, news)

    def replace(self, key: str, version: int, operations: Sequence[ChangeOperation]) -> Decided:
        if not operations:
            raise Refusal("an item needs an operation. To take it out, drop it.")
        return self._edit(key, version, lambda item: item.replaced(operations))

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
                message = _("The item was changed while it was being rewritten, so it stays.")
                raise Conflict(message)
            items = self._change(proposal, key, "rewritten", lambda item: item.edited(edit))
            return Decided(proposal, items)

    def approve(self, version: int, digest: str) -> Proposal:
        """`digest` is that of the operations as Proposals.assess() gave them to the reviewer."""
        with self.locked() as proposal:
            if not self.proposals.did_last(proposal, "approved"):
                require_current(proposal, version)
            return self.proposals.approve(self._id, digest)

    @contextmanager
    def locked(self, version: int | None = None, key: str | None = None) -> Iterator[Proposal]:
        """As the reviewer saw it in `version`: the item with this key, or else all of it."""
        with self.proposals.locked(self._id, *OPEN_TO_REVIEW) as proposal:
            if version is not None and key is not None and 0 < version <= proposal.version:
                news = self._news(proposal, version)
                if any(key in history.items_of(event) for event in news):
                    raise Overtaken(proposal, news)
            elif version is not None:
                require_current(proposal, version)
            yield proposal

    def _news(self, proposal: Proposal, version: int) -> list[ProposalEvent]:
        changes = history.changes_since(proposal, version)
        return [event for event in changes if history.is_news(event, self.scope)]

    def _keep(
        self, proposal: Proposal, lead: ProposedOperation, returned: set[str]
    ) -> dict[str, str]:
        proposal.operations.filter(item=lead.key).update(decision=Decision.KEPT)
        if returned:
            self._record(proposal, "restored", lead.operation, along=sorted(returned - {lead.key}))
        elif lead.decision == Decision.OPEN or not self._has_read(proposal, lead.key):
            # The operations are the same, so an approval holds.
            proposal.version += 1
            proposal.save(update_fields=["version"])
            history.log(proposal, self.scope, "kept", _title(lead.operation), item=lead.key)
        return {**dict.fromkeys(returned, Decision.OPEN), lead.key: Decision.KEPT}

    def _has_read(self, proposal: Proposal, key: str) -> bool:
        return history.Seen(proposal, self.scope).has_read(key)

    def _drop_containers_deletes(self, proposal: Proposal, lead: ProposedOperation) -> set[str]:
        """Those that were to follow this row's own, and would now take it along."""
        if not removes(lead.operation):
            return set()
        author, gone = proposal.get_scope(), set[str]()
        others = [op for op in proposal.plan.operations if lead.key not in (op.key, op.part_of)]
        with read_only(author):
            known = {each.operation.key for each in self.proposals.assess(proposal).problems}
            for problem in PlanChecker(author).check(others).problems:
                if problem.operation.action == "delete" and problem.operation.key not in known:
                    row = find_lead(proposal, problem.operation.part_of or problem.operation.key)
                    gone |= drops.take_out(row)
                    self._record(proposal, "dropped", row.operation)
        return gone

    def _kept_editor(self, proposal: Proposal, key: str) -> ItemEditor:
        """An item that came left out can be mended, which brings it into the plan."""
        lead = find_lead(proposal, key)
        if lead.decision == Decision.DROPPED and not lead.left_out:
            raise Conflict(_("This item is dropped. Keep it first."))
        return self.editor(proposal, key)

    def _edit(self, key: str, version: int, make: _Make, place: Any = None) -> Decided:
        with self.locked(version, key) as proposal:
            news = self._news(proposal, version)
            return Decided(proposal, self._change(proposal, key, "edited", make, place), news)

    def _change(
        self, proposal: Proposal, key: str, action: str, make: _Make, place: Any = None
    ) -> dict[str, str]:
        old = editor = self._kept_editor(proposal, key)
        row = find_lead(proposal, key)
        returned = drops.bring_back(row) if row.left_out else set()
        if place is not None:
            structure.move(self.proposals, row, editor, str(place))
            editor = self.editor(proposal, key)
        plan = structure.plan_with_all_keys(proposal)
        with read_only(editor.author):
            item = PlanBuilder(editor.author, plan).replace(key, *make(editor))
        if action == "edited" and digest_of(item) == digest_of(old.item):
            return self._keep(proposal, row, returned)
        store_operations(proposal, plan.operations)
        # Nobody has read a model's new version yet.
        decision = Decision.KEPT if action == "edited" else Decision.OPEN
        proposal.operations.filter(item=key).update(decision=decision)
        if row.position == 1:
            _follow_title(proposal, old.lead, item[0])
        before = storable_json([each.to_dict() for each in old.item], exact=True)
        self._record(proposal, action, item[0], along=sorted(returned - {key}), before=before)
        return {**dict.fromkeys(returned, Decision.OPEN), key: decision}

    def _record(self, proposal: Proposal, action: str, lead: ChangeOperation, **about: Any) -> None:
        self.proposals.record_change(proposal, action, _title(lead), item=lead.key, **about)


def require_current(proposal: Proposal, version: int) -> None:
    """For a step that is about the whole plan. That others have kept items is no change."""
    if not proposal.changed_in <= version <= proposal.version:
        raise Overtaken(proposal, history.changes_since(proposal, version))


def find_lead(proposal: Proposal, key: str) -> ProposedOperation:
    lead = proposal.operations.filter(key=key, item=key).first() if "\0" not in key else None
    if lead is None:
        raise NotFound(_("The proposal has no such item."))
    return lead


def _is_repeat(added: ItemEditor, beside: ItemEditor, question: Question) -> bool:
    """A double click. Questions with one prompt may differ in their answers, or in their test."""
    earlier = added.question()
    is_same = earlier is not None and set(earlier.options) == set(question.options)
    return is_same and added.question_holder() == beside.question_holder()


def _title(lead: ChangeOperation) -> str:
    entity = None if lead.relation else get_catalog().entities.get(lead.entity)
    label = entity.label(lead.values_after) if entity else ""
    return label or lead.description


def _follow_title(proposal: Proposal, old: ChangeOperation, new: ChangeOperation) -> None:
    """A draft is named after its course, and is renamed with it."""
    entity = get_catalog().entities.get(old.entity)
    if entity and old.action == "create":
        column = entity.roles.get("title", "")
        was, now = (entity.to_plain(column, op.attributes.get(column) or "") for op in (old, new))
        if was and now and proposal.summary.endswith(was):
            proposal.summary = proposal.summary.removesuffix(was) + now
