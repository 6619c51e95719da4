"""The model calls of a job that are under way."""

from __future__ import annotations

from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from teachers_aid.agent.jobs.estimate import tokens_in
from teachers_aid.agent.jobs.work import Reply, Work, Worker
from teachers_aid.agent.turn import Request, guarded, send
from teachers_aid.chat import ChatDriver
from teachers_aid.chat.tasks import Answer, Task, TaskDriver
from teachers_aid.errors import DriverError
from teachers_aid.translation import gettext as _
from teachers_aid.translation import persons_language, speaking


@dataclass
class ModelCall:
    work: Work[Any]
    worker: Worker
    driver: ChatDriver

    @cached_property
    def request(self) -> Request:
        return self.worker.request()

    @cached_property
    def tokens(self) -> int:
        """About how many go and come back."""
        return tokens_in(self.request) + self.work.reply_tokens


class Calls:
    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._pool = ThreadPoolExecutor(workers, "teachers-aid") if workers > 1 else None
        self._running: dict[Future[Reply], ModelCall] = {}
        self.made = 0

    def __len__(self) -> int:
        return len(self._running)

    @property
    def tokens(self) -> int:
        return sum(call.tokens for call in self._running.values())

    def has_room(self, driver: ChatDriver, limit: int) -> bool:
        own = sum(call.driver is driver for call in self._running.values())
        return own < limit and len(self) < self._workers

    def start(self, call: ModelCall) -> None:
        arguments = call.driver, call.worker.task, call.request
        if self._pool:
            future = self._pool.submit(_ask_in, persons_language(), *arguments)
        else:
            future = Future()
            future.set_result(_ask(*arguments))
        self._running[future] = call

    def next_reply(self) -> tuple[ModelCall, Reply]:
        done = wait(self._running, return_when=FIRST_COMPLETED).done
        future = next(future for future in self._running if future in done)
        self.made += 1
        return self._running.pop(future), future.result()

    def drain(self) -> list[tuple[ModelCall, Reply]]:
        if self._pool:
            self._pool.shutdown()
        done = self._running.items()
        return [(call, future.result()) for future, call in done if not future.exception()]


def _ask_in(language: str | None, driver: ChatDriver, task: Task, request: Request) -> Reply:
    """A new thread has no language, and a driver's errors are for the teacher."""
    with speaking(language):
        return _ask(driver, task, request)


def _ask(driver: ChatDriver, task: Task, request: Request) -> Reply:
    answer = guarded(lambda: driver.perform(task)) if isinstance(driver, TaskDriver) else None
    if answer is None:
        return send(driver, request)
    if not isinstance(answer, Answer | DriverError):
        return DriverError(
            _("The driver gave a %(kind)s, not an Answer.") % {"kind": type(answer).__name__}
        )
    return answer
