from contextlib import contextmanager
from datetime import timedelta

from django.utils import timezone

from teachers_aid import ChangeOperation, ChangePlan, Proposals
from teachers_aid.models import (
    CourseSource,
    DeletedRow,
    Proposal,
    ProposalEvent,
    ProposalSource,
    SectionResult,
    StoredCitation,
)
from teachers_aid.models.workspace import Run, Upload
from teachers_aid.runs.pruning import prune
from teachers_aid.testing import say
from tests.hosts.school import models as school
from tests.support import HANDBOOK
from tests.web.support import script, upload

LONG_AGO = timezone.now() - timedelta(days=31)
ENTERED = []


def pruned(days=30):
    return {kind: count for kind, count in prune(days).items() if count}


def passages_in(review):
    operations = Proposal.objects.get(pk=review["id"]).plan.operations
    return [each.passage for op in operations for each in op.citations if each.passage]


def test_pruning_takes_what_is_old_and_no_proposal(api, review, one_call_a_request):
    api.apply(review)
    api.get("run", api.post("start_run", api.plan_draft()["id"])["id"])
    script(say("One."), say("Two."), say("Three."))
    api.finish(api.post("start", kind="chat", brief="Old", files=upload()))
    revived = api.finish(api.post("start", kind="chat", brief="Revived", files=upload()))
    assert pruned() == {}
    Run.objects.update(updated_at=LONG_AGO)
    SectionResult.objects.update(created_at=LONG_AGO)
    api.finish(api.post("conversation", revived["conversation"], brief="Again"))
    assert pruned() == {"uploads": 3, "conversations": 1, "runs": 3, "sections": 1}
    assert Upload.objects.get().run.brief == "Revived"
    assert "<mark>" in api.page("record", review["id"])


def test_every_version_of_a_source_goes_with_its_course_and_no_other(api, review):
    api.apply(review)
    doomed = school.Course.objects.get()
    api.apply({"id": api.revise(doomed, HANDBOOK.replace("swarf", "chips"))["proposal"]})
    other = api.draft()
    api.apply(other)
    waiting = api.draft()
    doomed.delete()

    assert pruned().items() >= {"course_sources": 2, "proposal_sources": 2}.items()
    lessons = StoredCitation.objects.filter(model="school.lesson").values_list("row_id", flat=True)
    assert set(lessons) == {str(lesson.pk) for lesson in school.Lesson.objects.all()}
    assert (passages_in(review), bool(passages_in(other))) == ([], True)
    assert CourseSource.objects.get().course_key == str(school.Course.objects.get().pk)
    kept = ProposalSource.objects.values_list("proposal", flat=True)
    assert set(kept) == {other["id"], waiting["id"]}
    assert "The lathe" in api.page("record", review["id"])


def test_a_source_stays_while_the_delete_of_its_course_is_recent(api, review):
    api.apply(review)
    api.apply(api.post("undo", review["id"]))
    assert not school.Course.objects.exists()
    assert pruned() == {}
    Proposal.objects.update(applied_at=LONG_AGO)
    assert pruned().keys() == {"course_sources", "proposal_sources", "deleted_rows", "citations"}
    assert DeletedRow.objects.count() == StoredCitation.objects.count() == 0


def test_a_deleted_lesson_is_kept_for_its_undo_as_long_as_its_course_is_there(api, review, scope):
    api.apply(review)
    proposals = Proposals(scope)

    def accept(proposal):
        proposals.approve(proposal.id, proposal.digest)
        proposals.apply(proposal.id)
        Proposal.objects.update(applied_at=LONG_AGO)
        return proposal

    fire, lathe = (school.Lesson.objects.get(title=title) for title in ("Fire", "The lathe"))
    deletes = (ChangePlan([ChangeOperation.delete("lesson", row.pk)]) for row in (fire, lathe))
    first, _ = (accept(proposals.create(plan)) for plan in deletes)
    assert pruned() == {}

    accept(proposals.undo(first.id))
    assert pruned() == {"deleted_rows": 1}
    assert "north door" in StoredCitation.objects.for_row(fire).get().passage

    school.Course.objects.get().delete()
    pruned()
    assert DeletedRow.objects.count() == StoredCitation.objects.count() == 0


def test_the_source_of_a_rejected_proposal_goes_once_that_is_old(api, review):
    api.post("reject", review["id"], version=review["version"])
    assert pruned() == {}
    ProposalEvent.objects.update(at=LONG_AGO)
    assert pruned() == {"proposal_sources": 1}
    assert passages_in(review) == []


def tenant_of(request):
    return "north"


@contextmanager
def inside(scope):
    ENTERED.append(scope.tenant)
    yield


def test_a_course_is_looked_for_inside_its_tenant_even_if_its_author_is_gone(
    api, teacher, configure
):
    configure(TENANT_FROM_REQUEST=f"{__name__}.tenant_of", TENANT_CONTEXT=f"{__name__}.inside")
    api.apply(api.draft())
    teacher.delete()
    ENTERED.clear()
    assert pruned() == {}
    assert set(ENTERED) == {"north"}
