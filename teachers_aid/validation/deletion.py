"""Works out everything that a delete takes with it, and refuses what it may not take."""

from __future__ import annotations

from typing import Any

from teachers_aid import conf
from teachers_aid.errors import Refusal
from teachers_aid.validation import advice
from teachers_aid.validation.dependants import Dependants
from teachers_aid.validation.pointers import Pointer
from teachers_aid.validation.projection import Projection, Row
from teachers_aid.validation.step import Casualties


class Deletions:
    def __init__(
        self, projection: Projection, dependants: Dependants, *, takes_items: bool
    ) -> None:
        self._takes_items = takes_items
        self._projection = projection
        self._dependants = dependants
        self._link_tables = projection.scoped.catalog.link_tables

    def casualties(self, root: Row, older_sittings: int = 0) -> Casualties:
        """`older_sittings` were there before the row was, and so cannot name it."""
        found: Casualties = {root: "deleted"}
        restricted = []
        waiting = [root]
        while waiting:
            row = waiting.pop()
            self._require_unused(root, row, older_sittings)
            if item := self._last_shown_by(row, found):
                found[item] = "deleted"
                waiting.append(item)
            for pointer, other in self._dependants.inside(row):
                if other.deleted or _moved_away(other, pointer, row):
                    continue
                self._require_in_scope(root, other)
                if pointer.rule in ("PROTECT", "DO_NOTHING") or _rehomes(pointer, other):
                    raise _protected(root, other)
                if pointer.rule == "RESTRICT":
                    restricted.append(other)
                elif pointer.rule.startswith("SET"):
                    found.setdefault(other, "unlinked")
                elif found.get(other) != "deleted":
                    found[other] = "deleted"
                    waiting.append(other)
        for other in restricted:
            if found.get(other) != "deleted":
                raise _protected(root, other)
        self._ask_guard([row for row, effect in found.items() if effect == "deleted"])
        del found[root]
        return found

    def _last_shown_by(self, row: Row, found: Casualties) -> Row | None:
        """The item behind a generic key, where nothing else would lead to it any more."""
        if not (self._takes_items and row.entity.generic and row.instance):
            return None
        target = row.entity.generic_target(row.instance)
        item = self._projection.stored(*target) if target else None
        if item is None or item.deleted or item in found or row.entity not in item.entity.holders:
            return None
        holders = self._projection.containers(item, planned=True)
        is_held = any(each and not each.deleted and each not in found for each in holders)
        is_ours = self._projection.is_visible(item) and not self._dependants.outside(item)
        return item if is_ours and not is_held else None

    def _require_unused(self, root: Row, row: Row, older_sittings: int) -> None:
        if outside := self._dependants.outside(row):
            kinds = ", ".join(
                f"{count} {pointer.model._meta.verbose_name_plural}"
                for pointer, count in outside.items()
            )
            raise Refusal(
                f"deleting this {root.entity.word} would take or break records that are not "
                f"ours to change ({kinds}). Leave it, or update it in place."
            ).advised(advice.HAS_RECORDS)
        if (sittings := self._dependants.sittings(row)) > older_sittings:
            raise Refusal(
                f"learners have {sittings} records of a test with this {row.entity.word}, and "
                "those may hold its id. Leave it, or update it in place."
            ).advised(advice.HAS_RECORDS)
        for other in self._projection.pointed_at.get(row, ()):
            if not other.deleted and any(value is row for value in other.changes.values()):
                raise Refusal(
                    f"an earlier operation gives this {root.entity.word} a {other.entity.word}, "
                    "so it cannot be deleted as well."
                )

    def _require_in_scope(self, root: Row, row: Row) -> None:
        if row.entity.model in self._link_tables:
            visible = all(self._sees_end(row, column) for column in row.entity.links)
        else:
            visible = self._projection.may_name(row)
        if row.entity.config.shared or not visible:
            raise Refusal(
                f"deleting this {root.entity.word} would take or break rows outside your scope."
            ).advised(advice.SHARED)

    def _sees_end(self, link: Row, column: str) -> bool:
        """With multi-table questions, the same column leads to rows of several entities."""
        table: Any = link.entity.columns[column].related_model
        catalog, pk = self._projection.scoped.catalog, link.value(column)
        kinds = (link.entity.links[column], *(e for e in catalog if issubclass(e.model, table)))
        return pk is None or any(self._projection.find_many(kind, [pk]) for kind in kinds)

    def _ask_guard(self, rows: list[Row]) -> None:
        guard = conf.hook("DELETION_GUARD")
        for row in rows if guard else ():
            if row.entity.model not in self._link_tables:
                reason = guard(row.entity.name, row.instance, self._projection.scoped.scope)
                if reason:
                    message = f"the site does not allow deleting {row.entity.word} {row.id}:"
                    raise Refusal(message, quoted=str(reason)).advised(advice.site_says(reason))


def _moved_away(row: Row, pointer: Pointer, origin: Row) -> bool:
    column = row.entity.generic.name if pointer.only and row.entity.generic else pointer.column
    return row.changes.get(column, origin) is not origin


def _rehomes(pointer: Pointer, row: Row) -> bool:
    """SET_DEFAULT and SET() put it in another container, which may be live or someone else's."""
    sets_a_value = pointer.rule.startswith("SET") and pointer.rule != "SET_NULL"
    return sets_a_value and pointer.column in row.entity.parents


def _protected(root: Row, other: Row) -> Refusal:
    return Refusal(
        f"{other.entity.word} {other.id} protects this {root.entity.word} from deletion. "
        "Move or delete that first."
    ).advised(advice.held_by(other))
