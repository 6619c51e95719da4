"""Suggests a TEACHERS_AID block for a site's models. It reads no row."""

from __future__ import annotations

import json
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any

from django.apps import apps
from django.db import models

from teachers_aid.catalog import conventions
from teachers_aid.catalog.build import build_catalog, generic_link
from teachers_aid.catalog.entity import HIERARCHY, Entity, EntityCatalog
from teachers_aid.catalog.inspect import recognition
from teachers_aid.catalog.scoping import owner_lookup, reaches
from teachers_aid.conf import Config, QuestionType, Role, suggest
from teachers_aid.errors import TeachersAidError
from teachers_aid.plan import to_json

_ORDER = (*HIERARCHY[:3], "content", *HIERARCHY[3:])
_NEEDED_ROLES: dict[str, tuple[Role, ...]] = {
    "lesson": ("body", "title"),
    "question": ("prompt",),
    "question_option": ("text", "is_correct"),
    "content": (),
}
# In this order: where "multiple answers" is taken, "multiple" is left for a single choice.
_TYPE_WORDS: dict[QuestionType, str] = {
    "true_false": r"true|\btf\b|bool|yes",
    "multiple_select": r"select|checkbox|multi\w*.(answer|response)|\bm[sra]q?\b|\bmulti\b|many",
    "multiple_choice": r"single|radio|\b[ms]cq?\b|choice",
    "short_answer": r"short|text|fill|\bsa\b",
}


@dataclass
class _Suggestion:
    model: Any
    keys: dict[str, Any] = field(default_factory=dict)
    # What a person must decide, by the key that it stands above.
    notes: dict[str, list[str]] = field(default_factory=dict)

    def note(self, key: str, sentence: str) -> None:
        self.notes.setdefault(key, []).append(sentence)


def suggest_settings(app_labels: Iterable[str], check: Callable[[Config], Iterable[Any]]) -> str:
    """Python to paste into the settings, with a comment wherever a person must decide."""
    candidates = _models_of(app_labels)
    found = recognition.recognise(candidates)
    if not found.keys() & {"course", "module", "test"}:
        raise TeachersAidError(
            "No model there looks like a course or a quiz. Name every app that has a part of "
            "your courses, or write TEACHERS_AID['ENTITIES'] by hand."
        )
    entities = {name: _first_guess(found[name]) for name in _ORDER if name in found}
    entities |= _lookups(entities, candidates)
    relations = _relations(found)
    catalog, _ = build_catalog(_config(entities, relations))
    for entity in catalog:
        _guess_roles(entity, entities[entity.name])
        _settle_scope(entity, entities[entity.name], catalog)
    catalog, _ = build_catalog(_config(entities, relations))
    for entity in catalog:
        if not entity.config.shared and entity.name != "curriculum":
            _guess_values(entity, entities[entity.name])
    config = _config(entities, relations)
    catalog, _ = build_catalog(config)
    left = [f"TODO: {each.message} {each.hint}" for each in check(config)]
    used = {parent for each in entities.values() for parent in each.model.__mro__}
    used.update(catalog.link_tables)
    if unused := [model._meta.label for model in candidates if model not in used]:
        left.append(f"Left out, so never read or changed: {', '.join(unused)}.")
    return "\n".join(_lines(entities, relations, left)) + "\n"


def _models_of(app_labels: Iterable[str]) -> list[Any]:
    installed = {name: app for app in apps.get_app_configs() for name in (app.name, app.label)}
    found = []
    for label in app_labels:
        if label not in installed:
            known = [app.label for app in apps.get_app_configs() if app.models]
            raise TeachersAidError(f"There is no installed app {label!r}. {suggest(label, known)}")
        found += [model for model in installed[label].get_models() if not model._meta.proxy]
    return list(dict.fromkeys(found))


def _first_guess(model: Any) -> _Suggestion:
    guess = _Suggestion(model)
    for flag in filter(conventions.is_publish_like, model._meta.concrete_fields):
        if flag.name == "is_published":
            continue
        if hidden := conventions.hidden_value(flag):
            guess.keys.setdefault("draft", {})[flag.name] = to_json(hidden[0])
            guess.notes["draft"] = ["Check that this hides a row from learners."]
    if owner := recognition.owner_of(model):
        guess.keys["owner"] = owner
    if tenant := recognition.tenant_of(model):
        guess.keys["tenant"] = tenant
    return guess


def _lookups(entities: dict[str, _Suggestion], candidates: Sequence[Any]) -> dict[str, _Suggestion]:
    """The tables that the entities refer to, such as subjects."""
    lookups: dict[str, _Suggestion] = {}
    for each in entities.values():
        generic = generic_link(each.model)
        for key in recognition.keys(each.model):
            target = key.related_model
            if (
                any(issubclass(known.model, target) for known in (entities | lookups).values())
                or (generic and key.attname == generic.type_column)
                or key.name == each.keys.get("tenant")
                or (key.null and target not in candidates)
                or owner_lookup(key)
                or conventions.is_publish_like(key)
                or recognition.is_record(target)
            ):
                continue
            name = "_".join(recognition.words(target))
            name = f"{name}_list" if name in _ORDER or name in lookups else name
            lookups[name] = _Suggestion(target, {"shared": True})
            if tenant := recognition.tenant_of(target):
                lookups[name].keys["tenant"] = tenant
    return lookups


def _relations(found: dict[str, Any]) -> dict[str, list[str]]:
    relations: dict[str, list[str]] = {}
    for (name, model), (_, other) in permutations(found.items(), 2):
        link = recognition.many_to_many(model, other)
        if link in model._meta.many_to_many:
            relations.setdefault(name, []).append(link.name)
    return relations


def _guess_roles(entity: Entity, guess: _Suggestion) -> None:
    """Where no field has a usual name, the first one of the right kind."""
    roles: dict[Role, str] = {}
    for role in () if entity.config.shared else _NEEDED_ROLES.get(entity.name, ("title",)):
        kinds = {"body": models.TextField, "title": models.CharField}
        kind: Any = kinds.get(role, models.CharField | models.TextField)
        taken = {*entity.roles.values(), *roles.values(), *entity.slugs}
        fitting = (
            column
            for column, each in entity.fields.items()
            if isinstance(each, models.BooleanField if role == "is_correct" else kind)
            and not (column in taken or each.choices)
        )
        if role not in entity.roles and (column := next(fitting, None)):
            roles[role] = column
    if roles:
        guess.keys["roles"] = roles
        guess.note("roles", "Guessed from the kinds of the fields.")


def _settle_scope(entity: Entity, guess: _Suggestion, catalog: EntityCatalog) -> None:
    if entity.owner and entity.name != "lesson" and not entity.containers:
        guess.note("owner", 'Each person sees only their own. A "queryset" admits colleagues.')
    for kind in ("owner", "tenant"):
        limited = any(getattr(other, kind) for other in catalog)
        if limited and entity.name == "curriculum" and not reaches(entity, kind):
            guess.keys["shared"] = True
            guess.note("shared", f'It has no {kind}. To let it change, give it a "queryset".')
    if entity.name == "course" and not (entity.draft or entity.containers):
        guess.note("model", "Nothing hides a new course, so applying a draft needs allow_live.")


def _guess_values(entity: Entity, guess: _Suggestion) -> None:
    for column in conventions.left_to_fill(entity):
        if choices := [to_json(value) for value, _ in entity.columns[column].flatchoices]:
            guess.keys.setdefault("defaults", {})[column] = choices[0]
            guess.note("defaults", f"Choose {column}: {', '.join(map(_python, choices))}.")
    if "type" in entity.roles and (types := _question_types(entity)):
        guess.keys["question_types"] = types
        guess.note("question_types", "Guessed from the labels of the choices.")
    if body := entity.roles.get("body"):
        if re.search("html|richtext", f"{body} {type(entity.columns[body]).__name__}".lower()):
            guess.keys["markup"] = {body: "html"}
        else:
            guess.note("", f'Say how pages show it: "markup": {{"{body}": "markdown"}}, or "html".')


def _question_types(entity: Entity) -> dict[QuestionType, Any]:
    choices = dict(entity.columns[entity.roles["type"]].flatchoices)
    types = {}
    for kind, pattern in _TYPE_WORDS.items():
        texts = {value: f"{value} {label}".lower() for value, label in choices.items()}
        fitting = [value for value, text in texts.items() if re.search(pattern, text)]
        if kind in choices or fitting:
            value = kind if kind in choices else fitting[0]
            types[kind] = to_json(value)
            del choices[value]
    if "multiple_choice" in types:
        # To a site without a type for it, true or false is a choice of two.
        types.setdefault("true_false", types["multiple_choice"])
    return {} if all(kind == value for kind, value in types.items()) else types


def _config(entities: dict[str, _Suggestion], relations: dict[str, list[str]]) -> Config:
    stated = {name: {"model": e.model._meta.label, **e.keys} for name, e in entities.items()}
    return Config.model_validate({"ENTITIES": stated, "RELATIONS": relations})


def _lines(
    entities: dict[str, _Suggestion], relations: dict[str, list[str]], notes: list[str]
) -> Iterator[str]:
    yield "TEACHERS_AID = {"
    yield '    "ENTITIES": {'
    for name, each in entities.items():
        label = each.model._meta.label
        if not (each.keys or each.notes):
            yield f'        "{name}": "{label}",'
            continue
        yield f'        "{name}": {{'
        for key, value in {"model": label, **each.keys}.items():
            yield from _comments(each.notes.get(key, ()), 12)
            yield f'            "{key}": {_python(value)},'
        yield from _comments(each.notes.get("", ()), 12)
        yield "        },"
    yield "    },"
    if relations:
        yield f'    "RELATIONS": {_python(relations)},'
    if any("tenant" in each.keys for each in entities.values()):
        need = 'TODO: for the admin and the views, set "TENANT_FROM_REQUEST" to the dotted path'
        notes = [f"{need} of a function that gives a request's tenant.", *notes]
    yield from _comments(notes, 4)
    yield "}"


def _comments(sentences: Iterable[str], indent: int) -> Iterator[str]:
    start = " " * indent + "# "
    for sentence in sentences:
        yield from textwrap.wrap(sentence, 99, initial_indent=start, subsequent_indent=start)


def _python(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_python(k)}: {_python(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_python, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)
