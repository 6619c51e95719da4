"""A later turn does not check the whole plan again, and still sees all that has changed."""

import copy

import pytest

from teachers_aid import Scope, TeachersAid
from teachers_aid.testing import ScriptedDriver, call, say
from teachers_aid.validation import PlanChecker


@pytest.fixture
def checked(monkeypatch):
    counts, check = [], PlanChecker.check

    def counting(self, operations, **options):
        counts.append(len(operations))
        return check(self, operations, **options)

    monkeypatch.setattr(PlanChecker, "check", counting)
    return counts


@pytest.fixture
def turn(scope):
    def turn(reply, plan=None, by=scope):
        aid = TeachersAid(by, ScriptedDriver([reply, say("Done.")]), check_permissions=True)
        result = aid.respond_to("Go.", plan=plan)
        return result.plan, result.history[-2].content

    return turn


def lesson(site, title):
    return call("propose_lesson", module_id=site.module.pk, title=title)


def test_each_operation_is_checked_once_however_many_turns_follow(turn, site, checked):
    plan = None
    for number in range(6):
        plan, _ = turn(lesson(site, f"Lesson {number}"), plan)

    assert (len(plan.operations), sum(checked)) == (6, 6)
    assert copy.deepcopy(plan).to_dict() == plan.to_dict()


def test_a_course_that_was_published_between_turns_is_live(turn, site):
    plan, _ = turn(lesson(site, "One"))
    type(site.course).objects.update(is_published=True)

    assert "Learners can see this" in turn(lesson(site, "Two"), plan)[1]


def test_a_row_that_was_edited_or_deleted_between_turns_is_read_again(turn, site):
    plan, _ = turn(lesson(site, "One"))
    type(site.module).objects.update(title="Flames")
    turn(call("propose_update", entity="module", id=site.module.pk, attributes={"order": 5}), plan)
    assert plan.operations[-1].before["title"] == "Flames"

    gone = lesson(site, "Two")
    site.module.delete()
    assert "not_found" in turn(gone, plan)[1]


def test_a_row_that_was_added_between_turns_is_seen(turn, site):
    plan, _ = turn(call("propose_delete", entity="question", id=site.question.pk))
    site.test.questions.create(prompt="Which way?", order=2)

    turn(call("propose_delete", entity="test", id=site.test.pk), plan)

    assert "question “Which way?”" in [casualty.label for casualty in plan.operations[-1].cascade]


def test_a_plan_that_host_code_edited_between_turns_is_checked_again(turn, site):
    plan, _ = turn(call("propose_course", title="Welding", ref="c"))
    plan.operations[0].ref = "other"

    assert (
        "no earlier operation" in turn(call("propose_module", course_id="$c", title="A"), plan)[1]
    )


def test_another_user_gets_nothing_that_the_last_one_had_read(turn, site, make_user):
    plan, _ = turn(lesson(site, "One"))

    assert "not_found" in turn(lesson(site, "Two"), plan, Scope.person(make_user("ada")))[1]
