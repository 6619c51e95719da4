from django.db import connection
from django.test.utils import CaptureQueriesContext

from teachers_aid import ChangeOperation, signals
from teachers_aid.models import Proposal
from teachers_aid.plan import Flag
from tests.hosts.school import models as school
from tests.web.support import items, titled, url

create, update, delete = ChangeOperation.create, ChangeOperation.update, ChangeOperation.delete


def titles(review):
    return [item["title"] for item in review["items"]]


def test_items_come_as_an_outline_whatever_the_plans_order(api, propose):
    review = propose(
        create("course", {"title": "Course"}, "c"),
        create("module", {"title": "One", "course": "$c"}, "m1"),
        create("module", {"title": "Two", "course": "$c"}, "m2"),
        create("lesson", {"title": "In two", "module": "$m2"}),
        create("lesson", {"title": "In one", "module": "$m1"}),
    )
    assert titles(api.get("review", review["id"])) == ["Course", "One", "In one", "Two", "In two"]


def test_a_question_has_its_key_and_its_passage_in_context(review):
    question = items(review, "question")[0]
    assert [a["html"] for a in question["answers"] if a["is_correct"]] == ["start the lathe"]
    context = question["sources"][0]["html"]
    assert "<mark>Tie back long hair before you start the lathe.</mark> Remove the chuck" in context


def test_every_value_that_would_be_written_is_shown(api, propose, site):
    values = {"title": "Welding", "summary": "Sparks fly", "level": "advanced"}
    review = propose(
        create("course", values, "c"),
        create("curriculum", {"title": "Year 1"}, "y"),
        ChangeOperation.attach("curriculum", "$y", "courses", "$c", {"required": False}),
        update("lesson", site.lesson.pk, {"order": 7}),
    )
    page = api.page("review", review["id"])
    for shown in (">Sparks fly<", ">Advanced<", "Required</dt>", "<del>1</del><ins>7</ins>"):
        assert shown in page
    assert "in module “Fire”" in page


def test_an_option_cannot_hide_among_the_answers_of_another_question(api, propose, site):
    review = propose(
        create("question", {"prompt": "New?", "test": site.test.pk}, "q", key="new"),
        update("question_option", site.wrong.pk, {"is_correct": True}, part_of="new"),
    )
    assert titled(api.get("review", review["id"]), "New?")["answers"] == []
    page = api.page("review", review["id"])
    assert "Update answer “The canteen”" in page
    assert "<del>No</del><ins>Yes</ins>" in page


def test_what_needs_care_can_be_filtered(api, propose, site):
    live = school.Course.objects.create(title="Live", slug="live")
    review = propose(
        update("course", live.pk, {"summary": "New"}),
        delete("test", site.test.pk),
        create("course", {"title": "Flagged"}, flags=[Flag("odd", "Look at this.")]),
        create("course", {"title": "Uncited"}, flags=[Flag("uncited", "")]),
    )
    wanted = {"live": "Live", "delete": "Fire test", "flagged": "Flagged", "uncited": "Uncited"}
    for show, title in wanted.items():
        assert titles(api.get("review", review["id"], show=show)) == [title]
    assert "Where do we meet?" in api.page("review", review["id"], show="delete")


def test_a_stale_item_is_shown_in_place_and_the_rest_applies_without_it(api, propose, site):
    review = propose(
        update("lesson", site.lesson.pk, {"body": "Run."}),
        update("module", site.module.pk, {"title": "Alarms"}),
    )
    school.Lesson.objects.update(body="Stroll.")
    [problem] = titled(api.get("review", review["id"]), "Exits")["problems"]
    assert "changed on the site in the meantime: Body. Drop this item" in problem
    api.apply(review, expect=400)
    api.decide("edit", review, "op1", expect=400, **{"field-body": "Dash."})
    api.decide("drop", review, "op1")
    api.apply(review)
    assert (school.Lesson.objects.get().body, school.Module.objects.get().title) == (
        "Stroll.",
        "Alarms",
    )


def test_what_was_published_since_the_approver_looked_must_be_seen_again(api, propose, site):
    review = propose(update("lesson", site.lesson.pk, {"body": "Run."}))
    seen = api.get("review", review["id"])
    school.Course.objects.update(is_published=True)
    api.post("approve", review["id"], 409, version=1, digest=seen["digest"], apply=1, allow_live=1)
    assert titled(api.get("review", review["id"]), "Exits")["marks"] == ["live"]
    assert "Confirm that learners" in api.apply(review, expect=409)["error"]
    assert school.Lesson.objects.get().body == "Walk."
    api.apply(review, allow_live=1)
    assert school.Lesson.objects.get().body == "Run."


def test_after_applying_it_links_to_rows_and_lists_what_is_unpublished(api, review, monkeypatch):
    monkeypatch.setattr(school.Course, "get_absolute_url", lambda c: f"/c/{c.slug}/", raising=False)
    api.apply(review)
    assert api.get("review", review["id"])["unpublished"] == ["op1"]
    # The site would answer 404 for what is not published.
    assert url("row", review["id"]) not in api.page("review", review["id"])
    assert api.get("row", review["id"], item="op1")["url"] == "/c/workshop-handbook/"
    school.Course.objects.update(is_published=True)
    assert api.get("review", review["id"])["unpublished"] == []
    assert f"{url('row', review['id'])}?item=op1" in api.page("review", review["id"])


def test_the_record_outlives_its_author_and_the_sites_settings(
    api, review, approver, teacher, settings
):
    api.decide("drop", review, titled(review, "Fire")["key"])
    approver.apply(review)
    teacher.delete()
    page = approver.page("record", review["id"])
    for shown in ("Approved by", "ada", "Correct", "<mark>", "Create lesson “Fire”"):
        assert shown in page
    settings.TEACHERS_AID = {"ENTITIES": {"course": "school.Course"}}
    assert "Tie back long hair" in approver.page("record", review["id"])


def test_coverage_shows_a_section_as_unused_once_nothing_of_it_is_left(api, review):
    api.decide("drop", review, titled(review, "Fire")["key"])
    assert "<title>Fire: Only its questions are used</title>" in api.page("review", review["id"])
    for question in items(review, "question")[4:6]:
        api.decide("drop", review, question["key"])
    page = api.page("review", review["id"])
    assert "3 of 4 sections used" in page
    assert "<title>Fire: Dropped in review</title>" in page


def test_an_undo_is_reviewed_as_an_outline_and_cannot_be_edited(api, review):
    api.apply(review)
    undo = api.get("review", api.post("undo", review["id"])["id"])
    assert titles(undo)[:3] == ["Workshop handbook", "Machines", "The lathe"]
    assert len(undo["items"]) == len(review["items"])
    api.decide("edit", undo, "op1", expect=400, **{"field-title": "Other"})
    api.apply(undo)
    assert not school.Course.objects.exists()


def test_signals_follow_each_step(api, django_capture_on_commit_callbacks):
    heard = []

    def listen(signal, proposal, **sent):
        heard.append(next(name for name, each in vars(signals).items() if each is signal))

    for name in ("created", "approved", "applied", "rejected"):
        getattr(signals, f"proposal_{name}").connect(listen)
    with django_capture_on_commit_callbacks(execute=True):
        api.apply(api.draft())
        api.post("reject", api.draft()["id"], version=1, reason="Too long")
        assert heard == []
    names = ["created", "approved", "applied", "created", "rejected"]
    assert heard == [f"proposal_{name}" for name in names]


def test_a_long_plan_is_paged_and_its_numbers_survive_any_locale(api, propose, settings):
    settings.USE_THOUSAND_SEPARATOR, settings.NUMBER_GROUPING = True, 3
    review = propose(*(create("course", {"title": f"Course {n}"}) for n in range(101)))
    Proposal.objects.update(version=1234)
    response = api.client.post(
        url("drop", review["id"]), {"item": "op101", "version": 1234}, follow=True
    )
    assert [card.item.title for card in response.context["cards"]] == ["Course 100"]
    assert 'name="version" value="1235"' in response.text


def test_the_queries_of_a_review_do_not_grow_with_the_plan(api, propose, site):
    def queries(size):
        rows = [site.test.questions.create(prompt=f"Old {n}?") for n in range(size)]
        operations = [update("question", row.pk, {"prompt": "New?"}) for row in rows[1:]]
        operations += [create("lesson", {"title": "L", "module": site.module.pk}) for _ in rows]
        review = propose(delete("question", rows[0].pk), *operations)
        with CaptureQueriesContext(connection) as captured:
            api.page("review", review["id"])
        return len(captured)

    assert queries(2) == queries(30)
