"""A reviewer's decision about one item."""

from __future__ import annotations

from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from teachers_aid.catalog import get_catalog
from teachers_aid.errors import Refusal
from teachers_aid.models.workspace import Run
from teachers_aid.proposals.presenter.cards import Cards
from teachers_aid.proposals.presenter.plan import tally
from teachers_aid.proposals.review import Decided, Overtaken, Review
from teachers_aid.proposals.review.edits import can_edit, can_rewrite
from teachers_aid.runs import control
from teachers_aid.web.door import EITHER, FAILURES, Visit, door, url, valid
from teachers_aid.web.edit_form import EditForm
from teachers_aid.web.start_form import TextField
from teachers_aid.web.views.answers import item_url, run_json
from teachers_aid.web.views.review import presented


class ItemForm(forms.Form):
    item = forms.CharField(strip=False)
    version = forms.IntegerField()
    # The filter to come back to.
    show = forms.CharField(required=False)


class RewriteForm(ItemForm):
    note = TextField(label=gettext_lazy("Your note"), max_length=2_000)


@door(*EITHER, methods="POST")
def keep(visit: Visit, id: int) -> HttpResponse:
    data = valid(ItemForm(visit.posted))
    return _decided(visit, _review(visit, id).keep(data["item"], data["version"]))


@door(*EITHER, methods="POST")
def drop(visit: Visit, id: int) -> HttpResponse:
    data = valid(ItemForm(visit.posted))
    return _decided(visit, _review(visit, id).drop(data["item"], data["version"]))


@door(*EITHER, methods="GET POST")
def edit(visit: Visit, id: int) -> HttpResponse:
    asked, review = visit.posted or visit.request.GET, _review(visit, id)
    key, error = asked.get("item", ""), None
    proposal = review.proposals.find(id)
    editor = review.editor(proposal, key)
    if not can_edit(get_catalog(), editor.lead):
        raise Refusal(_("This item has nothing to edit. Keep it or drop it."))
    form = EditForm(editor, review.reader, visit.posted)
    if visit.posted is not None:
        try:
            version = valid(ItemForm(visit.posted))["version"]
            valid(form)
            values, question = form.values(), form.question()
            if not (values or question):
                return _decided(visit, review.keep(key, version))
            return _decided(visit, review.edit(key, version, values, question))
        except FAILURES as failure:
            error = failure
    context = _item_context(visit, id, key, proposal.version, error) | {"form": form}
    return visit.show("edit.html", context, lambda: _form_json(form, context), error)


@door(*EITHER, methods="GET POST")
def rewrite(visit: Visit, id: int) -> HttpResponse:
    asked, review = visit.posted or visit.request.GET, _review(visit, id)
    key, error = asked.get("item", ""), None
    proposal = review.proposals.find(id)
    lead = review.editor(proposal, key).lead
    if not can_rewrite(get_catalog(), lead):
        raise Refusal(_("This item cannot be rewritten. Edit it instead."))
    if visit.posted is not None:
        try:
            data = valid(RewriteForm(visit.posted))
            with review.locked(data["version"]):
                notes = {"brief": data["note"], "proposal": proposal, "options": {"item": key}}
                run = control.begin(visit.scope, Run.Kind.REWRITE, lead.description, **notes)
            return visit.go(url("run", run.pk), run_json(run))
        except FAILURES as failure:
            error = failure
    context = _item_context(visit, id, key, proposal.version, error)
    context["note"] = asked.get("note", "")
    return visit.show("rewrite.html", context, lambda: {"version": proposal.version}, error)


def _review(visit: Visit, id: int) -> Review:
    return Review(visit.scope, id, check_permissions=True)


def _decided(visit: Visit, decided: Decided) -> HttpResponse:
    proposal, posted = decided.proposal, visit.posted
    answer = {
        "version": proposal.version,
        "status": proposal.status,
        "items": decided.items,
        "counts": tally(proposal),
    }
    return visit.go(item_url(proposal.pk, posted["item"], posted.get("show", "")), answer)


def _item_context(
    visit: Visit, id: int, key: str, version: int, error: Exception | None
) -> dict[str, Any]:
    plan, asked = presented(visit, id), visit.posted or visit.request.GET
    is_overtaken = isinstance(error, Overtaken)
    return {
        "proposal": plan.proposal,
        "card": next(iter(Cards(plan, [item for item in plan.items if item.key == key]))),
        # Only a reviewer who has been told of a change gets the new version.
        "version": asked.get("version", version) if error and not is_overtaken else version,
        "is_overtaken": is_overtaken,
        "show": asked.get("show", ""),
        "back": item_url(id, key, asked.get("show", "")),
    }


def _form_json(form: EditForm, context: dict[str, Any]) -> dict[str, Any]:
    fields = {name: form[name].value() for name in form.fields}
    options = form.old_question.options if form.old_question else ()
    answers = [{"text": text, "is_correct": right} for text, right in options]
    return {"version": context["version"], "fields": fields, "answers": answers}
