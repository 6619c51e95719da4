"""Tries each thing that a draft needs, for real, and says what works or what to do."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import partial
from typing import Literal

from django.core import checks
from django.core.exceptions import ImproperlyConfigured
from django.core.management.base import CommandError
from django.db import connections, router, transaction
from django.db.migrations.executor import MigrationExecutor

from teachers_aid.agent.turn import send
from teachers_aid.catalog import all_rows, get_catalog
from teachers_aid.chat import Message, ToolDefinition
from teachers_aid.conf import get_config
from teachers_aid.drivers import get_driver
from teachers_aid.errors import DriverError, TeachersAidError
from teachers_aid.management.invocation import AddSubcommand, Invocation
from teachers_aid.management.plan_text import one_line
from teachers_aid.models import Proposal
from teachers_aid.runs import backend, queue
from teachers_aid.tools import schema

_TOOL = ToolDefinition(
    "report_sum", "Report the sum.", schema.arguments({"sum": {"type": "integer"}}, ["sum"])
)
_ASK = "What is 2 + 3? Answer only by calling report_sum."


@dataclass(frozen=True)
class Diagnosis:
    part: str
    ok: bool
    message: str


def add_subcommands(add: AddSubcommand) -> None:
    add("doctor", doctor).add_argument(
        "--wait", type=float, default=10, metavar="SECONDS", help="for a worker to answer (10)"
    )


def doctor(call: Invocation) -> None:
    """Try the settings, the database, the model and the task queue. It makes one small call."""
    found = [_diagnose(part, trial) for part, trial in _trials(call.options.wait)]
    lines = (f"{'ok' if each.ok else 'FAIL':5}{each.part}: {each.message}" for each in found)
    call.answer(lambda: list(map(asdict, found)), lines)
    if failed := [each.part for each in found if not each.ok]:
        raise CommandError(f"These need your attention: {', '.join(failed)}.")


def _trials(wait: float) -> Iterator[tuple[str, Callable[[], str]]]:
    yield "settings", _try_settings
    try:
        config = get_config()
    except ImproperlyConfigured:
        return
    yield "database", _try_database
    yield "model", partial(_try_model, "DRIVER")
    if config.CHECK_DRIVER:
        yield "second reading", partial(_try_model, "CHECK_DRIVER")
    yield "task queue", partial(_try_queue, wait)


def _diagnose(part: str, trial: Callable[[], str]) -> Diagnosis:
    try:
        return Diagnosis(part, True, one_line(trial()))
    except (CommandError, ImproperlyConfigured, TeachersAidError) as error:
        return Diagnosis(part, False, one_line(str(error)))
    except Exception as error:  # A database's or a queue's own, which must not hide the others.
        return Diagnosis(part, False, one_line(f"{type(error).__name__}: {error}"))


def _try_settings() -> str:
    messages = [each for each in checks.run_checks(tags=["teachers_aid"]) if not each.is_silenced()]
    rest = f" `manage.py check` lists all {len(messages)}." if len(messages) > 1 else ""
    for error in (each for each in messages if each.is_serious()):
        raise CommandError(f"{error.msg} {error.hint or ''}{rest}")
    if not (entities := get_catalog().entities):
        raise CommandError("ENTITIES is empty. `manage.py teachers_aid inspect APP` suggests it.")
    warning = f" A warning: {messages[0].msg}{rest}" if messages else ""
    return f"It may propose these: {', '.join(entities)}.{warning}"


def _try_database() -> str:
    alias = router.db_for_write(Proposal)
    connection = connections[alias]
    executor = MigrationExecutor(connection)
    if waiting := executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise CommandError(f"{len(waiting)} migrations are not applied. Run `manage.py migrate`.")
    with transaction.atomic(using=alias):
        Proposal.objects.filter(pk=0).update(summary="")
        transaction.set_rollback(True, using=alias)
    catalog = get_catalog()
    for entity in catalog:
        all_rows(entity.model, catalog.database).exists()
    return f"{connection.display_name} has every table, and takes writes."


def _try_model(setting: Literal["DRIVER", "CHECK_DRIVER"]) -> str:
    driver, started = get_driver(setting), time.monotonic()
    name = getattr(driver, "description", type(driver).__name__)
    reply = send(driver, ([Message.user(_ASK)], [_TOOL]))
    if isinstance(reply, DriverError):
        raise reply
    if not any(call.name == _TOOL.name and not call.error for call in reply.tool_calls):
        raise CommandError(
            f"{name} answered without calling the tool. Choose one that calls tools."
        )
    cost = "an unknown price" if reply.usage.cost is None else f"${reply.usage.cost:.4f}"
    return f"{name} called a tool in {time.monotonic() - started:.1f} s, for {cost}."


def _try_queue(wait: float) -> str:
    if not backend.has_worker():
        return "There are no workers in TASKS, so a run goes on only while its page is open."
    place = backend.destination()
    task, name = queue.do_nothing.using(**place), place["queue_name"]
    result, deadline = task.enqueue(), time.monotonic() + wait
    if not task.get_backend().supports_get_result:
        return f"The queue {name!r} took a task. Its backend cannot say whether a worker ran it."
    while not result.is_finished and time.monotonic() < deadline:
        time.sleep(0.2)
        result.refresh()
    if not result.is_finished:
        raise CommandError(
            f"No worker took a task from the queue {name!r} in {wait:g} s. Start one, such as "
            f"`manage.py db_worker --queue-name {name}`, or give a busy one a longer --wait."
        )
    if result.errors:
        raise CommandError("A worker could not run our task. Restart it on this site's code.")
    return f"A worker ran a task from the queue {name!r}."
