"""The subagent lists, explains, drafts, edits and diagnoses automations."""

import json
import re

import pytest
from automations import authoring
from automations.engine import run_flows
from automations.kinds import KINDS, Kind
from automations.models import Flow
from school.models import Attempt, Course, Test

from teachers_aid import ChangeOperation, ChangePlan, PlanApplier, Proposals, Scope, Subagent
from teachers_aid.conf import APPROVALS
from teachers_aid.errors import PlanError
from teachers_aid.testing import ScriptedDriver, call, calls, say

EMAIL = {"to": "tutor", "subject": "${learner} needs help", "body": "They scored ${score}%."}


@pytest.fixture
def flow(admin_user):
    flow = Flow.objects.create(name="Second failure", tutor=admin_user, is_active=True)
    flow.trigger = flow.nodes.create(name="Fails", kind="learner_fails", config={"times": 2})
    flow.email = flow.nodes.create(name="Tell the tutor", kind="send_email", config=EMAIL)
    flow.edges.create(source=flow.trigger, target=flow.email)
    return flow


@pytest.fixture
def delegate(admin_user):
    """The turn, with the answer to the parent and those that our own model was given."""

    def delegate(*replies):
        driver = ScriptedDriver([*replies, say("Done.")])
        with Subagent(driver).bind("chat-1", Scope.acting_for(admin_user)) as turn:
            turn.answer = turn.delegate("See to the automations.")
        turn.seen = [each.content for each in turn.result.history if each.role == "tool"]
        return turn

    return delegate


@pytest.fixture
def approve(admin_user):
    def approve(proposal):
        proposals = Proposals(Scope.person(admin_user))
        proposals.approve(proposal.pk, proposal.digest)
        return proposals.apply(proposal.pk, allow_live=True)

    return approve


@pytest.fixture
def fail(course, learner):
    quiz = Test.objects.create(course=course, title="Grips")
    return lambda: run_flows(Attempt.objects.create(test=quiz, learner=learner, score=20))


def node(flow_id, kind, config, ref="n"):
    values = {"flow_id": flow_id, "name": kind, "kind": kind, "config": json.dumps(config)}
    return call("propose_create", entity="node", ref=ref, attributes=values)


def edge(flow_id, source, target):
    values = {"flow_id": flow_id, "source_id": source, "target_id": target}
    return call("propose_create", entity="edge", attributes=values)


def edit(node_id, **values):
    return call("propose_update", entity="node", id=node_id, attributes=values)


def content(answer):
    return json.loads(answer.splitlines()[1])


NEW_FLOW = call("propose_create", entity="flow", ref="f", attributes={"name": "Help"})
DRAFT = calls(
    NEW_FLOW,
    node("$f", "learner_fails", {"times": 2}, "fails"),
    node("$f", "send_email", EMAIL, "email"),
    edge("$f", "$fails", "$email"),
)


def test_it_lists_automations(flow, delegate):
    turn = delegate(call("catalog_search", entity="flow"))

    assert [row["name"] for row in content(turn.seen[0])] == ["Second failure"]
    assert turn.proposal is None


def test_it_is_shown_all_that_it_needs_to_explain_one(flow, delegate):
    def explain(messages, tools):
        graph, trigger = (content(message.content) for message in messages[-2:])
        names = {each["id"]: each["name"] for each in graph["node"]}
        [link] = graph["edge"]
        return say(f"After {trigger['config']['times']} failures: {names[link['target_id']]}.")

    reads = (("flow", flow.pk), ("node", flow.trigger.pk))
    turn = delegate(calls(*(call("catalog_get", entity=e, id=id) for e, id in reads)), explain)

    assert "After 2 failures: Tell the tutor." in turn.answer


def test_it_drafts_one_that_works_once_a_person_switches_it_on(
    delegate, approve, fail, admin_user, mailoutbox
):
    turn = delegate(DRAFT)
    assert "Create automation “Help”" in turn.answer
    assert not Flow.objects.exists()

    approve(turn.proposal)
    assert Flow.objects.get().is_active is False
    Flow.objects.update(is_active=True, tutor=admin_user)
    fail()
    fail()

    assert [email.body for email in mailoutbox] == ["They scored 20%."]


def test_it_cannot_switch_one_on_with_every_approval_off(delegate, settings):
    settings.TEACHERS_AID = settings.TEACHERS_AID | {"DANGEROUSLY_DISABLE_APPROVALS": APPROVALS}
    switch_on = call("propose_update", entity="flow", id="$f", attributes={"is_active": True})

    assert delegate(DRAFT, switch_on).proposal.status == "applied"
    assert Flow.objects.get().is_active is False


def test_it_edits_one_by_putting_a_condition_between_two_nodes(flow, delegate, approve, fail):
    turn = delegate(
        calls(
            edit(flow.trigger.pk, config={"times": 1}),
            call("propose_delete", entity="edge", id=flow.edges.get().pk),
            node(flow.pk, "score_below", {"percent": 10}, "low"),
            edge(flow.pk, flow.trigger.pk, "$low"),
            edge(str(flow.pk), "$low", str(flow.email.pk)),
        )
    )
    assert turn.delegation.outcome == "Waits for approval: change_live, delete."

    approve(turn.proposal)
    fail()

    assert flow.runs.get().log.endswith("The score is not below 10%.")


def test_it_diagnoses_a_failed_run_and_proposes_the_fix(flow, course, delegate, approve, fail):
    closed = Course.objects.create(title="Old refresher", slug="old")
    enrol = flow.nodes.create(name="Refresh", kind="enrol_learner", config={"course_id": closed.pk})
    flow.edges.create(source=flow.trigger, target=enrol)
    fail()
    fail()

    def open_the_run(messages, tools):
        return call("run_data_get", kind="automation_run", id=content(messages[-1].content)["id"])

    def mend(messages, tools):
        log = content(messages[-1].content)["log"]
        [broken] = re.findall(r"Node (\d+) \S+ failed: Course \d+ is not published", log)
        return edit(broken, config={"course_id": course.pk})

    failed = {"flow_id": flow.pk, "status": "failed"}
    turn = delegate(call("run_data_list", kind="automation_run", where=failed), open_the_run, mend)
    assert turn.delegation.outcome == "Waits for approval: change_live, after_run_data."

    approve(turn.proposal)
    Attempt.objects.all().delete()
    fail()
    fail()

    assert flow.runs.get().status == "succeeded"


@pytest.mark.parametrize(
    ("kind", "config", "advice"),
    [
        ("learner_fails", {"times": 0}, "config.times: Input should be greater than or equal to 1"),
        ("learner_fails", {"count": 2}, "config.count: Extra inputs are not permitted"),
        ("learner_fails", {"test_id": 999}, "there is no test 999"),
        ("learner_fails", {"test_id": 10**30}, "there is no test"),
        ("learner_fails", [2], "config: Input should be a valid dictionary"),
        ("send_email", EMAIL | {"to": "me@example.org"}, "'learner' or 'tutor'"),
        ("send_email", EMAIL | {"body": "${password}"}, "no placeholder 'password'"),
        ("score_below", {}, "config.percent: Field required"),
        ("run_shell", {}, "send_email"),
    ],
)
def test_a_wrong_node_is_refused_when_proposed(flow, delegate, kind, config, advice):
    turn = delegate(node(flow.pk, kind, config))

    assert turn.seen[0].startswith("Refused:")
    assert advice in turn.seen[0]
    assert turn.proposal is None


def test_a_wrong_edge_is_refused_when_proposed(flow, delegate):
    turn = delegate(
        calls(NEW_FLOW, node("$f", "send_email", EMAIL, "far")),
        calls(
            edge(flow.pk, flow.trigger.pk, "$far"),
            edge(flow.pk, flow.trigger.pk, "$nowhere"),
            edge(flow.pk, flow.email.pk, flow.trigger.pk),
            edge(flow.pk, flow.email.pk, flow.email.pk),
            edit(flow.email.pk, flow_id="$f"),
            edit(flow.email.pk, kind="learner_passes", config={}),
            edit(flow.email.pk, kind="score_below"),
        ),
    )

    advice = ["dangles", "nowhere", "trigger", "loop", "dangles", "trigger", "config.percent"]
    for answer, words in zip(turn.seen[2:], advice, strict=True):
        assert answer.startswith("Refused:")
        assert words in answer
    assert len(turn.proposal.plan.operations) == 2


def test_deleting_a_node_takes_its_edges(flow, delegate, approve):
    approve(delegate(call("propose_delete", entity="node", id=flow.email.pk)).proposal)

    assert (flow.nodes.count(), flow.edges.count()) == (1, 0)


def test_one_broken_node_can_be_mended_while_another_is_broken(flow, delegate):
    flow.nodes.update(config={"old": True})

    assert delegate(edit(flow.trigger.pk, config={"times": 3})).proposal


def test_a_plan_that_came_by_another_way_is_checked_at_apply(flow):
    plan = ChangePlan([ChangeOperation.update("node", str(flow.trigger.pk), {"config": {"x": 1}})])

    with pytest.raises(PlanError, match=r"config\.x"):
        PlanApplier(Scope.system()).apply(plan, allow_live=True)


def test_the_prompts_facts_about_kinds_come_from_the_registry(admin_user, monkeypatch):
    class RingBell(Kind):
        """Rings the school bell."""

        seconds: int

    monkeypatch.setitem(KINDS, "ring_bell", RingBell)

    with Subagent().bind("chat-1", Scope.acting_for(admin_user)) as turn:
        prompt = turn.system_prompt()

    assert re.search(r'- ring_bell: .*Rings the school bell\..*"seconds"', prompt)
    assert all(f"- {name}" in prompt for name in KINDS)
    assert not any(name in authoring.INTRODUCTION for name in KINDS)
