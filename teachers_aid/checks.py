"""System checks: each unsafe or unworkable setting, with its fix."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from django.core import checks

from teachers_aid import conf
from teachers_aid.catalog import EntityCatalog
from teachers_aid.catalog.build import build_catalog
from teachers_aid.catalog.layout import LessonLayout, QuestionLayout


def check_settings(**kwargs: Any) -> list[checks.CheckMessage]:
    try:
        config = conf.get_config()
    except conf.SettingsError as error:
        return _errors(error.faults, "E001")
    catalog, faults = build_catalog(config)
    return [
        *_errors(faults, "E002"),
        *_errors(list(_import_faults(config)), "E003"),
        *(() if faults else _drafting_warnings(catalog)),
    ]


def _errors(faults: list[tuple[str, str]], code: str) -> list[checks.CheckMessage]:
    return [checks.Error(message, hint, id=f"teachers_aid.{code}") for message, hint in faults]


def _import_faults(config: conf.Config) -> Iterator[tuple[str, str]]:
    paths = [(path, "TEACHERS_AID['UPLOADS']['EXTRACTORS']") for path in config.UPLOADS.EXTRACTORS]
    if config.DRIVER:
        paths.append((config.DRIVER.BACKEND, "TEACHERS_AID['DRIVER']['BACKEND']"))
    for path, where in paths:
        try:
            conf.load(path, where)
        except conf.SettingsError as error:
            yield from error.faults


def _drafting_warnings(catalog: EntityCatalog) -> Iterator[checks.CheckMessage]:
    if not catalog.entities:
        yield checks.Warning(
            "TEACHERS_AID['ENTITIES'] is empty, so nothing can be read or proposed.",
            "Run `manage.py teachers_aid inspect APP` for a suggestion.",
            id="teachers_aid.W001",
        )
    lessons = LessonLayout.of(catalog)
    if lessons and "body" not in lessons.content.roles:
        yield checks.Warning(
            "No field of the entity 'lesson' is known to hold its text, so drafts have no lessons.",
            "Name it in TEACHERS_AID['ENTITIES']['lesson']['roles'], as {'body': ...}.",
            id="teachers_aid.W002",
        )
    has_both = {"question", "question_option"} <= set(catalog.entities)
    if has_both and (obstacle := QuestionLayout.obstacle(catalog)):
        yield checks.Warning("Questions cannot be drafted.", obstacle, id="teachers_aid.W003")
