"""Finds what keeps sound settings from giving whole drafts. The tools work regardless."""

from __future__ import annotations

from collections.abc import Iterator

from teachers_aid.catalog.build import setting
from teachers_aid.catalog.conventions import left_to_fill
from teachers_aid.catalog.entities import EntityCatalog
from teachers_aid.catalog.entity import HIERARCHY, Entity
from teachers_aid.catalog.key_names import is_about_answers
from teachers_aid.catalog.links import can_hold
from teachers_aid.catalog.managers import managed_rows
from teachers_aid.checks.entities import NO_DEFAULT
from teachers_aid.checks.finding import SettingsFinding
from teachers_aid.conf import Config
from teachers_aid.course import LessonLayout, QuestionLayout
from teachers_aid.errors import ScopeError

_CONTEXT = (
    "Set TEACHERS_AID['TENANT_CONTEXT'] to a function that takes the scope and returns a context "
    "manager which makes its tenant the current one. Or give the entity a 'queryset'."
)


def shortfalls(catalog: EntityCatalog, config: Config) -> Iterator[SettingsFinding]:
    if not catalog.entities:
        yield SettingsFinding(
            "W001",
            "TEACHERS_AID['ENTITIES'] is empty, so nothing can be read or proposed.",
            "Run `manage.py teachers_aid inspect APP` for a suggestion.",
        )
    yield from _lessons(catalog)
    if "question" in catalog.entities and (obstacle := QuestionLayout.obstacle(catalog)):
        yield SettingsFinding("W003", "Questions cannot be drafted.", obstacle)
    for entity in drafted_entities(catalog):
        yield from _unfilled(entity)
    if not config.TENANT_CONTEXT:
        yield from _tenant_managers(catalog)


def drafted_entities(catalog: EntityCatalog) -> list[Entity]:
    lessons = LessonLayout.of(catalog)
    parts = (lessons.place, lessons.content) if lessons else ()
    return [
        entity
        for entity in catalog
        if (entity.name in HIERARCHY[1:] or entity in parts) and not entity.config.shared
    ]


def _unfilled(entity: Entity) -> Iterator[SettingsFinding]:
    give = f"Give each a value, or a function of the scope, in {setting(entity.name, 'defaults')}."
    by_hint: dict[str, list[str]] = {}
    for column in left_to_fill(entity):
        name = entity.columns[column].name
        is_answer = entity.name in HIERARCHY[-2:] and is_about_answers(name)
        by_hint.setdefault(NO_DEFAULT if is_answer else give, []).append(name)
    for hint, names in by_hint.items():
        lack = f"A draft has no value for {', '.join(names)} of {entity.model._meta.label}."
        yield SettingsFinding("W004", lack, hint)


def _lessons(catalog: EntityCatalog) -> Iterator[SettingsFinding]:
    lessons = LessonLayout.of(catalog)
    if lessons and "body" not in lessons.content.roles:
        fix = f"Name it in {setting('lesson', 'roles')}, as {{'body': ...}}."
        if lessons.place.generic:
            fix = "Add the model that holds a lesson's text to ENTITIES, under any name."
        yield SettingsFinding(
            "W002",
            "No field of the entity 'lesson' is known to hold its text, so drafts have no lessons.",
            fix,
        )
    outer = [catalog.entities[name] for name in ("course", "module") if name in catalog.entities]
    if len(outer) == 2 and not can_hold(*outer):
        yield SettingsFinding(
            "W002",
            "Nothing links a module to a course, so drafts have no modules.",
            "If they are linked many-to-many, list that link in TEACHERS_AID['RELATIONS'].",
        )


def _tenant_managers(catalog: EntityCatalog) -> Iterator[SettingsFinding]:
    for entity in (entity for entity in catalog if not entity.config.queryset):
        try:
            managed_rows(entity)
        except ScopeError:
            yield SettingsFinding(
                "E005",
                f"The default manager of {entity.model._meta.label} needs a current tenant, and a "
                "command or a job has none. Going past it would lose its other filters.",
                _CONTEXT,
            )
