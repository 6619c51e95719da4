"""Which backend and queue of Django's Tasks framework the runs go to."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import django
from django.core import checks

from teachers_aid import conf

if TYPE_CHECKING or django.VERSION < (6, 0):
    from django_tasks import task, task_backends
    from django_tasks.backends.dummy import DummyBackend
    from django_tasks.backends.immediate import ImmediateBackend
else:
    from django.tasks import task, task_backends
    from django.tasks.backends.dummy import DummyBackend
    from django.tasks.backends.immediate import ImmediateBackend

_DEFAULT = "default"


def destination() -> dict[str, str]:
    """The `backend` and the `queue_name` for a task's using()."""
    wanted = conf.get_config().TASK_QUEUE
    if found := _find(wanted):
        return found
    known = sorted({queue for alias in task_backends for queue in task_backends[alias].queues})
    fault = f"TEACHERS_AID['TASK_QUEUE'] is {wanted!r}, and no backend in TASKS has that queue."
    raise conf.SettingsError([(fault, conf.suggest(wanted or "", known))])


def has_worker() -> bool:
    backend = task_backends[destination()["backend"]]
    return not isinstance(backend, ImmediateBackend | DummyBackend)


def as_task(function: Callable[..., None]) -> Any:
    """Django refuses a task, as it is imported, unless its backend and its queue exist."""
    place: Any = _find(None) or {}
    return task(**place)(function)


def check_queue(**kwargs: Any) -> list[checks.CheckMessage]:
    try:
        conf.get_config()
    except conf.SettingsError:
        return []  # Another check reports these.
    try:
        destination()
    except conf.SettingsError as error:
        return [checks.Error(*fault, id="teachers_aid.E001") for fault in error.faults]
    return []


def _find(wanted: str | None) -> dict[str, str] | None:
    for alias in sorted(task_backends, key=lambda alias: alias != _DEFAULT):
        # A backend that lists no queue takes any.
        queues = task_backends[alias].queues or {wanted or _DEFAULT}
        queue = wanted or (_DEFAULT if _DEFAULT in queues else min(queues))
        if queue in queues:
            return {"backend": alias, "queue_name": queue}
    return None
