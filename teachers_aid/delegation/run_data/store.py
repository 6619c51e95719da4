"""The seam to what learners and flows produced."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from teachers_aid import conf
from teachers_aid.scope import Scope

# Values that JSON can hold, one of them under "id".
RunRecord = Mapping[str, Any]
_SETTING = "TEACHERS_AID['RUN_DATA']"


@dataclass(frozen=True)
class RunKind:
    name: str
    # Tells a model what a record is, and in what order the records come.
    description: str
    # The Django permission that a user needs to read any of them, such as "school.view_answer".
    permission: str
    # The keys of a record that a list can be narrowed by.
    filters: Sequence[str] = ()


@runtime_checkable
class RunDataStore(Protocol):
    """Only reads. The store keeps each scope to its own records; the caller checks permissions."""

    def kinds(self) -> Sequence[RunKind]: ...

    def find(
        self, scope: Scope, kind: str, where: Mapping[str, str], offset: int, limit: int
    ) -> Sequence[RunRecord]:
        """The records whose values equal those in `where`, always in the same order."""

    def get(self, scope: Scope, kind: str, id: str) -> RunRecord | None:
        """None for an id that is missing, malformed or another scope's."""


def get_store() -> RunDataStore | None:
    """RUN_DATA names a store, or a class or function that makes one."""
    path = conf.get_config().RUN_DATA
    if not path:
        return None
    store = conf.load(path, _SETTING)
    if isinstance(store, type) or (callable(store) and not isinstance(store, RunDataStore)):
        store = store()
    if not isinstance(store, RunDataStore):
        fault = f"{_SETTING} names {path!r}, which is not a store."
        raise conf.SettingsError([(fault, "A store has the methods kinds, find and get.")])
    return store
