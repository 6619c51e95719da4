"""Reading proposals: the list, the review, and the sign-off record."""

from __future__ import annotations

from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.utils.translation import gettext as _

from teachers_aid.catalog import get_catalog
from teachers_aid.errors import NotFound
from teachers_aid.models import Proposal, ProposedOperation
from teachers_aid.models.workspace import Run
from teachers_aid.proposals import Proposals
from teachers_aid.proposals.presenter import site
from teachers_aid.proposals.presenter.card import card_json
from teachers_aid.proposals.presenter.cards import Cards
from teachers_aid.proposals.presenter.changes import differences, unseen_changes
from teachers_aid.proposals.presenter.items import Item
from teachers_aid.proposals.presenter.plan import PresentedPlan
from teachers_aid.proposals.presenter.strips import strips, untested
from teachers_aid.proposals.review import OPEN_TO_REVIEW, find_lead
from teachers_aid.web.door import EITHER, Visit, door, url
from teachers_aid.web.listing import EVERYTHING, EXCEPTIONS, Listing
from teachers_aid.web.views.answers import proposal_json

Decision, Status = ProposedOperation.Decision, Proposal.Status
_PROPOSALS_PER_PAGE = 30
_STAGES = {"waiting": OPEN_TO_REVIEW, "applied": [Status.APPLIED], "rejected": [Status.REJECTED]}


@door(*EITHER)
def proposals(visit: Visit) -> HttpResponse:
    query = visit.request.GET
    show = query.get("show", "") if query.get("show") in _STAGES else ""
    rows = Proposals(visit.scope).all().defer("coverage", "needs_action")
    rows = rows.filter(status__in=_STAGES[show]) if show else rows
    page = Paginator(rows, _PROPOSALS_PER_PAGE).get_page(query.get("page"))
    return visit.show(
        "proposals.html",
        {"page": page, "show": show},
        lambda: {"proposals": list(map(proposal_json, page)), "pages": page.paginator.num_pages},
    )


@door(*EITHER)
def review(visit: Visit, id: int) -> HttpResponse:
    plan = presented(visit, id)
    proposal = plan.proposal
    listing = Listing(plan, visit.request.GET, EVERYTHING if visit.wants_json else EXCEPTIONS)
    cards, changes = (
        Cards(plan, listing.items, in_outline=listing.show == EVERYTHING),
        unseen_changes(plan),
    )
    runs = list(proposal.runs.defer("messages"))
    made = next((run for run in runs if run.kind != Run.Kind.REWRITE), None)
    own = [run for run in runs if run.author_key == visit.scope.user_key]
    context: dict[str, Any] = {
        "plan": plan,
        "proposal": proposal,
        "listing": listing,
        "show": listing.show,
        "cards": list(cards),
        "changes": changes,
        "differences": differences(changes),
        "contents": _contents(plan, listing),
        "strips": strips(plan),
        "untested": untested(plan),
        "notices": made.notices if made and not made.conversation_id else [],
        "conversation_id": made.conversation_id if made and made in own else None,
        "is_author": Proposals(visit.scope).is_author(proposal),
        "rewrites": {run.options["item"]: run for run in own if run.kind == Run.Kind.REWRITE},
        "unpublished": [],
    }
    if plan.is_applied:
        context |= _outcome(visit, plan)

    def json() -> dict[str, Any]:
        return proposal_json(proposal) | {
            "digest": plan.digest,
            "counts": plan.counts,
            "assurance": vars(plan.assurance),
            "changes": [change.event for change in changes],
            "sample": [item.key for item in plan.triage.sample] if plan.triage else [],
            "objections": plan.objections,
            "source_changes": plan.source_changes,
            "needs_action": proposal.needs_action,
            "notices": context["notices"],
            "coverage": proposal.coverage,
            "unpublished": [item.key for item in context["unpublished"]],
            "history": plan.history(),
            "items": [card_json(card) for card in context["cards"]],
            "pages": listing.pages,
        }

    return visit.show("review.html", context, json)


@door(*EITHER)
def record(visit: Visit, id: int) -> HttpResponse:
    plan = presented(visit, id)
    cards, dropped = list(Cards(plan, plan.kept, in_outline=True)), plan.marked(Decision.DROPPED)
    context = {
        "plan": plan,
        "proposal": plan.proposal,
        "cards": cards,
        "strips": strips(plan),
        "dropped": [item for item in dropped if not item.is_left_out],
        "left_out": [item for item in dropped if item.is_left_out],
    }

    def json() -> dict[str, Any]:
        return proposal_json(plan.proposal) | {
            "assurance": vars(plan.assurance),
            "history": plan.history(),
            "items": [card_json(card) for card in cards],
        }

    return visit.show("record.html", context, json)


@door(*EITHER)
def row(visit: Visit, id: int) -> HttpResponse:
    """Leads to an applied item's own page, which is looked up only when someone wants it."""
    proposal = Proposals(visit.scope).find(id)
    lead = find_lead(proposal, visit.request.GET.get("item", ""))
    found = site.SiteRows(proposal).find([(lead.data["entity"], str(lead.result_id))])
    for (name, _id), instance in found.items() if not lead.data["relation"] else ():
        if address := site.page_of(get_catalog().get(name), instance, visit.scope):
            return visit.go(address, {})
    raise NotFound(_("This has no page on the site, or it has since been deleted."))


def presented(visit: Visit, id: int) -> PresentedPlan:
    proposals = Proposals(visit.scope, check_permissions=True)
    return PresentedPlan(proposals, proposals.find(id))


def _contents(plan: PresentedPlan, listing: Listing) -> list[tuple[Item, str]]:
    """Each larger item with the address of the page that shows it, or none if this one does."""
    here, address = set(listing.items), url("review", plan.proposal.pk)
    has_only_details = all(item.is_detail for item in plan.items)
    return [
        (item, "" if item in here else f"{address}?{urlencode({'at': item.key})}")
        for item in plan.items
        if has_only_details or not item.is_detail
    ]


def _outcome(visit: Visit, plan: PresentedPlan) -> dict[str, Any]:
    proposal, scope = plan.proposal, visit.scope
    unpublished = site.SiteRows(proposal).unpublished(plan.kept)
    hidden = site.hidden_with(unpublished, plan.kept)
    # The site's own page for a row that learners cannot see is as a rule a 404.
    in_admin = {entity.name for entity in get_catalog() if site.has_admin_page(entity, scope)}
    public = {entity.name for entity in get_catalog() if hasattr(entity.model, "get_absolute_url")}
    made = (item for item in plan.kept if item.rows[0].after and not item.lead.relation)
    return {
        "linked": {
            item.key
            for item in (() if proposal.is_undone else made)
            if item.lead.entity in in_admin or (item.lead.entity in public and item not in hidden)
        },
        "unpublished": unpublished,
        "undone_by": proposal.undone_by.exclude(status=Status.REJECTED).first(),
    }
