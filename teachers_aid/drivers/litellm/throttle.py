"""When each of a driver's threads may send."""

import threading
import time


class Throttle:
    def __init__(self, requests_per_minute: float | None) -> None:
        self._interval = 60 / requests_per_minute if requests_per_minute else 0.0
        self._opens_at = time.monotonic()
        self._lock = threading.Lock()

    def wait_for_turn(self) -> None:
        # Look again after each sleep: another thread may have met a 429 meanwhile.
        while (delay := self._take_turn()) > 0:
            time.sleep(delay)

    def back_off(self, seconds: float, *, all_threads: bool) -> None:
        if not all_threads:
            time.sleep(seconds)
            return
        with self._lock:
            self._opens_at = max(self._opens_at, time.monotonic() + seconds)

    def _take_turn(self) -> float:
        """Take the turn if it is free, or else say how long it is until the next."""
        with self._lock:
            now = time.monotonic()
            if now < self._opens_at:
                return self._opens_at - now
            self._opens_at = now + self._interval
            return 0
