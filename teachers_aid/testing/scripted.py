"""A driver that says what a test tells it to."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from teachers_aid.chat import ChatResponse, Message, ToolCall, ToolDefinition
from teachers_aid.chat.tasks import DesignCourse, ReadBrief, ReadLesson, ReadQuestions, Task
from teachers_aid.errors import DriverError

Responder = Callable[[Sequence[Message], Sequence[ToolDefinition]], ChatResponse]
Step = ChatResponse | Responder | BaseException


def say(text: str) -> ChatResponse:
    return ChatResponse(text)


def call(tool: str, /, **arguments: Any) -> ChatResponse:
    return ChatResponse(tool_calls=[ToolCall("", tool, arguments)])


def calls(*each: ChatResponse) -> ChatResponse:
    """Several calls in one reply."""
    return ChatResponse(tool_calls=[one for response in each for one in response.tool_calls])


@dataclass(frozen=True)
class Sent:
    messages: list[Message]
    tools: list[ToolDefinition]


class ScriptedDriver:
    """Gives each step of a script in turn, or lets one function answer every call.

    A step is a response, an exception to raise, or a function of (messages, tools). A script
    is asked for second readings only with `reads=True`, and a function unless `reads=False`.
    Only such a function is asked to design a course, unless `designs` says otherwise.
    """

    def __init__(
        self,
        script: Iterable[Step] | Responder = (),
        native_mime_types: Sequence[str] = (),
        *,
        reads: bool | None = None,
        designs: bool | None = None,
    ) -> None:
        reads = callable(script) if reads is None else reads
        designs = reads and callable(script) if designs is None else designs
        self.declines: tuple[type[Task], ...] = () if reads else (ReadLesson, ReadQuestions)
        self.declines += () if designs else (DesignCourse, ReadBrief)
        self._steps = itertools.repeat(script) if callable(script) else iter(list(script))
        self._native_mime_types = tuple(native_mime_types)
        self._ids = itertools.count(1)
        # Everything that the driver was sent.
        self.requests: list[Sent] = []

    def native_mime_types(self) -> Sequence[str]:
        return self._native_mime_types

    def send(
        self, messages: Sequence[Message], tools: Sequence[ToolDefinition] = ()
    ) -> ChatResponse:
        self.requests.append(Sent(list(messages), list(tools)))
        step = next(self._steps, DriverError("The script has no more replies."))
        if isinstance(step, BaseException):
            raise step
        response = step(messages, tools) if callable(step) else step
        named = [replace(c, id=c.id or f"call-{next(self._ids)}") for c in response.tool_calls]
        return replace(response, tool_calls=named)
