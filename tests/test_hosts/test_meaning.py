"""No tool and no reviewer changes what a learner's answer means, on any shape of site."""

from dataclasses import replace

import pytest

from teachers_aid import ChangeOperation
from teachers_aid.catalog import ScopedRows, get_catalog
from teachers_aid.course import CourseReader, QuestionLayout
from teachers_aid.errors import Refusal
from teachers_aid.proposals.review import Review
from tests.support import plan_of
from tests.test_hosts.option_shapes import (
    LETTERED,
    LISTED,
    NEGATED,
    OBJECTS,
    OPTION_HOSTS,
    SCORED,
    WORDED,
)
from tests.test_hosts.shapes import ACADEMY, QUIZZES, SCHOOL
from tests.test_hosts.site import SHORT, both_databases, on, only

pytestmark = both_databases
IN_ROWS = {host.app: host for host in (ACADEMY, QUIZZES, SCORED, WORDED, NEGATED)}
IN_THE_QUESTION = {name: host for name, host in OPTION_HOSTS.items() if name not in IN_ROWS}


@pytest.fixture
def question(site):
    site.drafted(SHORT, questions=1)
    with site.scope.tenant_context():
        reader = CourseReader(ScopedRows(get_catalog(), site.scope))
        return reader.questions([site.rows("question").get().pk])[0]


def layout():
    return QuestionLayout.of(get_catalog())


def reworded(question):
    (_, is_right), *others = question.options
    return replace(question, options=(("Never", is_right), *others))


def rekeyed(question):
    texts, keys = zip(*question.options, strict=True)
    return replace(question, options=tuple(zip(texts, (*keys[1:], keys[0]), strict=True)))


def update(site, entity, id, values):
    return site.run("propose_update", entity=entity, id=id, attributes=values, only=[*values])


@on(IN_ROWS)
def test_an_option_row_gets_no_other_words_and_no_other_question(site, question):
    option, text = site.rows("question_option").first(), layout().option.roles["text"]
    prompt = {layout().question.roles["prompt"]: "Which?"}
    holder = {f"{layout().holder.name}_id": site.rows(layout().holder.name).get().pk}
    answers = {"correct_answers": ["Oak"], "wrong_answers": ["Ash"]}
    site.record("propose_question", ref="q", prompt="Which tree?", **answers, **holder)

    for values in ({text: "Never"}, {layout().option_link: "$q"}):
        assert "may have this question open" in update(site, "question_option", option.pk, values)
    assert update(site, "question", question.id, prompt).startswith("Recorded")


@on(IN_THE_QUESTION)
def test_a_place_among_the_options_gets_no_other_words(site, question):
    refused, taken = (
        update(site, "question", question.id, layout().values(change(question)))
        for change in (reworded, rekeyed)
    )

    assert "may have this question open" in refused
    assert taken.startswith("Recorded")


@on(IN_ROWS)
def test_an_answered_question_keeps_its_words_its_options_and_its_key(site, question):
    site.host.answer(site.scope.user)
    option, key = layout().option, layout().option.roles["is_correct"]
    right, other = layout().option_rows(replace(question, options=(("Never", True), ("", False))))
    wrong = site.rows("question_option").filter(**{key: other[key]}).last().pk
    answers = [
        update(site, "question", question.id, {layout().question.roles["prompt"]: "Which?"}),
        update(site, option.name, wrong, {key: right[key]}),
        site.run(
            "propose_create",
            entity=option.name,
            attributes=right | {layout().option_link: question.id},
        ),
    ]

    assert all("learners have answered" in answer for answer in answers), answers
    assert site.run("propose_delete", entity=option.name, id=wrong).startswith("Refused")
    assert not site.plan.operations


@on({"lettered": LETTERED, "listed": LISTED})
def test_an_answered_question_keeps_the_key_in_its_row(site, question):
    site.host.answer(site.scope.user)

    answer = update(site, "question", question.id, layout().values(rekeyed(question)))

    assert "learners have answered" in answer


@only(SCHOOL)
def test_a_reviewer_may_explain_an_answered_question_and_not_reword_it(site, question):
    site.host.answer(site.scope.user)
    site.record(
        "propose_update", entity="question", id=question.id, attributes={"explanation": "A"}
    )
    proposal = site.proposals.create(site.plan)
    review, key = Review(site.scope, proposal.id), site.plan.operations[0].key

    for edit in (
        {"values": {"prompt": "Which?"}},
        {"question": replace(question, prompt="Which?")},
    ):
        with pytest.raises(Refusal, match="learners have answered"):
            review.edit(key, proposal.version, **edit)
    site.accept(review.edit(key, proposal.version, {"explanation": "B"}).proposal)

    assert site.rows("question").get().explanation == "B"


@on(IN_THE_QUESTION)
def test_a_reviewers_other_words_make_another_question_where_options_are_not_rows(site, question):
    update(site, "question", question.id, layout().values(rekeyed(question)))
    proposal, before = site.proposals.create(site.plan), site.state()
    review, key = Review(site.scope, proposal.id), site.plan.operations[0].key

    edited = review.edit(key, proposal.version, question=reworded(question)).proposal
    site.accept(edited)

    assert site.rows("question").get().pk != question.id
    assert site.host.questions() == [(question.prompt, list(reworded(question).options))]
    site.undo(edited)
    assert site.state() == before


@only(OBJECTS)
def test_what_reads_the_same_keeps_its_stored_form(site, question):
    choices = [each | {"id": n} for n, each in enumerate(site.rows("question").get().choices)]
    site.rows("question").update(choices=choices)
    proposal = site.proposals.create(plan_of(ChangeOperation.update("question", question.id, {})))
    review, key = Review(site.scope, proposal.id), proposal.plan.operations[0].key

    site.accept(review.edit(key, proposal.version, question=question).proposal)

    assert site.rows("question").get().choices == choices


def keep_everything(entity, instance, scope):
    return "It is in the archive."


@only(LETTERED.but(DELETION_GUARD=f"{__name__}.keep_everything"))
def test_a_replaced_question_that_cannot_be_deleted_still_leaves_its_test(site, question):
    answers = {"correct_answers": ["Oak"], "wrong_answers": ["Ash"], "replaces": question.id}
    site.record("propose_question", test_id=site.root.pk, prompt="Which tree?", **answers)

    assert not site.review().needs_action
    assert [prompt for prompt, _ in site.host.questions()] == ["Which tree?"]
