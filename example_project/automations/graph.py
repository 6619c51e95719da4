"""The rules for edges, shared by the admin's forms and the check of a plan."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any

from automations.kinds import KINDS

# A node's or an edge's columns.
Values = Mapping[str, Any]


def edge_faults(nodes: Mapping[str, Values], edges: Iterable[Values]) -> Iterator[str]:
    """`nodes` is keyed by id, as text."""
    order: TopologicalSorter[str] = TopologicalSorter()
    for edge in edges:
        flow, source, target = (str(edge.get(f"{end}_id")) for end in ("flow", "source", "target"))
        name = f"The edge from {source} to {target}"
        order.add(target, source)
        if any(str(nodes.get(end, {}).get("flow_id")) != flow for end in (source, target)):
            yield f"{name} dangles: both its nodes must be in its own automation."
        elif (kind := KINDS.get(str(nodes[target].get("kind")))) and kind.is_trigger:
            yield f"{name} leads into a trigger."
    try:
        order.prepare()
    except CycleError as error:
        yield f"The edges make a loop through {', '.join(sorted(set(error.args[1])))}."
