"""Makes sure that the host's own save() and signals published nothing during an apply."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from teachers_aid.catalog import Entity, all_rows
from teachers_aid.errors import PlanError
from teachers_aid.validation import Step
from teachers_aid.validation.projection import Projection, in_batches


class Drafts:
    """Made before the first write. It covers the plan's rows, and all that contains them."""

    def __init__(self, projection: Projection) -> None:
        self._database = projection.database
        self._hidden: dict[Entity, set[Any]] = defaultdict(set)
        for row in projection.stored_rows():
            if row.entity.draft and row.instance and row.entity.is_draft(row.instance):
                self._hidden[row.entity].add(row.pk)

    def require_still_hidden(self, ids: Mapping[Step, Any]) -> None:
        for step, id in ids.items():
            if step.row.entity.draft and step.row.instance is None:
                self._hidden[step.row.entity].add(id)
        for entity, pks in self._hidden.items():
            # From the database, as a signal may have changed another copy of the row.
            rows = all_rows(entity.model, self._database).order_by()
            hidden = tuple(entity.hidden.values())
            for values in in_batches(rows.values_list(*entity.hidden), "pk", pks):
                if values != hidden:
                    raise PlanError(
                        f"The site's own code published a {entity.word} while saving, and this "
                        "app never publishes, so none of the plan applied."
                    )
