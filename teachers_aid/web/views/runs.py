"""Watch a run, cancel it, or take it up again."""

from __future__ import annotations

from collections import Counter

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.utils.translation import gettext as _

from teachers_aid.errors import NotFound
from teachers_aid.models.workspace import Run
from teachers_aid.runs import backend, control
from teachers_aid.runs.page import lend_a_hand
from teachers_aid.web.door import EITHER, Visit, door, url
from teachers_aid.web.views.answers import item_url, own, run_json, run_url

_ITEMS_PER_PAGE = 100


@door(*EITHER)
def progress(visit: Visit, id: int) -> HttpResponse:
    run = own(visit, Run, id)
    lend_a_hand(run, visit.scope)
    if not visit.wants_json and run_url(run) != url("run", id):
        return _on(visit, run)
    if "report" in run.options:
        return _report(visit, run)
    context = {
        "run": run,
        "can_be_taken": control.can_be_taken_as_it_is(run),
        "has_worker": backend.has_worker(),
        "is_waiting": control.is_waiting(run),
        "back": run.proposal_id and item_url(run.proposal_id, run.options.get("item", "")),
    }
    return visit.show("run.html", context, lambda: run_json(run))


@door(*EITHER, methods="POST")
def start(visit: Visit, id: int) -> HttpResponse:
    run = own(visit, Run, id)
    control.start(run, visit.scope, as_it_is=bool(visit.posted.get("as_it_is")))
    return _on(visit, run)


@door(*EITHER, methods="POST")
def cancel(visit: Visit, id: int) -> HttpResponse:
    run = own(visit, Run, id)
    control.cancel(run)
    return _on(visit, run)


@door(*EITHER, methods="GET POST")
def discard(visit: Visit, id: int) -> HttpResponse:
    if visit.posted is None:
        run = own(visit, Run, id)
        context = {"run": run, "back": run_url(run), "files": run.uploads.only("name", "run")}
        return visit.show("discard.html", context, lambda: run_json(run))
    try:
        control.discard(own(visit, Run, id))
    except NotFound:
        # For a person this is a double click, and what they asked for is done.
        if visit.wants_json:
            raise
    return visit.go(url("home"), {})


def _report(visit: Visit, run: Run) -> HttpResponse:
    """An audit's, with what needs a person first."""
    items = run.options["report"]
    counts = Counter(item["verdict"] for item in items)
    context = {
        "run": run,
        "page": Paginator(items, _ITEMS_PER_PAGE).get_page(visit.request.GET.get("page")),
        "counts": counts,
        "files": list(run.uploads.values_list("name", flat=True)),
        "verdicts": {
            "disputed": _("Disputed"),
            "not_in_source": _("Not in the source"),
            "unchecked": _("Unchecked"),
            "agreed": _("Agreed"),
        },
    }
    return visit.show("audit.html", context, lambda: run_json(run) | {"items": items})


def _on(visit: Visit, run: Run) -> HttpResponse:
    return visit.go(run_url(run), run_json(run))
