"""Runs the active automations for a learner's attempt."""

from __future__ import annotations

import logging
from collections import deque
from typing import Literal

from school.models import Attempt

from automations.kinds import KINDS, NodeError, Stop, configure
from automations.models import Flow, Node, Run

logger = logging.getLogger(__name__)

Outcome = Literal["done", "stopped", "failed"]


def run_flows(attempt: Attempt) -> None:
    flows = Flow.objects.filter(is_active=True).select_related("tutor")
    for flow in flows.prefetch_related("nodes", "edges"):
        _run_flow(flow, attempt)


def _run_flow(flow: Flow, attempt: Attempt) -> None:
    nodes = {node.pk: node for node in flow.nodes.all()}
    triggers = [node for node in nodes.values() if _is_trigger(node)]
    waiting, log, status = deque(triggers), [], Run.Status.SUCCEEDED
    unvisited = {id: node for id, node in nodes.items() if not _is_trigger(node)}
    while waiting:
        node = waiting.popleft()
        outcome, line = _run_node(node, flow, attempt)
        if outcome == "stopped" and node in triggers:
            continue
        log.append(f"Node {node.pk} ({node.kind}) {outcome}: {line}")
        if outcome == "failed":
            status = Run.Status.FAILED
        elif outcome == "done":
            targets = (edge.target_id for edge in flow.edges.all() if edge.source_id == node.pk)
            waiting.extend(unvisited.pop(id) for id in targets if id in unvisited)
    if log:
        Run.objects.create(flow=flow, attempt=attempt, status=status, log="\n".join(log))


def _is_trigger(node: Node) -> bool:
    return node.kind in KINDS and KINDS[node.kind].is_trigger


def _run_node(node: Node, flow: Flow, attempt: Attempt) -> tuple[Outcome, str]:
    try:
        return "done", configure(node.kind, node.config).run(attempt, flow.tutor)
    except Stop as stop:
        return "stopped", str(stop)
    except NodeError as error:
        return "failed", str(error)
    except Exception as error:
        logger.exception("Node %s failed.", node.pk)
        # A mail server's message may hold a learner's address.
        return "failed", f"{type(error).__name__}. The server's log has the details."
