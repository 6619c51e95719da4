"""In a real Chromium, no slip of the hand and no slow answer loses a teacher's work."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from teachers_aid.errors import DriverError
from teachers_aid.models import Proposal, Run
from teachers_aid.runs import slices
from teachers_aid.testing import call, say
from tests.hosts.school import models as school
from tests.web.browser import attach, press
from tests.web.support import script, upload, url

pytestmark = pytest.mark.django_db(transaction=True)


def row(page, title):
    return page.get_by_role("group", name=title, exact=True)


def expect_lessons(page, titles):
    expect(page.locator(".lesson-row:not(.left-out)")).to_have_count(len(titles))
    for index, title in enumerate(titles):
        expect(page.locator(".lesson-row:not(.left-out)").nth(index)).to_have_accessible_name(title)


def hold_posts(page):
    """They wait in the list until the test lets them go."""
    held = []
    page.route("**/*", lambda r: held.append(r) if r.request.method == "POST" else r.fallback())
    return held


def let_go(page, held):
    while not held:
        page.wait_for_timeout(20)
    held.pop().fallback()


def test_a_double_click_merges_once_and_that_can_be_undone_or_split(open_page, api):
    run = api.plan_draft()
    api.post("outline", run["id"], action="merge:m2")
    page = open_page(run["url"])
    row(page, "The drill press").get_by_role("button", name="Merge up").hover()
    for count in (1, 2):
        # The second click lands on the next row, which has moved up.
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        expect_lessons(page, ["The lathe", "Fire", "First aid"])
    press(row(page, "The lathe"), "Undo the merge")
    expect_lessons(page, ["The lathe", "The drill press", "Fire", "First aid"])

    press(row(page, "Fire"), "Split…")
    press(page, "Split here")
    expect_lessons(page, ["The lathe", "The drill press", "Fire", "Fire (2)", "First aid"])


def test_typing_goes_on_while_a_move_is_saved(open_page, api):
    run = api.plan_draft()
    page = open_page(run["url"])
    held = hold_posts(page)
    press(row(page, "The lathe"), "Move down")
    page.fill("#title-l3", "Fire  drills")
    for _ in " drills":
        page.keyboard.press("ArrowLeft")
    page.keyboard.type("an")
    let_go(page, held)
    expect_lessons(page, ["The drill press", "The lathe", "Fire", "First aid"])
    page.keyboard.type("d")
    page.click("h1")
    let_go(page, held)
    expect_lessons(page, ["The drill press", "The lathe", "Fire and drills", "First aid"])


def test_a_refused_title_is_marked_in_its_row_while_other_edits_go_on(open_page, api):
    page = open_page(api.plan_draft()["url"])
    page.fill("#title-l3", "x" * 300)
    press(row(page, "The lathe"), "Leave out")
    expect(row(page, "Fire")).to_contain_text("This title has 300 characters")
    expect_lessons(page, ["The drill press", "Fire", "First aid"])
    press(page, "Start drafting")
    expect(page.locator("#toast")).to_contain_text("“Fire”: This title has 300 characters")
    expect(page.locator("#title-l3")).to_be_focused()

    page.fill("#title-l3", "Alarms")
    page.fill("#brief", "For apprentices")
    press(page, "Start drafting")
    expect(page.get_by_role("heading", name="Alarms", exact=True)).to_be_visible()
    assert Run.objects.get().brief == "For apprentices"


def test_an_outline_of_a_thousand_lessons_starts_without_scripts(open_page, api, monkeypatch):
    text = "".join(f"## Rule {n}\n\n{f'Keep door {n} shut. ' * 20}\n\n" for n in range(1_000))
    run = api.plan_draft(text, lessons="verbatim", questions=0)
    monkeypatch.setattr(slices, "advance", lambda *arguments: True)
    page = open_page(run["url"], java_script_enabled=False)
    expect(page.locator("#count")).to_have_text("1000 lessons")
    page.click("#begin")
    expect(page.locator("progress")).to_be_visible()


def test_a_review_of_what_is_written_is_offered_only_for_the_choices_it_was_written_for(
    open_page, api, one_call_a_request
):
    id = api.plan_draft()["id"]
    api.get("run", api.post("start_run", id)["id"])
    page = open_page(api.post("cancel", id)["url"])
    for count, calls, offers in (("3", 4, 0), ("2", 3, 1)):
        page.get_by_role("link", name="Change the outline").click()
        page.fill("#id_questions", count)
        page.keyboard.press("Enter")
        expect(page.locator("#estimate")).to_contain_text(f"{calls} model calls")
        page.goto(url("run", id))
        expect(page.get_by_role("button", name="Review what is written")).to_have_count(offers)


def test_a_sheets_bad_rows_and_a_part_that_is_left_out_are_shown(open_page, api):
    sheet = upload("Question,Correct,Wrong 1\nWhich door?,North,South\nWhich kit?,,Red\n", "a.csv")
    run = api.finish(api.post("start", kind="draft", files=[upload(), sheet]))
    api.post("outline", run["id"], action="remove:l1")
    page = open_page(run["url"])
    expect(page.locator(".sheet")).to_contain_text("1 question, to be imported")
    expect(page.get_by_text("Row 3")).to_be_visible()
    press(row(page, "The lathe"), "Put back")
    expect(page.locator("#count")).to_have_text("4 lessons")


def test_discarding_asks_first(open_page, api):
    page = open_page(api.plan_draft()["url"])
    for answer in ("Keep it", "Discard"):
        assert Run.objects.exists()
        page.get_by_role("link", name="Discard…").click()
        page.get_by_text(answer, exact=True).click()
    expect(page.get_by_role("heading", name="What would you like to teach?")).to_be_visible()
    assert not Run.objects.exists()


def test_stopping_and_trying_again_keep_the_unsent_message(open_page, api, monkeypatch):
    script(call("propose_course", title="Welding"), DriverError("Overloaded."))
    with monkeypatch.context() as idle:
        idle.setattr(slices, "advance", lambda *arguments: True)
        page = open_page(api.post("start", kind="chat", brief="Hi")["url"])
        page.fill("#brief", "And a second thing")
        press(page, "Stop")
        expect(page.locator(".reply")).to_contain_text("You stopped this reply.")
    press(page, "Try again")
    expect(page.locator(".reply")).to_contain_text("Overloaded.")
    expect(page.locator("#brief")).to_have_value("And a second thing")

    page.get_by_role("button", name="Hand in for review").dblclick()
    expect(page.locator(".bar")).to_be_visible()
    assert Proposal.objects.get().status == "pending"
    page.goto(url("conversation", Run.objects.get().conversation_id))
    expect(page.get_by_role("button", name="Try again")).to_have_count(0)


def sign_in(page):
    page.fill("[name=username]", "teacher")
    page.fill("[name=password]", "secret")
    page.keyboard.press("Enter")


def test_signing_in_again_leads_back_to_what_was_typed(open_page, api, review, settings):
    settings.LOGIN_URL = "admin:login"
    script(say("Hello."), say("Yes."))
    page = open_page(api.finish(api.post("start", kind="chat", brief="Hi"))["url"])
    page.fill("#brief", "A long message")
    Session.objects.all().delete()
    press(page, "Send")
    page.get_by_role("link", name="Sign in").click()
    sign_in(page)
    expect(page.locator("#brief")).to_have_value("A long message")

    page.goto(f"{url('edit', review['id'])}?item={review['items'][0]['key']}")
    page.get_by_label("Title").fill("Safety")
    Session.objects.all().delete()
    press(page, "Save and keep")
    sign_in(page)
    expect(page.get_by_label("Title")).to_have_value("Safety")


def test_a_test_is_found_by_typing_and_a_wrong_file_stays_on_the_form(open_page, site):
    school.Test.objects.bulk_create(
        school.Test(module=site.module, title="Quiz") for _ in range(60)
    )
    page = open_page(url("home"))
    page.get_by_label("Import your question sheet").check()
    expect(page.locator("#test")).not_to_contain_text("Fire test")
    page.fill("#find-test", "lab fire test")
    expect(page.locator("#test option")).to_have_text(["Fire test"])
    expect(page.locator("#test optgroup")).to_have_attribute("label", "Lab safety › Fire")
    page.select_option("#test", label="Fire test")
    attach(page, "# Fire\n\nWalk.")
    press(page, "Continue")
    expect(page.locator("[data-error]")).to_contain_text("handbook.md")
    expect(page.locator("#test")).to_have_value(str(site.test.pk))
    assert not Run.objects.exists()


def test_right_to_left_text_starts_at_the_right(open_page, api):
    rule = "اربط شعرك قبل تشغيل المخرطة."
    review = api.draft(f"# السلامة\n\n{rule}\n\n- {rule}\n", lessons="verbatim", questions=0)
    page = open_page(url("review", review["id"]))
    gaps = """block => {
        const text = new Range(); text.selectNodeContents(block);
        const [own, all] = [text.getBoundingClientRect(), block.getBoundingClientRect()];
        return [own.left - all.left, all.right - own.right];
    }"""
    for selector in ("h2", ".prose p", ".prose li"):
        left, right = page.locator(f".item.full .content {selector}").first.evaluate(gaps)
        assert right < 1 < left, selector
