"""Which approvals a plan needs. hitl.json declares the same rules for other programs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from teachers_aid.conf import APPROVALS, Approval, get_config
from teachers_aid.plan import ChangeOperation, is_reference


def approvals_for(operations: Iterable[ChangeOperation], *, tainted: bool) -> list[Approval]:
    """The operations must come from a fresh check, since their marks decide."""
    needed = {name for operation in operations for name in _needs(operation, tainted)}
    return [name for name in APPROVALS if name in needed]


def still_required(approvals: Iterable[Approval]) -> list[Approval]:
    disabled = get_config().DANGEROUSLY_DISABLE_APPROVALS
    return [name for name in approvals if name not in disabled]


def _needs(operation: ChangeOperation, tainted: bool) -> Iterator[Approval]:
    if tainted:
        yield "after_run_data"
    # A link's own row may hold others, which a detach takes with it.
    if operation.action == "delete" or operation.cascade:
        yield "delete"
    if operation.live:
        yield "change_live"
    elif operation.action != "delete":
        yield "update_draft" if _names_a_stored_row(operation) else "create_draft"


def _names_a_stored_row(operation: ChangeOperation) -> bool:
    return any(id is not None and not is_reference(id) for id in (operation.id, operation.target))
