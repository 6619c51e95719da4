"""Drafts a course from files: its outline is designed, and a model fills in each section."""

from __future__ import annotations

import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from teachers_aid.agent.coverage import Coverage, LessonCoverage, LessonFate, SectionCoverage
from teachers_aid.agent.designing.stage import DesignStage, Preparation
from teachers_aid.agent.designing.wishes import account_of_brief, granted
from teachers_aid.agent.drafting.course import CourseWriter
from teachers_aid.agent.drafting.course_job import CourseJob
from teachers_aid.agent.drafting.exam import Allotted, Exam
from teachers_aid.agent.drafting.material import Choices, Material
from teachers_aid.agent.drafting.section import SectionOutcome, SectionTask, WrittenQuestion
from teachers_aid.agent.drafting.stages import write_section
from teachers_aid.agent.jobs.job import JobContext
from teachers_aid.agent.jobs.runner import PREPARATION
from teachers_aid.agent.jobs.work import JobPart
from teachers_aid.agent.result import Result, as_incomplete
from teachers_aid.agent.second_reading.account import leave_out_objected
from teachers_aid.catalog import read_only
from teachers_aid.catalog.labels import counted
from teachers_aid.course import Lesson, QuestionLayout
from teachers_aid.course.importing import Importer, notices_of
from teachers_aid.course.tracking import COURSE
from teachers_aid.errors import Incomplete, PlanError, Refusal, explain
from teachers_aid.outline import Outline, OutlineLesson
from teachers_aid.plan import ChangePlan, TrackedRow
from teachers_aid.reading.questions import QuestionSheet
from teachers_aid.translation import gettext as _


class DraftJob(CourseJob):
    """Its `outline`, `choices` and `tasks` follow the design stage, once that has ended."""

    def __init__(
        self,
        context: JobContext,
        material: Material,
        outline: Outline,
        choices: Choices,
        into: Any,
        design: DesignStage | None = None,
    ) -> None:
        """Calls no model, and fails now if the site cannot take the draft."""
        super().__init__(context)
        self.outline, self.choices = outline, choices
        self._sheets, self._into = material.sheets, into
        if not (outline.lessons or any(material.sheets)):
            raise PlanError(
                _("There is nothing to draft: %(cause)s") % {"cause": material.why_empty()}
            )
        with read_only(self.scope):
            self._rehearsal = self._start()
            self._rehearse(self._rehearsal)
        self._given = choices
        self._settle(Preparation(outline))
        self._identity = super().identity
        # Work that needs no model gets none for its design either.
        self._design = design if self.tasks else None

    @property
    def identity(self) -> object:
        return self._identity

    def rounds(self, results: Mapping[str, Any]) -> Iterator[Mapping[str, JobPart]]:
        self.outline_so_far()
        # A late design would have every written section paid for again.
        if self._design and not self._has_begun:
            yield {PREPARATION: self._design}
        yield from super().rounds(results)
        more = self._exam.make_up(self._by_key, results, partial(self.task_for, self._rehearsal))
        yield {task.key: partial(write_section, task) for task in more}

    @property
    def can_be_designed(self) -> bool:
        """Whether a run would try to reshape the outline, or has tried and failed."""
        pieces = self._design.pieces if self._design else []
        is_taken = bool(pieces) and self.runner.writing.takes(pieces[0])
        return is_taken and self.outline.design is None and not self._has_begun

    def outline_so_far(self) -> Outline:
        """With the design that an earlier run has kept, if any."""
        if self._design:
            self._follow(self._design(self.kept))
        return self.outline

    def design(
        self,
        workers: int | None = None,
        *,
        seconds: float | None = None,
        should_stop: Callable[[], bool] = lambda: False,
    ) -> Outline:
        """Run the design stage alone, and give the outline that the draft will follow."""
        self.advance(
            workers,
            seconds=seconds,
            should_stop=lambda: not self.runner.is_preparing or should_stop(),
        )
        return self.outline

    def result(self) -> Result:
        outcomes = self.outcomes
        allotted = self._exam.allot(self._by_key, outcomes)
        with read_only(self.scope):
            course = self._start()
            fates = self._write(course, allotted)
            imported = [self._import(course, sheet) for sheet in self._sheets]
            for key, questions in allotted.exam.items():
                lesson = self.outline.lesson(key)
                self.write_questions(course, lesson, fates[key], questions, in_exam=True)
        plan = course.builder.plan
        leave_out_objected(plan, self.catalog)
        plan.summary = self.outline.title
        plan.source = self.record(course, uuid.uuid4().hex, 1) if self.outline.documents else None
        coverage = Coverage.of(self.outline, fates)
        coverage.sections.extend(imported)
        if course.quiz and (self.choices.questions or self.choices.exam):
            coverage.lessons.extend(
                LessonCoverage.of(x, fates[x.key]) for x in self.outline.lessons
            )
        reply = _("Drafted “%(title)s”: %(counts)s. Coverage: %(coverage)s.") % {
            "title": self.outline.title,
            "counts": _counts(course),
            "coverage": coverage,
        }
        missing = [key for key, fate in fates.items() if fate.failure or self._is_unfinished(key)]
        if missing and not self._has_written(fates, imported):
            failure = fates[missing[0]].failure
            cause = self.stopped or (
                failure and _("Every section failed. %(cause)s") % {"cause": failure}
            )
            error = (
                _("Nothing was written, so nothing is proposed. %(cause)s") % {"cause": cause}
            ).strip()
            return Result(error, ChangePlan(), usage=self.usage, coverage=coverage, error=error)
        if missing:
            share = _("%(done)d of %(total)d sections written") % {
                "done": len(fates) - len(missing),
                "total": len(fates),
            }
            plan.summary, reply = as_incomplete(share, plan.summary, reply)
        in_exam = sum(fate.exam_questions for fate in fates.values())
        of_tests = self._exam.account(in_exam, self.choices.pass_mark, plan, self.catalog)
        notices = [*self.design_notices(), *of_tests, *self._limits(course)]
        return self.conclude(plan, reply, coverage, notices)

    @property
    def _has_begun(self) -> bool:
        return any(each.lesson or each.questions for each in map(self.kept.of, self.tasks))

    def _follow(self, preparation: Preparation) -> None:
        if preparation.outline is not self.outline or preparation.wishes != self._wishes:
            self._settle(preparation)
        self.design_failure = preparation.failure

    def _settle(self, preparation: Preparation) -> None:
        self.outline, self._wishes = outline, wishes = preparation.outline, preparation.wishes
        # Why the outline is still the plain one, where a design was tried.
        self.design_failure = preparation.failure
        self.choices = self._wished = granted(self._given, wishes, outline)
        if self.choices.exam and self._exam_obstacle:
            self.choices = self.choices.model_copy(update={"exam": 0})
        self._exam = Exam(outline, self.choices.exam)
        already = sum(map(len, self._sheets)) + self.choices.exam
        quotas = self.quotas(outline.lessons, already)
        self._by_key: dict[str, SectionTask] = {}
        for lesson in outline.lessons:
            share = self._exam.shares.get(lesson.key, 0)
            task = self.task_for(self._rehearsal, lesson, quotas.get(lesson.key, 0) + share)
            if task.lesson or task.questions:
                self._by_key[task.key] = replace(task, exam=share)
        self.tasks = list(self._by_key.values())

    @cached_property
    def _exam_obstacle(self) -> str:
        course = self._rehearsal
        if not (course.quiz and course.outline.lessons):
            return (
                _("There are no lessons to ask about.")
                if course.quiz
                else _("The site has no tests.")
            )
        try:
            with read_only(self.scope):
                course.exam_holder()
        except Refusal as refusal:
            return _("It was refused: %(cause)s") % {"cause": explain(refusal)}
        return ""

    def _is_unfinished(self, key: str) -> bool:
        return key in self.outcomes and not self.outcomes[key].finished

    def _has_written(self, fates: dict[str, LessonFate], imported: list[SectionCoverage]) -> bool:
        """Whether there is anything of what was asked for: from the model, if it had work."""
        outcomes = [self.outcomes[task.key] for task in self.tasks]
        if outcomes and not any(each.lesson or each.questions for each in outcomes):
            return False
        return any(f.key or f.questions for f in fates.values()) or any(
            s.questions for s in imported
        )

    def _is_unwritten(self, lesson: OutlineLesson) -> bool:
        outcome = self.outcomes.get(lesson.key)
        if outcome is None or outcome.finished or outcome.lesson or outcome.questions:
            return False
        return self.choices.lessons == "rewritten"

    def _start(self) -> CourseWriter:
        course = CourseWriter(self.context.new_builder(), self.outline, self.choices)
        if self._into is None:
            with_advice(course.add_course)
        else:
            row = course.builder.checker.projection.find(course.root, self._into)
            course.rows[COURSE] = TrackedRow(id=row.id)
        return course

    def _rehearse(self, course: CourseWriter) -> None:
        """Try one row of each kind, with harmless text, before anything is spent."""
        if not self.outline.lessons:
            return
        lesson = self.outline.lessons[0]
        sample = SectionOutcome()
        if course.lessons:
            sample.lesson = Lesson("", "Text.")
        steps: list[Callable[[], Any]] = [lambda: course.add_module(self.outline.modules[0])]
        if course.lessons:
            steps.append(lambda: course.add_lesson(lesson, sample))
        if course.quiz and self.choices.questions:
            written = WrittenQuestion(question=course.quiz.sample(), citations=[])
            steps.append(lambda: course.add_question(lesson, written))
        for step in steps:
            try:
                with_advice(step)
            except Refusal:
                # About this section's own words, so it will fail alone.
                return

    def _write(self, course: CourseWriter, allotted: Allotted) -> dict[str, LessonFate]:
        fates: dict[str, LessonFate] = {}
        for module in self.outline.modules:
            try:
                if self._sheets or not all(map(self._is_unwritten, module.lessons)):
                    course.add_module(module)
            except Refusal as refusal:
                failure = _("Its module was refused: %(cause)s") % {"cause": explain(refusal)}
                fates |= {lesson.key: LessonFate(failure=failure) for lesson in module.lessons}
                continue
            for lesson in module.lessons:
                fates[lesson.key] = self.write_lesson(course, lesson)
            for lesson in module.lessons:
                fate = fates[lesson.key]
                self.write_questions(course, lesson, fate, allotted.own.get(lesson.key, ()))
                if not (course.lessons or fate.questions or fate.skipped):
                    fate.skipped = _("The site has no lessons, and no question came of it.")
        return fates

    def _import(self, course: CourseWriter, sheet: QuestionSheet) -> SectionCoverage:
        size = sum(len(item.prompt) for item in sheet)
        if course.quiz is None:
            reason = QuestionLayout.obstacle(self.catalog)
            return SectionCoverage(sheet.name, sheet.name, "", size, "failed", reason=reason)
        importer = Importer(course.builder, course.quiz, sheet, course.parts)
        for item in sheet:
            module = self.outline.match_module(" ".join([item.prompt, *item.correct]))
            try:
                containers = course.holder_for(module.lessons[-1] if module else None)
            except Refusal as refusal:
                importer.report.problems.append(
                    f"{sheet.name}, {item.location.worded()}: {explain(refusal)}"
                )
            else:
                importer.add(item, containers)
        report = importer.report
        course.builder.plan.needs_action += report.problems
        reason = str(report) if report.problems else ""
        status: Any = "failed" if report.problems and not report.added else "used"
        return SectionCoverage(
            sheet.name, sheet.name, "", size, status, [], [], report.added, reason
        )

    @property
    def notes_left_out(self) -> int:
        """How many slides have speaker notes that the draft does not use."""
        return sum(document.notes_left_out for document in self.outline.documents)

    def design_notices(self) -> Iterator[str]:
        if failure := self.design_failure:
            yield _("The course was not designed, so it follows the files' headings. %(cause)s") % {
                "cause": failure
            }
        if not self.runner.is_preparing:
            yield from account_of_brief(self._wished, self._wishes, self.outline)
        if self._wished.exam and self._exam_obstacle:
            yield _("There is no final exam. %(cause)s") % {"cause": self._exam_obstacle}

    def _limits(self, course: CourseWriter) -> list[str]:
        limits = [notice for sheet in self._sheets for notice in notices_of(sheet, course.quiz)]
        if self.notes_left_out:
            limits.append(
                _(
                    "To teach from the speaker notes too, draft again and include them: on "
                    "the outline page, with --notes or with notes=True."
                )
            )
        if self.choices.questions and course.quiz is None:
            limits.append(
                _("No questions were drafted. %(cause)s")
                % {"cause": QuestionLayout.obstacle(self.catalog)}
            )
        if course.lessons is None and course.root.name != "test":
            limits.append(
                _("No lessons were drafted: the site has no entity 'lesson' with a body.")
            )
        if any(operation.live for operation in course.builder.plan.operations):
            limits.append(
                _("The course is live, so learners can see new content as soon as it is applied.")
                if course.root.draft
                else _(
                    "This site cannot hide a draft, so learners can see new content as "
                    "soon as it is applied."
                )
            )
        return limits


def with_advice(step: Callable[[], Any]) -> None:
    """A required field that drafting cannot fill is for the site's settings to supply."""
    try:
        step()
    except Incomplete as refusal:
        raise PlanError(
            _(
                "This cannot be drafted: %(cause)s Give it a value in the entity's "
                "'defaults' in TEACHERS_AID['ENTITIES'], or pass values= to draft()."
            )
            % {"cause": refusal}
        ) from None


def _counts(course: CourseWriter) -> str:
    operations = course.builder.plan.operations
    made = Counter(operation.entity for operation in operations if operation.action == "create")
    names = [name for name in ("module", "lesson", "test", "question") if made[name]]
    return ", ".join(counted(name, made[name]) for name in names) or _("no content")
