"""Makes, starts, cancels and resumes runs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from teachers_aid import tasks
from teachers_aid.conf import get_config
from teachers_aid.errors import Conflict, TeachersAidError
from teachers_aid.models import Mutex, Proposal
from teachers_aid.models.workspace import Conversation, Run, Upload
from teachers_aid.runs.lease import REVOKED
from teachers_aid.scope import Scope

Status = Run.Status


class TooManyRuns(TeachersAidError):
    pass


@contextmanager
def one_at_a_time(scope: Scope) -> Iterator[None]:
    """A transaction in which nothing else starts a run for this user."""
    with transaction.atomic(using=Run.objects.db):
        Mutex.hold(f"runs of {scope.user_key}"[:255])
        yield


def plan(scope: Scope, kind: str, title: str, uploads: Sequence[Upload] = (), **values: Any) -> Run:
    """A run that has not started."""
    with transaction.atomic(using=Run.objects.db):
        run: Run = Run.objects.create(kind=kind, title=_short(title), **values, **Run.stamp(scope))
        for upload in uploads:
            upload.run = run
            upload.save()
    return run


def begin(
    scope: Scope, kind: str, title: str, uploads: Sequence[Upload] = (), **values: Any
) -> Run:
    with one_at_a_time(scope):
        run = plan(scope, kind, title, uploads, **values)
        start(run, scope)
    return run


def say(
    scope: Scope, conversation: Conversation | None, text: str, uploads: Sequence[Upload]
) -> Run:
    title = text or ", ".join(upload.name for upload in uploads)
    with one_at_a_time(scope):
        if conversation is None:
            stamp = Conversation.stamp(scope)
            conversation = Conversation.objects.create(title=_short(title), **stamp)
        require_quiet(conversation)
        last = conversation.runs.select_related("proposal").last()
        earlier = last.proposal if last else None
        is_over = earlier is not None and earlier.status != Proposal.Status.DRAFTING
        return begin(
            scope,
            Run.Kind.CHAT,
            title,
            uploads,
            brief=text,
            conversation=conversation,
            proposal=None if is_over else earlier,
            options={"new_plan": is_over},
        )


def require_quiet(conversation: Conversation) -> None:
    if conversation.runs.filter(status=Status.GOING).exists():
        raise Conflict(_("Wait for the reply to your last message, or stop it."))


def start(run: Run, scope: Scope, *, as_it_is: bool = False) -> None:
    """Also resumes a run that stopped. `as_it_is` proposes the sections that are finished."""
    with one_at_a_time(scope):
        run.refresh_from_db()
        if run.status in (Status.GOING, Status.DONE):
            return
        if run.conversation and run.conversation.runs.filter(pk__gt=run.pk).exists():
            raise Conflict(_("The conversation has moved on. Send the message again."))
        if as_it_is and not can_be_taken_as_it_is(run):
            raise Conflict(_("Too little of this is finished for a review."))
        _require_room(scope)
        run.options |= {"retry": run.is_stopped and not as_it_is, "as_it_is": as_it_is}
        run.status, run.error, run.attempts = Status.GOING, "", 0
        run.queued_at = timezone.now()
        # Not the lease: whoever held it at a cancel may still be finishing a model call.
        run.save(
            update_fields=["options", "status", "error", "attempts", "queued_at", "updated_at"]
        )
        # If the queue is down, the open page does the work.
        transaction.on_commit(lambda: tasks.hand_to_workers(run), Run.objects.db, robust=True)


def cancel(run: Run) -> None:
    """Model calls under way end, and their sections are kept."""
    going = Run.objects.filter(pk=run.pk, status=Status.GOING)
    going.update(status=Status.CANCELLED, lease=REVOKED, updated_at=timezone.now())
    run.refresh_from_db()


def discard(run: Run) -> None:
    """With its files."""
    alone = Run.objects.filter(pk=run.pk, conversation=None)
    deleted, _by_model = alone.exclude(status__in=[Status.GOING, Status.DONE]).delete()
    if not deleted:
        raise Conflict(_("Only work that has stopped, or has not started, can be discarded."))


def can_be_taken_as_it_is(run: Run) -> bool:
    # Half a revision would be recorded as the whole, and the rest never proposed.
    whole = run.kind == Run.Kind.REVISE and run.done == run.total
    return run.is_stopped and run.done > 0 and (run.kind == Run.Kind.DRAFT or whole)


def _require_room(scope: Scope) -> None:
    limit = get_config().MAX_RUNS_PER_USER
    if Run.objects.made_by(scope).filter(status=Status.GOING).count() >= limit:
        message = _(
            "You already have as much work going as this site allows (%(limit)d at a time). "
            "Wait for it, or cancel some of it from the start page."
        )
        raise TooManyRuns(message % {"limit": limit})


def _short(title: str) -> str:
    return Truncator(" ".join(title.split())).chars(80)[:255]
