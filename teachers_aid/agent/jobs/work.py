"""What a stage gives the runner: one piece of a model's work, and what has come of it."""

from __future__ import annotations

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from pydantic import BaseModel

from teachers_aid.agent.turn import Request
from teachers_aid.chat import ChatResponse, Usage
from teachers_aid.chat.tasks import Answer, Task
from teachers_aid.errors import DriverError
from teachers_aid.scope import Scope

Reply = ChatResponse | Answer | DriverError


class Outcome(BaseModel):
    """Stored after every reply. A stage adds fields for what the model has given so far."""

    usage: Usage = Usage()
    finished: bool = False
    failure: str = ""
    # When its last call ended, and whether that was without a reply.
    ended: float = 0
    unanswered: bool = False
    # It failed in an earlier attempt.
    retried: bool = False


Kept = TypeVar("Kept", bound=Outcome)


class Worker(Protocol):
    """One sitting at a piece of work. Its next call goes as a task or as a request."""

    @property
    def task(self) -> Task: ...

    def request(self) -> Request: ...

    def receive(self, reply: Reply) -> None:
        """Bring the outcome up to date, with `finished` and `failure`."""


class Work(ABC, Generic[Kept]):
    outcome_type: type[Kept]
    # Then it goes to CHECK_DRIVER, and only while the second reading is on.
    is_second_reading: ClassVar[bool] = False

    @property
    @abstractmethod
    def kind(self) -> type[Task]:
        """What a driver may decline."""

    @property
    @abstractmethod
    def fingerprint(self) -> str:
        """Of all that the model is asked. The outcome is stored under it."""

    @property
    @abstractmethod
    def reply_tokens(self) -> int:
        """About how many come back."""

    @abstractmethod
    def begin(self, scope: Scope, outcome: Kept) -> Worker: ...


class Stages(Protocol):
    def outcome(self, work: Work[Kept], *, optional: bool = False) -> Kept:
        """What has come of the work so far. The runner sees to the rest.

        A job can end without its `optional` work. Work that its driver declines stays blank.
        """

    def expect(self, work: Work[Any]) -> None:
        """For the estimate: something like this will follow what is not finished."""


# What progress counts, such as a section. It asks for each outcome that it needs, goes as far as
# those allow, and returns its best result so far. It is called again whenever one of them ends.
JobPart = Callable[[Stages], Any]


def fingerprint_of(asked: object) -> str:
    return hashlib.sha256(ascii(asked).encode()).hexdigest()
