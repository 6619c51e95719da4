"""One process at a time works on a run, and one that dies lets go of it."""

from __future__ import annotations

import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from typing import Any

from django.db import DatabaseError, connections, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from teachers_aid.models.workspace import Run

# How soon a dead process is noticed. A living one renews its lease several times as often.
SECONDS = 30.0
# A process that gets nowhere for this long is taken for dead.
_HUNG_SECONDS = 30 * 60
# A cancel gives the lease this name. Its holder keeps others out until its model calls have
# ended, but stores no outcome: the run may have been started again with another outline.
REVOKED = "revoked"


class LeaseLost(Exception):
    """The run was cancelled, or another process has taken it over."""


class Lease:
    def __init__(self, run: Run) -> None:
        self.run = run
        self._name = uuid.uuid4().hex
        self._progressed = time.monotonic()

    @contextmanager
    def taken(self) -> Iterator[bool]:
        """Whether this process has the run until the block ends."""
        free = Run.objects.filter(
            pk=self.run.pk, status=Run.Status.GOING, lease_until__lte=timezone.now()
        )
        if not free.update(lease=self._name, lease_until=_expiry(), attempts=F("attempts") + 1):
            yield False
            return
        ended = threading.Event()
        heart = threading.Thread(target=self._renew_until, args=[ended], daemon=True)
        heart.start()
        try:
            self.run.refresh_from_db()
            yield True
        finally:
            ended.set()
            heart.join()
            self._own().update(lease="", lease_until=timezone.now())

    def is_lost(self) -> bool:
        return not self._held().exists()

    def note(self, **values: Any) -> bool:
        """Store progress, unless the lease is lost."""
        self._progressed = time.monotonic()
        return bool(self._held().update(updated_at=timezone.now(), **values))

    @contextmanager
    def saving(self) -> Iterator[Run]:
        """A transaction that only the holder enters. It ends by saving the run."""
        with transaction.atomic(using=Run.objects.db):
            # The update also locks the row, so a cancel waits until the outcome is stored.
            if not self.note(attempts=0):
                raise LeaseLost
            # The options, as its author may have asked for the start while it was reading.
            self.run.refresh_from_db(fields=["attempts", "done", "total", "lease_until", "options"])
            yield self.run
            self.run.save()

    def _own(self) -> QuerySet[Run]:
        rows: QuerySet[Run] = Run.objects.filter(pk=self.run.pk, lease__in=[self._name, REVOKED])
        return rows

    def _held(self) -> QuerySet[Run]:
        return self._own().filter(status=Run.Status.GOING, lease=self._name)

    def _renew_until(self, ended: threading.Event) -> None:
        """On a thread, since one model call may take longer than the lease."""
        try:
            while not ended.wait(SECONDS / 4):
                if time.monotonic() - self._progressed > _HUNG_SECONDS:
                    return
                # A busy database gets its next chance well before the lease ends.
                with suppress(DatabaseError), self.run.get_scope().tenant_context():
                    self._own().update(lease_until=_expiry())
        finally:
            connections.close_all()


def _expiry() -> datetime:
    return timezone.now() + timedelta(seconds=SECONDS)
