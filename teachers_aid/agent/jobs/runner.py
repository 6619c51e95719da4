"""Runs the work that a job's parts ask for, side by side, within its budget and its time."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

from teachers_aid.agent.jobs.calls import Calls, ModelCall
from teachers_aid.agent.jobs.estimate import Estimate, tokens_in
from teachers_aid.agent.jobs.lane import Lane
from teachers_aid.agent.jobs.outcomes import Outcomes
from teachers_aid.agent.jobs.work import JobPart, Kept, Reply, Work, Worker
from teachers_aid.chat import ChatDriver, Usage
from teachers_aid.conf import get_config
from teachers_aid.drivers import get_driver
from teachers_aid.errors import DriverError, TeachersAidError
from teachers_aid.scope import Scope
from teachers_aid.translation import gettext

MAX_WORKERS = 64

# The key of the part that prepares a job's others, and which progress does not count.
PREPARATION = ":preparation"

# Gets the results so far, by part. A round starts once the one before it has ended.
Rounds = Callable[[Mapping[str, Any]], Iterator[Mapping[str, JobPart]]]


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    # These are not among the done.
    failed: int = 0


@dataclass(frozen=True)
class Models:
    """Each is built when it is first needed. With no `checker`, there is no second reading."""

    writer: Callable[[], ChatDriver] | None
    checker: Callable[[], ChatDriver] | None

    @classmethod
    def around(cls, writer: Callable[[], ChatDriver], *, check: bool = True) -> Models:
        """The second reading goes to CHECK_DRIVER, or without one, to the writer's driver."""
        checker = partial(get_driver, "CHECK_DRIVER") if get_config().CHECK_DRIVER else writer
        return cls(writer, cache(checker) if check else None)


@dataclass
class _Walk:
    """What one call of a part asked for."""

    outcomes: Outcomes
    lane_of: Callable[[Work[Any]], Lane]
    part: JobPart
    needed: list[Work[Any]] = field(default_factory=list)
    optional: list[Work[Any]] = field(default_factory=list)
    expected: list[Work[Any]] = field(default_factory=list)
    failed: list[Work[Any]] = field(default_factory=list)
    has_begun: bool = False
    is_retry: bool = False

    def outcome(self, work: Work[Kept], *, optional: bool = False) -> Kept:
        if not self.lane_of(work).takes(work):
            return work.outcome_type()
        outcome = self.outcomes.of(work)
        if not outcome.finished:
            (self.optional if optional else self.needed).append(work)
            self.is_retry |= outcome.retried
        # A reading that came back in a form that cannot be used only leaves its items unchecked.
        elif (
            outcome.failure and not optional and (outcome.unanswered or not work.is_second_reading)
        ):
            self.failed.append(work)
        self.has_begun |= outcome.finished
        return outcome

    def expect(self, work: Work[Any]) -> None:
        if self.lane_of(work).takes(work):
            self.expected.append(work)

    @property
    def has_ended(self) -> bool:
        return not self.needed and all(self.lane_of(work).outage for work in self.optional)


class Runner:
    """Only the model calls leave the calling thread, so the database is used from it alone."""

    def __init__(
        self,
        scope: Scope,
        models: Models,
        rounds: Rounds,
        outcomes: Outcomes,
        token_budget: int | None = None,
    ) -> None:
        self._scope, self._rounds, self._budget = scope, rounds, token_budget
        self.outcomes = outcomes
        self.writing, self.checking = Lane(models.writer), Lane(models.checker)
        self._lanes = (self.checking, self.writing)
        # Why the work that is left will not be run.
        self.stopped = ""
        # By part.
        self.results: dict[str, Any] = {}
        self._walks: dict[str, _Walk] = {}
        # By fingerprint: the parts that wait for a piece of work, and whoever has begun it.
        self._waiting: dict[str, set[str]] = {}
        self._workers: dict[str, Worker] = {}
        self._spent = 0
        self._survey()

    @property
    def progress(self) -> Progress:
        walks = [walk for key, walk in self._walks.items() if key != PREPARATION]
        ended = [walk for walk in walks if walk.has_ended]
        failed = sum(bool(walk.failed) for walk in ended)
        return Progress(len(ended) - failed, len(walks), failed)

    @property
    def is_preparing(self) -> bool:
        return PREPARATION in self._walks and not self._walks[PREPARATION].has_ended

    @property
    def failures(self) -> list[str]:
        return [self.outcomes.of(w.failed[0]).failure for w in self._walks.values() if w.failed]

    @property
    def finished(self) -> bool:
        return bool(self.stopped) or all(walk.has_ended for walk in self._walks.values())

    @property
    def is_whole(self) -> bool:
        """Whether another attempt would have nothing to do that is worth waiting for."""
        left = (walk.needed or walk.optional or walk.failed for walk in self._walks.values())
        return not any(left) and not any(lane.outage for lane in self._lanes)

    @property
    def usage(self) -> Usage:
        return sum((outcome.usage for _, outcome in self.outcomes), Usage())

    def estimate(self) -> Estimate:
        sizes: dict[Lane, list[tuple[int, int]]] = {lane: [] for lane in self._lanes}
        for walk in self._walks.values():
            begun = [(work, self.outcomes.of(work)) for work in (*walk.needed, *walk.optional)]
            for work, outcome in (*begun, *((w, w.outcome_type()) for w in walk.expected)):
                request = work.begin(self._scope, outcome).request()
                sizes[self._lane_of(work)].append((tokens_in(request), work.reply_tokens))
        parts = (Estimate.of(lane.driver_if_set, own) for lane, own in sizes.items() if own)
        return sum(parts, Estimate.of(None, []))

    def restart(self) -> None:
        """A new attempt: what failed gets another try, and spending counts from nothing."""
        for work, outcome in self.outcomes:
            if outcome.failure or outcome.usage.calls:
                outcome.retried = bool(outcome.failure)
                outcome.finished &= not outcome.failure
                outcome.failure, outcome.usage, outcome.unanswered = "", Usage(), False
                self.outcomes.keep(work)
        self.stopped = ""
        for lane in self._lanes:
            lane.recall(())
        self._survey()

    def advance(
        self,
        workers: int | None = None,
        *,
        seconds: float | None = None,
        on_progress: Callable[[Progress], None] | None = None,
        should_stop: Callable[[], bool] = lambda: False,
    ) -> None:
        if workers not in (None, *range(1, MAX_WORKERS + 1)):
            raise TeachersAidError(f"workers must be a number from 1 to {MAX_WORKERS}.")
        if self.finished:
            return
        self._spent = self.usage.total_tokens
        # Both drivers are built now, so that wrong settings cost nothing. One that does not say
        # may not be safe on several threads.
        lanes = [lane for lane in self._lanes if lane.is_set]
        limits = {lane: workers or getattr(lane.driver, "max_workers", 1) for lane in lanes}
        for lane in lanes:
            lane.recall(kept for work, kept in self.outcomes if self._lane_of(work) is lane)
        self._survey()
        deadline = None if seconds is None else time.monotonic() + seconds
        calls = Calls(max(limits.values()))
        report = on_progress or (lambda progress: None)

        def may_start() -> bool:
            late = deadline is not None and calls.made > 0 and time.monotonic() >= deadline
            return not (self.stopped or late or self._blocking_outage() or should_stop())

        report(self.progress)
        try:
            while True:
                while (queue := self._next_queue(calls, limits)) and may_start():
                    if not self._start(queue, calls):
                        break
                if not calls:
                    self.stopped = self.stopped or self._blocking_outage()
                    return
                self._take(*calls.next_reply())
                if not calls and not any(lane.has_work for lane in lanes):
                    self._survey()
                report(self.progress)
        finally:
            # After an interrupt: these calls are paid for, so their results are kept too.
            for call, reply in calls.drain():
                self._take(call, reply)

    def _lane_of(self, work: Work[Any]) -> Lane:
        return self.checking if work.is_second_reading else self.writing

    def _survey(self) -> None:
        """Call every part, and queue the work of the first round that has not ended."""
        self._walks.clear()
        self.results.clear()
        self._waiting.clear()
        for lane in self._lanes:
            lane.following.clear()
            lane.opening.clear()
        is_due = True
        for parts in self._rounds(self.results):
            walks = {key: self._walk(key, part) for key, part in parts.items()}
            # What failed before goes last, so that it cannot stop the rest again.
            for key in sorted(walks, key=lambda key: walks[key].is_retry) if is_due else ():
                self._queue(key)
            is_due &= all(walk.has_ended for walk in walks.values())

    def _walk(self, key: str, part: JobPart) -> _Walk:
        walk = self._walks[key] = _Walk(self.outcomes, self._lane_of, part)
        self.results[key] = part(walk)
        return walk

    def _queue(self, key: str) -> None:
        walk = self._walks[key]
        for work in (*walk.needed, *walk.optional):
            if work.fingerprint not in self._waiting:
                lane = self._lane_of(work)
                (lane.following if walk.has_begun else lane.opening).append(work)
            self._waiting.setdefault(work.fingerprint, set()).add(key)

    def _blocking_outage(self) -> str:
        for lane in self._lanes:
            needed = (work for walk in self._walks.values() for work in walk.needed + walk.failed)
            if lane.outage and any(self._lane_of(work) is lane for work in needed):
                return lane.outage
        return ""

    def _next_queue(self, calls: Calls, limits: Mapping[Lane, int]) -> deque[Work[Any]] | None:
        """Parts end in turn, but the last ones start early, so that no thread idles at the end."""
        free = [
            lane
            for lane, limit in limits.items()
            if lane.has_work and calls.has_room(lane.driver, limit)
        ]
        queues = [
            *(lane.opening for lane in free if len(lane.opening) < 2 * (limits[lane] - 1)),
            *(lane.following for lane in free),
            *(lane.opening for lane in free),
        ]
        return next(filter(None, queues), None)

    def _start(self, queue: deque[Work[Any]], calls: Calls) -> bool:
        """Unless the call is expected to pass the budget."""
        work = queue[0]
        worker = self._workers.get(work.fingerprint) or work.begin(
            self._scope, self.outcomes.of(work)
        )
        call = ModelCall(work, worker, self._lane_of(work).driver)
        if self._budget is not None and self._spent + calls.tokens + call.tokens > self._budget:
            if not calls:
                self.stopped = gettext("The run stopped at its token budget of %(budget)s.") % {
                    "budget": f"{self._budget:,}"
                }
            return False
        queue.popleft()
        self._workers.pop(work.fingerprint, None)
        calls.start(call)
        return True

    def _take(self, call: ModelCall, reply: Reply) -> None:
        work, lane = call.work, self._lane_of(call.work)
        outcome = self.outcomes.of(work)
        is_fatal = isinstance(reply, DriverError) and reply.fatal
        for each in self._lanes:
            if each is lane or (is_fatal and each.is_set and each.driver is lane.driver):
                each.note(reply)
        call.worker.receive(reply)
        outcome.ended, outcome.unanswered = time.time(), isinstance(reply, DriverError)
        if not isinstance(reply, DriverError):
            outcome.usage += replace(reply.usage, calls=1)
            # A driver that reports no usage is charged the estimate, so that a budget still holds.
            self._spent += reply.usage.total_tokens or call.tokens
        self.outcomes.keep(work)
        if not outcome.finished:
            self._workers[work.fingerprint] = call.worker
            lane.following.appendleft(work)
            return
        for key in sorted(self._waiting.pop(work.fingerprint)):
            self._walk(key, self._walks[key].part)
            self._queue(key)


def run_now(scope: Scope, models: Models, part: JobPart) -> tuple[Any, Usage]:
    """One part to its end, with nothing stored. Returns its result and what that took."""
    runner = Runner(scope, models, lambda results: iter([{"": part}]), Outcomes())
    runner.advance()
    return runner.results[""], runner.usage
