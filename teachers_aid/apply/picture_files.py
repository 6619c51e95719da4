"""Writes a plan's pictures to the site's storage, and removes those of an apply that failed."""

from __future__ import annotations

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from django.core.files.base import ContentFile
from django.db import transaction

from teachers_aid.catalog import in_batches
from teachers_aid.errors import PlanError
from teachers_aid.models import Mutex, StoredPicture
from teachers_aid.pictures import links, storage
from teachers_aid.pictures.image import verified
from teachers_aid.plan import ChangePlan
from teachers_aid.scope import Scope
from teachers_aid.validation import Step

logger = logging.getLogger("teachers_aid")
_written: ContextVar[list[str]] = ContextVar("picture files")


@contextmanager
def removing_files_on_failure() -> Iterator[None]:
    """Goes around a transaction that may write pictures. One such block may hold another."""
    outer, names = _written.get([]), list[str]()
    token = _written.set(names)
    try:
        yield
        outer += names
    except BaseException:
        _remove_unless_committed(names)
        raise
    finally:
        _written.reset(token)


def write_pictures(plan: ChangePlan, steps: Sequence[Step], scope: Scope) -> None:
    """Gives the steps' values the addresses of the files, in place of the pictures' keys."""
    _adopt(steps, scope)
    showing = {step: keys for step in steps if (keys := links.keys_in(step.proposed))}
    keys = list(dict.fromkeys(key for own in showing.values() for key in own))
    files = StoredPicture.objects.by_key(scope.tenant_key, keys)
    at_hand = [key for key in keys if key in plan.pictures]
    if at_hand and not storage.obstacle():
        names = storage.Names(StoredPicture.objects.db)
        Mutex.hold(names.lock)
        new = [_write(plan, key, names, files.get(key), scope) for key in at_hand]
        files |= {file.key: file for file in StoredPicture.objects.bulk_create(filter(None, new))}
    if missing := [key for key in keys if key not in files]:
        raise PlanError(f"The plan does not have the picture {missing[0][:32]}, which it shows.")
    for step in showing:
        step.values = step.values | {
            column: links.with_addresses(step.values[column], lambda key: files[key].address)
            for column in step.proposed.keys() & step.values.keys()
        }


def remove_orphans() -> int:
    """Delete the files of applies that were killed, or that their caller rolled back."""
    if storage.obstacle():
        return 0
    files, database = storage.get_storage(), StoredPicture.objects.db
    folder = storage.folder(database)
    try:
        listed = files.listdir(folder)[1]
    except FileNotFoundError:
        return 0
    except Exception:  # A bucket may take files and still refuse to list them.
        logger.exception("PICTURE_STORAGE cannot be listed, so no picture was pruned.")
        return 0
    by_lock, count = defaultdict(list), 0
    for name in _unknown([f"{folder}/{name}" for name in listed]):
        by_lock[storage.lock_of(name.removeprefix(f"{folder}/"))].append(name)
    for lock, names in by_lock.items():
        with transaction.atomic(using=database):
            # An apply that is still going has it, and its rows are there once it lets go.
            Mutex.hold(lock)
            for name in _unknown(names):
                files.delete(name)
                count += 1
    return count


def _write(
    plan: ChangePlan, key: str, names: storage.Names, had: StoredPicture | None, scope: Scope
) -> StoredPicture | None:
    """None where the tenant's file of this picture still serves."""
    files = storage.get_storage()
    try:
        image = verified(key, plan.pictures[key].data)
    except ValueError as error:
        raise PlanError(f"The picture {key} cannot be stored: {error}.") from None
    try:
        if had and files.url(had.name) == had.address and files.exists(had.name):
            return None
        # Noted first, as a write that fails may leave a part of the file.
        _written.get().append(wanted := names.new(key, image.extension))
        if (name := files.save(wanted, ContentFile(image.data))) != wanted:
            _written.get().append(name)
        address = files.url(name)
    except Exception as error:  # A storage is the host's code, and may raise anything.
        raise PlanError(
            f"The site's storage refused a picture, so none of the plan applied: {error}"
        ) from error
    return StoredPicture(tenant_key=scope.tenant_key, key=key, name=name, address=address)


def _adopt(steps: Sequence[Step], scope: Scope) -> None:
    """A row that the host copied from another tenant shows files that this one has no record of."""
    rows = {row for step in steps for row in (step.row, *(step.casualties or ())) if row.instance}
    found = {
        file["key"]: file
        for row in rows
        for column in row.entity.fields
        if row.instance
        for file in links.files_in(row.entity.decoded(row.instance, column))
    }
    known = StoredPicture.objects.by_key(scope.tenant_key, found)
    StoredPicture.objects.bulk_create(
        StoredPicture(tenant_key=scope.tenant_key, key=key, name=file["name"], address=file[0])
        for key, file in found.items()
        if key not in known
    )


def _unknown(names: list[str]) -> list[str]:
    known = set(in_batches(StoredPicture.objects.values_list("name", flat=True), "name", names))
    return [name for name in names if name not in known]


def _remove_unless_committed(names: list[str]) -> None:
    """A host's on_commit() hook can fail after the rows are there for good."""
    try:
        for name in _unknown(names) if names else ():
            storage.get_storage().delete(name)
    except Exception:
        logger.exception("The pictures of a failed apply stay until `teachers_aid prune` is run.")
