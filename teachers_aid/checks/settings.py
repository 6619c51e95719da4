"""The system check of TEACHERS_AID as a whole."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core import checks

from teachers_aid import conf
from teachers_aid.catalog.build import build_catalog
from teachers_aid.checks.entities import audit
from teachers_aid.checks.finding import SettingsFinding, coded
from teachers_aid.checks.readiness import shortfalls


def check_settings(**kwargs: Any) -> list[checks.CheckMessage]:
    kinds = {"E": checks.Error, "W": checks.Warning}
    return [
        kinds[code[0]](message, hint, id=f"teachers_aid.{code}")
        for code, message, hint in _findings()
    ]


def findings(config: conf.Config) -> list[SettingsFinding]:
    """Of the entities. Later kinds would only echo an earlier one, so one kind is given."""
    catalog, misnamed = build_catalog(config)
    return (
        list(coded("E002", misnamed))
        or list(audit(catalog, config))
        or list(shortfalls(catalog, config))
    )


def _findings() -> Iterator[SettingsFinding]:
    try:
        config = conf.get_config()
    except conf.SettingsError as error:
        yield from coded("E001", error.faults)
        return
    yield from findings(config)
    if (alias := config.PICTURE_STORAGE) not in (None, "default", *settings.STORAGES):
        fault = f"TEACHERS_AID['PICTURE_STORAGE'] is {alias!r}, which is not in STORAGES."
        yield from coded("E002", [(fault, conf.suggest(str(alias), settings.STORAGES))])
    paths = [(path, "TEACHERS_AID['UPLOADS']['EXTRACTORS']") for path in config.UPLOADS.EXTRACTORS]
    for name in ("DRIVER", "CHECK_DRIVER"):
        if driver := getattr(config, name):
            paths.append((driver.BACKEND, f"TEACHERS_AID[{name!r}]['BACKEND']"))
    for path, where in paths:
        try:
            conf.load(path, where)
        except conf.SettingsError as error:
            yield from coded("E003", error.faults)
