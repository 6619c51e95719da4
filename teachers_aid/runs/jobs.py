"""Builds a run's work again, in any process, from what the run has stored."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from teachers_aid.agent import Job, TeachersAid
from teachers_aid.chat import Message
from teachers_aid.models import Proposal
from teachers_aid.models.workspace import Run
from teachers_aid.outline import Outline
from teachers_aid.scope import Scope

_NEW_PLAN = (
    "(The earlier plan was handed in for review, and its refs no longer work. Whatever you "
    "propose now starts a new plan.)"
)


def assistant(scope: Scope) -> TeachersAid:
    return TeachersAid(scope, check_permissions=True)


def job_for(run: Run, scope: Scope) -> Job:
    """For a draft or a revision."""
    aid, files, options, name = assistant(scope), files_of(run), run.options, f"run {run.pk}"
    if run.kind == Run.Kind.REVISE:
        return aid.plan_revision(files[0], options["course"], options["replaces"], name=name)
    choices = run.brief, options["lessons"], options["questions"]
    return aid.plan_draft(files, *choices, outline=options["outline"], name=name)


def outline_of(run: Run, scope: Scope) -> Outline:
    documents = assistant(scope).outline(files_of(run)).documents
    return Outline.from_dict(run.options["outline"], documents)


def files_of(run: Run) -> list[Any]:
    return [upload.material for upload in run.uploads.defer("data")]


def growing_proposal(run: Run) -> Proposal | None:
    """The plan of the run's conversation, unless it has been handed in."""
    drafting = Proposal.objects.filter(status=Proposal.Status.DRAFTING)
    proposal: Proposal | None = drafting.filter(runs__conversation=run.conversation_id).first()
    return proposal


def conversation_until(run: Run) -> Iterator[Message]:
    """Every turn up to this one, which may be under way."""
    turns = Run.objects.filter(conversation=run.conversation_id, pk__lte=run.pk)
    for turn in turns.prefetch_related("uploads"):
        note = _NEW_PLAN if turn.options.get("new_plan") else ""
        files = (upload.attachment for upload in turn.uploads.all())
        yield Message.user(f"{turn.brief}\n\n{note}".strip(), files)
        yield from map(Message.from_dict, turn.messages)
        if turn.pk != run.pk and turn.status != Run.Status.DONE:
            # Some providers refuse a turn that does not end with the assistant.
            yield Message.assistant("(I was interrupted.)")
