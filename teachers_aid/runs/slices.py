"""One slice of a run, of any kind."""

from __future__ import annotations

import logging

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils.translation import gettext as _

from teachers_aid.errors import ScopeError, TeachersAidError, explain
from teachers_aid.models.workspace import Run
from teachers_aid.runs import uploads
from teachers_aid.runs.kinds import KINDS, RunWork
from teachers_aid.runs.lease import Lease, LeaseLost
from teachers_aid.scope import Scope
from teachers_aid.storable import storable
from teachers_aid.translation import speaking

logger = logging.getLogger("teachers_aid")

MAX_ATTEMPTS = 3


def advance(run: Run, scope: Scope, seconds: float) -> bool:
    """Work for about so long, and say whether that left more to do."""
    lease = Lease(run)
    # Its author's, whichever page or worker does the slice.
    language = run.options.get("language") or settings.LANGUAGE_CODE
    with lease.taken() as is_ours, speaking(language):
        if not is_ours:
            return False
        try:
            _work(KINDS[run.kind](run, scope), lease, seconds)
        except LeaseLost:
            pass
        except Exception as error:
            is_set_up_wrong = isinstance(error, ImproperlyConfigured)
            is_known = is_set_up_wrong or isinstance(error, TeachersAidError)
            if is_set_up_wrong or not is_known:
                logger.exception("Run %s failed.", run.pk)
            cause = explain(error) if is_known else _("Something went wrong; see the server’s log.")
            lease.note(status=Run.Status.FAILED, error=storable(cause))
    return Run.objects.filter(pk=run.pk, status=Run.Status.GOING).exists()


def _work(work: RunWork, lease: Lease, seconds: float) -> None:
    run = work.run
    if run.attempts > MAX_ATTEMPTS:
        raise TeachersAidError(_("The server was interrupted each time it worked on this."))
    if not any(map(work.scope.has_perm, work.permissions)):
        raise ScopeError(_("You no longer have the permission to do this."))
    if not run.is_read:
        _read(work, lease)
    if run.is_going:
        work.advance(lease, seconds)


def _read(work: RunWork, lease: Lease) -> None:
    uploads.read_all(lease, work.read)
    found = work.prepare()
    with lease.saving() as run:
        run.options |= found
        run.is_read = True
        if run.options.pop("plan_only", False):
            run.status = Run.Status.PLANNED
