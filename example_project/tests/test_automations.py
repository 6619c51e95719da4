"""Automations as a feature of the site, with no assistant involved."""

from itertools import pairwise

import pytest
from automations.models import Edge, Flow, Node, Run
from django.urls import reverse
from school.models import Attempt, Course, Test

pytestmark = pytest.mark.django_db(transaction=True)

EMAIL = {"to": "tutor", "subject": "${learner} needs help", "body": "${test}: ${score}%. Fee: $5"}


@pytest.fixture
def quiz(course):
    return Test.objects.create(course=course, title="Grips")


@pytest.fixture
def chain(django_user_model):
    """An active automation whose nodes, each given as (kind, config), follow one another."""
    tutor = django_user_model.objects.create_user("tutor", "tutor@example.org")

    def chain(*steps):
        flow = Flow.objects.create(name="Help", tutor=tutor, is_active=True)
        nodes = [flow.nodes.create(name=kind, kind=kind, config=config) for kind, config in steps]
        for source, target in pairwise(nodes):
            flow.edges.create(source=source, target=target)
        return flow

    return chain


def sit(quiz, learner, score):
    Attempt.objects.create(test=quiz, learner=learner, score=score, passed=score >= 70)


def test_failing_twice_on_the_site_emails_the_tutor_once(client, learner, quiz, chain, mailoutbox):
    chain(("learner_fails", {"times": 2}), ("send_email", EMAIL))
    question = quiz.questions.create(prompt="Which grip?", type="short_answer")
    question.options.create(text="Claw", is_correct=True)
    quiz.course.enrolments.create(learner=learner)
    sent = []

    for _ in range(3):
        client.post(quiz.get_absolute_url(), {f"q{question.pk}": "Fist"})
        sent.append(len(mailoutbox))

    assert sent == [0, 1, 1]
    [email] = mailoutbox
    assert (email.to, email.subject) == (["tutor@example.org"], "learner needs help")
    assert email.body == "Grips: 0%. Fee: $5"
    assert Run.objects.get().log.endswith("(send_email) done: Emailed the tutor.")


def test_an_automation_that_is_off_or_for_another_test_does_not_run(learner, quiz, chain):
    other = Test.objects.create(course=quiz.course, title="Blades")
    Flow.objects.filter(pk=chain(("learner_fails", {})).pk).update(is_active=False)
    chain(("learner_fails", {"test_id": other.pk}))
    chain(("learner_passes", {}))

    sit(quiz, learner, 10)

    assert not Run.objects.exists()


def test_a_condition_stops_the_path(learner, quiz, chain, mailoutbox):
    chain(("learner_fails", {}), ("score_below", {"percent": 30}), ("send_email", EMAIL))

    sit(quiz, learner, 50)

    assert mailoutbox == []
    assert Run.objects.get().log.endswith("stopped: The score is not below 30%.")


def test_passing_enrols_the_learner_in_the_next_course(learner, quiz, chain):
    following = Course.objects.create(title="Stocks", slug="stocks", is_published=True)
    chain(("learner_passes", {}), ("enrol_learner", {"course_id": following.pk}))

    sit(quiz, learner, 90)

    assert learner.enrolments.get().course == following


def test_a_failure_is_logged_without_the_mail_servers_words(learner, quiz, chain, monkeypatch):
    def refuse(*arguments):
        raise OSError("No mailbox ada.byron@example.org")

    monkeypatch.setattr("automations.kinds.send_mail", refuse)
    chain(("learner_fails", {}), ("send_email", EMAIL))

    sit(quiz, learner, 10)

    run = Run.objects.get()
    assert run.status == "failed"
    assert run.log.endswith("failed: OSError. The server's log has the details.")


def form_data(flow, *, nodes=(), edges=()):
    data = {"name": flow.name}
    for prefix, rows in (("nodes", nodes), ("edges", edges)):
        data |= {f"{prefix}-TOTAL_FORMS": len(rows), f"{prefix}-INITIAL_FORMS": 0}
        data |= {f"{prefix}-{n}-{k}": v for n, row in enumerate(rows) for k, v in row.items()}
    return data


def test_the_admin_refuses_a_wrong_config_and_an_edge_into_a_trigger(admin_client, chain):
    flow = chain(("learner_fails", {}), ("send_email", EMAIL))
    trigger, email = flow.nodes.all()
    flow.edges.all().delete()
    page = reverse("admin:automations_flow_change", args=[flow.pk])

    def post(**rows):
        return admin_client.post(page, form_data(flow, **rows))

    node = {"name": "Low", "kind": "score_below"}
    assert "config.percent: Field required" in post(nodes=[node | {"config": "{}"}]).text
    assert "leads into a trigger" in post(edges=[{"source": email.pk, "target": trigger.pk}]).text
    post(
        nodes=[node | {"config": '{"percent": 30}'}],
        edges=[{"source": trigger.pk, "target": email.pk}],
    )
    assert (Node.objects.count(), Edge.objects.count()) == (3, 1)


def test_the_admin_shows_a_runs_log(admin_client, learner, quiz, chain):
    chain(("learner_fails", {}))
    sit(quiz, learner, 10)

    page = admin_client.get(reverse("admin:automations_run_change", args=[Run.objects.get().pk]))

    assert "Failure 1 of test" in page.text
