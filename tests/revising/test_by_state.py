"""However a course was edited, a new edition leaves nothing out of date unannounced."""

import pytest

from teachers_aid import TeachersAid
from teachers_aid.chat import tasks
from teachers_aid.course import Lesson
from teachers_aid.errors import PlanError, ProposalError, Refusal
from teachers_aid.plan import Citation
from teachers_aid.proposals.presenter.cards import Cards
from teachers_aid.proposals.presenter.plan import PresentedPlan
from teachers_aid.proposals.review import Review
from tests.hosts.school import models as school
from tests.revising.rulebook import SECTIONS, Studio, about, edition, leads, question_on
from tests.support import markdown
from tests.test_hosts.option_shapes import LETTERED, LISTED, SCORED
from tests.test_hosts.shapes import ACADEMY, ELEARNING, PRIMER, QUIZZES, SCHOOL
from tests.test_hosts.site import both_databases, on, only

pytestmark = both_databases
either_way = pytest.mark.parametrize("reads", [True, False], ids=["read", "unread"])
GUARD = SECTIONS["Machines"]["guard"].format(5)
WRONG = tuple(question_on("guard", 5).wrong)
BY_HAND = "By when must a broken {} be reported?"


def codes(operation):
    return {flag.code for flag in operation.flags}


@only(SCHOOL)
def test_one_figure_touches_one_lesson_and_one_question_and_is_summed_up(site):
    studio = Studio(site).start()

    result = studio.revise(guard=3)
    site.review(result.plan)

    assert [(op.action, op.entity) for op in leads(result.plan)] == [
        ("update", "lesson"),
        ("update", "question"),
    ]
    assert "5 minutes → 3 minutes: 1 lesson, 1 question" in result.reply
    assert (studio.taught("guard"), studio.keys("guard")) == ([3], [3])
    assert not studio.revise(guard=3).has_proposals
    assert studio.model.tasks == []


@only(SCHOOL)
@pytest.mark.parametrize("how", ["rewrite", "edit"])
def test_a_question_that_was_changed_in_review_is_followed(site, how):
    studio = Studio(site)
    draft = studio.draft()
    key = about(draft.plan, "question", "guard").key
    if how == "edit":
        studio.decide(draft, "edit", key, question=question_on("guard", 5, BY_HAND))
    else:
        Review(site.scope, draft.pk).rewrite(key, "Harder.", studio.model)
    studio.accept(draft)

    site.review(studio.revise(guard=3).plan)

    assert studio.keys("guard") == [3]


@on({"school": SCHOOL, "quizzes": QUIZZES, "lettered": LETTERED})
@either_way
@pytest.mark.parametrize("cited", [True, False], ids=["chat", "by hand"])
def test_a_question_that_we_did_not_draft_is_followed(site, cited, reads):
    studio = Studio(site, reads).start()
    citations = [Citation("handbook.md", "Rulebook > Machines", GUARD, GUARD)] * cited
    studio.add(question_on("guard", 5, BY_HAND), citations)

    plan = studio.revise(guard=3).plan
    site.review(plan)

    assert "not_drafted" in codes(about(plan, "question", "broken"))
    assert studio.keys("guard") == [3, 3]
    assert not studio.revise(guard=3).has_proposals


@on({"school": SCHOOL, "elearning": ELEARNING})
@either_way
@pytest.mark.parametrize("body", [GUARD, "Tell us of a bad guard in 5 minutes.\n\nAsk Ann."])
def test_a_lesson_that_was_split_off_is_followed(site, body, reads):
    studio = Studio(site, reads).start()
    studio.add(Lesson("Guards", body))

    site.review(studio.revise(guard=3).plan)

    [own] = [lesson for lesson in studio.course.all_lessons() if lesson.title == "Guards"]
    assert own.body == body.replace("5", "3")


@only(SCHOOL)
def test_a_question_that_a_teacher_has_already_put_right_is_left_alone(site):
    studio = Studio(site).start()
    school.Option.objects.filter(text="5 minutes").update(text="3 minutes")

    result = studio.revise(guard=3)
    site.review(result.plan)

    assert [operation.entity for operation in leads(result.plan)] == ["lesson"]
    assert (studio.revise(guard=3).needs_action, studio.model.tasks) == ([], [])


@only(SCHOOL)
def test_with_no_model_a_teachers_question_is_listed_every_time(site):
    site.drafted(edition(), lessons="verbatim", questions=0)
    test = school.Test.objects.create(course=site.root, title="Exam")
    test.questions.create(prompt=BY_HAND.format("guard")).options.create(
        text="5 minutes", is_correct=True
    )

    for _ in range(2):
        result = TeachersAid(site.scope).revise(markdown(edition(guard=3)), course=site.root)
        [action] = result.needs_action
        assert "broken guard" in action
        assert "5 minutes → 3 minutes" in action
        assert "Nothing in the course has to change" not in result.reply
        if result.has_proposals:
            site.review(result.plan)


@only(SCHOOL)
def test_a_question_from_a_sheet_is_listed_and_never_altered(site):
    studio = Studio(site).start()
    sheet = markdown(f"Question,A,B,Answer\n{BY_HAND.format('guard')},5 minutes,Never,A\n", "q.csv")
    site.review(studio.aid.import_questions(sheet, school.Test.objects.last().pk).plan)

    result = studio.revise(guard=3)
    site.review(result.plan)

    assert sorted(studio.keys("guard")) == [3, 5]
    assert "Correct its sheet" in result.needs_action[0]


@only(SCHOOL)
def test_a_question_that_cites_nothing_is_replaced(site):
    studio = Studio(site, reads=False)
    plan = studio.aid.draft([markdown(edition())], questions=2).plan
    about(plan, "question", "guard").citations = []
    site.review(plan)

    site.review(studio.revise(guard=3).plan)

    assert studio.keys("guard") == [3]


@on({"school": SCHOOL, "academy": ACADEMY})
def test_what_was_dropped_as_stale_is_found_again(site):
    studio = Studio(site).start()
    waiting = studio.propose(guard=3)
    site.host.answer(site.scope.user)
    studio.decide(waiting, "drop", about(waiting.plan, "question", "guard").key)
    studio.accept(waiting)

    again = studio.revise(guard=3)
    site.review(again.plan)

    assert [op.action for op in leads(again.plan)] == ["create"]
    assert 3 in studio.keys("guard")
    third = studio.revise(guard=3)
    assert not third.has_proposals
    assert bool(third.needs_action) == (5 in studio.keys("guard"))


@only(SCHOOL)
@pytest.mark.parametrize("entity", ["lesson", "question"])
@pytest.mark.parametrize("change", [{"guard": 3}, {"guard": None, "spindle": None}], ids=str)
def test_not_now_comes_back_and_keep_mine_holds(site, entity, change):
    studio = Studio(site).start()
    first = studio.propose(**change, burn=25)
    studio.decide(first, "drop", about(first.plan, entity, "guard").key)
    for problem in site.proposals.assess(site.proposals.find(first.pk)).problems:
        studio.decide(first, "drop", problem.operation.key)
    studio.accept(first)

    second = studio.propose(**change, burn=25)
    back = about(second.plan, entity, "guard")
    assert "edited_since" not in codes(back)
    studio.decide(second, "keep_mine", back.key)
    studio.accept(second)

    assert (studio.taught if entity == "lesson" else studio.keys)("guard") == [5]
    settled = studio.revise(**change, burn=25)
    assert (settled.has_proposals, settled.needs_action, studio.model.tasks) == (False, [], [])
    if change["guard"]:
        assert about(studio.revise(guard=7, burn=25).plan, entity, "guard")


@on({"school": SCHOOL, "scored": SCORED, "academy": ACADEMY})
def test_no_option_row_changes_its_words(site):
    studio = Studio(site).start()
    text = site.rows("question_option").model._meta.get_field(
        "label" if site.host is ACADEMY else "text"
    )
    before = dict(site.rows("question_option").values_list("pk", text.name))

    site.review(studio.revise(guard=1000).plan)

    after = dict(site.rows("question_option").values_list("pk", text.name))
    assert all(before[pk] == after[pk] for pk in before.keys() & after.keys())
    [question] = [q for q in studio.course.all_questions() if "guard" in q.prompt]
    assert list(dict(question.options)) == [f"{n} minutes" for n in (1, 2, 900, 1000)]


@on({"lettered": LETTERED, "listed": LISTED})
def test_where_options_are_not_rows_a_changed_question_is_a_new_one(site):
    studio = Studio(site).start()
    old = next(studio.course.all_questions()).id

    site.review(studio.revise(guard=3).plan)

    assert not site.rows("question").filter(pk=old).exists()
    assert studio.keys("guard") == [3]


@on({"lettered": LETTERED, "academy": ACADEMY})
def test_a_replacement_takes_its_predecessors_place_and_gives_it_back(site):
    studio = Studio(site).start()
    site.host.answer(site.scope.user)
    before = list(studio.course.all_questions())

    revision = site.review(studio.revise(guard=3).plan)

    assert list(studio.course.all_questions()) == [question_on("guard", 3), *before[1:]]
    site.undo(revision)
    assert list(studio.course.all_questions()) == before


@on({"lettered": LETTERED, "quizzes": QUIZZES})
def test_an_answered_question_that_is_to_leave_its_test_cannot_be_edited(site):
    studio = Studio(site).start()
    site.host.answer(site.scope.user)
    proposal = studio.propose(guard=None)

    plan = PresentedPlan(site.proposals, proposal)
    [card] = Cards(plan, plan.items)

    assert (card.item.effect, card.can_edit, card.can_rewrite) == ("take_out", False, False)
    with pytest.raises(Refusal, match="nothing to edit"):
        studio.decide(proposal, "edit", card.item.key, question=question_on("guard", 3))


@only(SCHOOL)
def test_an_edited_question_with_answers_is_replaced_with_a_flag(site):
    studio = Studio(site).start()
    school.Question.objects.filter(prompt__contains="guard").update(prompt=BY_HAND.format("guard"))
    site.host.answer(site.scope.user)

    lead = about(studio.revise(guard=3).plan, "question", "guard")

    assert (lead.action, "edited_since" in codes(lead)) == ("create", True)


@on({"school": SCHOOL, "primer": PRIMER, "elearning": ELEARNING, "listed": LISTED})
def test_two_revisions_are_undone_in_turn(site):
    studio = Studio(site).start()
    before = site.state()
    first = site.review(studio.revise(guard=3, burn=25).plan)
    second = site.review(studio.revise(guard=7, burn=None, bandage=None).plan)

    with pytest.raises(ProposalError, match="Undo that revision first"):
        site.proposals.undo(first.pk)
    site.undo(second)
    site.undo(first)

    assert site.state() == before
    assert not studio.revise().has_proposals


@only(SCHOOL)
@pytest.mark.parametrize("markup", ["markdown", "html"])
def test_a_link_that_was_added_to_existing_words_reaches_a_rewritten_lesson(site, markup, settings):
    settings.TEACHERS_AID = SCHOOL.keys("lesson", markup={"body": markup}).settings
    studio = Studio(site).start()
    linked = edition().replace("damaged guard", "damaged [guard](https://example.org/g?a=1&b=2)")

    site.review(studio.revise(linked).plan)

    assert "[guard](https://example.org/g?a=1&b=2)" in next(studio.course.all_lessons()).body
    assert studio.model.tasks == []
    site.review(studio.revise().plan)
    assert "example.org" not in next(studio.course.all_lessons()).body


@only(SCHOOL)
def test_the_writer_starts_from_the_lesson_as_a_person_left_it(site):
    studio = Studio(site).start()
    lesson = next(studio.course.all_lessons())
    studio.edit_by_hand(lesson, f"{lesson.body}\n\nAsk Ann if in doubt.")

    site.review(studio.revise(guard=3).plan)

    [task] = [each for each in studio.model.tasks if getattr(each, "lesson", "") is True]
    assert f"Was: {GUARD}" in task.note
    body = next(studio.course.all_lessons()).body
    assert body == f"{lesson.body}\n\nAsk Ann if in doubt.".replace("5 min", "3 min")


@only(SCHOOL)
def test_an_edited_verbatim_lesson_keeps_its_edit_with_no_model(site):
    studio = Studio(site).start(lessons="verbatim")
    lesson = next(studio.course.all_lessons())
    studio.edit_by_hand(lesson, f"Welcome!\n\n{lesson.body}")

    site.review(studio.revise(guard=3).plan)

    assert next(studio.course.all_lessons()).body == f"Welcome!\n\n{lesson.body}".replace("5", "3")
    assert not any(getattr(task, "lesson", False) for task in studio.model.tasks)


@only(SCHOOL)
def test_an_update_waits_while_another_is_approved_and_not_applied(site):
    studio = Studio(site).start()
    first, second = studio.propose(guard=3), studio.propose(burn=25)
    site.proposals.approve(first.pk, first.digest)

    with pytest.raises(PlanError, match=f"Proposal {first.pk} updates the same course"):
        site.proposals.approve(second.pk, second.digest)

    site.proposals.reject(first.pk)
    assert site.proposals.approve(second.pk, second.digest).status == "approved"


@only(SCHOOL)
def test_what_a_writer_leaves_as_it_is_stays_listed_until_a_reading_confirms_it(site, monkeypatch):
    studio = Studio(site, reads=False).start()
    old = tasks.NewQuestion(question_on("guard", 5).prompt, ("5 minutes",), WRONG, GUARD)
    with monkeypatch.context() as patch:
        patch.setattr(studio.model, "_questions", lambda task: [old])
        result = studio.revise(guard=3)
        patch.setattr(studio.model, "_lesson", lambda task: task.earlier)
        idle = studio.revise(guard=3)
    site.review(result.plan)

    assert ["no second reading has confirmed" in each for each in result.needs_action] == [True]
    assert len(idle.needs_action) == 2
    site.review(studio.revise(guard=3).plan)
    assert studio.keys("guard") == [3]


@only(SCHOOL)
def test_the_second_of_two_waiting_updates_cannot_be_approved(site):
    studio = Studio(site).start()
    first, second = studio.propose(guard=3), studio.propose(burn=25)
    studio.accept(first)

    with pytest.raises(PlanError, match="has been updated since"):
        site.proposals.approve(second.pk, second.digest)


@only(SCHOOL)
@pytest.mark.parametrize("reads", [False, True])
def test_a_reviewers_question_does_not_give_way_to_one_on_another_rule(site, reads):
    studio = Studio(site, reads)
    draft, mine = studio.draft(), question_on("burn", 20, "Quick: {}, how long?")
    studio.decide(draft, "edit", about(draft.plan, "question", "burn").key, question=mine)
    studio.accept(draft)

    result = studio.revise(bandage=34)
    site.review(result.plan)

    assert (studio.keys("burn"), studio.keys("bandage")) == ([20], [34])
    assert ("may be out of date" in result.reply) != reads
    site.review(studio.revise(bandage=34, burn=25).plan)
    assert studio.keys("burn") == [25]
