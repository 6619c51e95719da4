"""An operation that has passed its check, with its references resolved."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Literal

from teachers_aid.catalog import Relation
from teachers_aid.plan import Casualty, ChangeOperation, to_json
from teachers_aid.text.words import so_many
from teachers_aid.validation.projection import Row

Casualties = dict[Row, Literal["deleted", "unlinked"]]


@dataclass(eq=False, slots=True)
class Step:
    operation: ChangeOperation
    # The row that is written: for attach and detach, the link's own row.
    row: Row
    # The values that were proposed, and those together with what the host supplies.
    proposed: dict[str, Any]
    values: dict[str, Any]
    before: dict[str, Any] | None = None
    casualties: Casualties | None = None
    relation: Relation | None = None
    ends: tuple[Row, Row] | None = None
    number: int = 0
    live: bool = False
    # For a deleted row that comes back: what its fields with a codec held.
    encoded: dict[str, Any] | None = None

    @property
    def title(self) -> str:
        """How an error names it."""
        return f"Operation {self.number} ({self.operation.action} {self.operation.entity})"

    def checked(self, learner_records: int = 0) -> ChangeOperation:
        """The operation in its one spelling, with everything that the app says about it."""
        said: dict[str, Any] = {"before": self.before, "description": self._describe()}
        return replace(self.operation, **self._effect(), **said, learner_records=learner_records)

    def bare(self) -> ChangeOperation:
        """With only what an approval is bound to."""
        return ChangeOperation(self.operation.action, **self._effect())

    def _effect(self) -> dict[str, Any]:
        subject = self.ends[0] if self.ends else self.row
        creating = self.operation.action == "create"
        attributes = {column: self._spell(column) for column in self.proposed}
        return {
            "entity": subject.entity.name,
            "id": None if creating else subject.id,
            "ref": self.operation.ref if creating else None,
            "attributes": attributes | to_json(subject.entity.draft) if creating else attributes,
            "relation": self.relation.name if self.relation else None,
            "target": self.ends[1].id if self.ends else None,
            "live": self.live,
            "cascade": [
                Casualty(row.entity.name, row.id, _name(row), effect, row.fingerprint)
                for row, effect in (self.casualties or {}).items()
            ],
        }

    def _spell(self, column: str) -> Any:
        value = self.proposed[column]
        if not isinstance(value, Row):
            return to_json(value)
        if column in self.row.entity.links or value.instance is None:
            return value.id
        return f"{value.entity.name}:{value.id}"

    def _describe(self) -> str:
        action, entity = self.operation.action, self.row.entity
        if self.ends:
            verb, word = ("Attach", "to") if action == "attach" else ("Detach", "from")
            outer, inner = self.ends
            if inner.entity in self.row.entity.parents.values():
                inner, outer = self.ends
            return f"{verb} {_name(inner)} {word} {_name(outer)}"
        parents = [self.values.get(column) for column in entity.parents]
        place = next((_name(row) for row in reversed(parents) if isinstance(row, Row)), "")
        if action == "create":
            return f"Create {_name(self.row)}" + (f" in {place}" if place else "")
        if action == "update":
            names = ", ".join(column.removesuffix("_id") for column in self.proposed)
            move = f" (moves it to {place})" if place else ""
            return f"Update {_name(self.row)}{': ' * bool(names)}{names}{move}"
        count = len(self.casualties or ())
        others = f", with {so_many(count, 'other row')}" if count else ""
        return f"Delete {_name(self.row)}{others}"


def _name(row: Row) -> str:
    if label := row.label:
        return f"{row.entity.word} “{label}”"
    return row.entity.word if row.instance is None else f"{row.entity.word} {row.id}"
