import pytest
from playwright.sync_api import expect

from teachers_aid.errors import DriverError
from teachers_aid.models.workspace import Run
from tests.designer import respond
from tests.hosts.school import models as school
from tests.support import HANDBOOK
from tests.web.browser import attach, press
from tests.web.support import items, url


def designing(model, configure, **options):
    configure(
        DRIVER={
            "BACKEND": "teachers_aid.testing.ScriptedDriver",
            "OPTIONS": {"script": lambda *sent: model.respond(*sent)},
        }
    )
    model.respond = respond(**options)


def design(api, run):
    assert api.finish(api.post("outline", run["id"], action="design"))["status"] == "planned"
    return api.get("outline", run["id"])


def finished(api, run):
    run = api.finish(api.post("outline", run["id"], action="start"))
    return api.get("review", run["proposal"])


def test_the_button_designs_and_the_teacher_edits_before_the_writing(api, model, configure):
    designing(model, configure)
    run = api.plan_draft(exam=2, pass_mark=80)
    assert "Design it now" in api.page("outline", run["id"])

    outline = design(api, run)
    assert (outline["design"], outline["title"]) == ("done", "Trabajo seguro")
    assert outline["modules"][0]["lessons"][-1]["objectives"] == ["Tratar", "Avisar"]
    assert "Tratar&#10;Avisar</textarea>" in api.page("outline", run["id"])
    api.post("outline", run["id"], summary="Mine.", **{"objectives-l4": "Tratar\r\nAnotar"})
    refused = api.post("outline", run["id"], 400, **{"objectives-l1": "x" * 301})
    assert "objectives-l1" in refused["fields"]
    api.post("outline", run["id"], 409, action="design")
    review = finished(api, run)

    assert items(review, "test")[-1]["title"] == "Examen final"
    assert "The pass mark of the exam is 80%." in review["notices"]
    assert review["coverage"]["lessons"][0]["untested"] == ["Anotar"]
    assert "Anotar" in api.page("review", review["id"]).split('id="untested"')[1]


def test_a_plain_outline_is_designed_after_the_start_and_an_edited_one_is_not(
    api, model, configure
):
    designing(model, configure)
    plain, edited = api.plan_draft(), api.plan_draft()
    assert api.post("outline", edited["id"], action="remove:l1")["design"] == "edited"

    assert items(finished(api, plain), "course")[0]["title"] == "Trabajo seguro"
    assert items(finished(api, edited), "course")[0]["title"] == "Workshop handbook"


def test_a_design_that_failed_can_be_tried_again_and_one_that_stands_undone(api, model, configure):
    designing(model, configure, design=DriverError("It is down."))
    run = api.plan_draft()
    outline = design(api, run)
    assert (outline["design"], outline["title"]) == ("failed", "Workshop handbook")
    assert "It is down." in outline["notices"][0]

    model.respond = respond()
    assert design(api, run)["design"] == "done"
    outline = api.post("outline", run["id"], action="plain")
    assert (outline["design"], outline["title"]) == ("plain", "Workshop handbook")


def test_a_run_that_stopped_after_its_design_is_edited_as_designed(api, model, configure):
    designing(model, configure)
    working = model.respond

    def only_designs(messages, tools):
        if tools[0].name != "design_course":
            raise DriverError("It is down.")
        return working(messages, tools)

    model.respond = only_designs
    run = api.finish(api.post("start_run", api.plan_draft()["id"]))
    assert (run["status"], run["done"], run["total"]) == ("failed", 0, 2)

    outline = api.post("outline", run["id"], **{"title-l4": "Curas"})
    assert (outline["design"], outline["title"]) == ("done", "Trabajo seguro")


def test_a_run_from_before_the_design_stage_goes_on_as_it_was_estimated(api, model, configure):
    designing(model, configure)
    run = Run.objects.get(pk=api.plan_draft()["id"])
    run.options = {"outline": run.options["outline"]}
    for module in run.options["outline"]["modules"]:
        for lesson in module["all_lessons"]:
            del lesson["objectives"]
    run.save()

    review = finished(api, {"id": run.pk})

    assert (len(items(review, "lesson")), len(items(review, "question"))) == (4, 8)


def test_an_emptied_field_gives_the_default_back(api, model):
    run = api.plan_draft(questions=5, exam=3, pass_mark=80)
    api.post("outline", run["id"], questions="", exam="", pass_mark="")

    options = Run.objects.get().options
    assert (options["questions"], options["exam"], options["pass_mark"]) == ("auto", 0, None)


@pytest.mark.django_db(transaction=True)
def test_a_course_is_designed_and_edited_in_a_browser(open_page, model, configure):
    designing(model, configure)
    page = open_page(url("home"))
    attach(page, HANDBOOK)
    page.get_by_label("Final exam questions").fill("3")
    page.get_by_label("Pass mark, %").fill("80")
    press(page, "Continue")
    press(page, "Design it now")
    expect(page.locator("#objectives-l4")).to_have_value("Tratar\nAvisar")
    page.fill("#objectives-l4", "Tratar\nAnotar")
    page.fill("#summary", "Para todos.")
    press(page, "Start drafting")
    page.get_by_text("Drafted with no question").click()
    expect(page.locator("#untested")).to_contain_text("Anotar")
    press(page, "Approve…")
    press(page, "Approve and apply")
    expect(page.get_by_role("heading", name="Applied")).to_be_visible()

    exam = school.Test.objects.get(title="Examen final")
    assert (exam.questions.count(), exam.pass_mark) == (3, 80)
    assert "Para todos." in vars(exam.course).values()
