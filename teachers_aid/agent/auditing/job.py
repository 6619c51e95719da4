"""Reads every lesson and question of a course against a source. It writes nothing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from teachers_aid.agent.auditing.report import AuditItem, AuditReport
from teachers_aid.agent.auditing.stages import Audited, audit_lesson, audit_questions
from teachers_aid.agent.drafting.section import SectionOutcome
from teachers_aid.agent.jobs.job import Job, JobContext
from teachers_aid.agent.jobs.work import JobPart
from teachers_aid.agent.second_reading.account import commonest_cause, counted
from teachers_aid.agent.second_reading.items import QUESTIONS_PER_CALL
from teachers_aid.agent.second_reading.source_index import SourceIndex
from teachers_aid.catalog import read_only
from teachers_aid.course import CourseBuilder, Lesson, Question
from teachers_aid.course.columns import write_part
from teachers_aid.course.replacing import QuestionReplacer
from teachers_aid.course.stored_course import StoredCourse
from teachers_aid.course.stored_source import current_sources
from teachers_aid.errors import Refusal, TeachersAidError, explain
from teachers_aid.plan import ChangeOperation, Citation
from teachers_aid.reading import Document
from teachers_aid.tools.citing import SourcePassages
from teachers_aid.translation import gettext, ngettext
from teachers_aid.validation import PlanBuilder


class AuditJob(Job[AuditReport]):
    def __init__(self, context: JobContext, course: Any, given: Sequence[Document]) -> None:
        """With no documents given, the source is the one that the course was drafted from."""
        super().__init__(context)
        with read_only(self.scope):
            scoped = context.new_builder().scoped
            self.stored = StoredCourse(scoped, course)
            records = () if given else current_sources(scoped, course)
        self.documents = [*given, *(Document.from_dict(d) for r in records for d in r.documents)]
        self._index = SourceIndex(self.documents)
        if not self.documents:
            raise TeachersAidError(
                gettext("This course has no stored source. Give the handbook to read it against.")
            )
        if not self._index:
            raise TeachersAidError(gettext("The source has no text to read the course against."))

    @property
    def identity(self) -> object:
        return "audit", str(self.stored.course.id)

    def rounds(self, results: Mapping[str, Any]) -> Iterator[Mapping[str, JobPart]]:
        stored, index = self.stored, self._index
        parts: list[JobPart] = []
        for lesson in stored.lessons:
            cited = stored.citations(lesson)
            parts.append(
                partial(audit_lesson, Audited(lesson, cited, index.for_lesson(lesson, cited)))
            )
        groups: dict[str, list[Audited]] = defaultdict(list)
        for question in stored.questions:
            cited = stored.citations(question)
            excerpt = index.for_question(question, cited)
            groups[excerpt.text].append(Audited(question, cited, excerpt))
        for group in groups.values():
            for start in range(0, len(group), QUESTIONS_PER_CALL):
                parts.append(
                    partial(audit_questions, index, group[start : start + QUESTIONS_PER_CALL])
                )
        yield {str(number): part for number, part in enumerate(parts)}

    def result(self) -> AuditReport:
        found = {_key(each.item): each for part in self.runner.results.values() for each in part}
        content: list[Lesson | Question] = [*self.stored.lessons, *self.stored.questions]
        audited = [found[_key(item)] for item in content]
        with read_only(self.scope):
            corrections = _Corrections(self.context.new_builder(), self.stored)
            items = [self._item(each, corrections.propose(each)) for each in audited]
        plan, title = corrections.builder.plan, self.stored.course.title
        plan.leave_out({operation.key for operation in plan.operations})
        plan.summary = gettext("Corrections to “%(title)s”") % {"title": title}
        readings = [item.reading for item in items]
        sources = ", ".join(document.name for document in self.documents)
        summary = gettext("Read “%(title)s” against %(sources)s: %(counts)s.") % {
            "title": title,
            "sources": sources,
            "counts": counted(readings) or gettext("it has no content"),
        }
        if count := len(plan.left_out):
            summary += " " + ngettext(
                "%(count)d correction is proposed. None applies unless a person keeps it.",
                "%(count)d corrections are proposed. None applies unless a person keeps it.",
                count,
            ) % {"count": count}
        is_incomplete = bool(self.stopped or self.failures)
        return AuditReport(
            gettext("Incomplete. %(summary)s") % {"summary": summary} if is_incomplete else summary,
            plan,
            usage=self.usage,
            notices=[
                *filter(None, [self.stopped]),
                *commonest_cause(readings),
                *corrections.refusals,
                *(gettext(notice) for document in self.documents for notice in document.notices),
            ],
            error=self.stopped or ("" if self.progress.done else next(iter(self.failures), "")),
            can_resume=not self.is_whole,
            needs_action=list(plan.needs_action),
            items=items,
        )

    def _item(self, audited: Audited, has_correction: bool) -> AuditItem:
        item = audited.item
        label = item.title if isinstance(item, Lesson) else item.prompt
        entity = self.stored.entity_of(item).name
        return AuditItem(entity, item.id, label, audited.reading, _places(audited), has_correction)


class _Corrections:
    def __init__(self, builder: PlanBuilder, stored: StoredCourse) -> None:
        self.builder, self._stored = builder, stored
        self._parts = CourseBuilder(builder)
        self.refusals: list[str] = []

    def propose(self, audited: Audited) -> bool:
        item, new = audited.item, audited.correction
        if new is None:
            return False
        try:
            lead = (
                self._lesson(item, new) if isinstance(item, Lesson) else self._question(item, new)
            )
        except Refusal as refusal:
            self.refusals.append(
                gettext("The site refused a correction: %(cause)s") % {"cause": explain(refusal)}
            )
            return False
        if lead:
            lead.reason = gettext("The version on the site is disputed. %(reason)s") % {
                "reason": audited.reading.reason
            }
            if isinstance(item, Lesson) and audited.excerpt.is_basis:
                lead.citations = list(audited.citations)
        return lead is not None

    def _lesson(self, old: Lesson, new: SectionOutcome) -> ChangeOperation | None:
        assert new.lesson
        if new.lesson.body.strip() == old.body.strip():
            return None
        entity = self._stored.entity_of(old)
        values = write_part(entity, Lesson("", new.lesson.body))
        lead = self.builder.add(ChangeOperation.update(entity.name, old.id, values))[0]
        lead.second_reading = new.lesson_reading
        lead.flags += self._stored.losses(old)
        return lead

    def _question(self, old: Question, new: SectionOutcome) -> ChangeOperation | None:
        written, replacer = new.questions[0], QuestionReplacer(self.builder, self._parts)
        stored = replacer.stored.by_id([old.id]).get(old.id)
        if stored is None or stored.question != old:
            raise Refusal(gettext("its question has changed since it was read."))
        question = written.question.in_order_of(old)
        question = replace(question, feedback={**question.feedback, **question.feedback_from(old)})
        if (keys := dict(question.options)).keys() == dict(old.options).keys():
            question = replace(question, options=tuple((t, keys[t]) for t, _ in old.options))
        lead = replacer.change(stored, question, stored.tests_in(self._stored.course))
        if lead:
            lead.flags += written.flags
            lead.citations, lead.second_reading = written.citations, written.second_reading
        return lead


def _key(item: Lesson | Question) -> tuple[type, Any]:
    return type(item), item.id


def _places(audited: Audited) -> list[Citation]:
    """Those of the reader's words, or else the likeliest by the item's own."""
    item, reading, sources = audited.item, audited.reading, SourcePassages(audited.excerpt.passages)
    quotes = [each.source_words for each in reading.differences] or [reading.quote]
    quoted = [citation for quote in quotes for citation in sources.for_quote(quote)]
    if quoted or (reading.verdict == "not_in_source" and isinstance(item, Question)):
        return list(dict.fromkeys(quoted))
    if isinstance(item, Question):
        known = audited.citations[0].quote if audited.citations else ""
        return sources.for_question(item.prompt, item.correct, reading.quote or known)
    if audited.excerpt.is_basis:
        return sources.for_all()
    return sources.for_text(*item.body.split("\n\n")[:5]) or sources.for_all()[:1]
