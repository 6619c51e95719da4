"""A revision's cards say in their buttons what will happen."""

from tests.hosts.school import models as school
from tests.support import HANDBOOK
from tests.web.support import items

SOONER = HANDBOOK.replace("within 2 hours", "within 30 minutes")


def revised(api):
    proposal = api.revise(school.Course.objects.get(), SOONER)
    return api.get("review", proposal["id"], show="all")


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
