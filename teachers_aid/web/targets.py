"""Finds the course or the test that a run is for, among any number of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from teachers_aid.catalog import Entity, ScopedRows
from teachers_aid.catalog.entity import HIERARCHY
from teachers_aid.text.words import fold

# Past this, reading every row is safer than naming each in one query.
_MAX_IDS = 900

Place = tuple[Entity, Any]


@dataclass(frozen=True)
class Target:
    id: str
    title: str
    # The titles of what holds it, from the course in.
    within: str


@dataclass(frozen=True)
class Found:
    targets: list[Target]
    # How many more there are.
    more: int = 0

    @property
    def grouped(self) -> list[Target]:
        """Those of one place together, where its newest is."""
        places = {within: n for n, within in enumerate({t.within: None for t in self.targets})}
        return sorted(self.targets, key=lambda target: places[target.within])


def search(
    scoped: ScopedRows, entity: Entity, rows: QuerySet[Any], query: str, limit: int, chosen: Any
) -> Found:
    """The newest rows that have each word in their own title, or in that of what holds them.

    The chosen row is always among them.
    """
    words, chosen = fold(query).split(), entity.parse_id(chosen) if chosen else None
    newest = rows.order_by("-pk")
    titles = _titles(entity, newest if words else newest[:limit])
    if chosen is not None:
        titles |= _titles(entity, rows.filter(pk=chosen))
    within = _paths(scoped, entity, titles)
    texts = ((pk, fold(f"{within.get(pk, '')} {title} #{pk}")) for pk, title in titles.items())
    matches = [pk for pk, text in texts if all(word in text for word in words)]
    shown = list(dict.fromkeys([*matches[:limit], *([chosen] if chosen in titles else [])]))
    names = Counter((within.get(pk), titles[pk]) for pk in shown)

    def target(pk: Any) -> Target:
        is_clear = titles[pk] and names[within.get(pk), titles[pk]] == 1
        title = titles[pk] if is_clear else f"{titles[pk]} (#{pk})".strip()
        return Target(str(pk), title, within.get(pk, ""))

    total = len(matches) if words else rows.count()
    return Found([target(pk) for pk in shown], max(total - len(shown), 0))


def _titles(entity: Entity, rows: QuerySet[Any]) -> dict[Any, str]:
    column = entity.label_column
    if column is None:
        return dict.fromkeys(rows.values_list("pk", flat=True), "")
    narrow = rows.only(entity.columns[column].name)
    return {row.pk: entity.label({column: entity.stored(row, column)}) for row in narrow.iterator()}


def _paths(scoped: ScopedRows, entity: Entity, ids: Collection[Any]) -> dict[Any, str]:
    """Only what the user may view is named."""
    if entity.name == "course":
        return {}
    places: dict[Any, Place] = {}
    for id, place in _places(scoped, entity, ids):
        places.setdefault(id, place)
    names: dict[Place, str] = {}
    for outer in {outer for outer, _pk in places.values()}:
        pks = {pk for each, pk in places.values() if each is outer}
        titles = _titles(outer, _among(scoped.visible(outer), pks))
        above = _paths(scoped, outer, titles)
        for pk, title in titles.items():
            names[outer, pk] = " › ".join(filter(None, [above.get(pk), title]))
    return {id: names[place] for id, place in places.items() if place in names}


def _places(
    scoped: ScopedRows, entity: Entity, ids: Collection[Any]
) -> Iterator[tuple[Any, Place]]:
    """Each row with each row that holds it."""
    rows = _among(scoped.in_scope(entity), ids)
    ways = [
        (outer, rows.values_list("pk", f"{entity.columns[column].name}__pk"))
        for column, outer in entity.parents.items()
    ]
    own = rows.values("pk")
    for group in entity.groups:
        links = group.through.rows(scoped.catalog.database).filter(**{f"{group.near}__in": own})
        ways.append((group.target, links.values_list(group.near, group.far)))
    for outer, pairs in ways:
        # Outwards only, so that a link to its own kind cannot lead in a circle.
        if _depth(outer) < _depth(entity):
            yield from ((id, (outer, pk)) for id, pk in pairs if pk is not None)
    for holder in entity.holders:
        assert holder.generic
        links = scoped.in_scope(holder).filter(
            **{holder.generic.type_column: entity.content_type_id()}
        )
        held = dict(links.values_list("pk", holder.generic.id_column))
        # A row that only points at this one has no title to add, so its own place is given.
        for link, place in _places(scoped, holder, held):
            yield entity.parse_id(held[link]), place


def _among(rows: QuerySet[Any], ids: Collection[Any]) -> QuerySet[Any]:
    return rows.filter(pk__in=list(ids)) if len(ids) <= _MAX_IDS else rows


def _depth(entity: Entity) -> int:
    return HIERARCHY.index(entity.name) if entity.name in HIERARCHY else len(HIERARCHY)
