"""Reading proposals: the list, the review, and the sign-off record."""

from __future__ import annotations

from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpResponse
from django.utils.translation import gettext as _

from teachers_aid.catalog import get_catalog
from teachers_aid.errors import NotFound
from teachers_aid.models import Proposal, ProposedOperation
from teachers_aid.models.workspace import Run
from teachers_aid.proposals import Proposals
from teachers_aid.proposals.presenter import site
from teachers_aid.proposals.presenter.cards import Cards, card_json
from teachers_aid.proposals.presenter.items import Item
from teachers_aid.proposals.presenter.plan import MARKS, PresentedPlan
from teachers_aid.proposals.presenter.strips import strips
from teachers_aid.proposals.review import OPEN_TO_REVIEW, find_lead
from teachers_aid.web.door import EITHER, Visit, door, url
from teachers_aid.web.views.answers import proposal_json

Decision, Status = ProposedOperation.Decision, Proposal.Status
ITEMS_PER_PAGE = 100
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
    plan, query = presented(visit, id), visit.request.GET
    proposal = plan.proposal
    show = query.get("show", "") if query.get("show") in (*MARKS, *Decision.values) else ""
    listed = plan.marked(show) if show else plan.items
    page = _page_of(listed, query)
    cards = list(Cards(plan, list(page)))
    runs = list(proposal.runs.defer("messages"))
    made = next((run for run in runs if run.kind != Run.Kind.REWRITE), None)
    own = [run for run in runs if run.author_key == visit.scope.user_key]
    context: dict[str, Any] = {
        "plan": plan,
        "proposal": proposal,
        "page": page,
        # Decisions shorten a filtered list, so the next page's number would skip items.
        "next_item": listed[page.end_index()] if page.has_next() else None,
        "cards": cards,
        "show": show,
        "filters": _filters(plan, show),
        "contents": _contents(plan, page),
        "strips": strips(plan),
        "notices": made.notices if made and not made.conversation_id else [],
        "conversation_id": made.conversation_id if made and made in own else None,
        "is_author": proposal.author_key == visit.scope.user_key,
        "rewrites": {run.options["item"]: run for run in own if run.kind == Run.Kind.REWRITE},
        "unpublished": [],
    }
    if plan.is_applied:
        context |= _outcome(visit, plan)

    def json() -> dict[str, Any]:
        return proposal_json(proposal) | {
            "digest": plan.digest,
            "counts": plan.counts,
            "objections": plan.objections,
            "needs_action": proposal.needs_action,
            "notices": context["notices"],
            "coverage": proposal.coverage,
            "unpublished": [item.key for item in context["unpublished"]],
            "history": plan.history(),
            "items": [card_json(card) for card in cards],
            "pages": page.paginator.num_pages,
        }

    return visit.show("review.html", context, json)


@door(*EITHER)
def record(visit: Visit, id: int) -> HttpResponse:
    plan = presented(visit, id)
    cards = list(Cards(plan, plan.kept))
    context = {"plan": plan, "proposal": plan.proposal, "cards": cards, "strips": strips(plan)}
    return visit.show(
        "record.html",
        context | {"dropped": plan.marked(Decision.DROPPED)},
        lambda: (
            proposal_json(plan.proposal)
            | {"history": plan.history(), "items": [card_json(card) for card in cards]}
        ),
    )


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


def _page_of(items: list[Item], query: Any) -> Page[Item]:
    """`at` asks for the page that has an item."""
    index = next((index for index, item in enumerate(items) if item.key == query.get("at")), None)
    number = query.get("page") if index is None else index // ITEMS_PER_PAGE + 1
    return Paginator(items, ITEMS_PER_PAGE).get_page(number)


def _filters(plan: PresentedPlan, show: str) -> list[dict[str, Any]]:
    decisions = (Decision.OPEN, Decision.DROPPED) if plan.is_open else (Decision.DROPPED,)
    labels = MARKS | {decision.value: decision.label for decision in decisions}
    return [
        {"name": name, "label": label, "count": plan.counts[name]}
        for name, label in labels.items()
        if plan.counts[name] or name == show or (plan.is_open and name not in MARKS)
    ]


def _contents(plan: PresentedPlan, page: Page[Item]) -> list[tuple[Item, str]]:
    """Each larger item with the address of the page that shows it, or none if this one does."""
    here, address = set(page), url("review", plan.proposal.pk)
    has_only_details = all(item.is_detail for item in plan.items)
    return [
        (item, "" if item in here else f"{address}?page={index // ITEMS_PER_PAGE + 1}")
        for index, item in enumerate(plan.items)
        if has_only_details or not item.is_detail
    ]


def _outcome(visit: Visit, plan: PresentedPlan) -> dict[str, Any]:
    linked = [entity.name for entity in get_catalog() if site.has_page(entity, visit.scope)]
    return {
        "linked": linked,
        "unpublished": site.SiteRows(plan.proposal).unpublished(plan.kept),
        "undone_by": plan.proposal.undone_by.exclude(status=Status.REJECTED).first(),
    }
