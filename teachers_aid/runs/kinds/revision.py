"""What a new version of its source changes in a course."""

from __future__ import annotations

from typing import Any

from django.utils.translation import gettext as _

from teachers_aid.agent.revising.job import ReviseJob
from teachers_aid.chat import Attachment
from teachers_aid.errors import ReadError
from teachers_aid.models.workspace import Run
from teachers_aid.reading import read_file
from teachers_aid.runs.kinds.job import JobWork


class RevisionWork(JobWork):
    def read(self, file: Attachment, columns: Any) -> Attachment:
        # A revision has no columns to ask about: it compares texts.
        read = read_file(file, {"text": True})
        if read.sheet is not None and not read.sheet.other_sheets:
            message = _("%s is a sheet of questions. Import it, or give the text’s new version.")
            raise ReadError(message % file.name)
        return read

    def prepare(self) -> dict[str, Any]:
        self.run.title = self.job().outline.title[:255]
        return {}

    def job(self) -> ReviseJob:
        course, replaces = self.run.options["course"], self.run.options.get("replaces")
        return self.aid.plan_revision(
            self.files[0], course, replaces, check=self.check, name=self.job_name
        )

    @classmethod
    def can_be_taken_as_it_is(cls, run: Run) -> bool:
        # Half a revision would be recorded as the whole, and the rest never proposed.
        return run.done > 0 and (run.done == run.total or run.options.get("all_tried", False))
