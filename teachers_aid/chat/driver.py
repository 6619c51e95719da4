"""The seam to a language model: one call, which runs no tool."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

from teachers_aid.chat.message import Message, ToolCall


@dataclass(frozen=True)
class ToolDefinition:
    """A tool as a model sees it. It has nothing to run."""

    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0
    # In US dollars. None means unknown, which is not the same as free.
    cost: float | None = None
    calls: int = 0

    @property
    def total_tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: Usage) -> Usage:
        costs = [usage.cost for usage in (self, other) if usage != Usage()]
        known = [cost for cost in costs if cost is not None]
        return Usage(
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            sum(known) if known and known == costs else None,
            self.calls + other.calls,
        )


@dataclass(frozen=True)
class ChatResponse:
    text: str = ""
    tool_calls: Sequence[ToolCall] = ()
    # The loop counts the calls, so a driver leaves usage.calls alone.
    usage: Usage = Usage()
    state: dict[str, Any] = field(default_factory=dict)
    # The token limit ended this reply early.
    cut_off: bool = False


@dataclass(frozen=True)
class NativeLimits:
    """What one request may carry as it is. The defaults suit all the large providers."""

    # Of all its PDFs together.
    pages: int = 100
    # Of all its files together. They grow by a third on the wire.
    total_bytes: int = 14_000_000
    pdfs: int = 20
    pdf_bytes: int = 14_000_000
    images: int = 20
    image_bytes: int = 3_700_000
    # Of an image's longer side.
    image_pixels: int = 8_000


@runtime_checkable
class ChatDriver(Protocol):
    """Raises DriverError when a call fails, and may be called from several threads.

    A driver may also have `max_workers`, the most calls that are worth making at once,
    `estimate_cost(input_tokens, output_tokens) -> float | None` and `native_limits()`.
    """

    def send(
        self, messages: Sequence[Message], tools: Sequence[ToolDefinition] = ()
    ) -> ChatResponse: ...

    def native_mime_types(self) -> Sequence[str]: ...
