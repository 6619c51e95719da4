"""What a kind of run has to supply."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any, ClassVar

from teachers_aid.agent import Result, TeachersAid
from teachers_aid.agent.second_reading.account import account_of
from teachers_aid.chat import Attachment
from teachers_aid.models.base import AUTHOR
from teachers_aid.models.workspace import Run
from teachers_aid.proposals import Proposals
from teachers_aid.reading import read_file
from teachers_aid.runs.lease import Lease
from teachers_aid.runs.uploads import file_of
from teachers_aid.scope import Scope
from teachers_aid.storable import storable, storable_json


class RunWork(ABC):
    """Built again for each slice, in any process, from what the run has stored."""

    # Its author needs one of these for as long as it goes.
    permissions: ClassVar[tuple[str, ...]] = (AUTHOR,)
    # Whether its author sees what it would do and cost, and only then starts it.
    is_planned_first: ClassVar[bool] = False

    def __init__(self, run: Run, scope: Scope) -> None:
        self.run = run
        self.scope = scope
        self.aid = TeachersAid(scope, check_permissions=True)
        self.proposals = Proposals(scope, check_permissions=True)

    @abstractmethod
    def advance(self, lease: Lease, seconds: float) -> None:
        """Work for about so long. Whatever ends the run is stored inside `lease.saving()`."""

    def prepare(self) -> dict[str, Any]:
        """Once, when the files are read. An error leads back to the form.

        It may set the run's title, and gives what to add to its options.
        """
        return {}

    def read(self, file: Attachment, columns: Any) -> Attachment:
        """Once for each file. A ReadError leads back to the form."""
        return read_file(file, columns)

    @classmethod
    def can_be_taken_as_it_is(cls, run: Run) -> bool:
        """Whether what a stopped run has written can be proposed."""
        return False

    @cached_property
    def files(self) -> list[Attachment]:
        """As they were read, and without their bytes."""
        return [file_of(upload, with_data=False) for upload in self.run.uploads.defer("data")]

    def propose(self, lease: Lease, result: Result) -> None:
        with lease.saving():
            if result.has_proposals:
                self.run.proposal = self.proposals.create(result.plan, coverage=result.coverage)
            self.conclude(result)

    def conclude(self, result: Result) -> None:
        run = self.run
        run.status = Run.Status.DONE
        run.reply = storable(result.summary)
        notices = result.notices + result.needs_action
        if run.proposal:
            # A review lists its plan's needs and verdicts itself, as they stand then.
            listed = [] if run.conversation_id else account_of(result.plan)
            notices = [each for each in result.notices if each not in listed]
        run.notices = storable_json(notices)
