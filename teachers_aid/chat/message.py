"""One entry of a conversation."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from teachers_aid.chat.attachment import Attachment

Role = Literal["system", "user", "assistant", "tool"]


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: dict[str, Any] = field(default_factory=dict)
    # Why the call must not run (broken JSON, cut off); the loop tells the model this instead.
    error: str = ""


@dataclass(frozen=True)
class Message:
    role: Role
    content: str = ""
    # A driver only ever sees files whose type is among its native_mime_types().
    attachments: tuple[Attachment, ...] = ()
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str = ""
    # What the provider needs back on the next call, such as signed thinking. JSON only.
    state: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def system(cls, content: str) -> Message:
        return cls("system", content)

    @classmethod
    def user(cls, content: str, attachments: Iterable[Attachment] | Attachment = ()) -> Message:
        files = [attachments] if isinstance(attachments, Attachment) else attachments
        return cls("user", content, tuple(files))

    @classmethod
    def assistant(
        cls,
        content: str = "",
        tool_calls: Iterable[ToolCall] = (),
        state: Mapping[str, Any] | None = None,
    ) -> Message:
        return cls("assistant", content, tool_calls=tuple(tool_calls), state=dict(state or {}))

    @classmethod
    def tool(cls, tool_call_id: str, content: str) -> Message:
        return cls("tool", content, tool_call_id=tool_call_id)

    def to_dict(self) -> dict[str, Any]:
        return {
            "role": self.role,
            "content": self.content,
            "attachments": [attachment.to_dict() for attachment in self.attachments],
            "tool_calls": [asdict(call) for call in self.tool_calls],
            "tool_call_id": self.tool_call_id,
            "state": self.state,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Message:
        return cls(
            role=data["role"],
            content=data.get("content", ""),
            attachments=tuple(Attachment.from_dict(item) for item in data.get("attachments", ())),
            tool_calls=tuple(ToolCall(**item) for item in data.get("tool_calls", ())),
            tool_call_id=data.get("tool_call_id", ""),
            state=dict(data.get("state", {})),
        )
