"""System checks: each unsafe or unworkable setting, with its fix."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from django.core import checks

from teachers_aid import conf
from teachers_aid.catalog.audit import Finding
from teachers_aid.catalog.build import build_catalog
from teachers_aid.catalog.readiness import shortfalls


def check_settings(**kwargs: Any) -> list[checks.CheckMessage]:
    kinds = {"E": checks.Error, "W": checks.Warning}
    return [
        kinds[code[0]](message, hint, id=f"teachers_aid.{code}")
        for code, message, hint in _findings()
    ]


def _findings() -> Iterator[Finding]:
    try:
        config = conf.get_config()
    except conf.SettingsError as error:
        yield from (Finding("E001", *fault) for fault in error.faults)
        return
    catalog, errors = build_catalog(config)
    yield from errors or shortfalls(catalog, config)
    paths = [(path, "TEACHERS_AID['UPLOADS']['EXTRACTORS']") for path in config.UPLOADS.EXTRACTORS]
    if config.DRIVER:
        paths.append((config.DRIVER.BACKEND, "TEACHERS_AID['DRIVER']['BACKEND']"))
    for path, where in paths:
        try:
            conf.load(path, where)
        except conf.SettingsError as error:
            yield from (Finding("E003", *fault) for fault in error.faults)
