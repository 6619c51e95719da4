from __future__ import annotations

import io
import os
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError

from teachers_aid.errors import LiveContentError, TeachersAidError
from teachers_aid.management.invocation import Invocation, printable
from teachers_aid.management.plan_text import one_line
from teachers_aid.management.subcommands import authoring, doctor, exporting, reviewing, site


class Command(BaseCommand):
    help = "Draft courses from files, then review and apply what was proposed."
    # `inspect` is for when the settings are wrong. The others report a fault as they meet it.
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        _add_shared_options(parser)
        subparsers = parser.add_subparsers(title="subcommands", metavar="SUBCOMMAND", required=True)

        def add(name: str, run: Callable[[Invocation], None]) -> ArgumentParser:
            # With no defaults here, an option given before the subcommand keeps its value.
            shared = CommandParser(add_help=False, argument_default=SUPPRESS)
            _add_shared_options(shared)
            _repeat_djangos_options(shared)
            about = run.__doc__
            subparser = subparsers.add_parser(name, help=about, description=about, parents=[shared])
            subparser.set_defaults(run=run)
            return subparser

        for group in (authoring, reviewing, exporting, site, doctor):
            group.add_subcommands(add)

    def run_from_argv(self, argv: list[str]) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # A file or a pipe must lose no letter to the locale. A terminal shows what it can.
            encoding = None if sys.stdout.isatty() else "utf-8"
            sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
        try:
            super().run_from_argv(argv)
            sys.stdout.flush()
        except BrokenPipeError:
            # As with `| head`. Python would fail again on flushing the rest as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            options["run"](Invocation(Namespace(**options), self.stdout, self.stderr))
        except BrokenPipeError:
            raise
        except KeyboardInterrupt:
            raise CommandError("Interrupted; run it again to finish.", returncode=130) from None
        except Exception as error:  # The host's models and hooks can raise anything.
            raise CommandError(printable(one_line(_explain(error)))) from error


def _add_shared_options(parser: ArgumentParser) -> None:
    parser.add_argument("--user", metavar="NAME", help="act as this user of the site")
    parser.add_argument("--tenant", metavar="ID", help="act within this tenant")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def _repeat_djangos_options(parser: ArgumentParser) -> None:
    parser.add_argument("-v", "--verbosity", type=int, choices=range(4), help=SUPPRESS)
    for name in ("--settings", "--pythonpath"):
        parser.add_argument(name, help=SUPPRESS)
    for name in ("--traceback", "--no-color", "--force-color"):
        parser.add_argument(name, action="store_true", help=SUPPRESS)


def _explain(error: Exception) -> str:
    if isinstance(error, LiveContentError):
        return str(error).replace("(allow_live)", "(--allow-live)")
    if isinstance(error, CommandError | ImproperlyConfigured | TeachersAidError):
        return str(error)
    cause = str(error).strip().partition("\n")[0].rstrip(".")
    if isinstance(error, DatabaseError):
        return f"The database failed ({cause}); if it lacks a table, run `manage.py migrate`."
    return f"Stopped by {type(error).__name__}: {cause} (--traceback shows where)."
