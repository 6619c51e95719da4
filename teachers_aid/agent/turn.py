"""The loop, one step at a time. Whoever drives it makes the model calls, on any thread."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace

from django.core.exceptions import ImproperlyConfigured

from teachers_aid.chat import ChatDriver, ChatResponse, Message, ToolCall, ToolDefinition, Usage
from teachers_aid.errors import DriverError
from teachers_aid.tools import Refused, Tool, ToolResult
from teachers_aid.tools.tool import unknown_tool
from teachers_aid.translation import gettext as _

logger = logging.getLogger("teachers_aid")

# In one reply.
MAX_CALLS = 1_000

Request = tuple[list[Message], list[ToolDefinition]]


def send(driver: ChatDriver, request: Request) -> ChatResponse | DriverError:
    response = guarded(lambda: driver.send(*request))
    if isinstance(response, DriverError):
        return response
    if not isinstance(response, ChatResponse):
        return DriverError(
            _("The driver gave a %(kind)s, not a ChatResponse.") % {"kind": type(response).__name__}
        )
    return replace(response, usage=response.usage or Usage())


def guarded(call: Callable[[], object]) -> object:
    """What a driver's method returns, or a DriverError for what it raises."""
    try:
        return call()
    except DriverError as error:
        return error
    except ImproperlyConfigured:
        raise
    except Exception as error:
        # A host's own driver may put anything in its message, a key too.
        logger.exception("The driver failed.")
        return DriverError(
            _("The driver failed with %(kind)s; see the server's log.")
            % {"kind": type(error).__name__}
        )


class ModelTurn:
    def __init__(
        self,
        opening: Sequence[Message],
        tools: Sequence[Tool],
        max_steps: int,
        *,
        so_far: Sequence[Message] = (),
        is_complete: Callable[[], bool] = lambda: False,
    ) -> None:
        self._opening = list(opening)
        self._tools = {tool.name: tool for tool in tools}
        self._definitions = [tool.definition for tool in tools]
        self._max_steps = max_steps
        self._is_complete = is_complete
        # What the model and the tools have said since the opening.
        self.messages = list(so_far)
        self.usage = Usage()
        self.finished = False
        self.reply = ""
        # Why the turn ended before the model or the app meant it to.
        self.trouble = ""
        self.error: DriverError | None = None
        # The last one, which often says why a model gave up.
        self.refusal: Refused | None = None

    def request(self) -> Request:
        return [*self._opening, *self.messages], list(self._definitions)

    def receive(self, response: ChatResponse | DriverError) -> None:
        if isinstance(response, DriverError):
            self.error = response
            self._stop(_("The model call failed: %(cause)s") % {"cause": response})
            return
        self.usage += replace(response.usage, calls=1)
        self.reply = response.text or ""
        replies = [message for message in self.messages if message.role == "assistant"]
        if not response.tool_calls:
            self._conclude(response)
        elif replies and _batch(replies[-1].tool_calls) == _batch(response.tool_calls):
            self._stop(_("The model repeated its last calls, so it was stopped."))
        else:
            self._run(response)
            if self.finished or self._is_complete():
                self.finished = True
            elif len(replies) + 1 >= self._max_steps:
                self._stop(
                    _("The model used all its %(count)s steps before it finished.")
                    % {"count": self._max_steps}
                )

    def remark(self, text: str) -> None:
        """Tell the model more with the last of the tools' answers."""
        last = self.messages[-1]
        self.messages[-1] = replace(last, content=f"{last.content}\n\n{text}")

    def _conclude(self, response: ChatResponse) -> None:
        if response.cut_off:
            self._stop(_("The model's reply was cut off by its token limit."))
        elif not self.reply.strip():
            self._stop(_("The model gave an empty reply."))
        else:
            self.messages.append(Message.assistant(self.reply, state=response.state))
            self.finished = True

    def _run(self, response: ChatResponse) -> None:
        calls, excess = response.tool_calls[:MAX_CALLS], len(response.tool_calls) - MAX_CALLS
        self.messages.append(Message.assistant(self.reply, calls, response.state))
        for call in calls:
            result = self._answer(call)
            if isinstance(result, Refused):
                self.refusal = result
            self.messages.append(Message.tool(call.id, str(result)))
        if excess > 0:
            self._stop(
                _(
                    "The model made more than %(limit)s calls in one reply, so it was "
                    "stopped. The last %(excess)s were not run."
                )
                % {"limit": f"{MAX_CALLS:,}", "excess": f"{excess:,}"}
            )

    def _answer(self, call: ToolCall) -> ToolResult:
        if call.error:
            return Refused(call.error)
        if call.name not in self._tools:
            return unknown_tool(call.name, self._tools)
        return self._tools[call.name].call(call.arguments)

    def _stop(self, trouble: str) -> None:
        self.trouble, self.finished = trouble, True
        # The history must end with the assistant, or some providers refuse the next turn.
        self.messages.append(Message.assistant(self.reply.strip() or "(I was interrupted.)"))


def _batch(calls: Sequence[ToolCall]) -> list[object]:
    return [(call.name, call.arguments, call.error) for call in calls]
