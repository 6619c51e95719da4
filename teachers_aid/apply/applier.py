"""Applies a plan: once, whole or not at all, and never publishing."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db import DatabaseError, IntegrityError, transaction

from teachers_aid.apply.deleted_rows import store_deleted
from teachers_aid.apply.lesson_links import link_lessons
from teachers_aid.apply.picture_files import removing_files_on_failure, write_pictures
from teachers_aid.apply.provenance import restore_citations, store_citations, store_source
from teachers_aid.apply.readback import Readback
from teachers_aid.apply.writer import Collision, Writer
from teachers_aid.catalog import get_catalog
from teachers_aid.conf import get_config
from teachers_aid.errors import AlreadyApplied, LiveContentError, PlanError
from teachers_aid.models import AppliedPlan, Mutex
from teachers_aid.plan import ChangePlan
from teachers_aid.scope import Scope
from teachers_aid.validation import Assessment, PlanChecker, Restoration, Row, Step
from teachers_aid.validation.objections import host_objections
from teachers_aid.validation.pictures import PlanPictures

_ATTEMPTS = 3


@dataclass(frozen=True)
class Applied:
    refs: dict[str, Any]
    # Each step with the id of the row that it wrote.
    ids: dict[Step, Any]
    # The values of each written row, as the database now holds them.
    after: dict[Row, dict[str, Any]]
    # The rows that were there before, of those that the plan names or that contain them.
    stored: list[Row]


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
        catalog = get_catalog()
        has_tenants = catalog.tenant_field or get_config().TENANT_CONTEXT
        # A tenant's applies take turns, so that two plans cannot pick one slug or one position.
        locks = [f"apply {self.scope.tenant_key}"[:255] if has_tenants else "apply"]
        attempts = _ATTEMPTS if has_tenants else 1
        while True:
            try:
                with (
                    self.scope.tenant_context(),
                    removing_files_on_failure(),
                    transaction.atomic(using=catalog.database),
                ):
                    checker = PlanChecker(self.scope, lock=True, restoration=restoration)
                    for name in locks:
                        Mutex.hold(name)
                    entry = self._claim(plan, catalog.database)
                    assessment = self._check(plan, checker)
                    if confirm:
                        confirm(assessment)
                    if not allow_live:
                        _refuse_live(assessment)
                    if confirm:
                        # Only a reviewed plan can be undone.
                        store_deleted(entry, assessment.steps)
                    return self._write(plan, checker, assessment.steps, entry, restoration)
            except Collision as collision:
                # A slug may be unique across tenants. All who lost one then take turns.
                locks, attempts = [locks[0], "apply"], attempts - 1
                if not attempts:
                    raise PlanError(str(collision)) from collision.__cause__
            except DatabaseError as error:
                raise PlanError(
                    f"The database refused the plan, so none of it applied: {error}"
                ) from error

    def _check(self, plan: ChangePlan, checker: PlanChecker) -> Assessment:
        assessment = checker.check(plan.operations)
        if get_config().PLAN_VALIDATOR:
            assessment.objections = host_objections(plan, assessment.operations, self.scope)
        assessment.raise_problems()
        PlanPictures(checker.projection.scoped, plan).require(plan.operations)
        return assessment

    def _write(
        self,
        plan: ChangePlan,
        checker: PlanChecker,
        steps: list[Step],
        entry: AppliedPlan,
        restoration: Restoration | None,
    ) -> Applied:
        readback = Readback(checker.projection)
        write_pictures(plan, steps, self.scope)
        writer = Writer(checker.catalog, self.scope)
        ids = writer.write(steps)
        refs = {step.row.ref: id for step, id in ids.items() if step.row.ref and not step.ends}
        record = plan.source and plan.source.resolved(refs)
        link_lessons(ids, record, writer, checker.projection.scoped)
        after = readback.read(ids)
        if restoration:
            restore_citations(entry, restoration.undone, ids)
        else:
            store_citations(entry, ids)
        if record:
            store_source(entry, record, checker.projection.scoped)
        return Applied(refs, ids, after, list(checker.projection.stored_rows()))

    def _claim(self, plan: ChangePlan, database: str) -> AppliedPlan:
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
