"""Records a tool call's operations in the plan, and words the answer."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from teachers_aid.catalog import get_catalog
from teachers_aid.errors import Refusal
from teachers_aid.plan import ChangeOperation
from teachers_aid.storable import storable
from teachers_aid.tools import schema
from teachers_aid.tools.desk import Desk
from teachers_aid.tools.results import Recorded
from teachers_aid.tools.tool import Tool


@dataclass(frozen=True)
class Call:
    """One call of a proposing tool."""

    # The same for the same call, and the key of the item that it records.
    key: str
    arguments: dict[str, Any]
    ref: str | None
    reason: str
    quote: str

    def label(self, item: Sequence[ChangeOperation]) -> Sequence[ChangeOperation]:
        item[0].key, item[0].reason = self.key, self.reason
        return item


def proposing_tool(
    desk: Desk,
    name: str,
    description: str,
    properties: dict[str, schema.Schema],
    required: Sequence[str],
    handler: Callable[[Call], Recorded],
) -> Tool:
    # A host's field that is called "quote" or "reason" keeps its name.
    notes = {note: kind for note, kind in schema.NOTES.items() if note not in properties}

    def run(arguments: dict[str, Any]) -> Recorded:
        call = json.dumps([name, arguments], sort_keys=True, default=str)
        key = hashlib.sha256(call.encode()).hexdigest()[:12]
        if earlier := desk.index.by_call.get(key):
            if not _is_superseded(earlier[-1], desk.builder.plan.operations):
                return Recorded(_how_to_refer(earlier[-1]).strip(), repeat=True)
            key = f"{key}-{len(earlier)}"
        said = dict.fromkeys(schema.NOTES, "")
        for note in notes:
            value = arguments.pop(note, "")
            if isinstance(value, dict | list):
                raise Refusal(f"{note} must be text.")
            said[note] = storable(str(value))
        ref = said["ref"].removeprefix("$") or None
        return handler(Call(key, arguments, ref, said["reason"], said["quote"]))

    parameters = schema.arguments(properties | notes, required)
    return Tool(name, description, parameters, run, desk.builder.scope, proposes=True)


def recorded(item: Sequence[ChangeOperation], ref_of: str | None = None) -> Recorded:
    """Names no stored row by its words, which would reach the model outside a frame."""
    lead = next((operation for operation in item if operation.entity == ref_of), item[0])
    answer = f"{lead.action} {get_catalog().get(lead.entity).word}.{_how_to_refer(lead)}"
    if lead.action == "update" and not lead.attributes:
        answer += " It changes nothing: only a person can publish or unpublish."
    if lead.cascade:
        answer += f" It takes {len(lead.cascade)} other rows with it."
    if any(operation.live for operation in item):
        answer += " Learners can see this, so the reviewer must confirm it."
    if lead.learner_records:
        answer += f" {lead.learner_records} learner records refer to it."
    return Recorded(answer)


def _is_superseded(update: ChangeOperation, operations: Sequence[ChangeOperation]) -> bool:
    """Going back to an earlier value is a change of mind, not a repeat."""
    return update.action == "update" and any(
        (op.action, op.entity, op.id) == ("update", update.entity, update.id)
        and not op.attributes.keys().isdisjoint(update.attributes)
        for op in takewhile(lambda op: op is not update, reversed(operations))
    )


def _how_to_refer(operation: ChangeOperation) -> str:
    return f' Its id is "${operation.ref}".' if operation.ref else ""
