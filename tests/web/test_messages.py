"""A page says what is wrong in a teacher's words and language. A model still gets ids."""

import pytest
from django.utils import translation

from teachers_aid import ChangeOperation, Proposals
from teachers_aid.errors import PlanError, explain
from tests.hosts.school import models as school
from tests.support import plan_of
from tests.web.support import Api, small_course

create, update, delete = ChangeOperation.create, ChangeOperation.update, ChangeOperation.delete


@pytest.mark.parametrize(
    ("key", "typed", "said"),
    [
        ("t", {"field-pass_mark": "many"}, "Pass mark: “many” value must be an integer."),
        ("l1", {"field-title": ""}, "Title: This field cannot be blank."),
        (
            "q1",
            {"answer": ["Walk", "Run"], "correct": [0, 1]},
            "This kind of question needs one correct answer and at least one wrong.",
        ),
    ],
)
def test_a_refused_edit(api, propose, key, typed, said):
    review = propose(*small_course())
    assert api.decide("edit", review, key, expect=400, **typed)["error"] == said


def test_a_refused_approval_names_the_item_by_its_title(api, propose, site):
    review = propose(update("test", site.test.pk, {"title": "Quiz"}))
    school.Test.objects.update(pass_mark=50)

    assert api.apply(review, expect=400)["error"] == (
        "“Quiz”: It has been changed on the site in the meantime: Pass mark. "
        "Drop this item, or have it proposed again."
    )


def test_another_row_is_named_only_to_those_who_may_view_it(api, propose, site, make_user):
    review = propose(delete("module", site.module.pk))
    site.module.lessons.create(title="Hoses", order=2)
    head = Api(make_user("head", "teachers_aid.approve_proposal"))

    for reader, name in ((api, "“Hoses”"), (head, "another item")):
        [problem] = reader.get("review", review["id"])["items"][0]["problems"]
        assert problem.startswith(f"Deleting it would also take {name}, which is new")


def test_a_refused_undo_says_what_to_do(api, propose):
    api.apply(review := propose(create("course", {"title": "Fire"})))
    school.Course.objects.update(is_published=True)

    assert api.post("undo", review["id"], expect=409)["error"] == (
        "This cannot be undone. Create course “Fire”: It has been published or hidden in the "
        "meantime. To take back the rest, change or delete it on the site yourself, or ask for "
        "that in a chat. To keep it from learners, unpublish it there."
    )


def test_a_refusal_is_in_the_readers_language_and_not_the_contents(scope, site):
    with pytest.raises(PlanError, match=r"Operation 1 .* title: This field") as refused:
        Proposals(scope).create(plan_of(update("lesson", site.lesson.pk, {"title": ""})))

    with translation.override("de"):
        assert explain(refused.value) == "Title: Dieses Feld darf nicht leer sein."


def test_a_title_that_says_what_it_is_stands_alone(api, propose, site):
    school.Test.objects.update(title="Test: Fire")
    review = propose(update("question", site.question.pk, {"prompt": "Where?"}))

    assert "· in “Test: Fire”" in api.page("review", review["id"])


def test_columns_and_kinds_have_a_teachers_words(api, propose, site):
    review = propose(update("question", site.question.pk, {"type": "multiple_select", "order": 5}))
    page = api.page("review", review["id"])

    assert "<dt>Kind</dt>" in page
    assert "<dt>Position</dt>" in page
    assert "multiple_" not in page


def test_a_refusal_calls_a_column_what_its_card_does(api, propose, site):
    review = propose(update("question", site.question.pk, {"explanation": "It is safe."}))
    school.Question.objects.update(prompt="Where?")

    assert "in the meantime: Question." in api.apply(review, expect=400)["error"]
