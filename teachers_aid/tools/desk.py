"""What the tools of one conversation share."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from teachers_aid.course import CourseMapping, Lesson, LessonLayout, Question, QuestionLayout
from teachers_aid.course.stored_source import current_sources
from teachers_aid.errors import Refusal
from teachers_aid.reading import Document
from teachers_aid.reading.questions import QuestionSheet
from teachers_aid.tools.citing import SourcePassages
from teachers_aid.tools.plan_index import PlanIndex
from teachers_aid.validation import PlanBuilder, Row


@dataclass(frozen=True)
class UnreadItem:
    """A lesson or a question as a model has left it, until it gets its second reading."""

    value: Lesson | Question
    # Of the operations that its verdict is for.
    keys: Sequence[str]
    course: Row | None
    # Whether a lesson should still teach all that it rests on.
    whole: bool = False
    # It takes the place of one that was objected to.
    is_mended: bool = False


@dataclass(frozen=True)
class Adaptation:
    """What to give adapt(), for work that a chat has handed over."""

    course: Any
    title: str
    instruction: str
    copy: bool


@dataclass
class Desk:
    builder: PlanBuilder
    plan_index: PlanIndex
    documents: list[Document] = field(default_factory=list)
    # Those that the model was sent only the start of.
    long_documents: list[Document] = field(default_factory=list)
    sheets: list[QuestionSheet] = field(default_factory=list)
    # What the teacher has typed.
    said: list[str] = field(default_factory=list)
    # Sentences for the teacher, such as what was cut short.
    notices: list[str] = field(default_factory=list)
    # By the row that holds its words.
    written: dict[tuple[str, str], UnreadItem] = field(default_factory=dict)
    # By the course's id.
    adaptations: dict[Any, Adaptation] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.lessons = LessonLayout.of(self.builder.catalog)
        self.questions = QuestionLayout.of(self.builder.catalog)
        self._stored: dict[Any, list[Document]] = {}
        self._sources: dict[Any, SourcePassages] = {}

    @property
    def index(self) -> PlanIndex:
        return self.plan_index.current()

    @cached_property
    def mapping(self) -> CourseMapping | None:
        """None on a site whose entities are not courses."""
        with suppress(Refusal):
            return CourseMapping.of(self.builder.catalog)
        return None

    def course_of(self, row: Row) -> Row | None:
        """The course that the plan leaves it in, if the scope may see that."""
        projection, seen, waiting = self.builder.checker.projection, {row}, [row]
        while waiting and self.mapping:
            row = waiting.pop()
            if row.entity is self.mapping.root and (not row.instance or projection.is_visible(row)):
                return row
            outer = filter(None, projection.containers(row, planned=True))
            waiting += (each for each in outer if each not in seen)
            seen.update(waiting)
        return None

    def source_of(self, course: Row | None) -> list[Document]:
        """What it was drafted from, or is about to be."""
        if course is None:
            return []
        if course.id not in self._stored:
            records = current_sources(self.builder.scoped, course.pk) if course.instance else []
            if (planned := self.builder.plan.source) and planned.course == course.id:
                records = [*(r for r in records if r.series != planned.series), planned]
            documents = (Document.from_dict(each) for r in records for each in r.documents)
            self._stored[course.id] = [each.without_speaker_notes() for each in documents]
        return self._stored[course.id]

    def documents_for(self, course: Row | None) -> list[Document]:
        """An attached file takes the place of the course's own of that name."""
        attached = {document.name for document in self.documents}
        return [*self.documents, *(d for d in self.source_of(course) if d.name not in attached)]

    def sources_for(self, course: Row | None) -> SourcePassages:
        key = course.id if course and self.source_of(course) else None
        if key not in self._sources:
            documents = self.documents_for(course)
            self._sources[key] = SourcePassages(
                [(d.name, p) for d in documents for p in d.passages()]
            )
        return self._sources[key]
