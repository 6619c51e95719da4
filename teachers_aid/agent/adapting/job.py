"""Adapts every title, lesson and question of a course, in place or as a new course."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from teachers_aid.agent.adapting.proposing import AdaptedCourse
from teachers_aid.agent.adapting.record import carried, edited_rows
from teachers_aid.agent.adapting.stages import AdaptedItem, AdaptedLessons, adapt_items
from teachers_aid.agent.adapting.texts import Value, texts_of
from teachers_aid.agent.drafting.job import with_advice
from teachers_aid.agent.jobs.job import Job, JobContext
from teachers_aid.agent.jobs.work import JobPart
from teachers_aid.agent.result import Result, as_incomplete
from teachers_aid.agent.second_reading.account import account_of, leave_out_objected
from teachers_aid.agent.second_reading.source_index import SourceIndex
from teachers_aid.catalog import read_only
from teachers_aid.catalog.labels import counted
from teachers_aid.chat.tasks import AdaptTexts, declines
from teachers_aid.course import Lesson, Question
from teachers_aid.course.stored_course import StoredCourse
from teachers_aid.course.stored_source import current_sources
from teachers_aid.course.tracking import keys_by_address
from teachers_aid.errors import TeachersAidError
from teachers_aid.plan import ChangePlan
from teachers_aid.reading import Document
from teachers_aid.translation import gettext as _
from teachers_aid.translation import ngettext

MAX_INSTRUCTION_CHARS = 5_000
_QUESTIONS_PER_CALL = 10
_TITLES_PER_CALL = 40


class AdaptJob(Job[Result]):
    def __init__(self, context: JobContext, course: Any, instruction: str, copy: bool) -> None:
        """Calls no model, and fails now if the site cannot take a copy."""
        super().__init__(context)
        if not (
            isinstance(instruction, str) and 0 < len(instruction.strip()) <= MAX_INSTRUCTION_CHARS
        ):
            raise TeachersAidError(
                _("Say how to adapt the course, in up to %(limit)s characters.")
                % {"limit": f"{MAX_INSTRUCTION_CHARS:,}"}
            )
        self.instruction, self.copy = instruction.strip(), copy
        with read_only(self.scope):
            scoped = context.new_builder().scoped
            self.stored = StoredCourse(scoped, course)
            self._records = records = current_sources(scoped, course)
            self._edited = edited_rows(records[-1], self.stored, self.scope) if records else set()
        if not (self.stored.lessons or self.stored.questions):
            raise TeachersAidError(_("This course has no lessons or questions to adapt."))
        documents = [Document.from_dict(d) for record in self._records for d in record.documents]
        self._index = SourceIndex(documents)
        if declines(self.runner.writing.driver_if_set, AdaptTexts):
            raise TeachersAidError(_("This model cannot adapt a course. Set a more capable one."))
        if copy and not self.progress.done:
            with_advice(lambda: self._propose([]))

    @property
    def identity(self) -> object:
        return "adapt", str(self.stored.course.id), self.instruction

    def rounds(self, results: Mapping[str, Any]) -> Iterator[Mapping[str, JobPart]]:
        course = self.stored.course
        titled = [course, *course.modules, *course.all_tests()]
        titles = [AdaptedItem(part) for part in titled if part.id is not None and texts_of(part)]
        groups = _batches(titles, _TITLES_PER_CALL)
        groups += [[self._placed(lesson)] for lesson in self.stored.lessons if texts_of(lesson)]
        adapt = partial(adapt_items, self.instruction)
        yield {str(n): partial(adapt, group) for n, group in enumerate(groups)}
        adapted = (each for n in range(len(groups)) for each in results.get(str(n), ()))
        lessons = AdaptedLessons(adapted)
        by_source = defaultdict(list)
        for each in map(self._placed, filter(texts_of, self.stored.questions)):
            by_source[each.source].append(each)
        asked = (b for same in by_source.values() for b in _batches(same, _QUESTIONS_PER_CALL))
        yield {
            str(n): partial(adapt, group, lesson=lessons.behind(group))
            for n, group in enumerate(asked, len(groups))
        }

    def result(self) -> Result:
        adapted = [each for part in self.runner.results.values() for each in part]
        cause = self.stopped or next(iter(self.failures), "")
        if not any(each.new and each.reading for each in adapted):
            error = (
                _("Nothing was adapted, so nothing is proposed. %(cause)s") % {"cause": cause}
            ).strip()
            return Result(error, ChangePlan(), usage=self.usage, error=error)
        plan, refusals = self._propose(adapted)
        leave_out_objected(plan, self.catalog)
        title = self.stored.course.title
        heading = (
            _("A copy of “%(title)s”: %(instruction)s")
            if self.copy
            else _("Adapt “%(title)s”: %(instruction)s")
        )
        plan.summary = heading % {
            "title": title,
            "instruction": self.instruction.splitlines()[0][:100],
        }
        done = [each.old for each in adapted if each.new]
        summary = (
            _("Adapted a copy of “%(title)s”: %(counts)s.")
            if self.copy
            else _("Adapted “%(title)s”: %(counts)s.")
        ) % {"title": title, "counts": _counts(done)}
        if len(done) < len(adapted):
            share = _("%(done)d of %(total)d items adapted") % {
                "done": len(done),
                "total": len(adapted),
            }
            plan.summary, summary = as_incomplete(share, plan.summary, summary)
        return Result(
            summary,
            plan,
            usage=self.usage,
            notices=[*filter(None, [cause]), *refusals, *account_of(plan)],
            error=self.stopped,
            can_resume=not self.is_whole,
            needs_action=list(plan.needs_action),
        )

    def _placed(self, item: Lesson | Question) -> AdaptedItem:
        cited = self.stored.citations(item)
        if isinstance(item, Lesson):
            # The likeliest sections are too much to send with every lesson that rests on none.
            text = self._index.for_lesson(item, cited).text if cited else ""
        else:
            text = self._index.for_question(item, cited).text
        names = {document["name"] for record in self._records for document in record.documents}
        return AdaptedItem(item, text, any(each.source in names for each in cited))

    def _propose(self, adaptations: Sequence[AdaptedItem]) -> tuple[ChangePlan, list[str]]:
        """With what the teacher should be told."""
        with read_only(self.scope):
            builder = self.context.new_builder()
            course = AdaptedCourse(builder, self.stored, adaptations)
            if not self.copy:
                course.propose_in_place()
            else:
                record = self._records[-1] if self._records else None
                course.propose_copy(keys_by_address(record, builder.scoped))
        plan, notices = builder.plan, course.refusals
        if course.lossy and not self.copy:
            plan.leave_out(course.lossy)
            notices.append(_("Lessons that would lose what is embedded in them are left out."))
        if self._records and plan.operations:
            *others, last = self._records
            mapping, made = self.stored.mapping, course.proposed
            plan.source = carried(
                last, mapping, plan, made, self._edited, self.instruction, copy=self.copy
            )
            if others and self.copy:
                names = ", ".join(document["name"] for document in last.documents)
                notices.append(
                    _("Of the course's sources, the copy keeps only %(names)s.") % {"names": names}
                )
        return plan, notices


def _batches(items: Sequence[AdaptedItem], size: int) -> list[Sequence[AdaptedItem]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def _counts(values: Sequence[Value]) -> str:
    names = {Lesson: "lesson", Question: "question"}
    counts = Counter(names.get(type(value), "title") for value in values)
    return ", ".join(
        ngettext("%d title", "%d titles", count) % count
        if name == "title"
        else counted(name, count)
        for name, count in counts.items()
    )
