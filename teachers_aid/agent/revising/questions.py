"""The part of a revision that deals with questions whose passages have changed or gone."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from teachers_aid.agent.drafting.course import CourseWriter, annotate_question
from teachers_aid.agent.drafting.section import WrittenQuestion
from teachers_aid.agent.revising.inquiries import Resolution
from teachers_aid.agent.revising.rows import EDITED, NOT_DRAFTED, UNCONFIRMED, RevisedRows
from teachers_aid.agent.revising.survey import Author, Case
from teachers_aid.course import Course, Question
from teachers_aid.course.replacing import QuestionReplacer
from teachers_aid.course.stored_questions import StoredQuestion
from teachers_aid.course.tracking import is_as_written
from teachers_aid.errors import Refusal, explain
from teachers_aid.plan import ChangeOperation, TrackedQuestion
from teachers_aid.quality import QuestionIndex
from teachers_aid.translation import gettext as _


class DraftedQuestions:
    """Which of a course's questions are ours, and which have had their replacement."""

    def __init__(self, tracked: Iterable[TrackedQuestion], course: Course) -> None:
        stored = {str(question.id): question for question in course.all_questions()}
        # One that was dropped or deleted is remembered, so that it is not asked again.
        self.kept = [each for each in tracked if str(each.id) in stored or each.replaces is None]
        self._present = {str(each.id): each for each in self.kept if str(each.id) in stored}
        self.replaced = {str(each.replaces) for each in self._present.values()}
        self.count = len(self._present)

    def get(self, question: Question) -> TrackedQuestion | None:
        return self._present.get(str(question.id))

    def author(self, question: Question) -> Author:
        tracked = self.get(question)
        return (
            "other"
            if tracked is None
            else "draft"
            if is_as_written(tracked, question)
            else "edited"
        )


class QuestionReviser:
    def __init__(
        self,
        course: CourseWriter,
        rows: RevisedRows,
        stored: Course,
        drafted: DraftedQuestions,
        cases: Sequence[Case],
    ) -> None:
        self._course = course
        self._rows = rows
        self._drafted = drafted
        self._replacer = QuestionReplacer(course.builder, course.parts)
        self._stored = self._replacer.stored.by_id(case.item.id for case in cases)
        self._stored_course = stored
        # By the id of a question that may change, what its test asks besides.
        self._asked: dict[Any, QuestionIndex] = defaultdict(QuestionIndex)
        for test in stored.all_tests():
            self._note_test(test.questions, self._stored.keys())
        course.questions += [each.model_copy(deep=True) for each in drafted.kept]
        outdated = {str(id) for id in self._stored}
        for each in drafted.kept:
            if str(each.id) not in outdated:
                course.asked.add(each.prompt, each.correct)

    def revise(self, case: Case, resolution: Resolution) -> None:
        old = self._stored[case.item.id]
        written = resolution.written.questions if resolution.written else []
        try:
            if str(old.row.id) in self._drafted.replaced:
                self._remove(case, old, _("It is out of date, and its replacement is in the test."))
            elif case.author == "sheet":
                self._rows.announce(
                    case, resolution, _("Correct its sheet, and import that again.")
                )
            elif written:
                self._change(case, old, written[0])
            elif case.is_gone and (case.is_evident or resolution.reading.objects):
                self._remove(case, old, _("Its passage is no longer in the source."))
            else:
                self._rows.announce(case, resolution)
        except Refusal as refusal:
            self._rows.announce(case, resolution, explain(refusal))

    def _note_test(self, questions: Sequence[Question], changing: Collection[Any]) -> None:
        if any(question.id in changing for question in questions):
            index = QuestionIndex()
            for question in questions:
                if question.id in changing:
                    self._asked[question.id] = index
                else:
                    index.add(question.prompt, question.correct)

    def _change(self, case: Case, old: StoredQuestion, written: WrittenQuestion) -> None:
        course, asked = self._course, self._asked[case.item.id]
        question = written.question.ordered(len(course.questions)).in_order_of(old.question)
        is_same = (question.prompt, set(question.options)) == (
            old.question.prompt,
            set(old.question.options),
        )
        reading = written.second_reading
        if is_same and reading.verdict == "unchecked" and not case.keeps_its_quote:
            raise Refusal(_(UNCONFIRMED))
        if is_same and not (reading.objects or case.names_a_figure_that_went(old.question.reasons)):
            asked.add(question.prompt, question.correct)
            self._rows.settle(case)
            return
        if asked.duplicate_of(question.prompt, question.correct):
            self._remove(case, old, _("It is out of date, and its test already asks what is new."))
            return
        if is_same:
            question = replace(question, options=old.question.options)
        lead = self._replacer.change(old, question, old.tests_in(self._stored_course))
        if lead is None:
            raise Refusal(
                _("It was written again just as it is. %(reason)s")
                % {"reason": written.second_reading.reason}
            )
        asked.add(question.prompt, question.correct)
        annotate_question(lead, written)
        lead.citations = lead.citations or case.basis_of_change()
        is_new = lead.action == "create"
        reason = (
            _("It replaces “%(title)s”. %(cause)s") % {"title": old.row.label, "cause": case.cause}
            if is_new
            else case.cause
        )
        self._label(case, lead, reason)
        if written.second_reading.objects:
            self._rows.announce(
                case, Resolution(), _("Its new version is disputed, and so is left out.")
            )
        self._track(case, lead, question)

    def _track(self, case: Case, lead: ChangeOperation, question: Question) -> None:
        assert isinstance(case.item, Question)
        course, earlier = self._course, self._drafted.get(case.item)
        if lead.action == "create":
            tracked = course.track_question(
                f"${lead.ref}", earlier.lesson if earlier else "", question
            )
            tracked.replaces = case.item.id
        elif earlier:
            course.questions.remove(earlier)
            tracked = course.track_question(earlier.id, earlier.lesson, question)
            tracked.replaces = earlier.replaces
            if case.author == "draft":
                tracked.before = course.fingerprints(case.item)

    def _remove(self, case: Case, old: StoredQuestion, reason: str) -> None:
        lead = self._replacer.remove(old, old.tests_in(self._stored_course))
        if lead is None:
            self._rows.doubt(case)
            return
        if lead.action != "delete":
            reason += " " + _("It is in use, so it is only taken out of its test.")
        lead.citations = case.without_basis()
        self._label(case, lead, reason)
        if case.author == "other" and str(old.row.id) not in self._drafted.replaced:
            self._rows.left_out.append(lead.key)

    def _label(self, case: Case, lead: ChangeOperation, reason: str) -> None:
        lead.reason, lead.outdated = reason, case.item.id
        if case.author != "draft":
            lead.flags = [*lead.flags, EDITED if case.author == "edited" else NOT_DRAFTED]
            told = (
                _("A person has edited “%(title)s”, whose passage has changed.")
                if case.author == "edited"
                else _("A person has written “%(title)s”, whose passage has changed.")
            )
            self._rows.ask(told % {"title": case.label})
        self._rows.doubt(case)
