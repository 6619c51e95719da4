"""A long piece of work in stages, which can be estimated, stopped and taken up again."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from teachers_aid.agent.jobs.estimate import Estimate
from teachers_aid.agent.jobs.outcomes import StoredOutcomes
from teachers_aid.agent.jobs.runner import Models, Progress, Runner
from teachers_aid.agent.jobs.work import JobPart
from teachers_aid.agent.result import Result
from teachers_aid.catalog import get_catalog
from teachers_aid.chat import Usage
from teachers_aid.scope import Scope
from teachers_aid.validation import PlanBuilder

OnProgress = Callable[[Progress], None]
Made = TypeVar("Made", bound=Result, covariant=True)


@dataclass(frozen=True)
class JobContext:
    scope: Scope
    models: Models
    new_builder: Callable[[], PlanBuilder]
    token_budget: int | None = None
    # A scope's jobs share finished work if they have one name, or no name and one identity.
    name: str = ""


class Job(ABC, Generic[Made]):
    def __init__(self, context: JobContext) -> None:
        self.context = context
        self.scope = context.scope
        self.catalog = get_catalog()

    @property
    @abstractmethod
    def identity(self) -> object:
        """Plain values that are the same when the same call is made again."""

    @abstractmethod
    def rounds(self, results: Mapping[str, Any]) -> Iterator[Mapping[str, JobPart]]:
        """The parts, by key. A round may rest on the results of those before it.

        It runs once they have ended. Until then it is only estimated, from their results so far.
        """

    @abstractmethod
    def result(self) -> Made:
        """From what the parts have given so far."""

    @cached_property
    def kept(self) -> StoredOutcomes:
        return StoredOutcomes(self.scope, self.context.name or self.identity)

    @cached_property
    def runner(self) -> Runner:
        context = self.context
        return Runner(self.scope, context.models, self.rounds, self.kept, context.token_budget)

    @property
    def progress(self) -> Progress:
        return self.runner.progress

    @property
    def stopped(self) -> str:
        """Why the work that is left will not be run."""
        return self.runner.stopped

    @property
    def failures(self) -> list[str]:
        """The cause, for each part that failed."""
        return self.runner.failures

    @property
    def finished(self) -> bool:
        return self.runner.finished

    @property
    def is_whole(self) -> bool:
        return self.runner.is_whole

    @property
    def usage(self) -> Usage:
        return self.runner.usage

    def estimate(self) -> Estimate:
        """What the work that is not finished would take."""
        return self.runner.estimate()

    def restart(self) -> None:
        self.runner.restart()

    def forget(self) -> None:
        """Delete the kept outcomes, once the plan that they went into is safe."""
        self.runner.outcomes.forget()

    def advance(
        self,
        workers: int | None = None,
        *,
        seconds: float | None = None,
        on_progress: OnProgress | None = None,
        should_stop: Callable[[], bool] = lambda: False,
    ) -> None:
        """After `seconds`, or once `should_stop()`, calls under way end and no new one starts."""
        self.runner.advance(
            workers, seconds=seconds, on_progress=on_progress, should_stop=should_stop
        )

    def run(
        self,
        workers: int | None = None,
        on_progress: OnProgress | None = None,
        *,
        store: Callable[[Result], object] = lambda result: None,
    ) -> Made:
        """To the end. The outcomes are kept if work is left for a next run, or if `store` fails."""
        self.restart()
        self.advance(workers, on_progress=on_progress)
        result = self.result()
        store(result)
        if self.is_whole:
            self.forget()
        return result
