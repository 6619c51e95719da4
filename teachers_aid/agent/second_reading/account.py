"""What the verdicts mean for a plan, and what the teacher is told of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from teachers_aid.catalog import EntityCatalog
from teachers_aid.plan import ChangeOperation, ChangePlan, SecondReading
from teachers_aid.plan.second_reading import UNCHECKED
from teachers_aid.translation import gettext, ngettext


def leave_out_objected(plan: ChangePlan, catalog: EntityCatalog, also: Iterable[str] = ()) -> None:
    """Each question that the reading objects to, and a new test that would be empty without."""
    keys = {op.key for op in plan.operations if op.entity == "question" and _objects(op)}
    keys.update(also)
    if not keys:
        return
    # A link or a move that names such a question could not be applied without it.
    refs: set[str | None] = set()
    for operation in plan.operations:
        if not refs.isdisjoint(catalog.references(operation)):
            keys.add(operation.part_of or operation.key)
        if (operation.part_of or operation.key) in keys and operation.ref:
            refs.add(operation.ref)
    needs: dict[bool, set[str]] = {True: set(), False: set()}
    tests = {op.key: op.ref for op in plan.operations if op.entity == "test" and op.ref}
    for operation in plan.operations:
        if (item := operation.part_of or operation.key) not in tests:
            needs[item in keys].update(catalog.references(operation))
    emptied = needs[True] - needs[False]
    plan.leave_out(keys | {key for key, ref in tests.items() if ref in emptied})


def counted(readings: Iterable[SecondReading]) -> str:
    counts = Counter[str](reading.verdict for reading in readings)
    patterns = {
        "agreed": ngettext("%d agreed", "%d agreed", counts["agreed"]),
        "disputed": ngettext("%d disputed", "%d disputed", counts["disputed"]),
        "not_in_source": ngettext(
            "%d not in the source", "%d not in the source", counts["not_in_source"]
        ),
        "unchecked": ngettext("%d unchecked", "%d unchecked", counts["unchecked"]),
    }
    return ", ".join(pattern % counts[each] for each, pattern in patterns.items() if counts[each])


def account_of(plan: ChangePlan) -> list[str]:
    """Nothing, where no second reading was tried."""
    readings = [op.second_reading for op in plan.with_left_out() if op.second_reading]
    if all(reading == UNCHECKED for reading in readings):
        return []
    sentences = [gettext("Second reading: %(counts)s.") % {"counts": counted(readings)}]
    leads = [item.operations[0] for item in plan.left_out]
    if left := sum(lead.entity == "question" and _objects(lead) for lead in leads):
        sentences.append(
            ngettext(
                "%(count)d question is left out, and can be kept in review.",
                "%(count)d questions are left out, and can be kept in review.",
                left,
            )
            % {"count": left}
        )
    return [" ".join(sentences + commonest_cause(readings))]


def commonest_cause(readings: Iterable[SecondReading]) -> list[str]:
    """Of those that are unchecked."""
    causes = Counter(each.reason for each in readings if each.verdict == "unchecked")
    return [
        gettext("Unchecked: %(cause)s") % {"cause": gettext(cause)}
        for cause, _ in causes.most_common(1)
    ]


def _objects(operation: ChangeOperation) -> bool:
    return bool(operation.second_reading and operation.second_reading.objects)
