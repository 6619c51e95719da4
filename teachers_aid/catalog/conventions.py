"""What the usual names of fields mean, for everything that the settings leave unsaid."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from django.db import models

from teachers_aid.catalog.entity import HIERARCHY, Entity
from teachers_aid.catalog.fields import AnyField
from teachers_aid.conf import Role

_PUBLISH_WORDS = re.compile(
    r"(?:^|_)(?:(?:un)?publish\w*|pub_date|draft|status|visibility|visible|(?:in)?active|hidden"
    r"|enabled|disabled|live|public|private|released?|available)(?:_|$)|(?:^|_)state$"
)
_SHOWING = {"publish", "published", "public", "visible", "live", "active", "enabled", "released"}
_HIDING = {"draft", "unpublished", "hidden", "private", "inactive", "disabled"}
_SECRET_WORDS = re.compile(
    r"passw|passcode|passphrase|secret|credential|(?:^|_)token(?:_|$)"
    r"|(?:api|access|private|enrol+ment|invite|join)_?(?:key|code)"
)
_TEXT = (models.CharField, models.TextField)
_TITLES = ("title", "name", "heading", "label")
_ORDERS = (
    *("order", "position", "sort_order", "display_order", "order_index", "ordering", "sequence"),
    *("sort", "index", "rank"),
)
_BODIES = ("body", "content", "text", "html", "markdown", "description")
_SUMMARIES = ("summary", "description", "overview", "abstract", "intro", "introduction")
_PROMPTS = ("prompt", "question_text", "question", "text", "stem", "content", "body", *_TITLES)
_OPTIONS = ("text", "choice_text", "option_text", "answer_text", "choice", "option", "answer")
USUAL_FLAGS = ("is_correct", "correct", "is_right", "is_answer", "right")
_ROLE_NAMES: dict[str, dict[Role, tuple[str, ...]]] = {
    **{
        name: {"title": _TITLES, "summary": _SUMMARIES}
        for name in ("curriculum", "course", "module")
    },
    "test": {
        "title": _TITLES,
        "summary": _SUMMARIES,
        "pass_mark": ("pass_mark", "pass_percent", "pass_percentage", "passing_percentage"),
    },
    "question": {
        "prompt": _PROMPTS,
        "type": ("type", "question_type", "kind", "qtype"),
        "explanation": ("explanation", "feedback", "rationale"),
        "title": _TITLES,
    },
    "question_option": {
        "text": (*_OPTIONS, "content", "body", "value", *_TITLES),
        "is_correct": USUAL_FLAGS,
        "feedback": ("feedback", "explanation", "rationale"),
    },
}
_OTHER_ROLE_NAMES: dict[Role, tuple[str, ...]] = {
    "title": _TITLES,
    "body": _BODIES,
    "summary": _SUMMARIES,
}
_ROLE_KINDS: dict[Role, Any] = {
    "order": (models.IntegerField, models.FloatField, models.DecimalField),
    "pass_mark": (models.IntegerField, models.FloatField, models.DecimalField),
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
    return field.name.rsplit("_", 1)[-1] in ("status", "visibility")


def looks_published(field: AnyField, value: Any) -> bool:
    """Only where the field's name or the value's own words leave no doubt."""
    if isinstance(field, models.BooleanField):
        name = field.name.removeprefix("is_")
        return name in (_SHOWING if field.to_python(value) else _HIDING)
    label = dict(field.flatchoices).get(value, value)
    return not _SHOWING.isdisjoint({str(value).lower(), str(label).lower()})


def hidden_value(field: AnyField) -> tuple[Any] | None:
    """The value that, by its words, hides a row."""
    if isinstance(field, models.BooleanField):
        return (not _HIDING.isdisjoint(field.name.split("_")),)
    for words in ({"draft"}, _HIDING, {"staff", "none", "nobody", "closed", "new", "pending"}):
        for value, label in field.flatchoices:
            if words & set(re.findall(r"[a-z]+", f"{value} {label}".lower())):
                return (value,)
    return (None,) if isinstance(field, models.DateField) and field.null else None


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


def cannot_play(role: Role, field: AnyField) -> str:
    """The kind of field that the role needs, where this one is clearly of another."""
    if role in ("order", "pass_mark"):
        return "" if isinstance(field, _ROLE_KINDS[role]) else "number"
    other = (*_ROLE_KINDS["order"], models.BooleanField, models.DateField, models.ForeignKey)
    return "text" if role not in _ROLE_KINDS and isinstance(field, other) else ""


def infer_roles(entity: Entity, taken: Iterable[str]) -> dict[Role, str]:
    roles: dict[Role, str] = {}
    used = set(taken)
    # A course's number is its name in a prospectus.
    orders = (*_ORDERS, "number") if entity.name in HIERARCHY[2:] else _ORDERS
    usual = {"order": orders, **_ROLE_NAMES.get(entity.name, _OTHER_ROLE_NAMES)}
    for role, names in usual.items():
        if role in entity.config.roles:
            continue
        # A position is filled in even where the model may not choose it.
        columns = entity.columns if role == "order" else entity.fields
        kind = _ROLE_KINDS.get(role, _TEXT)
        prefixes = ("", f"{entity.model._meta.model_name}_", f"{entity.name}_")
        for name in (prefix + name for prefix in prefixes for name in names):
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


def infer_tree_parents(entity: Entity, others: Iterable[Entity]) -> list[Entity]:
    """Those that a Wagtail page allows above it, or else the nearest outer one."""
    outer = [other for other in others if is_outside(other, entity) and other.name != "curriculum"]
    outer.sort(key=lambda other: HIERARCHY.index(other.name))
    if allowed := getattr(entity.model, "allowed_parent_page_models", None):
        outer = [other for other in outer if other.model in allowed()]
    return outer if entity.name == "test" else outer[-1:]


def left_to_fill(entity: Entity) -> list[str]:
    """The required columns that neither a document nor a lookup table can supply."""
    filled = {column for role, column in entity.roles.items() if role != "pass_mark"}
    filled |= {*entity.links, *(entity.options.columns if entity.options else ())}
    return [c for c in entity.required if c in entity.columns and c not in filled]


def is_outside(outer: Entity, inner: Entity) -> bool:
    names = (outer.name, inner.name)
    return set(names) <= set(HIERARCHY) and HIERARCHY.index(names[0]) < HIERARCHY.index(names[1])


def limited_to(limit: Any) -> set[str]:
    """The model names that a content type's `limit_choices_to` lists."""
    names: set[str] = set()
    if not getattr(limit, "negated", False):
        for part in limit.items() if isinstance(limit, dict) else limit.children:
            if isinstance(part, models.Q):
                names |= limited_to(part)
            elif isinstance(part, tuple) and part[0] in ("model", "model__in"):
                names |= {part[1]} if part[0] == "model" else set(part[1])
    return names


def on_delete(field: Any) -> str:
    """The rule's name. Django 6.1 has database-level twins, such as DB_CASCADE."""
    return str(getattr(field.remote_field.on_delete, "__name__", "")).upper().removeprefix("DB_")


def cascades(field: Any) -> bool:
    return on_delete(field) == "CASCADE"
