"""What a run would do and cost, before anything is spent."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from teachers_aid.agent.adapting.job import AdaptJob
from teachers_aid.agent.auditing.job import AuditJob
from teachers_aid.agent.drafting.job import DraftJob
from teachers_aid.agent.drafting.material import Choices
from teachers_aid.agent.revising.job import ReviseJob
from teachers_aid.errors import Conflict, TeachersAidError, explain
from teachers_aid.models.base import AUTHOR
from teachers_aid.models.workspace import Run
from teachers_aid.outline import Outline
from teachers_aid.runs import control
from teachers_aid.runs.kinds import KINDS, JobWork
from teachers_aid.runs.kinds.draft import DraftWork
from teachers_aid.runs.page import lend_a_hand
from teachers_aid.storable import storable
from teachers_aid.web import outline_rows
from teachers_aid.web.door import FAILURES, Invalid, Visit, door, url
from teachers_aid.web.outline_form import OutlineForm
from teachers_aid.web.start_form import ChoicesForm
from teachers_aid.web.views.answers import own, run_json, run_url

_IN_JSON = (
    *("files", "title", "summary", "design", "modules", "sheets", "notes_left_out"),
    *("changes", "notices", "estimate", "obstacle"),
)


@door(AUTHOR, methods="GET POST")
def outline(visit: Visit, id: int) -> HttpResponse:
    run = own(visit, Run, id)
    if run.is_reading:
        lend_a_hand(run, visit.scope)
    work = KINDS[run.kind](run, visit.scope)
    verb, _colon, key = (visit.posted or {}).get("action", "").partition(":")
    if not (isinstance(work, JobWork) and control.can_be_changed(run)):
        is_repeat = verb == "text" if run.is_reading else verb in ("start", "design")
        if visit.posted is None or is_repeat:
            return _on(visit, run)
        raise _not_now(run)
    if visit.posted is None:
        key = visit.request.GET.get("split")
        if key and isinstance(work, DraftWork):
            return _split_page(visit, run, work.outline(), key)
        return _page(visit, work)
    form = _edit(visit, work) if isinstance(work, DraftWork) else None
    try:
        if form and form.errors:
            raise Invalid(form)
        if verb == "text" and isinstance(work, DraftWork):
            if key in work.papers(work.outline()):
                control.read_as_text(run, visit.scope, key)
            return _on(visit, run)
        if verb == "design":
            _require_designable(work)
        if verb in ("start", "design"):
            control.start(run, visit.scope, design_only=verb == "design")
            return _on(visit, run)
    except FAILURES as error:
        return _page(visit, work, error, form)
    if visit.wants_json:
        return _page(visit, work)
    if verb == "open":
        return visit.go(url("outline", id, split=key), {})
    if form and form.at:
        return visit.go(f"{url('outline', id, at=form.at)}#part-{form.at}", {})
    return visit.go(
        url("outline", id, page=key if verb == "page" else visit.posted.get("page")), {}
    )


def _on(visit: Visit, run: Run) -> HttpResponse:
    return visit.go(run_url(run), run_json(run))


def _require_designable(work: JobWork) -> None:
    job = work.job()
    if not (isinstance(job, DraftJob) and job.can_be_designed):
        message = _(
            "This cannot be designed: it has been changed, or it has no model that designs."
        )
        raise Conflict(message)


def _not_now(run: Run) -> Conflict:
    if run.is_reading:
        return Conflict(_("The files are still being read, so there is no outline yet."))
    return Conflict(_("This has started, so its outline can no longer be changed."))


def _edit(visit: Visit, work: DraftWork) -> OutlineForm:
    """Stores whatever of the form is right."""
    run, posted = work.run, visit.posted
    action = posted.get("action", "")
    with control.holding(run, visit.scope):
        if not control.can_be_changed(run):
            raise _not_now(run)
        # This copy of the form has already done this: it is a double click.
        click = storable(f"{posted['form'][:32]} {action[:50]}") if posted.get("form") else ""
        is_repeat = bool(click) and click == run.options.get("click")
        form = OutlineForm(work.outline(), posted, "" if is_repeat else action)
        form.full_clean()
        was_designed = form.outline.design is not None
        if action in ("notes:in", "notes:out"):
            form.outline = work.with_notes(form.outline, action == "notes:in")
        click = "" if form.non_field_errors() else click
        if action == "plain":
            form.outline = work.material.outline()
        run.options |= {"outline": form.outline.to_dict(), "click": click, **form.chosen()}
        if action == "design" or (action == "plain" and was_designed):
            # Left on, it would bring the design that is kept straight back.
            run.options["design"] = action == "design"
        if "brief" in posted and "brief" in form.cleaned_data:
            run.brief = form.cleaned_data["brief"]
        if run.total:
            # Sections were written for the former choices, and may not count for these.
            run.done = 0
            with suppress(TeachersAidError):
                progress = work.job().progress
                run.done, run.total = progress.done, max(progress.total, 1)
        run.title, run.updated_at = form.outline.title[:255], timezone.now()
        run.save(update_fields=["options", "brief", "done", "total", "title", "updated_at"])
    return form


def _page(
    visit: Visit, work: JobWork, error: Exception | None = None, form: OutlineForm | None = None
) -> HttpResponse:
    run, job = work.run, None
    context: dict[str, Any] = {
        "run": run,
        "files": list(run.uploads.values_list("name", flat=True)),
    }
    try:
        job = work.job()
    except TeachersAidError as obstacle:
        context["obstacle"] = explain(obstacle)
    context["estimate"] = asdict(job.estimate()) if job else None
    if isinstance(work, DraftWork):
        context |= _draft(visit, work, getattr(job, "outline", None) or work.outline(), form)
        if isinstance(job, DraftJob):
            context["design"] = _design_state(work, job)
            context["notices"] += job.design_notices()
    elif isinstance(job, ReviseJob):
        context["changes"] = _changes(job)
    elif isinstance(job, AuditJob | AdaptJob):
        context["size"] = {
            "lessons": len(job.stored.lessons),
            "questions": len(job.stored.questions),
        }
    return visit.show(
        f"outline_{run.kind}.html",
        context,
        lambda: run_json(run) | {name: context[name] for name in _IN_JSON if name in context},
        error,
    )


def _draft(
    visit: Visit, work: DraftWork, outline: Outline, form: OutlineForm | None
) -> dict[str, Any]:
    asked, run = visit.posted or visit.request.GET, work.run
    page = outline_rows.page_of(
        outline, asked.get("page"), form.at if form else asked.get("at", "")
    )
    rows = outline_rows.Rows(outline, form)
    refused = {name: form.data.get(name) for name in form.errors} if form else {}
    chosen = Choices().model_dump() | work.chosen | {"brief": run.brief, "check": work.check}
    chosen["exam"] = chosen["exam"] or None
    chosen["pass_mark"] = chosen["pass_mark"] and f"{chosen['pass_mark']:g}"
    chosen |= refused
    papers = work.papers(outline)
    return {
        "title": outline.title,
        "summary": outline.summary,
        "course": rows.course(),
        "modules": rows.modules(outline.all_lessons if visit.wants_json else page),
        "page": page,
        "lesson_count": len(outline.lessons),
        "sheets": [
            {
                "name": sheet.name,
                "questions": len(sheet),
                "problems": sheet.problems,
                "notices": sheet.notices,
                "may_be_text": sheet.name in papers,
            }
            for sheet in work.material.sheets
        ],
        "notices": [_(notice) for document in outline.documents for notice in document.notices],
        "notes_left_out": sum(document.notes_left_out for document in outline.documents),
        "choices": ChoicesForm(initial=chosen),
        "brief": chosen["brief"],
        "refused": list(refused),
    }


def _design_state(work: DraftWork, job: DraftJob) -> str:
    if job.outline.design:
        return "done"
    if job.can_be_designed:
        return "failed" if job.design_failure else "due"
    return "plain" if work.material.is_plain(job.outline) else "edited"


def _split_page(visit: Visit, run: Run, outline: Outline, key: str) -> HttpResponse:
    lesson = outline.lesson(key)
    pieces = outline_rows.pieces(outline, lesson)
    context = {"run": run, "lesson": lesson, "pieces": pieces}
    return visit.show("outline_split.html", context, lambda: {"pieces": pieces})


def _changes(job: ReviseJob) -> dict[str, int]:
    changes = job.revision.changes
    counts: Counter[str] = Counter(change.status for change in changes)
    return dict(counts + Counter(moved=sum(change.moved for change in changes)))
