"""What several views look up, and how they describe it in JSON."""

from __future__ import annotations

from typing import Any

from django.utils.translation import gettext as _

from teachers_aid.errors import NotFound
from teachers_aid.models import Proposal
from teachers_aid.models.workspace import Run
from teachers_aid.runs import control
from teachers_aid.web.door import Visit, url


def own(visit: Visit, model: Any, id: int) -> Any:
    """A run or a conversation is for its author alone."""
    found = model.objects.made_by(visit.scope).filter(pk=id).first()
    if found is None:
        raise NotFound(_("There is nothing here. It may have been deleted."))
    return found


def item_url(proposal_id: Any, key: str, show: str = "") -> str:
    return f"{url('review', proposal_id, show=show, at=key)}#item-{key}"


def run_url(run: Run) -> str:
    """The page that shows the run as it stands, or what came of it."""
    if run.needs_columns:
        return url("columns", run.pk)
    if run.is_refused and not _follows_a_turn(run):
        return url("home", again=run.pk)
    if run.conversation_id:
        return f"{url('conversation', run.conversation_id)}#latest"
    if run.status == Run.Status.DONE and run.proposal_id and run.kind != Run.Kind.AUDIT:
        key = run.options.get("item")
        show = run.options.get("show", "")
        return item_url(run.proposal_id, key, show) if key else url("review", run.proposal_id)
    return url("outline" if run.status == Run.Status.PLANNED else "run", run.pk)


def _follows_a_turn(run: Run) -> bool:
    return run.conversation is not None and run.conversation.runs.filter(pk__lt=run.pk).exists()


def run_json(run: Run) -> dict[str, Any]:
    return {
        "id": run.pk,
        "kind": run.kind,
        "status": run.status,
        "is_reading": run.is_reading,
        "is_refused": run.is_refused,
        "needs_columns": run.needs_columns,
        "is_waiting": control.is_waiting(run),
        "title": run.title,
        "brief": run.brief,
        "done": run.done,
        "total": run.total,
        "reply": run.reply,
        "notices": run.notices,
        "adaptations": run.options.get("adaptations", []),
        "error": run.error,
        "can_be_taken_as_it_is": control.can_be_taken_as_it_is(run),
        "proposal": run.proposal_id,
        "conversation": run.conversation_id,
        "url": run_url(run),
        "run_url": url("run", run.pk),
    }


def proposal_json(proposal: Proposal) -> dict[str, Any]:
    return {
        "id": proposal.pk,
        "summary": proposal.summary,
        "status": proposal.status,
        "standing": proposal.standing,
        "version": proposal.version,
        "author": proposal.author_name,
        "created_at": proposal.created_at,
        "approved_by": proposal.approved_by,
        "approved_at": proposal.approved_at,
        "applied_at": proposal.applied_at,
        "undoes": proposal.undoes_id,
        "url": url("review", proposal.pk),
    }
