"""A new course from the run's files."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import Any

from teachers_aid.agent.drafting.job import DraftJob
from teachers_aid.agent.drafting.material import Material
from teachers_aid.models.workspace import Run
from teachers_aid.outline import Outline, compare
from teachers_aid.runs.kinds.job import JobWork

# The options that are plan_draft()'s. One that a run does not hold has its default.
_CHOICES = ("outline", "lessons", "questions", "notes")


class DraftWork(JobWork):
    def prepare(self) -> dict[str, Any]:
        outline = self.material.outline()
        self.run.title = outline.title[:255]
        return {"outline": outline.to_dict()}

    def job(self) -> DraftJob:
        chosen = {name: self.run.options[name] for name in _CHOICES if name in self.run.options}
        return self.aid.plan_draft(
            self.files, self.run.brief, check=self.check, name=self.job_name, **chosen
        )

    @cached_property
    def material(self) -> Material:
        return Material.read(self.files, self.run.options.get("notes", False))

    def outline(self) -> Outline:
        return Outline.from_dict(self.run.options["outline"], self.material.documents)

    def with_notes(self, outline: Outline, notes: bool) -> Outline:
        """The outline with the speaker notes in or out. The teacher's edits hold."""
        self.run.options["notes"] = notes
        self.material = Material.read(self.files, notes)
        for old, new in zip(outline.documents, self.material.documents, strict=True):
            if old.text != new.text:
                outline = compare(outline, replace(new, name=old.name), old.name).outline
        return outline

    @classmethod
    def can_be_taken_as_it_is(cls, run: Run) -> bool:
        return run.done > 0
