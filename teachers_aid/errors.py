"""The errors that callers can catch. Each message is a sentence fit to show a teacher."""


class TeachersAidError(Exception):
    """The base of every error that teachers-aid raises."""


class ReadError(TeachersAidError):
    """A file cannot be read. The message names the file and the cause."""


class DriverError(TeachersAidError):
    """A model call failed. The message never holds a key."""

    def __init__(self, message: str = "", *, fatal: bool = False) -> None:
        super().__init__(message)
        # No other call can succeed either (a bad key, say), so a long run should stop.
        self.fatal = fatal


class RequestRejected(DriverError):
    """The provider will not take this request as it is. One with less in it may pass."""

    def __init__(self, message: str = "", *, too_long: bool = False) -> None:
        super().__init__(message)
        self.too_long = too_long


class ScopeError(TeachersAidError):
    """The scope lacks what the site's settings need, or may not do this."""


class Refusal(TeachersAidError):
    """One operation or tool call is wrong. The message says what would be right."""

    def __init__(self, message: str, *, quoted: str = "") -> None:
        super().__init__(f"{message} {quoted}".strip())
        self.message = message
        # Words that we did not write, which a model may only see inside a frame.
        self.quoted = quoted


class Incomplete(Refusal):
    """A new row lacks a value that the host requires."""


class Clash(Refusal):
    """Another row already has a value that must be unique."""


class PlanError(TeachersAidError):
    """A plan cannot be read, stored or applied. Nothing was written."""


class AlreadyApplied(PlanError):
    pass


class LiveContentError(PlanError):
    """The plan changes what learners can see, and nobody has confirmed that."""


class ProposalError(TeachersAidError):
    """A stored proposal is not in a state that allows this."""


class NotFound(ProposalError):
    """Missing and forbidden give this same error."""


class Conflict(ProposalError):
    """The proposal is no longer what the reviewer was looking at."""


def explain(error: Exception) -> str:
    """The error as a page shows it."""
    # Late, so that the process which reads a file starts without Django.
    from django.core.exceptions import ImproperlyConfigured
    from django.utils.text import capfirst
    from django.utils.translation import gettext as _

    if isinstance(error, ImproperlyConfigured):
        # Its own message is for the log: it may quote the settings.
        return _(
            "The assistant is not fully set up on this site. Its administrator will find the "
            "cause in the server’s log."
        )
    # These are worded to follow a prefix. Others may open with a file's name, which must stay.
    is_fragment = isinstance(error, Refusal | NotFound)
    return str(capfirst(str(error).removeprefix("not_found: ")) if is_fragment else error)
