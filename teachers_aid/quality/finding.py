from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Finding:
    """A fault, worded both for the model that can fix it and for the reviewer."""

    code: str
    message: str
    # A broken question cannot be answered or marked. Any other finding is a flaw to weigh.
    broken: bool = False
