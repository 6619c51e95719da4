"""What a model's name and fields say about it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from django.contrib.auth import get_user_model
from django.db import models

from teachers_aid.catalog.build import generic_link
from teachers_aid.catalog.conventions import cascades, limited_to
from teachers_aid.catalog.scoping import owner_lookup
from teachers_aid.catalog.trees import path_table

# Each in order of preference.
_NAMES = {
    "curriculum": ("curriculum", "path", "pathway", "track", "programme", "program"),
    "course": ("course", "training", "tutorial", "class"),
    "module": ("module", "chapter", "section", "unit", "week", "topic"),
    "lesson": ("lesson", "lecture", "page", "text", "article", "step", "unit", "topic", "content"),
    "test": ("quiz", "test", "exam", "assessment", "quizzes", "examination"),
    "question": ("question", "questions", "mcq", "problem", "exercise"),
}
_LEARNERS = {"student", "learner", "pupil", "trainee", "participant", "candidate", "reader"}
_RECORDS = re.compile(
    r"user|profile|attempt|sitting|enrol+ment|progress|submission|result|response|grade|score"
    r"|certificate|completion|membership|subscription|payment|comment|review|rating|log"
)
_OWNERS = ("owner", "author", "teacher", "instructor", "tutor", "lecturer", "creator", "created_by")
_TENANTS = re.compile(r"tenant|organi[sz]ation|org|school|institution|company|site|workspace")


def words(model: Any) -> list[str]:
    found = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", model.__name__)
    if is_page(model) and found[1:] and found[-1] == "Page":
        found.pop()
    return [word.lower() for word in found or [model.__name__]]


def keys(model: Any) -> list[Any]:
    """Its foreign keys, less the links to its multi-table parents."""
    fields = own_fields(model)
    return [field for field in fields if field.is_relation and not field.remote_field.parent_link]


def owner_of(model: Any) -> str | None:
    people = {field.name: field for field in keys(model) if owner_lookup(field)}
    required = [name for name, field in people.items() if not field.null]
    named = [name for name in _OWNERS if name in people]
    return next(iter([name for name in named if name in required] or required or named), None)


def tenant_of(model: Any) -> str | None:
    for field in model._meta.concrete_fields:
        names = (field.name, words(field.related_model)[-1]) if field.is_relation else ()
        if field.name in ("tenant", "tenant_id") or any(map(_TENANTS.fullmatch, names)):
            return str(field.name)
    return None


def is_record(model: Any, seen: tuple[Any, ...] = ()) -> bool:
    """Whether its rows are people, or what people have done."""
    first, last = words(model)[0], words(model)[-1]
    if issubclass(model, get_user_model()) or _RECORDS.fullmatch(last) or first in _LEARNERS:
        return True
    people = {field.name for field in keys(model) if owner_lookup(field)}
    is_content = first != "user" and any(last in usual for usual in _NAMES.values())
    if people & _LEARNERS or ("user" in people and not is_content):
        return True
    outer = (field.related_model for field in keys(model) if field.name not in people)
    containers = _containers(model, [other for other in outer if other not in seen])
    return any(is_record(other, (*seen, model)) for other in containers)


def name_score(model: Any, entity: str) -> float:
    """Over 2 for a usual name of the entity, below 0 for one of another, and 0 for no sign."""
    *before, last = words(model)
    usual = _NAMES.get(entity, ())
    if last in usual:
        return 4 - 0.15 * usual.index(last) - 0.2 * min(len(before), 3)
    if last in ("index", "listing") or any(last in names for names in _NAMES.values()):
        return -3
    return 0


def holds(outer: Any, inner: Any) -> bool:
    """Whether rows of the one can be put in rows of the other."""
    others = (owner_of(inner), tenant_of(inner))
    links = (key for key in keys(inner) if key.name not in others)
    if any(issubclass(outer, key.related_model) for key in links) or many_to_many(outer, inner):
        return True
    if is_page(outer) and is_page(inner):
        return outer in inner.allowed_parent_page_models()
    return path_table(outer) is not None and path_table(outer) is path_table(inner)


def is_page(model: Any) -> bool:
    """Of Wagtail's."""
    return hasattr(model, "allowed_parent_page_models")


def has_text(model: Any, *, required: bool = False) -> bool:
    return any(
        (isinstance(field, models.TextField) or hasattr(field, "stream_block"))
        and not (required and field.blank)
        for field in own_fields(model)
    )


def own_fields(model: Any) -> list[Any]:
    """Less those that every page of a tree has."""
    shared = path_table(model) if is_page(model) else None
    return [field for field in model._meta.concrete_fields if field.model is not shared]


def many_to_many(one: Any, other: Any) -> Any:
    """The field that links them, on whichever declares it."""
    for model, target in ((one, other), (other, one)):
        for link in model._meta.many_to_many:
            if issubclass(target, link.related_model):
                return link
    return None


def _containers(model: Any, among: Sequence[Any]) -> list[Any]:
    others = (owner_of(model), tenant_of(model))
    firm = (f for f in keys(model) if cascades(f) and not f.null and f.name not in others)
    return [f.related_model for f in firm if f.related_model in among and f.related_model != model]


def text_items(holder: Any, candidates: Sequence[Any]) -> list[Any]:
    link = generic_link(holder)
    assert link
    names = limited_to(holder._meta.get_field(link.type_column).get_limit_choices_to())
    items = [
        model
        for model in candidates
        if has_text(model)
        and (model._meta.model_name in names if names else not _containers(model, candidates))
    ]
    return [model for model in items if names or name_score(model, "lesson") > 2]
