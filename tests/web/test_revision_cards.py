"""A revision's cards say in their buttons what will happen."""

import pytest

from teachers_aid import ChangeOperation
from teachers_aid.plan import SecondReading
from tests.hosts.school import models as school
from tests.support import HANDBOOK
from tests.web.support import items

create, update, delete = ChangeOperation.create, ChangeOperation.update, ChangeOperation.delete
SOONER = HANDBOOK.replace("within 2 hours", "within 30 minutes")


def revised(api):
    run = api.revise(school.Course.objects.get(), SOONER)
    return api.get("review", run["proposal"], show="all")


def test_an_out_of_date_row_is_updated_put_off_or_kept(api, teacher):
    api.apply(api.draft())
    asked = school.Question.objects.get(prompt__contains="damaged guard")
    asked.test.attempts.create(learner=teacher).answers.create(question=asked)
    review = revised(api)
    [lesson], [question] = items(review, "lesson"), items(review, "question")

    page = api.page("review", review["id"], show="all")
    assert review["source_changes"] == ["2 hours → 30 minutes: 1 lesson, 1 question"]
    assert (lesson["effect"], question["effect"]) == ("update", "add_beside")
    for words in (*review["source_changes"], "Update it", "Add it beside", "Not now", "Keep mine"):
        assert words in page

    api.decide("keep_mine", review, lesson["key"])
    api.decide("drop", review, question["key"])
    api.apply(review)

    assert "within 2 hours" in school.Lesson.objects.get(title="The lathe").body
    again = revised(api)
    assert [item["entity"] for item in again["items"]] == ["question"]


@pytest.mark.parametrize(("new", "mark"), [(1, "replace"), (0, "delete")])
def test_an_answer_that_gets_a_successor_is_no_removal(api, propose, site, new, mark):
    site.question.options.create(text="The gym", order=3)
    roof = {"question": site.question.pk, "text": "The roof"}
    review = propose(
        update("question", site.question.pk, {"prompt": "Where?"}, key="q"),
        delete("question_option", site.wrong.pk, part_of="q"),
        *[create("question_option", roof, part_of="q")] * new,
    )

    assert api.get("review", review["id"])["items"][0]["marks"] == [mark]
    assert ("It removes things" in api.page("approve", review["id"])) == (mark == "delete")


def successor(site, *gone):
    question = create("question", {"test": site.test.pk, "prompt": "Where now?"}, "q", key="q")
    question.second_reading = SecondReading("agreed")
    for text in ("The roof", "The yard"):
        values = {"question": "$q", "text": text, "is_correct": text == "The yard"}
        gone += (create("question_option", values),)
    for part in gone:
        part.part_of = "q"
    return question, *gone


def test_a_replaced_question_counts_once_and_its_successor_keeps_its_verdict(api, propose, site):
    school.Course.objects.update(is_published=True)
    review = propose(*successor(site, delete("question", site.question.pk)))

    [item] = api.get("review", review["id"])["items"]
    page = api.page("approve", review["id"])

    assert (item["marks"], item["verdict"]) == (["live", "replace"], "agreed")
    assert "<h2>Replaces 1 question." in page
    assert "<li>Create question “Where now?” as a replacement</li>" in page
    assert "Delete question “Where do we meet?”" in api.page("review", review["id"])


def test_nothing_else_passes_for_a_predecessor(api, propose, site):
    other = site.test.questions.create(prompt="Who counts?", order=2)
    for second in (delete("lesson", site.lesson.pk), delete("question", other.pk)):
        review = propose(*successor(site, delete("question", site.question.pk), second))
        [item] = api.get("review", review["id"])["items"]
        assert (item["marks"], item["verdict"]) == (["delete"], None)
