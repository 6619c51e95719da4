"""Runs a reader in a child process, under limits on time and memory that bind native code too.

A child reads one file at a time and is kept for the next, so its start is paid once. Its timers
are its own: it ends on time even if its parent has died.
"""

from __future__ import annotations

import atexit
import faulthandler
import gc
import json
import logging
import os
import pickle
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar, cast

from teachers_aid.chat.attachment import Attachment, upload_limits
from teachers_aid.errors import ReadError
from teachers_aid.reading import refusals
from teachers_aid.translation import catalogue_files, gettext, use_catalogue_files

logger = logging.getLogger("teachers_aid")
T = TypeVar("T")

_PROGRAM = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); "
    "from teachers_aid.reading.isolation import serve; serve()"
)
_ACCEPTED = b"+"
_MOST_IDLE = 2
_IDLE_SECONDS = 60
# A child that used this much CPU time holds memory that it will not give back.
_LONG_JOB_SECONDS = 2
# The limit is on CPU time. The clock allows for a busy server, and ends a child that only waits.
_CLOCK_FACTOR = 4 if hasattr(signal, "setitimer") else 1
# The exit statuses of faulthandler's timer and of the CPU timer.
_TIMED_OUT = (1, -getattr(signal, "SIGPROF", -1))

_idle: list[_Child] = []
# Set in a child only: the limits of the job in hand, and the CPU time at its start.
_limits: _Limits | None = None
_started = 0.0


class _Limits(NamedTuple):
    seconds: float | None
    memory: int | None


class _NotStarted(Exception):
    """The child did not take the job, so the file is not at fault."""


def isolated(function: Callable[..., T], file: Attachment, *arguments: Any) -> T:
    """`function(file, *arguments)`. The function, its result and its errors must pickle."""
    if _limits is not None:
        return function(file, *arguments)
    config = upload_limits()
    limits = _Limits(config.MAX_SECONDS, config.MAX_MEMORY)
    if not any(limits):
        return function(file, *arguments)
    plain = Attachment(file.name, file.data, file.mime_type)
    with suppress(IndexError, _NotStarted):  # None is idle, or it has ended since.
        return _idle.pop().run(limits, function, plain, arguments)
    try:
        return _Child().run(limits, function, plain, arguments)
    except _NotStarted:
        logger.warning("No child process could start, so files are read without a time limit.")
        return function(file, *arguments)


def check_pace(name: str, done: int, total: int, seconds_used: float) -> None:
    """Refuse now a file that, at this pace, would only be refused later."""
    limit = _limits.seconds if _limits else None
    # A few heavy pages at the start, such as maps, say little of the rest.
    doubt = 1.2 + 20 / done
    if limit and seconds_used > limit / 20 and seconds_used / done * total > doubt * limit:
        raise refusals.too_slow(name, limit)


def is_short_of_time() -> bool:
    limit = _limits.seconds if _limits else None
    return bool(limit and time.process_time() - _started > 0.7 * limit)


def restart_timers() -> None:
    """For work that has a limit of its own on how often it is done."""
    if _limits:
        _set_timers(_limits.seconds)


class _Child:
    def __init__(self) -> None:
        command = [_python(), "-P", "-c", _PROGRAM, json.dumps([*map(str, sys.path)])]
        try:
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
        except OSError as error:
            raise _NotStarted from error
        self._jobs = cast("IO[bytes]", self._process.stdin)
        self._answers = cast("IO[bytes]", self._process.stdout)

    def run(
        self, limits: _Limits, function: Callable[..., T], file: Attachment, arguments: Any
    ) -> T:
        keep = False
        try:
            self._hand_over((limits, catalogue_files(), function, file, arguments))
            try:
                result, error, trace, seconds = pickle.load(self._answers)
            except (EOFError, pickle.UnpicklingError):
                raise self._cause_of_death(file.name, limits) from None
            keep = seconds < _LONG_JOB_SECONDS and len(_idle) < _MOST_IDLE
        finally:
            if keep:
                _idle.append(self)
            else:
                self.end()
        if error:
            raise error from RuntimeError(f"In the child process:\n{trace}")
        return cast("T", result)

    def end(self) -> None:
        self._process.kill()
        self._process.wait()
        self._answers.close()
        with suppress(OSError):
            self._jobs.close()

    def _hand_over(self, job: Any) -> None:
        with suppress(OSError):
            pickle.dump(job, self._jobs, pickle.HIGHEST_PROTOCOL)
            self._jobs.flush()
        if self._answers.read(1) != _ACCEPTED:
            raise _NotStarted

    def _cause_of_death(self, name: str, limits: _Limits) -> ReadError:
        if self._process.wait() in _TIMED_OUT and limits.seconds:
            return refusals.too_slow(name, limits.seconds)
        # A native library aborts in the same way when it is refused memory and when it is confused.
        return ReadError(
            gettext(
                "%(name)s needs more memory than one file may use, or is damaged; save "
                "it again, or split it into smaller files."
            )
            % {"name": name}
        )


def _python() -> str:
    """Under uWSGI or mod_wsgi, `sys.executable` is the server's own program."""
    if Path(sys.executable or "").name.lower().startswith(("python", "pypy")):
        return sys.executable
    name = "python.exe" if os.name == "nt" else f"bin/python3.{sys.version_info.minor}"
    return str(Path(sys.exec_prefix, name))


@atexit.register
def _end_idle_children() -> None:
    while _idle:
        _idle.pop().end()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)  # They answer to the process that made them.


def serve() -> None:
    """The child's whole life."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not be taken for an answer.
    # Nearly all that a reader makes lives until its answer, so the usual sweeps only cost time.
    gc.set_threshold(100_000)
    try:
        while True:
            faulthandler.dump_traceback_later(_IDLE_SECONDS, exit=True)
            _answer(answers, *pickle.load(sys.stdin.buffer))
    finally:
        os._exit(2)


def _answer(
    answers: IO[bytes],
    limits: _Limits,
    catalogues: tuple[str, ...],
    function: Any,
    file: Attachment,
    arguments: Any,
) -> None:
    global _limits
    _limits = limits
    use_catalogue_files(catalogues)
    _set_timers(limits.seconds)
    _limit_memory(limits.memory)
    answers.write(_ACCEPTED)
    answers.flush()
    start = time.process_time()
    answer: tuple[Any, Exception | None, str]
    try:
        answer = function(file, *arguments), None, ""
    except Exception as error:
        answer = None, error, traceback.format_exc()
    pickle.dump((*answer, time.process_time() - start), answers, pickle.HIGHEST_PROTOCOL)
    answers.flush()
    _set_timers(None)


def _set_timers(seconds: float | None) -> None:
    """Both end the process without Python's help, so a native loop cannot hold them off."""
    global _started
    _started = time.process_time()
    faulthandler.cancel_dump_traceback_later()
    if seconds:
        faulthandler.dump_traceback_later(seconds * _CLOCK_FACTOR, exit=True)
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_PROF, seconds or 0)


def _limit_memory(size: int | None) -> None:
    """Linux enforces it. Windows has no such call, and macOS ignores or refuses it."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (size or hard, hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A dump would hold the teacher's file.
