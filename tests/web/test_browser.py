"""The workspace in a real Chromium, under its own Content-Security-Policy."""

import threading

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from teachers_aid.errors import DriverError
from teachers_aid.testing import call, calls, say
from tests.hosts.school import models as school
from tests.support import HANDBOOK, diligent
from tests.web.browser import LAPTOP, PHONE, attach, press
from tests.web.support import burn_question, script, titled, upload, url

pytestmark = pytest.mark.django_db(transaction=True)
SHEET = "Question,Correct,Wrong 1\nWhich door?,North,South\nWhich kit?,,Red\n"


def item(page, title):
    return page.locator(".item", has=page.get_by_role("heading", name=title))


def approve_and_apply(page):
    press(page, "Approve…")
    press(page, "Approve and apply")
    expect(page.get_by_role("heading", name="Applied")).to_be_visible()


def test_from_a_handbook_to_a_course_then_a_revision_and_its_undo(
    open_page, model, one_call_a_request
):
    seen_waiting = threading.Event()

    def hold_the_last_section(messages, tools):
        if len(model.requests) == 3:
            seen_waiting.wait(30)
        return diligent(messages, tools)

    model.respond = hold_the_last_section
    page = open_page(url("home"))
    attach(page, HANDBOOK)
    press(page, "Continue")
    page.fill("#title-l3", "Alarms")
    press(page.get_by_role("group", name="The drill press"), "Leave out")
    expect(page.locator("#estimate")).to_contain_text("3 model calls")
    press(page, "Start drafting")
    expect(page.locator("[data-count]")).to_have_text("2 of 3 sections written")
    seen_waiting.set()

    press(item(page, "Leave through"), "Drop")
    expect(page.locator(".bar")).to_contain_text("1 dropped")
    item(page, "Cool a burn").get_by_role("link", name="Edit").click()
    page.get_by_label("Question", exact=True).fill("How long do you cool a burn?")
    for number, text in enumerate(["20 minutes", "10 minutes", "30 minutes", ""], 1):
        page.get_by_label(f"Answer {number}", exact=True).fill(text)
        page.get_by_label(f"Answer {number} is correct").set_checked(number == 1)
    press(page, "Save and keep")
    approve_and_apply(page)
    expect(page.locator(".unpublished")).to_have_text("Course “Workshop handbook”")

    course = school.Course.objects.get()
    assert not course.is_published
    assert {m.title: [each.title for each in m.lessons.all()] for m in course.modules.all()} == {
        "Machines": ["The lathe"],
        "Emergencies": ["Alarms", "First aid"],
    }
    prompts = school.Question.objects.order_by("pk").values_list("prompt", flat=True)
    assert [" ".join(p.removeprefix("Which ending fits “").split()[:3]) for p in prompts] == [
        "Tie back long",
        "Report a damaged",
        "The carbon dioxide",
        "How long do",
        "Call an ambulance",
    ]
    edited = school.Question.objects.get(prompt="How long do you cool a burn?")
    assert list(edited.options.values_list("text", "is_correct")) == [
        ("20 minutes", True),
        ("10 minutes", False),
        ("30 minutes", False),
    ]

    page.goto(url("home"))
    page.get_by_label("Update an existing course").check()
    page.get_by_label("The course to update").select_option(label="Workshop handbook")
    attach(page, HANDBOOK.replace("red cabinet", "blue cabinet").replace("swarf", "chips"))
    press(page, "Continue")
    press(page, "Propose the update")
    expect(page.locator(".item del").first).to_have_text("swarf")
    approve_and_apply(page)
    assert "chips" in school.Lesson.objects.get(title="The lathe").body
    press(page, "Undo…")
    expect(page.locator(".item del").first).to_have_text("chips")
    approve_and_apply(page)
    assert "swarf" in school.Lesson.objects.get(title="The lathe").body


def test_markup_in_a_title_a_body_and_a_file_name_shows_as_text(open_page, configure):
    configure(course={"markup": {"title": "text"}}, lesson={"markup": {"body": "markdown"}})
    tag, name = "<img src=x onerror=alert(1)>", "<img src=x onerror=alert(2)>.md"
    body = "<script>document.title='ran'</script> ![A photo](https://example.org/a.png)"
    script(
        calls(
            call("propose_course", title=tag, ref="c"),
            call("propose_module", title="Module", course_id="$c", ref="m"),
            call(
                "propose_lesson",
                title="Lesson",
                module_id="$m",
                body=body,
                quote="Wear goggles from start to finish.",
            ),
        ),
        say(f"Done. {tag} ![](https://example.org/b.png)"),
    )
    page = open_page(url("home") + "?kind=chat")
    attach(page, HANDBOOK, name)
    expect(page.locator(".chips")).to_contain_text(name)
    page.fill("#brief", tag)
    press(page, "Continue")
    expect(page.locator(".reply")).to_contain_text("Picture: https://example.org/b.png")
    expect(page.locator(".said")).to_contain_text(f"{tag} {name}")
    expect(page.locator("main img")).to_have_count(0)
    press(page, "Hand in for review")
    expect(page.get_by_role("heading", name=tag, exact=True)).to_be_visible()
    expect(item(page, "Lesson")).to_contain_text("<script>document.title='ran'</script>")
    expect(page.locator("figcaption")).to_contain_text(name)
    expect(page.locator("main img, main script")).to_have_count(0)


def test_a_review_by_keyboard_and_a_second_reviewer(open_page, api, review, approver):
    page = open_page(url("review", review["id"]))
    page.keyboard.type("jaaxjx")
    expect(page.locator(".bar")).to_contain_text("2 kept 2 dropped")
    decisions = [each["decision"] for each in api.get("review", review["id"])["items"][:5]]
    assert decisions == ["kept", "kept", "dropped", "dropped", "open"]

    approver.decide("edit", review, titled(review, "Fire")["key"], **{"field-title": "Alarms"})
    page.keyboard.type("jx")
    expect(item(page, "Alarms")).to_contain_text("You have not seen this change: ada edited")
    expect(page.locator(".bar")).to_contain_text("2 kept 7 dropped")

    script(burn_question())
    item(page, "Cool a burn").focus()
    page.keyboard.press("r")
    page.get_by_label("What should be different?").fill("Ask for the time.")
    page.keyboard.press("Control+Enter")
    expect(item(page, "For how long should a burn be cooled?")).to_be_focused()


def test_it_works_without_javascript(open_page):
    page = open_page(url("home"), java_script_enabled=False)
    attach(page, HANDBOOK)
    press(page, "Continue")
    press(page.get_by_role("group", name="Machines"), "Leave out")
    press(page, "Start drafting")
    press(item(page, "First aid"), "Drop")
    approve_and_apply(page)
    assert school.Lesson.objects.get().title == "Fire"


def test_a_refusal_keeps_what_was_typed_and_chosen(open_page):
    page = open_page(url("home"))
    attach(page, HANDBOOK)
    attach(page, "Not a Word file", "broken.docx")
    page.fill("#brief", "For apprentices")
    press(page, "Continue")
    expect(page.locator("[data-error]")).to_contain_text("broken.docx is damaged")
    expect(page.locator("#brief")).to_have_value("For apprentices")
    press(page, "Remove: broken.docx")
    press(page, "Continue")
    expect(page.get_by_role("heading", name="Check the outline")).to_be_visible()


def test_every_page_passes_axe_in_both_themes_and_fits_a_phone(open_page, api):
    short = HANDBOOK[: HANDBOOK.index("### The drill press")]
    applied, pending = api.draft(short), api.draft(short, questions=1)
    api.apply(applied)
    course = school.Course.objects.get()
    school.Course.objects.update(is_published=True)
    revision = api.revise(course, short.replace("2 hours", "3 hours"))["proposal"]
    planned = api.finish(api.post("start", kind="revise", course=course.pk, files=upload(short)))
    question = pending["items"][-1]["key"]
    api.decide("drop", pending, titled(pending, "The lathe")["key"])
    script(call("propose_course", title="Welding"), DriverError("Overloaded."), DriverError("No."))
    chat = api.finish(api.post("start", kind="chat", brief="Hi", files=upload()))
    failed = api.finish(api.post("start_run", api.plan_draft(short)["id"]))
    outline = api.finish(api.post("start", kind="draft", files=[upload(), upload(SHEET, "a.csv")]))
    api.post("outline", outline["id"], action="merge:l2")
    page, axe = open_page(url("home")), Axe()
    for address in (
        *map(url, ("home", "proposals", "conversations")),
        *(run["url"] for run in (outline, planned, failed, chat)),
        f"{outline['url']}?split=l1",
        url("discard", failed["id"]),
        *(url("review", id) for id in (pending["id"], applied["id"], revision, 10**6)),
        *(f"{url(name, pending['id'])}?item={question}" for name in ("edit", "rewrite")),
        url("approve", revision),
        url("record", applied["id"]),
    ):
        page.set_viewport_size(LAPTOP)
        page.goto(address)
        assert [each["id"] for each in axe.run(page).response["violations"]] == [], address
        page.emulate_media(color_scheme="dark")
        assert page.evaluate("getComputedStyle(document.body).colorScheme") == "dark"
        contrast = axe.run(page, options={"runOnly": ["color-contrast"]})
        assert contrast.response["violations"] == [], address
        page.emulate_media(color_scheme="light")
        page.set_viewport_size(PHONE)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], address
