"""The review in a real Chromium: with a second person, a long plan, or a slip of the hand."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from teachers_aid import ChangeOperation, Proposals
from teachers_aid.models import Proposal
from teachers_aid.plan import Flag
from teachers_aid.testing import call
from tests.hosts.school import models as school
from tests.support import plan_of
from tests.web.browser import LAPTOP, PHONE, press
from tests.web.support import read_twice, script, small_course, url
from tests.web.test_browser import approve_and_apply, item

pytestmark = pytest.mark.django_db(transaction=True)
create = ChangeOperation.create


@pytest.fixture
def small(propose):
    return propose(*small_course())


def titles(page):
    return page.locator(".item h2").all_inner_texts()


def follow(where, name):
    where.get_by_role("link", name=name, exact=True).click()


def test_a_conflict_refuses_one_key_press_and_the_change_is_shown(open_page, approver, small):
    page = open_page(url("review", small["id"]))
    approver.decide("edit", small, "q1", answer=["Walk", "Run"], correct=1)
    approver.decide("keep", small, "m2")

    item(page, "How do you leave?").focus()
    page.keyboard.type("aaa")

    expect(page.locator(".bar")).to_contain_text("2 kept")
    expect(page.locator("#toast")).to_contain_text("ada edited an item: How do you leave?")
    expect(item(page, "How do you leave?").locator("ins")).to_have_text(["wrong", "right"])
    press(page, "Approve…")
    expect(page.locator(".changes")).to_contain_text("ada edited an item: How do you leave?")


def test_two_edits_of_one_lesson_both_survive(open_page, approver, small):
    page = open_page(url("review", small["id"]))
    item(page, "Exits").focus()
    page.keyboard.press("e")
    expect(page.get_by_label("Title")).to_be_focused()
    approver.decide("edit", small, "l1", **{"field-body": "Use the north door."})

    page.get_by_label("Title").fill("Doors")
    press(page, "Save and keep")
    expect(page.locator("#error")).to_contain_text("ada edited an item")
    press(page, "Save and keep")

    expect(item(page, "Doors")).to_be_focused()
    expect(item(page, "Doors")).to_contain_text("Use the north door.")


def test_double_clicks_act_once_and_end_in_success(open_page, small):
    page = open_page(f"{url('edit', small['id'])}?item=l1")
    page.get_by_label("Title").fill("Doors")
    page.get_by_role("button", name="Save and keep").dblclick()
    item(page, "Alarms").get_by_role("button", name="Drop").dblclick()
    press(page, "Approve…")
    page.get_by_role("button", name="Approve and apply").dblclick()

    expect(page.get_by_role("heading", name="Applied")).to_be_visible()
    done = [event.action for event in Proposal.objects.get().events.all()]
    assert done == ["created", "edited", "dropped", "approved", "applied"]


def test_a_filter_and_the_place_in_it_outlast_every_decision(open_page, propose, site, monkeypatch):
    monkeypatch.setattr("teachers_aid.web.listing.ITEMS_PER_PAGE", 2)
    values, odd = {"module": site.module.pk, "body": "Walk."}, [Flag("odd", "Look.")]
    review = propose(
        *(create("lesson", values | {"title": f"L{n}"}, flags=odd * (n % 2)) for n in range(14))
    )
    page = open_page(f"{url('review', review['id'])}?show=flagged")
    current = page.locator("#filters [aria-current]")

    press(item(page, "L1"), "Drop")
    follow(page, "Next page")
    expect(page.locator(".item h2")).to_have_text(["L5", "L7"])

    follow(item(page, "L7"), "Edit")
    page.get_by_label("Title").fill("Seven")
    press(page, "Save and keep")
    expect(item(page, "Seven")).to_be_focused()
    expect(current).to_contain_text("Flagged")

    script(call("propose_lesson", body="Run."))
    page.keyboard.press("r")
    page.get_by_label("What should be different?").fill("Livelier")
    press(page, "Rewrite it")
    expect(item(page, "Seven")).to_contain_text("Run.")
    expect(item(page, "Seven")).to_be_focused()
    expect(current).to_contain_text("Flagged")


def test_the_coverage_strip_leads_to_the_section_that_was_clicked(open_page, review, monkeypatch):
    monkeypatch.setattr("teachers_aid.web.listing.ITEMS_PER_PAGE", 5)
    page = open_page(url("review", review["id"]))

    page.locator(".coverage rect", has_text="First aid").click()

    expect(item(page, "First aid")).to_be_focused()


def test_no_word_of_a_wide_table_is_broken(open_page, propose, site):
    rows = [["Strength"] * 9, ["---"] * 9, ["Characteristically long words in a cell"] * 9]
    body = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    review = propose(create("lesson", {"title": "Wide", "module": site.module.pk, "body": body}))
    page = open_page(url("review", review["id"]))
    lines = """cell => {
        const range = document.createRange();
        range.selectNodeContents(cell);
        return range.getClientRects().length;
    }"""
    for size in (LAPTOP, PHONE):
        page.set_viewport_size(size)
        assert page.locator("th").first.evaluate(lines) == 1
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]


def test_an_item_is_moved_a_question_added_and_the_course_tried(open_page, small):
    page = open_page(url("review", small["id"]))
    follow(item(page, "Alarms"), "Edit")
    page.get_by_label("Belongs to").select_option(label="Module “Fighting”")
    press(page, "Save and keep")
    follow(item(page, "Quiz"), "Add a question")
    page.get_by_label("Question", exact=True).fill("Who leaves last?")
    for number, text in enumerate(["The cook", "The warden"], 1):
        page.get_by_label(f"Answer {number}", exact=True).fill(text)
    page.get_by_label("Answer 2 is correct").check()
    press(page, "Add it")
    expect(item(page, "Who leaves last?")).to_be_focused()
    assert titles(page)[-3:] == ["Who leaves last?", "Fighting", "Alarms"]

    follow(page, "Preview as a learner")
    follow(page, "Next page")
    expect(page.locator(".prose")).to_have_text("Walk to the nearest exit.")
    follow(page, "Next page")
    for answer in ("Walk", "Once", "The warden"):
        page.get_by_label(answer).check()
    press(page, "Check my answers")
    expect(page.locator(".preview [role=status]")).to_contain_text("2 of 3 right: 67%.")

    follow(page, "Back to the review")
    approve_and_apply(page)
    assert school.Lesson.objects.get(title="Alarms").module.title == "Fighting"


def test_a_left_out_question_is_read_beside_the_second_reading_and_mended(open_page, scope):
    page = open_page(url("review", Proposals(scope).create(read_twice()).pk))
    question = item(page, "How often does the bell ring?")
    first, second = (each.bounding_box() for each in question.locator(".readings dd").all())
    assert first["y"] == second["y"]

    press(item(page, "Exits"), "Keep")
    expect(page.locator(".bar")).to_contain_text("1 kept 0 dropped 3 of these to go")
    follow(question, "Edit")
    page.get_by_label("Answer 1 is correct").uncheck()
    page.get_by_label("Answer 2 is correct").check()
    press(page, "Save and keep")

    expect(question).to_be_focused()
    expect(question).not_to_contain_text(re.compile("Left out|Disputed"))
    approve_and_apply(page)
    assert school.Option.objects.get(text="Once").is_correct


def test_a_stale_plan_in_the_admin_holds_up_no_other(open_page, scope, site):
    school.Course.objects.update(is_published=True)
    proposals = Proposals(scope)
    for entity, row in (("lesson", site.lesson), ("module", site.module)):
        made = proposals.create(plan_of(ChangeOperation.update(entity, row.pk, {"title": "New"})))
        proposals.approve(made.pk, made.digest)
    school.Lesson.objects.update(title="Edited since")
    page = open_page("/admin/teachers_aid/proposal/")
    page.locator("#action-toggle").check()
    page.locator("[name=action]").first.select_option("apply")
    page.locator("[name=index]").first.click()

    page.get_by_label("I confirm").check()
    press(page, "Apply")

    expect(page.locator(".messagelist .success")).to_have_count(1)
    assert (school.Lesson.objects.get().title, school.Module.objects.get().title) == (
        "Edited since",
        "New",
    )


def test_the_pages_of_a_checked_plan_pass_axe_and_fit_a_phone(open_page, scope, approver):
    id = Proposals(scope).create(read_twice()).pk
    approver.decide("edit", {"id": id}, "q1", answer=["Walk", "Run"], correct=1)
    page, axe = open_page(url("home")), Axe()
    for address in (
        url("review", id),
        url("approve", id),
        f"{url('add', id)}?item=t",
        f"{url('preview', id)}?page=4",
    ):
        page.set_viewport_size(LAPTOP)
        page.goto(address)
        assert [each["id"] for each in axe.run(page).response["violations"]] == [], address
        page.set_viewport_size(PHONE)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], address
