"""A reviewer's changes to the shape of a plan: an item moved, or one of their own added."""

from __future__ import annotations

from dataclasses import replace

from teachers_aid.catalog import get_catalog
from teachers_aid.course import Question, QuestionLayout
from teachers_aid.errors import Refusal
from teachers_aid.models import Proposal, ProposedOperation
from teachers_aid.models.pictures import ProposedImages
from teachers_aid.plan import ChangeOperation, ChangePlan
from teachers_aid.proposals.review import drops
from teachers_aid.proposals.review.edits import ItemEditor
from teachers_aid.proposals.review.places import relinked
from teachers_aid.proposals.service import Proposals
from teachers_aid.proposals.store import store_last
from teachers_aid.translation import gettext as _


def move(proposals: Proposals, lead: ProposedOperation, editor: ItemEditor, to: str) -> None:
    """Put the item last in another place of its kind. What is inside it goes along."""
    here, others = editor.places()
    there = next((place for place in others if place.id == to), None)
    if here is None or there is None:
        raise Refusal(_("It cannot be moved there. Choose another place."))
    if there.id == here.id:
        return
    proposal = lead.proposal
    known = {problem.operation.key for problem in proposals.assess(proposal).problems}
    operations = []
    for row in proposal.operations.filter(item__in=drops.with_dependants(lead)):
        operation = relinked(row.operation, here, there)
        is_moved = row.item == lead.key and operation != row.operation
        operations.append(_without_position(operation) if is_moved else operation)
    store_last(proposal, operations)
    for problem in proposals.assess(proposal).problems:
        if problem.operation.key not in known:
            raise problem.refusal


def new_question(editor: ItemEditor, question: Question, ref: str) -> list[ChangeOperation]:
    """For the test that the editor's item is, or is in."""
    layout, place = QuestionLayout.of(get_catalog()), editor.question_holder()
    if layout is None or place is None:
        raise Refusal(_("A question cannot be added here."))
    flags = question.require_whole()
    operations = layout.create(question, ref, place.containers)
    operations[0].flags = flags
    return operations


def plan_with_all_keys(proposal: Proposal) -> ChangePlan:
    """The kept operations, in a plan that will not give a new one the key of a dropped one."""
    rows = list(proposal.operations.all())
    plan = ChangePlan([row.operation for row in rows], proposal.summary, proposal.plan_id)
    plan.pictures = ProposedImages(proposal.pk)
    dropped = {row.key for row in rows if row.decision == ProposedOperation.Decision.DROPPED}
    plan.operations[:] = [each for each in plan.operations if each.key not in dropped]
    return plan


def _without_position(operation: ChangeOperation) -> ChangeOperation:
    entity = get_catalog().get(operation.entity)
    entity = entity.relations[operation.relation].through if operation.relation else entity
    values = {k: v for k, v in operation.attributes.items() if k != entity.roles.get("order")}
    return replace(operation, attributes=values)
