"""What the usual names of fields mean, for everything that the settings leave unsaid."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from django.db import models

from teachers_aid.catalog.entity import HIERARCHY, AnyField, Entity
from teachers_aid.conf import Role

_PUBLISH_WORDS = re.compile(
    r"(?:^|_)(?:(?:un)?publish\w*|pub_date|draft|status|visibility|visible|(?:in)?active|hidden"
    r"|enabled|disabled|live|public|private|released?|available)(?:_|$)|(?:^|_)state$"
)
_SECRET_WORDS = re.compile(
    r"passw|passcode|passphrase|secret|credential|(?:^|_)token(?:_|$)"
    r"|(?:api|access|private|enrol+ment|invite|join)_?(?:key|code)"
)
_TEXT = (models.CharField, models.TextField)
_TITLES = ("title", "name", "heading", "label")
_ORDERS = ("order", "position", "sort_order", "ordering", "sequence", "sort", "index", "rank")
_BODIES = ("body", "content", "text", "html", "markdown", "description")
_SUMMARIES = ("summary", "description", "overview", "abstract", "intro", "introduction")
_PROMPTS = ("prompt", "question_text", "question", "text", "stem", "content", "body", *_TITLES)
_OPTIONS = ("text", "choice_text", "option_text", "answer_text", "choice", "option", "answer")
_ROLE_NAMES: dict[str, dict[Role, tuple[str, ...]]] = {
    **{
        name: {"title": _TITLES, "summary": _SUMMARIES}
        for name in ("curriculum", "course", "module", "test")
    },
    "question": {
        "prompt": _PROMPTS,
        "type": ("type", "question_type", "kind", "qtype"),
        "explanation": ("explanation", "feedback", "rationale"),
        "title": _TITLES,
    },
    "question_option": {
        "text": (*_OPTIONS, "content", "body", "value", *_TITLES),
        "is_correct": ("is_correct", "correct", "is_right", "is_answer", "right"),
    },
}
_OTHER_ROLE_NAMES: dict[Role, tuple[str, ...]] = {
    "title": _TITLES,
    "body": _BODIES,
    "summary": _SUMMARIES,
}
_ROLE_KINDS: dict[Role, Any] = {
    "order": models.IntegerField,
    "is_correct": models.BooleanField,
    "type": (models.CharField, models.IntegerField),
}


def is_publish_like(field: AnyField) -> bool:
    if not _PUBLISH_WORDS.search(field.name) or getattr(field, "auto_now", False):
        return False
    if field.choices or isinstance(field, models.BooleanField):
        return True
    if isinstance(field, models.DateField):
        return not field.auto_now_add
    return field.name.rsplit("_", 1)[-1] in ("status", "visibility") and not field.is_relation


def is_offered_by_default(field: AnyField) -> bool:
    if field.auto_created or not field.editable:
        return False
    if field.primary_key and (field.has_default() or isinstance(field, models.AutoField)):
        return False
    if isinstance(field, models.FileField | models.BinaryField | models.FilePathField):
        return False
    if field.is_relation and field.remote_field.parent_link:  # type: ignore[union-attr]
        return False
    return not (is_publish_like(field) or _SECRET_WORDS.search(field.name.lower()))


def infer_roles(entity: Entity, taken: Iterable[str]) -> dict[Role, str]:
    roles: dict[Role, str] = {}
    used = set(taken)
    usual = {"order": _ORDERS, **_ROLE_NAMES.get(entity.name, _OTHER_ROLE_NAMES)}
    for role, names in usual.items():
        if role in entity.config.roles:
            continue
        # A position is filled in even where the model may not choose it.
        columns = entity.columns if role == "order" else entity.fields
        kind = _ROLE_KINDS.get(role, _TEXT)
        for name in (*names, *(f"{entity.model._meta.model_name}_{name}" for name in names)):
            if name not in used and isinstance(columns.get(name), kind):
                roles[role] = name
                used.add(name)
                break
    return roles


def infer_parents(entity: Entity, links: dict[str, Entity]) -> dict[str, Entity]:
    """The foreign keys that clearly point at a container."""
    others = {
        column: target
        for column, target in links.items()
        if target is not entity and not target.config.shared
    }
    required = {column for column in others if not entity.columns[column].null}
    outer = {column: target for column, target in others.items() if is_outside(target, entity)}
    if entity.name in ("curriculum", "course"):
        # A course stands on its own unless it cannot exist without its curriculum.
        return {column: target for column, target in outer.items() if column in required}
    owning = {
        column: target
        for column, target in others.items()
        if cascades(entity.columns[column]) and not is_outside(entity, target)
    }
    firm = {column: target for column, target in owning.items() if column in required}
    return outer or firm or (owning if len(owning) == 1 else {})


def is_outside(outer: Entity, inner: Entity) -> bool:
    names = (outer.name, inner.name)
    return set(names) <= set(HIERARCHY) and HIERARCHY.index(names[0]) < HIERARCHY.index(names[1])


def on_delete(field: Any) -> str:
    """The rule's name. Django 6.1 has database-level twins, such as DB_CASCADE."""
    return str(getattr(field.remote_field.on_delete, "__name__", "")).upper().removeprefix("DB_")


def cascades(field: Any) -> bool:
    return on_delete(field) == "CASCADE"
