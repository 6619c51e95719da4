"""Lets a site prove, in its own tests, that its settings are safe."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle, islice
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.db import transaction

from teachers_aid.agent.assistant import TeachersAid
from teachers_aid.apply import PlanApplier
from teachers_aid.catalog import ScopedRows, all_rows, get_catalog
from teachers_aid.catalog.conventions import is_publish_like, looks_published
from teachers_aid.chat import Attachment, ChatResponse, Message, ToolDefinition
from teachers_aid.checks import check_settings
from teachers_aid.course import QuestionLayout
from teachers_aid.errors import TeachersAidError
from teachers_aid.scope import Scope
from teachers_aid.testing.pages import require_sound_pages
from teachers_aid.testing.scripted import ScriptedDriver, call
from teachers_aid.validation import Step

# Words that no site has, by which a page gives away each part of the trial course.
_SECRETS = {
    "zorblat": "the title",
    "quenvik": "a heading",
    # For a page whose address has the slug.
    "zorblat trial": "the title",
    "quenvik desk": "a heading",
    "plimzor": "the text of a lesson",
    "vextrul": "a question",
    "drashnik": "an answer",
}
_SAMPLE = """\
# Zorblat trial

## Quenvik desk

Plimzor visitors sign the book at the front desk, and are given a green badge. The badge is worn for
the whole visit, and goes back in the tray beside the door on the way out of the building.
"""
_COLOURS = ("green", "yellow", "purple", "orange", "silver", "brown", "white", "black")


def check_host(
    scope: Scope, other_scope: Scope | None, *, urls: Sequence[str] = (), learner: Any = None
) -> None:
    """Draft and apply a small course as each scope, then roll everything back.

    Raises AssertionError unless both can, the courses stay hidden, and neither scope sees a row
    of the other's. On a site where everyone shares every course, pass None as `other_scope`.
    Each of the `urls` is requested meanwhile, and must neither fail nor show the draft.
    """
    if errors := [message for message in check_settings() if message.is_serious()]:
        raise AssertionError(" ".join(f"{error.msg} {error.hint}" for error in errors))
    database = get_catalog().database
    with transaction.atomic(using=database):
        try:
            ids = _try_a_course(scope)
            if other_scope:
                _try_a_course(other_scope)
                _require_apart(scope, other_scope)
        except (TeachersAidError, ImproperlyConfigured) as error:
            raise AssertionError(f"A trial course failed: {error}") from error
        if urls:
            require_sound_pages(urls, _first_rows(ids), _secrets(ids), learner)
        transaction.set_rollback(True, using=database)


def _try_a_course(scope: Scope) -> dict[Step, Any]:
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
    return applied.ids


def _first_rows(ids: dict[Step, Any]) -> dict[str, Any]:
    made = {step.row.entity: id for step, id in reversed(ids.items()) if not step.ends}
    database = get_catalog().database
    return {entity.name: entity.rows(database).get(pk=id) for entity, id in made.items()}


def _secrets(ids: dict[Step, Any]) -> dict[str, str]:
    """Less those in rows that nothing hides, which a reviewer is told that learners will see."""
    shown = " ".join(str(step.operation.attributes) for step in ids if step.live).lower()
    return {word: place for word, place in _SECRETS.items() if word not in shown}


def _ask_once(messages: Sequence[Message], tools: Sequence[ToolDefinition]) -> ChatResponse:
    layout = QuestionLayout.of(get_catalog())
    count = len(layout.sample().options) if layout else 2
    right, *wrong = (f"Drashnik {colour}" for colour in islice(cycle(_COLOURS), count))
    prompt = "Vextrul: which colour is a visitor's badge?"
    return call(tools[0].name, prompt=prompt, correct_answers=[right], wrong_answers=wrong)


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
