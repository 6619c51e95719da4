"""Where no worker takes a run, the page that shows it does the work."""

from __future__ import annotations

import threading
from datetime import timedelta

from django.db import connections
from django.utils import timezone

from teachers_aid.models.workspace import Run
from teachers_aid.runs import backend, slices
from teachers_aid.runs.lease import REVOKED
from teachers_aid.scope import Scope

SLICE_SECONDS = 10.0
WAIT_SECONDS = 1.0
THREAD_NAME = "teachers-aid run"
# How long workers get to take a run, before we assume that none is running.
WORKER_GRACE = timedelta(seconds=15)
# Its author waits at the form, and all the workers may be in the middle of a slice.
READING_GRACE = timedelta(seconds=3)


def lend_a_hand(run: Run, scope: Scope) -> None:
    """Start a slice if one is due, and bring `run` up to date."""
    now = timezone.now()
    if not run.is_going or run.lease_until > now:
        return
    # A lease that still has its name was never given back: its holder died.
    waiting_since = run.queued_at if run.lease in ("", REVOKED) else run.lease_until
    grace = READING_GRACE if run.is_reading else WORKER_GRACE
    if backend.has_worker() and now - waiting_since < grace:
        return
    if _others_can_see_our_rows():
        # One model call can outlast a server's timeout, so the request does not wait for it.
        arguments = Run.objects.get(pk=run.pk), scope
        thread = threading.Thread(target=_work, name=THREAD_NAME, args=arguments, daemon=True)
        thread.start()
        thread.join(WAIT_SECONDS)
    else:
        slices.advance(run, scope, SLICE_SECONDS)
    run.refresh_from_db()


def _others_can_see_our_rows() -> bool:
    connection = connections[Run.objects.db]
    in_memory = getattr(connection, "is_in_memory_db", bool)()
    return not (connection.in_atomic_block or in_memory)


def _work(run: Run, scope: Scope) -> None:
    try:
        with scope.tenant_context():
            slices.advance(run, scope, SLICE_SECONDS)
    finally:
        connections.close_all()
