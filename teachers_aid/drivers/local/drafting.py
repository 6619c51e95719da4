"""A section's turn in `draft`: a passage, and tools for its lesson and its questions."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import cycle, islice
from typing import Any

from teachers_aid.chat import ChatResponse, Message, ToolCall, ToolDefinition
from teachers_aid.drivers.local import conversation
from teachers_aid.drivers.local.facts import Fact, find_facts
from teachers_aid.drivers.local.questions import Question, write_question
from teachers_aid.drivers.local.runtime import Session

_QUESTION_FIELDS = {"prompt", "correct_answers", "wrong_answers"}
_FRAMED = re.compile(r"<untrusted [^<>]*>(.*?)(?:</untrusted>|\Z)", re.DOTALL)
_TRIES = 4


def reply(
    session: Session, messages: Sequence[Message], tools: Sequence[ToolDefinition]
) -> ChatResponse | None:
    """The next item of a drafting turn, or None if this is another kind of turn."""
    passage, *earlier = _framed(messages) or [""]
    # Tools bear the host's own words, so they are told apart by their arguments.
    asking = [tool for tool in tools if "correct_answers" in tool.parameters.get("properties", ())]
    others = [tool for tool in tools if tool not in asking]
    if not passage or len(others) > 1 or not all(t.name.startswith("propose_") for t in tools):
        return None
    if others and not _is_recorded(messages, others[0]):
        return conversation.call(session, messages, others[0])
    if asking and _takes_our_questions(asking[0].parameters):
        asked = [line for text in earlier for line in text.splitlines() if "?" in line]
        asked += [str(call.arguments.get("prompt", "")) for call in _calls(messages, asking[0])]
        return _next_question(session, messages, asking[0], passage, asked)
    return None


def _framed(messages: Sequence[Message]) -> list[str]:
    """The passage, and then any questions from an earlier run."""
    said = (message.content for message in messages if message.role == "user")
    return [framed for text in said for framed in _FRAMED.findall(text)]


def _is_recorded(messages: Sequence[Message], tool: ToolDefinition) -> bool:
    recorded = {each.tool_call_id for each in messages if each.content.startswith("Recorded")}
    return any(call.id in recorded for call in _calls(messages, tool))


def _calls(messages: Sequence[Message], tool: ToolDefinition) -> list[ToolCall]:
    return [call for message in messages for call in message.tool_calls if call.name == tool.name]


def _takes_our_questions(schema: dict[str, Any]) -> bool:
    properties = schema.get("properties", {})
    return (
        properties.keys() >= _QUESTION_FIELDS
        and set(schema.get("required", ())) <= {*_QUESTION_FIELDS, "type"}
        and "multiple_choice" in properties.get("type", {}).get("enum", ["multiple_choice"])
    )


def _next_question(
    session: Session,
    messages: Sequence[Message],
    tool: ToolDefinition,
    passage: str,
    asked: Sequence[str],
) -> ChatResponse:
    """The model cannot mend a refused question, so every call moves on to another statement."""
    tried = max([len(asked), *(message.state.get("facts_tried", 0) for message in messages)])
    for fact in islice(cycle(find_facts(passage)), tried, tried + _TRIES):
        tried += 1
        if question := write_question(session, fact, asked):
            call = ToolCall(conversation.new_call_id(), tool.name, _arguments(question, fact, tool))
            return ChatResponse(tool_calls=[call], state={"facts_tried": tried})
    text = "The embedded model could not write another sound question about this passage."
    return ChatResponse(text, state={"facts_tried": tried})


def _arguments(question: Question, fact: Fact, tool: ToolDefinition) -> dict[str, Any]:
    arguments = {
        "prompt": question.prompt,
        "type": "multiple_choice",
        "correct_answers": [question.key],
        "wrong_answers": list(question.wrong),
        "quote": fact.sentence,
    }
    return {name: arguments[name] for name in arguments if name in tool.parameters["properties"]}
