"""Which of the host's entities plays each part of a course."""

from __future__ import annotations

from dataclasses import dataclass

from teachers_aid.catalog import Entity, EntityCatalog
from teachers_aid.catalog.links import can_hold
from teachers_aid.course.lesson_layout import LessonLayout
from teachers_aid.course.question import Question
from teachers_aid.course.question_layout import QuestionLayout
from teachers_aid.course.values import Course, Lesson, Module, Part, Test
from teachers_aid.errors import Refusal


@dataclass(frozen=True)
class CourseMapping:
    root: Entity
    # None for each part that the host lacks, or that cannot be written.
    module: Entity | None
    lessons: LessonLayout | None
    test: Entity | None
    questions: QuestionLayout | None

    @classmethod
    def of(cls, catalog: EntityCatalog) -> CourseMapping:
        root, module = root_entity(catalog), catalog.entities.get("module")
        lessons = LessonLayout.of(catalog)
        return cls(
            root,
            module if module and module is not root and can_hold(root, module) else None,
            lessons if lessons and "body" in lessons.content.roles else None,
            catalog.entities.get("test"),
            QuestionLayout.of(catalog),
        )

    def entity_of(self, kind: type[Part | Question]) -> Entity | None:
        """Of a lesson that is two rows, that of the one with the text."""
        entities: dict[type, Entity | None] = {
            Course: self.root,
            Module: self.module,
            Lesson: self.lessons.content if self.lessons else None,
            Test: self.test,
            Question: self.questions.question if self.questions else None,
        }
        return entities[kind]

    @property
    def entities(self) -> list[Entity]:
        lessons = [self.lessons.place, self.lessons.content] if self.lessons else []
        questions = [self.questions.question, self.questions.option] if self.questions else []
        return list(filter(None, [self.root, self.module, *lessons, self.test, *questions]))


def root_entity(catalog: EntityCatalog) -> Entity:
    """What stands for the course: on a site that has only quizzes, the quiz."""
    for name in ("course", "module", "test"):
        if name in catalog.entities:
            return catalog.entities[name]
    raise Refusal("TEACHERS_AID['ENTITIES'] has no 'course', 'module' or 'test' to draft.")
