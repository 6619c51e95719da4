"""What the host's PLAN_VALIDATOR has against a plan."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from teachers_aid import conf
from teachers_aid.plan import ChangeOperation, ChangePlan, to_json
from teachers_aid.scope import Scope


def host_objections(plan: ChangePlan, operations: Sequence[ChangeOperation], scope: Scope) -> str:
    """To the plan with these operations. Empty where it has none."""
    if not conf.get_config().PLAN_VALIDATOR:
        return ""
    return objections_to_copies(plan, copies_of(operations), scope)


def copies_of(operations: Sequence[ChangeOperation]) -> list[ChangeOperation]:
    """For the hook, so that it cannot change what was checked."""
    return [replace(op, attributes=to_json(op.attributes)) for op in operations]


def objections_to_copies(plan: ChangePlan, copies: list[ChangeOperation], scope: Scope) -> str:
    shown = ChangePlan([], plan.summary, plan.id)
    shown.operations = copies
    objections = conf.hook("PLAN_VALIDATOR")(shown, scope) or ()
    return objections if isinstance(objections, str) else " ".join(map(str, objections))
