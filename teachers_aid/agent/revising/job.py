"""Brings a course up to date with a new version of its source, changing as little as it can."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import Any

from teachers_aid.agent.coverage import Coverage, LessonFate
from teachers_aid.agent.drafting.course import COURSE, CourseWriter
from teachers_aid.agent.drafting.course_job import CourseJob
from teachers_aid.agent.drafting.material import Choices
from teachers_aid.agent.jobs.job import JobContext
from teachers_aid.agent.result import Result
from teachers_aid.agent.revising.lessons import LessonReviser
from teachers_aid.agent.revising.questions import QuestionReviser
from teachers_aid.agent.second_reading.account import leave_out_objected
from teachers_aid.agent.stored_source import source_to_replace
from teachers_aid.catalog import read_only
from teachers_aid.outline import Outline, compare
from teachers_aid.reading import AttachmentPipeline, Document
from teachers_aid.reading.pipeline import File


class ReviseJob(CourseJob):
    def __init__(
        self, context: JobContext, file: File | Document, course: Any, replaces: str | None
    ) -> None:
        super().__init__(context)
        new = AttachmentPipeline().read(file).without_images()
        with self.scope.tenant_context(), read_only(self.catalog.database):
            scoped = context.new_builder().scoped
            self._record, name = source_to_replace(scoped, course, new.name, replaces)
            documents = [Document.from_dict(document) for document in self._record.documents]
            self._old = Outline.from_dict(self._record.outline, documents)
            self.choices = Choices.model_validate(self._record.choices)
            if not self.choices.notes:
                # A course from before that choice keeps the notes that it was made from.
                used = {passage.text for document in documents for passage in document.passages()}
                new = new.without_speaker_notes(keep=used)
            self.revision = compare(self._old, new, name)
            self.outline = self.revision.outline
            self.tasks = self._tasks(*self._start())

    def result(self) -> Result:
        with self.scope.tenant_context(), read_only(self.catalog.database):
            course, lessons, questions = self._start()
            fates = lessons.write(self.outcomes, lambda *place: self.write_lesson(course, *place))
            questions.write(self.outcomes)
            for lesson in lessons.added:
                self.write_questions(course, lesson, fates.setdefault(lesson.key, LessonFate()))
            lessons.remove()
        plan = course.builder.plan
        leave_out_objected(plan, self.catalog)
        plan.summary = f"Revise “{self.outline.title}” from {self.revision.source}"
        plan.source = self.record(course, self._record.series, self._record.version + 1)
        if self.stopped:
            # Half a revision would be recorded as the whole, and the rest never proposed.
            plan.operations.clear()
            plan.left_out.clear()
            plan.needs_action.clear()
        return self.conclude(
            plan, self._reply(bool(plan.operations)), Coverage.of(self.outline, fates), []
        )

    def _start(self) -> tuple[CourseWriter, LessonReviser, QuestionReviser]:
        course = CourseWriter(self.context.new_builder(), self.outline, self.choices)
        record = self._record.model_copy(update={"documents": [], "outline": {}}).model_copy(
            deep=True
        )
        course.rows = record.rows
        course.rows[COURSE].id = record.course
        lessons = LessonReviser(course, self._old, self.revision)
        return course, lessons, QuestionReviser(course, self._old, self.revision, record.questions)

    def _tasks(
        self, course: CourseWriter, lessons: LessonReviser, questions: QuestionReviser
    ) -> list[Any]:
        quotas = self.choices.quotas(lessons.added, questions.remaining)
        tasks = [self.task_for(course, each, quotas.get(each.key, 0)) for each in lessons.added]
        tasks += [self.task_for(course, lesson, 0) for lesson in lessons.changed]
        tasks += [replace(task, brief=self.choices.brief) for task in questions.tasks()]
        return [task for task in tasks if task.lesson or task.questions]

    def _reply(self, proposes: bool) -> str:
        if not proposes:
            return (
                "Nothing is proposed." if self.stopped else "Nothing in the course has to change."
            )
        changes = self.revision.changes
        counts: Counter[str] = Counter(change.status for change in changes)
        counts["moved"] = sum(change.moved for change in changes)
        counts["with new links"] = counts["links"]
        kinds = ("changed", "with new links", "added", "removed", "moved")
        found = ", ".join(f"{counts[kind]} {kind}" for kind in kinds if counts[kind])
        return f"Compared with the stored source. Sections: {found or 'the same text'}."
