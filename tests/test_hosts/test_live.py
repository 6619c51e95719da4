"""What learners can see changes only with allow_live, and nothing is ever published."""

import pytest
from django.db.models.signals import post_save, pre_save

from teachers_aid import ChangeOperation, ChangePlan, PlanApplier
from teachers_aid.errors import Conflict, LiveContentError, PlanError
from tests.hosts.academy import models as academy
from tests.hosts.quizzes import models as quizzes
from tests.support import markdown, plan_of
from tests.test_hosts.shapes import ACADEMY, QUIZZES, SCHOOL, rows
from tests.test_hosts.site import SHORT, both_databases, only, receiving

pytestmark = both_databases
create, update, delete = ChangeOperation.create, ChangeOperation.update, ChangeOperation.delete
attach, detach = ChangeOperation.attach, ChangeOperation.detach


def marks(site, *operations):
    return [op.live for op in site.proposals.create(plan_of(*operations)).plan.operations]


def two_courses(site):
    """The refs of a published one and of a draft."""
    live = site.drafted(SHORT, questions=1)
    site.host.publish()
    return [
        {ref: str(id) for ref, id in refs.items()}
        for refs in (live, site.drafted(SHORT, questions=1))
    ]


@only(ACADEMY)
def test_each_way_of_touching_live_content_is_marked_and_needs_confirming(site):
    live, draft = two_courses(site)
    page = {"name": "New", "html": "Text"}
    touching = [
        create("lesson", page | {"chapter_id": live["module1"]}),
        update("lesson", live["lesson1"], page),
        update("lesson", draft["lesson1"], {"chapter_id": live["module1"]}),
        update("lesson", live["lesson1"], {"chapter_id": draft["module1"]}),
        delete("lesson", live["lesson1"]),
        create("question_option", {"question": live["question1"], "label": "A", "is_right": False}),
        attach("test", live["test1"], "questions", draft["question1"]),
        detach("test", live["test1"], "questions", live["question1"]),
    ]
    before = site.state()

    for operation in touching:
        assert marks(site, operation) == [True]
        with pytest.raises(LiveContentError, match="operation 1"):
            PlanApplier(site.scope).apply(plan_of(operation))

    assert site.state() == before
    PlanApplier(site.scope).apply(plan_of(touching[0]), allow_live=True)
    assert "New" in dict(site.host.lessons())


@only(ACADEMY)
def test_drafts_are_not_marked_even_inside_a_live_course(site):
    live, draft = two_courses(site)
    rows(academy.Exam).filter(pk=live["test1"]).update(visibility="staff")

    assert not any(
        marks(
            site,
            update("lesson", draft["lesson1"], {"name": "New"}),
            update("question", live["question1"], {"stem": "Why?"}),
            attach("test", live["test1"], "questions", draft["question1"]),
        )
    )


@only(ACADEMY)
def test_a_row_that_becomes_live_later_in_the_plan_is_marked(site):
    live, draft = two_courses(site)

    assert marks(
        site,
        create("lesson", {"name": "New", "html": "Text", "chapter_id": draft["module1"]}),
        update("module", draft["module1"], {"course_id": live["course1"]}),
    ) == [True, True]


@only(ACADEMY)
def test_only_the_draft_value_counts_as_hidden(site):
    made = site.drafted(SHORT, questions=0)
    rows(academy.Course).update(status="R")

    assert marks(site, update("lesson", str(made["lesson1"]), {"name": "New"})) == [True]


@only(SCHOOL)
def test_a_link_into_a_published_curriculum_is_marked(site):
    course = site.drafted(SHORT, questions=0)["course1"]
    model = site.rows("curriculum").model
    shown, hidden = (model.objects.create(title="C", is_published=each) for each in (True, False))

    links = (attach("curriculum", each.pk, "courses", course) for each in (shown, hidden))

    assert marks(site, *links) == [True, False]


@only(QUIZZES)
def test_publishing_after_the_approval_sends_it_back_for_review(site):
    made = site.drafted(SHORT, questions=1)
    proposal = site.proposals.create(
        plan_of(update("question", made["question1"], {"content": "?"}))
    )
    site.proposals.approve(proposal.id, proposal.digest)
    site.host.publish()

    with pytest.raises(Conflict, match="Review it again"):
        site.proposals.apply(proposal.id, allow_live=True)


@only(QUIZZES)
def test_a_mark_in_json_is_not_believed(site):
    made = site.drafted(SHORT, questions=1)
    site.host.publish()
    operation = {"action": "delete", "entity": "question", "id": made["question1"], "live": False}

    with pytest.raises(LiveContentError):
        PlanApplier(site.scope).apply(ChangePlan.from_dict({"operations": [operation]}))


@only(ACADEMY)
def test_draft_values_are_forced_on_create_and_stripped_on_update(site):
    live, draft = two_courses(site)
    plan = plan_of(
        create("course", {"name": "New", "status": "P"}, "c"),
        update("course", "$c", {"status": "P"}),
        update("course", draft["course1"], {"status": "P"}),
        update("course", live["course1"], {"status": "D"}),
    )

    new = PlanApplier(site.scope).apply(plan, allow_live=True)["c"]

    status = {str(course.pk): course.status for course in site.rows("course")}
    assert status == {str(new): "D", draft["course1"]: "D", live["course1"]: "P"}


@only(QUIZZES)
def test_drafting_into_a_live_course_says_so(site):
    quiz = site.drafted(SHORT, questions=0)["test1"]
    site.host.publish()

    assert "is live, so learners can see" in site.aid.draft([markdown(SHORT)], into=quiz).reply


def _publish_itself(instance, **kwargs):
    instance.draft = False


def _publish_every_quiz(**kwargs):
    quizzes.Quiz.objects.update(draft=False)


@only(QUIZZES)
@pytest.mark.parametrize(
    ("signal", "sender", "receiver"),
    [
        (pre_save, quizzes.Quiz, _publish_itself),
        (post_save, quizzes.Quiz, _publish_every_quiz),
        (post_save, quizzes.Answer, _publish_every_quiz),
    ],
)
def test_an_apply_during_which_the_site_publishes_is_rolled_back(site, signal, sender, receiver):
    made = site.drafted(SHORT, questions=1)
    before, option = site.state(), site.rows("question_option").first().pk
    edits = plan_of(
        update("test", made["test1"], {"title": "New"}),
        update("question_option", option, {"content": "New"}),
    )

    for plan in (edits, site.aid.draft([markdown(SHORT)]).plan):
        with (
            receiving(signal, sender, receiver),
            pytest.raises(PlanError, match="published a test"),
        ):
            PlanApplier(site.scope).apply(plan, allow_live=True)

    assert site.state() == before
