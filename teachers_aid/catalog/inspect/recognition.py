"""Tells which of a site's models are its courses, lessons and questions, by name and by shape."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any

from django.contrib.auth import get_user_model
from django.db import models

from teachers_aid.catalog.build import generic_link
from teachers_aid.catalog.conventions import cascades, limited_to
from teachers_aid.catalog.scoping import owner_lookup

# Each in order of preference.
_NAMES = {
    "curriculum": ("curriculum", "path", "pathway", "track", "programme", "program"),
    "course": ("course", "training", "tutorial", "class"),
    "module": ("module", "chapter", "section", "unit", "week", "topic"),
    "lesson": ("lesson", "lecture", "page", "text", "article", "step", "unit", "topic", "content"),
    "test": ("quiz", "test", "exam", "assessment"),
    "question": ("question", "problem", "exercise"),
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
    return [word.lower() for word in found or [model.__name__]]


def keys(model: Any) -> list[Any]:
    """Its foreign keys, less the links to its multi-table parents."""
    fields = model._meta.concrete_fields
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


def recognise(candidates: Sequence[Any]) -> dict[str, Any]:
    """By entity name. "content" is the row that places a lesson behind a generic foreign key."""
    links = {link.remote_field.through for model in candidates for link in model._meta.many_to_many}
    free = [model for model in candidates if model not in links and not is_record(model)]
    found: dict[str, Any] = {}

    def take(name: str, options: Iterable[Any]) -> None:
        model = next((model for model in options if model in free), None)
        if model and name not in found:
            found[name] = model
            free.remove(model)

    take("question_option", (model for model in free if _question_of(model)))
    if "question_option" in found:
        take("question", [_question_of(found["question_option"])])
    for name in ("question", "test", "course"):
        take(name, _named(name, free))
    holders = [model for model in free if generic_link(model) and _containers(model, candidates)]
    for holder in holders:
        if items := _text_items(holder, free):
            take("content", [holder])
            take("lesson", items)
    take("lesson", filter(_has_text, _named("lesson", free)))
    course = found.get("course")
    inside = [m for m in free if not course or _containers(m, [course]) or many_to_many(m, course)]
    take("module", _named("module", inside))
    take("lesson", _named("lesson", [model for model in free if _containers(model, candidates)]))
    for name, model in _by_shape(found, free):
        take(name, [model])
    if course := found.get("course"):
        take("curriculum", (m for m in _named("curriculum", free) if many_to_many(m, course)))
    return found


def many_to_many(one: Any, other: Any) -> Any:
    """The field that links them, on whichever declares it."""
    for model, target in ((one, other), (other, one)):
        for link in model._meta.many_to_many:
            if issubclass(target, link.related_model):
                return link
    return None


def _by_shape(found: dict[str, Any], free: list[Any]) -> list[tuple[str, Any]]:
    """For names that we do not know: follow the foreign keys outwards from the text."""
    known = [*free, *found.values()]
    guesses = []
    if "question" in found and "test" not in found:
        linked = [model for model in free if many_to_many(model, found["question"])]
        holders = [*_containers(found["question"], free), *linked]
        guesses += [("test", model) for model in holders if not _is_lesson_like(model, known)][:1]
    taken = [model for _, model in guesses]
    texts = [m for m in free if m not in taken and _is_lesson_like(m, known)]
    lesson = found.get("content") or found.get("lesson")
    if lesson is None and texts:
        lesson = max(texts, key=lambda model: len(_chain(model, known)))
        guesses.append(("lesson", lesson))
    chain = _chain(lesson, known) if lesson else []
    if found.get("course") in chain:
        chain = chain[: chain.index(found["course"]) + 1]
    names = ("module", "course") if len(chain) > 1 else ("course",)
    return [*guesses, *zip(names, chain, strict=False)]


def _named(name: str, candidates: Sequence[Any]) -> list[Any]:
    usual = _NAMES[name]
    matches = [model for model in candidates if words(model)[-1] in usual]
    return sorted(matches, key=lambda model: (usual.index(words(model)[-1]), len(words(model))))


def _containers(model: Any, among: Sequence[Any]) -> list[Any]:
    others = (owner_of(model), tenant_of(model))
    firm = (f for f in keys(model) if cascades(f) and not f.null and f.name not in others)
    return [f.related_model for f in firm if f.related_model in among and f.related_model != model]


def _chain(model: Any, among: Sequence[Any]) -> list[Any]:
    """The longest run of containers around the model, from the inside out."""
    rest = [other for other in among if other is not model]
    chains = ([outer, *_chain(outer, rest)] for outer in _containers(model, rest))
    return max(chains, key=len, default=[])


def _has_text(model: Any) -> bool:
    return any(isinstance(field, models.TextField) for field in model._meta.concrete_fields)


def _is_lesson_like(model: Any, among: Sequence[Any]) -> bool:
    texts = (f for f in model._meta.concrete_fields if isinstance(f, models.TextField))
    is_required = any(not field.blank for field in texts)
    return is_required and bool(_containers(model, among)) and not model._meta.parents


def _question_of(model: Any) -> Any:
    """What the model is an answer option of, if it is one."""
    flags = (f for f in model._meta.local_fields if isinstance(f, models.BooleanField))
    if not any(re.search("correct|right|is_answer", flag.name) for flag in flags):
        return None
    others = (owner_of(model), tenant_of(model))
    targets = [f.related_model for f in keys(model) if f.name not in others and not f.null]
    return next(iter(_named("question", targets) or targets), None)


def _text_items(holder: Any, candidates: Sequence[Any]) -> list[Any]:
    link = generic_link(holder)
    assert link
    names = limited_to(holder._meta.get_field(link.type_column).get_limit_choices_to())
    items = [
        model
        for model in candidates
        if _has_text(model)
        and (model._meta.model_name in names if names else not _containers(model, candidates))
    ]
    return _named("lesson", items) or (items if names else [])
