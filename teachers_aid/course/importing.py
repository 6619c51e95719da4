"""Puts a teacher's sheet of questions into a plan exactly as typed, with no model."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from teachers_aid.course.builder import CourseBuilder
from teachers_aid.course.pictures import showable
from teachers_aid.course.placing import Containers
from teachers_aid.course.question import SELECT_ALL, Question
from teachers_aid.course.question_layout import QuestionLayout
from teachers_aid.course.reader import CourseReader
from teachers_aid.course.replacing import QuestionReplacer
from teachers_aid.course.stored_questions import StoredQuestion
from teachers_aid.errors import Refusal, explain
from teachers_aid.plan import ChangeOperation, Citation, Flag, is_reference
from teachers_aid.reading.questions import QuestionSheet, SheetQuestion
from teachers_aid.text.words import fold
from teachers_aid.translation import gettext, gettext_noop, ngettext
from teachers_aid.validation import PlanBuilder

_NAMESAKE = Flag(
    "namesake",
    gettext_noop("The test already has a question in these words, with other answers. Both stay."),
)


@dataclass
class ImportReport:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    # A sentence for each row that is not in the plan, with its number.
    problems: list[str] = field(default_factory=list)
    # How the file was read, and what of it the site has no place for.
    notices: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        told = gettext(
            "Questions: %(added)s new, %(changed)s changed and %(unchanged)s unchanged."
        ) % {"added": self.added, "changed": self.changed, "unchanged": self.unchanged}
        if count := len(self.problems):
            told += " " + ngettext(
                "%(count)d could not be imported.", "%(count)d could not be imported.", count
            ) % {"count": count}
        return told


class _Test:
    """The questions that a test has, or that the plan gives it, and that no row has matched yet."""

    def __init__(self, stored: Iterable[Question], planned: Iterable[Question]) -> None:
        self.stored_prompts = Counter(question.prompt for question in stored)
        self._exact: dict[Any, list[Question]] = defaultdict(list)
        self._namesakes: dict[str, dict[Any, Question]] = defaultdict(dict)
        for question in planned:
            self._exact[question.prompt, frozenset(question.options)].append(question)
            self._namesakes[fold(question.prompt)][question.id] = question

    def as_it_asks(self, question: Question) -> Question:
        """Less the hint that our exam paper adds, if the test has the question without it."""
        hints = (f" ({hint})" for hint in (SELECT_ALL, gettext(SELECT_ALL)))
        prompts = (question.prompt, *map(question.prompt.removesuffix, hints))
        own = next((each for each in prompts if self._namesakes.get(fold(each))), question.prompt)
        return replace(question, prompt=own)

    def take_same(self, question: Question) -> Question | None:
        """The one with this prompt, these options and this key."""
        same = self._exact[question.prompt, frozenset(question.options)]
        while same:
            old = same.pop(0)
            if self._namesakes[fold(old.prompt)].pop(old.id, None):
                return old
        return None

    def take_earlier(self, question: Question) -> Question | None:
        """The one that this is a new version of."""
        namesakes = self._namesakes[fold(question.prompt)]
        closest = max(namesakes.values(), key=lambda old: _likeness(old, question), default=None)
        is_earlier = closest is not None and _likeness(closest, question) > 0.5
        return namesakes.pop(closest.id) if closest and is_earlier else None


class Importer:
    def __init__(
        self,
        builder: PlanBuilder,
        layout: QuestionLayout,
        sheet: QuestionSheet,
        parts: CourseBuilder | None = None,
    ) -> None:
        self._builder = builder
        self._layout = layout
        self._sheet = sheet
        self._parts = parts or CourseBuilder(builder)
        self._replacer = QuestionReplacer(builder, self._parts)
        builder.pictures.offer(sheet.images)
        self._tests: dict[Any, _Test] = {}
        self.report = ImportReport(problems=list(sheet.problems), notices=notices_of(sheet, layout))

    def into(self, holder_id: Any) -> ImportReport:
        """Import the whole sheet. A question that the test already has is changed, or left."""
        holder = self._builder.checker.projection.find(self._layout.holder, holder_id)
        test = self._test(holder.id)
        items = [(item, test.as_it_asks(self._showable(item)[0])) for item in self._sheet]
        # Exact matches go first, as two questions may share a prompt.
        matches = [test.take_same(question) for _, question in items]
        changes = []
        for (item, question), same in zip(items, matches, strict=True):
            old = same or test.take_earlier(question)
            question = question.with_notes_of(old) if old else question
            # What the plan itself adds is not changed again.
            if old and (is_reference(old.id) or (same and self._is_same(old, question))):
                self.report.unchanged += 1
            else:
                changes.append((item, question, old and old.id))
        stored = self._replacer.stored.by_id(id for _, _, id in changes)
        for item, question, id in changes:
            self._propose(item, question, {holder.entity: holder.id}, stored.get(id))
        return self.report

    def add(self, item: SheetQuestion, containers: Containers) -> None:
        """One row, unless its test has that very question."""
        test = self._test(containers[self._layout.holder])
        if test.take_same(question := test.as_it_asks(self._showable(item)[0])):
            self.report.unchanged += 1
        else:
            self._propose(item, question, containers, None)

    def _showable(self, item: SheetQuestion) -> tuple[Question, list[Flag]]:
        """As the site would store it, so that a second import finds it there."""
        return showable(_as_question(item, self._layout), self._layout, self._builder.pictures)

    def _test(self, id: Any) -> _Test:
        if id not in self._tests:
            reader, operations = CourseReader(self._builder.scoped), self._builder.plan.operations
            stored = () if is_reference(id) else reader.test(id).questions
            self._tests[id] = _Test(
                stored, reader.test(id, operations).questions if operations else stored
            )
        return self._tests[id]

    def _propose(
        self,
        item: SheetQuestion,
        question: Question,
        containers: Containers,
        old: StoredQuestion | None,
    ) -> None:
        report, test_id = self.report, containers[self._layout.holder]
        if not item.has_order:
            question = question.ordered(report.added + report.changed)
            question = question.in_order_of(old.question) if old else question
        lead: ChangeOperation | None
        lost = self._showable(item)[1]
        try:
            if lost and not all([question.prompt, *(text for text, _ in question.options)]):
                raise Refusal(
                    gettext("its question or an answer is only a picture. %(cause)s")
                    % {"cause": lost[0].message}
                )
            if old:
                tests = [holder for holder in old.holders if holder.id == test_id]
                lead = self._replacer.change(old, question, tests, beside=False)
            else:
                lead = self._parts.add_question(question, containers)[0]
        except Refusal as refusal:
            report.problems.append(
                f"{self._sheet.name}, {item.location.worded()}: {explain(refusal)}"
            )
            return
        if lead is None:
            report.unchanged += 1
            return
        namesakes = self._test(test_id).stored_prompts[question.prompt]
        lead.flags += lost + question.flags() + ([_NAMESAKE] if namesakes and not old else [])
        lead.citations = [Citation(self._sheet.name, str(item.location), item.prompt)]
        if lead.action == "create" and not is_reference(test_id):
            lead.namesakes = namesakes
        report.added += old is None
        report.changed += old is not None

    def _is_same(self, old: Question, new: Question) -> bool:
        """Of two with the same prompt and options, in all that the host has a field for."""
        layout, types = self._layout, self._layout.question.question_types
        return (
            types.get(old.type) == types.get(new.type)
            and (old.explanation == new.explanation or not layout.keeps_explanation)
            and (old.feedback == new.feedback or not layout.keeps_feedback)
        )


def notices_of(sheet: QuestionSheet, layout: QuestionLayout | None) -> list[str]:
    notices = list(sheet.notices)
    if layout and not layout.keeps_explanation and any(item.explanation for item in sheet):
        notices.append(
            gettext("The sheet's explanations were left out: the site has no field for them.")
        )
    if layout and not layout.keeps_feedback and any(item.feedback for item in sheet):
        notice = gettext("%(name)s: the site has no field for feedback on each answer.") % {
            "name": sheet.name
        }
        if layout.keeps_explanation:
            notice += " " + gettext("The key's stands in where there is no explanation.")
        notices.append(notice)
    return notices


def _as_question(item: SheetQuestion, layout: QuestionLayout) -> Question:
    options = tuple((text, text in item.correct) for text in item.options)
    feedback = {text: why for text, why in zip(item.options, item.feedback, strict=False) if why}
    on_keys = () if layout.keeps_feedback else filter(None, map(feedback.get, item.correct))
    explanation = item.explanation or "\n".join(dict.fromkeys(on_keys))
    return Question(item.prompt, item.type, options, explanation, feedback)


def _likeness(old: Question, new: Question) -> float:
    """Above a half for two versions of one question: most options stay, or half and the key."""
    if not (old.wrong or new.wrong):
        # A typed answer's prompt is the whole question.
        return 1
    was, now = ({fold(text) for text, _ in each.options} for each in (old, new))
    return (len(was & now) + (set(old.correct) == set(new.correct)) / 10) / max(len(was), len(now))
