"""The outline page's edits, as a form or a front end sends them."""

import re
from io import BytesIO

import docx
import pytest

from teachers_aid.models.workspace import Run
from tests.core.test_speaker_notes import SECRET, deck
from tests.support import HANDBOOK
from tests.web.support import items, upload, url

SHEET = "Question,Correct,Wrong 1\nWhich door?,North,South\nWhich kit?,,Red\n"


def lessons(outline):
    rows = (row for module in outline["modules"] for row in module["lessons"])
    return [row["title"] for row in rows if not row["left_out"]]


def test_a_refused_title_is_named_and_holds_up_nothing_but_the_start(api):
    id = api.plan_draft()["id"]
    typed = {"title-l1": "The drill press", "title-l3": "Alarms"}
    refusal = api.post("outline", id, expect=400, action="remove:l4", **typed)
    assert refusal["error"].startswith("“The lathe”: This module already has")
    assert list(refusal["fields"]) == ["title-l1"]
    assert lessons(api.get("outline", id)) == ["The lathe", "The drill press", "Alarms"]

    api.post("outline", id, expect=400, action="start", **typed)
    assert api.get("run", id)["status"] == "planned"


def test_a_title_that_the_site_cannot_hold_is_refused_with_the_limit(api, site):
    limit = type(site.lesson)._meta.get_field("title").max_length
    id = api.plan_draft()["id"]
    refusal = api.post("outline", id, expect=400, **{"title-l1": "x" * (limit + 1)})
    assert f"has {limit + 1} characters, and there is room for {limit}" in refusal["error"]
    assert lessons(api.post("outline", id, **{"title-l1": "x" * limit}))[0] == "x" * limit


def test_each_page_of_a_long_outline_can_be_sent_whole(api, monkeypatch):
    monkeypatch.setattr("teachers_aid.web.outline_rows.LESSONS_PER_PAGE", 3)
    id = api.plan_draft()["id"]
    pages = [api.page("outline", id, page=number) for number in (1, 2)]
    keys = [re.findall(r'name="title-(\w+)"', page) for page in pages]
    assert keys == [["course", "m1", "l1", "l2", "m2", "l3"], ["course", "m2", "l4"]]
    assert len(lessons(api.get("outline", id))) == 4

    moved = api.client.post(url("outline", id), {"action": "down:l3", "page": 1}, follow=True)
    assert moved.context["page"].number == 2


def test_a_form_that_is_sent_twice_acts_once(api):
    id = api.plan_draft()["id"]
    for action in ("down:l1", "down:l1", "merge:l4", "merge:l4"):
        outline = api.post("outline", id, action=action, form="copy")
    assert [len(module["lessons"]) for module in outline["modules"]] == [2, 1]
    for _ in range(2):
        assert api.client.post(url("discard", id)).url == url("home")


@pytest.mark.parametrize("verb", ["up", "merge", "unmerge", "split", "remove", "restore"])
def test_an_action_on_no_part_is_refused_and_changes_nothing(api, verb):
    id = api.plan_draft()["id"]
    before = api.get("outline", id)
    for key in ("", "\0", "course", "m9", "l9:1", "9" * 5_000):
        api.post("outline", id, expect=400, action=f"{verb}:{key}", form="\0")
    assert api.get("outline", id) == before


def test_a_part_that_was_left_out_shows_why_and_comes_back(api):
    run = Run.objects.get(pk=api.plan_draft()["id"])
    first = run.options["outline"]["modules"][0]["all_lessons"][0]
    first |= {"left_out": True, "reason": "It is a contents page."}
    run.save()
    assert 'It is a contents page. <q dir="auto">Tie back long' in api.page("outline", run.pk)
    assert "The lathe" in lessons(api.post("outline", run.pk, action="restore:l1"))


def test_a_sheet_shows_its_questions_and_its_bad_rows(api):
    run = api.finish(api.post("start", kind="draft", files=upload(SHEET, "quiz.csv")))
    page = api.page("outline", run["id"])
    assert "1 question, to be imported" in page
    assert "Row 3" in page
    review = api.get("review", api.finish(api.post("start_run", run["id"]))["proposal"])
    assert [section["status"] for section in review["coverage"]["sections"]] == ["used"]


def test_the_brief_can_be_changed_and_is_kept_where_it_is_not_sent(api, model):
    id = api.plan_draft(brief="For apprentices.")["id"]
    assert "For apprentices.</textarea>" in api.page("outline", id)
    api.post("outline", id, brief="For managers.")
    api.finish(api.post("outline", id, action="start"))
    assert "For managers." in model.requests[0][1].content


def test_speaker_notes_are_offered_and_the_edits_hold(api):
    files = upload(deck().data, "fire.pptx")
    run = api.finish(api.post("start", kind="draft", files=files, lessons="verbatim", questions=0))
    assert "Use the speaker notes of 1 slide" in api.page("outline", run["id"])
    api.post("outline", run["id"], action="notes:in", **{"title-l1": "Alarms"})
    assert api.post("outline", run["id"], action="notes:out")["notes_left_out"] == 1
    api.post("outline", run["id"], action="notes:in")
    review = api.get("review", api.finish(api.post("start_run", run["id"]))["proposal"])
    [lesson] = items(review, "lesson")
    assert lesson["title"] == "Alarms"
    assert SECRET in lesson["body_html"]


def test_what_was_written_for_other_choices_is_not_offered_for_review(api, one_call_a_request):
    id = api.plan_draft()["id"]
    api.get("run", api.post("start_run", id)["id"])
    assert api.post("cancel", id)["can_be_taken_as_it_is"]
    assert not api.post("outline", id, questions=3)["can_be_taken_as_it_is"]
    api.post("start_run", id, expect=409, as_it_is=1)

    assert api.post("outline", id, questions=2)["done"] == 1
    review = api.get("review", api.finish(api.post("start_run", id, as_it_is=1))["proposal"])
    assert [lesson["title"] for lesson in items(review, "lesson")] == ["The lathe"]


def test_matter_is_listed_with_its_reason_and_comes_back_with_one_click(api):
    text = f"{HANDBOOK}\nSignature: ________ Date: ________"
    id = api.plan_draft(text)["id"]
    [form] = [r for m in api.get("outline", id)["modules"] for r in m["lessons"] if r["left_out"]]

    page = api.client.get(url("outline", id)).text

    assert "It is a form to sign." in page
    assert f'value="restore:{form["key"]}"' in page
    assert len(lessons(api.post("outline", id, action=f"restore:{form['key']}"))) == 5


def test_a_renamed_course_has_not_lost_its_files_title(api):
    document = docx.Document()
    document.add_heading("Workshop handbook", 0)
    for heading in ("Machines", "Emergencies"):
        document.add_heading(heading, 1)
        document.add_paragraph(f"{heading} have rules of their own, which everybody learns. " * 9)
    document.save(file := BytesIO())
    files = upload(file.getvalue(), "handbook.docx")
    run = api.finish(api.post("start", kind="draft", files=files, lessons="verbatim", questions=0))

    api.post("outline", run["id"], action="start", **{"title-course": "Working safely"})

    assert "2 of 2 sections used" in api.page("review", api.finish(run)["proposal"])
