"""From the text that a model wrote as a tool's arguments to a ToolCall."""

import json
import re
from typing import NoReturn

from teachers_aid.chat import ToolCall
from teachers_aid.chat.framing import truncate

CUT_OFF = "The token limit cut this call off, so it was not run. Send it again, shorter if need be."
# A model that writes LaTeX or a path often leaves its backslashes single, which JSON forbids.
_ESCAPE = re.compile(r'(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|\\(?!\')')


def parse_call(id: str, name: str, arguments: str, *, cut_off: bool = False) -> ToolCall:
    """A call that must not run keeps no arguments: providers refuse to replay broken ones."""
    if cut_off:
        return ToolCall(id, name, error=CUT_OFF)
    text = _ESCAPE.sub(lambda match: match[1] or r"\\", arguments.strip() or "{}")
    try:
        parsed = json.loads(text, parse_constant=_refuse_constant, strict=False)
    except (ValueError, RecursionError):
        parsed = None
    if isinstance(parsed, dict):
        return ToolCall(id, name, parsed)
    error = f"The arguments must be one valid JSON object. You sent: {truncate(arguments, 500)}"
    return ToolCall(id, name, error=error)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON.")
