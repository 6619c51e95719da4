"""What can be done with a proposal as a whole."""

from __future__ import annotations

from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _

from teachers_aid.errors import LiveContentError, ProposalError
from teachers_aid.models import Proposal
from teachers_aid.models.base import APPROVE, AUTHOR
from teachers_aid.models.workspace import Conversation
from teachers_aid.plan import to_json
from teachers_aid.proposals import Proposals
from teachers_aid.proposals.permissions import missing_permissions
from teachers_aid.proposals.presenter.items import removes
from teachers_aid.proposals.review import Overtaken, Review
from teachers_aid.runs import control
from teachers_aid.web.door import EITHER, Visit, door, url, valid
from teachers_aid.web.start_form import TextField
from teachers_aid.web.views.answers import proposal_json
from teachers_aid.web.views.review import presented


class ApplyForm(forms.Form):
    version = forms.IntegerField()
    allow_live = forms.BooleanField(required=False)


class ApproveForm(ApplyForm):
    digest = forms.CharField()
    apply = forms.BooleanField(required=False)


class RejectForm(forms.Form):
    version = forms.IntegerField()
    reason = TextField(required=False, max_length=2_000)


@door(APPROVE, methods="GET POST")
def approve(visit: Visit, id: int) -> HttpResponse:
    if visit.posted is None:
        return _confirmation(visit, id)
    data, review = valid(ApproveForm(visit.posted)), Review(visit.scope, id, check_permissions=True)
    proposal = review.approve(data["version"], data["digest"])
    return _apply(visit, proposal, data) if data["apply"] else _answer(visit, proposal)


@door(APPROVE, methods="POST")
def apply(visit: Visit, id: int) -> HttpResponse:
    data, review = valid(ApplyForm(visit.posted)), Review(visit.scope, id, check_permissions=True)
    with review.locked(data["version"]) as proposal:
        pass
    return _apply(visit, proposal, data)


@door(*EITHER, methods="POST")
def reject(visit: Visit, id: int) -> HttpResponse:
    data, proposals = valid(RejectForm(visit.posted)), _proposals(visit)
    with proposals.locked(id, *Proposal.Status.values) as proposal:
        if proposal.version != data["version"]:
            raise Overtaken(proposal)
        return _answer(visit, proposals.reject(id, data["reason"]))


@door(AUTHOR, methods="POST")
def submit(visit: Visit, id: int) -> HttpResponse:
    proposals = _proposals(visit)
    proposal = proposals.find(id)
    if proposal.author_key != visit.scope.user_key:
        raise ProposalError(_("Only its author can hand a proposal in."))
    with control.one_at_a_time(visit.scope):
        for conversation in Conversation.objects.filter(runs__proposal=proposal).distinct():
            control.require_quiet(conversation)
        return _answer(visit, proposals.submit(id))


@door(*EITHER, methods="POST")
def undo(visit: Visit, id: int) -> HttpResponse:
    return _answer(visit, _proposals(visit).undo(id))


def _confirmation(visit: Visit, id: int) -> HttpResponse:
    plan = presented(visit, id)
    proposal = plan.proposal
    if not plan.is_open:
        return _answer(visit, proposal)
    if visit.request.GET.get("version", str(proposal.version)) != str(proposal.version):
        raise Overtaken(proposal)
    operations = (operation for item in plan.kept for operation in item.operations)
    missing = missing_permissions(visit.scope, operations)
    context = {
        "plan": plan,
        "proposal": proposal,
        "live": plan.described(lambda operation: operation.live),
        "deletes": plan.described(removes),
        "missing": missing,
    }
    answer = {"digest": plan.digest, "counts": plan.counts, "missing_permissions": missing}
    return visit.show("approve.html", context, lambda: proposal_json(proposal) | answer)


def _apply(visit: Visit, proposal: Proposal, data: dict[str, Any]) -> HttpResponse:
    proposals = _proposals(visit)
    try:
        refs = proposals.apply(proposal.pk, allow_live=data["allow_live"])
    except LiveContentError:
        message = _("It is approved, but not applied. Confirm that learners may see the changes.")
        raise LiveContentError(message) from None
    return _answer(visit, proposals.find(proposal.pk), refs=to_json(refs))


def _proposals(visit: Visit) -> Proposals:
    return Proposals(visit.scope, check_permissions=True)


def _answer(visit: Visit, proposal: Proposal, **more: Any) -> HttpResponse:
    return visit.go(url("review", proposal.pk), proposal_json(proposal) | more)
