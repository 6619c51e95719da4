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
from teachers_aid.proposals.review import OPEN_TO_REVIEW, find_lead
from teachers_aid.web.door import EITHER, Visit, door, url
from teachers_aid.web.review import site
from teachers_aid.web.review.cards import Cards, card_json
from teachers_aid.web.review.coverage import strips
from teachers_aid.web.review.items import Item
from teachers_aid.web.review.sheet import MARKS, Sheet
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
    sheet, query = sheet_for(visit, id), visit.request.GET
    proposal = sheet.proposal
    show = query.get("show", "") if query.get("show") in (*MARKS, *Decision.values) else ""
    listed = sheet.marked(show) if show else sheet.items
    page = _page_of(listed, query)
    cards = list(Cards(sheet, list(page)))
    runs = list(proposal.runs.defer("messages"))
    made = next((run for run in runs if run.kind != Run.Kind.REWRITE), None)
    own = [run for run in runs if run.author_key == visit.scope.user_key]
    context: dict[str, Any] = {
        "sheet": sheet,
        "proposal": proposal,
        "page": page,
        # Decisions shorten a filtered list, so the next page's number would skip items.
        "next_item": listed[page.end_index()] if page.has_next() else None,
        "cards": cards,
        "show": show,
        "filters": _filters(sheet, show),
        "contents": _contents(sheet, page),
        "strips": strips(sheet),
        "notices": made.notices if made and not made.conversation_id else [],
        "conversation_id": made.conversation_id if made and made in own else None,
        "is_author": proposal.author_key == visit.scope.user_key,
        "rewrites": {run.options["item"]: run for run in own if run.kind == Run.Kind.REWRITE},
        "unpublished": [],
    }
    if sheet.is_applied:
        context |= _outcome(visit, sheet)

    def json() -> dict[str, Any]:
        return proposal_json(proposal) | {
            "digest": sheet.digest,
            "counts": sheet.counts,
            "objections": sheet.objections,
            "needs_action": proposal.needs_action,
            "notices": context["notices"],
            "coverage": proposal.coverage,
            "unpublished": [item.key for item in context["unpublished"]],
            "history": sheet.history(),
            "items": [card_json(card) for card in cards],
            "pages": page.paginator.num_pages,
        }

    return visit.show("review.html", context, json)


@door(*EITHER)
def record(visit: Visit, id: int) -> HttpResponse:
    sheet = sheet_for(visit, id)
    cards = list(Cards(sheet, sheet.kept))
    context = {"sheet": sheet, "proposal": sheet.proposal, "cards": cards, "strips": strips(sheet)}
    return visit.show(
        "record.html",
        context | {"dropped": sheet.marked(Decision.DROPPED)},
        lambda: (
            proposal_json(sheet.proposal)
            | {"history": sheet.history(), "items": [card_json(card) for card in cards]}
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


def sheet_for(visit: Visit, id: int) -> Sheet:
    proposals = Proposals(visit.scope, check_permissions=True)
    return Sheet(proposals, proposals.find(id))


def _page_of(items: list[Item], query: Any) -> Page[Item]:
    """`at` asks for the page that has an item."""
    index = next((index for index, item in enumerate(items) if item.key == query.get("at")), None)
    number = query.get("page") if index is None else index // ITEMS_PER_PAGE + 1
    return Paginator(items, ITEMS_PER_PAGE).get_page(number)


def _filters(sheet: Sheet, show: str) -> list[dict[str, Any]]:
    decisions = (Decision.OPEN, Decision.DROPPED) if sheet.is_open else (Decision.DROPPED,)
    labels = MARKS | {decision.value: decision.label for decision in decisions}
    return [
        {"name": name, "label": label, "count": sheet.counts[name]}
        for name, label in labels.items()
        if sheet.counts[name] or name == show or (sheet.is_open and name not in MARKS)
    ]


def _contents(sheet: Sheet, page: Page[Item]) -> list[tuple[Item, str]]:
    """Each larger item with the address of the page that shows it, or none if this one does."""
    here, address = set(page), url("review", sheet.proposal.pk)
    has_only_details = all(item.is_detail for item in sheet.items)
    return [
        (item, "" if item in here else f"{address}?page={index // ITEMS_PER_PAGE + 1}")
        for index, item in enumerate(sheet.items)
        if has_only_details or not item.is_detail
    ]


def _outcome(visit: Visit, sheet: Sheet) -> dict[str, Any]:
    linked = [entity.name for entity in get_catalog() if site.has_page(entity, visit.scope)]
    return {
        "linked": linked,
        "unpublished": site.SiteRows(sheet.proposal).unpublished(sheet.kept),
        "undone_by": sheet.proposal.undone_by.exclude(status=Status.REJECTED).first(),
    }
