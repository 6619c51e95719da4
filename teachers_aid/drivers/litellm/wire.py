"""Our messages in litellm's format, and its replies in ours."""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import asdict
from typing import Any

from teachers_aid.chat import Attachment, ChatResponse, Message, ToolCall, ToolDefinition, Usage
from teachers_aid.drivers.calls import parse_call
from teachers_aid.drivers.litellm.failures import FILTERED
from teachers_aid.errors import DriverError

Json = dict[str, Any]

# Elsewhere a cache mark is passed on as an unknown field, or starts extra requests.
_CLAUDE = re.compile(r"(?:(?:anthropic|bedrock|vertex_ai)/.*)?claude")


def write_request(messages: Sequence[Message], tools: Sequence[ToolDefinition], model: str) -> Json:
    """Shares nothing with its arguments, since litellm edits schemas and messages in place."""
    written = [_message(message, model) for message in messages if not _is_silence(message)]
    if _CLAUDE.match(model):
        _mark_for_caching(written)
    request: Json = {"model": model, "messages": written}
    if tools:
        request["tools"] = [{"type": "function", "function": asdict(tool)} for tool in tools]
    return request


def read_reply(reply: Any, model: str) -> ChatResponse:
    if not reply.choices:
        raise DriverError(f"{model} sent an empty reply.")
    choice = reply.choices[0]
    if choice.finish_reason == "content_filter":
        raise DriverError(FILTERED)
    # Gemini's cut-off calls arrive with the reason "tool_calls".
    native = (getattr(choice, "provider_specific_fields", None) or {}).get("native_finish_reason")
    cut_off = choice.finish_reason == "length" or native == "MAX_TOKENS"
    calls = choice.message.tool_calls or []
    return ChatResponse(
        text=choice.message.content or "",
        tool_calls=[_read_call(call, cut_off=cut_off and call is calls[-1]) for call in calls],
        usage=_usage(reply),
        state=_state(choice.message, model),
        cut_off=cut_off,
    )


def _is_silence(message: Message) -> bool:
    """Providers send empty replies, but refuse to be sent one."""
    return message.role == "assistant" and not (message.content.strip() or message.tool_calls)


def _message(message: Message, model: str) -> Json:
    if message.role == "tool":
        return {"role": "tool", "tool_call_id": message.tool_call_id, "content": message.content}
    if message.role == "assistant":
        return _assistant_message(message, model)
    if not message.attachments:
        return {"role": message.role, "content": message.content}
    text = [{"type": "text", "text": message.content}] if message.content else []
    return {"role": message.role, "content": [*text, *map(_file_part, message.attachments)]}


def _assistant_message(message: Message, model: str) -> Json:
    # A signature means nothing to another model, and some providers refuse unknown fields.
    state = deepcopy(message.state) if message.state.get("model") == model else {}
    written = {**state.get("message", {}), "role": "assistant", "content": message.content or None}
    if message.tool_calls:
        written["tool_calls"] = [
            {
                **state.get("calls", {}).get(call.id, {}),
                "id": call.id,
                "type": "function",
                "function": {
                    "name": call.name,
                    "arguments": json.dumps(call.arguments, ensure_ascii=False),
                },
            }
            for call in message.tool_calls
        ]
    return written


def _file_part(file: Attachment) -> Json:
    url = f"data:{file.mime_type};base64,{base64.b64encode(file.data).decode('ascii')}"
    if file.mime_type.startswith("image/"):
        return {"type": "image_url", "image_url": {"url": url}}
    return {"type": "file", "file": {"filename": file.name, "file_data": url}}


def _mark_for_caching(messages: list[Json]) -> None:
    """Cache the tools and system prompt, and the conversation once it has gone past one call.

    Writing to the cache costs extra, and most of a draft's turns are a single call.
    """
    marked = [message for message in messages[:1] if message["role"] == "system"]
    if any(message["role"] == "assistant" for message in messages):
        marked.append(messages[-1])
    for message in marked:
        if content := message["content"]:
            parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
            message["content"] = [*parts[:-1], parts[-1] | {"cache_control": {"type": "ephemeral"}}]


def _read_call(call: Any, *, cut_off: bool) -> ToolCall:
    function = call.function
    return parse_call(call.id, function.name or "", function.arguments or "", cut_off=cut_off)


def _usage(reply: Any) -> Usage:
    usage = getattr(reply, "usage", None)
    if usage is None:
        return Usage()
    cost = reply._hidden_params.get("response_cost")
    return Usage(usage.prompt_tokens or 0, usage.completion_tokens or 0, cost)


def _state(message: Any, model: str) -> Json:
    """All of the reply that a Message has no field for, such as signed thinking."""
    extras = message.model_dump(mode="json", exclude_none=True, warnings=False)
    calls = {
        call["id"]: _without(call, "id", "type", "function", "index")
        for call in extras.get("tool_calls", ())
    }
    return {
        "model": model,
        "message": _without(extras, "role", "content", "tool_calls"),
        "calls": calls,
    }


def _without(fields: Json, *names: str) -> Json:
    return {name: value for name, value in fields.items() if name not in names}
