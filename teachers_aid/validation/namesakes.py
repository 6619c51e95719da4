"""Keeps two waiting imports of one sheet from both adding its questions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from teachers_aid.catalog import Entity
from teachers_aid.validation.projection import Projection, Row
from teachers_aid.validation.step import Step


def doubled(projection: Projection, steps: Sequence[Step]) -> Iterator[Step]:
    """The new questions whose test has gained one of the same words since they were proposed."""

    @cache
    def prompts(entity: Entity, holder: Row) -> Counter[Any]:
        rows = projection.scoped.inside(entity, holder.entity, holder.pk)
        return Counter(entity.stored(row, entity.roles["prompt"]) for row in rows)

    for step in steps:
        entity, known = step.row.entity, step.operation.namesakes
        if known is not None and step.operation.action == "create" and "prompt" in entity.roles:
            holders = projection.containers(step.row, planned=True)
            prompt = step.values.get(entity.roles["prompt"])
            counts = [prompts(entity, h)[prompt] if h.instance else 0 for h in holders if h]
            # A question may name its course as well as its test, and the test holds fewest.
            if min(counts, default=0) > known:
                yield step
