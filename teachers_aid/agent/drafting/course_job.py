"""What drafting a course and revising one have in common."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from teachers_aid.agent.coverage import Coverage, LessonFate
from teachers_aid.agent.drafting.course import CourseWriter
from teachers_aid.agent.drafting.material import Choices
from teachers_aid.agent.drafting.pictures import picture_notices
from teachers_aid.agent.drafting.quotas import MAX_QUESTIONS
from teachers_aid.agent.drafting.section import SectionOutcome, SectionTask, WrittenQuestion
from teachers_aid.agent.drafting.stages import write_section
from teachers_aid.agent.jobs.job import Job
from teachers_aid.agent.jobs.lane import Lane
from teachers_aid.agent.jobs.work import JobPart
from teachers_aid.agent.result import Result
from teachers_aid.agent.second_reading.account import account_of
from teachers_aid.chat import ChatDriver
from teachers_aid.course.tracking import COURSE
from teachers_aid.errors import Refusal, explain
from teachers_aid.outline import Outline, OutlineLesson
from teachers_aid.plan import ChangePlan, SourceRecord
from teachers_aid.reading.wording import some_of
from teachers_aid.translation import gettext as _


class CourseJob(Job[Result]):
    outline: Outline
    choices: Choices
    tasks: Sequence[SectionTask]

    @property
    def identity(self) -> object:
        return [task.fingerprint for task in self.tasks]

    def rounds(self, results: Mapping[str, Any]) -> Iterator[Mapping[str, JobPart]]:
        yield {task.key: partial(write_section, task) for task in self.tasks}

    @property
    def outcomes(self) -> Mapping[str, SectionOutcome]:
        """By the key of their task, and with their verdicts."""
        return self.runner.results

    def quotas(self, lessons: Sequence[OutlineLesson], already: int) -> dict[str, int]:
        return self.choices.quotas(self.outline, lessons, already, self._most_questions)

    def _most_questions(self, lesson: OutlineLesson) -> int:
        """So that none of a cap goes to a lesson of which the driver can ask nothing."""
        most = getattr(self._writer, "most_questions", None)
        return int(most(lesson.title, self.outline.body(lesson))) if most else MAX_QUESTIONS

    @cached_property
    def _writer(self) -> ChatDriver | None:
        return Lane(self.context.models.writer).driver_if_set

    def task_for(self, course: CourseWriter, lesson: OutlineLesson, questions: int) -> SectionTask:
        return SectionTask(
            lesson.key,
            lesson.title,
            self.outline.body(lesson),
            self.outline.passages(lesson),
            lesson=bool(course.lessons) and self.choices.lessons == "rewritten",
            questions=questions if course.quiz else 0,
            brief=self.choices.brief,
            may_ask_fewer=self.choices.questions == "auto",
            objectives=lesson.objectives,
            neighbours=self.outline.neighbours(lesson.key),
        )

    def write_lesson(
        self, course: CourseWriter, lesson: OutlineLesson, values: dict[str, Any] | None = None
    ) -> LessonFate:
        outcome = self.outcomes.get(lesson.key)
        fate = LessonFate(failure=outcome.failure if outcome else "")
        if outcome and not outcome.finished:
            fate.skipped = self.stopped or _("The run ended before this section.")
            if self.choices.lessons == "rewritten" and outcome.lesson is None:
                return fate
        try:
            if course.lessons:
                fate.key = course.add_lesson(lesson, outcome, values).key
        except Refusal as refusal:
            fate.failure = _("The lesson was refused: %(cause)s") % {"cause": explain(refusal)}
        return fate

    def write_questions(
        self,
        course: CourseWriter,
        lesson: OutlineLesson,
        fate: LessonFate,
        questions: Sequence[WrittenQuestion] | None = None,
        *,
        in_exam: bool = False,
    ) -> None:
        """All that were written for the lesson, unless `questions` are given."""
        if questions is None:
            questions = self.outcomes.get(lesson.key, SectionOutcome()).questions
        for written in questions:
            try:
                holder = course.exam_holder() if in_exam else None
                if (
                    course.add_question(lesson, written, holder)
                    and not written.second_reading.objects
                ):
                    fate.questions += 1
                    fate.exam_questions += in_exam
                    fate.tested.add(written.objective)
            except Refusal as refusal:
                fate.failure = fate.failure or _("A question was refused: %(cause)s") % {
                    "cause": explain(refusal)
                }

    def record(self, course: CourseWriter, series: str, version: int) -> SourceRecord:
        return SourceRecord(
            series=series,
            version=version,
            course=course.rows[COURSE].id,
            documents=[document.without_pixels().to_dict() for document in self.outline.documents],
            outline=self.outline.to_dict(),
            choices=self.choices.model_dump(mode="json"),
            rows=course.rows,
            questions=course.questions,
        )

    def conclude(
        self, plan: ChangePlan, reply: str, coverage: Coverage, notices: list[str]
    ) -> Result:
        failures: dict[str, list[str]] = defaultdict(list)
        for section in coverage.failed:
            failures[section.reason].append(f"“{section.heading or section.location}”")
        notices = [
            *([self.stopped] if self.stopped else []),
            *(
                _("%(sections)s failed. %(cause)s")
                % {"sections": some_of(names, 3), "cause": reason}
                for reason, names in failures.items()
            ),
            *account_of(plan),
            *(_(notice) for document in self.outline.documents for notice in document.notices),
            *picture_notices(self.outline.documents),
            *notices,
        ]
        return Result(
            reply,
            plan,
            usage=self.usage,
            notices=notices,
            coverage=coverage,
            error=self.stopped,
            can_resume=not self.is_whole,
            needs_action=list(plan.needs_action),
        )
