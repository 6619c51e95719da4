"""The errors that callers can catch. Each message is a sentence fit to show a teacher."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Self

from teachers_aid.translation import gettext as _
from teachers_aid.translation import persons_language, speaking

# Given an entity, whether the reader may see its rows.
MayView = Callable[[Any], bool]


class Advice:
    """An error for a person on a page, where its own message is for a model or a programmer.

    Its texts are lazy, since it is made while the content's language is active.
    """

    def __init__(self, cause: Any, way: Any = "", /, **values: Any) -> None:
        self.cause, self.way, self.values = cause, way, values

    @classmethod
    def of(cls, *sentences: Any) -> Advice:
        names = {f"s{number}": each for number, each in enumerate(sentences)}
        return cls(" ".join(f"%({name})s" for name in names), **names)

    def without_way(self) -> Advice:
        inner = {k: v.without_way() for k, v in self.values.items() if isinstance(v, Advice)}
        return Advice(self.cause, **self.values | inner)

    def worded(self, may_view: MayView) -> str:
        def worded(value: Any) -> Any:
            if isinstance(value, list):
                return ", ".join(map(str, value))
            return value.worded(may_view) if hasattr(value, "worded") else value

        values = {name: worded(value) for name, value in self.values.items()}
        return f"{str(self.cause) % values} {self.way}".strip()


class TeachersAidError(Exception):
    """The base of every error that teachers-aid raises."""

    advice: Advice | None = None

    def advised(self, advice: Advice | None) -> Self:
        self.advice = advice
        return self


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


class NoSuchRow(Refusal):
    """Missing and forbidden give this same error. Only a model gets the code before it."""

    def __init__(self, word: str) -> None:
        super().__init__(f"There is no {word} with that id.")
        self.message = f"not_found: there is no {word} with that id."


class Incomplete(Refusal):
    """A new row lacks a value that the host requires."""


class Clash(Refusal):
    """Another row already has a value that must be unique."""

    def __init__(self, word: str, columns: Sequence[str]) -> None:
        super().__init__(f"another {word} has the same {' and '.join(columns)}. Change it.")
        self.columns = columns


class Stale(Refusal):
    """The site is no longer as it was when the operation was proposed."""

    def __init__(self, change: str, detail: str = "") -> None:
        self._change, self._detail = change, detail and f": {detail}"
        super().__init__(f"{self.since('proposed')} Drop it, or propose it again.")

    def since(self, event: str) -> str:
        return f"{self._change} since this was {event}{self._detail}."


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


class ExportError(TeachersAidError):
    """There is nothing that the format can carry, or no such format."""


def explain(error: Exception, may_view: MayView = lambda entity: False) -> str:
    """The error as a page shows it."""
    # Late, so that the process which reads a file starts without Django.
    from django.core.exceptions import ImproperlyConfigured
    from django.utils.text import capfirst

    if isinstance(error, ImproperlyConfigured):
        # Its own message is for the log: it may quote the settings.
        return _(
            "The assistant is not fully set up on this site. Its administrator will find the "
            "cause in the server’s log."
        )
    if isinstance(error, TeachersAidError) and error.advice:
        with speaking(persons_language()):
            return error.advice.worded(may_view)
    # A refusal is worded to follow a prefix. Others may open with a file's name, which must stay.
    return str(capfirst(str(error)) if isinstance(error, Refusal) else error)
