"""What differs between providers, each with its default options."""

import re
from datetime import date
from pathlib import Path

import pytest

from teachers_aid.chat import Message, ToolDefinition
from teachers_aid.drivers.litellm.library import get_litellm
from teachers_aid.errors import DriverError
from tests.drivers.provider import Reply, failure
from tests.drivers.wires import (
    EVERY_WIRE,
    Anthropic,
    Azure,
    Bedrock,
    Gemini,
    Mistral,
    Ollama,
    OpenAI,
    Responses,
)

ROOT = Path(__file__).parents[2]
ASK = [Message.user("Add one.")]
ADD = ToolDefinition("add", "Adds.", {"type": "object", "properties": {"x": {"type": "integer"}}})


def test_every_model_that_the_docs_and_these_tests_name_is_current():
    pages = " ".join(page.read_text() for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    providers = "anthropic|azure|bedrock|gemini|mistral|openai|vertex_ai"
    in_docs = re.findall(rf"\b(?:{providers})/[a-z][\w.:-]*\d[\w.:-]*\w", pages)
    tested = [wire.model.replace("/responses", "") for wire in EVERY_WIRE if wire is not Ollama]
    listed = get_litellm().model_cost

    assert Anthropic.model in in_docs
    for name in {*in_docs, *tested}:
        facts = listed.get(name) or listed[name.partition("/")[2]]
        assert facts["supports_function_calling"], name
        assert facts.get("deprecation_date", "9999") > date.today().isoformat(), name


@pytest.mark.parametrize("wire", EVERY_WIRE)
def test_a_call_and_its_answer_go_round(wire, provider, connect):
    provider.will_send(wire.reply(calls=[{"x": 41}]), wire.reply("Done"))
    driver = connect(wire)

    first = driver.send(ASK, [ADD])
    (call,) = first.tool_calls
    so_far = [
        Message.assistant(first.text, [call], first.state),
        Message.tool(call.id, "It is 42."),
    ]

    assert (call.name, call.arguments, first.usage.total_tokens) == ("add", {"x": 41}, 15)
    assert driver.send([*ASK, *so_far], [ADD]).text == "Done"
    assert "It is 42." in provider.requests[1].text
    assert first.usage.cost == pytest.approx(driver.estimate_cost(10, 5))


@pytest.mark.parametrize("wire", EVERY_WIRE)
def test_openai_is_told_that_optional_arguments_are_optional(wire, provider, connect):
    provider.will_send(wire.reply("Done"))

    connect(wire).send(ASK, [ADD])

    (request,) = provider.requests
    strict = re.findall(r'"strict":\s*(\w+)', request.text)
    assert strict == ["false"] if wire in (OpenAI, Responses, Azure) else set(strict) <= {"false"}
    assert ("/responses" in request.path) == issubclass(wire, Responses)


def test_a_claude_that_litellm_has_no_price_for_is_not_free(provider, connect):
    provider.will_send(Anthropic.reply("Done") | {"model": "claude-sonnet-19"})
    driver = connect(Anthropic, model="anthropic/claude-sonnet-19")

    assert driver.send(ASK).usage.cost is None
    assert driver.estimate_cost(1000, 1000) is None


@pytest.mark.parametrize(
    ("model", "params", "tokens"),
    [
        (Bedrock.model, {}, 32_000),
        ("bedrock/arn:aws:bedrock:eu-west-1:1:application-inference-profile/a", {}, 8_192),
        ("bedrock/amazon.nova-pro-v1:0", {}, 10_000),
        (Bedrock.model, {"max_tokens": 900}, 900),
        (Bedrock.model, {"max_completion_tokens": 900}, 900),
    ],
)
def test_bedrock_is_given_room_for_a_whole_reply(model, params, tokens, provider, connect):
    provider.will_send(Bedrock.reply("Done"))

    connect(Bedrock, model=model, params=Bedrock.options["params"] | params).send(ASK)

    assert provider.requests[0].body["inferenceConfig"]["maxTokens"] == tokens


def test_ollama_gets_a_window_that_holds_the_prompt_and_may_not_cut_it(provider, connect):
    provider.answer = lambda request: Ollama.reply("Done")
    driver = connect(Ollama)

    for words in (1, 10_000, 1, 25_000):
        driver.send([Message.user("word " * words)], [ADD])

    bodies = [request.body for request in provider.requests]
    assert [body["options"]["num_ctx"] for body in bodies] == [16_384, 32_768, 32_768, 40_960]
    assert all(body["truncate"] is False and body["tools"] for body in bodies)
    assert {request.path for request in provider.requests} == {"/api/chat"}


@pytest.mark.parametrize(("words", "params"), [(40_000, {}), (4_000, {"num_ctx": 4_096})])
def test_a_prompt_that_ollama_would_cut_is_refused(words, params, provider, connect):
    with pytest.raises(DriverError, match="more text than"):
        connect(Ollama, params=params).send([Message.user("word " * words)])
    assert provider.requests == []


def test_ollama_is_asked_at_api_base_what_its_model_reads(provider, connect):
    assert not connect(Ollama).native_mime_types()
    provider.shown["capabilities"].append("vision")
    assert "image/png" in connect(Ollama).native_mime_types()


def said(status, message, key="message"):
    return Reply({key: message}, status)


DAILY = [{"violations": [{"quotaId": "GenerateRequestsPerDayPerProject"}]}, {"retryDelay": "9s"}]


@pytest.mark.parametrize(
    ("wire", "reply", "ours"),
    [
        (Bedrock, said(400, "The provided model identifier is invalid."), "not found"),
        (Bedrock, said(400, "Invoking it with on-demand throughput isn't supported."), "not found"),
        (Mistral, said(400, "Invalid model: mistral-huge"), "not found"),
        (Ollama, said(404, "model 'qwen3:8b' not found", "error"), "not found"),
        (Gemini, failure(400, "API key expired. Please renew the API key."), "has expired"),
        (Bedrock, said(403, "The security token included in the request is expired"), "expired"),
        (OpenAI, failure(401, "This project has been archived."), "API key"),
        (Anthropic, failure(400, "You have reached your specified API usage limits."), "spending"),
        (Gemini, failure(429, "Your project has exceeded its monthly spending cap."), "spending"),
        (Responses, failure(429, "Check your plan.", code="insufficient_quota"), "no credit"),
        (Gemini, failure(429, "You exceeded your current quota.", details=DAILY), "used up"),
        (OpenAI, failure(429, "Rate limit reached on requests per day (RPD): 200."), "used up"),
        (Bedrock, said(429, "Too many tokens per day, please wait."), "used up"),
        (Ollama, said(400, "library/gemma:2b does not support tools", "error"), "call tools"),
        (Bedrock, said(400, "This model doesn't support tool use."), "call tools"),
        (Mistral, said(400, "Function calling is not enabled for this model"), "call tools"),
        (OpenAI, failure(404, "No endpoints found that support tool use."), "call tools"),
    ],
)
def test_what_no_later_call_can_mend_stops_at_once_in_the_providers_words(
    wire, reply, ours, provider, connect
):
    provider.will_send(reply)
    theirs = reply.body.get("message") or reply.body["error"]

    with pytest.raises(DriverError) as caught:
        connect(wire).send(ASK, [ADD])

    assert caught.value.fatal
    assert ours in str(caught.value)
    assert (theirs if isinstance(theirs, str) else theirs["message"]) in str(caught.value)
    assert len(provider.requests) == 1


@pytest.mark.parametrize("wire", EVERY_WIRE)
def test_a_limit_for_the_minute_is_waited_out(wire, provider, connect):
    provider.will_send(failure(429, "Too many tokens per minute."), wire.reply("Done"))
    assert connect(wire).send(ASK, [ADD]).text == "Done"
