"""Why a file is not read: one sentence with its name, the cause and the way forward."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from teachers_aid.errors import ReadError, TeachersAidError


def locked(name: str) -> ReadError:
    return ReadError(f"{name} is password-protected; save a copy without the password.")


def damaged(name: str) -> ReadError:
    return ReadError(f"{name} is damaged or cut off; save or download it again.")


def too_deep(name: str) -> ReadError:
    return ReadError(f"{name} is nested too deeply to be read safely; save a simpler copy.")


def too_large(name: str, limit: str) -> ReadError:
    return ReadError(
        f"{name} is too large once unpacked: it passes the limit of {limit}; "
        "split it into smaller files."
    )


def too_slow(name: str, seconds: float) -> ReadError:
    return ReadError(
        f"{name} takes longer to read than the limit of {seconds:g} seconds; "
        "split it into smaller files, or save a simpler copy."
    )


@contextmanager
def explaining(name: str) -> Iterator[None]:
    """Turn whatever a parser raises on broken input into a refusal, with the cause chained."""
    try:
        yield
    except (TeachersAidError, ImportError):
        raise
    except RecursionError as error:
        raise too_deep(name) from error
    except MemoryError as error:
        raise too_large(name, "the memory that one file may use") from error
    except BaseException as error:
        # A panic in a Rust library is no Exception, and its class cannot be imported.
        if isinstance(error, Exception) or type(error).__name__ == "PanicException":
            raise damaged(name) from error
        raise
