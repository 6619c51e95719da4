import logging
import subprocess
import sys
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from teachers_aid.chat import Message
from teachers_aid.drivers.litellm import library
from teachers_aid.errors import DriverError
from tests.drivers.provider import SILENCE, Reply, failure
from tests.drivers.wires import Anthropic, Gemini, OpenAI

ASK = [Message.user("Hello")]
KEY = "plum-Zebra-42-otter-Quilt"


def error_from(driver):
    with pytest.raises(DriverError) as caught:
        driver.send(ASK)
    return caught.value


def test_a_429_is_tried_again_when_the_provider_says(wire, provider, connect, clock):
    provider.will_send(failure(429, headers={"retry-after": "17"}), wire.reply("Hello"))

    assert connect(wire).send(ASK).text == "Hello"
    assert clock.sleeps == [17]


def test_retry_after_may_be_a_date(provider, connect, clock):
    date = formatdate(time.time() + 100, usegmt=True)
    provider.will_send(failure(429, headers={"retry-after": date}), OpenAI.reply("Hello"))

    connect().send(ASK)

    assert 30 < clock.now <= 100


def test_gemini_gives_its_delay_in_the_body(provider, connect, clock):
    provider.will_send(failure(429, details=[{"retryDelay": "34s"}]), Gemini.reply("Hello"))

    connect(Gemini).send(ASK)

    assert clock.sleeps == [34]


def test_a_limit_that_lasts_for_hours_stops_the_run_at_once(provider, connect, clock):
    provider.will_send(failure(429, headers={"retry-after": "7200"}))

    error = error_from(connect())

    assert "Try again in 120 minutes" in str(error)
    assert error.fatal
    assert clock.sleeps == []


def test_one_threads_429_holds_back_the_others(provider, connect, clock):
    provider.will_send(failure(429, headers={"retry-after": "30"}), *[OpenAI.reply("Hello")] * 3)
    sleepers, time_is_up = threading.Semaphore(0), threading.Event()

    def sleep(seconds):
        sleepers.release()
        time_is_up.wait(60)
        clock.now = 30

    clock.sleep = sleep
    driver = connect()
    with ThreadPoolExecutor(3) as pool:
        sends = []
        for _ in range(3):
            sends.append(pool.submit(driver.send, ASK))
            assert sleepers.acquire(timeout=60)
        sent_meanwhile = len(provider.requests)
        time_is_up.set()

    assert sent_meanwhile == 1
    assert [send.result().text for send in sends] == ["Hello"] * 3


def test_requests_per_minute_spaces_the_calls(provider, connect, clock):
    provider.will_send(*[OpenAI.reply("Hello")] * 3)
    driver = connect(requests_per_minute=20)

    for _ in range(3):
        driver.send(ASK)

    assert clock.sleeps == [3, 3]


@pytest.mark.parametrize(
    ("status", "words"), [(429, "rate limit"), (500, "failed"), (529, "failed")]
)
def test_retries_are_bounded_and_wait_longer_each_time(
    wire, status, words, provider, connect, clock
):
    provider.will_send(*[failure(status, headers={"retry-after": "soon"})] * 9)

    error = error_from(connect(wire, max_retries=2))

    assert words in str(error)
    assert not error.fatal
    assert len(provider.requests) == 3
    assert 1 < clock.sleeps[0] < clock.sleeps[1]


def test_a_timeout_is_tried_again_and_then_reported(wire, provider, connect):
    provider.will_send(SILENCE, SILENCE)

    error = error_from(connect(wire, timeout=0.1, max_retries=1))

    assert str(error) == f"{wire.model} did not answer in time."
    assert not error.fatal


def test_a_malformed_gemini_call_is_tried_again(provider, connect):
    provider.will_send(Gemini.reply(reason="MALFORMED_FUNCTION_CALL"), Gemini.reply("Hello"))
    assert connect(Gemini).send(ASK).text == "Hello"


def test_a_page_that_is_not_the_providers_gives_one_short_line(wire, provider, connect):
    provider.will_send(Reply("<html>\n" + "<p>Please sign in</p>\n" * 500))

    message = str(error_from(connect(wire, max_retries=0)))

    assert wire.model in message
    assert "\n" not in message
    assert len(message) < 450


@pytest.mark.parametrize(
    ("status", "words", "fatal"),
    [
        (400, "rejected: Something went wrong.", False),
        (401, "API key", True),
        (402, "no credit", True),
        (403, "may not use", True),
        (404, "not found", True),
    ],
)
def test_a_refusal_is_explained_and_not_tried_again(wire, status, words, fatal, provider, connect):
    provider.will_send(failure(status))

    error = error_from(connect(wire))

    assert words in str(error)
    assert error.fatal == fatal
    assert len(provider.requests) == 1


@pytest.mark.parametrize(
    ("wire", "reply", "words", "fatal"),
    [
        *((w, failure(400, w.too_long), "more text", False) for w in (OpenAI, Anthropic, Gemini)),
        (OpenAI, failure(400, code="content_policy_violation"), "content filter", False),
        (OpenAI, failure(429, code="insufficient_quota"), "no credit", True),
        (Anthropic, failure(400, "Your credit balance is too low."), "no credit", True),
        (Gemini, failure(400, "API key not valid. Please pass a valid API key."), "API key", True),
    ],
)
def test_each_providers_own_wording_is_understood(wire, reply, words, fatal, provider, connect):
    provider.will_send(reply)

    error = error_from(connect(wire))

    assert words in str(error)
    assert error.fatal == fatal
    assert len(provider.requests) == 1


def test_a_missing_key_stops_the_run_at_once(wire, connect, clock, monkeypatch):
    for variable in (wire.key_variable, "GOOGLE_API_KEY", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.delenv(variable, raising=False)

    error = error_from(connect(wire, api_key=None))

    assert "missing or wrong" in str(error)
    assert error.fatal
    assert clock.sleeps == []


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"model": "homegrown"}, "provider/model-name"),
        ({"model": "openai/gpt-5", "params": {"temperature": 0.2}}, "temperature"),
    ],
)
def test_options_that_can_never_work_are_fatal(options, words, provider, connect):
    error = error_from(connect(**options))

    assert words in str(error)
    assert error.fatal
    assert provider.requests == []


@pytest.mark.parametrize("status", [400, 401, 500])
@pytest.mark.parametrize("from_environment", [False, True])
def test_an_echoed_key_is_in_no_error_or_log(
    wire, status, from_environment, provider, connect, monkeypatch, caplog
):
    caplog.set_level(logging.INFO)
    provider.will_send(*[failure(status, f"Bad: key={KEY}, or {KEY[:12]}…, or …{KEY[-9:]}")] * 2)
    if from_environment:
        monkeypatch.setenv(wire.key_variable, KEY)

    error = error_from(connect(wire, api_key=None if from_environment else KEY, max_retries=1))

    assert KEY in provider.requests[0].headers[wire.key_header]
    assert (error.__cause__, error.__context__) == (None, None)
    report = traceback.TracebackException.from_exception(error, capture_locals=True)
    shown = "".join(report.format()) + caplog.text
    assert "Zebra" not in shown
    assert "Quilt" not in shown


@pytest.mark.parametrize(
    ("options", "echo"),
    [
        ({"api_key": "abc"}, "abc"),
        ({"params": {"extra_headers": {"X-Gateway": "Bearer hunter2-x"}}}, "hunter2-x"),
        ({}, "wJalrXUtnFEMIK7MDENGbPxRfiCY"),
        ({}, "ab12*****wxyz"),
    ],
)
def test_other_secrets_are_hidden_and_the_reason_is_kept(options, echo, provider, connect):
    provider.will_send(failure(400, f"Cannot route {echo} today"))
    assert str(error_from(connect(**options))).endswith("Cannot route [hidden] today.")


def test_a_password_in_the_address_is_hidden(provider, connect):
    provider.will_send(failure(400, "Cannot route hunter2 today"))
    address = provider.url.replace("//", "//me:hunter2@")
    assert str(error_from(connect(api_base=address))).endswith("Cannot route [hidden] today.")


def test_a_missing_extra_says_what_to_install(connect, monkeypatch):
    library._import_litellm.cache_clear()
    monkeypatch.setitem(sys.modules, "litellm", None)

    error = error_from(connect())

    assert 'pip install "teachers-aid[litellm]"' in str(error)
    assert error.fatal


FIRST_USE = """
import contextlib, logging, os, sys
from teachers_aid.chat import Message
from teachers_aid.drivers.litellm import LiteLLMDriver
from teachers_aid.drivers.local import LocalDriver
from teachers_aid.errors import DriverError

logging.basicConfig(level=logging.DEBUG)
driver, _ = LiteLLMDriver("openai/gpt-4o", sys.argv[1], "k3y"), LocalDriver()
assert not {"litellm", "mistralrs", "huggingface_hub"} & set(sys.modules)
for each in (driver, LiteLLMDriver("homegrown", sys.argv[1])):
    with contextlib.suppress(DriverError):
        each.send([Message.user("Hello")])
assert "FROM_DOTENV" not in os.environ
print(driver.send([Message.user("Hello")]).text)
"""


def test_litellm_is_imported_late_reads_no_dotenv_and_keeps_off_stdout(
    provider, tmp_path, monkeypatch, pytestconfig
):
    provider.will_send(failure(400), OpenAI.reply("Hello"))
    (tmp_path / ".env").write_text("FROM_DOTENV=1")
    for variable in ("LITELLM_MODE", "LITELLM_LOG"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath))

    command = [sys.executable, "-c", FIRST_USE, provider.url]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert done.stdout == "Hello\n", done.stderr
