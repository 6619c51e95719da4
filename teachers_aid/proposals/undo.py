"""The plan that reverses an applied proposal."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from teachers_aid.catalog import Entity, get_catalog
from teachers_aid.errors import ProposalError
from teachers_aid.models import (
    AppliedPlan,
    CourseSource,
    Proposal,
    ProposedOperation,
    StoredCitation,
)
from teachers_aid.models.applied import table_label
from teachers_aid.plan import ChangeOperation, ChangePlan, Citation, SourceRecord, is_reference
from teachers_aid.scope import Scope
from teachers_aid.validation import PlanChecker, Restoration


def restoration_for(proposal: Proposal) -> Restoration | None:
    return _restoration(_applied_rows(proposal.undoes)) if proposal.undoes else None


def inverse_of(proposal: Proposal, scope: Scope) -> ChangePlan:
    """Raises ProposalError where people have edited the rows since, or learners used them."""
    rows = _applied_rows(proposal)
    plan = ChangePlan(list(_Inverter(proposal, rows).operations()), f"Undo: {proposal}")
    plan.needs_action = [
        f"A delete cannot be undone: {row.data['description']}."
        for row in rows
        if row.data["action"] == "delete"
    ]
    originals, kept = {row.key: row for row in rows}, {op.key for op in plan.operations}
    for operation in plan.operations:
        # An option is reviewed with its question, as it was the first time.
        lead = originals[operation.key].item
        operation.part_of = lead if lead in kept and lead != operation.key else ""
    if not plan.operations:
        raise ProposalError("There is nothing to undo: a delete cannot be undone.")
    assessment = PlanChecker(scope, restoration=_restoration(rows)).check(plan.operations)
    for problem in assessment.problems:
        cause = problem.refusal.message.removesuffix(" Drop it, or propose it again.")
        cause = cause.replace("was proposed", "was applied")
        what = originals[problem.operation.key].data["description"]
        cause = f"{cause} {problem.refusal.quoted}".strip()
        raise ProposalError(f"This cannot be undone. {what}: {cause}")
    for operation in assessment.operations:
        original = originals[operation.key]
        if operation.learner_records > original.data["learner_records"]:
            what = original.data["description"]
            raise ProposalError(f"This cannot be undone. {what}: learners have used it since.")
    plan.operations[:] = assessment.operations
    plan.source = _earlier_source(proposal)
    return plan


class _Inverter:
    def __init__(self, proposal: Proposal, rows: Sequence[ProposedOperation]) -> None:
        self._citations = defaultdict(list)
        for old in StoredCitation.objects.filter(replaced_by__in=_ledger(proposal)):
            citation = Citation(old.source, old.location, old.quote)
            self._citations[old.model, old.row_id].append(citation)
        self._rows = rows
        self._catalog = get_catalog()
        self._ids = {f"${row.data['ref']}": row.result_id for row in rows if row.data["ref"]}
        self._kinds = {f"${row.data['ref']}": row.data["entity"] for row in rows}
        self._replaced = self._find_replaced()

    def operations(self) -> Iterator[ChangeOperation]:
        deleted = self._deleted()
        for row in reversed(self._rows):
            operation = row.operation
            entity = self._catalog.get(operation.entity)
            id, target = self._resolve(operation.id), self._resolve(operation.target)
            notes: dict[str, Any] = {"key": row.key, "learner_records": row.data["learner_records"]}
            notes["part_of"] = operation.part_of
            if operation.relation:
                other = entity.relations[operation.relation].target
                if {(entity.name, id), (other.name, target)} & deleted:
                    continue
            if operation.action == "attach":
                assert operation.relation
                notes["before"] = row.after
                yield ChangeOperation.detach(entity.name, id, operation.relation, target, **notes)
            elif operation.action == "detach":
                assert operation.relation
                relation = entity.relations[operation.relation]
                fixed = (relation.near, relation.far, *relation.through.files)
                values = {k: v for k, v in (operation.before or {}).items() if k not in fixed}
                yield ChangeOperation.attach(
                    entity.name, id, relation.name, target, values, **notes
                )
            elif row.after is None:
                # The plan deleted this row, in this operation or a later one.
                continue
            elif operation.action == "create":
                yield ChangeOperation.delete(entity.name, row.result_id, before=row.after, **notes)
            else:
                values = self._replaced[row.key]
                notes["citations"] = self._citations.pop((table_label(entity.model), str(id)), [])
                # Publishing since then changes nothing that an update wrote.
                notes["before"] = {k: v for k, v in row.after.items() if k not in entity.draft}
                if values or notes["citations"]:
                    yield ChangeOperation.update(entity.name, id, values, **notes)

    def _find_replaced(self) -> dict[str, dict[str, Any]]:
        """What each update replaced. Undone one by one, they pass only through valid states."""
        replaced = {}
        states: dict[tuple[str, Any], dict[str, Any]] = {}
        for row in self._rows:
            operation = row.operation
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
        deletes = [row.operation for row in self._rows if row.data["action"] == "delete"]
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


def _applied_rows(proposal: Proposal) -> list[ProposedOperation]:
    return list(proposal.operations.exclude(decision=ProposedOperation.Decision.DROPPED))


def _ledger(proposal: Proposal) -> Any:
    return AppliedPlan.objects.filter(plan_id=proposal.plan_id, tenant_key=proposal.tenant_key)


def _restoration(rows: Sequence[ProposedOperation]) -> Restoration:
    entities = get_catalog().entities
    touched = set()
    for row in rows:
        entity, data = entities.get(row.data["entity"]), row.data
        touched.add((data["entity"], str(data["id"] if data["relation"] else row.result_id)))
        if entity and data["relation"] in entity.relations:
            touched.add((entity.relations[data["relation"]].target.name, str(data["target"])))
    return Restoration({row.key: row.data["before"] or {} for row in rows}, touched)


def _earlier_source(proposal: Proposal) -> SourceRecord | None:
    """Undoing a revision makes the version before it the current one again."""
    current = CourseSource.objects.filter(applied__in=_ledger(proposal)).defer("record").first()
    if current is None or current.version == 1:
        return None
    earlier = CourseSource.objects.get(
        course_key=current.course_key, series=current.series, version=current.version - 1
    )
    return SourceRecord.model_validate(earlier.record | {"version": current.version + 1})
