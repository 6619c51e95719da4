"""Stale plans, what a delete takes with it, and learners' records."""

import pytest

from teachers_aid import ChangePlan, PlanApplier
from teachers_aid.catalog import get_catalog
from teachers_aid.errors import PlanError
from tests.hosts.college import models as college
from tests.hosts.elearning import models as elearning
from tests.hosts.primer import models as primer
from tests.hosts.quizzes import models as quizzes
from tests.test_hosts.shapes import (
    ACADEMY,
    COLLEGE,
    ELEARNING,
    HOSTS,
    PRIMER,
    QUIZZES,
    SCHOOL,
    SPELLINGS,
    STUDIO,
)
from tests.test_hosts.site import SHORT, both_databases, on, only

pytestmark = both_databases
GUARDED = set()


def guard(entity, instance, scope):
    return "It is on the exam." if (entity, instance.pk) in GUARDED else None


@pytest.fixture
def made(site):
    GUARDED.clear()
    return {ref: str(id) for ref, id in site.drafted(SHORT, questions=1).items()}


def taken(site):
    return sorted((each.entity, each.effect) for each in site.plan.operations[-1].cascade)


def apply(site):
    """By way of JSON, as a plan that waited for its review."""
    PlanApplier(site.scope).apply(ChangePlan.from_dict(site.plan.to_dict()), allow_live=True)


@only(ACADEMY)
@pytest.mark.parametrize("change", [{"attributes": {"name": "New"}}, {}], ids=["update", "delete"])
def test_a_row_that_changed_since_stops_the_apply_and_names_the_field(site, made, change):
    site.record("propose_course", name="Another")
    tool = "propose_update" if change else "propose_delete"
    site.record(tool, entity="lesson", id=made["lesson1"], **change)
    site.rows("lesson").update(html="A colleague's words")
    before = site.state()

    with pytest.raises(PlanError, match=r"Operation 2 .*changed since this was proposed: html\."):
        apply(site)

    assert site.state() == before


@only(PRIMER)
def test_a_row_that_is_gone_or_has_gained_a_child_stops_the_apply(site, made):
    site.record("propose_delete", entity="lesson", id=made["lesson1"])
    primer.Riddle.objects.create(leaf_id=made["lesson1"], wording="A colleague's")

    with pytest.raises(PlanError, match="would now also take question"):
        apply(site)
    site.rows("lesson").delete()
    with pytest.raises(PlanError, match="There is no"):
        apply(site)


@only(ACADEMY)
def test_the_app_describes_an_operation_and_the_reason_stands_beside_it(site, made):
    site.record("propose_delete", entity="module", id=made["module1"], reason="Fix a typo.")

    [operation] = site.plan.operations
    assert operation.description == "Delete module “Machines”, with 3 other rows"
    assert (operation.reason, operation.before["name"]) == ("Fix a typo.", "Machines")


@on(HOSTS)
def test_a_delete_takes_exactly_what_the_plan_shows(site, made):
    entity = "course" if "course1" in made else "test"
    site.record("propose_delete", entity=entity, id=str(site.root.pk))
    before = site.state()

    apply(site)

    lost = sum(len(set(before[table]) - set(now)) for table, now in site.state().items())
    assert lost == 1 + len(taken(site)) > 1


@on(HOSTS)
def test_a_delete_never_takes_a_learners_record(site, made):
    entity, id = "course" if "course1" in made else "test", str(site.root.pk)
    if site.host.app in ("academy", "syllabus"):
        entity, id = (
            ("question", made["question1"])
            if site.host.app == "academy"
            else ("test", made["test1"])
        )
    site.record("propose_delete", entity=entity, id=id)
    site.host.answer(site.stranger().scope.user)
    before = site.state()

    with pytest.raises(PlanError, match="records that are not ours"):
        apply(site)
    site.plan = ChangePlan()

    assert "records that are not ours" in site.run("propose_delete", entity=entity, id=id)
    assert site.state() == before


@only(PRIMER)
def test_a_delete_blanks_a_link_only_in_ones_own_rows_and_shows_it(site, made):
    theirs = site.stranger().drafted(SHORT, questions=0)["lesson1"]
    doomed = {"entity": "lesson", "id": made["lesson1"]}
    bookmark = primer.Bookmark.objects.create(reader=site.scope.user, leaf_id=made["lesson1"])
    assert "1 bookmarks" in site.run("propose_delete", **doomed)
    bookmark.delete()
    site.rows("lesson").filter(pk=theirs).update(see_also=made["lesson1"])
    assert "outside your scope" in site.run("propose_delete", **doomed)

    site.rows("lesson").filter(pk=theirs).update(book=made["course1"])
    site.record("propose_delete", **doomed)
    apply(site)

    assert ("lesson", "unlinked") in taken(site)
    assert site.rows("lesson").get().see_also is None


@only(PRIMER.but(DELETION_GUARD=f"{__name__}.guard"))
def test_the_guard_is_asked_about_each_row_when_proposed_and_when_applied(site, made):
    site.record("propose_delete", entity="course", id=made["course1"])
    GUARDED.add(("question_option", site.rows("question_option").last().pk))

    with pytest.raises(PlanError, match="It is on the exam"):
        apply(site)
    site.plan = ChangePlan()

    assert "It is on the exam" in site.run("propose_delete", entity="course", id=made["course1"])


@only(COLLEGE)
def test_a_multi_table_question_goes_whole_and_its_quiz_stays(site, made):
    site.record("propose_delete", entity="question", id=made["question1"])
    apply(site)

    assert not college.Question.objects.exists()
    assert not college.Choice.objects.exists()
    assert college.Quiz.objects.exists()


@only(SPELLINGS["a second kind of question"])
def test_deleting_a_quiz_unlinks_its_questions_of_every_kind_and_keeps_them(site, made):
    quizzes.TF_Question.objects.create(content="Is it?").quiz.add(made["test1"])

    site.record("propose_delete", entity="test", id=made["test1"])
    apply(site)

    assert quizzes.Question.objects.count() == 2


@only(QUIZZES)
def test_a_quiz_with_a_kind_of_question_that_is_no_entity_stays(site, made):
    quizzes.TF_Question.objects.create(content="Is it?").quiz.add(made["test1"])

    assert "outside your scope" in site.run("propose_delete", entity="test", id=made["test1"])


@only(ELEARNING)
@pytest.mark.parametrize(("entity", "ref"), [("lesson", "lesson1"), ("text", "lesson1-content")])
def test_neither_half_of_a_lesson_is_left_an_orphan(site, made, entity, ref):
    site.record("propose_delete", entity=entity, id=made[ref])
    apply(site)

    assert len(taken(site)) == 1
    assert elearning.Content.objects.count() == elearning.Text.objects.count() == 0


@only(ELEARNING)
def test_an_item_that_is_shown_elsewhere_too_stays(site, made):
    elearning.Content.objects.create(module_id=made["module1"], item=elearning.Text.objects.get())

    site.record("propose_delete", entity="lesson", id=made["lesson1"])
    apply(site)

    assert [title for title, _ in site.host.lessons()] == ["The lathe"]


@on({name: HOSTS[name] for name in ("college", "quizzes", "academy", "primer")})
@pytest.mark.parametrize("entity", ["question", "question_option"])
def test_the_reviewer_sees_how_many_learner_records_refer_to_a_row(site, made, entity):
    for name in ("bo", "cy"):
        site.host.answer(site.stranger(name).scope.user)
    row = site.rows(entity).last()
    column = get_catalog().get(entity).label_column
    spaced = {column: f"{getattr(row, column)} "}

    answer = site.run("propose_update", entity=entity, id=str(row.pk), attributes=spaced)

    assert "2 learner records" in answer


@only(COLLEGE)
def test_protect_and_restrict_are_heard_when_a_delete_is_proposed(site, made):
    later = college.Lecture.objects.create(
        course=site.root, name="Next", follows_id=made["lesson1"], homework_id=made["test1"]
    )

    for entity in ("lesson", "test", "course"):
        answer = site.run("propose_delete", entity=entity, id=made[f"{entity}1"])
        assert f"lesson {later.pk} protects this {entity}" in answer
    site.record("propose_update", entity="lesson", id=later.pk, attributes={"follows": None})
    site.record("propose_delete", entity="course", id=made["course1"])
    apply(site)

    assert not college.Lecture.objects.exists()


@only(ELEARNING)
def test_records_behind_a_generic_key_are_counted_and_never_orphaned(site, made):
    text = elearning.Text.objects.get()
    elearning.Progress.objects.create(student=site.scope.user, item=text)

    update = site.run("propose_update", entity="text", id=text.pk, attributes={"title": "New"})

    assert "1 learner records" in update
    assert "(1 progresss)" in site.run("propose_delete", entity="text", id=text.pk)


@only(ELEARNING)
def test_a_record_behind_a_generic_key_stops_the_delete_of_a_container(site, made):
    site.record("propose_delete", entity="course", id=site.root.pk)
    elearning.Progress.objects.create(student=site.scope.user, item=elearning.Module.objects.get())

    with pytest.raises(PlanError, match="records that are not ours"):
        apply(site)


@only(COLLEGE)
def test_a_generic_key_may_name_a_question_by_its_parent_table(site, made):
    question = college.Question.objects.first()
    elearning.Progress.objects.create(student=site.scope.user, item=question)

    assert "not ours" in site.run("propose_delete", entity="question", id=question.pk)


@only(ELEARNING.but(BOOKKEEPING=["elearning.Progress"]))
def test_the_sites_bookkeeping_stops_no_delete(site, made):
    elearning.Progress.objects.create(student=site.scope.user, item=site.root)

    site.record("propose_delete", entity="course", id=site.root.pk)


@on({"college": COLLEGE, "quizzes": QUIZZES})
@pytest.mark.parametrize("entity", ["question", "question_option"])
def test_where_records_name_only_the_test_its_questions_stay(site, made, entity):
    first, last = site.rows(entity).first(), site.rows(entity).last()
    site.record("propose_delete", entity=entity, id=first.pk)
    site.host.answer(site.scope.user)

    with pytest.raises(PlanError, match="may hold its id"):
        apply(site)
    site.plan = ChangePlan()
    assert "may hold its id" in site.run("propose_delete", entity=entity, id=last.pk)


@only(SCHOOL)
def test_where_answers_name_their_question_an_unanswered_one_may_go(site, made):
    question = site.rows("question").first()
    question.test.attempts.create(learner=site.scope.user)

    site.record("propose_delete", entity="question", id=question.pk)


@only(STUDIO)
def test_an_item_without_a_title_is_described_by_that_of_its_holder(site, made):
    title = site.host.lessons()[0][0]

    site.record("propose_delete", entity="lesson", id=made["lesson1"])

    assert site.plan.operations[0].description.startswith(f"Delete lesson “{title}”")


@only(ACADEMY)
def test_a_delete_is_stale_once_a_row_that_it_takes_was_edited(site, made):
    site.record("propose_delete", entity="module", id=made["module1"])
    proposal = site.proposals.create(site.plan)
    site.rows("lesson").update(html="A colleague's words")

    for attempt in (lambda: apply(site), lambda: site.accept(proposal)):
        with pytest.raises(PlanError, match=r"take lesson \S+, which has changed since"):
            attempt()
