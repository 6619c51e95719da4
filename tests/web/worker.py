"""A real worker for test_workers.py: `python -m tests.web.worker DATABASE CALL_LOG COMMAND`."""

import os
import sys
import time
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command

from tests import settings as suite


def main(database, log, command):
    apps = [app for app in suite.INSTALLED_APPS if "hosts" not in app or app.endswith("school")]
    settings.configure(
        INSTALLED_APPS=[*apps, "django_tasks_db"],
        DATABASES={"default": {"ENGINE": "django.db.backends.postgresql", "NAME": database}},
        TASKS={"default": {"BACKEND": "django_tasks_db.DatabaseBackend"}},
        TEACHERS_AID=suite.TEACHERS_AID | {"DRIVER": {"BACKEND": "tests.web.support.driver"}},
        SECRET_KEY="tests",
        USE_TZ=True,
    )
    django.setup()
    from teachers_aid.models.workspace import Run
    from teachers_aid.runs import lease, queue
    from tests.support import diligent, section_text
    from tests.web.support import Model

    def respond(messages, tools):
        """The first worker to reach the third section waits there to be killed."""
        opening = section_text(messages).split()[0]
        is_first = opening not in Path(log).read_text()
        with open(log, "a") as calls:
            print(os.getpid(), opening, file=calls)
        if opening == "Leave" and is_first:
            time.sleep(120)
        return diligent(messages, tools)

    Model.respond, lease.SECONDS = respond, 1.0
    if command == "queue":
        call_command("migrate", "django_tasks_database", verbosity=0)
        # Twice, as a queue may deliver it.
        for _ in range(2):
            queue.hand_to_workers(Run.objects.get())
    else:
        call_command("db_worker", "--interval=0.1", "--no-startup-delay", "--no-reload")


if __name__ == "__main__":
    main(*sys.argv[1:])
