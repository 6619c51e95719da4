"""Runs on Django's Tasks framework. Either task may be delivered at any time."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.utils import timezone

from teachers_aid.errors import ScopeError
from teachers_aid.models.workspace import Run
from teachers_aid.runs import backend, lease, slices
from teachers_aid.scope import Scope

# Then the run goes to the back of the queue, so that others get their turn and a worker can stop.
SLICE_SECONDS = 60.0


@backend.as_task
def advance_run(run_id: int, scope: dict[str, Any]) -> None:
    with _going(run_id, scope) as run:
        if run and slices.advance(run, run.get_scope(), SLICE_SECONDS):
            _queue(run)


@backend.as_task
def watch_run(run_id: int, scope: dict[str, Any]) -> None:
    """Takes up a run whose worker died: not every backend delivers such a task again."""
    with _going(run_id, scope) as run:
        if run:
            _watch_later(run)
            if run.lease_until <= timezone.now():
                advance_run.using(**backend.destination()).enqueue(run.pk, scope)


@backend.as_task
def do_nothing() -> None:
    """Shows `doctor` that a worker is there."""


def hand_to_workers(run: Run) -> None:
    if backend.has_worker():
        _queue(run)
        _watch_later(run)


def _queue(run: Run) -> None:
    Run.objects.filter(pk=run.pk).update(queued_at=timezone.now())
    advance_run.using(**backend.destination()).enqueue(run.pk, run.author_scope)


def _watch_later(run: Run) -> None:
    watch = watch_run.using(**backend.destination())
    if watch.get_backend().supports_defer:
        later = timezone.now() + timedelta(seconds=lease.SECONDS)
        watch.using(run_after=later).enqueue(run.pk, run.author_scope)


@contextmanager
def _going(run_id: int, stated: dict[str, Any]) -> Iterator[Run | None]:
    """The run, if it is that scope's and still going, inside the scope's tenant."""
    going = Run.objects.filter(pk=run_id, status=Run.Status.GOING)
    try:
        scope = Scope.from_dict(stated)
    except ScopeError as error:
        going.filter(author_key=stated["user"]).update(status=Run.Status.FAILED, error=str(error))
        yield None
        return
    with scope.tenant_context():
        yield going.made_by(scope).first()
