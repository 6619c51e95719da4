"""Makes, starts, cancels and resumes runs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from teachers_aid.chat import Attachment
from teachers_aid.conf import get_config
from teachers_aid.errors import Conflict, NotFound, TeachersAidError
from teachers_aid.models import Mutex, Proposal
from teachers_aid.models.workspace import Conversation, Run, Upload
from teachers_aid.runs import queue
from teachers_aid.runs.kinds import KINDS, JobWork
from teachers_aid.runs.lease import REVOKED
from teachers_aid.scope import Scope
from teachers_aid.translation import persons_language

Status = Run.Status
_DOUBLE_CLICK = timedelta(seconds=30)


class TooManyRuns(TeachersAidError):
    pass


@contextmanager
def one_at_a_time(scope: Scope) -> Iterator[None]:
    """A transaction in which nothing else starts a run for this user."""
    with transaction.atomic(using=Run.objects.db):
        Mutex.hold(f"runs of {scope.user_key}"[:255])
        yield


@contextmanager
def holding(run: Run, scope: Scope) -> Iterator[None]:
    """A transaction in which the run is up to date, and nothing else changes it."""
    with one_at_a_time(scope):
        try:
            run.refresh_from_db(from_queryset=Run.objects.select_for_update())
        except Run.DoesNotExist:
            raise NotFound(_("This has been discarded.")) from None
        yield


def begin(
    scope: Scope, kind: str, title: str, files: Sequence[Attachment] = (), **values: Any
) -> Run:
    """A run that reads its files, and then works or, if it is planned first, waits for start()."""
    is_planned_first = KINDS[kind].is_planned_first
    values |= {"title": _short(title), "is_read": not (files or is_planned_first)}
    values["options"] = values.get("options", {}) | {"language": persons_language()}
    with one_at_a_time(scope):
        run: Run = Run.objects.create(kind=kind, **values, **Run.stamp(scope))
        for file in files:
            Upload.objects.create(run=run, name=file.name, mime_type=file.mime_type, data=file.data)
        _go(run, scope, plan_only=is_planned_first)
    return run


def say(
    scope: Scope,
    conversation: Conversation | None,
    text: str,
    files: Sequence[Attachment],
    **options: Any,
) -> Run:
    title = text or ", ".join(file.name for file in files)
    with one_at_a_time(scope):
        if conversation is None:
            stamp = Conversation.stamp(scope)
            conversation = Conversation.objects.create(title=_short(title), **stamp)
        require_quiet(conversation)
        # A message whose files were refused never reached the model.
        conversation.runs.filter(is_read=False).delete()
        last = conversation.runs.select_related("proposal").last()
        earlier = last.proposal if last else None
        is_over = earlier is not None and earlier.status != Proposal.Status.DRAFTING
        return begin(
            scope,
            Run.Kind.CHAT,
            title,
            files,
            brief=text,
            conversation=conversation,
            proposal=None if is_over else earlier,
            options={"new_plan": is_over, **options},
        )


def require_quiet(conversation: Conversation) -> None:
    if conversation.runs.filter(status=Status.GOING).exists():
        raise Conflict(_("Wait for the reply to your last message, or stop it."))


def start(
    run: Run, scope: Scope, *, as_it_is: bool = False, design_only: bool | None = None
) -> None:
    """Also resumes a run that stopped. `as_it_is` proposes the sections that are finished.

    With `design_only`, a draft comes back to its outline. None goes on as it began.
    """
    with holding(run, scope):
        if run.status == Status.DONE or (run.is_going and "plan_only" not in run.options):
            return
        if run.conversation and not can_try_again(run):
            raise Conflict(_("The conversation has moved on. Send the message again."))
        if as_it_is and not can_be_taken_as_it_is(run):
            raise Conflict(_("Too little of this is finished for a review."))
        is_retry = (run.is_stopped or bool(design_only)) and not as_it_is
        run.options |= {"retry": is_retry, "as_it_is": as_it_is}
        if design_only is not None:
            run.options["design_only"] = design_only
        _go(run, scope, plan_only=False)


def read_again(run: Run, scope: Scope, **options: Any) -> None:
    """With what its author has said about a refused file, such as its `columns`."""
    with holding(run, scope):
        if run.is_refused:
            run.options |= options
            _go(run, scope, plan_only=KINDS[run.kind].is_planned_first)


def read_as_text(run: Run, scope: Scope, name: str) -> None:
    """A file that was taken for an exam paper, and that its author says is none."""
    with holding(run, scope):
        if can_be_changed(run) and run.uploads.filter(name=name).update(document=None, sheet=None):
            said = {name: [{"file": name, "sheet": "", "text": True}]}
            run.options["columns"] = run.options.get("columns", {}) | said
            run.is_read = False
            run.save(update_fields=["is_read"])
            _go(run, scope, plan_only=True)


def made_from(scope: Scope, form: str) -> Run | None:
    """The run that this very copy of a form has just made, when a double click sends it again."""
    recent = Run.objects.made_by(scope).filter(created_at__gt=timezone.now() - _DOUBLE_CLICK)
    return recent.filter(options__form=form).first() if form else None


def is_waiting(run: Run) -> bool:
    """For the model calls that were under way when it was cancelled."""
    return run.is_going and run.lease == REVOKED and run.lease_until > timezone.now()


def cancel(run: Run) -> None:
    """Model calls under way end, and their sections are kept."""
    going = Run.objects.filter(pk=run.pk, status=Status.GOING)
    now = timezone.now()
    # Only a job keeps what such a call brings. Another try at anything else need not wait for it.
    keeps_calls = issubclass(KINDS[run.kind], JobWork)
    lease = {"lease": REVOKED} if keeps_calls else {"lease": "", "lease_until": now}
    going.update(status=Status.CANCELLED, updated_at=now, **lease)
    run.refresh_from_db()


def discard(run: Run) -> None:
    """With its files. Of a conversation, only a message whose files were refused can go."""
    idle = Run.objects.filter(pk=run.pk).exclude(status__in=[Status.GOING, Status.DONE])
    with transaction.atomic(using=Run.objects.db):
        deleted, _by_model = (idle.filter(conversation=None) | idle.filter(is_read=False)).delete()
        if run.conversation_id:
            Conversation.objects.filter(pk=run.conversation_id, runs=None).delete()
    if not deleted:
        raise Conflict(_("Only work that has stopped, or has not started, can be discarded."))


def can_be_changed(run: Run) -> bool:
    return run.is_read and (run.status == Status.PLANNED or run.is_stopped)


def can_be_taken_as_it_is(run: Run) -> bool:
    return run.is_stopped and KINDS[run.kind].can_be_taken_as_it_is(run)


def can_try_again(turn: Run) -> bool:
    """Not after a later message, nor once the plan that it worked on is handed in."""
    is_last = not Run.objects.filter(conversation=turn.conversation_id, pk__gt=turn.pk).exists()
    is_growing = turn.proposal is None or turn.proposal.status == Proposal.Status.DRAFTING
    return turn.is_stopped and is_last and is_growing


def _go(run: Run, scope: Scope, *, plan_only: bool) -> None:
    run.options.pop("plan_only", None)
    if plan_only:
        run.options["plan_only"] = True
    else:
        _require_room(scope, run)
    was_going = run.is_going
    run.status, run.error, run.attempts = Status.GOING, "", 0
    run.queued_at = timezone.now()
    # Not the lease: whoever held it at a cancel may still be finishing a model call.
    run.save(update_fields=["options", "status", "error", "attempts", "queued_at", "updated_at"])
    if not was_going:
        # If the queue is down, the open page does the work.
        transaction.on_commit(lambda: queue.hand_to_workers(run), Run.objects.db, robust=True)


def _require_room(scope: Scope, run: Run) -> None:
    """Planning spends nothing, so it takes no room."""
    limit = get_config().MAX_RUNS_PER_USER
    going = Run.objects.made_by(scope).filter(status=Status.GOING).exclude(pk=run.pk)
    if going.exclude(options__has_key="plan_only").count() >= limit:
        message = _(
            "You already have as much work going as this site allows (%(limit)d at a time). "
            "Wait for it, or cancel some of it from the start page."
        )
        raise TooManyRuns(message % {"limit": limit})


def _short(title: str) -> str:
    return Truncator(" ".join(title.split())).chars(80)[:255]
