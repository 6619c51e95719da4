from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from teachers_aid.chat import ChatResponse, Message, ToolDefinition
from teachers_aid.drivers.local import conversation, drafting
from teachers_aid.drivers.local.runtime import DESCRIPTION, Session


class LocalDriver:
    """Needs no key and no server. Each reply is text, or one tool call."""

    description = DESCRIPTION
    # One call keeps every core busy.
    max_workers = 1

    def send(
        self, messages: Sequence[Message], tools: Sequence[ToolDefinition] = ()
    ) -> ChatResponse:
        session = Session()
        response = drafting.reply(session, messages, tools)
        response = response or conversation.reply(session, messages, tools)
        return replace(response, usage=session.usage)

    def native_mime_types(self) -> Sequence[str]:
        return ()

    def estimate_cost(self, input_tokens: int, output_tokens: int) -> float:
        return 0.0
