"""Serves MCP for a site of its own, in the SQLite file that the first argument names."""

import sys

import django
from django.conf import settings
from django.core.management import call_command

from tests.settings import TEACHERS_AID


def noisy_facts(scope):
    print("A stray print while the server starts.")
    return "Courses are in English."


def noisy_validator(plan, scope):
    print("A stray print during a call.")


if __name__ == "__main__":
    settings.configure(
        DATABASES={
            "default": {
                "ENGINE": "django.db.backends.sqlite3",
                "NAME": sys.argv[1],
                "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"},
            }
        },
        INSTALLED_APPS=[
            "django.contrib.auth",
            "django.contrib.contenttypes",
            "teachers_aid",
            "tests.hosts.school",
        ],
        MIGRATION_MODULES=dict.fromkeys(["auth", "contenttypes", "teachers_aid"]),
        TEACHERS_AID={
            **TEACHERS_AID,
            "PROMPT_FACTS": "__main__.noisy_facts",
            "PLAN_VALIDATOR": "__main__.noisy_validator",
        },
    )
    django.setup()
    call_command("migrate", run_syncdb=True, verbosity=0, skip_checks=True)

    from django.contrib.auth.models import User

    from teachers_aid import Scope
    from teachers_aid.runtimes.mcp import serve

    serve(Scope.acting_for(User.objects.create_superuser("teacher")))
