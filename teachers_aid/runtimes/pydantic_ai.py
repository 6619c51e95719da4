"""Our tools as pydantic-ai's."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from teachers_aid.drivers.extras import require

if TYPE_CHECKING:
    import pydantic_ai

    from teachers_aid.tools import Tool


def as_tool(tool: Tool) -> pydantic_ai.Tool[Any]:
    """For `turn.tool()`. A refusal is an ordinary answer, and uses none of the agent's retries."""
    library = require("pydantic_ai", extra="pydantic-ai")

    async def run(**arguments: Any) -> str:
        return await tool.arun(arguments)

    # Sequential, because a call may refer to what the call before it proposed.
    adapted: pydantic_ai.Tool[Any] = library.Tool.from_schema(
        run, tool.name, tool.description, tool.parameters, sequential=True
    )
    return adapted


def as_tools(tools: Iterable[Tool]) -> list[pydantic_ai.Tool[Any]]:
    """For `turn.tools()` or `aid.tools(plan)`."""
    return [as_tool(tool) for tool in tools]
