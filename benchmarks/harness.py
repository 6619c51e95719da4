"""What the benchmarks that need Django share: the tests' settings, a database, and a clock."""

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
    from django.test.utils import setup_databases, teardown_databases

    made = setup_databases(
        verbosity=0, interactive=False, aliases={"default"}, serialized_aliases=()
    )
    try:
        yield
    finally:
        teardown_databases(made, verbosity=0)


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start
