from __future__ import annotations

import logging
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from django.apps import AppConfig
from django.core import checks
from django.utils.translation import gettext_lazy as _

from teachers_aid import conf
from teachers_aid.vocabulary import vocabulary_faults

if TYPE_CHECKING:
    from teachers_aid.catalog import EntityCatalog

_STOP_START_UP = ("TEACHERS_AID['DANGEROUSLY_DISABLE_APPROVALS']", "TEACHERS_AID['VOCABULARY']")


class TeachersAidConfig(AppConfig):
    name = "teachers_aid"
    verbose_name = _("Teacher’s aid")
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from teachers_aid.checks import check_settings
        from teachers_aid.runs.backend import check_queue

        checks.register(check_settings, "teachers_aid")
        checks.register(_check_delegation, "teachers_aid")
        checks.register(check_queue, "teachers_aid")
        _refuse_unsafe_settings()
        _warn_of_disabled_approvals()

    def faults_of(self, catalog: EntityCatalog) -> list[tuple[str, str]]:
        """The catalog asks this before its first use, as the checks are a layer above it."""
        from teachers_aid.checks.entities import audit

        return [(each.message, each.hint) for each in audit(catalog, conf.get_config())]


def _check_delegation(**kwargs: Any) -> list[checks.CheckMessage]:
    # Imported here, so that a process which runs no checks does not load the agent to start.
    from teachers_aid.checks.delegation import delegation_messages

    return list(delegation_messages())


def _warn_of_disabled_approvals() -> None:
    """The system checks warn too, but a production server runs none."""
    with suppress(conf.SettingsError):
        if disabled := conf.get_config().DANGEROUSLY_DISABLE_APPROVALS:
            logging.getLogger("teachers_aid").warning(
                "DANGEROUSLY_DISABLE_APPROVALS turns off %s: a subagent's changes can be applied "
                "with no review.",
                ", ".join(disabled),
            )


def _refuse_unsafe_settings() -> None:
    """A production server runs no system checks, so these faults stop it here."""
    try:
        faults = list(vocabulary_faults(conf.get_config()))
    except conf.SettingsError as error:
        faults = [fault for fault in error.faults if fault[0].startswith(_STOP_START_UP)]
    if faults:
        raise conf.SettingsError(faults)
