"""The first page: hand in files, and go back to earlier work."""

from __future__ import annotations

from typing import Any

from django.db.models import Max
from django.http import HttpResponse
from django.middleware.csrf import get_token

from teachers_aid.conf import get_config
from teachers_aid.models import Proposal
from teachers_aid.models.base import AUTHOR
from teachers_aid.models.workspace import Conversation, Run
from teachers_aid.proposals.review import OPEN_TO_REVIEW
from teachers_aid.runs import control, jobs
from teachers_aid.scope import Scope
from teachers_aid.web.door import EITHER, FAILURES, Visit, door, url, valid
from teachers_aid.web.start_form import StartForm
from teachers_aid.web.views.answers import proposal_json, run_json, run_url

_RECENT = 6


@door(*EITHER)
def home(visit: Visit) -> HttpResponse:
    # Sets the cookie for a front end that never loads one of our forms.
    get_token(visit.request)
    if not visit.scope.has_perm(AUTHOR):
        return visit.go(url("proposals"), {})
    form = StartForm(visit.scope)
    if (kind := visit.request.GET.get("kind")) in form.kinds:
        form.initial["kind"] = kind
    return _page(visit, form)


@door(AUTHOR, methods="POST")
def start(visit: Visit) -> HttpResponse:
    form = StartForm(visit.scope, visit.posted, visit.request.FILES)
    try:
        run = _make_run(visit.scope, valid(form), form)
    except FAILURES as error:
        return _page(visit, form, error)
    return visit.go(run_url(run), run_json(run))


def _make_run(scope: Scope, data: dict[str, Any], form: StartForm) -> Run:
    kind, uploads, aid = data["kind"], data["files"], jobs.assistant(scope)
    if kind == Run.Kind.CHAT:
        return control.say(scope, None, data["brief"], uploads)
    if kind == Run.Kind.IMPORT:
        return control.begin(scope, kind, uploads[0].name, uploads, options={"test": data["test"]})
    if kind == Run.Kind.REVISE:
        options = {"course": data["course"], "replaces": data["replaces"] or None}
        title = aid.plan_revision(uploads[0].material, **options).outline.title
        return control.plan(scope, kind, title, uploads, options=options)
    outline = aid.outline(upload.material for upload in uploads)
    options = {"outline": outline.to_dict(), "lessons": "rewritten", "questions": 2} | form.chosen()
    return control.plan(scope, kind, outline.title, uploads, brief=data["brief"], options=options)


def _page(visit: Visit, form: StartForm, error: Exception | None = None) -> HttpResponse:
    scope = visit.scope
    alone = Run.objects.filter(conversation=None).exclude(status=Run.Status.DONE)
    unfinished = Run.objects.filter(status=Run.Status.GOING) | alone.exclude(kind=Run.Kind.REWRITE)
    runs = unfinished.made_by(scope).order_by("-pk").defer("options", "messages")
    talks = Conversation.objects.made_by(scope).annotate(at=Max("runs__updated_at")).order_by("-at")
    waiting = Proposal.objects.visible_to(scope).filter(status__in=OPEN_TO_REVIEW)
    context: dict[str, Any] = {
        "form": form,
        "courses": form.courses(),
        "tests": form.tests(),
        "max_bytes": get_config().UPLOADS.MAX_BYTES,
        "runs": runs,
        "conversations": talks[:_RECENT],
        "proposals": waiting.defer("coverage")[:_RECENT],
    }

    def json() -> dict[str, Any]:
        return {
            "assistant": get_config().NAME,
            "kinds": form.kinds,
            "courses": [{"id": id, "title": title} for id, title in context["courses"]],
            "tests": [{"id": id, "title": title} for id, title in context["tests"]],
            "runs": [run_json(run) for run in runs],
            "proposals": [proposal_json(proposal) for proposal in context["proposals"]],
        }

    return visit.show("home.html", context, json, error)
