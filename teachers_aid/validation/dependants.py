"""The rows that point at a row: what a delete would take, and learners' records."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from django.apps import apps
from django.contrib.auth import get_user_model
from django.db import router
from django.db.models import CharField, Count, IntegerField, ManyToOneRel, QuerySet, TextField

from teachers_aid.catalog import Entity, all_rows
from teachers_aid.catalog.build import generic_link
from teachers_aid.catalog.conventions import on_delete
from teachers_aid.validation.projection import Projection, Row, in_batches


@dataclass(frozen=True, eq=False)
class Pointer:
    """A column, in any installed model, that holds the key of an entity's rows."""

    model: Any
    column: str
    rule: str = "CASCADE"
    # The column of the entity that it holds.
    key: str = "pk"
    # For a generic key: the content type.
    only: dict[str, Any] = field(default_factory=dict)
    # The site's own structure, such as a multi-table child, and so no record of a learner's.
    structural: bool = False
    # A generic key that no delete follows: such records are counted, and stand in nobody's way.
    loose: bool = False


class Dependants:
    """Django's collector knows neither a plan's earlier moves nor database-level cascades."""

    def __init__(self, projection: Projection) -> None:
        self._projection = projection
        self._catalog = projection.scoped.catalog
        self._inside: dict[Row, list[tuple[Pointer, Row]]] = {}
        self._outside: dict[Row, Counter[Pointer]] = {}
        self._pointers = cache(self._find_pointers)

    def inside(self, row: Row) -> list[tuple[Pointer, Row]]:
        """The rows of entities, and of their configured links, that point at this one."""
        self.load_inside([row])
        return self._inside[row]

    def outside(self, row: Row) -> Counter[Pointer]:
        """How many rows of other models a delete of this one would take or break."""
        self.load_outside([row])
        return Counter({p: count for p, count in self._outside[row].items() if not p.loose})

    def load_inside(self, rows: Iterable[Row]) -> None:
        for entity, new in _unknown_by_entity(rows, self._inside).items():
            self._inside.update({row: [] for row in new})
            self._hold(entity, new)
            self.load_outside(new)
            for pointer in self._pointers(entity):
                targets = _by_key(pointer, new)
                for holder in self._entities_of(pointer.model):
                    table = self._projection.table(holder.model).filter(**pointer.only)
                    instances = in_batches(table.order_by("pk"), pointer.column, targets)
                    found = self._projection.adopt(holder, instances)
                    for row in found:
                        target = targets[str(getattr(row.instance, pointer.column))]
                        self._inside[target].append((pointer, row))
                    self._load_visibility(holder, found)
                    if pointer.rule == "CASCADE":
                        self.load_inside(found)

    def load_outside(self, rows: Iterable[Row]) -> None:
        for entity, new in _unknown_by_entity(rows, self._outside).items():
            self._outside.update({row: Counter() for row in new})
            for pointer in self._pointers(entity):
                if (table := self._foreign_rows(pointer)) is not None:
                    targets = _by_key(pointer, new)
                    counts = table.order_by().values_list(pointer.column).annotate(Count("pk"))
                    for key, count in in_batches(counts, pointer.column, targets):
                        self._outside[targets[str(key)]][pointer] += count

    def learner_records(self, rows: Iterable[Row]) -> dict[Row, int]:
        """For each row, the rows outside ENTITIES whose meaning depends on it."""
        questions = {row: self._question_of(row) for row in rows}
        self.load_inside(filter(None, questions.values()))
        ways = {row: list(self._ways_in(row, question)) for row, question in questions.items()}
        self.load_outside(each for found in ways.values() for way in found for each in way)
        # One record often names both a question and its option, so the ways are not added up.
        return {row: max(map(self._records, found), default=0) for row, found in ways.items()}

    def _records(self, rows: list[Row]) -> int:
        counts = (each for row in rows for each in self._outside[row].items())
        return sum(count for pointer, count in counts if not pointer.structural)

    def _ways_in(self, row: Row, question: Row | None) -> Iterator[list[Row]]:
        """Groups of stored rows that a learner's record of this row may name."""
        if row.instance is not None:
            yield [row]
        is_link = row.entity.model in self._catalog.link_tables
        if question:
            yield [question]
            yield [o for _, o in self._inside[question] if o.entity.name == "question_option"]
        if is_link and any(end.name == "question" for end in row.entity.links.values()):
            yield self._outer(row, "test")
        elif question and not self._tracks_answers(question.entity):
            # Attempts name only the test on such a site.
            yield self._outer(question, "test")

    def _question_of(self, row: Row) -> Row | None:
        """The stored question that a row is, is an option of, or puts in a test."""
        if row.entity.name == "question":
            return None if row.instance is None else row
        if row.entity.name == "question_option" or row.entity.model in self._catalog.link_tables:
            return next(iter(self._outer(row, "question")), None)
        return None

    def _outer(self, row: Row, name: str) -> list[Row]:
        """The stored rows of one entity that contain a row, or that a link joins."""
        found: Iterable[Any] = self._projection.containers(row, planned=False)
        if row.entity.model in self._catalog.link_tables:
            ends = ((end, row.value(column)) for column, end in row.entity.links.items())
            found = (v if isinstance(v, Row) else self._projection.stored(e, v) for e, v in ends)
        return [each for each in found if each and each.instance and each.entity.name == name]

    def _tracks_answers(self, question: Entity) -> bool:
        option = self._catalog.entities.get("question_option", question)
        pointers = (*self._pointers(question), *self._pointers(option))
        return any(not (p.structural or p.loose or self._entities_of(p.model)) for p in pointers)

    def _hold(self, entity: Entity, rows: list[Row]) -> None:
        """At apply, keep a learner from adding a record to a row that is about to go."""
        if self._projection.lock:
            table = all_rows(entity.model, self._catalog.database).select_for_update()
            list(in_batches(table.order_by().values_list("pk"), "pk", [row.pk for row in rows]))

    def _load_visibility(self, entity: Entity, rows: list[Row]) -> None:
        if entity.model not in self._catalog.link_tables:
            self._projection.load_visible(entity, [row.pk for row in rows])
            return
        for column, target in entity.links.items():
            self._projection.load_visible(target, [row.value(column) for row in rows])

    def _find_pointers(self, entity: Entity) -> list[Pointer]:
        options: Any = entity.model._meta
        links = (group for other in self._catalog for group in other.groups)
        link_models = {group.through.model for group in links}
        link_models |= {link.remote_field.through for link in options.many_to_many}
        pointers = []
        for side in options.get_fields(include_hidden=True):
            if isinstance(side, ManyToOneRel):
                key: Any = side.field
                model = side.related_model
                # A history table keeps an id on purpose, and loses nothing when the row goes.
                if key.db_constraint or on_delete(key) != "DO_NOTHING":
                    structural = side.parent_link or (
                        model in link_models and not _links_to_people(model)
                    )
                    held = key.target_field.attname
                    pointers.append(
                        Pointer(model, key.attname, on_delete(key), held, {}, structural)
                    )
        generic = {
            (side.related_model, f"{side.content_type_field_name}_id", side.object_id_field_name)
            for side in options.private_fields
            if hasattr(side, "bulk_related_objects")
        }
        generic |= {
            (other.model, other.generic.type_column, other.generic.id_column)
            for other in self._catalog
            if other.generic and entity in other.generic.targets
        }
        loose = {key for key in _generic_records(entity) if not self._entities_of(key[0])} - generic
        return pointers + [
            Pointer(key[0], key[2], only={key[1]: entity.content_type_id()}, loose=key in loose)
            for key in sorted(generic | loose, key=str)
        ]

    def _entities_of(self, model: Any) -> list[Entity]:
        if model in self._catalog.link_tables:
            return [self._catalog.link_tables[model]]
        exact = self._catalog.for_model(model)
        if exact and exact.model._meta.concrete_model is model._meta.concrete_model:
            return [exact]
        return [entity for entity in self._catalog if issubclass(entity.model, model)]

    def _foreign_rows(self, pointer: Pointer) -> QuerySet[Any] | None:
        rows = all_rows(pointer.model, router.db_for_write(pointer.model)).filter(**pointer.only)
        for entity in self._entities_of(pointer.model):
            if entity.model._meta.concrete_model is pointer.model._meta.concrete_model:
                return None
            # A multi-table parent: only its rows of other kinds are foreign.
            rows = rows.exclude(pk__in=all_rows(entity.model, self._catalog.database).values("pk"))
        return rows


def _links_to_people(through: Any) -> bool:
    return any(field.related_model is get_user_model() for field in through._meta.concrete_fields)


def _generic_records(entity: Entity) -> Iterator[tuple[Any, str, str]]:
    """The generic keys of people's records, such as progress, that can hold the entity's key."""
    key: Any = entity.key_field
    for model in () if entity.model._meta.auto_created else apps.get_models():
        if (link := generic_link(model)) and not model._meta.proxy and _links_to_people(model):
            fitting = IntegerField if isinstance(key, IntegerField) else type(key)
            if isinstance(model._meta.get_field(link.id_column), (CharField, TextField, fitting)):
                yield model, link.type_column, link.id_column


def _unknown_by_entity(rows: Iterable[Row], known: dict[Row, Any]) -> dict[Entity, list[Row]]:
    grouped = defaultdict(list)
    for row in dict.fromkeys(rows):
        if row not in known:
            grouped[row.entity].append(row)
    return grouped


def _by_key(pointer: Pointer, rows: list[Row]) -> dict[str, Row]:
    # As text, because a generic key may keep a number in a text column.
    return {str(getattr(row.instance, pointer.key)): row for row in rows}
