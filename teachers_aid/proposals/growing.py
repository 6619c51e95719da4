"""Stores a plan again and again as a chat grows it, at the cost of what is new."""

from __future__ import annotations

from typing import Any

from teachers_aid.models import Proposal
from teachers_aid.plan import ChangePlan
from teachers_aid.proposals.service import Proposals


class GrowingDraft:
    def __init__(self, proposals: Proposals, plan: ChangePlan) -> None:
        """As the plan is now, it is stored or it is empty."""
        self._proposals = proposals
        self._plan = plan
        self._note()

    def save(self, proposal: Proposal, *, in_full: bool = False) -> Proposal:
        """Raises Conflict if someone else has changed the proposal since it was fetched."""
        plan, count = self._plan, len(self._before[0])
        added = plan.operations[count:]
        # Moving a row to where learners are makes the earlier changes to it live too.
        in_full |= any(each.live and each.action != "create" for each in added)
        if in_full or not count or self._state(count) != self._before:
            proposal = self._proposals.save_draft(proposal.pk, plan, version=proposal.version)
        elif added or plan.needs_action != proposal.needs_action:
            proposal = self._proposals.extend_draft(proposal.pk, plan, count, proposal.version)
        self._note()
        return proposal

    def _note(self) -> None:
        self._before = self._state(len(self._plan.operations))

    def _state(self, count: int) -> tuple[Any, ...]:
        earlier = self._plan.operations[:count]
        # A second reading changes an operation where it stands.
        return earlier, [each.second_reading for each in earlier], list(self._plan.left_out)
