"""Whether learners can see a row, before the plan or after it."""

from __future__ import annotations

from teachers_aid.validation.projection import Projection, Row


class Liveness:
    def __init__(self, projection: Projection, *, planned: bool) -> None:
        self._projection = projection
        self._planned = planned
        self._known: dict[Row, bool] = {}

    def of(self, row: Row | None) -> bool:
        if row is None:
            # We cannot see into this container, so learners may.
            return True
        if row not in self._known:
            # Ends the walk where a tree of rows has a loop.
            self._known[row] = False
            self._known[row] = self._work_out(row)
        return self._known[row]

    def _work_out(self, row: Row) -> bool:
        entity = row.entity
        if row.deleted if self._planned else row.instance is None:
            return False
        if entity.draft:
            return row.instance is not None and not entity.is_draft(row.instance)
        containers = list(self._projection.containers(row, planned=self._planned))
        if not containers:
            # The root of a tree has no container, although its entity names itself as one.
            return all(container is entity for container in entity.containers)
        return any(self.of(container) for container in containers)
