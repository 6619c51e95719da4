"""Finds the settings that are unsafe or cannot work, each with its fix."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError
from django.db import router

from teachers_aid.catalog.conventions import is_publish_like
from teachers_aid.catalog.entity import Entity, EntityCatalog, needs_value
from teachers_aid.catalog.scoping import owner_lookup, reaches
from teachers_aid.conf import HOOKS, Config, SettingsError, load
from teachers_aid.vocabulary import vocabulary_faults

# A message and its hint.
Fault = tuple[str, str]


def setting(name: str, key: str = "") -> str:
    return f"TEACHERS_AID['ENTITIES'][{name!r}]" + (f"[{key!r}]" if key else "")


def audit(catalog: EntityCatalog, config: Config) -> Iterator[Fault]:
    yield from vocabulary_faults(config)
    for name in HOOKS:
        yield from _hook(getattr(config, name), f"TEACHERS_AID[{name!r}]")
    if loops := [entity for entity in catalog if _contains_itself(entity, entity, set())]:
        names = ", ".join(repr(entity.name) for entity in loops)
        yield f"The entities {names} contain each other.", "Set 'parent' to [] on the outermost."
        return
    for entity in catalog:
        yield from _hook(entity.config.queryset, setting(entity.name, "queryset"))
        yield from _database(entity, catalog)
        yield from _scope(entity, catalog)
        yield from _fields(entity)
        if not entity.config.shared:
            yield from _draft(entity)
            yield from _unfilled(entity)
            yield from _question_types(entity)


def _hook(path: str | None, where: str) -> Iterator[Fault]:
    try:
        if path and not callable(load(path, where)):
            yield f"{where} names {path!r}, which is not a function.", "Name a function."
    except SettingsError as error:
        yield from error.faults


def _contains_itself(entity: Entity, inner: Entity, seen: set[Entity]) -> bool:
    outer = {container for container in inner.containers if container is not inner} - seen
    return entity in outer or any(_contains_itself(entity, e, seen | outer) for e in outer)


def _database(entity: Entity, catalog: EntityCatalog) -> Iterator[Fault]:
    alias = router.db_for_write(entity.model)
    if alias != catalog.database:
        yield (
            f"The entity {entity.name!r} is in the database {alias!r} and the tables of "
            f"teachers_aid are in {catalog.database!r}, so one transaction cannot cover both.",
            f"Route the app 'teachers_aid' and every entity to {alias!r} in DATABASE_ROUTERS.",
        )


def _scope(entity: Entity, catalog: EntityCatalog) -> Iterator[Fault]:
    if entity.owner and owner_lookup(entity.owner) is None:
        yield (
            f"{setting(entity.name, 'owner')} does not lead to a user.",
            f"Name a foreign key to {get_user_model()._meta.label}, or to a profile of one.",
        )
    if entity.config.shared:
        return
    for kind in ("owner", "tenant"):
        limited = [other.name for other in catalog if getattr(other, kind)]
        if limited and not reaches(entity, kind):
            yield (
                f"The entity {limited[0]!r} has a{'n' * (kind == 'owner')} {kind}, but "
                f"{entity.name!r} reaches none, so every scope could change all its rows.",
                f"In {setting(entity.name)}, set {kind!r}, or a 'parent' that has one, or a "
                "'queryset', or 'shared': True for a lookup table.",
            )


def _fields(entity: Entity) -> Iterator[Fault]:
    for column, field in entity.fields.items():
        if field.is_relation and column not in entity.links:
            yield (
                f"{setting(entity.name, 'fields')} lists {field.name!r}, a link to a model that "
                "is not an entity, so its values cannot be checked.",
                "Add that model to ENTITIES with 'shared': True, or give the field a value "
                "in 'defaults' instead.",
            )
    for role, column in entity.roles.items():
        if role != "order" and column not in entity.fields:
            yield (
                f"{setting(entity.name, 'roles')} gives {role!r} to {column!r}, which may not "
                "be written.",
                "List it in 'fields'.",
            )


def _draft(entity: Entity) -> Iterator[Fault]:
    flags = [
        field.name
        for column, field in entity.columns.items()
        if is_publish_like(field) and column not in entity.draft
    ]
    if flags and entity.config.draft is None:
        yield (
            f"{entity.model._meta.label} has {', '.join(map(repr, flags))}, which may decide "
            "whether learners see a row, and nothing says which value hides it.",
            f"Set {setting(entity.name, 'draft')} to {{{flags[0]!r}: <the hidden value>}}, "
            "or to {} if it hides nothing.",
        )
    for key, values in (("draft", entity.draft), ("defaults", entity.defaults)):
        for column, value in values.items():
            if problem := _wrong_value(entity, column, value):
                yield f"{setting(entity.name, key)} gives {column!r} a wrong value.", problem


def _wrong_value(entity: Entity, column: str, value: Any) -> str:
    field = entity.columns[column]
    if callable(value) or field.is_relation or (value is None and field.null):
        return ""
    try:
        field.clean(value, None)
    except ValidationError as error:
        choices = ", ".join(repr(choice) for choice, _ in field.flatchoices)
        return f"Use one of: {choices}." if choices else " ".join(error.messages)
    return ""


def _unfilled(entity: Entity) -> Iterator[Fault]:
    for row in (entity, *(relation.through for relation in entity.relations.values())):
        for column, field in row.columns.items():
            if not needs_value(field) or field.null or column in (*row.fields, *row.supplied):
                continue
            if field.is_relation and field.remote_field.parent_link:  # type: ignore[union-attr]
                continue
            fix = "List it in 'fields', or give it a value in 'defaults'."
            if row is not entity:
                fix = "Give the field a default, or take the relation out of RELATIONS."
            elif field.is_relation:
                fix = (
                    "Name it as 'owner' or 'tenant', give it a value in 'defaults', or add "
                    "its model to ENTITIES with 'shared': True."
                )
            yield (
                f"{row.model._meta.label}.{field.name} is required, and nothing in "
                f"{setting(entity.name)} fills it.",
                fix,
            )


def _question_types(entity: Entity) -> Iterator[Fault]:
    if entity.name != "question" or "type" not in entity.roles:
        return
    where, column = setting(entity.name, "question_types"), entity.roles["type"]
    if not entity.question_types:
        choices = ", ".join(repr(choice) for choice, _ in entity.columns[column].flatchoices)
        yield (
            f"None of our question types is a choice of {entity.model._meta.label}.{column}.",
            f"Set {where} to {{'multiple_choice': <your value>, ...}}, from: {choices}.",
        )
    for kind, value in entity.question_types.items():
        if problem := _wrong_value(entity, column, value):
            yield f"{where} gives {kind!r} a wrong value.", problem
