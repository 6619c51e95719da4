"""Reads the host's rows, or what a plan would make of them, as a course."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext_lazy as _

from teachers_aid.catalog import Entity, ScopedRows
from teachers_aid.catalog.links import named_rows
from teachers_aid.catalog.scoping import not_found
from teachers_aid.course.columns import read_part
from teachers_aid.course.mapping import CourseMapping
from teachers_aid.course.question import Question
from teachers_aid.course.tables import Record, Tables
from teachers_aid.course.values import Course, Lesson, Module, Test
from teachers_aid.errors import Advice, Refusal, ScopeError
from teachers_aid.plan import ChangeOperation, is_reference
from teachers_aid.validation import Row
from teachers_aid.validation.projection import Projection

_PARTLY_HIDDEN = _(
    "This works on the whole course, and needs permissions that you lack: %(names)s."
)


class CourseReader:
    """Each call takes a few queries for an entity, however large the course.

    It shows only what the scope may view, and raises Refusal for an id that it may not.
    Call it inside the scope's tenant_context().
    """

    def __init__(self, scoped: ScopedRows) -> None:
        self._scoped = scoped
        self.mapping = CourseMapping.of(scoped.catalog)

    def course(self, id: Any, operations: Sequence[ChangeOperation] = ()) -> Course:
        """As it is stored, or as the operations would leave it. The id may be their "$ref"."""
        tree, record = self._read(self.mapping.root, id, operations)
        return tree.course(record)

    def whole_course(self, id: Any) -> Course:
        """For work on all of it, which would pass over a part that the scope may not view."""
        course, scoped = self.course(id), self._scoped
        hidden = [each for each in self.mapping.entities if not scoped.may_view(each)]
        if hidden and course != CourseReader(ScopedRows(scoped.catalog, scoped.scope)).course(id):
            names = ", ".join(sorted({entity.permission("view") for entity in hidden}))
            raise ScopeError(str(_PARTLY_HIDDEN) % {"names": names}).advised(
                Advice(_PARTLY_HIDDEN, names=names)
            )
        return course

    def test(self, id: Any, operations: Sequence[ChangeOperation] = ()) -> Test:
        """On a site without tests, the id is of the row that holds questions."""
        layout = self.mapping.questions
        tree, record = self._read(layout.holder if layout else self._entity("test"), id, operations)
        return tree.test(record)

    def lessons(self, ids: Iterable[Any]) -> list[Lesson]:
        """Those that exist, without their tests. An id is of the row that has the body."""
        layout = self.mapping.lessons
        found = self._many(layout.content, ids)[1] if layout else []
        return [read_part(Lesson, row.entity, row.values, row.id) for row in found]

    def questions(self, ids: Iterable[Any]) -> list[Question]:
        """Those that exist."""
        if self.mapping.questions is None:
            return []
        tree, found = self._many(self.mapping.questions.question, ids)
        return [tree.question(record) for record in found]

    def proposed(self, operations: Sequence[ChangeOperation]) -> list[Course]:
        """Each course that the operations make or change, whole, as they would leave it."""
        root = self.mapping.root
        stored = self._outermost(operations)
        tree = _Tree(self.mapping, self._scoped, stored, operations)
        courses = [tree.course(record) for record in tree.tables.all(root)]
        # A test that is in no course is all the course that there is.
        loose = tree.unplaced_tests()
        return courses + [Course(test.title, tests=(test,)) for test in loose]

    def _read(
        self, entity: Entity, id: Any, operations: Sequence[ChangeOperation]
    ) -> tuple[_Tree, Record]:
        wanted = self._named(operations)
        wanted[entity].add(entity.parse_id(id))
        tree = _Tree(self.mapping, self._scoped, wanted, operations)
        if (record := tree.tables.get(entity, id)) is None:
            raise not_found(entity)
        return tree, record

    def _many(self, entity: Entity, ids: Iterable[Any]) -> tuple[_Tree, list[Record]]:
        pks = [entity.parse_id(id) for id in ids]
        tree = _Tree(self.mapping, self._scoped, {entity: set(pks)}, ())
        return tree, [record for pk in pks if (record := tree.tables.get(entity, pk))]

    def _entity(self, name: str) -> Entity:
        if name not in self._scoped.catalog.entities:
            raise Refusal(f"TEACHERS_AID['ENTITIES'] has no {name!r}.")
        return self._scoped.catalog.entities[name]

    def _named(self, operations: Sequence[ChangeOperation]) -> dict[Entity, set[Any]]:
        """The stored rows that the operations change or point at."""
        named: dict[Entity, set[Any]] = defaultdict(set)
        for operation in operations:
            if entity := self._scoped.catalog.entities.get(operation.entity):
                for target, id in named_rows(entity, operation):
                    if id is not None and not is_reference(id):
                        named[target].add(target.parse_id(id))
        return named

    def _outermost(self, operations: Sequence[ChangeOperation]) -> dict[Entity, set[Any]]:
        """With all that contains those rows."""
        named, projection = self._named(operations), Projection(self._scoped)
        waiting: list[Row] = [
            row for entity in named for row in projection.find_many(entity, named[entity]).values()
        ]
        while waiting:
            for outer in projection.containers(waiting.pop(), planned=False):
                if outer and outer.pk not in named[outer.entity]:
                    named[outer.entity].add(outer.pk)
                    waiting.append(outer)
        return named


class _Tree:
    def __init__(
        self,
        mapping: CourseMapping,
        scoped: ScopedRows,
        wanted: dict[Entity, set[Any]],
        operations: Sequence[ChangeOperation],
    ) -> None:
        self._mapping = mapping
        self.tables = Tables(scoped)
        # A lesson or a test may name several containers. It is shown in the innermost.
        self._placed: set[Record] = set()
        for entity, pks in wanted.items():
            self.tables.load(entity, pks - {None})
        self._load()
        self.tables.lay_over(operations)

    def course(self, record: Record) -> Course:
        mapping = self._mapping
        if record.entity is mapping.test:
            test = self.test(record)
            return Course(test.title, tests=(test,), summary=test.summary, id=test.id)
        modules = [
            read_part(
                Module,
                row.entity,
                row.values,
                row.id,
                lessons=self._lessons(row),
                tests=self._tests(row),
            )
            for row in self._inside(record, mapping.module)
        ]
        if loose := self._lessons(record):
            modules.append(Module("", loose))
        held = {"modules": tuple(modules), "tests": self._tests(record)}
        return read_part(Course, record.entity, record.values, record.id, **held)

    def test(self, record: Record) -> Test:
        self._placed.add(record)
        layout = self._mapping.questions
        rows = self._inside(record, layout.question if layout else None)
        questions = tuple(map(self.question, rows))
        if record.entity is self._mapping.test:
            return read_part(Test, record.entity, record.values, record.id, questions=questions)
        return Test(record.entity.text(record.values, "title"), questions)

    def question(self, record: Record) -> Question:
        layout = self._mapping.questions
        assert layout
        options = [row.values for row in self._inside(record, layout.option)]
        return layout.read(record.values, options, record.id)

    def unplaced_tests(self) -> list[Test]:
        rows = self.tables.all(self._mapping.test) if self._mapping.test else []
        return [self.test(row) for row in rows if row not in self._placed]

    def _load(self) -> None:
        mapping = self._mapping
        lessons, questions = mapping.lessons, mapping.questions
        levels = [mapping.root, mapping.module, lessons.place if lessons else None, mapping.test]
        entities = list(dict.fromkeys(filter(None, levels)))
        for depth, inner in enumerate(entities):
            for outer in entities[:depth]:
                self.tables.load_inside(outer, inner)
        if lessons and lessons.is_split:
            self.tables.load_shown(lessons.place, lessons.content)
            if mapping.test:
                self.tables.load_inside(lessons.content, mapping.test)
        if questions:
            self.tables.load_inside(questions.holder, questions.question)
        if questions and questions.option:
            self.tables.load_inside(questions.question, questions.option)

    def _lessons(self, outer: Record) -> tuple[Lesson, ...]:
        layout, lessons = self._mapping.lessons, []
        for place in self._unplaced(outer, layout.place if layout else None):
            assert layout
            content = self.tables.shown_by(place, layout.content) if layout.is_split else place
            if content:
                tests = self._tests(place) + (self._tests(content) if layout.is_split else ())
                lesson = read_part(Lesson, content.entity, content.values, content.id, tests=tests)
                title = lesson.title or place.entity.text(place.values, "title")
                lessons.append(replace(lesson, title=title))
        return tuple(lessons)

    def _tests(self, outer: Record) -> tuple[Test, ...]:
        layout = self._mapping.questions
        if self._mapping.test is None and layout and layout.holder is outer.entity:
            test = self.test(outer)
            return (test,) if test.questions else ()
        return tuple(map(self.test, self._unplaced(outer, self._mapping.test)))

    def _unplaced(self, outer: Record, inner: Entity | None) -> Iterator[Record]:
        for record in self._inside(outer, inner):
            if record not in self._placed:
                self._placed.add(record)
                yield record

    def _inside(self, outer: Record, inner: Entity | None) -> list[Record]:
        return self.tables.inside(outer, inner) if inner else []
