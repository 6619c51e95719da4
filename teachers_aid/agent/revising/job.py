"""Brings a course up to date with a new version of its source, changing as little as it can."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from teachers_aid.agent.coverage import Coverage, LessonFate
from teachers_aid.agent.drafting.course import CourseWriter
from teachers_aid.agent.drafting.course_job import CourseJob
from teachers_aid.agent.drafting.material import Choices
from teachers_aid.agent.drafting.stages import write_section
from teachers_aid.agent.jobs.job import JobContext
from teachers_aid.agent.jobs.work import JobPart
from teachers_aid.agent.result import Result
from teachers_aid.agent.revising.bodies import BodyReviser
from teachers_aid.agent.revising.changes import summary
from teachers_aid.agent.revising.history import Basis, History, outline_of
from teachers_aid.agent.revising.inquiries import Inquiries, Inquiry, Resolution
from teachers_aid.agent.revising.lessons import LessonReviser
from teachers_aid.agent.revising.questions import DraftedQuestions, QuestionReviser
from teachers_aid.agent.revising.removal import Remover
from teachers_aid.agent.revising.rereading import reread
from teachers_aid.agent.revising.rows import RevisedRows
from teachers_aid.agent.revising.survey import Author, Case, Survey
from teachers_aid.agent.second_reading.account import leave_out_objected
from teachers_aid.catalog import read_only
from teachers_aid.course import CourseReader
from teachers_aid.course.stored_source import source_to_replace
from teachers_aid.outline import compare
from teachers_aid.plan import ChangePlan
from teachers_aid.reading import AttachmentPipeline, Document
from teachers_aid.reading.pipeline import File
from teachers_aid.translation import gettext as _
from teachers_aid.translation import ngettext

_SUMMARY_LINES = 10


class ReviseJob(CourseJob):
    def __init__(
        self, context: JobContext, file: File | Document, course: Any, replaces: str | None
    ) -> None:
        super().__init__(context)
        new = AttachmentPipeline().read(file)
        self._images = new.images
        with read_only(self.scope):
            scoped = context.new_builder().scoped
            self._record, name = source_to_replace(scoped, course, new.name, replaces)
            self._old = outline_of(self._record)
            self.choices = Choices.model_validate(self._record.choices)
            if not self.choices.notes:
                # A course from before that choice keeps the notes that it was made from.
                used = {p.text for document in self._old.documents for p in document.passages()}
                new = new.without_speaker_notes(keep=used)
            self._reread = reread(self._old.sources.structures[name].document, new)
            self.revision = compare(self._old, self._reread.document, name)
            self.outline = self.revision.outline
            self._stored = CourseReader(scoped).whole_course(self._record.course)
            self._drafted = DraftedQuestions(self._record.questions, self._stored)
            self._plan_work(*self._start())

    @property
    def identity(self) -> object:
        return super().identity, [each.fingerprint for each in self._inquiries.values()]

    def rounds(self, results: Mapping[str, Any]) -> Iterator[Mapping[str, JobPart]]:
        sections = {task.key: partial(write_section, task) for task in self.tasks}
        yield {**sections, **self._inquiries}

    def result(self) -> Result:
        with read_only(self.scope):
            course, rows, lessons = self._start()
            lessons.write_modules()
            fates = self._write_lessons(course, rows, lessons)
            self._write_questions(course, rows)
            for lesson in lessons.added:
                self.write_questions(course, lesson, fates.setdefault(lesson.key, LessonFate()))
            # Last, when the questions of what goes have gone.
            gone = [case for case in self._open("lesson") if case.is_gone and case.is_evident]
            Remover(course, rows, self.revision).remove(self._lesson_bases, gone)
        plan = course.builder.plan
        plan.leave_out(rows.left_out)
        leave_out_objected(plan, self.catalog)
        plan.summary = _("Update “%(title)s” from %(name)s") % {
            "title": self.outline.title,
            "name": self.revision.source,
        }
        plan.source = self.record(course, self._record.series, self._record.version + 1)
        plan.source.bases = list(rows.bases.values())
        plan.source.disputed = {
            case.key: self._record.disputed.get(case.key, self._record.version)
            for case in self._cases
            if case.key not in rows.bases and self._is_still_disputed(case)
        }
        touched = [case for case in self._cases if case.key in rows.outdated]
        plan.source.changes = list(summary([(case.kind, case.changes) for case in touched]))
        plan.source.changes += [
            _("Changed pictures: %(title)s") % {"title": case.label}
            for case in touched
            if case.pictures
        ]
        plan.source.changes += [
            _("New lesson: %(title)s") % {"title": lesson.title} for lesson in lessons.added
        ]
        removed = (each.key for each in self.revision.changes if each.status == "removed")
        plan.source.changes += [
            _("Removed lesson: %(title)s") % {"title": self._old.lesson(k).title} for k in removed
        ]
        if self.stopped:
            # Half a revision would be recorded as the whole, and the rest never proposed.
            plan.operations.clear()
            plan.left_out.clear()
            plan.needs_action.clear()
        notices = [self._reread.notice] if self._reread.notice else []
        return self.conclude(plan, self._reply(plan), Coverage.of(self.outline, fates), notices)

    def _start(self) -> tuple[CourseWriter, RevisedRows, LessonReviser]:
        course = CourseWriter(self.context.new_builder(), self.outline, self.choices)
        # An unchanged file is compared as it was stored, which is without its pictures' bytes.
        course.builder.pictures.offer(self._images)
        course.rows = {key: row.model_copy(deep=True) for key, row in self._record.rows.items()}
        rows = RevisedRows(course)
        return course, rows, LessonReviser(course, rows, self._old, self.revision)

    def _plan_work(self, course: CourseWriter, rows: RevisedRows, lessons: LessonReviser) -> None:
        history = History(self._record, self._old, self.outline, self.scope.tenant_key)
        self._lesson_bases: dict[str, Basis] = {}
        self._cases = list(filter(None, self._survey(course, rows, history)))
        rows.load(self._cases)
        inquiries = Inquiries(history.now, self.choices.brief, self.context.models)
        self._inquiries: dict[str, Inquiry] = {}
        for case in self._cases:
            if (
                case.kind == "lesson"
                and BodyReviser(course, rows).without_a_model(case) is not None
            ):
                continue
            if str(case.item.id) in self._drafted.replaced and case.kind == "question":
                continue
            if inquiry := inquiries.into(case, needs_writer=self.choices.lessons == "rewritten"):
                self._inquiries[case.key] = inquiry
        gone = sum(case.is_gone for case in self._cases if case.kind == "question")
        quotas = self.quotas(lessons.added, max(self._drafted.count - gone, 0))
        changing = {case.section.key for case in self._cases if case.section}
        tasks = [self.task_for(course, each, quotas.get(each.key, 0)) for each in lessons.added]
        tasks += [self.task_for(course, e, 0) for e in lessons.owed if e.key not in changing]
        self.tasks = [task for task in tasks if task.lesson or task.questions]

    def _survey(
        self, course: CourseWriter, rows: RevisedRows, history: History
    ) -> Iterator[Case | None]:
        survey, drafted = Survey(history, self.revision), self._drafted
        if course.lessons:
            keys = rows.lesson_keys()
            lessons = {str(lesson.id): lesson for lesson in self._stored.all_lessons()}
            # Someone may have moved one of ours out of the course.
            strays = CourseReader(course.builder.scoped).lessons(keys.keys() - lessons.keys())
            lessons |= {str(lesson.id): lesson for lesson in strays}
            self._lesson_bases = history.bases("lesson", course.lessons.content, lessons)
            current = {lesson.key for lesson in self.outline.lessons}
            for id, lesson in lessons.items():
                key = keys.get(id, "")
                author: Author = "edited" if key and rows.is_body_edited(key) else "draft"
                if key in current or not key:
                    yield survey.lesson(
                        lesson, self._lesson_bases[id], author if key else "other", key
                    )
        if course.quiz:
            questions = list(self._stored.all_questions())
            bases = history.bases("question", course.quiz.question, [each.id for each in questions])
            for question in questions:
                tracked, basis = drafted.get(question), bases[str(question.id)]
                key = tracked.lesson if tracked else ""
                yield survey.question(question, basis, drafted.author(question), key)

    def _write_lessons(
        self, course: CourseWriter, rows: RevisedRows, lessons: LessonReviser
    ) -> dict[str, LessonFate]:
        outcomes = {task.key: self.outcomes[task.key] for task in self.tasks}
        rows.load(self._cases)
        for case in self._cases:
            resolution = self._resolution(case)
            if resolution.is_cleared and case.pictures:
                BodyReviser(course, rows).repicture(case)
            elif self._is_cleared(case):
                rows.settle(case, resolution.reading.quote)
        if course.lessons:
            bodies = BodyReviser(course, rows)
            for case in self._open("lesson"):
                resolution = self._resolution(case)
                if not (case.is_gone and case.is_evident):
                    bodies.revise(case, resolution)
                if case.section and resolution.written:
                    outcomes[case.section.key] = resolution.written
            for lesson in lessons.owed:
                bodies.rewrite_owed(lesson, self.outcomes.get(lesson.key))
        return lessons.write_lessons(outcomes, partial(self.write_lesson, course))

    def _write_questions(self, course: CourseWriter, rows: RevisedRows) -> None:
        if course.quiz:
            cases = self._open("question")
            questions = QuestionReviser(course, rows, self._stored, self._drafted, cases)
            for case in cases:
                questions.revise(case, self._resolution(case))

    def _open(self, kind: str) -> list[Case]:
        return [c for c in self._cases if c.kind == kind and not self._is_cleared(c)]

    def _is_cleared(self, case: Case) -> bool:
        resolution = self._resolution(case)
        return resolution.is_cleared or (case.is_faint and not resolution.reading.objects)

    def _is_still_disputed(self, case: Case) -> bool:
        """A reading that fails does not end an earlier one's objection."""
        resolution = self._resolution(case)
        was_disputed = case.key in self._record.disputed and not resolution.is_cleared
        return resolution.reading.objects or was_disputed

    def _resolution(self, case: Case) -> Resolution:
        resolution: Resolution = self.runner.results.get(case.key) or Resolution()
        return resolution

    def _reply(self, plan: ChangePlan) -> str:
        assert plan.source
        if self.stopped or not (plan.operations or plan.left_out):
            is_settled = not (self.stopped or plan.needs_action)
            return (
                _("Nothing in the course has to change.")
                if is_settled
                else _("Nothing is proposed.")
            )
        changes = self.revision.changes
        counts: Counter[str] = Counter(change.status for change in changes)
        counts["moved"] = sum(change.moved for change in changes)
        patterns = {
            "changed": ngettext("%d changed", "%d changed", counts["changed"]),
            "links": ngettext("%d with new links", "%d with new links", counts["links"]),
            "added": ngettext("%d added", "%d added", counts["added"]),
            "removed": ngettext("%d removed", "%d removed", counts["removed"]),
            "moved": ngettext("%d moved", "%d moved", counts["moved"]),
        }
        found = ", ".join(each % counts[kind] for kind, each in patterns.items() if counts[kind])
        lines = [f"- {line}" for line in plan.source.changes[:_SUMMARY_LINES]]
        if more := len(plan.source.changes) - len(lines):
            lines.append("- " + _("and %(count)d more") % {"count": more})
        opening = _("Compared with the stored source. Sections: %(counts)s.") % {
            "counts": found or _("the same text")
        }
        return "\n".join([opening, *lines])
