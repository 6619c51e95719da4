"""What one turn leaves on a plan for the next, so that a turn does not check all of it again."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from teachers_aid.plan import ChangeOperation
from teachers_aid.tools.plan_index import PlanIndex
from teachers_aid.validation import PlanBuilder


@dataclass
class Memo:
    builder: PlanBuilder
    index: PlanIndex
    # Each operation with what it did, as host code may edit a plan between turns.
    _operations: list[ChangeOperation] = field(default_factory=list)
    _effects: list[tuple[Any, ...]] = field(default_factory=list)

    @classmethod
    def resumed(cls, builder: PlanBuilder) -> Memo:
        """That of the last turn if it still holds, or else a new one around this builder."""
        last: Memo | None = builder.plan.memo
        builder.plan.memo = None
        if last is None or not last._holds_for(builder):
            return cls(builder, PlanIndex(builder))
        with builder.scope.tenant_context():
            last.builder.resume()
        return last

    def leave(self) -> None:
        plan = self.builder.plan
        if plan.operations[: len(self._operations)] != self._operations:
            self._operations, self._effects = [], []
        added = plan.operations[len(self._operations) :]
        self._operations += added
        self._effects += (deepcopy(_effect(operation)) for operation in added)
        plan.memo = self

    def _holds_for(self, new: PlanBuilder) -> bool:
        old, operations = self.builder, new.plan.operations
        return (
            (old.scope, old.catalog) == (new.scope, new.catalog)
            and old.scope.user is new.scope.user
            and old.scoped.check_permissions == new.scoped.check_permissions
            and list(map(id, operations)) == list(map(id, self._operations))
            and list(map(_effect, operations)) == self._effects
        )


_effect = attrgetter("action", "entity", "id", "ref", "attributes", "relation", "target")
