"""Checks a proposal's plan as its author, whoever asks."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from teachers_aid.apply.provenance import SUPERSEDED, is_superseded
from teachers_aid.catalog import ScopedRows, get_catalog, read_only
from teachers_aid.models import Proposal, ProposalSource
from teachers_aid.plan import ChangeOperation, ChangePlan
from teachers_aid.proposals.undo import restoration_for
from teachers_aid.scope import Scope
from teachers_aid.validation import Assessment, PlanChecker
from teachers_aid.validation.objections import host_objections
from teachers_aid.validation.pictures import PlanPictures

_VERSION = ("record__series", "record__version")


def approved_rival(proposal: Proposal) -> Any:
    """The id of another update from the same version. Whichever applied first would void one."""
    own = ProposalSource.objects.filter(proposal=proposal)
    others = ProposalSource.objects.filter(proposal__status=Proposal.Status.APPROVED)
    found = others.exclude(proposal=proposal).values_list(*_VERSION, "proposal")
    mine = own.values_list(*_VERSION).first()
    return next((id for *version, id in found if tuple(version) == mine), None) if mine else None


class ProposalChecker:
    def __init__(self, proposal: Proposal, asker: Scope) -> None:
        self._proposal = proposal
        self._author = asker if proposal.author_scope == asker.to_dict() else proposal.get_scope()
        self._catalog = get_catalog()

    def assess(self, plan: ChangePlan) -> Assessment:
        author = self._author
        with read_only(author):
            checker = PlanChecker(author, restoration=restoration_for(self._proposal))
            assessment = checker.check(plan.operations)
            assessment.objections = host_objections(plan, assessment.operations, author)
            if plan.source and is_superseded(plan.source):
                assessment.objections = SUPERSEDED
        return assessment

    def require_pictures(self, plan: ChangePlan) -> None:
        PlanPictures(ScopedRows(self._catalog, self._author), plan).require(plan.operations)

    def left_out(self, plan: ChangePlan) -> list[ChangeOperation]:
        """Checked as if all were kept, so that nothing which they say of themselves is believed."""
        keys = {operation.key for item in plan.left_out for operation in item.operations}
        if not keys:
            return []
        with read_only(self._author):
            assessment = PlanChecker(self._author).check(plan.with_left_out())
            unfit = {problem.operation.key for problem in assessment.problems}
            return [
                replace(op, description=f"{op.action} {op.entity}") if op.key in unfit else op
                for op in assessment.operations
                if op.key in keys
            ]
