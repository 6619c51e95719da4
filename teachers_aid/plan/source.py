"""What a course was drafted from, kept so that a later version of the file can revise it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from teachers_aid.plan.operation import Citation, is_reference, to_json


class TrackedRow(BaseModel):
    # An id, a "$ref" until the plan is applied, or None for a row that a reviewer dropped.
    id: Any = None
    # A fingerprint of each value that we wrote, to tell whether a person has edited it since.
    written: dict[str, str] = {}
    entity: str = ""
    # The same for what we wrote earlier, which stays if the revision's change is dropped.
    before: dict[str, str] = {}
    # Its part of the outline is gone, and its delete has been proposed.
    is_leaving: bool = False

    def settle(self, stored: Mapping[str, str]) -> None:
        """Given the fingerprints of what is stored, take in which of the two versions that is."""
        self.written |= {name: was for name, was in self.before.items() if stored[name] == was}
        self.before = {}


class TrackedQuestion(TrackedRow):
    lesson: str
    prompt: str
    correct: list[str]
    # The id of the out-of-date question that it was proposed in place of.
    replaces: Any = None


class FoundBasis(BaseModel):
    """What a revision found a stored row to rest on, where it does not change that row."""

    entity: str
    id: Any
    citations: list[Citation]


class SourceRecord(BaseModel):
    # The same for every version of one set of files.
    series: str
    version: int = 1
    course: Any
    documents: list[dict[str, Any]]
    outline: dict[str, Any]
    choices: dict[str, Any]
    # By the outline's key, such as "l3"; "m1:test" is that module's test.
    rows: dict[str, TrackedRow] = {}
    questions: list[TrackedQuestion] = []
    bases: list[FoundBasis] = []
    # For a disputed row with no basis, such as "question 7", the version to compare it from.
    disputed: dict[str, int] = {}
    # What this version changes in the course, a line each, in words that learners can be sent.
    changes: list[str] = []

    def resolved(self, refs: Mapping[str, Any]) -> SourceRecord:
        """The record with each "$ref" replaced by the id that it became."""

        def resolve(value: Any) -> Any:
            return to_json(refs.get(value[1:])) if is_reference(value) else value

        record = self.model_copy(deep=True)
        record.course = resolve(record.course)
        for row in (*record.rows.values(), *record.questions):
            row.id = resolve(row.id)
        return record
