"""Lets a site prove, in its own tests, that its settings are safe."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.db import transaction

from teachers_aid.agent.assistant import TeachersAid
from teachers_aid.apply import PlanApplier
from teachers_aid.catalog import ScopedRows, all_rows, get_catalog
from teachers_aid.catalog.conventions import is_publish_like, looks_published
from teachers_aid.chat import Attachment, ChatResponse, Message, ToolDefinition
from teachers_aid.checks import check_settings
from teachers_aid.errors import TeachersAidError
from teachers_aid.scope import Scope
from teachers_aid.testing.scripted import ScriptedDriver, call
from teachers_aid.validation import Step

_SAMPLE = """\
# Trial course

## Signing in

Every visitor signs the book at the front desk, and is given a green badge. The badge is worn for
the whole visit, and goes back in the tray beside the door on the way out of the building.
"""


def check_host(scope: Scope, other_scope: Scope | None) -> None:
    """Draft and apply a small course as each scope, then roll everything back.

    Raises AssertionError unless both can, the courses stay hidden, and neither scope sees a row
    of the other's. On a site where everyone shares every course, pass None as `other_scope`.
    """
    if errors := [message for message in check_settings() if message.is_serious()]:
        raise AssertionError(" ".join(f"{error.msg} {error.hint}" for error in errors))
    database = get_catalog().database
    with transaction.atomic(using=database):
        try:
            for each in filter(None, (scope, other_scope)):
                _try_a_course(each)
            if other_scope:
                _require_apart(scope, other_scope)
        except (TeachersAidError, ImproperlyConfigured) as error:
            raise AssertionError(f"A trial course failed: {error}") from error
        transaction.set_rollback(True, using=database)


def _try_a_course(scope: Scope) -> None:
    file = Attachment.from_bytes(_SAMPLE.encode(), "trial.md")
    aid = TeachersAid(scope, ScriptedDriver(_ask_once, reads=False))
    result = aid.draft([file], lessons="verbatim", questions=1, workers=1)
    made = {operation.entity for operation in result.plan.operations}
    missing = ({"lesson", "question"} & get_catalog().entities.keys()) - made
    if missing or (result.coverage and result.coverage.failed):
        raise AssertionError(f"A trial course came out incomplete. {result.reply}")
    # The applier itself refuses a row that the site's own code publishes.
    applied = PlanApplier(scope).apply_reviewed(result.plan, allow_live=True)
    with scope.tenant_context():
        scoped = ScopedRows(get_catalog(), scope)
        for step, id in applied.ids.items():
            if step.operation.action == "create":
                _require_found(scoped, step, id)
                _require_no_idle_flag(step, id)


def _ask_once(messages: Sequence[Message], tools: Sequence[ToolDefinition]) -> ChatResponse:
    return call(
        tools[0].name,
        prompt="Which colour is a visitor's badge?",
        correct_answers=["Green"],
        wrong_answers=["Yellow", "Purple"],
    )


def _require_found(scoped: ScopedRows, step: Step, id: Any) -> None:
    entity = step.row.entity
    if not scoped.in_scope(entity).filter(pk=id).exists():
        raise AssertionError(
            f"{scoped.scope.name} cannot see the {entity.word} that they drafted. Its default "
            "manager or its 'queryset' must include drafts."
        )


def _require_no_idle_flag(step: Step, id: Any) -> None:
    entity = step.row.entity
    for field in filter(is_publish_like, entity.columns.values() if step.live else ()):
        value = getattr(all_rows(entity.model, get_catalog().database).get(pk=id), field.attname)
        if looks_published(field, value):
            raise AssertionError(
                f"A drafted {entity.word} has {field.name}={value!r}, which reads as published. "
                f"Give the value that hides it in the 'draft' of the entity {entity.name!r}."
            )


def _require_apart(scope: Scope, other_scope: Scope) -> None:
    catalog = get_catalog()
    for entity in (entity for entity in catalog if not entity.config.shared):
        seen = []
        for each in (scope, other_scope):
            with each.tenant_context():
                seen.append(set(ScopedRows(catalog, each).in_scope(entity).values_list("pk")))
        if seen[0] & seen[1]:
            queryset = entity.config.queryset
            fix = f"Narrow {queryset}." if queryset else "Give it an 'owner' or a 'tenant'."
            raise AssertionError(
                f"Both scopes can work on the same rows of the entity {entity.name!r}. {fix}"
            )
