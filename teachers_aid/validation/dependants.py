"""The rows that point at a row: what a delete would take, and learners' records."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, partial
from typing import Any

from django.db import router
from django.db.models import Count, QuerySet

from teachers_aid.catalog import Entity, all_rows, in_batches
from teachers_aid.validation.pointers import Pointer, pointers_to
from teachers_aid.validation.projection import Projection, Row


class Dependants:
    """Django's collector knows neither a plan's earlier moves nor database-level cascades."""

    def __init__(self, projection: Projection) -> None:
        self._projection = projection
        self._catalog = projection.scoped.catalog
        self._inside: dict[Row, list[tuple[Pointer, Row]]] = {}
        self._outside: dict[Row, Counter[Pointer]] = {}
        self._held: set[Row] = set()
        self._pointers = cache(partial(pointers_to, catalog=self._catalog))

    def inside(self, row: Row) -> list[tuple[Pointer, Row]]:
        """The rows of entities, and of their configured links, that point at this one."""
        self.load_inside([row])
        return self._inside[row]

    def outside(self, row: Row) -> Counter[Pointer]:
        """How many rows of other models a delete of this one would take or break."""
        self.load_outside([row])
        return self._outside[row]

    def sittings(self, row: Row) -> int:
        """For a question or an option: its tests' records that may name it in a way we cannot see.

        One site keeps the ids of a sitting's questions in a string, and its answers in another.
        """
        is_link = row.entity.model in self._catalog.link_tables
        question = None if is_link else self._question_of(row)
        if question is None or self.tracks_answers:
            return 0
        tests = self._outer(question, "test")
        self._hold([test for test in tests if test not in self._held])
        self.load_outside(tests)
        return self._records(tests)

    def load_inside(self, rows: Iterable[Row]) -> None:
        for entity, new in _unknown_by_entity(rows, self._inside).items():
            self._inside.update({row: [] for row in new})
            self._hold(new)
            self.load_outside(new)
            for pointer in self._pointers(entity):
                targets = _by_key(pointer, new)
                for holder in self._entities_of(pointer.model) if pointer.foreign is None else ():
                    table = self._projection.table(holder).filter(**pointer.only)
                    instances = in_batches(table, pointer.column, targets)
                    found = self._projection.adopt(holder, sorted(instances, key=lambda i: i.pk))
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
        elif question and not self.tracks_answers:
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

    @cached_property
    def tracks_answers(self) -> bool:
        """Whether the records of a test lead, by foreign keys, to its questions or options."""
        attempts = self._record_models("test")
        answers = self._record_models("question", "question_option")
        keys = (field for model in answers for field in model._meta.concrete_fields)
        return bool(attempts & {*answers, *(key.related_model for key in keys)})

    def _record_models(self, *names: str) -> set[Any]:
        entities = (entity for entity in self._catalog if entity.name in names)
        pointers = (pointer for entity in entities for pointer in self._pointers(entity))
        return {
            p.model for p in pointers if not (p.structural or p.only or self._entities_of(p.model))
        }

    def _hold(self, rows: list[Row]) -> None:
        """At apply, keep a learner from adding a record to these rows, of one entity."""
        self._held.update(rows)
        if self._projection.lock and rows:
            table = all_rows(rows[0].entity.model, self._catalog.database).select_for_update()
            list(in_batches(table.order_by().values_list("pk"), "pk", [row.pk for row in rows]))

    def _load_visibility(self, entity: Entity, rows: list[Row]) -> None:
        if entity.model not in self._catalog.link_tables:
            self._projection.load_visible(entity, [row.pk for row in rows])
            return
        for column, target in entity.links.items():
            self._projection.load_visible(target, [row.value(column) for row in rows])

    def _entities_of(self, model: Any) -> list[Entity]:
        if model in self._catalog.link_tables:
            return [self._catalog.link_tables[model]]
        exact = self._catalog.for_model(model)
        if exact and exact.model._meta.concrete_model is model._meta.concrete_model:
            return [exact]
        return [entity for entity in self._catalog if issubclass(entity.model, model)]

    def _foreign_rows(self, pointer: Pointer) -> QuerySet[Any] | None:
        if pointer.foreign is not None:
            return pointer.foreign
        rows = all_rows(pointer.model, router.db_for_write(pointer.model)).filter(**pointer.only)
        for entity in self._entities_of(pointer.model):
            if entity.model._meta.concrete_model is pointer.model._meta.concrete_model:
                return None
            # A multi-table parent: only its rows of other kinds are foreign.
            rows = rows.exclude(pk__in=all_rows(entity.model, self._catalog.database).values("pk"))
        return rows


def _unknown_by_entity(rows: Iterable[Row], known: dict[Row, Any]) -> dict[Entity, list[Row]]:
    grouped = defaultdict(list)
    for row in dict.fromkeys(rows):
        if row not in known:
            grouped[row.entity].append(row)
    return grouped


def _by_key(pointer: Pointer, rows: list[Row]) -> dict[str, Row]:
    # As text, because a generic key may keep a number in a text column.
    return {str(getattr(row.instance, pointer.key)): row for row in rows}
