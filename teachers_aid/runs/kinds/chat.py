"""One turn of a conversation, stored after each model call."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from teachers_aid.agent import Result
from teachers_aid.chat import Attachment, Message
from teachers_aid.errors import ReadError
from teachers_aid.models import Proposal
from teachers_aid.models.workspace import Run, Upload
from teachers_aid.plan import ChangePlan
from teachers_aid.proposals.growing import GrowingDraft
from teachers_aid.reading import extraction
from teachers_aid.reading.isolation import isolated
from teachers_aid.runs.kinds.work import RunWork
from teachers_aid.runs.lease import Lease
from teachers_aid.runs.uploads import file_of
from teachers_aid.storable import storable, storable_json

_OF_A_TURN = ("pk", "brief", "options", "messages", "status")
_NEW_PLAN = (
    "(The earlier plan was handed in for review, and its refs no longer work. Whatever you "
    "propose now starts a new plan.)"
)


class ChatWork(RunWork):
    def read(self, file: Attachment, columns: Any) -> Attachment:
        try:
            return super().read(file, columns)
        except ReadError:
            # A model may read for itself what we cannot, such as a photo.
            if not self._goes_as_it_is(file):
                raise
            return file

    def advance(self, lease: Lease, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        proposal = self._growing_proposal()
        plan = proposal.plan if proposal else ChangePlan()
        draft = GrowingDraft(self.proposals, plan)
        chat = self.aid.chat(list(self._conversation()), plan)
        while True:
            chat.step()
            result = chat.result()
            with lease.saving() as run:
                if result.has_proposals or proposal:
                    run.proposal = proposal = draft.save(proposal or self.proposals.start())
                if result.adaptations:
                    run.options["adaptations"] = storable_json(
                        list(map(asdict, result.adaptations))
                    )
                run.messages, run.done = _this_turn(result), run.done + 1
                if chat.finished:
                    self.conclude(result)
                if result.error:
                    run.status, run.error = Run.Status.FAILED, storable(result.error)
                    run.notices = [each for each in run.notices if each != run.error]
            if chat.finished or time.monotonic() >= deadline:
                return

    def _goes_as_it_is(self, file: Attachment) -> bool:
        accepted = frozenset(self.aid.driver.native_mime_types())
        return bool(accepted and isolated(extraction.native_type, file, accepted))

    def _growing_proposal(self) -> Proposal | None:
        """The conversation's plan, unless it has been handed in."""
        drafting = Proposal.objects.filter(status=Proposal.Status.DRAFTING)
        found: Proposal | None = drafting.filter(
            runs__conversation=self.run.conversation_id
        ).first()
        return found

    def _conversation(self) -> Iterator[Message]:
        """Every turn up to this one, which may be under way."""
        turns = Run.objects.filter(conversation=self.run.conversation_id, pk__lte=self.run.pk)
        files = defaultdict(list)
        for upload in Upload.objects.filter(run__in=turns).order_by("pk"):
            files[upload.run_id].append(file_of(upload))
        for pk, brief, options, messages, status in turns.values_list(*_OF_A_TURN):
            note = _NEW_PLAN if options.get("new_plan") else ""
            yield Message.user(f"{brief}\n\n{note}".strip(), files[pk])
            yield from map(Message.from_dict, messages)
            if pk != self.run.pk and status != Run.Status.DONE:
                # Some providers refuse a turn that does not end with the assistant.
                yield Message.assistant("(I was interrupted.)")


def _this_turn(result: Result) -> list[Any]:
    """Without the line that closes a failed turn, so that another try can go on from it."""
    start = max(index for index, message in enumerate(result.history) if message.role == "user")
    messages = result.history[start + 1 : -1 if result.error else None]
    return [storable_json(message.to_dict(), exact=True) for message in messages]
