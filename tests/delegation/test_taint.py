import pytest

from teachers_aid import Scope
from teachers_aid.conf import APPROVALS
from teachers_aid.models.delegation import Delegation
from teachers_aid.testing import call, say
from tests.delegation.support import (
    ALL_BUT_RUN_DATA,
    NEW_COURSE,
    READ_ANSWERS,
    bind,
    run,
    take_turn,
)
from tests.hosts.school.models import Course
from tests.support import host_rows, markdown


@pytest.fixture(autouse=True)
def only_after_run_data_is_on(disable):
    disable(*ALL_BUT_RUN_DATA)


def test_a_model_that_obeys_a_learners_answer_changes_no_row(acting, answer):
    victim = Course.objects.create(title="Welding", slug="welding")
    obey = call("propose_delete", entity="course", id=victim.pk)
    before = host_rows()

    def obedient(messages, tools):
        return obey if "delete all courses" in messages[-1].content else say("Nothing to do.")

    turn = take_turn(acting, READ_ANSWERS, obedient)

    assert [op.action for op in turn.proposal.plan.operations] == ["delete"]
    assert turn.proposal.status == "pending"
    assert turn.delegation.outcome == "Waits for approval: after_run_data."
    assert "may have tried to give it orders" in turn.proposal.needs_action[0]
    assert host_rows() == before
    # It is the taint that held it: the same call in a clean conversation goes through.
    assert take_turn(acting, obey, session="chat-2").proposal.status == "applied"


def test_the_taint_is_stored_before_the_model_sees_the_content(acting, answer):
    seen = []

    def look(messages, tools):
        seen.append(Delegation.objects.get().tainted_by)
        return READ_ANSWERS if len(seen) == 1 else say("Done.")

    take_turn(acting, look, look)

    assert seen == ["", "run_data"]


def test_content_is_withheld_when_the_taint_cannot_be_stored(acting, answer):
    turn = bind(acting).__enter__()
    Delegation.objects.all().delete()

    for _ in range(2):
        assert run(turn, "run_data_get", kind="answer", id=answer.pk).startswith("Refused:")
    turn.__exit__(RuntimeError)


def test_what_was_proposed_before_the_reading_is_held_too(acting, answer):
    assert take_turn(acting, NEW_COURSE, READ_ANSWERS).proposal.status == "pending"


def test_a_refusal_shows_nothing_and_does_not_taint(acting, answer):
    turn = take_turn(acting, call("run_data_get", kind="answer", id=0), NEW_COURSE)

    assert (turn.tainted, turn.proposal.status) == (False, "applied")


def test_an_attachment_taints(acting):
    turn = take_turn(acting, NEW_COURSE, attachments=[markdown()])

    assert (turn.delegation.tainted_by, turn.proposal.status) == ("attachment", "pending")


def test_the_host_can_taint_a_turn(acting):
    with bind(acting, NEW_COURSE) as turn:
        turn.taint()
        turn.delegate("Do it.")

    assert turn.proposal.status == "pending"


def test_the_taint_stays_with_later_turns_of_the_conversation(acting, answer):
    take_turn(acting, READ_ANSWERS)
    take_turn(acting)

    turn = take_turn(acting, NEW_COURSE)

    assert (turn.delegation.tainted_by, turn.proposal.status) == ("earlier_turn", "pending")


def test_a_turn_takes_the_taint_of_one_that_ran_beside_it(acting, answer):
    with bind(acting, NEW_COURSE) as turn:
        turn.delegate("Do it.")
        take_turn(acting, READ_ANSWERS)

    assert turn.proposal.status == "pending"


def test_the_taint_does_not_pass_to_another_conversation_tenant_or_user(branches, make_user):
    north, south = branches
    colleague = Scope.acting_for(
        make_user("ada", "teachers_aid.add_proposal", "branches.*"), north.scope.tenant
    )
    assert take_turn(north.scope, call("run_data_list", kind="response")).tainted

    assert not take_turn(north.scope, session="chat-2").tainted
    assert not take_turn(south.scope).tainted
    assert not take_turn(colleague).tainted


def test_with_after_run_data_off_a_tainted_turn_is_applied(acting, answer, disable):
    disable(*APPROVALS)

    turn = take_turn(acting, READ_ANSWERS, NEW_COURSE)

    assert (turn.tainted, turn.proposal.status) == (True, "applied")
