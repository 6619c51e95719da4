"""The operations that reverse those of an applied proposal, one by one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from django.db import models

from teachers_aid.catalog import Entity, get_catalog
from teachers_aid.catalog.conventions import cascades
from teachers_aid.errors import Refusal
from teachers_aid.models import (
    AppliedPlan,
    DeletedRow,
    Proposal,
    ProposedOperation,
    StoredCitation,
)
from teachers_aid.models.applied import table_label
from teachers_aid.plan import Casualty, ChangeOperation, is_reference
from teachers_aid.proposals.recreating import Recreator
from teachers_aid.validation.projection import snapshot_fingerprint


class Inverter:
    def __init__(
        self, proposal: Proposal, rows: Sequence[ProposedOperation], final: dict[str, Refusal]
    ) -> None:
        """A delete that cannot be undone is added to `final`, and one that is there is left."""
        self._citations = defaultdict(list)
        for old in StoredCitation.objects.filter(replaced_by__in=ledger_of(proposal)):
            self._citations[old.model, old.row_id].append(old.citation)
        self._rows = rows
        self._final = final
        self._operations = {row.key: row.operation for row in rows}
        self._catalog = get_catalog()
        self._recreator = recreator_of(proposal)
        self._ids = {f"${row.data['ref']}": row.result_id for row in rows if row.data["ref"]}
        self._kinds = {f"${row.data['ref']}": row.data["entity"] for row in rows}
        self._replaced = self._find_replaced()
        self._gone = self._deleted()
        # By a new question's "$ref": the options that its delete takes along.
        self._taken_along: dict[str, list[Casualty]] = defaultdict(list)

    def operations(self) -> Iterator[tuple[str, ChangeOperation]]:
        """Each with the key of the operation that it undoes."""
        for row in self._in_reverse():
            yield from ((row.key, operation) for operation in self._inverse(row))

    def _in_reverse(self) -> Iterator[ProposedOperation]:
        for _, grouped in groupby(reversed(self._rows), key=lambda row: row.item):
            item = list(grouped)
            if (item[-1].data["action"], item[-1].data["entity"]) == ("create", "question"):
                placing = ("update", f"${item[-1].data['ref']}")
                # A replacement gives up its place before its predecessor takes it again.
                item.sort(key=lambda row: row.data["action"] not in ("create", "attach"))
                item = [row for row in item if (row.data["action"], row.data["id"]) != placing]
            yield from item

    def _inverse(self, row: ProposedOperation) -> list[ChangeOperation]:
        operation = self._operations[row.key]
        entity = self._catalog.get(operation.entity)
        notes: dict[str, Any] = {"key": row.key, "learner_records": row.data["learner_records"]}
        if operation.relation:
            return self._link(entity, row, notes)
        if operation.action == "delete":
            return self._recreate(row.key)
        if row.after is None:
            # The plan deleted this row later.
            return []
        if operation.action == "create":
            if question := self._goes_with(entity, operation, row.after):
                casualty = Casualty(
                    entity.name, row.result_id, "", "deleted", snapshot_fingerprint(row.after)
                )
                self._taken_along[question].append(casualty)
                return []
            notes["cascade"] = self._taken_along.pop(f"${operation.ref}", [])
            return [ChangeOperation.delete(entity.name, row.result_id, before=row.after, **notes)]
        id, values = self._resolve(operation.id), self._replaced[row.key]
        notes["citations"] = self._citations.pop((table_label(entity.model), str(id)), [])
        # Publishing since then changes nothing that an update wrote.
        notes["before"] = {k: v for k, v in row.after.items() if k not in entity.draft}
        values = self._recreator.renamed(entity, values)
        is_needed = values or notes["citations"] or operation.citations
        return [ChangeOperation.update(entity.name, id, values, **notes)] if is_needed else []

    def _goes_with(self, entity: Entity, create: ChangeOperation, after: dict[str, Any]) -> str:
        """For an option that needs no delete of its own: the "$ref" of its new question."""
        is_plain = (
            entity.model.delete is models.Model.delete and after.keys() == entity.fields.keys()
        )
        if entity.name != "question_option" or create.ref or not is_plain:
            return ""
        for column in entity.parents:
            parent = create.attributes.get(column)
            if self._kinds.get(str(parent)) == "question" and cascades(entity.columns[column]):
                return str(parent) if after[column] == self._ids[str(parent)] else ""
        return ""

    def _link(
        self, entity: Entity, row: ProposedOperation, notes: dict[str, Any]
    ) -> list[ChangeOperation]:
        operation = self._operations[row.key]
        relation = entity.relations[str(operation.relation)]
        ends = [(entity, operation.id), (relation.target, operation.target)]
        ends = [(each, self._recreator.name(each, self._resolve(id))) for each, id in ends]
        id, target = (id for _, id in ends)
        if any((each.name, id) in self._gone for each, id in ends):
            return []
        if operation.action == "attach":
            if is_reference(id) or is_reference(target):
                # The link went with that row, and is not among what comes back.
                return []
            notes["before"] = row.after
            return [ChangeOperation.detach(entity.name, id, relation.name, target, **notes)]
        fixed = (relation.near, relation.far, *relation.through.files)
        values = {k: v for k, v in (operation.before or {}).items() if k not in fixed}
        return [ChangeOperation.attach(entity.name, id, relation.name, target, values, **notes)]

    def _recreate(self, key: str) -> list[ChangeOperation]:
        if key in self._final:
            return []
        try:
            return self._recreator.operations(key)
        except Refusal as refusal:
            self._final[key] = refusal
            return []

    def _find_replaced(self) -> dict[str, dict[str, Any]]:
        """What each update replaced. Undone one by one, they pass only through valid states."""
        replaced = {}
        states: dict[tuple[str, Any], dict[str, Any]] = {}
        for row in self._rows:
            operation = self._operations[row.key]
            if operation.action not in ("create", "update") or row.after is None:
                continue
            entity = self._catalog.get(operation.entity)
            written = {
                column: self._as_stored(entity, column, value)
                for column, value in operation.attributes.items()
            }
            if (state := states.get((entity.name, row.result_id))) is None:
                replaced[row.key] = _earlier_values(entity, operation, row.after)
                state = dict(operation.before or dict.fromkeys(entity.links))
            else:
                replaced[row.key] = {c: state[c] for c in written if c in state}
            state |= written
            if written.keys() & entity.parents.keys() and entity.roles.get("order") not in written:
                # Its position was settled at apply, and will be again.
                state.pop(entity.roles.get("order", ""), None)
            states[entity.name, row.result_id] = state
        return replaced

    def _as_stored(self, entity: Entity, column: str, value: Any) -> Any:
        if not (entity.is_link(column) and is_reference(value)):
            return value
        id = self._ids[value]
        return id if column in entity.links else f"{self._kinds[value]}:{id}"

    def _resolve(self, id: Any) -> Any:
        return self._ids[id] if is_reference(id) else id

    def _deleted(self) -> set[tuple[str, Any]]:
        deletes = [each for each in self._operations.values() if each.action == "delete"]
        taken = (casualty for delete in deletes for casualty in delete.cascade)
        return {(delete.entity, delete.id) for delete in deletes} | {
            (casualty.entity, casualty.id) for casualty in taken if casualty.effect == "deleted"
        }


def _earlier_values(
    entity: Entity, operation: ChangeOperation, after: dict[str, Any]
) -> dict[str, Any]:
    """What the update replaced, and what the host or the applier changed along with it."""
    fixed = (*entity.draft, *entity.files)
    earlier = {k: v for k, v in (operation.before or {}).items() if k not in fixed}
    moved = operation.attributes.keys() & entity.parents.keys()
    named = {*operation.attributes, *([entity.roles.get("order")] if moved else ())}
    return {
        column: value
        for column, value in earlier.items()
        if column in named or after.get(column) != value
    }


def ledger_of(proposal: Proposal) -> Any:
    return AppliedPlan.objects.filter(plan_id=proposal.plan_id, tenant_key=proposal.tenant_key)


def recreator_of(proposal: Proposal) -> Recreator:
    return Recreator(list(DeletedRow.objects.filter(applied__in=ledger_of(proposal))))
