"""What learners or flows produced. The host supplies it, and reading it taints a delegation."""

from teachers_aid.delegation.run_data.memory import MemoryStore
from teachers_aid.delegation.run_data.orm import ModelStore, Source, belongs_to
from teachers_aid.delegation.run_data.store import RunDataStore, RunKind, RunRecord

__all__ = [
    "MemoryStore",
    "ModelStore",
    "RunDataStore",
    "RunKind",
    "RunRecord",
    "Source",
    "belongs_to",
]
