"""Adapted values as a plan: a new course, or changes to the one that there is."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import cast

from teachers_aid.agent.adapting.stages import AdaptedItem
from teachers_aid.agent.adapting.texts import V, Value
from teachers_aid.catalog import Entity
from teachers_aid.course import Course, CourseBuilder, Lesson, Module, Question, Test
from teachers_aid.course.columns import write_part
from teachers_aid.course.replacing import QuestionReplacer
from teachers_aid.course.stored_course import StoredCourse
from teachers_aid.course.values import Part
from teachers_aid.errors import Refusal, explain
from teachers_aid.plan import ChangeOperation, Flag
from teachers_aid.text.links import with_lesson_keys
from teachers_aid.translation import gettext, gettext_noop
from teachers_aid.validation import PlanBuilder

_NOT_ADAPTED = Flag(
    "not_rewritten", gettext_noop("The model did not adapt this. It is the original's text.")
)


@dataclass(frozen=True)
class Proposed:
    value: Value
    lead: ChangeOperation


class AdaptedCourse:
    def __init__(
        self, builder: PlanBuilder, stored: StoredCourse, adaptations: Sequence[AdaptedItem]
    ) -> None:
        self._builder, self._stored = builder, stored
        self._adaptations: dict[tuple[type, object], AdaptedItem] = {
            (type(each.old), each.old.id): each for each in adaptations
        }
        self._parts = CourseBuilder(builder, topic=stored.course.title)
        self.proposed: list[Proposed] = []
        self.refusals: list[str] = []
        # The keys of the lessons that lose something.
        self.lossy: set[str] = set()

    def propose_copy(self, keys: Mapping[str, str]) -> None:
        """`keys` are the outline's, by each lesson's address, so that links stay within the copy.

        Raises Refusal where the host cannot take one.
        """
        for value, lead in self._parts.add_course(self._whole(keys)):
            self._note(value, lead)
            if (known := self._adaptations.get((type(value), value.id))) and not known.new:
                lead.flags.append(_NOT_ADAPTED)

    def propose_in_place(self) -> None:
        changed = [(a.old, a.new) for a in self._adaptations.values() if a.new and a.new != a.old]
        for old, new in changed:
            if isinstance(old, Part) and isinstance(new, Part):
                try:
                    self._update(old, new)
                except Refusal as refusal:
                    self.refusals.append(
                        gettext("“%(title)s” stays as it is: %(cause)s")
                        % {"title": old.title, "cause": explain(refusal)}
                    )
        if questions := [new for _, new in changed if isinstance(new, Question)]:
            self._change(questions)

    def _note(self, value: Value, lead: ChangeOperation) -> None:
        self.proposed.append(Proposed(value, lead))
        if isinstance(value, Lesson | Question):
            known = self._adaptations.get((type(value), value.id))
            lead.citations = self._stored.citations(value)
            if (
                known
                and isinstance(known.old, Lesson)
                and (losses := self._stored.losses(known.old))
            ):
                lead.flags += losses
                self.lossy.add(lead.key)
            lead.second_reading = known.reading if known and known.new else None

    def _new(self, value: V) -> V:
        known = self._adaptations.get((type(value), value.id))
        return cast(V, known.new) if known and known.new and value.id is not None else value

    def _whole(self, keys: Mapping[str, str]) -> Course:
        def tests(held: Sequence[Test]) -> tuple[Test, ...]:
            return tuple(
                replace(self._new(test), questions=tuple(map(self._new, test.questions)))
                for test in held
            )

        def lesson(old: Lesson) -> Lesson:
            new = self._new(old)
            return replace(new, body=with_lesson_keys(new.body, keys), tests=tests(old.tests))

        def module(old: Module) -> Module:
            lessons = tuple(map(lesson, old.lessons))
            return replace(self._new(old), lessons=lessons, tests=tests(old.tests))

        old, new = self._stored.course, self._new(self._stored.course)
        title = f"{new.title} (2)" if new.title == old.title else new.title
        modules = tuple(map(module, old.modules))
        return replace(new, title=title, modules=modules, tests=tests(old.tests))

    def _update(self, old: Part, new: Part) -> None:
        entity = self._stored.entity_of(old)
        if isinstance(old, Test) and entity is self._parts.mapping.root:
            return
        item = _changes(entity, old.id, old, new)
        lessons = self._parts.mapping.lessons
        if isinstance(old, Lesson) and lessons and lessons.is_split:
            projection = self._builder.checker.projection
            for row in projection.containers(projection.find(entity, old.id), planned=False):
                if row and row.entity is lessons.place:
                    item += _changes(row.entity, row.id, Part(old.title), Part(new.title))
        if item:
            self._note(new, self._builder.add(*item)[0])

    def _change(self, questions: Sequence[Question]) -> None:
        replacer = QuestionReplacer(self._builder, self._parts)
        rows = replacer.stored.by_id(question.id for question in questions)
        for new in questions:
            try:
                if (old := rows.get(new.id)) is None:
                    raise Refusal(gettext("it is no longer on the site."))
                if old.in_use or len(old.question.options) != len(new.options):
                    lead = replacer.change(old, new, old.tests_in(self._stored.course))
                else:
                    item = replacer.stored.reword(old, new)
                    lead = self._builder.add(*item, rewords=True)[0] if item else None
                if lead:
                    self._note(new, lead)
            except Refusal as refusal:
                self.refusals.append(
                    gettext("The new “%(prompt)s” is not proposed: %(cause)s")
                    % {"prompt": new.prompt, "cause": explain(refusal)}
                )


def _changes(entity: Entity, id: object, old: Part, new: Part) -> list[ChangeOperation]:
    was = write_part(entity, old)
    values = {k: v for k, v in write_part(entity, new).items() if v != was.get(k)}
    return [ChangeOperation.update(entity.name, id, values)] if values else []
