"""What passes between the loop and a driver."""

from teachers_aid.chat.attachment import Attachment
from teachers_aid.chat.driver import ChatDriver, ChatResponse, NativeLimits, ToolDefinition, Usage
from teachers_aid.chat.message import Message, ToolCall

__all__ = [
    "Attachment",
    "ChatDriver",
    "ChatResponse",
    "Message",
    "NativeLimits",
    "ToolCall",
    "ToolDefinition",
    "Usage",
]
