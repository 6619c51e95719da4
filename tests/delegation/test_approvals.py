import itertools
import json
from importlib.resources import files

import pytest
from django.contrib.auth.models import Permission
from django.db.models.signals import pre_save

from teachers_aid import ChangeOperation, Proposals, Scope
from teachers_aid.conf import APPROVALS
from teachers_aid.delegation.approvals import approvals_for, still_required
from teachers_aid.errors import DriverError, ScopeError
from teachers_aid.testing import call
from tests.delegation.support import NEW_COURSE, bind, run, take_turn
from tests.hosts.school.models import Course, Curriculum, Lesson
from tests.support import host_rows

HITL = json.loads(files("teachers_aid.delegation").joinpath("hitl.json").read_text())


def add(site):
    return call("propose_lesson", module_id=site.module.pk, title="Alarms")


def edit(site):
    return call("propose_update", entity="lesson", id=site.lesson.pk, attributes={"body": "Run."})


def delete(site):
    return call("propose_delete", entity="lesson", id=site.lesson.pk)


def link(site):
    curriculum = Curriculum.objects.create(title="Year 1")
    ends = {"id": curriculum.pk, "target": site.course.pk}
    return call("propose_attach", entity="curriculum", relation="courses", **ends)


CASES = [
    (add, False, ["create_draft"]),
    (edit, False, ["update_draft"]),
    (link, False, ["update_draft"]),
    (delete, False, ["delete"]),
    (add, True, ["change_live"]),
    (edit, True, ["change_live"]),
    (delete, True, ["change_live", "delete"]),
]


@pytest.mark.parametrize(("change", "live", "needed"), CASES)
def test_a_change_waits_while_any_approval_that_it_needs_is_on(
    acting, site, disable, change, live, needed
):
    Course.objects.update(is_published=live)
    reply = change(site)
    before = host_rows()

    for kept_on in needed:
        disable(*set(APPROVALS) - {kept_on})
        turn = take_turn(acting, reply)

        assert turn.proposal.status == "pending"
        assert turn.delegation.outcome == f"Waits for approval: {kept_on}."
    assert host_rows() == before


@pytest.mark.parametrize(("change", "live", "needed"), CASES)
def test_a_change_is_applied_as_the_turn_ends_once_its_approvals_are_off(
    acting, site, disable, change, live, needed
):
    Course.objects.update(is_published=live)
    disable(*needed)
    reply = change(site)
    before = host_rows()

    with bind(acting, reply) as turn:
        assert "Nothing has changed yet" in turn.delegate("Do it.")
        assert host_rows() == before

    assert host_rows() != before
    assert (turn.proposal.status, turn.proposal.approved_by) == ("applied", "")
    assert turn.proposal.events.get(action="waived").detail == ", ".join(needed)


def test_no_waiver_stands_in_for_a_second_approver(acting, site, disable, configure):
    disable("create_draft")
    configure(SECOND_APPROVER="always")

    with bind(acting, add(site)) as turn:
        turn.delegate("Do it.")

    assert turn.proposal.status == "pending"


def test_one_operation_that_needs_approval_holds_the_whole_plan(acting, site, disable):
    disable("create_draft")
    before = host_rows()

    assert take_turn(acting, add(site), edit(site)).proposal.status == "pending"
    assert host_rows() == before


def test_nothing_is_published_with_every_approval_off(acting, site, disable):
    disable(*APPROVALS)
    values = {"is_published": True, "title": "Lab"}

    turn = take_turn(
        acting,
        call("propose_course", title="Welding", ref="c1", is_published=True),
        call("propose_update", entity="course", id=site.course.pk, attributes=values),
    )

    assert Course.objects.get(pk=turn.refs["c1"]).title == "Welding"
    assert set(Course.objects.values_list("title", "is_published")) == {
        ("Lab", False),
        ("Welding", False),
    }


def test_a_course_that_goes_live_during_the_turn_counts_as_live(acting, site, disable):
    disable("create_draft", "update_draft")

    with bind(acting, edit(site)) as turn:
        turn.delegate("Do it.")
        Course.objects.update(is_published=True)

    assert turn.delegation.outcome == "Waits for approval: change_live."
    assert Lesson.objects.get().body == "Walk."


def test_a_user_without_the_models_permission_only_proposes(make_user, disable):
    disable(*APPROVALS)

    ada = make_user("ada", "school.view_course", "teachers_aid.add_proposal")
    turn = take_turn(Scope.acting_for(ada), NEW_COURSE)

    assert turn.proposal.status == "pending"
    assert "school.add_course" in turn.delegation.outcome
    assert not Course.objects.exists()


def test_a_permission_taken_away_during_the_turn_counts(acting, teacher, disable):
    disable(*APPROVALS)

    with bind(acting, call("catalog_overview"), NEW_COURSE) as turn:
        turn.delegate("Do it.")
        teacher.user_permissions.remove(
            Permission.objects.filter(codename="add_course").get(content_type__app_label="school")
        )

    assert turn.proposal.status == "pending"


def test_a_row_that_changed_meanwhile_leaves_a_pending_proposal(acting, site, disable):
    disable(*APPROVALS)

    with bind(acting, edit(site)) as turn:
        turn.delegate("Do it.")
        Lesson.objects.update(body="A teacher's own edit.")

    assert turn.proposal.status == "pending"
    assert "has changed since this was proposed: body" in turn.delegation.outcome
    assert Lesson.objects.get().body == "A teacher's own edit."


def test_a_failure_in_the_hosts_save_leaves_a_pending_proposal(acting, site, disable):
    def fail(**kwargs):
        raise RuntimeError("The search index is down.")

    disable(*APPROVALS)
    before = host_rows()
    pre_save.connect(fail, Lesson)
    try:
        turn = take_turn(acting, NEW_COURSE, add(site))
    finally:
        pre_save.disconnect(fail, Lesson)

    assert (turn.proposal.status, turn.proposal.approved_digest) == ("pending", "")
    assert host_rows() == before


def test_an_exception_in_the_block_applies_nothing(acting, disable):
    disable(*APPROVALS)
    turn = bind(acting)

    def work():
        with turn:
            run(turn, "propose_course", title="Welding")
            raise KeyError("The parent failed.")

    with pytest.raises(KeyError):
        work()

    assert turn.proposal.status == "pending"
    assert not Course.objects.exists()


def test_a_task_that_was_cut_short_is_not_applied(acting, disable):
    disable(*APPROVALS)

    turn = take_turn(acting, NEW_COURSE, DriverError("The provider is down."))

    assert turn.proposal.status == "pending"
    assert not Course.objects.exists()


def test_only_a_persons_scope_approves_even_with_every_approval_off(acting, disable):
    proposal = take_turn(acting, NEW_COURSE).proposal
    disable(*APPROVALS)

    for scope in (acting, Scope.system()):
        with pytest.raises(ScopeError, match="Only a person"):
            Proposals(scope).approve(proposal.pk, proposal.digest)


def test_a_link_between_two_new_rows_is_part_of_creating_them():
    link = ChangeOperation.attach("curriculum", "$p1", "courses", "$c1")

    assert approvals_for([link], tainted=False) == ["create_draft"]


def test_hitl_json_names_the_approvals_that_are_on_by_default():
    declared = [each["name"] for each in HITL["approvals"] if each["required_by_default"]]

    assert declared == [each["name"] for each in HITL["approvals"]] == still_required(APPROVALS)


@pytest.mark.parametrize("action", ["create", "update", "delete", "attach", "detach"])
def test_hitl_json_says_when_each_is_needed_as_the_code_does(action):
    for live, tainted in itertools.product([False, True], repeat=2):
        operation = ChangeOperation(action, "course", None if action == "create" else 1, live=live)
        declared = [
            each["name"]
            for each in HITL["approvals"]
            if action in each["when"].get("action", [action])
            and each["when"].get("live", live) == live
            and each["when"].get("tainted", tainted) == tainted
        ]

        assert approvals_for([operation], tainted=tainted) == declared
