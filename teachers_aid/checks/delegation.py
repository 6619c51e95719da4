"""System checks for approvals and run data."""

from __future__ import annotations

from collections.abc import Iterator

from django.apps import apps
from django.contrib.auth import get_permission_codename
from django.core import checks
from django.core.exceptions import ImproperlyConfigured

from teachers_aid import conf
from teachers_aid.delegation.run_data.store import get_store


def delegation_messages() -> Iterator[checks.CheckMessage]:
    try:
        config = conf.get_config()
    except conf.SettingsError:
        # The check of the settings reports it.
        return
    if disabled := config.DANGEROUSLY_DISABLE_APPROVALS:
        yield checks.Warning(
            f"These approvals are off, so a subagent's changes can be applied with no review: "
            f"{', '.join(disabled)}.",
            "Empty TEACHERS_AID['DANGEROUSLY_DISABLE_APPROVALS'] to turn them on.",
            id="teachers_aid.W101",
        )
    try:
        store = get_store()
    except ImproperlyConfigured as error:
        yield checks.Error(str(error), "Correct TEACHERS_AID['RUN_DATA'].", id="teachers_aid.E101")
        return
    for kind in store.kinds() if store else ():
        if kind.permission not in _permissions():
            yield checks.Warning(
                f"The run data {kind.name!r} needs {kind.permission!r}, which no model declares.",
                "Name a permission as 'app_label.codename', or only superusers can read it.",
                id="teachers_aid.W102",
            )


def _permissions() -> Iterator[str]:
    for meta in (model._meta for model in apps.get_models()):
        usual = (get_permission_codename(action, meta) for action in meta.default_permissions)
        for codename in (*usual, *(codename for codename, _ in meta.permissions)):
            yield f"{meta.app_label}.{codename}"
