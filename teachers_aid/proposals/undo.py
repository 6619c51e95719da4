"""The plan that reverses an applied proposal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.db.models import Max

from teachers_aid.catalog import get_catalog
from teachers_aid.errors import Advice, ProposalError, Refusal, Stale
from teachers_aid.models import (
    CourseSource,
    Proposal,
    ProposedOperation,
)
from teachers_aid.plan import ChangeOperation, ChangePlan, SourceRecord
from teachers_aid.proposals.inverting import Inverter, ledger_of, recreator_of
from teachers_aid.proposals.wording import deed, named
from teachers_aid.scope import Scope
from teachers_aid.translation import gettext
from teachers_aid.validation import PlanChecker, Restoration, advice
from teachers_aid.validation.objections import host_objections


def restoration_for(proposal: Proposal) -> Restoration | None:
    if proposal.undoes is None:
        return None
    rows = proposal.undoes.operations.kept().values_list("key", "result_id", "data")
    return _restoration(proposal.undoes, list(rows))


def inverse_of(proposal: Proposal, scope: Scope) -> ChangePlan:
    """Raises ProposalError where people have edited the rows since, or learners used them."""
    source, rows = _earlier_source(proposal), list(proposal.operations.kept())
    originals = {row.key: row for row in rows}
    restoration = _restoration(proposal, [(row.key, row.result_id, row.data) for row in rows])
    sizes = Counter(row.item for row in rows)
    # By key, why a delete stays as it is.
    final: dict[str, Refusal] = {}
    while True:
        inverter = Inverter(proposal, rows, final)
        undone = {op.key: (op, originals[key]) for key, op in inverter.operations()}
        _group(undone)
        operations = [operation for operation, _ in undone.values()]
        assessment = PlanChecker(scope, restoration=restoration).check(operations)
        for problem in assessment.problems:
            original = undone[problem.operation.key][1]
            if original.data["action"] != "delete":
                is_used = problem.refusal.advice is advice.HAS_RECORDS
                raise _cannot_undo(original, _used() if is_used else problem.refusal)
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
            raise _cannot_undo(original, _used())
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


def _used() -> Stale:
    return Stale("learners have used it").advised(advice.ANSWERED)


def _cause(refusal: Refusal) -> str:
    return refusal.since("applied") if isinstance(refusal, Stale) else str(refusal)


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


def _restoration(proposal: Proposal, rows: Sequence[tuple[str, Any, Any]]) -> Restoration:
    """`rows` have the key, the result's id and the data of each applied operation."""
    entities = get_catalog().entities
    touched = set()
    for _, result_id, data in rows:
        entity = entities.get(data["entity"])
        touched.add((data["entity"], str(data["id"] if data["relation"] else result_id)))
        if entity and data["relation"] in entity.relations:
            touched.add((entity.relations[data["relation"]].target.name, str(data["target"])))
    values, hidden = {key: data["before"] or {} for key, _, data in rows}, {}
    recreator = recreator_of(proposal)
    touched.update(recreator.rows())
    for key, deleted in recreator.keyed():
        values[key], hidden[key] = deleted.values, deleted.hidden
    return Restoration(
        values, touched, hidden, ledger_of(proposal).values_list("pk", flat=True).first()
    )


def _earlier_source(proposal: Proposal) -> SourceRecord | None:
    """Undoing a revision makes the version before it the current one again."""
    own = CourseSource.objects.filter(applied__in=ledger_of(proposal), version__gt=1).first()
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
