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
from teachers_aid.plan.plan import ChangePlan, LeftOut, digest_of
from teachers_aid.plan.second_reading import Difference, SecondReading, Verdict
from teachers_aid.plan.source import FoundBasis, SourceRecord, TrackedQuestion, TrackedRow

__all__ = [
    "Action",
    "Casualty",
    "ChangeOperation",
    "ChangePlan",
    "Citation",
    "Difference",
    "Flag",
    "FoundBasis",
    "LeftOut",
    "SecondReading",
    "SourceRecord",
    "TrackedQuestion",
    "TrackedRow",
    "Verdict",
    "digest_of",
    "is_reference",
    "to_json",
]
