"""Records each row as an apply left it, for the sign-off record and for undo."""

from __future__ import annotations

import json
from collections import defaultdict
from typing import Any

from django.db import connections

from teachers_aid.apply import Applied
from teachers_aid.catalog import Entity, in_batches
from teachers_aid.models import Proposal, ProposedOperation
from teachers_aid.plan import to_json
from teachers_aid.scope import Scope
from teachers_aid.validation import PlanChecker, Row


def store_results(proposal: Proposal, applied: Applied, author: Scope) -> None:
    rows = proposal.operations.order_by()
    pks = dict(rows.values_list("key", "pk"))
    results = [
        (json.dumps(to_json(id)), _json(applied.after.get(step.row)), pks[step.operation.key])
        for step, id in applied.ids.items()
        if id is not None
    ]
    connection = connections[rows.db]
    table, result_id, after = map(
        connection.ops.quote_name, (ProposedOperation._meta.db_table, "result_id", "after")
    )
    # The ORM's ways to give each row its own value cost as much as the whole of the apply.
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {table} SET {result_id} = %s, {after} = %s WHERE id = %s", results
        )
    records = _learner_records(applied, author)
    counts = {
        step.operation.key: records.get(step.row, 0)
        for step in applied.ids
        if step.row in applied.after and records.get(step.row, 0) != step.operation.learner_records
    }
    changed = list(in_batches(rows.only("key", "data"), "key", counts))
    for row in changed:
        row.data["learner_records"] = counts[row.key]
    ProposedOperation.objects.bulk_update(changed, ["data"], batch_size=200)


def _json(values: dict[str, Any] | None) -> str | None:
    return None if values is None else json.dumps(values)


def _learner_records(applied: Applied, author: Scope) -> dict[Row, int]:
    """Counted again, since the host's own code may add some while it saves a row."""
    ids = {step.row: id for step, id in applied.ids.items() if step.row in applied.after}
    # A new row has records only through a stored question, or a test that stands for its own.
    is_plain = PlanChecker(author).dependants.tracks_answers and not any(
        s.ends for s in applied.ids
    )
    kinds = ("question",) if is_plain else ("test", "question")
    held = {row: row.pk for row in applied.stored if row.entity.name in kinds and not row.deleted}
    if not any(_count(held, author).values()):
        ids = {row: id for row, id in ids.items() if row.instance is not None}
    return _count(ids, author)


def _count(ids: dict[Row, Any], author: Scope) -> dict[Row, int]:
    checker = PlanChecker(author)
    wanted: dict[Entity, dict[Any, Row]] = defaultdict(dict)
    for row, id in ids.items():
        wanted[row.entity][id] = row
    planned: dict[Row, Row] = {}
    for entity, rows in wanted.items():
        instances = in_batches(checker.projection.table(entity), "pk", rows)
        planned |= {now: rows[now.pk] for now in checker.projection.adopt(entity, instances)}
    return {planned[now]: n for now, n in checker.dependants.learner_records(planned).items()}
