"""The authoring assistant as one tool of a site's own assistant."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from typing import Any, Self

from asgiref.sync import sync_to_async
from django.db.models import Model

from teachers_aid.agent import TeachersAid
from teachers_aid.agent.result import Result
from teachers_aid.chat import Attachment, ChatDriver, Message, Usage
from teachers_aid.delegation.access import require_author, with_own_user
from teachers_aid.delegation.parent import (
    DELEGATE,
    answer_for,
    delegating_tool,
    for_parent,
    require_task,
)
from teachers_aid.delegation.record import Record
from teachers_aid.delegation.run_data.tools import RUN_DATA_TOOLS, run_data_tools
from teachers_aid.delegation.threads import blocking, own_thread
from teachers_aid.errors import ScopeError
from teachers_aid.models import Proposal
from teachers_aid.models.delegation import Delegation
from teachers_aid.plan import ChangePlan
from teachers_aid.scope import Scope
from teachers_aid.tools import Refused, Tool, ToolResult
from teachers_aid.tools.files import SOURCE_TOOLS

logger = logging.getLogger("teachers_aid")

_NOT_BEGUN = "This turn has not begun. Use it as `with subagent.bind(…) as turn`."
_TAINTS = {
    **dict.fromkeys(RUN_DATA_TOOLS, Delegation.Taint.RUN_DATA),
    **dict.fromkeys(SOURCE_TOOLS, Delegation.Taint.ATTACHMENT),
}
# The turns that this thread or task is inside, the innermost last.
_entered: ContextVar[tuple[Turn, ...]] = ContextVar("teachers_aid_turns", default=())


class Subagent:
    """Holds no scope and no draft, so one instance can serve a whole site."""

    def __init__(self, driver: ChatDriver | None = None) -> None:
        self._driver = driver

    def bind(self, parent_session: Any, scope: Scope) -> Turn:
        """For `with` or `async with`. `parent_session` is the host's key for its conversation."""
        return Turn(parent_session, scope, self._driver)


class Turn:
    """One turn of the parent. It has its own scope and draft, and can be entered once."""

    _is_open_ended = False

    def __init__(self, parent_session: Any, scope: Scope, driver: ChatDriver | None = None) -> None:
        if not isinstance(scope, Scope):
            raise ScopeError("A turn needs a Scope, such as Scope.acting_for(request.user).")
        self._session = _session_key(parent_session)
        self._aid = TeachersAid(with_own_user(scope), driver, check_permissions=True)
        self._tools: dict[str, Tool] = {}
        self._started: Record | None = None
        self._is_open = False
        self._finished = True
        # A parent may run several calls at once, each on a thread of its own.
        self._lock = threading.RLock()
        self._async_exits = AsyncExitStack()
        self.plan = ChangePlan()
        self.usage = Usage()
        # Of the last delegate(), for host code. Its reply is not framed, so give it to no model.
        self.result: Result | None = None

    def __enter__(self) -> Self:
        blocking(self._open)
        _entered.set((*_open_turns(), self))
        return self

    def __exit__(self, error_type: type[BaseException] | None, *details: object) -> None:
        self._leave()
        blocking(self._close, error_type is not None)

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as exits:
            await exits.enter_async_context(own_thread())
            await sync_to_async(self._open)()
            self._async_exits = exits.pop_all()
        _entered.set((*_open_turns(), self))
        return self

    async def __aexit__(self, error_type: type[BaseException] | None, *details: object) -> None:
        self._leave()
        async with self._async_exits:
            await sync_to_async(self._close)(error_type is not None)

    @property
    def delegation(self) -> Delegation:
        return self._record.row

    @property
    def proposal(self) -> Proposal | None:
        """After the block it is pending or applied, or None where nothing was proposed."""
        return self.delegation.proposal

    @property
    def refs(self) -> dict[str, Any]:
        """The id that each ref became, where the proposal was applied as the block ended."""
        return self._record.refs

    @property
    def tainted(self) -> bool:
        return self.delegation.tainted

    def tool(self, attachments: Iterable[Attachment] = ()) -> Tool:
        """The one tool for the parent. The attachments go with the first task that it is given."""
        waiting = list(attachments)

        def delegate(task: Any) -> str:
            with self._inside():
                answer = self._delegate(task, waiting)
                waiting.clear()
            return answer

        return delegating_tool(delegate)

    def tools(self) -> list[Tool]:
        """The underlying tools, for a parent that does the authoring itself."""
        if self._started is None:
            raise ScopeError(_NOT_BEGUN)
        return [
            _through(partial(self._run_and_save, name), tool) for name, tool in self._tools.items()
        ]

    def system_prompt(self) -> str:
        """What a model must be told to use tools()."""
        return blocking(self._aid.system_prompt)

    def delegate(self, task: str, attachments: Iterable[Attachment] = ()) -> str:
        """Run our loop on the task, and return the answer for the parent."""
        return blocking(self._delegate, task, list(attachments))

    async def adelegate(self, task: str, attachments: Iterable[Attachment] = ()) -> str:
        return await sync_to_async(self.delegate)(task, attachments)

    def taint(self) -> None:
        """For a host whose parent has read someone else's text by its own means."""
        blocking(self._taint, Delegation.Taint.HOST)

    def _open(self) -> None:
        with self._lock:
            if self._started:
                raise ScopeError("This turn has been used. Call bind() again for each turn.")
            self._make_tools()
            self._started = Record(self._session, self._aid.scope, self.plan)
            self._is_open = True

    def _leave(self) -> None:
        self._is_open = False
        _entered.set(_open_turns())

    def _close(self, failed: bool) -> None:
        with self._lock:
            try:
                finished = self._finished and not failed
                self._record.close(finished=finished, may_apply=not self._is_open_ended)
            except Exception:
                if not failed:
                    raise
                # The block's own exception may have broken the transaction, and matters more.
                logger.exception("Delegation %s could not be closed.", self.delegation.pk)

    @property
    def _record(self) -> Record:
        if self._started is None:
            raise ScopeError(_NOT_BEGUN)
        return self._started

    @contextmanager
    def _inside(self) -> Iterator[None]:
        # A worker thread of the parent's is inside no turn at all, and is let in.
        if _open_turns()[-1:] not in ((), (self,)):
            raise ScopeError("this tool belongs to another turn.")
        with self._lock:
            if not self._is_open:
                raise ScopeError("this tool's turn is not open. Use the tools of the current turn.")
            yield

    @contextmanager
    def _unfinished_on_error(self) -> Iterator[None]:
        """A parent may swallow the error, and half of a job must not be applied."""
        try:
            yield
        except BaseException:
            self._finished = False
            raise

    def _make_tools(self) -> None:
        tools = [*self._aid.tools(self.plan), *run_data_tools(self._aid.scope)]
        self._tools = {tool.name: tool for tool in tools}

    def _taint(self, cause: str) -> None:
        with self._inside():
            self._record.taint(cause)

    def _run(self, tool: Tool, arguments: Mapping[str, Any]) -> ToolResult:
        with self._inside():
            require_author(self._aid.scope)
            result = tool.call(arguments)
            self._record.note_call(tool.name, result)
            # The write guard is off again here, and the caller has not seen the answer yet.
            if tool.name in _TAINTS and (not isinstance(result, Refused) or result.quoted):
                self._record.taint(_TAINTS[tool.name])
            return result

    def _run_and_save(self, name: str, arguments: Mapping[str, Any]) -> ToolResult:
        with self._inside(), self._unfinished_on_error():
            result = self._run(self._tools[name], arguments)
            self._record.save(hand_in=self._is_open_ended)
            return result

    def _delegate(self, task: str, attachments: Sequence[Attachment]) -> str:
        with self._inside():
            require_author(self._aid.scope)
            require_task(task)
            with self._unfinished_on_error():
                if attachments:
                    self._record.taint(Delegation.Taint.ATTACHMENT)
                self._record.note_call(DELEGATE)
                self._record.save()
                self.result = self._loop(Message.user(task, attachments))
            self.usage += self.result.usage
            # The tools of tools() remember the plan as they last saw it.
            self._make_tools()
            return answer_for(self.result, self.proposal)

    def _loop(self, message: Message) -> Result:
        history = self.result.history if self.result else []
        chat = self._aid.chat([*history, message], self.plan, self._for_our_loop)
        while self._is_open and not chat.finished:
            require_author(self._aid.scope)
            chat.step()
            self._record.save()
        result = chat.result()
        self._finished &= chat.finished and not result.error
        return result

    def _for_our_loop(self, tools: list[Tool]) -> list[Tool]:
        offered = (*tools, *run_data_tools(self._aid.scope))
        return [_through(partial(self._run, tool), tool) for tool in offered]


class OpenEndedTurn(Turn):
    """For a parent that may never say that it is done, and may read files that we never see.

    Its work is with the reviewers after each call, and is never applied without one of them.
    """

    _is_open_ended = True

    def is_with_reviewer(self) -> bool:
        return self._record.is_with_reviewer()


def _through(call: Callable[[Any], ToolResult], tool: Tool) -> Tool:
    """The same tool to a model, but every call of it goes through the turn."""
    return replace(tool, handler=partial(for_parent, call), scope=None)


def _open_turns() -> tuple[Turn, ...]:
    return tuple(turn for turn in _entered.get() if turn._is_open)


def _session_key(session: Any) -> str:
    if isinstance(session, Model):
        session = session.pk and f"{session._meta.label}:{session.pk}"
    key = "" if session is None else str(session)
    if not 0 < len(key) <= 255 or not key.isprintable():
        raise ScopeError(
            "parent_session must be the conversation's own key, of 1 to 255 printable characters."
        )
    return key
