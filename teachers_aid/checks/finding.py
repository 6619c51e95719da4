"""What a check has found."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from teachers_aid.catalog.build import Fault


class SettingsFinding(NamedTuple):
    # The id of its system check.
    code: str
    message: str
    hint: str


def coded(code: str, faults: Iterable[Fault]) -> Iterator[SettingsFinding]:
    return (SettingsFinding(code, *fault) for fault in faults)
