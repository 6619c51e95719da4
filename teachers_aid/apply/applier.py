"""Applies a plan: once, whole or not at all, and never publishing."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db import DatabaseError, IntegrityError, transaction

from teachers_aid.apply.deleted_rows import store_deleted
from teachers_aid.apply.drafts import Drafts
from teachers_aid.apply.provenance import restore_citations, store_citations, store_source
from teachers_aid.apply.writer import Writer
from teachers_aid.catalog import get_catalog
from teachers_aid.conf import get_config
from teachers_aid.errors import AlreadyApplied, LiveContentError, PlanError
from teachers_aid.models import AppliedPlan, Mutex
from teachers_aid.plan import ChangePlan
from teachers_aid.scope import Scope
from teachers_aid.validation import Assessment, PlanChecker, Restoration, Step
from teachers_aid.validation.checker import host_objections


@dataclass(frozen=True)
class Applied:
    refs: dict[str, Any]
    # Each step with the id of the row that it wrote.
    ids: dict[Step, Any]


class PlanApplier:
    """Checks no Django permission: gate every route that calls it."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    def apply(self, plan: ChangePlan, allow_live: bool = False) -> dict[str, Any]:
        """Return the id that each ref became."""
        if not isinstance(plan, ChangePlan):
            raise PlanError("This is not a ChangePlan. For JSON, use ChangePlan.from_dict().")
        return self.apply_reviewed(plan, allow_live=allow_live).refs

    def apply_reviewed(
        self,
        plan: ChangePlan,
        *,
        allow_live: bool,
        confirm: Callable[[Assessment], None] | None = None,
        restoration: Restoration | None = None,
    ) -> Applied:
        """`confirm` sees the plan as checked under lock, and stops the apply by raising."""
        database = get_catalog().database
        try:
            with self.scope.tenant_context(), transaction.atomic(using=database):
                checker = PlanChecker(self.scope, lock=True, restoration=restoration)
                entry = self._claim(plan, database)
                assessment = checker.check(plan.operations)
                if get_config().PLAN_VALIDATOR:
                    assessment.objections = host_objections(plan, assessment.operations, self.scope)
                assessment.raise_problems()
                if confirm:
                    confirm(assessment)
                if not allow_live:
                    _refuse_live(assessment)
                if confirm:
                    # Only a reviewed plan can be undone.
                    store_deleted(entry, assessment.steps)
                drafts = Drafts(checker.projection)
                ids = Writer(checker.catalog).write(assessment.steps)
                drafts.require_still_hidden(ids)
                refs = {s.row.ref: id for s, id in ids.items() if s.row.ref and not s.ends}
                if restoration:
                    restore_citations(entry, restoration.undone, ids)
                else:
                    store_citations(entry, ids)
                if plan.source:
                    store_source(entry, plan.source.resolved(refs), checker.projection.scoped)
                return Applied(refs, ids)
        except DatabaseError as error:
            raise PlanError(
                f"The database refused the plan, so none of it applied: {error}"
            ) from error

    def _claim(self, plan: ChangePlan, database: str) -> AppliedPlan:
        # One apply at a time, so that two plans cannot both pick one slug or one position.
        Mutex.hold("apply")
        try:
            with transaction.atomic(using=database):
                entry: AppliedPlan = AppliedPlan.objects.create(
                    plan_id=plan.id, **AppliedPlan.stamp(self.scope)
                )
        except IntegrityError:
            raise AlreadyApplied("This plan was already applied.") from None
        return entry


def _refuse_live(assessment: Assessment) -> None:
    if live := [step for step in assessment.steps if step.live]:
        first = f"operation {live[0].number} ({live[0].checked().description})"
        more = f" and {len(live) - 1} more" if len(live) > 1 else ""
        raise LiveContentError(
            f"This plan changes live content that learners can see, in {first}{more}. "
            "Confirm that to apply it (allow_live)."
        )
