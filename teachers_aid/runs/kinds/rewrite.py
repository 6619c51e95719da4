"""One item of a proposal, written again from a reviewer's note."""

from __future__ import annotations

from teachers_aid.models.base import APPROVE, AUTHOR
from teachers_aid.models.workspace import Run
from teachers_aid.proposals.review import Review
from teachers_aid.runs.kinds.work import RunWork
from teachers_aid.runs.lease import Lease


class RewriteWork(RunWork):
    permissions = (AUTHOR, APPROVE)

    def advance(self, lease: Lease, seconds: float) -> None:
        review = Review(self.scope, self.run.proposal_id, check_permissions=True)
        key = self.run.options["item"]
        edit = review.ask_for_rewrite(key, self.run.brief)
        with lease.saving() as run:
            review.take_rewrite(key, edit)
            run.status = Run.Status.DONE
