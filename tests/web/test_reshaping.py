"""Moving an item, adding a question, and the course as a learner would meet it."""

import pytest

from teachers_aid import ChangeOperation
from tests.hosts.school import models as school
from tests.web.support import Api, small_course, url

create, update = ChangeOperation.create, ChangeOperation.update
OWN = {"prompt": "Who leaves last?", "answer": ["The warden", "", "The cook"], "correct": 0}


@pytest.fixture
def review(propose):
    return propose(*small_course())


def lessons():
    return {m.title: [each.title for each in m.lessons.all()] for m in school.Module.objects.all()}


def test_an_item_moves_to_a_parent_that_the_plan_makes_later(api, review):
    places = api.get("edit", review["id"], item="l1")["places"]
    assert [each["label"] for each in places] == ["Module “Leaving”", "Module “Fighting”"]

    api.decide("edit", review, "l1", place="$m2", **{"field-title": "Doors"})
    api.decide("drop", review, "m1")
    api.apply(review)

    assert lessons() == {"Fighting": ["Doors"]}


def test_what_is_inside_an_item_moves_with_it_even_while_dropped(api, review):
    api.decide("drop", review, "q1")
    api.decide("edit", review, "t", place="$m2")
    api.decide("keep", review, "q1")
    api.apply(review)

    test = school.Test.objects.get()
    assert test.module.title == "Fighting"
    assert [each.options.count() for each in test.questions.all()] == [2, 2]


def test_new_and_stored_rows_move_within_their_stored_course(api, propose, site):
    other = site.course.modules.create(title="Flood", order=2)
    other.lessons.create(title="Sandbags", order=1)
    school.Course.objects.create(title="Other", slug="other").modules.create(title="Elsewhere")
    review = propose(
        create("lesson", {"title": "New", "module": site.module.pk, "order": 2}),
        update("lesson", site.lesson.pk, {"body": "Run."}),
    )

    for key in ("op1", "op2"):
        api.decide("edit", review, key, expect=400, place=other.pk + 1)
        api.decide("edit", review, key, place=other.pk)
    api.apply(review)

    assert lessons() == {"Fire": [], "Flood": ["Sandbags", "New", "Exits"], "Elsewhere": []}


def test_a_teachers_own_question_goes_last_in_its_test(api, review):
    answer = api.decide("add", review, "t", **OWN)

    assert list(answer["items"].values()) == ["kept"]
    api.apply(review)
    question = school.Test.objects.get().questions.last()
    assert (question.prompt, question.type) == ("Who leaves last?", "multiple_choice")
    assert list(question.options.values_list("text", "is_correct")) == [
        ("The warden", True),
        ("The cook", False),
    ]


def test_only_the_very_same_question_is_taken_for_a_double_click(api, review):
    for answers in (["Ann", "Ben"], ["Ann", "Ben"], ["Cem", "Dee"]):
        api.post(
            "add", review["id"], item="t", version=1, **OWN | {"answer": answers, "correct": 0}
        )

    api.apply(review)
    keys = school.Option.objects.filter(question__prompt=OWN["prompt"], is_correct=True)
    assert sorted(keys.values_list("text", flat=True)) == ["Ann", "Cem"]


def test_a_question_can_be_added_beside_others_for_a_stored_test(api, propose, site):
    review = propose(create("question", {"prompt": "Why?", "test": site.test.pk}))
    assert url("add", review["id"]) in api.page("review", review["id"])

    api.decide("add", review, "op1", **OWN)
    api.apply(review)

    assert site.test.questions.last().prompt == "Who leaves last?"


def test_a_broken_question_is_refused_and_stays_in_the_form(api, review):
    data = {"item": "t", "version": 1, "prompt": "Who?", "answer": ["Al", "Bo"]}
    response = api.client.post(url("add", review["id"]), data)

    assert response.status_code == 400
    assert ">Bo</textarea>" in response.text
    api.decide("add", review, "l1", expect=400, **OWN)
    assert api.get("review", review["id"])["version"] == 1


def test_the_approver_is_warned_of_what_would_be_empty(api, review, propose, site):
    for key in ("q1", "q2"):
        api.decide("drop", review, key)
    api.decide("edit", review, "l1", **{"field-body": ""})
    site.course.modules.create(title="Empty before")
    emptying = propose(ChangeOperation.delete("question", site.question.pk))

    assert api.get("approve", review["id"])["empty"] == [
        "Module “Fighting” would be empty.",
        "Lesson “Exits” would be empty.",
        "Test “Quiz” would be empty.",
    ]
    assert api.get("approve", emptying["id"])["empty"] == ["Test “Fire test” would be empty."]


def test_the_preview_has_what_is_kept_and_gives_away_no_key(api, review):
    api.decide("drop", review, "l2")

    assert api.get("preview", review["id"])["pages"] == ["Fire safety", "Exits", "Quiz"]
    assert "<p>Walk to the nearest exit.</p>" in api.page("preview", review["id"], page=2)
    assert "Correct" not in api.page("preview", review["id"], page=3)


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"answer-0": 0, "answer-1": 0}, "2 of 2 right: 100%."),
        ({"answer-0": 0, "answer-1": 1}, "1 of 2 right: 50%."),
        ({"answer-0": [0, 1]}, "0 of 2 right: 0%."),
        ({}, "0 of 2 right: 0%."),
    ],
)
def test_a_test_can_be_tried(api, review, given, said):
    assert said in api.client.post(f"{url('preview', review['id'])}?page=4", given).text


def test_the_preview_shows_no_stored_row_that_the_reviewer_may_not_view(propose, site, make_user):
    review = propose(create("lesson", {"title": "New", "module": site.module.pk, "body": "Hi."}))
    head = Api(make_user("head", "teachers_aid.approve_proposal"))
    colleague = Api(make_user("ada", "teachers_aid.approve_proposal", "school.*"))

    assert head.get("preview", review["id"])["pages"] == ["Lab safety", "New"]
    assert colleague.get("preview", review["id"])["pages"][1:] == ["Exits", "New", "Fire test"]


def test_the_preview_of_what_has_since_been_applied_leads_to_its_outcome(api, propose):
    api.apply(review := propose(*small_course()))

    assert "Sign-off record" in api.page("preview", review["id"])
