"""The learners' pages on a phone, in a real Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from school.models import Attempt

CODE = "if sharp:\n    cut()"
WIDE = "x" * 120


@pytest.fixture
def page(live_server, client, learner, monkeypatch):
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed.")
    # Playwright runs an event loop on this thread, which Django takes for async code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    asked = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        page = browser.new_page(base_url=live_server.url, viewport={"width": 320, "height": 640})
        session = client.cookies["sessionid"].value
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        page.on("request", lambda request: asked.append(request.url))
        yield page
    assert all(address.startswith(live_server.url) for address in asked)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_lesson_and_its_test_fit_a_phone_and_keep_code_and_formulas(page, course, learner):
    sums = " + ".join(["a^2"] * 30)
    blocks = [f"```\n{CODE} # {WIDE}\n```", f"$\\frac{{1}}{{{sums}}}$", f"$${sums}$$", WIDE]
    body = "\n\n".join([*blocks, f"|{WIDE}|\n|-|"])
    lesson = course.modules.create(title=WIDE).lessons.create(title=WIDE, body=body)
    quiz = lesson.module.tests.create(title=WIDE)
    question = quiz.questions.create(
        prompt=f"What is $\\sqrt{{4}}$ after\n```\n{CODE} # {WIDE}\n```"
    )
    question.options.create(text=CODE, is_correct=True)
    question.options.create(text=WIDE)
    course.enrolments.create(learner=learner)

    for row in (course, lesson, quiz):
        page.goto(row.get_absolute_url())
        assert fits(page), row
    assert page.locator("msqrt").bounding_box()["width"] > 10
    assert CODE in page.locator("legend").inner_text()
    assert page.locator("label .typed").first.inner_text() == CODE

    page.locator("[type=radio]").first.check()
    page.get_by_role("button", name="Hand in").dblclick()
    expect(page.locator("main")).to_contain_text("You scored 100%")
    assert CODE in page.locator(".right").inner_text()
    assert fits(page)
    page.get_by_role("link", name="Your results").click()
    expect(page.locator(".results li")).to_have_count(1)
    assert fits(page)
    assert Attempt.objects.count() == 1
