"""A reviewer's decision about one item."""

from __future__ import annotations

from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from teachers_aid.catalog import get_catalog
from teachers_aid.errors import Refusal
from teachers_aid.models import Proposal, ProposedOperation
from teachers_aid.models.workspace import Run
from teachers_aid.proposals import history
from teachers_aid.proposals.presenter.cards import Cards
from teachers_aid.proposals.presenter.changes import differences, unseen_changes
from teachers_aid.proposals.presenter.plan import tally
from teachers_aid.proposals.review import Decided, Overtaken, Review
from teachers_aid.proposals.review.edits import can_edit, can_rewrite
from teachers_aid.proposals.wording import deed
from teachers_aid.runs import control
from teachers_aid.web.door import EITHER, FAILURES, Visit, door, url, valid
from teachers_aid.web.edit_form import EditForm
from teachers_aid.web.listing import EVERYTHING, EXCEPTIONS, FILTERS
from teachers_aid.web.question_form import BLANK, QuestionForm
from teachers_aid.web.start_form import TextField
from teachers_aid.web.views.answers import item_url, run_json
from teachers_aid.web.views.review import presented


class ItemForm(forms.Form):
    item = forms.CharField(strip=False)
    version = forms.IntegerField()


class RewriteForm(ItemForm):
    note = TextField(label=gettext_lazy("Your note"), max_length=2_000)


@door(*EITHER, methods="POST")
def keep(visit: Visit, id: int) -> HttpResponse:
    data = valid(ItemForm(visit.posted))
    return _decided(visit, data, _review(visit, id).keep(data["item"], data["version"]))


@door(*EITHER, methods="POST")
def drop(visit: Visit, id: int) -> HttpResponse:
    data = valid(ItemForm(visit.posted))
    return _decided(visit, data, _review(visit, id).drop(data["item"], data["version"]))


@door(*EITHER, methods="POST")
def keep_mine(visit: Visit, id: int) -> HttpResponse:
    data = valid(ItemForm(visit.posted))
    return _decided(visit, data, _review(visit, id).keep_mine(data["item"], data["version"]))


@door(*EITHER, methods="GET POST")
def edit(visit: Visit, id: int) -> HttpResponse:
    review, key, error = _review(visit, id), _asked(visit, "item"), None
    proposal = review.proposals.find(id)
    editor = review.editor(proposal, key)
    if not can_edit(get_catalog(), editor.lead):
        raise Refusal(_("This item has nothing to edit. Keep it or drop it."))
    form = EditForm(editor, review.reader)
    if visit.posted is not None:
        data = valid(ItemForm(visit.posted))
        # A browser sends the whole form. Only what the person changed in it is theirs to save.
        seen = review.editor_as_seen(proposal, editor, data["version"])
        typed = EditForm(seen, review.reader, visit.posted).changes()
        form = EditForm(editor, review.reader, typed)
        try:
            valid(form)
            changes = form.values(), form.question(), form.place()
            if not any(changes):
                return _decided(visit, data, review.keep(key, data["version"]))
            return _decided(visit, data, review.edit(key, data["version"], *changes))
        except FAILURES as failure:
            error = failure
            form.fill_in()
    context = _item_context(visit, proposal, key, error) | {"form": form}
    return visit.show("edit.html", context, lambda: _form_json(form, context), error)


@door(*EITHER, methods="GET POST")
def add(visit: Visit, id: int) -> HttpResponse:
    """A question of the reviewer's own, for the test that `item` is or is in."""
    review, key, error = _review(visit, id), _asked(visit, "item"), None
    proposal = review.proposals.find(id)
    holder = review.editor(proposal, key).question_holder()
    if holder is None:
        raise Refusal(_("A question cannot be added here."))
    form = QuestionForm(BLANK, visit.posted)
    if visit.posted is not None:
        data = valid(ItemForm(visit.posted))
        try:
            valid(form)
            decided = review.add_question(key, data["version"], form.question() or BLANK)
            return _decided(visit, data | {"item": next(iter(decided.items))}, decided)
        except FAILURES as failure:
            error = failure
    context = _item_context(visit, proposal, key, error) | {"form": form, "holder": holder}
    return visit.show("add.html", context, lambda: _form_json(form, context), error)


@door(*EITHER, methods="GET POST")
def rewrite(visit: Visit, id: int) -> HttpResponse:
    review, key, error = _review(visit, id), _asked(visit, "item"), None
    proposal = review.proposals.find(id)
    lead = review.editor(proposal, key).lead
    if not can_rewrite(get_catalog(), lead):
        raise Refusal(_("This item cannot be rewritten. Edit it instead."))
    if visit.posted is not None:
        try:
            data = valid(RewriteForm(visit.posted))
            options = {"item": key, "show": _filter(visit), "version": data["version"]}
            values = {"brief": data["note"], "proposal": proposal, "options": options}
            with review.locked():
                run = _same_rewrite(visit, values)
                if run is None:
                    with review.locked(data["version"], key):
                        run = control.begin(visit.scope, Run.Kind.REWRITE, deed(lead), **values)
            return visit.go(url("run", run.pk), run_json(run))
        except FAILURES as failure:
            error = failure
    context = _item_context(visit, proposal, key, error) | {"note": _asked(visit, "note")}
    return visit.show("rewrite.html", context, lambda: {"version": proposal.version}, error)


def _same_rewrite(visit: Visit, values: dict[str, Any]) -> Run | None:
    """The one that the first half of a double click started."""
    runs = Run.objects.made_by(visit.scope).filter(proposal=values["proposal"])
    last: Run | None = runs.filter(kind=Run.Kind.REWRITE).last()
    # A run has further options of its own.
    asked = values["options"].items()
    is_same = last and last.brief == values["brief"] and asked <= last.options.items()
    return last if last and is_same and not last.is_stopped else None


def _review(visit: Visit, id: int) -> Review:
    return Review(visit.scope, id, check_permissions=True)


def _asked(visit: Visit, name: str) -> str:
    return str((visit.posted or visit.request.GET).get(name, ""))


def _filter(visit: Visit) -> str:
    """The one to come back to."""
    show = _asked(visit, "show")
    return show if show in (*FILTERS, EVERYTHING, EXCEPTIONS) else ""


def _decided(visit: Visit, data: dict[str, Any], decided: Decided) -> HttpResponse:
    proposal = decided.proposal
    counts = tally(proposal, visit.scope)
    answer = {
        # A newer one would pass for having seen what others changed.
        "version": data["version"] if decided.news else proposal.version,
        "changes": [history.event_json(event) for event in decided.news],
        "status": proposal.status,
        "items": decided.items,
        "counts": {name: counts[name] for name in ProposedOperation.Decision.values},
        "left_out": counts["left_out"],
    }
    return visit.go(item_url(proposal.pk, data["item"], _filter(visit)), answer)


def _item_context(
    visit: Visit, proposal: Proposal, key: str, error: Exception | None
) -> dict[str, Any]:
    plan, is_overtaken = presented(visit, proposal.pk), isinstance(error, Overtaken)
    # Only a reviewer who has been told of a change gets the new version.
    is_new = is_overtaken or not error
    return {
        "proposal": plan.proposal,
        "card": next(iter(Cards(plan, [plan.by_key[key]]))),
        "differences": differences(unseen_changes(plan)),
        "version": proposal.version if is_new else _asked(visit, "version"),
        "is_overtaken": is_overtaken,
        "show": _filter(visit),
        "back": item_url(proposal.pk, key, _filter(visit)),
    }


def _form_json(form: QuestionForm, context: dict[str, Any]) -> dict[str, Any]:
    fields = {name: form[name].value() for name in form.fields}
    options = form.old_question.options if form.old_question else ()
    answers = [{"text": text, "is_correct": right} for text, right in options]
    places = form.fields["place"].choices if "place" in form.fields else ()  # type: ignore[attr-defined]
    return {
        "version": context["version"],
        "fields": fields,
        "answers": answers,
        "places": [{"id": id, "label": label} for id, label in places],
    }
