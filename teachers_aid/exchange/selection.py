"""What a scope may export of a course, a test or a proposal. Call it in the tenant's context."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from django.utils.translation import gettext_lazy as _

from teachers_aid.catalog import Entity, ScopedRows, get_catalog
from teachers_aid.course import Course, CourseReader
from teachers_aid.errors import Advice, ExportError, NotFound, ProposalError, Refusal, ScopeError
from teachers_aid.models import Proposal, StoredCitation
from teachers_aid.pictures.image import Image
from teachers_aid.plan import ChangeOperation, Citation, is_reference
from teachers_aid.proposals import Proposals
from teachers_aid.proposals.presenter.outcome import Outcome
from teachers_aid.proposals.presenter.plan import PresentedPlan
from teachers_aid.scope import Scope

_NOT_APPROVED = _("Nobody has approved this proposal, so it cannot be exported.")
_UNDONE = _("This proposal has been undone, so it cannot be exported.")
_OUTDATED = _("The site has changed since this proposal was approved. Review it again.")
_NO_COURSE = _("This proposal has no course or test that you can export.")
_MISSING = _("What you chose to export does not exist, or you may not see it.")
_NO_PERMISSION = _("An export shows answer keys. It needs permissions that you lack: %(names)s.")


@dataclass(frozen=True)
class Selection:
    course: Course
    # Of a proposal that is not applied yet.
    plan_id: str = ""
    pictures: Mapping[str, Image] = field(default_factory=dict)
    citations: Mapping[str, list[Citation]] = field(default_factory=dict)


class Selector:
    def __init__(self, scope: Scope) -> None:
        self._scoped = ScopedRows(get_catalog(), scope, check_permissions=True)
        self._reader = CourseReader(self._scoped)
        self._mapping = self._reader.mapping

    def course(self, id: Any) -> Selection:
        self._require_view(self._mapping.entities)
        try:
            return Selection(self._reader.course(id))
        except Refusal as refusal:
            raise NotFound(str(refusal)).advised(Advice(_MISSING)) from None

    def test(self, id: Any) -> Selection:
        layout = self._mapping.questions
        self._require_view(self._test_entities())
        try:
            test = self._reader.test(id)
        except Refusal as refusal:
            raise NotFound(str(refusal)).advised(Advice(_MISSING)) from None
        test = replace(test, id=layout.holder.parse_id(id)) if layout else test
        return Selection(Course(test.title, tests=(test,), id=f"test {test.id}"))

    def proposal(self, id: Any) -> Selection:
        """Each course that it touches, whole: as it would leave it, or once applied, as it is."""
        proposals = Proposals(self._scoped.scope, check_permissions=True)
        proposal = proposals.find(id)
        self._require_view(self._mapping.entities)
        if cause := obstacle(proposal):
            raise refused(ProposalError, cause)
        if proposal.status == Proposal.Status.APPLIED:
            return Selection(_as_one(self._reader.proposed(_results(proposal)), proposal))
        plan = PresentedPlan(proposals, proposal)
        if plan.is_blocked or not plan.matches(proposal.approved_digest):
            raise refused(ProposalError, _OUTDATED)
        layout = self._mapping.questions
        citations = {
            f"${each.ref}" if each.action == "create" else str(each.id): each.citations
            for each in plan.operations
            if layout and each.entity == layout.question.name and each.citations
        }
        course = _as_one(Outcome(plan).for_reader(), proposal)
        return Selection(course, proposal.plan_id, proposal.plan.pictures, citations)

    def citations(self, selection: Selection) -> dict[str, list[Citation]]:
        """By each question's id, as text."""
        found: dict[str, list[Citation]] = defaultdict(list)
        if layout := self._mapping.questions:
            ids = [q.id for q in selection.course.all_questions() if not is_reference(q.id)]
            rows = StoredCitation.objects.of_tenant(self._scoped.scope.tenant_key).defer("passage")
            for row in rows.in_batches(layout.question.model, ids):
                found[row.row_id].append(Citation(row.source, row.location, row.quote))
        return {**found, **selection.citations}

    def _test_entities(self) -> list[Entity | None]:
        layout = self._mapping.questions
        return [layout.holder, layout.question, layout.option] if layout else [self._mapping.test]

    def _require_view(self, entities: Iterable[Entity | None]) -> None:
        """Without one of them, the file would lack a part of the course and not say so."""
        hidden = (each for each in entities if each and not self._scoped.may_view(each))
        if names := sorted({entity.permission("view") for entity in hidden}):
            raise refused(ScopeError, _NO_PERMISSION, names=", ".join(names))


def obstacle(proposal: Proposal) -> Any:
    """Why this proposal cannot be exported, or nothing."""
    is_decided = proposal.status in (Proposal.Status.APPROVED, Proposal.Status.APPLIED)
    if not (is_decided and proposal.approved_by):
        return _NOT_APPROVED
    return _UNDONE if proposal.is_undone else ""


def refused(kind: Any, cause: Any, **values: Any) -> Exception:
    """A page shows it in the visitor's language, though the content's is active now."""
    return kind(str(cause) % values).advised(Advice(cause, **values))  # type: ignore[no-any-return]


def _results(proposal: Proposal) -> list[ChangeOperation]:
    """Operations that name the rows which it wrote, and change nothing."""
    rows = proposal.operations.kept().values_list("data", "result_id")
    # The result of an attach is the id of the link's own row.
    named = ((op["entity"], id if op["action"] == "create" else op["id"]) for op, id in rows)
    return [ChangeOperation.update(entity, id, {}) for entity, id in named if id is not None]


def _as_one(courses: list[Course], proposal: Proposal) -> Course:
    if not courses:
        raise refused(ExportError, _NO_COURSE)
    if len(courses) == 1 and courses[0].id is not None:
        return courses[0]
    # A level that the site lacks has no id, and must not be taken for that of another course.
    modules = (
        module if module.id is not None else replace(module, title=course.title, id=f"{course.id}/")
        for course in courses
        for module in course.modules
    )
    tests = (
        test if test.id is not None else replace(test, id=course.id)
        for course in courses
        for test in course.tests
    )
    title = courses[0].title if len(courses) == 1 else str(proposal)
    return Course(title, tuple(modules), tuple(tests), id=f"plan {proposal.plan_id}")
