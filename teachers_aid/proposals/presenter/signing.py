"""What a person is told before they approve a proposal."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from teachers_aid.course import Course
from teachers_aid.proposals.approval import missing_permissions, own_work_obstacle
from teachers_aid.proposals.presenter.changes import Change, unseen_changes
from teachers_aid.proposals.presenter.outcome import Outcome
from teachers_aid.proposals.presenter.plan import PresentedPlan
from teachers_aid.proposals.wording import named


class Signing:
    def __init__(self, plan: PresentedPlan) -> None:
        self._plan = plan

    @cached_property
    def changes(self) -> list[Change]:
        return unseen_changes(self._plan)

    @cached_property
    def live(self) -> list[str]:
        return [deed for item in self._plan.kept for deed in item.deeds(lambda each: each.live)]

    @cached_property
    def removals(self) -> list[str]:
        return [deed for item in self._plan.kept for deed in item.deeds(item.loses)]

    @cached_property
    def missing_permissions(self) -> list[str]:
        plan = self._plan
        checks = plan.is_open and plan.reader.check_permissions
        return missing_permissions(plan.scope, plan.operations) if checks else []

    @cached_property
    def is_approved(self) -> bool:
        """As it is shown, so that only the apply is left."""
        plan, proposal = self._plan, self._plan.proposal
        return proposal.status == proposal.Status.APPROVED and plan.matches(
            proposal.approved_digest
        )

    @cached_property
    def obstacle(self) -> str:
        """Why someone else has to approve it."""
        plan = self._plan
        is_due = plan.is_open and not self.is_approved
        return own_work_obstacle(plan.scope, plan.proposal, plan.operations) if is_due else ""

    @cached_property
    def empty(self) -> list[str]:
        """A sentence for each module, lesson and test that the plan would leave with nothing."""
        if not self._plan.is_open:
            return []
        outcome = Outcome(self._plan)
        return [each for course in outcome.courses for each in _empty_parts(course, outcome)]


def _empty_parts(course: Course, outcome: Outcome) -> Iterator[str]:
    found = [
        *(("module", each) for each in course.modules if not (each.lessons or each.tests)),
        *(("lesson", each) for each in course.all_lessons() if not each.body.strip()),
        *(("test", each) for each in course.all_tests() if not each.questions),
    ]
    for entity, part in found:
        if outcome.touches(part):
            yield str(
                capfirst(_("%(thing)s would be empty.") % {"thing": named(entity, part.title)})
            )
