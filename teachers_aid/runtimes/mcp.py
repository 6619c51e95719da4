"""An MCP server over our tools. What a client proposes waits for a person's review."""

from __future__ import annotations

import logging
import sys
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Any

from asgiref.sync import async_to_sync, sync_to_async

from teachers_aid.delegation.subagent import OpenEndedTurn
from teachers_aid.delegation.threads import close_idle_connections
from teachers_aid.drivers.extras import require
from teachers_aid.scope import Scope
from teachers_aid.tools import Recorded, Refused, ToolResult
from teachers_aid.tools.tool import unknown_tool

if TYPE_CHECKING:
    from mcp.server.lowlevel import Server

logger = logging.getLogger("teachers_aid")


def serve(scope: Scope) -> None:
    """Serve one client on stdin and stdout, until it disconnects."""
    require("mcp", extra="mcp")
    with server_for(scope) as server:
        # This way the ORM stays on the calling thread.
        async_to_sync(_serve_stdio)(server)


@contextmanager
def server_for(scope: Scope) -> Iterator[Server[Any]]:
    """A server for one client, for any transport."""
    require("mcp", extra="mcp")
    # On stdio, a print() in the host's code would corrupt the protocol.
    with redirect_stdout(sys.stderr):
        session = _Session(scope)
        server = _server(session)
    try:
        yield server
    finally:
        with redirect_stdout(sys.stderr):
            session.close()


async def _serve_stdio(server: Server[Any]) -> None:
    from mcp.server.stdio import stdio_server

    async with stdio_server() as (incoming, outgoing):
        with redirect_stdout(sys.stderr):
            await server.run(incoming, outgoing, server.create_initialization_options())


class _Session:
    """A client may stay for days, so a new turn begins whenever a person takes up its proposal."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._key = f"mcp:{uuid.uuid4().hex}"
        self._begin()

    def call(self, name: str, arguments: Mapping[str, Any]) -> tuple[str, bool]:
        """The answer, and whether it is a refusal."""
        try:
            news = self._begin_again() if self.turn.is_with_reviewer() else ""
            result = self._run(name, arguments)
            if isinstance(result, Recorded) and self.turn.proposal:
                news = f" Proposal {self.turn.proposal.pk} waits for a person's review.{news}"
        except Exception:
            logger.exception("The tool %s failed.", name)
            news, result = "", Refused("the call failed on the server, whose log has the cause.")
        finally:
            # The database would drop a connection that waits hours for the next call.
            close_idle_connections()
        return f"{result}{news}", isinstance(result, Refused)

    def close(self) -> None:
        self.turn.__exit__(None)

    def _run(self, name: str, arguments: Mapping[str, Any]) -> ToolResult:
        if name not in self.tools:
            return unknown_tool(name, self.tools)
        return self.tools[name].call(arguments)

    def _begin(self) -> None:
        self.turn = OpenEndedTurn(self._key, self._scope).__enter__()
        self.tools = {tool.name: tool for tool in self.turn.tools()}

    def _begin_again(self) -> str:
        self.close()
        earlier = self.turn.proposal
        self._begin()
        state = f"Proposal {earlier.pk} is now {earlier.status}" if earlier else "It is gone"
        return (
            f"\nA person has taken up what you proposed earlier. {state}. Its $refs are no "
            "longer valid, and what you propose from here on is a new proposal."
        )


def _server(session: _Session) -> Server[Any]:
    from mcp import types
    from mcp.server.lowlevel import Server

    tools = [
        types.Tool(
            name=tool.name,
            description=tool.description,
            input_schema=tool.parameters,
            annotations=types.ToolAnnotations(
                read_only_hint=not tool.proposes,
                destructive_hint=False,
                open_world_hint=False,
            ),
        )
        for tool in session.tools.values()
    ]

    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        answer, is_error = await sync_to_async(session.call)(params.name, params.arguments or {})
        content = types.TextContent(type="text", text=answer)
        return types.CallToolResult(content=[content], is_error=is_error)

    return Server(
        "teachers-aid",
        instructions=session.turn.system_prompt(),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
