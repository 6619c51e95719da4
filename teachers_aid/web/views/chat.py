"""A conversation with the assistant, beside the plan that it grows."""

from __future__ import annotations

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Max, Prefetch
from django.http import HttpResponse

from teachers_aid.models import Proposal
from teachers_aid.models.base import AUTHOR
from teachers_aid.models.workspace import Conversation, Run, Upload
from teachers_aid.proposals import Proposals
from teachers_aid.proposals.presenter.plan import PresentedPlan
from teachers_aid.runs import control
from teachers_aid.runs.page import lend_a_hand
from teachers_aid.web.door import FAILURES, Visit, door, url, valid
from teachers_aid.web.start_form import MessageForm
from teachers_aid.web.views.answers import own, proposal_json, run_json, run_url

_PER_PAGE = 30
_PLAN_LINES = 200


@door(AUTHOR)
def conversations(visit: Visit) -> HttpResponse:
    talks = Conversation.objects.made_by(visit.scope).annotate(at=Max("runs__updated_at"))
    page = Paginator(talks.order_by("-at", "-pk"), _PER_PAGE).get_page(
        visit.request.GET.get("page")
    )

    def json() -> dict[str, Any]:
        listed = [{"id": c.pk, "title": c.title, "url": url("conversation", c.pk)} for c in page]
        return {"conversations": listed, "pages": page.paginator.num_pages}

    return visit.show("conversations.html", {"page": page}, json)


@door(AUTHOR, methods="GET POST")
def conversation(visit: Visit, id: int) -> HttpResponse:
    talk = own(visit, Conversation, id)
    if visit.posted is None:
        if going := talk.runs.filter(status=Run.Status.GOING).first():
            lend_a_hand(going, visit.scope)
        return _page(visit, talk)
    form = MessageForm(visit.posted, visit.request.FILES)
    try:
        data = valid(form)
        with control.one_at_a_time(visit.scope):
            run = control.made_from(visit.scope, data["form"]) or control.say(
                visit.scope, talk, data["brief"], data["files"], form=data["form"]
            )
    except FAILURES as error:
        return _page(visit, talk, form["brief"].value() or "", error)
    return visit.go(run_url(run), run_json(run))


def _page(
    visit: Visit, talk: Conversation, typed: str = "", error: Exception | None = None
) -> HttpResponse:
    names = Prefetch("uploads", Upload.objects.only("name", "run"))
    turns = list(talk.runs.defer("messages").prefetch_related(names))
    # A message whose files were refused goes back into the form.
    refused = turns[-1] if turns and turns[-1].is_refused else None
    plans = list(Proposal.objects.filter(pk__in=talk.runs.values("proposal")))
    growing = next((plan for plan in plans if plan.status == Proposal.Status.DRAFTING), None)
    proposals = Proposals(visit.scope, check_permissions=True)
    items = PresentedPlan(proposals, growing).items if growing else []
    context = {
        "conversation": talk,
        "turns": [turn for turn in turns if turn is not refused],
        "can_try_again": bool(turns) and not refused and control.can_try_again(turns[-1]),
        "going": next((turn for turn in turns if turn.is_going), None),
        "typed": typed or (refused.brief if refused else ""),
        "refusal": refused.error if refused and not error else "",
        "proposal": growing,
        "items": items[:_PLAN_LINES],
        "more": max(len(items) - _PLAN_LINES, 0),
        "handed_in": [plan for plan in plans if plan is not growing],
    }

    def json() -> dict[str, Any]:
        return {
            "id": talk.pk,
            "title": talk.title,
            "turns": [run_json(t) | {"files": [u.name for u in t.uploads.all()]} for t in turns],
            "proposals": [proposal_json(plan) for plan in plans],
        }

    return visit.show("conversation.html", context, json, error)
