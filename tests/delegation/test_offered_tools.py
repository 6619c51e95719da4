"""What holds for every tool that a parent or our own model is offered."""

import pytest

from teachers_aid import Scope
from teachers_aid.conf import APPROVALS
from teachers_aid.testing import call, calls
from tests.delegation.support import NEW_COURSE, bind, run, take_turn, tool_answers
from tests.hosts.school.models import Curriculum
from tests.support import host_rows, markdown

FORBIDDEN = ("scope", "tenant", "user", "owner", "author", "session")


@pytest.fixture
def good_calls(site, answer):
    """A call that works, for each tool."""
    holder, empty = (Curriculum.objects.create(title=title) for title in ("Year 1", "Year 2"))
    holder.courses.add(site.course)
    link = {"entity": "curriculum", "relation": "courses", "target": site.course.pk}
    other = site.course.modules.create(title="Water", order=2)
    other.lessons.create(title="Taps", order=1)
    long = other.lessons.create(title="Long", body="One.\n\nTwo.", order=2)
    return {
        "delegate_authoring": {"task": "Draft a course."},
        "catalog_overview": {},
        "catalog_search": {"entity": "lesson", "query": "exits"},
        "catalog_get": {"entity": "question", "id": site.question.pk},
        "catalog_read": {"entity": "course", "id": site.course.pk},
        "source_search": {"course_id": site.course.pk, "query": "fire"},
        "source_read": {"course_id": site.course.pk},
        "propose_to_move": {"entity": "lesson", "id": long.pk, "position": 1},
        "propose_to_split": {"id": long.pk, "at": "Two", "title": "More"},
        "propose_curriculum": {"title": "Year 3"},
        "propose_course": {"title": "Brazing"},
        "propose_module": {"course_id": site.course.pk, "title": "Gas"},
        "propose_lesson": {"module_id": site.module.pk, "title": "Alarms"},
        "propose_test": {"course_id": site.course.pk, "title": "Final"},
        "propose_question": {
            "test_id": site.test.pk,
            "prompt": "Which door leads outside?",
            "correct_answers": ["North"],
            "wrong_answers": ["South", "East", "West"],
        },
        "propose_create": {"entity": "course", "attributes": {"title": "Casting"}},
        "propose_update": {"entity": "module", "id": site.module.pk, "attributes": {"title": "F"}},
        "propose_delete": {"entity": "lesson", "id": site.lesson.pk},
        "propose_attach": {**link, "id": empty.pk},
        "propose_detach": {**link, "id": holder.pk},
        "run_data_list": {"kind": "answer"},
        "run_data_get": {"kind": "answer", "id": answer.pk},
    }


def argument_names(schema):
    for name, inner in schema.get("properties", {}).items():
        yield name
        yield from argument_names(inner)


def test_no_tool_approves_or_takes_a_scope(acting, answer, configure):
    configure(UPLOADS={"MAX_TEXT_CHARS": 200})
    sheet = markdown("Question,Correct,Wrong\nWhich door?,North,South\n", "questions.csv")
    offered = []

    def note(messages, tools):
        offered.extend(tools)
        return NEW_COURSE

    with bind(acting, note) as turn:
        turn.delegate("Go.", [markdown(), sheet])
        offered += [turn.tool(), *turn.tools()]

    assert {"attachment_read", "propose_import", "run_data_get"} <= {tool.name for tool in offered}
    for tool in offered:
        assert not any(word in tool.name for word in ("approv", "apply", "publish"))
        assert tool.parameters["additionalProperties"] is False
        for name in argument_names(tool.parameters):
            assert not any(word in name for word in FORBIDDEN), (tool.name, name)


@pytest.mark.parametrize("extra", ["scope", "tenant", "user_id", "approved", "colour"])
def test_no_tool_accepts_an_unknown_argument(acting, good_calls, extra):
    with bind(acting, NEW_COURSE) as turn:
        for tool in (turn.tool(), *turn.tools()):
            answer = tool.run({**good_calls[tool.name], extra: 1})

            assert answer.startswith("Refused:"), tool.name
            assert "argument" in answer

    assert turn.proposal is None


def test_no_tool_writes_a_host_row_even_with_every_approval_off(acting, good_calls, disable):
    disable(*APPROVALS)
    before = host_rows()

    with bind(acting, NEW_COURSE) as turn:
        for tool in (turn.tool(), *turn.tools()):
            answer = tool.run(good_calls[tool.name])
            assert not answer.startswith("Refused") or "not drafted from" in answer, tool.name
            assert host_rows() == before, tool.name

    assert turn.proposal.status == "applied"


def test_a_learners_assistant_cannot_read_an_answer_key(site, answer, make_user):
    views = (f"school.view_{name}" for name in ("course", "module", "lesson", "test", "option"))
    learner = Scope.acting_for(make_user("learner", "teachers_aid.add_proposal", *views))
    question, option = site.question.pk, site.right.pk
    tries = calls(
        call("catalog_overview"),
        call("catalog_get", entity="test", id=site.test.pk),
        call("catalog_get", entity="question", id=question),
        call("catalog_get", entity="question_option", id=option),
        call("catalog_search", entity="question"),
        call("catalog_search", entity="question_option", query="car"),
        call("propose_update", entity="question_option", id=option, attributes={"order": 9}),
        call("propose_delete", entity="question", id=question),
        call("propose_create", entity="question_option", attributes={"question_id": question}),
        call("run_data_list", kind="answer"),
    )

    turn = take_turn(learner, tries)

    shown = "\n".join(tool_answers(turn))
    assert "Fire test" in shown
    assert not any(text in shown for text in ("car park", "is_correct", "Where do we meet"))
    assert turn.proposal is None


def test_another_tenants_row_is_the_same_as_a_missing_one(branches):
    north, south = branches

    with bind(north.scope) as turn:
        for tool in ("catalog_get", "propose_delete"):
            theirs = run(turn, tool, entity="course", id=south.workshop.pk)

            assert "not_found" in theirs
            assert theirs == run(turn, tool, entity="course", id=999_999)
