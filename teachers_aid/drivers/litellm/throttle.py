"""When each call to a model may go."""

import hashlib
import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from django.apps import apps
from django.db import connections

logger = logging.getLogger(__name__)


class Throttle:
    """With a rate, every throttle of one `name` keeps to it together, through the database."""

    def __init__(self, requests_per_minute: float | None, name: str) -> None:
        self._interval = 60 / requests_per_minute if requests_per_minute else 0.0
        # The name holds the provider's address, which may hold a password.
        self._key = hashlib.sha256(name.encode()).hexdigest()
        self._is_shared = bool(requests_per_minute)
        self._opens_at = self._paused_until = time.monotonic()
        self._lock = threading.Lock()

    def wait_for_turn(self) -> None:
        # Look again after each sleep: another thread may have met a 429 meanwhile.
        while True:
            if (delay := self._reserve(self._interval)) > 0:
                time.sleep(delay)
            if time.monotonic() >= self._paused_until:
                return

    def back_off(self, seconds: float, *, all_threads: bool) -> None:
        if not all_threads:
            time.sleep(seconds)
            return
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)
        self._reserve(0)

    def _reserve(self, seconds: float) -> float:
        """Take the next free turn, and say how long it is until then."""
        with self._lock:
            now = time.monotonic()
            start = max(now, self._opens_at, self._paused_until)
            if self._is_shared and apps.ready:
                try:
                    delay = self._reserve_for_all(seconds, max(self._paused_until - now, 0))
                except Exception as error:  # A router, or a host's tests, can raise anything.
                    logger.warning("requests_per_minute now holds for this run alone: %s", error)
                    self._is_shared = False
                else:
                    now = time.monotonic()
                    start = now + delay
            self._opens_at = start + seconds
            return start - now

    def _reserve_for_all(self, seconds: float, after: float) -> float:
        from teachers_aid.models.rate import RateLimit

        def reserve() -> float:
            try:
                return RateLimit.reserve(self._key, seconds, after)
            finally:
                connections.close_all()

        # On a connection of its own: a transaction of the caller's would hold everyone up.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(reserve).result()
