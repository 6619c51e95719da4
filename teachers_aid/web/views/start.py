"""The first page: hand in files, and go back to earlier work."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from django.db.models import Max
from django.http import HttpResponse
from django.middleware.csrf import get_token

from teachers_aid.conf import get_config
from teachers_aid.models import Proposal
from teachers_aid.models.base import AUTHOR
from teachers_aid.models.workspace import Conversation, Run
from teachers_aid.proposals.review import OPEN_TO_REVIEW
from teachers_aid.runs import control
from teachers_aid.scope import Scope
from teachers_aid.web.door import EITHER, FAILURES, Visit, door, url, valid
from teachers_aid.web.start_form import StartForm
from teachers_aid.web.views.answers import proposal_json, run_json, run_url

_RECENT = 6
# Courses or tests, on the page and in JSON. A search reaches the others.
_SHOWN, _LISTED = 50, 1_000


@door(*EITHER)
def home(visit: Visit) -> HttpResponse:
    # Sets the cookie for a front end that never loads one of our forms.
    get_token(visit.request)
    if not visit.scope.has_perm(AUTHOR):
        return visit.go(url("proposals"), {})
    query = visit.request.GET
    refused = _refused(visit.scope, query.get("again", ""))
    if refused is None:
        chosen = {name: query.get(name) for name in ("kind", "course", "test", "brief")}
        chosen["copy"] = None if query.get("copy") == "no" else "yes"
        return _page(visit, StartForm(visit.scope, initial=chosen))
    chosen = refused.options | {"kind": refused.kind, "brief": refused.brief, "again": refused.pk}
    return _page(visit, StartForm(visit.scope, initial=chosen), refusal=refused.error)


@door(AUTHOR, methods="GET POST")
def start(visit: Visit) -> HttpResponse:
    if visit.posted is None:
        # Where someone comes back to after signing in again.
        return visit.go(url("home"), {})
    form = StartForm(visit.scope, visit.posted, visit.request.FILES)
    if "search" in visit.posted:
        return _page(visit, form)
    try:
        data = valid(form)
        with control.one_at_a_time(visit.scope):
            run = control.made_from(visit.scope, data["form"]) or _make_run(visit.scope, form)
    except FAILURES as error:
        return _page(visit, form, error)
    return visit.go(run_url(run), run_json(run))


def _make_run(scope: Scope, form: StartForm) -> Run:
    data = form.cleaned_data
    kind, files, brief = data["kind"], data["files"], data["brief"]
    if refused := _refused(scope, data["again"]):
        control.discard(refused)
    if kind == Run.Kind.CHAT:
        return control.say(scope, None, brief, files, form=data["form"])
    title = ", ".join(file.name for file in files) or str(Run.Kind(kind).label)
    options = form.options() | {"form": data["form"]}
    return control.begin(scope, kind, title, files, brief=brief, options=options)


def _refused(scope: Scope, id: Any) -> Run | None:
    runs = Run.objects.made_by(scope).filter(is_read=False)
    return next((run for run in runs if run.is_refused and str(run.pk) == str(id)), None)


def _page(
    visit: Visit, form: StartForm, error: Exception | None = None, refusal: str = ""
) -> HttpResponse:
    scope, asked = visit.scope, visit.posted or visit.request.GET
    limit = _LISTED if visit.wants_json else _SHOWN
    queries = {name: asked.get(f"find-{name}", "")[:200] for name in ("course", "test")}
    found = {name: form.find(name, query, limit) for name, query in queries.items()}
    alone = Run.objects.filter(conversation=None).exclude(status=Run.Status.DONE)
    unfinished = Run.objects.filter(status=Run.Status.GOING) | alone.exclude(kind=Run.Kind.REWRITE)
    runs = unfinished.made_by(scope).order_by("-pk").defer("options", "messages")
    talks = Conversation.objects.made_by(scope).annotate(at=Max("runs__updated_at")).order_by("-at")
    audits = Run.objects.made_by(scope).filter(kind=Run.Kind.AUDIT, status=Run.Status.DONE)
    waiting = Proposal.objects.visible_to(scope).filter(status__in=OPEN_TO_REVIEW)
    context: dict[str, Any] = {
        "form": form,
        "refusal": refusal,
        "queries": queries,
        "found": found,
        "max_bytes": get_config().UPLOADS.MAX_BYTES,
        "runs": runs,
        "audits": audits.order_by("-pk").defer("options", "messages")[:_RECENT],
        "conversations": talks[:_RECENT],
        "proposals": waiting.defer("coverage")[:_RECENT],
    }

    def json() -> dict[str, Any]:
        return {
            "assistant": get_config().NAME,
            "kinds": form.kinds,
            "courses": list(map(asdict, found["course"].targets)),
            "tests": list(map(asdict, found["test"].targets)),
            "more": {"courses": found["course"].more, "tests": found["test"].more},
            "runs": [run_json(run) for run in runs],
            "proposals": [proposal_json(proposal) for proposal in context["proposals"]],
        }

    return visit.show("home.html", context, json, error)
