"""Our messages in litellm's format, and its replies in ours."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import asdict
from typing import Any

from teachers_aid.chat import Attachment, ChatResponse, Message, ToolCall, ToolDefinition, Usage
from teachers_aid.drivers.calls import parse_call
from teachers_aid.drivers.litellm.failures import FILTERED
from teachers_aid.drivers.litellm.model import Model
from teachers_aid.errors import DriverError
from teachers_aid.translation import gettext as _

Json = dict[str, Any]

# Where litellm keeps a reply's signed or encrypted thinking.
_THINKING = ("thinking_blocks", "reasoning_items", "reasoning_content", "provider_specific_fields")


class Request:
    """One call. Claude takes its thinking back only if all before it is as it was then.

    So each reply's state holds a digest of what it answered, and its thinking is left out once
    the tools, the prompt or the history have changed.
    """

    def __init__(
        self,
        messages: Sequence[Message],
        tools: Sequence[ToolDefinition],
        model: Model,
        *,
        replay_thinking: bool = True,
    ) -> None:
        self._model = model
        # Unless told, OpenAI's current models fill every optional argument.
        self._tools = [
            {"type": "function", "function": asdict(tool) | {"strict": False}} for tool in tools
        ]
        self._messages: list[Json] = []
        self._digest = hashlib.sha256(_canonical(self._tools))
        for message in messages:
            if _is_silence(message):
                continue
            written = _message(message, model.name)
            is_stale = model.is_claude and message.state.get("after") != self._digest.hexdigest()
            if is_stale or not replay_thinking:
                written = _without(written, *_THINKING)
            self._messages.append(written)
            self._digest.update(_canonical(written))

    @property
    def has_thinking(self) -> bool:
        return any(name in message for message in self._messages for name in _THINKING)

    def body(self) -> Json:
        """A new copy each time, since litellm edits schemas and messages in place."""
        body: Json = {"model": self._model.name, "messages": deepcopy(self._messages)}
        if self._model.is_claude:
            _mark_for_caching(body["messages"])
        if self._tools:
            body["tools"] = deepcopy(self._tools)
        return body

    def read_reply(self, reply: Any) -> ChatResponse:
        if not reply.choices:
            raise DriverError(_("%(name)s sent an empty reply.") % {"name": self._model.name})
        choice = reply.choices[0]
        if choice.finish_reason == "content_filter":
            raise DriverError(_(FILTERED))
        # Gemini's cut-off calls arrive with the reason "tool_calls".
        extras = getattr(choice, "provider_specific_fields", None) or {}
        cut_off = (
            choice.finish_reason == "length" or extras.get("native_finish_reason") == "MAX_TOKENS"
        )
        calls = choice.message.tool_calls or []
        return ChatResponse(
            text=choice.message.content or "",
            tool_calls=[_read_call(call, cut_off=cut_off and call is calls[-1]) for call in calls],
            usage=_usage(reply, self._model),
            state=_state(choice.message, self._model.name) | {"after": self._digest.hexdigest()},
            cut_off=cut_off,
        )


def _canonical(value: Any) -> bytes:
    return json.dumps(value, sort_keys=True, default=str).encode()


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
    state = message.state if message.state.get("model") == model else {}
    written = {**state.get("message", {}), "role": "assistant", "content": message.content or None}
    if message.tool_calls:
        written["tool_calls"] = [
            {
                **state.get("calls", {}).get(call.id, {}),
                "id": call.id,
                "type": "function",
                "function": {
                    "name": call.name,
                    # Sorted, as a database may give the keys back in another order.
                    "arguments": json.dumps(call.arguments, ensure_ascii=False, sort_keys=True),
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
        if message["role"] == "tool":
            # Its content must have the same shape in the next call, where it has no mark.
            message["cache_control"] = {"type": "ephemeral"}
        elif content := message["content"]:
            parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
            message["content"] = [*parts[:-1], parts[-1] | {"cache_control": {"type": "ephemeral"}}]


def _read_call(call: Any, *, cut_off: bool) -> ToolCall:
    function = call.function
    return parse_call(call.id, function.name or "", function.arguments or "", cut_off=cut_off)


def _usage(reply: Any, model: Model) -> Usage:
    usage = getattr(reply, "usage", None)
    if usage is None:
        return Usage()
    return Usage(usage.prompt_tokens or 0, usage.completion_tokens or 0, model.cost_of(reply))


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
