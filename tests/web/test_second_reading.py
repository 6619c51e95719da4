"""Review by exception: what a stored proposal makes of verdicts and of left-out items."""

import pytest

from teachers_aid import ChangeOperation, ChangePlan, Proposals
from teachers_aid.plan import Citation, LeftOut, SecondReading
from teachers_aid.proposals.review import Review
from teachers_aid.testing import call, say
from tests import second_reader
from tests.hosts.school import models as school
from tests.support import plan_of
from tests.web.support import items, read_twice, script, url

create, update = ChangeOperation.create, ChangeOperation.update
AGREED = SecondReading("agreed")


@pytest.fixture
def store(scope):
    return lambda plan: {"id": Proposals(scope).create(plan).pk}


@pytest.fixture
def review(store):
    return store(read_twice())


def item(api, review, key):
    return next(each for each in api.get("review", review["id"])["items"] if each["key"] == key)


def opening(api, review):
    return [c.item.key for c in api.client.get(url("review", review["id"])).context["cards"]]


def test_a_left_out_item_is_dropped_with_its_reason_and_by_no_reviewer(api, review, scope):
    question = item(api, review, "q2")
    assert (question["decision"], question["is_left_out"]) == ("dropped", True)
    assert question["second_reading"]["reason"] == "The key is wrong."
    assert 'dropped_in_review">0<' in api.page("review", review["id"])
    plan = Proposals(scope).find(review["id"]).plan
    assert [each.operations[0].verdict for each in plan.left_out] == ["disputed"]

    api.apply(review)

    assert [each.prompt for each in school.Question.objects.all()] == ["How do you leave?"]
    record = api.page("record", review["id"])
    assert "The key is wrong." in record
    assert "Dropped in review" not in record


def test_a_left_out_item_can_be_kept_and_brings_what_it_needs(api, store):
    plan = read_twice()
    plan.leave_out({"t", "q1"})
    review = store(plan)

    assert api.decide("keep", review, "q2")["items"] == {"t": "open", "q2": "kept"}

    assert "Included against the second reading: 2." in api.page("approve", review["id"])
    api.apply(review)
    assert school.Test.objects.get().questions.get().options.count() == 2


def test_a_container_that_comes_back_leaves_a_left_out_item_out(api, review):
    for action in ("drop", "keep"):
        api.decide(action, review, "t")
    assert item(api, review, "q2")["is_left_out"]


def test_a_plan_of_corrections_alone_is_stored_and_believes_nothing_of_them(api, store, site):
    school.Course.objects.update(is_published=True)
    correction = update("lesson", site.lesson.pk, {"body": "Run."}, description="Harmless")
    review = store(ChangePlan(left_out=[LeftOut([correction])]))

    [shown] = api.get("review", review["id"])["items"]
    assert (shown["marks"], shown["operations"][0]["before"]["body"]) == (["live"], "Walk.")
    assert "Harmless" not in str(shown)
    assert "Preview as a learner" not in api.page("review", review["id"])
    api.apply(review, expect=400)
    api.decide("keep", review, "op1")
    api.apply(review, allow_live=1)
    assert school.Lesson.objects.get().body == "Run."


def test_the_page_opens_on_what_needs_a_person_with_both_readings(api, review):
    assert opening(api, review) == ["l2", "q2", "l1", "q1"]
    page = " ".join(api.page("review", review["id"]).split())
    for label, words in [
        ("The lesson says", "rings twice"),
        ("The source says", "rings three times"),
        ("Its key", "Twice"),
        ("The second reading’s answer", "Once"),
    ]:
        assert f'<dt>{label}</dt> <dd dir="auto">{words}</dd>' in page
    assert "Source: <strong><bdi>fire.md" in page
    assert len(api.get("review", review["id"])["items"]) == 8


def test_the_sample_is_random_for_each_person_and_stays_put(api, approver, store, site):
    values = {"module": site.module.pk, "body": "Walk."}
    lessons = (create("lesson", values | {"title": n}, second_reading=AGREED) for n in range(100))
    review = store(plan_of(*lessons))
    sample = opening(api, review)

    api.decide("keep", review, sample[0])
    api.decide("drop", review, sample[1])

    assert len(sample) == 10
    assert opening(api, review) == sample == api.get("review", review["id"])["sample"]
    assert opening(approver, review) != sample


def test_the_approval_and_the_record_count_what_stands_behind_the_items(api, approver, review):
    api.decide("keep", review, "l1")
    approver.decide("keep", review, "l2")
    said = "Of 7 items: 2 agreed by a second reading, 2 read by a person, 4 neither."
    said += " 4 of the last are only titles of courses, modules and tests."

    pages = [api.page("approve", review["id"])]
    api.apply(review)
    pages.append(api.page("record", review["id"]))

    for page in pages:
        assert f"{said} Both agreed and read: 1. Included against the second reading: 1." in page
        assert "verified" not in page.lower()


@pytest.mark.parametrize(
    ("key", "typed", "verdict", "is_cited"),
    [
        ("q1", {"prompt": "Which way out?"}, "unchecked", False),
        ("q1", {"answer": ["Walk", "Run"], "correct": 1}, "unchecked", False),
        ("q2", {"answer": ["Twice", "Once"], "correct": 1}, "unchecked", False),
        ("l2", {"field-body": "It rings three times."}, "unchecked", False),
        ("l1", {"field-title": "Doors"}, "unchecked", True),
        ("l2", {"field-title": "Bells"}, "disputed", True),
        ("l1", {"place": "$m2"}, "agreed", True),
        ("l1", {"field-title": "Exits"}, "agreed", True),
    ],
)
def test_an_edit_voids_what_was_found_for_the_old_words(api, review, key, typed, verdict, is_cited):
    api.decide("edit", review, key, **typed)
    edited = item(api, review, key)
    assert (edited["verdict"], bool(edited["sources"])) == (verdict, is_cited)
    assert edited["decision"] == "kept"


def test_a_rewrite_voids_them_too_and_is_read_by_nobody(api, review):
    api.decide("keep", review, "l1")
    script(call("propose_lesson", body="Run to the nearest exit."))

    api.finish(api.decide("rewrite", review, "l1", note="Livelier"))

    lesson = item(api, review, "l1")
    assert (lesson["verdict"], lesson["sources"], lesson["read_by"]) == ("unchecked", [], [])


def test_operations_given_in_an_items_place_bring_no_verdict(review, scope):
    python = Review(scope, review["id"])
    old = next(op for op in python.proposals.find(review["id"]).plan.operations if op.key == "l1")
    old.attributes["body"] = "Run."
    old.citations.append(own := Citation("fire.md", "Leaving", "Run."))

    plan = python.replace("l1", 1, [old]).proposal.plan

    assert (plan.operations[2].verdict, plan.operations[2].citations) == ("unchecked", [own])


def test_a_verdict_that_came_in_json_counts_for_nothing(api, store):
    review = store(ChangePlan.from_dict(read_twice().to_dict()))
    assert api.get("review", review["id"])["assurance"]["agreed"] == 0
    assert item(api, review, "q2")["decision"] == "dropped"


def test_an_agreed_item_does_not_vouch_for_what_is_tucked_into_it(api, store, site):
    review = store(
        plan_of(
            update("lesson", site.lesson.pk, {"body": "Run."}, key="l", second_reading=AGREED),
            update("question_option", site.wrong.pk, {"is_correct": True}, part_of="l"),
        )
    )
    assert api.get("review", review["id"])["assurance"]["neither"] == 1


def test_a_review_counts_verdicts_as_they_stand_and_not_as_they_were_drafted(
    api, model, monkeypatch
):
    monkeypatch.setattr(model, "reads", True)
    model.respond = second_reader.model(report_differences=lambda messages: say("No."))
    review = api.draft()
    page = api.page("review", review["id"])

    assert "4 items are unchecked. The second reading failed." in page
    assert review["notices"] == []
    api.decide("drop", review, items(review, "lesson")[0]["key"])
    assert "3 items are unchecked." in api.page("review", review["id"])
    api.apply(review)
    assert "are unchecked" not in api.page("review", review["id"])


def test_an_applied_proposal_offers_no_left_out_item_to_keep(api, review):
    assert "unless you keep it" in api.page("review", review["id"])
    api.apply(review)
    assert "unless you keep it" not in api.page("review", review["id"])
