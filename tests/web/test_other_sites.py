"""The same walk through the workspace, on sites of other shapes."""

import pytest
from django.contrib.auth import get_user_model
from django.db import connections

from teachers_aid.catalog import get_catalog
from teachers_aid.course import root_entity
from teachers_aid.testing import call
from tests.support import HANDBOOK
from tests.test_hosts import shapes
from tests.test_hosts.option_shapes import OPTION_HOSTS
from tests.web.support import Api, burn_question, items, script, titled

SITES = {
    "no modules, linked questions": shapes.COLLEGE,
    "only quizzes": shapes.QUIZZES,
    "lessons as two rows": shapes.ELEARNING,
    "tenants and HTML": shapes.ACADEMY,
    "UUID keys, titles on a holder": shapes.STUDIO,
    "activities in one table": shapes.SYLLABUS,
    "other names": shapes.PRIMER,
    "another database": shapes.SPELLINGS["another database than the users"],
}
tenants = {}


def tenant_of(request):
    return tenants[request.user.pk]


@pytest.fixture
def enter(settings, monkeypatch):
    def enter(host):
        settings.DATABASE_ROUTERS = [shapes.router_for(host.routed)] if host.routed else []
        driver, hook = settings.TEACHERS_AID["DRIVER"], f"{__name__}.tenant_of"
        settings.TEACHERS_AID = host.settings | {"DRIVER": driver, "TENANT_FROM_REQUEST": hook}
        for connection in connections.all():
            monkeypatch.setitem(connection.settings_dict, "ATOMIC_REQUESTS", True)
        user = get_user_model().objects.create_superuser("head")
        tenants[user.pk] = host.prepare(user)
        return Api(user)

    return enter


@pytest.mark.django_db(databases=["default", "other"])
@pytest.mark.parametrize("host", SITES.values(), ids=list(SITES))
def test_draft_edit_drop_rewrite_apply_and_revise(enter, host, model):
    api, diligent = enter(host), model.respond
    review = api.draft()
    assert [item["parent"] for item in review["items"]].count(None) == 1
    if questions := items(review, "question"):
        api.decide("drop", review, questions[0]["key"])
        api.decide(
            "edit",
            review,
            questions[1]["key"],
            prompt="Is 1 < 2?",
            answer=["So", "Hardly"],
            correct=0,
        )
        script(call(f"propose_{questions[0]['word']}", **burn_question().tool_calls[0].arguments))
        assert not api.finish(api.decide("rewrite", review, questions[-2]["key"], note="Time"))[
            "error"
        ]
    if has_lessons := any(item["body_html"] for item in review["items"]):
        fire = titled(review, "Fire")
        title = get_catalog().get(fire["entity"]).roles.get("title", "title")
        api.decide("edit", review, fire["key"], **{f"field-{title}": "Alarms"})
    for item in api.get("review", review["id"])["items"][:3]:
        api.page("edit", review["id"], item=item["key"])
    api.page("approve", review["id"])
    api.apply(review, allow_live=1)
    assert "Workshop handbook" in api.page("record", review["id"])
    if has_lessons:
        assert [title for title, _ in host.lessons()][2] == "Alarms"
    if questions:
        stored = [right_first for _, right_first in host.questions()]
        assert len(stored) == len(questions) - 1
        assert [("So", True), ("Hardly", False)] in stored
        assert (
            api.get("home", **{"find-test": "workshop"})["tests"] == api.get("home")["tests"] != []
        )
    model.respond = diligent
    course = shapes.rows(root_entity(get_catalog()).model).get()
    run = api.revise(course, HANDBOOK.replace("before drilling", "before boring"))
    assert "boring" in api.page("review", run["proposal"])
    assert not any(
        item["title"].startswith("Update ") for item in api.get("review", run["proposal"])["items"]
    )


@pytest.mark.django_db(databases=["default", "other"])
@pytest.mark.parametrize("host", (SITES | OPTION_HOSTS).values(), ids=[*SITES, *OPTION_HOSTS])
def test_move_add_and_preview(enter, host):
    api = enter(host)
    review = api.draft(questions=1)
    lessons = [item for item in review["items"] if item["body_html"]]
    for item in (*items(review, "question")[:1], *lessons[:1]):
        parent = next(each for each in review["items"] if each["key"] == item["parent"])
        places = api.get("edit", review["id"], item=item["key"])["places"]
        assert max(len(places), 1) == len(items(review, parent["entity"]))
        if places:
            api.decide("edit", review, item["key"], place=places[-1]["id"])
            assert titled(api.get("review", review["id"]), item["title"])["parent"] != parent["key"]
    if questions := items(review, "question"):
        answers = ["Red", "Green", "Blue", "Grey"]
        api.decide("add", review, questions[-1]["key"], prompt="Kit?", answer=answers, correct=1)
        assert "Kit?" in api.page("preview", review["id"], page=99)
    api.apply(review, allow_live=1)
    if questions:
        own = [(text, text == "Green") for text in answers]
        assert own in [options for _, options in host.questions()]


@pytest.mark.django_db
def test_a_guessed_link_can_be_chosen_in_an_edit(enter):
    api = enter(shapes.ELEARNING)
    review, music = api.draft(), shapes.elearning.Subject.objects.get(title="Music")
    assert "flagged" in review["items"][0]["marks"]
    api.decide("edit", review, "op1", **{"field-subject_id": music.pk})
    assert "flagged" not in api.get("review", review["id"])["items"][0]["marks"]
    assert ">Music<" in api.page("review", review["id"])


@pytest.mark.django_db
def test_an_edit_lists_no_rows_that_the_reviewer_may_not_view(enter, make_user):
    review = enter(shapes.ELEARNING).draft()
    approver = make_user("ada", "teachers_aid.approve_proposal")
    tenants[approver.pk] = None
    assert "Music" not in Api(approver).page("edit", review["id"], item="op1")


@pytest.mark.urls("tests.web.plain_urls")
def test_it_needs_neither_the_admin_nor_messages_nor_context_processors(teacher, settings):
    settings.INSTALLED_APPS = [
        app for app in settings.INSTALLED_APPS if not app.endswith((".admin", ".messages"))
    ]
    settings.MIDDLEWARE = [each for each in settings.MIDDLEWARE if "messages" not in each]
    settings.TEMPLATES = [settings.TEMPLATES[0] | {"OPTIONS": {}}]
    api = Api(teacher)
    review = api.draft()
    assert "csrfmiddlewaretoken" in api.page("review", review["id"])
    api.apply(review)
    assert "Still to publish" in api.page("review", review["id"])
