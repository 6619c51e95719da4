"""The conformance kit for a host's own run data store."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from teachers_aid.scope import Scope

if TYPE_CHECKING:
    from teachers_aid.delegation.run_data import RunDataStore, RunKind, RunRecord

_MAX_RECORDS = 1_000
_BAD_IDS = ("", "no-such-id", "-1", "9" * 40, "1 OR 1=1", "%", "../1")


def check_run_data(
    store: RunDataStore, one: Scope, other: Scope, *, never_shown: Iterable[str] = ()
) -> None:
    """Raise AssertionError, with every fault, unless the store keeps to the protocol.

    The two scopes must each have records of every kind, and may share none. `never_shown` is
    text, such as learners' names, that no record may hold.
    """
    faults = [] if store.kinds() else ["The store has no kinds, so nothing was checked."]
    secrets = list(never_shown)
    for kind in store.kinds():
        first, second = _View(store, kind, one), _View(store, kind, other)
        try:
            for own, others in ((first, second), (second, first)):
                found = (*_leaks(own, others), *_faults(own), *_shown(own, secrets))
                faults += [f"{kind.name}: {fault}" for fault in found]
        except _Failed as failure:
            faults.append(f"{kind.name}: {failure}")
    if faults:
        lines = "".join(f"\n- {fault}" for fault in dict.fromkeys(faults))
        raise AssertionError(f"The run data store does not conform:{lines}")


class _Failed(Exception):
    pass


@dataclass
class _View:
    """One kind of record, as one scope is shown it under the same guard as in a tool."""

    store: RunDataStore
    kind: RunKind
    scope: Scope

    @cached_property
    def records(self) -> list[RunRecord]:
        records = self.find({})
        if not records:
            raise _Failed("a scope has no records, so a leak could not be seen. Give it some.")
        if not all("id" in record for record in records):
            raise _Failed('a record has no "id".')
        return records

    def find(
        self, where: dict[str, str], offset: int = 0, limit: int = _MAX_RECORDS
    ) -> list[RunRecord]:
        return list(self._ask(self.store.find, where, offset, limit))

    def get(self, id: Any) -> RunRecord | None:
        record: RunRecord | None = self._ask(self.store.get, str(id))
        return record

    def filters(self) -> Iterator[dict[str, str]]:
        for name in self.kind.filters:
            values = (record[name] for record in self.records if record.get(name) is not None)
            yield from ({name: value} for value in dict.fromkeys(map(str, values)))

    def _ask(self, method: Callable[..., Any], *arguments: Any) -> Any:
        from teachers_aid.catalog import WriteBlocked, read_only

        try:
            with read_only(self.scope):
                answer = method(self.scope, self.kind.name, *arguments)
                json.dumps(answer, default=_as_json)
                return answer
        except WriteBlocked:
            raise _Failed(f"{method.__name__}() writes to the database.") from None
        except Exception as error:
            raise _Failed(f"{method.__name__}{arguments!r} failed with {error!r}.") from error


def _as_json(value: Any) -> Any:
    if hasattr(value, "items"):
        return dict(value)
    if hasattr(value, "_meta"):
        raise TypeError("a record holds a model instance, whose text may name a learner")
    return list(value) if isinstance(value, Iterable) else str(value)


def _leaks(own: _View, others: _View) -> Iterator[str]:
    if any(record in others.records for record in own.records):
        yield "find() leaks: both scopes are given the same record."
    # Each tenant may number its own records, so an id alone proves nothing.
    own_ids = {str(record["id"]) for record in own.records}
    for id in (str(record["id"]) for record in others.records):
        found = own.get(id)
        if found is not None and (id not in own_ids or found == others.get(id)):
            yield "get() leaks: it gives a record of the other scope's, where it must give None."
    for where in others.filters():
        if any(record not in own.records for record in own.find(where)):
            yield f"find() leaks when it filters on {next(iter(where))!r}."


def _faults(view: _View) -> Iterator[str]:
    records = view.records
    if view.find({}, 0, 1) + view.find({}, 1) != records or view.find({}, len(records)):
        yield "find() does not keep to offset and limit, in a steady order."
    if len({str(record["id"]) for record in records}) < len(records):
        yield "find() gives one id twice."
    for record in records:
        if str((view.get(record["id"]) or {}).get("id")) != str(record["id"]):
            yield "get() does not give a record that find() lists."
    if any(view.get(id) is not None for id in _BAD_IDS):
        yield "get() gives a record for an id that does not exist."
    for name in view.kind.filters:
        if view.find({name: "no-such-value"}):
            yield f"find() ignores the filter {name!r}."
    for where in view.filters():
        [(name, value)] = where.items()
        if view.find(where) != [record for record in records if str(record.get(name)) == value]:
            yield f"find() does not give just the records that match on {name!r}."


def _shown(view: _View, secrets: Sequence[str]) -> Iterator[str]:
    everything = [view.records, *(view.get(record["id"]) for record in view.records)]
    text = json.dumps(everything, ensure_ascii=False, default=_as_json).casefold()
    return (f"a record shows {secret!r}." for secret in secrets if secret.casefold() in text)
