"""What the benchmarks that need Django share: the tests' settings, a database, and a clock."""

import argparse
import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import django

CHECKOUT = Path(__file__).resolve().parent.parent


def set_up() -> None:
    """Call this before importing any model."""
    sys.path.insert(0, str(CHECKOUT))
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
    django.setup()


@contextmanager
def database() -> Iterator[None]:
    """A throwaway one: SQLite in memory, or the server that the tests' variables name."""
    from django.db import connection
    from django.test.utils import setup_databases, teardown_databases

    # The stand-in hosts have no migrations, and a server cannot mix them with apps that have.
    connection.settings_dict["TEST"]["MIGRATE"] = False
    made = setup_databases(
        verbosity=0, interactive=False, aliases={"default"}, serialized_aliases=()
    )
    try:
        yield
    finally:
        teardown_databases(made, verbosity=0)


def add_driver_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", help="a litellm model name; the embedded model without it")
    parser.add_argument("--api-base")
    parser.add_argument("--driver", type=json.loads, help="any DRIVER setting, as JSON")


@contextmanager
def chosen_driver(options: argparse.Namespace) -> Iterator[None]:
    from django.conf import settings
    from django.test import override_settings

    driver = options.driver or {"BACKEND": "teachers_aid.drivers.local.LocalDriver"}
    if options.model:
        driver = {
            "BACKEND": "teachers_aid.drivers.litellm.LiteLLMDriver",
            "OPTIONS": {"model": options.model, "api_base": options.api_base, "timeout": 1800},
        }
    with override_settings(TEACHERS_AID=settings.TEACHERS_AID | {"DRIVER": driver}):
        yield


def share(name: str, hits: list[bool]) -> None:
    print(f"{name}: {sum(hits)} of {len(hits)} ({sum(hits) / max(len(hits), 1):.0%})")


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start
