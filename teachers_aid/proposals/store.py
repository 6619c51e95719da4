"""Keeps a proposal's rows in step with its plan."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from django.db.models import F, Max

from teachers_aid.catalog import all_rows, get_catalog, in_batches
from teachers_aid.models import Proposal, ProposalSource, ProposedOperation, ProposedPicture
from teachers_aid.pictures.links import keys_in
from teachers_aid.plan import ChangeOperation, ChangePlan
from teachers_aid.proposals.wording import deed
from teachers_aid.storable import storable, storable_json
from teachers_aid.translation import gettext as _

Decision = ProposedOperation.Decision
_EFFECT = ("action", "entity", "id", "attributes", "relation", "target")


def store_plan(
    proposal: Proposal,
    plan: ChangePlan,
    operations: Sequence[ChangeOperation],
    left_out: Sequence[ChangeOperation] = (),
) -> set[str]:
    """Make these, the plan's operations as checked, the proposal's. See store_operations()."""
    _store_heading(proposal, plan)
    if plan.source:
        record = storable_json(plan.source.model_dump(mode="json"), exact=True)
        ProposalSource.objects.update_or_create(proposal=proposal, defaults={"record": record})
    checked = {operation.key: operation for operation in (*operations, *left_out)}
    ordered = [checked[each.key] for each in plan.with_left_out()] if left_out else operations
    _store_pictures(proposal, plan, ordered)
    altered = store_operations(proposal, ordered, {operation.key for operation in left_out})
    retitle(proposal)
    return altered


def store_operations(
    proposal: Proposal, operations: Sequence[ChangeOperation], left_out: Collection[str] = ()
) -> set[str]:
    """Decisions stay, and so do dropped rows. Returns the items that now write something else."""
    old = list(proposal.operations.all())
    by_key = {row.key: row for row in old}
    items = _items(operations)
    rows, changed, altered = [], set(), set()
    for operation in operations:
        row = by_key.get(operation.key) or ProposedOperation(proposal=proposal, key=operation.key)
        data, is_left_out = _data(operation, items), operation.key in left_out
        was = row.data, row.dropped_with, row.decision, row.left_out
        if row.pk and any(row.data[name] != data[name] for name in _EFFECT):
            altered.add(row.item)
        row.data, row.item, row.dropped_with = data, items[row.key] or row.key, ""
        if is_left_out or row.decision == Decision.DROPPED:
            row.decision = Decision.DROPPED if is_left_out else Decision.OPEN
        row.left_out = is_left_out
        if was != (row.data, row.dropped_with, row.decision, row.left_out):
            changed.add(row.key)
        rows.append(row)
    for position, row in enumerate(_with_dropped(rows, old), 1):
        if row.position != position:
            changed.add(row.key)
        row.position = position
    gone = [row.pk for row in old if row.key not in items and row.decision != Decision.DROPPED]
    # An item that has gained or lost a part, such as an option.
    parts = [*(row for row in old if row.key not in items), *(r for r in rows if r.pk is None)]
    altered |= {row.item for row in parts if row.item in by_key and row.item in items}
    proposal.operations.filter(pk__in=gone).delete()
    ProposedOperation.objects.bulk_update(
        [row for row in old if row.key in changed],
        ["data", "item", "position", "decision", "dropped_with", "left_out"],
        batch_size=200,
    )
    ProposedOperation.objects.bulk_create([row for row in rows if row.key not in by_key])
    if changed:
        _store_needs(proposal, operations, changed & items.keys())
    return altered


def append_operations(proposal: Proposal, plan: ChangePlan, start: int) -> None:
    """Store the whole items from `start` on, and read none of the rows before them."""
    operations = plan.operations[start:]
    _store_heading(proposal, plan)
    _store_pictures(proposal, plan, operations)
    items = _items(operations)
    last = proposal.operations.aggregate(last=Max("position"))["last"] or 0
    ProposedOperation.objects.bulk_create(
        ProposedOperation(
            proposal=proposal,
            position=position,
            key=operation.key,
            item=items[operation.key] or operation.key,
            data=_data(operation, items),
        )
        for position, operation in enumerate(operations, last + 1)
    )
    _store_needs(proposal, plan.operations, {operation.key for operation in operations})
    retitle(proposal)


def store_last(proposal: Proposal, operations: Sequence[ChangeOperation]) -> None:
    """Store these anew, after all the others. Each stays as dropped or as kept as it is."""
    rows = {row.key: row for row in proposal.operations.all()}
    last = max(row.position for row in rows.values())
    for position, operation in enumerate(operations, last + 1):
        row = rows[operation.key]
        row.position, row.data = position, _data(operation, {row.key: operation.part_of})
    keys = {operation.key for operation in operations}
    moved = [rows[key] for key in keys]
    ProposedOperation.objects.bulk_update(moved, ["position", "data"], batch_size=200)
    _store_needs(proposal, [row.operation for row in rows.values()], keys)


def retitle(proposal: Proposal) -> None:
    """A proposal with no name of its own is called after its items, as they are now."""
    leads = proposal.operations.filter(key=F("item")).kept()
    if not proposal.is_named and (first := leads.first()):
        more = leads.count() - 1
        what = deed(first.operation) if first.data["action"] == "update" else str(first)
        longer = _("%(first)s, and %(more)d more") % {"first": what, "more": more}
        proposal.summary = storable(longer if more else what)
        proposal.save(update_fields=["summary"])


def _store_heading(proposal: Proposal, plan: ChangePlan) -> None:
    summary = storable(plan.summary)
    # A plan that was read from its proposal brings that summary back with it.
    if proposal.pk is None or summary not in ("", proposal.summary):
        proposal.summary, proposal.is_named = summary, bool(summary)
    proposal.needs_action = storable_json(plan.needs_action)
    proposal.save()


def _store_pictures(
    proposal: Proposal, plan: ChangePlan, operations: Sequence[ChangeOperation]
) -> None:
    """One at a time, as MySQL takes a statement of some megabytes at most."""
    if shown := [
        key for key in keys_in([op.attributes for op in operations]) if key in plan.pictures
    ]:
        stored = set(proposal.pictures.values_list("key", flat=True))
        for key in (key for key in shown if key not in stored):
            ProposedPicture.objects.create(proposal=proposal, **asdict(plan.pictures[key]))


def _data(operation: ChangeOperation, items: Mapping[str, str]) -> Any:
    compared = operation.effect() | {"before": operation.before}
    said = {name: value for name, value in operation.to_dict().items() if name not in compared}
    said["part_of"] = items[operation.key]
    return storable_json(compared, exact=True) | storable_json(said)


def _items(operations: Sequence[ChangeOperation]) -> dict[str, str]:
    """For each key, that of the operation which it is part of, or nothing."""
    catalog = get_catalog()
    leads: dict[str, str] = {}
    questions: dict[str | None, str] = {}
    # In an undo the lead comes last.
    whole = {operation.key for operation in operations if not operation.part_of}
    for operation in operations:
        lead = operation.part_of if operation.part_of in whole else ""
        if operation.entity == "question_option" or operation.action == "attach":
            held = (questions[ref] for ref in catalog.references(operation) if ref in questions)
            lead = lead or next(held, "")
        leads[operation.key] = leads.get(lead) or lead
        if (operation.action, operation.entity) == ("create", "question"):
            questions[operation.ref] = operation.key
    return leads


def _with_dropped(
    rows: list[ProposedOperation], old: list[ProposedOperation]
) -> list[ProposedOperation]:
    """Each dropped row goes back in before the kept row that followed it."""
    kept = {row.key for row in rows}
    before: dict[str, list[ProposedOperation]] = {}
    waiting: list[ProposedOperation] = []
    for row in old:
        if row.key in kept:
            before[row.key], waiting = waiting, []
        elif row.decision == Decision.DROPPED:
            waiting.append(row)
    return [each for row in rows for each in (*before.get(row.key, ()), row)] + waiting


def _store_needs(proposal: Proposal, operations: Sequence[ChangeOperation], keys: set[str]) -> None:
    catalog, link = get_catalog(), ProposedOperation.needs.through
    creators = {op.ref: op.key for op in operations if op.ref}
    needs = {
        (operation.key, creators[ref])
        for operation in operations
        if operation.key in keys
        for ref in catalog.references(operation)
        if ref in creators
    }
    rows = proposal.operations.order_by().values_list("key", "pk")
    pks = dict(in_batches(rows, "key", keys.union(*needs)))
    links = all_rows(link, catalog.database)
    links.filter(from_proposedoperation__in=[pks[key] for key in keys]).delete()
    links.bulk_create(
        link(from_proposedoperation_id=pks[key], to_proposedoperation_id=pks[needed])
        for key, needed in sorted(needs)
    )
