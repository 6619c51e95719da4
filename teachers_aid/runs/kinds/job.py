"""A run whose work is a job: estimated first, done in sections, and resumed where it stopped."""

from __future__ import annotations

from abc import abstractmethod
from typing import Any

from django.utils.translation import ngettext

from teachers_aid.agent import Job, Progress
from teachers_aid.errors import TeachersAidError
from teachers_aid.models.workspace import Run
from teachers_aid.runs.kinds.work import RunWork
from teachers_aid.runs.lease import Lease


class JobWork(RunWork):
    is_planned_first = True

    @abstractmethod
    def job(self) -> Job[Any]:
        """Calls no model. Give it `job_name`, so that it finds its finished sections again."""

    @classmethod
    def can_be_taken_as_it_is(cls, run: Run) -> bool:
        return run.done > 0

    @property
    def job_name(self) -> str:
        return f"run {self.run.pk}"

    @property
    def check(self) -> bool:
        """A run from before there was a second reading was not estimated with one."""
        return bool(self.run.options.get("check", False))

    def advance(self, lease: Lease, seconds: float) -> None:
        job, options = self.job(), self.run.options
        restart_if_asked(job, lease)
        if not options.get("as_it_is"):
            _write_sections(job, lease, seconds)
            if not job.finished:
                return
            lease.note(options=options | {"all_tried": not job.stopped})
            _require_all_written(job)
        result = job.result()
        if result.error and not result.has_proposals:
            raise TeachersAidError(result.error)
        self.propose(lease, result)
        job.forget()


def restart_if_asked(job: Job[Any], lease: Lease) -> None:
    options = lease.run.options
    if options.pop("retry", False):
        job.restart()
        lease.note(options=options)


def _write_sections(job: Job[Any], lease: Lease, seconds: float) -> None:
    before = job.progress.done

    def report(progress: Progress) -> None:
        got_on = {"attempts": 0} if progress.done > before else {}
        lease.note(done=progress.done, total=progress.total, **got_on)

    job.advance(seconds=seconds, on_progress=report, should_stop=lease.is_lost)
    lease.note(attempts=0)


def _require_all_written(job: Job[Any]) -> None:
    """The teacher chooses between another try and a review of what there is."""
    if job.stopped:
        raise TeachersAidError(job.stopped)
    if failures := job.failures:
        message = ngettext(
            "%(count)d section could not be written. %(cause)s",
            "%(count)d sections could not be written. %(cause)s",
            len(failures),
        )
        raise TeachersAidError(message % {"count": len(failures), "cause": failures[0]})
