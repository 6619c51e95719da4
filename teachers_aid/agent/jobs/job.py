"""Runs sections side by side, and keeps each result, so that a run can stop and go on."""

from __future__ import annotations

import hashlib
import json
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from teachers_aid.agent.drafting.section import SectionOutcome, SectionTask, SectionWriter
from teachers_aid.agent.jobs.calls import Calls
from teachers_aid.agent.result import Result
from teachers_aid.catalog import get_catalog
from teachers_aid.chat import ChatDriver, ChatResponse, Usage
from teachers_aid.conf import SettingsError
from teachers_aid.errors import DriverError, TeachersAidError
from teachers_aid.models import SectionResult
from teachers_aid.scope import Scope
from teachers_aid.validation import PlanBuilder

MAX_WORKERS = 64
_CHARS_PER_TOKEN = 4
_TOKENS_PER_QUESTION = 150


@dataclass(frozen=True)
class Progress:
    done: int
    total: int


@dataclass(frozen=True)
class Estimate:
    """For a model that makes a section's calls in one reply. A rewrite costs one more call."""

    calls: int
    input_tokens: int
    output_tokens: int
    # In US dollars, where the driver knows its prices.
    cost: float | None

    def __str__(self) -> str:
        if not self.calls:
            return "No model calls."
        cost = "cost unknown" if self.cost is None else f"about ${self.cost:.2f}"
        tokens = f"{self.input_tokens:,} tokens in and {self.output_tokens:,} out"
        return f"{self.calls:,} model calls, about {tokens}; {cost}."


@dataclass(frozen=True)
class JobContext:
    scope: Scope
    get_driver: Callable[[], ChatDriver]
    new_builder: Callable[[], PlanBuilder]
    token_budget: int | None = None
    # A scope's jobs share finished sections if they have one name, or no name and the same tasks.
    name: str = ""


class Job(ABC):
    """Only the model calls leave the calling thread, so the database is used from it alone."""

    tasks: Sequence[SectionTask]

    def __init__(self, context: JobContext) -> None:
        self.context = context
        self.scope = context.scope
        self.catalog = get_catalog()
        # Why the sections that are left will not be run.
        self.stopped = ""

    @abstractmethod
    def result(self) -> Result:
        """The plan, from the sections that are finished."""

    @property
    def progress(self) -> Progress:
        return Progress(sum(each.finished for each in self.outcomes.values()), len(self.tasks))

    @property
    def finished(self) -> bool:
        return bool(self.stopped) or self.progress.done == len(self.tasks)

    @property
    def is_whole(self) -> bool:
        """Whether every section is written."""
        return all(outcome.finished and not outcome.failure for outcome in self.outcomes.values())

    @property
    def usage(self) -> Usage:
        return sum((outcome.usage for outcome in self.outcomes.values()), Usage())

    @cached_property
    def outcomes(self) -> dict[str, SectionOutcome]:
        stored = dict(self._stored().values_list("section_key", "result")) if self.tasks else {}
        return {
            task.key: SectionOutcome.model_validate(stored.get(task.fingerprint, {}))
            for task in self.tasks
        }

    def estimate(self) -> Estimate:
        """What the sections that are not finished would take."""
        sizes = [_tokens(self._writer(task)) for task in self._unfinished()]
        sent, written = sum(size[0] for size in sizes), sum(size[1] for size in sizes)
        return Estimate(len(sizes), sent, written, self._cost(sent, written) if sizes else 0.0)

    def restart(self) -> None:
        """A new attempt: failed sections get another try, and spending counts from nothing."""
        for task in self.tasks:
            outcome = self.outcomes[task.key]
            if outcome.failure or outcome.usage.calls:
                outcome.finished &= not outcome.failure
                outcome.failure, outcome.usage = "", Usage()
                self._keep(task, outcome)

    def forget(self) -> None:
        """Delete the kept results, once the plan that they went into is safe."""
        if self.tasks:
            self._stored().delete()

    def run(
        self, workers: int | None = None, on_progress: Callable[[Progress], None] | None = None
    ) -> Result:
        """To the end. Results are kept only if a section is left, for the next run to go on."""
        self.restart()
        self.advance(workers, on_progress=on_progress)
        result = self.result()
        if self.is_whole:
            self.forget()
        return result

    def advance(
        self,
        workers: int | None = None,
        *,
        seconds: float | None = None,
        on_progress: Callable[[Progress], None] | None = None,
        should_stop: Callable[[], bool] = lambda: False,
    ) -> None:
        """After `seconds`, or once `should_stop()`, calls under way end and no new one starts."""
        if workers not in (None, *range(1, MAX_WORKERS + 1)):
            raise TeachersAidError(f"workers must be a number from 1 to {MAX_WORKERS}.")
        waiting = deque(self._unfinished())
        if not waiting:
            return
        driver = self.context.get_driver()
        # A driver that does not say may not be safe on several threads.
        limit = workers or getattr(driver, "max_workers", 1)
        deadline = None if seconds is None else time.monotonic() + seconds
        calls = Calls(driver, limit)
        resumed: deque[SectionWriter] = deque()
        spent = self.usage.total_tokens
        report = on_progress or (lambda progress: None)

        def may_start() -> bool:
            late = deadline is not None and calls.made > 0 and time.monotonic() >= deadline
            return len(calls) < limit and not (self.stopped or late or should_stop())

        report(self.progress)
        try:
            while True:
                while (resumed or waiting) and may_start():
                    writer = resumed[0] if resumed else self._writer(waiting[0])
                    if not self._fits_budget(spent, calls, writer):
                        break
                    (resumed or waiting).popleft()
                    calls.start(writer)
                if not calls:
                    return
                writer, response = calls.next_reply()
                spent += _spent(writer, response)
                self._take(writer, response)
                if not writer.turn.finished:
                    resumed.append(writer)
                report(self.progress)
        finally:
            # After an interrupt: these calls are paid for, so their results are kept too.
            for writer, response in calls.drain():
                self._take(writer, response)

    def _take(self, writer: SectionWriter, response: ChatResponse | DriverError) -> None:
        if isinstance(response, DriverError) and response.fatal:
            self.stopped = f"The model call failed: {response}"
        writer.turn.receive(response)
        self._keep(writer.task, writer.settle())

    def _keep(self, task: SectionTask, outcome: SectionOutcome) -> None:
        row = {"result": outcome.model_dump(mode="json"), **SectionResult.stamp(self.scope)}
        key = {"run_key": self._run_key, "section_key": task.fingerprint}
        # Two statements and no transaction: SQLite cannot always turn a read into a write.
        if not SectionResult.objects.filter(**key).update(**row):
            SectionResult.objects.bulk_create([SectionResult(**key, **row)], ignore_conflicts=True)

    def _fits_budget(self, spent: int, calls: Calls, writer: SectionWriter) -> bool:
        budget = self.context.token_budget
        if budget is None:
            return True
        if spent + sum(sum(_tokens(each)) for each in (writer, *calls.writers)) <= budget:
            return True
        if not calls:
            self.stopped = f"The run stopped at its token budget of {budget:,}."
        return False

    def _unfinished(self) -> list[SectionTask]:
        return [task for task in self.tasks if not self.outcomes[task.key].finished]

    def _writer(self, task: SectionTask) -> SectionWriter:
        return SectionWriter(task, self.catalog, self.scope, self.outcomes[task.key])

    def _cost(self, input_tokens: int, output_tokens: int) -> float | None:
        try:
            estimate_cost = getattr(self.context.get_driver(), "estimate_cost", None)
        except SettingsError:
            return None
        return estimate_cost(input_tokens, output_tokens) if estimate_cost else None

    def _stored(self) -> Any:
        return SectionResult.objects.made_by(self.scope).filter(run_key=self._run_key)

    @cached_property
    def _run_key(self) -> str:
        which = self.context.name or [task.fingerprint for task in self.tasks]
        run = (self.scope.tenant_key, self.scope.user_key, which)
        return hashlib.sha256(ascii(run).encode()).hexdigest()


def _tokens(writer: SectionWriter) -> tuple[int, int]:
    """About how many tokens the section's next call sends, and how many come back."""
    messages, tools = writer.turn.request()
    sent = sum(len(m.content) for m in messages) + len(json.dumps([asdict(t) for t in tools]))
    task = writer.task
    lesson = len(task.text) // _CHARS_PER_TOKEN if task.lesson else 0
    return sent // _CHARS_PER_TOKEN, lesson + task.questions * _TOKENS_PER_QUESTION


def _spent(writer: SectionWriter, response: ChatResponse | DriverError) -> int:
    """A driver that reports no usage is charged the estimate, so that a budget still holds."""
    if isinstance(response, DriverError):
        return 0
    return response.usage.total_tokens or sum(_tokens(writer))
