"""The reference store: the protocol's rules with nothing else in the way."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import deepcopy

from teachers_aid.delegation.run_data.store import RunKind, RunRecord
from teachers_aid.scope import Scope


class MemoryStore:
    """A record belongs to the tenant and user of the scope that it was added for."""

    def __init__(self, *kinds: RunKind) -> None:
        self._kinds = kinds
        self._records: dict[tuple[str, str, str], dict[str, RunRecord]] = {}

    def add(self, scope: Scope, kind: str, record: RunRecord) -> None:
        """For host code and tests. No tool can reach it."""
        own = self._records.setdefault((scope.tenant_key, scope.user_key, kind), {})
        own[str(record["id"])] = deepcopy(record)

    def kinds(self) -> Sequence[RunKind]:
        return self._kinds

    def find(
        self, scope: Scope, kind: str, where: Mapping[str, str], offset: int, limit: int
    ) -> Sequence[RunRecord]:
        matching = [
            record
            for record in self._own(scope, kind).values()
            if all(str(record.get(key)) == value for key, value in where.items())
        ]
        return deepcopy(matching[offset : offset + limit])

    def get(self, scope: Scope, kind: str, id: str) -> RunRecord | None:
        return deepcopy(self._own(scope, kind).get(id))

    def _own(self, scope: Scope, kind: str) -> dict[str, RunRecord]:
        return self._records.get((scope.tenant_key, scope.user_key, kind), {})
