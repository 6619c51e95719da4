"""Finding and rewriting the questions that most learners miss, without their names."""

import json

import pytest
from config.run_data import store
from django.contrib.auth.models import Permission
from django.core.management import CommandError, call_command
from school.models import Question, Test

from teachers_aid import Scope, Subagent
from teachers_aid.models import Proposal
from teachers_aid.testing import ScriptedDriver, call, say

CLEARER = "Which grip keeps your fingertips behind the blade?"


@pytest.fixture
def hard(course, django_user_model):
    """A question that three of four learners missed, after one that a single learner missed."""
    quiz = Test.objects.create(course=course, title="Grips")
    easy, hard = (quiz.questions.create(prompt=text) for text in ("Sharp or blunt?", "Which one?"))
    answers = {
        "Quillon": [("Sharp", "Fist")],
        "Zebedee": [("Sharp", "Fist")],
        "Marisol": [("Sharp", "Claw")],
        "Ximena": [("Blunt", "No idea, says Ximena")] * 5,
    }
    for name, attempts in answers.items():
        learner = django_user_model.objects.create_user(name, f"{name}@example.org")
        for texts in attempts:
            attempt = quiz.attempts.create(learner=learner)
            for question, text in zip((easy, hard), texts, strict=True):
                right = text in ("Sharp", "Claw")
                attempt.answers.create(question=question, text=text, is_correct=right)
    return hard


def editor(messages, tools):
    """A model that rewrites the first question of the results, after a look at its answers."""
    seen = [
        json.loads(m.content.splitlines()[1])
        for m in messages
        if m.role == "tool" and "{" in m.content
    ]
    steps = sum(message.role == "assistant" for message in messages)
    if steps == 0:
        return call("run_data_list", kind="question_result")
    if steps == 1:
        return call("run_data_list", kind="wrong_answer", where={"question_id": seen[0]["id"]})
    if steps == 2:
        old = {"test_id": seen[0]["test_id"], "replaces": seen[0]["id"]}
        return call("propose_question", prompt=CLEARER, correct_answers=["Claw"], **old)
    return say(f"{seen[1]['given_by']} learners chose {seen[1]['text']}.")


def editing_driver():
    return ScriptedDriver(editor)


def test_questions_are_ranked_by_learners_and_not_by_attempts(hard, admin_user):
    results = store.find(Scope.acting_for(admin_user), "question_result", {}, 0, 10)

    assert [(r["prompt"], r["missed_by"], r["answered_by"]) for r in results] == [
        ("Which one?", 3, 4),
        ("Sharp or blunt?", 1, 4),
    ]


def test_what_only_one_learner_typed_is_not_shown(hard, admin_user):
    scope = Scope.acting_for(admin_user)

    shown = store.find(scope, "wrong_answer", {}, 0, 10)

    assert [(record["text"], record["given_by"]) for record in shown] == [("Fist", 2)]
    for answer in hard.answers.filter(text__contains="Ximena"):
        assert store.get(scope, "wrong_answer", str(answer.pk)) is None


def test_the_most_missed_question_is_rewritten_and_no_name_reaches_the_model(hard, admin_user):
    driver = editing_driver()

    with Subagent(driver).bind("chat-1", Scope.acting_for(admin_user)) as turn:
        answer = turn.delegate("Fix the quiz that everyone fails.")

    assert "2 learners chose Fist." in answer
    new, *_ = turn.proposal.plan.operations
    assert (new.action, new.attributes["prompt"]) == ("create", CLEARER)
    assert (turn.tainted, turn.proposal.status) == (True, "pending")
    sent = str(driver.requests)
    assert not any(name in sent for name in ("Quillon", "Zebedee", "Marisol", "Ximena"))


def test_results_are_for_those_who_may_view_the_questions(hard, learner):
    learner.user_permissions.add(Permission.objects.get(codename="view_answer"))

    for kind in ("question_result", "wrong_answer"):
        assert store.find(Scope.acting_for(learner), kind, {}, 0, 10) == []


def test_the_command_leaves_a_proposal(hard, admin_user, settings, capsys):
    driver = {"BACKEND": f"{__name__}.editing_driver"}
    settings.TEACHERS_AID = settings.TEACHERS_AID | {"DRIVER": driver}

    call_command("rewrite_missed_questions", user=admin_user.username)

    assert f"Proposal {Proposal.objects.get().pk}: Waits for approval" in capsys.readouterr().out
    assert Question.objects.get(pk=hard.pk).prompt == "Which one?"
    with pytest.raises(CommandError, match="no user 'nobody'"):
        call_command("rewrite_missed_questions", user="nobody")
