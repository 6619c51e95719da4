"""The work that waits for one model, and whether that model still answers."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import takewhile
from typing import Any

from teachers_aid.agent.jobs.work import Outcome, Reply, Work
from teachers_aid.chat import ChatDriver
from teachers_aid.chat.tasks import declines
from teachers_aid.conf import SettingsError
from teachers_aid.errors import DriverError
from teachers_aid.translation import gettext as _

MAX_FAILURES_IN_A_ROW = 5


class Lane:
    def __init__(self, get_driver: Callable[[], ChatDriver] | None) -> None:
        """Without a driver, it takes no work."""
        self._get_driver = get_driver
        self._failures = 0
        self._fatal = False
        # Why no more calls are made.
        self.outage = ""
        # For parts that have begun, and for those that have not.
        self.following: deque[Work[Any]] = deque()
        self.opening: deque[Work[Any]] = deque()

    @cached_property
    def driver(self) -> ChatDriver:
        assert self._get_driver
        return self._get_driver()

    @cached_property
    def driver_if_set(self) -> ChatDriver | None:
        """An estimate needs none."""
        try:
            return self.driver if self.is_set else None
        except SettingsError:
            return None

    @property
    def is_set(self) -> bool:
        return self._get_driver is not None

    @property
    def has_work(self) -> bool:
        return bool(self.following or self.opening) and not self.outage

    def takes(self, work: Work[Any]) -> bool:
        return self.is_set and not declines(self.driver_if_set, work.kind)

    def recall(self, outcomes: Iterable[Outcome]) -> None:
        """Count on from the failures that ended the last slice of a run."""
        latest = sorted(outcomes, key=lambda outcome: outcome.ended, reverse=True)
        self._failures = len(list(takewhile(lambda outcome: outcome.unanswered, latest)))
        self._fatal, self.outage = False, ""

    def note(self, reply: Reply) -> None:
        if self._fatal:
            return
        if not isinstance(reply, DriverError):
            self._failures, self.outage = 0, ""
            return
        self._failures += 1
        if reply.fatal:
            self._fatal, self.outage = (
                True,
                _("The model call failed: %(cause)s") % {"cause": reply},
            )
        elif self._failures >= MAX_FAILURES_IN_A_ROW:
            self.outage = _(
                "Several model calls in a row failed, so no more were made: %(cause)s"
            ) % {"cause": reply}
