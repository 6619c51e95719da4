import pytest

from teachers_aid import ChangeOperation
from teachers_aid.catalog import get_catalog
from teachers_aid.errors import LiveContentError, PlanError, ProposalError
from teachers_aid.models import StoredCitation
from teachers_aid.proposals.undo import inverse_of
from tests.hosts.academy import models as academy
from tests.hosts.elearning import models as elearning
from tests.support import markdown, plan_of
from tests.test_hosts.shapes import (
    ACADEMY,
    ELEARNING,
    HOSTS,
    PRIMER,
    QUIZZES,
    SCHOOL,
    SYLLABUS,
    rows,
)
from tests.test_hosts.site import SHORT, both_databases, on, only

pytestmark = both_databases
create, update, delete = ChangeOperation.create, ChangeOperation.update, ChangeOperation.delete


def assert_undone(site, *operations):
    before = site.state()
    proposal = site.review(plan_of(*operations))
    assert site.state() != before
    site.undo(proposal)
    assert site.state() == before


@only(SCHOOL)
def test_a_swap_of_unique_positions_is_undone_step_by_step(site):
    made = site.drafted(questions=0)
    first, second = made["lesson1"], made["lesson2"]

    assert_undone(
        site,
        update("lesson", first, {"order": 9}),
        update("lesson", second, {"order": 1}),
        update("lesson", first, {"order": 2}),
    )


@only(SCHOOL)
def test_rows_leave_a_new_container_before_it_is_deleted(site):
    made = site.drafted(questions=0)

    assert_undone(
        site,
        create("test", {"title": "T", "course": made["course1"]}, "t"),
        create("module", {"title": "M", "course": made["course1"]}, "m"),
        update("test", "$t", {"module": "$m"}),
        update("lesson", made["lesson1"], {"module": "$m"}),
    )


@only(QUIZZES)
def test_the_inverse_keeps_a_questions_rows_together(site):
    proposal = site.review(site.aid.draft([markdown(SHORT)], questions=1).plan)

    operations = inverse_of(site.proposals.find(proposal.id), site.scope).operations

    assert [op.entity for op in operations if not op.part_of] == ["question", "test"]


@on({"school": SCHOOL, "quizzes": QUIZZES, "academy": ACADEMY})
@pytest.mark.parametrize("is_proposed", [False, True])
def test_options_go_with_their_question_unless_one_has_been_edited(site, is_proposed):
    proposal = site.review(site.aid.draft([markdown(SHORT)], questions=1).plan)
    inverse = site.proposals.undo(proposal.id) if is_proposed else None
    site.rows("question_option").update(**{get_catalog().get("question_option").label_column: "A"})

    with pytest.raises((ProposalError, PlanError), match=r"would take .*, which has changed since"):
        site.accept(inverse or site.proposals.undo(proposal.id))


@only(ACADEMY)
def test_a_link_comes_back_with_its_own_values(site):
    made = site.drafted(SHORT)
    rows(academy.ExamQuestion).update(points=5)

    assert_undone(
        site,
        ChangeOperation.detach("test", str(made["test1"]), "questions", str(made["question1"])),
    )


@only(ACADEMY)
def test_the_sites_own_html_comes_back_exactly(site):
    made = site.drafted(SHORT, questions=0)
    site.rows("lesson").update(html='<iframe src="https://example.org/film"></iframe>')

    assert_undone(site, update("lesson", str(made["lesson1"]), {"html": "New"}))


@only(ELEARNING)
def test_undoing_a_new_link_keeps_the_item_that_was_there(site):
    made = site.drafted(SHORT)
    loose = elearning.Text.objects.create(owner=site.scope.user, title="Loose", content="Text")

    assert_undone(site, create("lesson", {"module": made["module1"], "item": f"text:{loose.pk}"}))


@only(PRIMER)
@pytest.mark.parametrize(
    ("since", "cause"),
    [
        (lambda site: site.rows("lesson").update(prose="Mine"), "changed since.*prose"),
        (lambda site: site.host.publish(), "changed since.*published_at"),
        (lambda site: site.host.answer(site.scope.user), "learners have used it"),
        (lambda site: site.root.leaf_set.create(caption="Mine"), "would now also take lesson"),
    ],
    ids=["edited", "published", "answered", "added to"],
)
def test_a_draft_that_people_have_used_cannot_be_undone(site, since, cause):
    proposal = site.review(site.aid.draft([markdown(SHORT)]).plan)
    since(site)

    with pytest.raises(ProposalError, match=f"cannot be undone.*{cause}"):
        site.proposals.undo(proposal.id)


@only(QUIZZES)
def test_rows_that_were_left_outside_every_quiz_are_still_taken_back(site):
    made = site.drafted(SHORT, questions=1)

    assert_undone(
        site,
        create("question", {"content": "Why?"}, "q"),
        create("question_option", {"question": "$q", "content": "So"}),
        update("question_option", site.rows("question_option").first().pk, {"content": "New"}),
        ChangeOperation.detach("question", made["question1"], "quiz", made["test1"]),
    )


@only(SYLLABUS)
def test_what_a_detached_module_holds_is_still_taken_back(site):
    made = site.drafted(SHORT, questions=1)

    assert_undone(
        site,
        create("question_option", {"question": made["question1"], "text": "So"}),
        ChangeOperation.detach("course", made["course1"], "modules", made["module1"]),
    )


@only(QUIZZES)
def test_a_row_that_now_belongs_to_another_is_out_of_reach(site):
    proposal = site.review(plan_of(create("test", {"title": "Mine"})))
    site.rows("test").update(author=site.stranger().scope.user)

    with pytest.raises(ProposalError, match="There is no"):
        site.proposals.undo(proposal.id)


@only(QUIZZES)
@pytest.mark.parametrize("kind", ["update", "create", "attach"])
def test_a_change_to_a_quiz_that_has_been_sat_since_cannot_be_undone(site, kind):
    made, other = site.drafted(SHORT), site.drafted(SHORT)
    changes = {
        "update": [update("question", made["question1"], {"content": "Why?"})],
        "create": [create("question_option", {"question": made["question1"], "content": "So"})],
        "attach": [ChangeOperation.attach("question", other["question1"], "quiz", made["test1"])],
    }
    proposal = site.review(plan_of(*changes[kind]))
    site.host.answer(site.scope.user)

    with pytest.raises(ProposalError, match=r"learners have (used it since|1 records)"):
        site.proposals.undo(proposal.id)


@only(PRIMER)
def test_an_undo_passes_the_same_review_and_checks(site):
    made = site.drafted(SHORT)
    proposal = site.review(plan_of(update("lesson", made["lesson1"], {"prose": "New"})))
    site.host.publish()
    inverse = site.proposals.undo(proposal.id)

    with pytest.raises(ProposalError, match="is pending"):
        site.proposals.apply(inverse.id)
    with pytest.raises(LiveContentError):
        site.accept(inverse, allow_live=False)
    site.rows("lesson").update(caption="Mine")
    with pytest.raises(PlanError, match="caption"):
        site.proposals.apply(inverse.id, allow_live=True)


@on({"school": SCHOOL, **HOSTS})
@pytest.mark.parametrize("entity", ["course", "module", "lesson", "test", "question"])
def test_a_delete_is_undone_with_all_that_it_took(site, entity):
    made = site.drafted(SHORT)
    if f"{entity}1" not in made:
        pytest.skip("the host has no such entity")

    assert_undone(site, delete(entity, made[f"{entity}1"]))


@only(SCHOOL)
def test_a_course_comes_back_unpublished_and_its_lesson_with_its_citations(site):
    site.drafted(SHORT)
    site.host.publish()
    cited = StoredCitation.objects.for_row(site.rows("lesson").get()).values_list("passage")
    before = list(cited.all())

    inverse = site.undo(site.review(plan_of(delete("course", site.root.pk))))

    assert not site.root.is_published
    assert list(cited.all()) == before != []
    assert inverse.needs_action == [
        "The course “Workshop handbook” comes back unpublished. Publish it again."
    ]


@only(SCHOOL)
def test_the_part_that_cannot_be_undone_is_named_and_the_rest_is_undone(site):
    made = site.drafted(SHORT)
    alone = site.review(plan_of(delete("question", made["question1"])))
    mixed = site.review(
        plan_of(
            delete("question", made["question2"]),
            update("course", made["course1"], {"title": "New"}),
        )
    )
    site.rows("test").delete()

    with pytest.raises(ProposalError, match=r"cannot be undone. Delete question.*no test"):
        site.proposals.undo(alone.id)
    inverse = site.undo(mixed)

    assert "A delete cannot be undone. Delete question" in inverse.needs_action[0]
    assert site.root.title == "Workshop handbook"


@only(ELEARNING)
def test_a_generic_key_that_was_pointed_at_two_new_items_is_undone(site):
    lesson = site.drafted(SHORT, questions=0)["lesson1"]

    assert_undone(
        site,
        create("text", {"title": "First", "content": "One."}, "a"),
        create("text", {"title": "Second", "content": "Two."}, "b"),
        update("lesson", lesson, {"item": "$a"}),
        update("lesson", lesson, {"item": "$b"}),
    )
