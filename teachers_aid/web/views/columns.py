"""Ask what the columns of a question sheet hold, where the sheet does not say."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from django.http import HttpResponse

from teachers_aid.errors import ReadError
from teachers_aid.models.base import AUTHOR
from teachers_aid.models.workspace import Run
from teachers_aid.runs import control
from teachers_aid.web.columns_form import ColumnsForm
from teachers_aid.web.door import FAILURES, Visit, door, url, valid
from teachers_aid.web.views.answers import own, run_json, run_url


@door(AUTHOR, methods="GET POST")
def columns(visit: Visit, id: int) -> HttpResponse:
    run = own(visit, Run, id)
    if not run.needs_columns:
        return visit.go(run_url(run), run_json(run))
    form = ColumnsForm(run.options["unknown_columns"], visit.posted)
    if visit.posted is None:
        return _page(visit, run, form)
    action = visit.posted.get("action")
    try:
        if action == "text" and run.kind != Run.Kind.IMPORT:
            _read_again(visit, run, {"text": True})
        else:
            valid(form)
            if action == "preview":
                return _page(visit, run, form)
            _read_again(visit, run, form.columns())
    except FAILURES as error:
        return _page(visit, run, form, error)
    return visit.go(run_url(run), run_json(run))


def _read_again(visit: Visit, run: Run, columns: dict[str, Any]) -> None:
    asked, earlier = run.options["unknown_columns"], run.options.get("columns", {})
    name, sheet = asked["file"], asked["suggested"].get("sheet", "")
    others = [each for each in earlier.get(name, []) if each["sheet"] != sheet]
    given = [*others, columns | {"file": name, "sheet": sheet}]
    control.read_again(run, visit.scope, columns=earlier | {name: given})


def _page(
    visit: Visit, run: Run, form: ColumnsForm, error: Exception | None = None
) -> HttpResponse:
    asked, questions = run.options["unknown_columns"], []
    # A few rows may be ambiguous where the whole sheet is not, so this refuses nothing.
    with suppress(ReadError):
        questions = [
            {"prompt": each.prompt, "options": each.options, "correct": each.correct}
            for each in (form.sample() if form.is_valid() else ())
        ]
    context = {
        "run": run,
        "asked": asked,
        "form": form,
        "questions": questions,
        "other_file": url("home", again=run.pk),
    }
    answer = {"columns": asked, "questions": questions}
    return visit.show("columns.html", context, lambda: run_json(run) | answer, error)
