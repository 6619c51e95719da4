"""What a revision owes from earlier runs, and what it must not take from people."""

import pytest

from teachers_aid import ChangeOperation, PlanApplier, TeachersAid
from teachers_aid.catalog import WriteBlocked
from teachers_aid.errors import DriverError, PlanError, Refusal
from teachers_aid.testing import ScriptedDriver
from teachers_aid.validation import PlanBuilder
from tests.hosts.college import models as college
from tests.support import diligent, markdown, plan_of
from tests.test_hosts.shapes import ACADEMY, COLLEGE, QUIZZES, SCHOOL
from tests.test_hosts.site import SHORT, both_databases, on, only

pytestmark = both_databases
SOONER = markdown(SHORT.replace("within 2 hours", "within 30 minutes"))


@on({"school": SCHOOL, "quizzes": QUIZZES, "academy": ACADEMY})
def test_a_question_answered_after_the_proposal_is_not_rewritten(site):
    site.drafted(SHORT)
    proposal = site.proposals.create(site.aid.revise(SOONER, course=site.root).plan)
    site.proposals.approve(proposal.id, proposal.digest)
    site.host.answer(site.scope.user)

    with pytest.raises(PlanError, match="learners have used it since"):
        site.proposals.apply(proposal.id, allow_live=True)


@only(SCHOOL)
def test_a_question_answered_after_its_undo_was_proposed_is_not_rewritten(site):
    site.drafted(SHORT)
    inverse = site.proposals.undo(site.review(site.aid.revise(SOONER, course=site.root).plan).id)
    site.host.answer(site.scope.user)

    with pytest.raises(PlanError, match="learners have used it since"):
        site.accept(inverse)


@only(SCHOOL)
@pytest.mark.parametrize("edit", [{}, {"explanation": "Mine"}, {"type": "multiple_select"}])
def test_a_question_that_a_teacher_edited_is_flagged(site, edit):
    site.drafted(SHORT)
    if edit:
        site.rows("question").update(**edit)

    plan = site.aid.revise(SOONER, course=site.root).plan

    codes = [flag.code for operation in plan.operations for flag in operation.flags]
    assert ("edited_since" in codes) == bool(edit)


@only(SCHOOL)
def test_what_one_revision_wrote_is_no_edit_to_the_next(site):
    site.drafted(SHORT)
    site.review(site.aid.revise(SOONER, course=site.root).plan)

    plan = site.aid.revise(markdown(SHORT.replace("2 hours", "3 days")), course=site.root).plan

    assert plan.operations
    assert not plan.needs_action


@only(SCHOOL)
@pytest.mark.parametrize("by_hand", [False, True])
def test_a_failed_rewrite_is_tried_again_unless_a_teacher_has_done_it(site, by_hand):
    site.drafted(SHORT, questions=0)
    failing = TeachersAid(site.scope, ScriptedDriver([DriverError("It timed out.")]))
    site.review(failing.revise(SOONER, course=site.root).plan)
    if by_hand:
        site.rows("lesson").update(body="Mine")

    again = site.aid.revise(SOONER, course=site.root)

    assert again.has_proposals != by_hand
    if not by_hand:
        site.review(again.plan)
        assert site.host.lessons()[0][1].startswith("In short:")
        assert not site.aid.revise(SOONER, course=site.root).has_proposals


@only(SCHOOL)
def test_lessons_that_a_stopped_draft_never_reached_are_added_from_the_same_file(site):
    stopping = ScriptedDriver([diligent, DriverError("The key is wrong.", fatal=True)])
    site.review(TeachersAid(site.scope, stopping).draft([markdown()], questions=0, workers=1).plan)
    assert len(site.host.lessons()) < 4

    site.review(site.aid.revise(markdown(), course=site.root).plan)

    titles = [title for title, _ in site.host.lessons()]
    assert titles == ["The lathe", "The drill press", "Fire", "First aid"]


@only(QUIZZES)
def test_a_row_may_stand_for_its_id_but_not_for_anothers(site):
    site.drafted(SHORT, questions=1)
    quiz, question = site.root, site.rows("question").get()

    site.review(plan_of(ChangeOperation.update("test", quiz, {"title": "New"})))

    assert site.root.title == "New"
    with pytest.raises(Refusal, match="There is no"):
        site.aid.draft([markdown(SHORT)], into=question)


def _code_that_writes(scope):
    return college.ActivityLog.objects.create(message="Called").pk


@only(COLLEGE.keys("course", defaults={"code": _code_that_writes, "level": "BA"}))
def test_no_hook_can_write_while_a_draft_is_put_together(site):
    with pytest.raises(WriteBlocked):
        site.aid.draft([markdown(SHORT)])

    assert not college.ActivityLog.objects.exists()


@only(SCHOOL)
def test_a_refusal_keeps_the_checker_only_where_it_took_nothing_in(site):
    builder, create = PlanBuilder(site.scope, site.plan), ChangeOperation.create
    builder.add(create("course", {"title": "A"}, "c"))
    checker = builder.checker

    with pytest.raises(Refusal):
        builder.add(create("module", {"course": "$c"}))
    assert builder.checker is checker
    with pytest.raises(Refusal):
        builder.add(create("module", {"course": "$c", "title": "B"}, "m"), create("lesson", {}))
    assert list(builder.checker.projection.refs) == ["c"]


@only(SCHOOL)
def test_applying_bare_json_says_how_to_read_it(site):
    with pytest.raises(PlanError, match=r"ChangePlan\.from_dict"):
        PlanApplier(site.scope).apply({"operations": []})
