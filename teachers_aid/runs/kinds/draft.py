"""A new course from the run's files."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from teachers_aid.agent.drafting.job import DraftJob
from teachers_aid.agent.drafting.material import Material
from teachers_aid.errors import TeachersAidError
from teachers_aid.models.workspace import Run
from teachers_aid.outline import Outline, compare
from teachers_aid.reading import ReadFile
from teachers_aid.runs.kinds.job import JobWork, restart_if_asked
from teachers_aid.runs.lease import Lease

# The options that are plan_draft()'s. One that a run does not hold has its default.
_CHOICES = ("outline", "lessons", "questions", "exam", "pass_mark", "design", "notes")
_DEFAULTS = {"questions": "auto", "design": True}
# A run from before those goes on as it was estimated.
_FORMER_DEFAULTS = {"questions": 2, "design": False}


class DraftWork(JobWork):
    def prepare(self) -> dict[str, Any]:
        outline = self.material.outline()
        self.run.title = outline.title[:255]
        unset = {name: value for name, value in _DEFAULTS.items() if name not in self.run.options}
        return unset | {"outline": outline.to_dict()}

    @property
    def chosen(self) -> dict[str, Any]:
        options = _FORMER_DEFAULTS | self.run.options
        return {name: options[name] for name in _CHOICES if name in options}

    def job(self) -> DraftJob:
        return self.aid.plan_draft(
            self.files, self.run.brief, check=self.check, name=self.job_name, **self.chosen
        )

    def advance(self, lease: Lease, seconds: float) -> None:
        if self.run.options.get("design_only"):
            self._design(lease, seconds)
        else:
            super().advance(lease, seconds)

    def _design(self, lease: Lease, seconds: float) -> None:
        job = self.job()
        restart_if_asked(job, lease)
        outline = job.design(seconds=seconds, should_stop=lease.is_lost)
        lease.note(attempts=0)
        if job.stopped or not job.runner.is_preparing:
            with lease.saving() as run:
                run.options |= {"outline": outline.to_dict(), "design_only": False}
                run.status, run.title = Run.Status.PLANNED, outline.title[:255]

    @cached_property
    def material(self) -> Material:
        return Material.read(self.files, self.run.options.get("notes", False))

    def papers(self, outline: Outline) -> list[str]:
        """The files that can still be read as texts instead, which outlines them all anew."""
        files = (file for file in self.files if isinstance(file, ReadFile) and file.is_paper)
        names = [file.name for file in files]
        return names if names and not self.run.total and self.material.is_plain(outline) else []

    def outline(self) -> Outline:
        if self.run.is_stopped and self.chosen["design"]:
            # It may have been designed after the start.
            with suppress(TeachersAidError):
                return self.job().outline_so_far()
        return Outline.from_dict(self.run.options["outline"], self.material.documents)

    def with_notes(self, outline: Outline, notes: bool) -> Outline:
        """The outline with the speaker notes in or out. The teacher's edits hold."""
        was_plain = self.material.is_plain(outline)
        self.run.options["notes"] = notes
        self.material = Material.read(self.files, notes)
        if was_plain:
            return self.material.outline()
        for old, new in zip(outline.documents, self.material.documents, strict=True):
            if old.text != new.text:
                outline = compare(outline, replace(new, name=old.name), old.name).outline
        return outline
