"""One slice of each kind of run."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from teachers_aid.agent import Job, Progress, Result
from teachers_aid.errors import ScopeError, TeachersAidError, explain
from teachers_aid.models.base import APPROVE, AUTHOR
from teachers_aid.models.workspace import Run
from teachers_aid.proposals import Proposals
from teachers_aid.proposals.review import Review
from teachers_aid.runs import jobs
from teachers_aid.runs.lease import Lease, LeaseLost
from teachers_aid.scope import Scope
from teachers_aid.storable import storable, storable_json

logger = logging.getLogger("teachers_aid")

MAX_ATTEMPTS = 3


def advance(run: Run, scope: Scope, seconds: float) -> bool:
    """Work for about so long, and say whether that left more to do."""
    lease = Lease(run)
    with lease.taken() as is_ours:
        if not is_ours:
            return False
        try:
            _Slice(lease, scope, seconds).work()
        except LeaseLost:
            pass
        except Exception as error:
            if not isinstance(error, TeachersAidError):
                logger.exception("Run %s failed.", run.pk)
            known = isinstance(error, TeachersAidError | ImproperlyConfigured)
            cause = explain(error) if known else _("Something went wrong; see the server’s log.")
            lease.note(status=Run.Status.FAILED, error=storable(cause))
    return Run.objects.filter(pk=run.pk, status=Run.Status.GOING).exists()


class _Slice:
    def __init__(self, lease: Lease, scope: Scope, seconds: float) -> None:
        self._lease = lease
        self._run = lease.run
        self._scope = scope
        self._seconds = seconds
        self._proposals = Proposals(scope, check_permissions=True)

    def work(self) -> None:
        run, scope = self._run, self._scope
        if run.attempts > MAX_ATTEMPTS:
            raise TeachersAidError(_("The server was interrupted each time it worked on this."))
        may_review = run.kind == Run.Kind.REWRITE and scope.has_perm(APPROVE)
        if not (may_review or scope.has_perm(AUTHOR)):
            raise ScopeError(_("You no longer have the permission to do this."))
        kinds: dict[str, Callable[[], None]] = {
            Run.Kind.IMPORT: self._import,
            Run.Kind.CHAT: self._chat,
            Run.Kind.REWRITE: self._rewrite,
        }
        kinds.get(run.kind, self._course)()

    def _course(self) -> None:
        job = jobs.job_for(self._run, self._scope)
        if self._run.options.pop("retry", False):
            job.restart()
            self._lease.note(options=self._run.options)
        if not self._run.options.get("as_it_is"):
            self._write_sections(job)
            if not job.finished:
                return
            _require_all_written(job)
        self._propose(job.result())
        job.forget()

    def _write_sections(self, job: Job) -> None:
        before = job.progress.done

        def report(progress: Progress) -> None:
            got_on = {"attempts": 0} if progress.done > before else {}
            self._lease.note(done=progress.done, total=progress.total, **got_on)

        job.advance(seconds=self._seconds, on_progress=report, should_stop=self._lease.is_lost)
        self._lease.note(attempts=0)

    def _import(self) -> None:
        file = self._run.uploads.get().attachment
        self._propose(jobs.assistant(self._scope).import_questions(file, self._run.options["test"]))

    def _propose(self, result: Result) -> None:
        with self._lease.saving() as run:
            if result.has_proposals:
                run.proposal = self._proposals.create(result.plan, coverage=result.coverage)
            _conclude(run, result)

    def _chat(self) -> None:
        deadline = time.monotonic() + self._seconds
        proposal = jobs.growing_proposal(self._run)
        messages = list(jobs.conversation_until(self._run))
        chat = jobs.assistant(self._scope).chat(messages, proposal.plan if proposal else None)
        while True:
            chat.step()
            result = chat.result()
            with self._lease.saving() as run:
                if result.has_proposals or proposal:
                    proposal = proposal or self._proposals.start()
                    run.proposal = self._proposals.save_draft(proposal.pk, result.plan)
                run.messages, run.done = _this_turn(result), run.done + 1
                if chat.finished:
                    _conclude(run, result)
                if result.error:
                    run.status, run.error = Run.Status.FAILED, storable(result.error)
                    run.notices = [each for each in run.notices if not each.startswith(run.error)]
            if chat.finished or time.monotonic() >= deadline:
                return

    def _rewrite(self) -> None:
        review = Review(self._scope, self._run.proposal_id, check_permissions=True)
        key = self._run.options["item"]
        edit = review.ask_for_rewrite(key, self._run.brief)
        with self._lease.saving() as run:
            review.take_rewrite(key, edit)
            run.status = Run.Status.DONE


def _require_all_written(job: Job) -> None:
    """The teacher chooses between another try and a review of what there is."""
    failures = [outcome.failure for outcome in job.outcomes.values() if outcome.failure]
    if job.stopped:
        raise TeachersAidError(job.stopped)
    if failures:
        message = ngettext(
            "%(count)d section could not be written. %(cause)s",
            "%(count)d sections could not be written. %(cause)s",
            len(failures),
        )
        raise TeachersAidError(message % {"count": len(failures), "cause": failures[0]})


def _conclude(run: Run, result: Result) -> None:
    run.status = Run.Status.DONE
    run.reply = storable(result.summary)
    # A review lists its plan's needs itself.
    run.notices = storable_json(result.notices + ([] if run.proposal else result.needs_action))


def _this_turn(result: Result) -> list[Any]:
    """Without the line that closes a failed turn, so that another try can go on from it."""
    start = max(index for index, message in enumerate(result.history) if message.role == "user")
    messages = result.history[start + 1 : -1 if result.error else None]
    return [storable_json(message.to_dict()) for message in messages]
