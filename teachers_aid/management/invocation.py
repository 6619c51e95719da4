"""One run of the command: its options, who is acting, and the way to the terminal."""

from __future__ import annotations

import getpass
import json
import re
import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.contrib.auth import get_user_model
from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.core.management.base import CommandError, OutputWrapper
from tqdm import tqdm

from teachers_aid.agent import Progress
from teachers_aid.catalog import get_catalog
from teachers_aid.models import Proposal
from teachers_aid.scope import Scope

# Control codes but for tab and newline, overrides of text direction, and lone surrogates.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


@dataclass
class Invocation:
    options: Namespace
    stdout: OutputWrapper
    stderr: OutputWrapper

    @cached_property
    def author(self) -> Scope:
        tenant, user = self.tenant, self.user
        return Scope.person(user, tenant) if user else Scope.system(tenant)

    @cached_property
    def reviewer(self) -> Scope:
        return self.author if self.user else Scope.shell(_shell_user(), self.author.tenant)

    @cached_property
    def user(self) -> Any:
        name = self.options.user
        if name is None:
            return None
        users: Any = get_user_model()._default_manager
        try:
            user = users.get_by_natural_key(name)
        except ObjectDoesNotExist:
            raise CommandError(f"There is no user named {name!r}.") from None
        if not user.is_active:
            raise CommandError(f"The user {name!r} is not active.")
        return user

    @cached_property
    def tenant(self) -> Any:
        """Whatever needs a scope starts here, so an unready site fails before tokens are spent."""
        catalog, given = get_catalog(), self.options.tenant
        if not catalog.entities:
            raise CommandError(
                "TEACHERS_AID['ENTITIES'] is empty; `teachers_aid inspect APP` suggests it."
            )
        Proposal.objects.exists()
        field: Any = catalog.tenant_field
        if field is None:
            return given
        if given is None:
            raise CommandError("This site has tenants, so give --tenant ID.")
        try:
            if field.is_relation:
                return field.related_model._base_manager.get(pk=given)
            return field.to_python(given)
        except (ObjectDoesNotExist, ValidationError, ValueError):
            raise CommandError(f"There is no tenant with the id {given!r}.") from None

    def answer(self, data: Callable[[], Any], lines: Iterable[str]) -> None:
        """The result, on stdout. Only the form that was asked for is worked out."""
        if self.options.json:
            self.stdout.write(json.dumps(data(), indent=2, default=str))
        else:
            self.stdout.write(printable("\n".join(lines)))

    def warn(self, text: str) -> None:
        self.stderr.write(printable(text), style_func=str)

    def command(self, words: str) -> str:
        """How to run another subcommand in this same scope."""
        scope = [(f"--{name}", getattr(self.options, name)) for name in ("user", "tenant")]
        given = [word for flag, value in scope if value is not None for word in (flag, str(value))]
        return f"manage.py teachers_aid {words} {shlex.join(given)}".rstrip()

    @contextmanager
    def progress(self, total: int, doing: str = "Writing") -> Iterator[Callable[[Progress], None]]:
        # Not self.stderr, which colours each write and ends it with a newline.
        stream = getattr(self.options, "stderr", None) or sys.stderr
        hidden = not (total and self.options.verbosity)
        with tqdm(desc=doing, total=total, unit="section", file=stream, disable=hidden) as bar:

            def report(progress: Progress) -> None:
                bar.total = progress.total
                bar.update(progress.done - bar.n)

            yield report


# Adds a subcommand under a name, with its function's docstring as its help.
AddSubcommand = Callable[[str, Callable[[Invocation], None]], ArgumentParser]


def _shell_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        # A container can run under an id that has no name.
        return "unknown"
