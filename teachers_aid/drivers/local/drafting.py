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

_LESSON = "propose_lesson"
_QUESTION = "propose_question"
_QUESTION_FIELDS = {"prompt", "correct_answers", "wrong_answers"}
_FRAMED = re.compile(r"<untrusted [^<>]*>(.*?)(?:</untrusted>|\Z)", re.DOTALL)
_TRIES = 4


def reply(
    session: Session, messages: Sequence[Message], tools: Sequence[ToolDefinition]
) -> ChatResponse | None:
    """The next item of a drafting turn, or None if this is another kind of turn."""
    offered = {tool.name: tool for tool in tools}
    passage = _passage(messages)
    if not passage or not offered.keys() <= {_LESSON, _QUESTION}:
        return None
    if _LESSON in offered and not _has_lesson(messages):
        return conversation.call(session, messages, offered[_LESSON])
    if _QUESTION in offered and _takes_our_questions(offered[_QUESTION].parameters):
        return _next_question(session, messages, offered[_QUESTION], passage)
    return None


def _passage(messages: Sequence[Message]) -> str:
    said = (message.content for message in messages if message.role == "user")
    return max((framed for text in said for framed in _FRAMED.findall(text)), key=len, default="")


def _has_lesson(messages: Sequence[Message]) -> bool:
    recorded = {each.tool_call_id for each in messages if each.content.startswith("Recorded")}
    return any(call.id in recorded for call in _calls(messages, _LESSON))


def _calls(messages: Sequence[Message], name: str) -> list[ToolCall]:
    return [call for message in messages for call in message.tool_calls if call.name == name]


def _takes_our_questions(schema: dict[str, Any]) -> bool:
    properties = schema.get("properties", {})
    return (
        properties.keys() >= _QUESTION_FIELDS
        and set(schema.get("required", ())) <= {*_QUESTION_FIELDS, "type"}
        and "multiple_choice" in properties.get("type", {}).get("enum", ["multiple_choice"])
    )


def _next_question(
    session: Session, messages: Sequence[Message], tool: ToolDefinition, passage: str
) -> ChatResponse:
    """The model cannot mend a refused question, so every call moves on to another statement."""
    asked = [str(call.arguments.get("prompt", "")) for call in _calls(messages, _QUESTION)]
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
