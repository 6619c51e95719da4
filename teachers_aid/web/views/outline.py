"""What a run would do and cost, before anything is spent."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict
from typing import Any

from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from teachers_aid.agent import Job
from teachers_aid.agent.revising.job import ReviseJob
from teachers_aid.errors import Conflict, TeachersAidError
from teachers_aid.models.base import AUTHOR
from teachers_aid.models.workspace import Run
from teachers_aid.outline import Outline
from teachers_aid.runs import control
from teachers_aid.runs.kinds import KINDS
from teachers_aid.runs.page import lend_a_hand
from teachers_aid.web.door import FAILURES, Visit, door, url, valid
from teachers_aid.web.outline_form import edit_outline
from teachers_aid.web.start_form import ChoicesForm
from teachers_aid.web.views.answers import own, run_json, run_url


@door(AUTHOR, methods="GET POST")
def outline(visit: Visit, id: int) -> HttpResponse:
    run = own(visit, Run, id)
    if run.is_reading:
        lend_a_hand(run, visit.scope)
    can_change = run.is_read and (run.status == Run.Status.PLANNED or run.is_stopped)
    if not (can_change and run.kind in (Run.Kind.DRAFT, Run.Kind.REVISE)):
        if visit.posted is None or visit.posted.get("action") == "start":
            return visit.go(run_url(run), run_json(run))
        raise Conflict(_("This has started, so its outline can no longer be changed."))
    if visit.posted is None:
        return _page(visit, run)
    try:
        if run.kind == Run.Kind.DRAFT:
            _edit(visit, run)
        if visit.posted.get("action") == "start":
            control.start(run, visit.scope)
            return visit.go(run_url(run), run_json(run))
    except FAILURES as error:
        return _page(visit, run, error)
    if visit.wants_json:
        return _page(visit, run)
    key = visit.posted.get("action", "").partition(":")[2]
    return visit.go(url("outline", id) + (f"#part-{key}" if key else ""), {})


def _edit(visit: Visit, run: Run) -> None:
    choices, edited = ChoicesForm(visit.posted), KINDS[run.kind](run, visit.scope).outline()
    valid(choices)
    edit_outline(edited, visit.posted)
    run.options |= {"outline": edited.to_dict(), **choices.chosen()}
    idle = Run.objects.filter(pk=run.pk, status=run.status)
    idle.update(options=run.options, title=edited.title[:255], updated_at=timezone.now())


def _page(visit: Visit, run: Run, error: Exception | None = None) -> HttpResponse:
    job: Any = None
    context: dict[str, Any] = {
        "run": run,
        "files": list(run.uploads.values_list("name", flat=True)),
    }
    try:
        job = KINDS[run.kind](run, visit.scope).job()
    except TeachersAidError as obstacle:
        context["obstacle"] = str(obstacle)
    if run.kind == Run.Kind.DRAFT:
        shown = job.outline if job else KINDS[run.kind](run, visit.scope).outline()
        context |= _outline(shown, visit.posted if error else {})
        context["choices"] = ChoicesForm(visit.posted if error else None, initial=run.options)
    else:
        context["changes"] = _changes(job)
    context["estimate"] = asdict(job.estimate()) if isinstance(job, Job) else None
    names = ("files", "title", "modules", "changes", "notices", "estimate", "obstacle")
    return visit.show(
        f"outline_{run.kind}.html",
        context,
        lambda: run_json(run) | {name: context[name] for name in names if name in context},
        error,
    )


def _outline(outline: Outline, typed: Any) -> dict[str, Any]:
    def part(each: Any, **more: Any) -> dict[str, Any]:
        return {"key": each.key, "title": typed.get(f"title-{each.key}", each.title), **more}

    modules = [
        part(
            module,
            left_out=not module.lessons,
            lessons=[
                part(lesson, left_out=lesson.left_out, words=len(outline.body(lesson).split()))
                for lesson in module.all_lessons
            ],
        )
        for module in outline.all_modules
        if module.all_lessons
    ]
    return {
        "title": typed.get("title-course", outline.title),
        "modules": modules,
        "lesson_count": len(outline.lessons),
        "notices": [notice for document in outline.documents for notice in document.notices],
    }


def _changes(job: ReviseJob | None) -> dict[str, int]:
    changes = job.revision.changes if job else []
    counts: Counter[str] = Counter(change.status for change in changes)
    return dict(counts + Counter(moved=sum(change.moved for change in changes)))
