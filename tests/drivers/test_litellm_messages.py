import base64
import json
from copy import deepcopy

import pytest

from teachers_aid.chat import Attachment, ChatDriver, Message, ToolCall, ToolDefinition
from teachers_aid.errors import DriverError
from tests.drivers.wires import SIGNATURE, Anthropic, Gemini, OpenAI

ASK = [Message.system("Be brief."), Message.user("Add one.")]
ADD = ToolDefinition(
    "add",
    "Adds a number.",
    {"type": "object", "properties": {"x": {"type": "integer"}}, "additionalProperties": False},
)


def carried_on(response):
    """The conversation after the reply's calls are answered, stored as JSON and read back."""
    messages = [
        *ASK,
        Message.assistant(response.text, response.tool_calls, response.state),
        *(Message.tool(call.id, "Recorded.") for call in response.tool_calls),
    ]
    return [Message.from_dict(json.loads(json.dumps(each.to_dict()))) for each in messages]


def test_a_text_reply_comes_with_its_tokens_and_cost(wire, provider, connect):
    provider.will_send(wire.reply("Hello"))
    driver = connect(wire)

    response = driver.send(ASK)

    assert isinstance(driver, ChatDriver)
    assert (response.text, list(response.tool_calls), response.cut_off) == ("Hello", [], False)
    assert (response.usage.input_tokens, response.usage.output_tokens) == (10, 5)
    assert response.usage.cost == pytest.approx(driver.estimate_cost(10, 5))
    assert response.usage.cost > 0
    assert "k3y" in provider.requests[0].headers[wire.key_header]


def test_an_unknown_model_has_an_unknown_cost_and_reads_no_files(provider, connect):
    provider.will_send(OpenAI.reply("Hello") | {"model": "homegrown"})
    driver = connect(model="openai/homegrown")

    usage = driver.send(ASK).usage

    assert (usage.total_tokens, usage.cost) == (15, None)
    assert driver.estimate_cost(10, 5) is None
    assert not driver.native_mime_types()


def test_an_estimate_for_many_calls_is_not_priced_as_one_long_prompt(connect):
    driver = connect(model="gemini/gemini-2.5-pro")
    assert driver.estimate_cost(10**6, 10**6) == pytest.approx(
        1000 * driver.estimate_cost(1000, 1000)
    )


def test_tools_are_offered_unchanged_and_calls_come_back_parsed(wire, provider, connect):
    provider.will_send(wire.reply(calls=[{"x": 1}, {"x": 2}]))
    schema = deepcopy(ADD.parameters)

    calls = connect(wire).send(ASK, [ADD]).tool_calls

    assert [(call.name, call.arguments, call.error) for call in calls] == [
        ("add", {"x": 1}, ""),
        ("add", {"x": 2}, ""),
    ]
    assert calls[0].id != calls[1].id
    assert "Adds a number." in provider.requests[0].text
    assert ADD.parameters == schema


def test_sampling_and_tool_choice_are_left_to_the_provider(wire, provider, connect):
    provider.will_send(wire.reply("Hello"), wire.reply("Hello"))

    connect(wire).send(ASK, [ADD])
    connect(wire, params={"max_tokens": 777}).send(ASK, [ADD])

    default, chosen = (request.text for request in provider.requests)
    assert not any(word in default for word in ("temperature", "tool_choice", "toolConfig"))
    assert "777" in chosen


@pytest.mark.parametrize("tools", [[ADD], []])
def test_a_stored_conversation_carries_on_with_its_signatures(wire, tools, provider, connect):
    provider.will_send(wire.reply("Adding.", calls=[{"x": 41}]), wire.reply("Done"))
    history = carried_on(connect(wire).send(ASK, [ADD]))
    before = deepcopy(history)

    assert connect(wire).send(history, tools).text == "Done"

    sent = provider.requests[1].text
    assert all(part in sent for part in ("Adding.", "41", "Recorded."))
    assert (SIGNATURE in sent) == (wire is Gemini or (wire is Anthropic and bool(tools)))
    assert history == before


@pytest.mark.parametrize("first", [Anthropic, Gemini])
def test_signatures_are_not_sent_to_another_model(first, provider, connect):
    provider.will_send(first.reply(calls=[{"x": 1}]), OpenAI.reply("Done"))

    connect(OpenAI).send(carried_on(connect(first).send(ASK, [ADD])), [ADD])

    assert SIGNATURE not in provider.requests[1].text


@pytest.mark.parametrize("arguments", ['{"x": 1', "[1]", "null", '{"x": NaN}', "x=1", "x" * 5000])
def test_broken_arguments_are_quoted_in_an_error_and_never_replayed(arguments, provider, connect):
    provider.will_send(OpenAI.reply(calls=[arguments]), OpenAI.reply("Sorry"))
    driver = connect()

    response = driver.send(ASK, [ADD])
    driver.send(carried_on(response), [ADD])

    (call,) = response.tool_calls
    assert call.arguments == {}
    assert arguments[:100] in call.error
    assert len(call.error) < 1000
    assert (
        provider.requests[1].body["messages"][2]["tool_calls"][0]["function"]["arguments"] == "{}"
    )


def test_empty_arguments_are_an_empty_object(provider, connect):
    provider.will_send(OpenAI.reply(calls=[""]))
    assert connect().send(ASK, [ADD]).tool_calls == [ToolCall("call00000", "add", {})]


def test_the_call_that_the_token_limit_cut_must_not_run(wire, provider, connect):
    provider.will_send(wire.reply(calls=[{"x": 1}, {"x": 2}], reason=wire.cut_off))

    response = connect(wire).send(ASK, [ADD])

    whole, cut = response.tool_calls
    assert response.cut_off
    assert (whole.arguments, whole.error) == ({"x": 1}, "")
    assert cut.arguments == {}
    assert "token limit" in cut.error


def test_text_that_was_cut_off_says_so(wire, provider, connect):
    provider.will_send(wire.reply("Once upon a", reason=wire.cut_off))
    response = connect(wire).send(ASK)
    assert (response.text, response.cut_off) == ("Once upon a", True)


def test_a_reply_that_says_nothing_is_counted_and_left_out_of_the_next_call(
    wire, provider, connect
):
    provider.will_send(wire.reply(), wire.reply("Hello"))
    driver = connect(wire)

    response = driver.send(ASK)
    driver.send([*carried_on(response), Message.user("Well?")])

    assert (response.text, list(response.tool_calls), response.usage.input_tokens) == ("", [], 10)
    sent = provider.requests[1].body
    assert {each["role"] for each in sent.get("messages") or sent["contents"]} <= {"system", "user"}


@pytest.mark.parametrize(("wire", "field"), [(OpenAI, "choices"), (Gemini, "candidates")])
def test_a_reply_with_no_choices_is_reported_as_empty(wire, field, provider, connect):
    provider.will_send(wire.reply() | {field: []})
    with pytest.raises(DriverError, match="empty reply"):
        connect(wire).send(ASK)


def test_calls_in_a_filtered_reply_are_not_returned(wire, provider, connect):
    provider.will_send(wire.reply(calls=[{"x": 1}], reason=wire.filtered))
    with pytest.raises(DriverError, match="content filter") as caught:
        connect(wire).send(ASK, [ADD])
    assert not caught.value.fatal


@pytest.mark.parametrize("name", ["handbook.pdf", "chart.png"])
def test_native_files_are_sent_inline(wire, name, provider, connect):
    provider.will_send(wire.reply("Read"))
    file = Attachment.from_bytes(b"the bytes of the file", name)
    driver = connect(wire)

    driver.send([Message.user("Read this.", [file])])

    assert file.mime_type in driver.native_mime_types()
    sent = provider.requests[0].text
    assert all(part in sent for part in (base64.b64encode(file.data).decode(), file.mime_type))
    assert "Read this." in sent


@pytest.mark.parametrize("types", [[], ["image/png"]])
def test_a_setting_overrides_the_native_types(types, connect):
    assert connect(native_mime_types=types).native_mime_types() == types


def test_only_claude_gets_cache_marks(wire, provider, connect):
    provider.will_send(wire.reply(calls=[{"x": 1}]), wire.reply("Done"))
    driver = connect(wire)

    driver.send(carried_on(driver.send(ASK, [ADD])), [ADD])

    marks = [request.text.count("cache_control") for request in provider.requests]
    assert marks == ([1, 2] if wire is Anthropic else [0, 0])
