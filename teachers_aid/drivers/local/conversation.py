"""Tool calls from a model whose chat format has none: first the tool's name, then its arguments."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any
from uuid import uuid4

from teachers_aid.chat import ChatResponse, Message, ToolDefinition
from teachers_aid.drivers.calls import parse_call
from teachers_aid.drivers.local.runtime import Session

_REPLY = "Reply:"
_CALL = "Call "
_MOST_TOKENS = 1000


def reply(
    session: Session, messages: Sequence[Message], tools: Sequence[ToolDefinition]
) -> ChatResponse:
    prompt = session.chat_prompt(_turns(messages, tools))
    # A lone tool is offered in order to be called.
    must_call = len(tools) == 1 and messages[-1].role == "user"
    if tool := tools[0] if must_call else _choose_tool(session, prompt, tools):
        return _call(session, messages, tool)
    text = session.complete(prompt + (_REPLY if tools else ""), max_tokens=_MOST_TOKENS)
    return ChatResponse(text.text.strip(), cut_off=text.cut_off)


def _call(session: Session, messages: Sequence[Message], tool: ToolDefinition) -> ChatResponse:
    prompt = f"{session.chat_prompt(_turns(messages, [tool]))}{_CALL}{tool.name}:\n"
    written = session.complete(prompt, grammar=_grammar(tool.parameters), max_tokens=_MOST_TOKENS)
    tool_call = parse_call(
        f"call_{uuid4().hex[:12]}", tool.name, written.text, cut_off=written.cut_off
    )
    return ChatResponse(tool_calls=[tool_call], cut_off=written.cut_off)


def _choose_tool(
    session: Session, prompt: str, tools: Sequence[ToolDefinition]
) -> ToolDefinition | None:
    if not tools:
        return None
    by_opening = {f"{_CALL}{tool.name}:": tool for tool in tools}
    grammar = "|".join(re.escape(opening) for opening in (*by_opening, _REPLY))
    return by_opening.get(session.complete(prompt, grammar=grammar, max_tokens=80).text)


def _turns(
    messages: Sequence[Message], tools: Sequence[ToolDefinition]
) -> Iterator[tuple[str, str]]:
    system = [message.content for message in messages if message.role == "system"]
    if instructions := "\n\n".join([*system, *_describe(tools)]):
        yield "system", instructions
    for message in messages:
        if message.role == "tool":
            yield "user", f"Result of the call: {message.content}"
        elif message.role == "user":
            yield "user", message.content
        elif message.role == "assistant":
            text = f"{_REPLY} {message.content}" if tools else message.content
            calls = (f"{_CALL}{each.name}:\n{_json(each.arguments)}" for each in message.tool_calls)
            yield "assistant", "\n".join(calls) or text


def _describe(tools: Sequence[ToolDefinition]) -> Iterator[str]:
    """Every schema at once would fill the context, so one is shown when its tool is chosen."""
    if tools:
        yield f'Begin with "{_CALL}TOOL:" to use a tool, or with "{_REPLY}" to answer. Tools:'
        yield "\n".join(f"- {tool.name}: {tool.description}" for tool in tools)
    if len(tools) == 1:
        yield f"Its arguments are a JSON object with this schema: {_json(tools[0].parameters)}"


def _grammar(schema: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "additionalProperties": False,
        **schema,
        # The app checks the arguments, so a keyword that the grammar cannot express may pass.
        "x-guidance": {
            "lenient": True,
            "whitespace_flexible": False,
            "item_separator": ", ",
            "key_separator": ": ",
        },
    }


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
