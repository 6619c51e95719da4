import pytest

from teachers_aid.models.workspace import Run, Upload
from tests.hosts.school import models as school
from tests.support import HANDBOOK
from tests.web.support import Api, items, titled, upload, url

SHEET = "Question,Correct,Wrong 1,Wrong 2\nWhich door is the exit?,North,South,West\n"


def shape(outline):
    return {
        module["title"]: [each["title"] for each in module["lessons"] if not each["left_out"]]
        for module in outline["modules"]
        if not module["left_out"]
    }


def test_the_outline_and_the_estimate_come_before_any_model_call(api, model):
    outline = api.get("outline", api.plan_draft()["id"])
    assert shape(outline) == {
        "Machines": ["The lathe", "The drill press"],
        "Emergencies": ["Fire", "First aid"],
    }
    assert outline["estimate"]["calls"] == 4
    assert model.requests == []


@pytest.mark.parametrize(
    ("actions", "machines", "emergencies"),
    [
        (["down:l1"], ["The drill press", "The lathe"], ["Fire", "First aid"]),
        (["up:l3"], ["The lathe", "The drill press", "Fire"], ["First aid"]),
        (["down:l2"], ["The lathe"], ["The drill press", "Fire", "First aid"]),
        (["up:l1", "down:l4"], ["The lathe", "The drill press"], ["Fire", "First aid"]),
        (["merge:l4"], ["The lathe", "The drill press"], ["Fire"]),
        (["remove:l1", "remove:l3", "restore:l1"], ["The lathe", "The drill press"], ["First aid"]),
    ],
)
def test_sections_can_be_moved_merged_and_left_out(api, actions, machines, emergencies):
    run = api.plan_draft()
    for action in actions:
        outline = api.post("outline", run["id"], action=action)
    assert shape(outline) == {"Machines": machines, "Emergencies": emergencies}
    assert outline["estimate"]["calls"] == len(machines + emergencies)


def test_the_draft_follows_the_edited_outline_and_the_brief(api, model):
    run = api.plan_draft(brief="For apprentices.")
    api.post("outline", run["id"], action="up:m2", **{"title-course": "Safety"})
    started = api.post("outline", run["id"], action="start", questions=0, **{"title-l3": "Alarms"})
    review = api.get("review", api.finish(started)["proposal"])
    titles = [item["title"] for item in review["items"]]
    assert titles[:4] == ["Safety", "Emergencies", "Alarms", "First aid"]
    assert items(review, "question") == []
    assert "For apprentices." in model.requests[0][1].content
    api.post("outline", run["id"], expect=409, action="remove:l1")


@pytest.mark.parametrize(
    "data",
    [
        {"action": "up:l9"},
        {"action": "merge:l1"},
        {"action": "x"},
        {"title-l1": " "},
        {"questions": 21},
    ],
)
def test_a_wrong_change_to_the_outline_changes_nothing(api, data):
    run = api.plan_draft()
    before = api.get("outline", run["id"])
    api.post("outline", run["id"], expect=400, **data)
    assert api.get("outline", run["id"]) == before


def test_an_outline_with_everything_left_out_can_be_put_right(api):
    run = api.plan_draft()
    api.post("outline", run["id"], action="remove:m1")
    assert "nothing to draft" in api.post("outline", run["id"], action="remove:m2")["obstacle"]
    assert api.post("outline", run["id"], action="restore:m2")["estimate"]["calls"] == 2


def test_a_word_for_word_draft_needs_no_driver(api, configure):
    configure(DRIVER=None)
    assert len(items(api.draft(lessons="verbatim", questions=0), "lesson")) == 4


@pytest.mark.parametrize(
    ("file", "cause"),
    [(b"", "is empty"), (b"x" * 3000, "larger than the limit")],
)
def test_a_refused_upload_names_the_cause_and_keeps_the_brief(api, configure, file, cause):
    configure(UPLOADS={"MAX_BYTES": 2000})
    data = {
        "kind": "draft",
        "brief": "My <long> brief",
        "files": [upload(), upload(file, "bad.docx")],
    }
    response = api.client.post(url("start"), data)
    assert response.status_code == 400
    assert cause in response.context["error"]
    assert "My &lt;long&gt; brief</textarea>" in response.text
    assert not Run.objects.exists()
    assert not Upload.objects.exists()


def test_a_sheet_is_imported_as_typed_and_cited_by_its_row(api, site, model):
    run = api.post("start", kind="import", test=site.test.pk, files=upload(SHEET, "quiz.csv"))
    review = api.get("review", api.finish(run)["proposal"])
    [source] = titled(review, "Which door is the exit?")["sources"]
    assert "<mark>Which door is the exit?</mark>" in source["html"]
    assert "<th>Correct</th>" in source["html"]
    api.apply(review)
    assert site.test.questions.last().options.get(is_correct=True).text == "North"
    assert model.requests == []


def test_a_sheet_beside_a_handbook_joins_the_draft(api):
    run = api.post("start", kind="draft", questions=0, files=[upload(), upload(SHEET, "quiz.csv")])
    review = api.get("review", api.finish(api.post("start_run", run["id"]))["proposal"])
    assert [item["title"] for item in items(review, "question")] == ["Which door is the exit?"]


def test_a_target_that_the_user_may_not_see_is_neither_offered_nor_accepted(site, make_user):
    blind = Api(make_user("bo", "teachers_aid.add_proposal"))
    assert blind.get("home")["tests"] == []
    sheet = upload(SHEET, "quiz.csv")
    refusal = blind.post("start", expect=400, kind="import", test=site.test.pk, files=sheet)
    assert refusal["error"] == "Choose the test that this file is for."


def test_a_file_with_no_changes_proposes_nothing_and_says_so(api, review):
    api.apply(review)
    course = school.Course.objects.get()
    assert api.get("home")["courses"] == [
        {"id": str(course.pk), "title": course.title, "within": ""}
    ]
    run = api.revise(course, HANDBOOK)
    assert run["proposal"] is None
    assert "Nothing in the course has to change." in api.page("run", run["id"])


def test_discarding_a_run_deletes_its_files(api):
    api.post("discard", api.plan_draft()["id"])
    assert not Upload.objects.exists()


def test_the_pages_use_the_sites_own_words(api, configure):
    configure(VOCABULARY={"course": "programme", "lesson": "unit"}, NAME="Ada")
    home = api.page("home")
    assert "Draft a new programme" in home
    assert "Chat with Ada" in home
    page = api.page("review", api.draft()["id"])
    assert "4 × unit" in page
    assert "New unit" in page
    assert "New lesson" not in page
