"""What can be done with a proposal as a whole. To ask twice for the same step is no error."""

from __future__ import annotations

from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _

from teachers_aid.errors import AlreadyApplied, LiveContentError, ProposalError
from teachers_aid.models import Proposal
from teachers_aid.models.base import APPROVE, AUTHOR
from teachers_aid.models.workspace import Conversation, Run
from teachers_aid.plan import to_json
from teachers_aid.proposals import Proposals
from teachers_aid.proposals.presenter.signing import Signing
from teachers_aid.proposals.review import Review, require_current
from teachers_aid.runs import control
from teachers_aid.web.door import EITHER, Visit, door, url, valid
from teachers_aid.web.start_form import TextField
from teachers_aid.web.views.answers import proposal_json
from teachers_aid.web.views.review import presented

Status = Proposal.Status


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
    with review.proposals.repeatable(id, "applied", digest=data["digest"]):
        review.approve(data["version"], data["digest"])
    return _apply(visit, id, data) if data["apply"] else _answer(visit, id)


@door(APPROVE, methods="POST")
def apply(visit: Visit, id: int) -> HttpResponse:
    data, proposals = valid(ApplyForm(visit.posted)), _proposals(visit)
    require_current(proposals.find(id), data["version"])
    return _apply(visit, id, data)


@door(*EITHER, methods="POST")
def reject(visit: Visit, id: int) -> HttpResponse:
    data, proposals = valid(RejectForm(visit.posted)), _proposals(visit)
    repeatable = proposals.repeatable(id, "rejected", "withdrawn")
    with repeatable, proposals.locked(id, *Status.values) as proposal:
        require_current(proposal, data["version"])
        proposals.reject(id, data["reason"])
    return _answer(visit, id)


@door(AUTHOR, methods="POST")
def submit(visit: Visit, id: int) -> HttpResponse:
    proposals = _proposals(visit)
    proposal = proposals.find(id)
    if not proposals.is_author(proposal):
        raise ProposalError(_("Only its author can hand a proposal in."))
    with proposals.repeatable(id, "created"), control.one_at_a_time(visit.scope):
        for conversation in Conversation.objects.filter(runs__proposal=proposal).distinct():
            control.require_quiet(conversation)
        proposals.submit(id)
    return _answer(visit, id)


@door(*EITHER, methods="POST")
def undo(visit: Visit, id: int) -> HttpResponse:
    return _answer(visit, _proposals(visit).undo_once(id).pk)


def _confirmation(visit: Visit, id: int) -> HttpResponse:
    plan = presented(visit, id)
    proposal = plan.proposal
    if not plan.is_open:
        return _answer(visit, id)
    signing = Signing(plan)
    going = proposal.runs.filter(kind=Run.Kind.REWRITE, status=Run.Status.GOING)
    keys = (options["item"] for options in going.values_list("options", flat=True))
    rewriting = [plan.by_key[key] for key in keys if key in plan.by_key]

    def json() -> dict[str, Any]:
        return proposal_json(proposal) | {
            "digest": plan.digest,
            "counts": plan.counts,
            "assurance": vars(plan.assurance),
            "changes": [change.event for change in signing.changes],
            "empty": signing.empty,
            "rewriting": [item.key for item in rewriting],
            "missing_permissions": signing.missing_permissions,
            "obstacle": signing.obstacle,
        }

    context = {"plan": plan, "proposal": proposal, "signing": signing, "rewriting": rewriting}
    return visit.show("approve.html", context, json)


def _apply(visit: Visit, id: int, data: dict[str, Any]) -> HttpResponse:
    proposals = _proposals(visit)
    try:
        refs = proposals.apply(id, allow_live=data["allow_live"])
    except LiveContentError:
        message = _("It is approved, but not applied. Confirm that learners may see the changes.")
        raise LiveContentError(message) from None
    except AlreadyApplied:
        if not proposals.did_last(proposal := proposals.find(id), "applied"):
            raise
        rows = proposal.operations.kept()
        refs = {row.data["ref"]: row.result_id for row in rows if row.data["ref"]}
    return _answer(visit, id, refs=to_json(refs))


def _proposals(visit: Visit) -> Proposals:
    return Proposals(visit.scope, check_permissions=True)


def _answer(visit: Visit, id: int, **more: Any) -> HttpResponse:
    return visit.go(url("review", id), proposal_json(_proposals(visit).find(id)) | more)
