from typing import Any

from django.apps import AppConfig
from django.db import transaction
from django.db.models.signals import post_save


class AutomationsConfig(AppConfig):
    name = "automations"

    def ready(self) -> None:
        post_save.connect(_after_attempt, sender="school.Attempt")


def _after_attempt(instance: Any, created: bool, raw: bool, **kwargs: Any) -> None:
    from automations.engine import run_flows

    if created and not raw:
        # Robust, so that a broken automation never costs a learner their result.
        transaction.on_commit(lambda: run_flows(instance), robust=True)
