"""From the text that a model wrote as a tool's arguments to a ToolCall."""

import json
from typing import NoReturn

from teachers_aid.chat import ToolCall
from teachers_aid.chat.framing import truncate

CUT_OFF = "The token limit cut this call off, so it was not run. Send it again, shorter if need be."


def parse_call(id: str, name: str, arguments: str, *, cut_off: bool = False) -> ToolCall:
    """A call that must not run keeps no arguments: providers refuse to replay broken ones."""
    if cut_off:
        return ToolCall(id, name, error=CUT_OFF)
    try:
        parsed = json.loads(arguments.strip() or "{}", parse_constant=_refuse_constant)
    except (ValueError, RecursionError):
        parsed = None
    if isinstance(parsed, dict):
        return ToolCall(id, name, parsed)
    error = f"The arguments must be one valid JSON object. You sent: {truncate(arguments, 500)}"
    return ToolCall(id, name, error=error)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON.")
