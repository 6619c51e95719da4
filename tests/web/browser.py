"""A real Chromium on the live server. conftest.py offers these fixtures."""

import os
import shutil
import threading

import pytest
from django.core.handlers.base import BaseHandler
from django.db import connections
from playwright.sync_api import expect, sync_playwright

LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed.")
    with pytest.MonkeyPatch.context() as patch:
        # Playwright runs an event loop on this thread, which Django takes for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        with sync_playwright() as playwright:
            expect.set_options(timeout=15_000)
            yield playwright.chromium.launch(executable_path=path)
            connections.close_all()


@pytest.fixture
def one_request_at_a_time(monkeypatch):
    """The live server's threads share the one connection to an in-memory database."""
    lock, respond = threading.Lock(), BaseHandler.get_response

    def get_response(handler, request):
        with lock:
            return respond(handler, request)

    monkeypatch.setattr(BaseHandler, "get_response", get_response)
    yield
    lock.acquire(timeout=30)
    lock.release()


@pytest.fixture
def open_page(live_server, browser, api, one_request_at_a_time):
    """A test fails if a script throws, the policy blocks anything, or another host is asked."""
    contexts, faults = [], []

    def open_page(address, **options):
        context = browser.new_context(base_url=live_server.url, viewport=LAPTOP, **options)
        contexts.append(context)
        session = api.client.cookies["sessionid"].value
        context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        context.route(
            lambda to: not to.startswith(live_server.url),
            lambda r: (faults.append(r.request.url), r.abort()),
        )
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def press(where, name):
    where.get_by_role("button", name=name, exact=True).click()


def attach(page, text, name="handbook.md"):
    page.set_input_files("#files", {"name": name, "mimeType": "", "buffer": text.encode()})
