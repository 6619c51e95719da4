"""For a host's own tests."""

from typing import TYPE_CHECKING, Any

from teachers_aid.testing.run_data import check_run_data
from teachers_aid.testing.scripted import ScriptedDriver, call, calls, say

if TYPE_CHECKING:
    from teachers_aid.testing.host import check_host

__all__ = ["ScriptedDriver", "call", "calls", "check_host", "check_run_data", "say"]


def __getattr__(name: str) -> Any:
    if name != "check_host":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    # It needs our models, and a conftest may import this package before Django has loaded them.
    from teachers_aid.testing.host import check_host

    return check_host
