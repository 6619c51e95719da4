"""A plan of changes: plain values that go to JSON and back."""

from teachers_aid.plan.operation import (
    Action,
    Casualty,
    ChangeOperation,
    Citation,
    Flag,
    is_reference,
    to_json,
)
from teachers_aid.plan.plan import ChangePlan, digest_of
from teachers_aid.plan.source import SourceRecord, TrackedQuestion, TrackedRow

__all__ = [
    "Action",
    "Casualty",
    "ChangeOperation",
    "ChangePlan",
    "Citation",
    "Flag",
    "SourceRecord",
    "TrackedQuestion",
    "TrackedRow",
    "digest_of",
    "is_reference",
    "to_json",
]
