"""All that joins automations to teachers-aid: facts for its prompt, a check of its plans, logs."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from django.db.models import Q

from automations.graph import edge_faults
from automations.kinds import KINDS, Kind, NodeError, configure
from automations.models import Edge, Node, Run
from teachers_aid import ChangeOperation, ChangePlan, Scope
from teachers_aid.delegation.run_data import Source

# Rows by their id as text, which for a proposed row is its "$ref".
Rows = dict[str, dict[str, Any]]

INTRODUCTION = (
    "An automation (the entity flow) is nodes joined by edges. It starts at a trigger and follows "
    "the edges. Propose the flow, then its nodes, then its edges, with propose_create. A node's "
    "config is replaced whole. Only a person can switch an automation on or set its tutor. To "
    "diagnose one, read its runs. The kinds of node, each with the JSON Schema of its config:"
)

RUNS = Source(
    "automation_run",
    Run,
    description="Each time that an automation ran, newest first. The full record has its log.",
    fields=["flow_id", "status", "created_at"],
    details=["log"],
    filters=["flow_id", "status"],
)


def prompt_facts(scope: Scope) -> str:
    if not (scope.has_perm("automations.view_flow") or scope.has_perm("automations.change_flow")):
        return ""
    return "\n".join([INTRODUCTION, *(_describe(name, kind) for name, kind in KINDS.items())])


def _describe(name: str, kind: type[Kind]) -> str:
    schema = kind.model_json_schema()
    for part in (schema, *schema["properties"].values()):
        part.pop("title", None)
    return f"- {name}{' (trigger)' * kind.is_trigger}: {json.dumps(schema)}"


def validate_plan(plan: ChangePlan, scope: Scope) -> Iterator[str]:
    """Asked as the plan grows, so it objects to what is wrong and never to what is missing."""
    operations = [op for op in plan.operations if op.entity in ("node", "edge")]
    if not operations:
        return
    nodes, edges = _stored(operations)
    # A fault that is already stored must not stand in the way of mending another.
    known = set(edge_faults(nodes, edges.values()))
    changed = {_project(op, nodes if op.entity == "node" else edges) for op in operations}
    deleted = {str(op.id) for op in operations if (op.action, op.entity) == ("delete", "node")}
    for id, node in nodes.items():
        if ("node", id) in changed:
            try:
                configure(str(node.get("kind")), node.get("config", {}))
            except NodeError as error:
                yield f"Node {id}: {error}"
    kept = [
        edge
        for edge in edges.values()
        if deleted.isdisjoint(str(edge.get(end)) for end in ("source_id", "target_id"))
    ]
    yield from (fault for fault in edge_faults(nodes, kept) if fault not in known)


def _stored(operations: list[ChangeOperation]) -> tuple[Rows, Rows]:
    """The nodes and edges of each automation that the operations touch."""

    def stored(ids: Iterator[Any]) -> list[Any]:
        return [id for id in ids if isinstance(id, int)]

    touched = Q(flow__in=stored(op.attributes.get("flow_id") for op in operations))
    for entity, model in (("node", Node), ("edge", Edge)):
        ids = stored(op.id for op in operations if op.entity == entity)
        touched |= Q(flow__in=model._default_manager.filter(pk__in=ids).values("flow"))
    return (
        {str(node["id"]): dict(node) for node in Node.objects.filter(touched).values()},
        {str(edge["id"]): dict(edge) for edge in Edge.objects.filter(touched).values()},
    )


def _project(operation: ChangeOperation, rows: Rows) -> tuple[str, str]:
    """Make the rows what the operation would leave, and say which one it changes."""
    creates = operation.action == "create"
    id = f"${operation.ref or len(rows)}" if creates else str(operation.id)
    if operation.action == "delete":
        rows.pop(id, None)
    elif creates or id in rows:
        rows[id] = rows.get(id, {}) | operation.attributes
    return operation.entity, id
