"""A sheet's questions into a test, with no model."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from teachers_aid.chat import Attachment
from teachers_aid.reading import read_file, read_questions
from teachers_aid.runs.kinds.work import RunWork
from teachers_aid.runs.lease import Lease
from teachers_aid.runs.uploads import file_of


class ImportWork(RunWork):
    def read(self, file: Attachment, columns: Any) -> Attachment:
        read = read_file(file, columns)
        # What might be material to teach from is questions here, or else is refused with the cause.
        return replace(read, sheet=read_questions(read))

    def advance(self, lease: Lease, seconds: float) -> None:
        file = file_of(self.run.uploads.get())
        self.propose(lease, self.aid.import_questions(file, self.run.options["test"]))
