"""The plan that reverses an applied proposal."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from django.db.models import Max
from django.utils.translation import gettext

from teachers_aid.catalog import Entity, get_catalog
from teachers_aid.errors import Advice, ProposalError, Refusal
from teachers_aid.models import (
    AppliedPlan,
    CourseSource,
    DeletedRow,
    Proposal,
    ProposedOperation,
    StoredCitation,
)
from teachers_aid.models.applied import table_label
from teachers_aid.plan import ChangeOperation, ChangePlan, SourceRecord, is_reference
from teachers_aid.proposals.recreating import Recreator
from teachers_aid.proposals.wording import deed, named
from teachers_aid.scope import Scope
from teachers_aid.validation import PlanChecker, Restoration, advice
from teachers_aid.validation.checker import host_objections


def restoration_for(proposal: Proposal) -> Restoration | None:
    if proposal.undoes is None:
        return None
    return _restoration(proposal.undoes, _applied_rows(proposal.undoes))


def inverse_of(proposal: Proposal, scope: Scope) -> ChangePlan:
    """Raises ProposalError where people have edited the rows since, or learners used them."""
    source, rows = _earlier_source(proposal), _applied_rows(proposal)
    originals, restoration = {row.key: row for row in rows}, _restoration(proposal, rows)
    sizes = Counter(row.item for row in rows)
    # By key, why a delete stays as it is.
    final: dict[str, Refusal] = {}
    while True:
        inverter = _Inverter(proposal, rows, final)
        undone = {op.key: (op, originals[key]) for key, op in inverter.operations()}
        _group(undone)
        operations = [operation for operation, _ in undone.values()]
        assessment = PlanChecker(scope, restoration=restoration).check(operations)
        for problem in assessment.problems:
            original = undone[problem.operation.key][1]
            if original.data["action"] != "delete":
                raise _cannot_undo(original, problem.refusal)
            final.setdefault(original.key, problem.refusal)
        for key, cause in final.items():
            # Half of a question's change would leave a wrong question.
            if sizes[originals[key].item] > 1 or not operations:
                raise _cannot_undo(originals[key], cause)
        if not assessment.problems:
            break
    if not operations:
        raise ProposalError(gettext("There is nothing to undo."))
    for operation in assessment.operations:
        original = undone[operation.key][1]
        if operation.learner_records > original.data["learner_records"]:
            raise _cannot_undo(
                original, Refusal("learners have used it since.").advised(advice.ANSWERED)
            )
    plan = ChangePlan(assessment.operations, f"Undo: {proposal}", source=source)
    assessment.objections = host_objections(plan, plan.operations, scope)
    assessment.raise_problems()
    plan.needs_action = [
        gettext("A delete cannot be undone. %(cause)s") % {"cause": _about(originals[key], cause)}
        for key, cause in final.items()
    ]
    plan.needs_action += _unpublished(assessment.operations, restoration)
    return plan


def _group(undone: Mapping[str, tuple[ChangeOperation, ProposedOperation]]) -> None:
    """An option is reviewed with its question, as it was the first time."""
    for operation, original in undone.values():
        lead = original.item if original.item in undone else original.key
        operation.part_of = "" if lead == operation.key else lead


def _cause(refusal: Refusal) -> str:
    cause = refusal.message.removesuffix(" Drop it, or propose it again.")
    return f"{cause.replace('was proposed', 'was applied')} {refusal.quoted}".strip()


def _about(original: ProposedOperation, refusal: Refusal) -> str:
    cause = refusal.advice.without_way() if refusal.advice else Advice.of(_cause(refusal))
    return f"{deed(original.operation)}: {cause.worded(lambda entity: False)}"


def _cannot_undo(original: ProposedOperation, refusal: Refusal) -> ProposalError:
    way = gettext(
        "To take back the rest, change or delete it on the site yourself, or ask for that in a "
        "chat. To keep it from learners, unpublish it there."
    )
    said = Advice(gettext("This cannot be undone. %(cause)s"), way, cause=_about(original, refusal))
    message = f"This cannot be undone. {original.data['description']}: {_cause(refusal)} {way}"
    return ProposalError(message).advised(said)


def _unpublished(operations: Sequence[ChangeOperation], restoration: Restoration) -> Iterator[str]:
    for operation in (each for each in operations if each.action == "create"):
        entity, hidden = get_catalog().get(operation.entity), restoration.hidden[operation.key]
        was = {c: entity.columns[c].to_python(hidden.get(c, v)) for c, v in entity.hidden.items()}
        if was != entity.hidden:
            label = entity.label(operation.attributes)
            message = gettext("The %(thing)s comes back unpublished. Publish it again.")
            yield message % {"thing": named(entity.name, label)}


class _Inverter:
    def __init__(
        self, proposal: Proposal, rows: Sequence[ProposedOperation], final: dict[str, Refusal]
    ) -> None:
        """A delete that cannot be undone is added to `final`, and one that is there is left."""
        self._citations = defaultdict(list)
        for old in StoredCitation.objects.filter(replaced_by__in=_ledger(proposal)):
            self._citations[old.model, old.row_id].append(old.citation)
        self._rows = rows
        self._final = final
        self._operations = {row.key: row.operation for row in rows}
        self._catalog = get_catalog()
        self._recreator = _recreator(proposal)
        self._ids = {f"${row.data['ref']}": row.result_id for row in rows if row.data["ref"]}
        self._kinds = {f"${row.data['ref']}": row.data["entity"] for row in rows}
        self._replaced = self._find_replaced()
        self._gone = self._deleted()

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
            return [ChangeOperation.delete(entity.name, row.result_id, before=row.after, **notes)]
        id, values = self._resolve(operation.id), self._replaced[row.key]
        notes["citations"] = self._citations.pop((table_label(entity.model), str(id)), [])
        # Publishing since then changes nothing that an update wrote.
        notes["before"] = {k: v for k, v in row.after.items() if k not in entity.draft}
        values = self._recreator.renamed(entity, values)
        is_needed = values or notes["citations"] or operation.citations
        return [ChangeOperation.update(entity.name, id, values, **notes)] if is_needed else []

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


def _applied_rows(proposal: Proposal) -> list[ProposedOperation]:
    return list(proposal.operations.exclude(decision=ProposedOperation.Decision.DROPPED))


def _ledger(proposal: Proposal) -> Any:
    return AppliedPlan.objects.filter(plan_id=proposal.plan_id, tenant_key=proposal.tenant_key)


def _recreator(proposal: Proposal) -> Recreator:
    return Recreator(list(DeletedRow.objects.filter(applied__in=_ledger(proposal))))


def _restoration(proposal: Proposal, rows: Sequence[ProposedOperation]) -> Restoration:
    entities = get_catalog().entities
    touched = set()
    for row in rows:
        entity, data = entities.get(row.data["entity"]), row.data
        touched.add((data["entity"], str(data["id"] if data["relation"] else row.result_id)))
        if entity and data["relation"] in entity.relations:
            touched.add((entity.relations[data["relation"]].target.name, str(data["target"])))
    values, hidden = {row.key: row.data["before"] or {} for row in rows}, {}
    recreator = _recreator(proposal)
    touched.update(recreator.rows())
    for key, deleted in recreator.keyed():
        values[key], hidden[key] = deleted.values, deleted.hidden
    return Restoration(
        values, touched, hidden, _ledger(proposal).values_list("pk", flat=True).first()
    )


def _earlier_source(proposal: Proposal) -> SourceRecord | None:
    """Undoing a revision makes the version before it the current one again."""
    own = CourseSource.objects.filter(applied__in=_ledger(proposal), version__gt=1).first()
    if own is None:
        return None
    versions = CourseSource.objects.filter(course_key=own.course_key, series=own.series)
    latest = versions.get(version=versions.aggregate(last=Max("version"))["last"])
    if latest.record["documents"] != own.record["documents"]:
        raise ProposalError(
            gettext("The course has been revised again since. Undo that revision first.")
        )
    earlier = versions.get(version=own.version - 1)
    return SourceRecord.model_validate(
        earlier.record | {"version": latest.version + 1, "changes": []}
    )
