"""A block of code that cannot write to any database, whoever's code it calls."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.db import connections, transaction

from teachers_aid.catalog.build import get_catalog
from teachers_aid.errors import TeachersAidError
from teachers_aid.scope import Scope

_READ = re.compile(r"[\s(]*(?:SELECT|WITH|SAVEPOINT|RELEASE|ROLLBACK|BEGIN|SET|SHOW)\b", re.I)
_HIDDEN_WRITE = re.compile(
    r"""\b(?:INSERT|DELETE|MERGE|INTO|(?<!FOR\s)(?<!KEY\s)UPDATE)\b(?!["`])|;\s*\S""", re.I
)


class WriteBlocked(TeachersAidError):
    """Code tried to write to the database while a change was only being proposed."""


@contextmanager
def read_only(scope: Scope) -> Iterator[None]:
    """Inside the scope's tenant."""
    database = get_catalog().database
    # The savepoint keeps a blocked write from breaking the caller's transaction, and rolling it
    # back undoes what no reading of SQL can see, such as a SELECT of a function that writes.
    with scope.tenant_context(), transaction.atomic(using=database), ExitStack() as stack:
        for connection in connections.all():
            stack.enter_context(connection.execute_wrapper(_refuse_writes))
        yield
        transaction.set_rollback(True, using=database)


def _refuse_writes(execute: Callable[..., Any], sql: Any, *arguments: Any) -> Any:
    statement = str(sql)
    if not _READ.match(statement) or _HIDDEN_WRITE.search(statement):
        raise WriteBlocked("The site's code tried to write to the database during a proposal.")
    return execute(sql, *arguments)
