"""Whether the site is still as it was when an operation was proposed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from teachers_aid.catalog import Entity
from teachers_aid.errors import Stale
from teachers_aid.plan import ChangeOperation, to_json
from teachers_aid.validation import advice
from teachers_aid.validation.dependants import Dependants
from teachers_aid.validation.projection import Projection, Row
from teachers_aid.validation.step import Casualties, Step


def unchanged_values(operation: ChangeOperation, row: Row) -> dict[str, Any] | None:
    """The row's values now, provided that they are those the operation was proposed against."""
    if row.instance is None:
        return None
    now = row.entity.snapshot(row.instance)
    then = operation.before or {}
    now |= {name: to_json(row.value(name)) for name in row.entity.draft if name in then}
    if changed := [name for name in now if name in then and then[name] != now[name]]:
        stale = Stale(f"the {row.entity.word} has changed", ", ".join(changed))
        raise stale.advised(advice.changed(row.entity, changed))
    return now


def require_as_shown(operation: ChangeOperation, casualties: Casualties) -> None:
    """A delete takes only the rows, and the work in them, that it took when it was proposed."""
    shown = {(each.entity, str(each.id)): each.fingerprint for each in operation.cascade}
    for row, effect in casualties.items():
        then, name = shown.get((row.entity.name, str(row.id))), f"{row.entity.word} {row.id}"
        if then is None:
            change = f"this would now also take {name}, which has come"
        elif effect == "deleted" and then and then != row.fingerprint:
            change = f"this would take {name}, which has changed"
        else:
            continue
        raise Stale(change).advised(advice.takes_more(row))


def answered_since(dependants: Dependants, steps: Sequence[Step]) -> Iterator[tuple[Step, Stale]]:
    """A change that was proposed for an unused question would alter what an answer means."""
    unused = [
        step
        for step in steps
        if step.row.entity.name in ("question", "question_option")
        and step.operation.before is not None
        and not step.operation.learner_records
    ]
    records = dependants.learner_records(step.row for step in unused)
    for step in unused:
        if records[step.row]:
            yield step, Stale("learners have used it").advised(advice.ANSWERED)


def doubled_since(projection: Projection, steps: Sequence[Step]) -> Iterator[tuple[Step, Stale]]:
    """Keeps two waiting imports of one sheet from both adding its questions."""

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
                stale = Stale("a question in these words has been added to its test")
                yield step, stale.advised(advice.DOUBLED)
