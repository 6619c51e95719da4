"""Why a file is not read: one sentence with its name, the cause and the way forward."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from teachers_aid.errors import ReadError, TeachersAidError
from teachers_aid.translation import gettext as _


def locked(name: str) -> ReadError:
    return ReadError(
        _("%(name)s is password-protected; save a copy without the password.") % {"name": name}
    )


def damaged(name: str) -> ReadError:
    return ReadError(
        _("%(name)s is damaged or cut off; save or download it again.") % {"name": name}
    )


def too_deep(name: str) -> ReadError:
    return ReadError(
        _("%(name)s is nested too deeply to be read safely; save a simpler copy.") % {"name": name}
    )


def too_large(name: str, limit: str) -> ReadError:
    return ReadError(
        _(
            "%(name)s is too large once unpacked: it passes the limit of "
            "%(limit)s; split it into smaller files."
        )
        % {"name": name, "limit": limit}
    )


def too_slow(name: str, seconds: float) -> ReadError:
    return ReadError(
        _(
            "%(name)s takes longer to read than the limit of %(seconds)s seconds; "
            "split it into smaller files, or save a simpler copy."
        )
        % {"name": name, "seconds": f"{seconds:g}"}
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
        raise too_large(name, _("the memory that one file may use")) from error
    except BaseException as error:
        # A panic in a Rust library is no Exception, and its class cannot be imported.
        if isinstance(error, Exception) or type(error).__name__ == "PanicException":
            raise damaged(name) from error
        raise
