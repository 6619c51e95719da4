"""The model calls of a job that are under way."""

from __future__ import annotations

from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from teachers_aid.agent.drafting.section import SectionWriter
from teachers_aid.agent.turn import Request, send
from teachers_aid.chat import ChatDriver, ChatResponse
from teachers_aid.errors import DriverError


class Calls:
    def __init__(self, driver: ChatDriver, workers: int) -> None:
        self._driver = driver
        self._pool = ThreadPoolExecutor(workers, "teachers-aid") if workers > 1 else None
        self._running: dict[Future[ChatResponse | DriverError], SectionWriter] = {}
        self.made = 0

    def __len__(self) -> int:
        return len(self._running)

    @property
    def writers(self) -> list[SectionWriter]:
        return list(self._running.values())

    def start(self, writer: SectionWriter) -> None:
        self._running[self._submit(writer.turn.request())] = writer

    def next_reply(self) -> tuple[SectionWriter, ChatResponse | DriverError]:
        future = next(iter(wait(self._running, return_when=FIRST_COMPLETED).done))
        self.made += 1
        return self._running.pop(future), future.result()

    def drain(self) -> list[tuple[SectionWriter, ChatResponse | DriverError]]:
        if self._pool:
            self._pool.shutdown()
        done = self._running.items()
        return [(writer, future.result()) for future, writer in done if not future.exception()]

    def _submit(self, request: Request) -> Future[ChatResponse | DriverError]:
        if self._pool:
            return self._pool.submit(send, self._driver, request)
        future: Future[ChatResponse | DriverError] = Future()
        future.set_result(send(self._driver, request))
        return future
