"""Finds the settings that are unsafe or cannot work, each with its fix."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError
from django.db import models, router
from django.utils import translation

from teachers_aid.catalog.build import Fault, setting
from teachers_aid.catalog.conventions import cannot_play, is_publish_like, looks_published
from teachers_aid.catalog.entities import EntityCatalog
from teachers_aid.catalog.entity import Entity
from teachers_aid.catalog.fields import AnyField, must_be_given
from teachers_aid.catalog.key_names import is_about_answers, key_values, needs_key_values
from teachers_aid.catalog.links import can_hold
from teachers_aid.catalog.scoping import owner_lookup, reaches
from teachers_aid.catalog.trees import tree_columns
from teachers_aid.checks.finding import SettingsFinding, coded
from teachers_aid.checks.storage import missing_hooks
from teachers_aid.conf import HOOKS, Config, SettingsError, load, suggest
from teachers_aid.course import LessonLayout
from teachers_aid.vocabulary import vocabulary_faults

NO_DEFAULT = (
    "A key or an option must get no default, which would be wrong for most questions. Describe it "
    f"in {setting('question', 'options')}, if that can."
)


def audit(catalog: EntityCatalog, config: Config) -> Iterator[SettingsFinding]:
    yield from coded("E002", vocabulary_faults(config))
    yield from coded("E002", _other_names(config))
    for name in HOOKS:
        yield from coded("E003", _hook(getattr(config, name), f"TEACHERS_AID[{name!r}]"))
    if loops := [entity for entity in catalog if _contains_itself(entity, entity, set())]:
        names = ", ".join(repr(entity.name) for entity in loops)
        fix = "Set 'parent' to [] on the outermost."
        yield SettingsFinding("E002", f"The entities {names} contain each other.", fix)
        return
    for entity in catalog:
        yield from coded("E003", _hooks(entity))
        yield from coded("E004", _database(entity, catalog))
        yield from coded("E005", _scope(entity, catalog))
        if not entity.config.shared:
            yield from coded("E009", missing_hooks(entity))
            yield from coded("E006", _draft(entity))
            yield from coded("E007", _unfilled(entity, catalog))
            yield from coded("E008", _fields(entity))
            yield from coded("E008", _question_types(entity))
            yield from coded("E008", _key_values(entity))
    yield from coded("E007", _homeless_lessons(catalog))


def _other_names(config: Config) -> Iterator[Fault]:
    if language := config.CONTENT_LANGUAGE:
        try:
            translation.get_supported_language_variant(language)
        except LookupError:
            fault = f"TEACHERS_AID['CONTENT_LANGUAGE'] is {language!r}, which is not in LANGUAGES."
            yield fault, "Give a language code, such as 'fr'."
    known = [model._meta.label for model in apps.get_models()] if config.BOOKKEEPING else []
    for label in config.BOOKKEEPING:
        if label.lower() not in map(str.lower, known):
            yield f"TEACHERS_AID['BOOKKEEPING'] lists {label!r}, no model.", suggest(label, known)


def _hooks(entity: Entity) -> Iterator[Fault]:
    for key in ("queryset", "create", "update"):
        yield from _hook(getattr(entity.config, key), setting(entity.name, key))
    for codec in entity.config.codecs.values():
        for path in (codec.encode, codec.decode):
            yield from _hook(path, setting(entity.name, "codecs"))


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
    options = entity.model._meta
    if issubclass(entity.model, get_user_model()) or options.app_label in ("auth", "teachers_aid"):
        yield (
            f"{setting(entity.name)} would let a proposal change {options.label}, and so who may "
            "do what.",
            "Take it out, or set 'shared': True if rows only need to refer to it.",
        )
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
    for column, value in entity.defaults.items():
        if problem := _wrong_value(entity, column, value):
            yield f"{setting(entity.name, 'defaults')} gives {column!r} a wrong value.", problem
    for column, field in entity.fields.items():
        if isinstance(field, models.FileField | models.FilePathField | models.BinaryField):
            yield (
                f"{setting(entity.name, 'fields')} lists {field.name!r}, so a proposal could "
                "point it at any stored file.",
                "Take it out: a plan holds no files.",
            )
        if field.is_relation and column not in entity.links:
            yield (
                f"{setting(entity.name, 'fields')} lists {field.name!r}, a link to a model that "
                "is not an entity, so its values cannot be checked.",
                "Add that model to ENTITIES with 'shared': True, or give the field a value "
                "in 'defaults' instead.",
            )
    for role, column in entity.roles.items():
        if kind := cannot_play(role, entity.columns[column]):
            yield (
                f"{setting(entity.name, 'roles')} gives {role!r} to {column!r}, which cannot "
                "hold it.",
                f"Name a {kind} field.",
            )
        elif role != "order" and column not in entity.fields:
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
    where = setting(entity.name, "draft")
    for column, value in entity.draft.items():
        problem = "Give a plain value." if callable(value) else _wrong_value(entity, column, value)
        if problem:
            yield f"{where} gives {column!r} a wrong value.", problem
        elif looks_published(entity.columns[column], value):
            yield (
                f"{where} gives {column!r} the value {value!r}, which reads as published.",
                "Give the value that hides a row. Any other fixed value belongs in 'defaults'.",
            )


def _wrong_value(entity: Entity, column: str, value: Any) -> str:
    field = entity.columns[column]
    if callable(value) or field.is_relation or (value is None and field.null):
        return ""
    choices = [choice for choice, _ in field.flatchoices]
    try:
        # clean() passes any choice of a field that is not editable.
        if field.clean(value, None) in choices or not choices or value == "":
            return ""
    except ValidationError as error:
        if not choices:
            return " ".join(error.messages)
    return f"Use one of: {', '.join(map(repr, choices))}."


def _unfilled(entity: Entity, catalog: EntityCatalog) -> Iterator[Fault]:
    # A hook fills what it needs, and a tree that has none is reported for that.
    own = () if entity.config.create or tree_columns(entity.model) else (entity,)
    for row in (*own, *dict.fromkeys(r.through for r in entity.relations.values())):
        for column, field in row.columns.items():
            if (
                column not in (*row.fields, *row.supplied)
                and not field.null
                and must_be_given(row.model, field)
            ):
                yield (
                    f"{row.model._meta.label}.{field.name} is required, and nothing in "
                    f"{setting(entity.name)} fills it.",
                    _way_to_fill(field, catalog)
                    if row is entity
                    else "Give the field a default, or take the relation out of RELATIONS.",
                )


def _way_to_fill(field: AnyField, catalog: EntityCatalog) -> str:
    target: Any = field.related_model
    question = catalog.entities.get("question")
    if question and field in question.columns.values() and is_about_answers(field.name):
        return NO_DEFAULT
    if target is None:
        if isinstance(field, models.FileField) or is_publish_like(field):
            return "Give it a value in 'defaults', or in 'draft' if it hides a row."
        return "List it in 'fields', or give it a value in 'defaults'."
    for other in catalog:
        if issubclass(target, other.model) and target is not other.model:
            return f"Set {setting(other.name, 'model')} to {target._meta.label!r}."
    if catalog.for_model(target):
        return "List it in 'fields', or give it a value in 'defaults'."
    return (
        "Name it as 'owner' or 'tenant', give it a value in 'defaults', or add "
        f"{target._meta.label} to ENTITIES (with 'shared': True if it is a lookup table)."
    )


def _homeless_lessons(catalog: EntityCatalog) -> Iterator[Fault]:
    lessons = LessonLayout.of(catalog)
    outer = [catalog.entities[name] for name in ("course", "module") if name in catalog.entities]
    if lessons and outer and not any(can_hold(each, lessons.place) for each in outer):
        yield (
            f"Nothing links a lesson to a {outer[-1].name}, so it would be drafted into nowhere.",
            "Add the model between them to ENTITIES (as 'module', or under any name if it has a "
            "generic foreign key), or list their many-to-many link in RELATIONS.",
        )


def _key_values(entity: Entity) -> Iterator[Fault]:
    column, pair = entity.roles.get("is_correct"), entity.config.key_values
    where = setting(entity.name, "key_values")
    if column is None:
        if pair:
            fix = f"Name it in {setting('question_option', 'roles')}, as {{'is_correct': ...}}."
            yield f"{where} has no field to be stored in.", fix
    elif pair is None:
        if needs_key_values(field := entity.columns[column]):
            yield (
                f"{entity.model._meta.label}.{column} is not simply true, or above 0, for a right "
                "option, so wrong keys would be stored.",
                f"Set {where} to {key_values(field) or '[<right>, <wrong>]'}: its value for a "
                "right option, then for a wrong one.",
            )
    elif pair[0] == pair[1]:
        yield f"{where} gives one value twice.", "Give a right option's, then a wrong one's."
    else:
        for problem in filter(None, (_wrong_value(entity, column, value) for value in pair)):
            yield f"{where} gives {column!r} a wrong value.", problem


def _question_types(entity: Entity) -> Iterator[Fault]:
    if entity.name != "question" or "type" not in entity.roles:
        if entity.config.question_types:
            yield (
                f"{setting(entity.name, 'question_types')} has no field to be stored in.",
                f"Name it in {setting('question', 'roles')}, as {{'type': ...}}.",
            )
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
