"""The part of a revision that deals with questions whose passages have changed or gone."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any

from teachers_aid.agent.drafting.course import (
    CourseWriter,
    annotate_question,
    question_fingerprints,
)
from teachers_aid.agent.drafting.section import SectionOutcome, SectionTask, WrittenQuestion
from teachers_aid.agent.revising.rows import EDITED
from teachers_aid.course.replacing import QuestionReplacer
from teachers_aid.course.stored_questions import StoredQuestion, StoredQuestions
from teachers_aid.errors import Refusal
from teachers_aid.outline import Outline, OutlineLesson, Revision
from teachers_aid.outline.text import passage_fingerprint
from teachers_aid.plan import ChangeOperation, Flag, TrackedQuestion
from teachers_aid.reading.document import join_passages

_Outdated = tuple[TrackedQuestion, StoredQuestion]


class QuestionReviser:
    def __init__(
        self,
        course: CourseWriter,
        old: Outline,
        revision: Revision,
        tracked: Sequence[TrackedQuestion],
    ) -> None:
        self._course = course
        self._builder = course.builder
        self._old = old
        self._revision = revision
        self._status = {change.key: change.status for change in revision.changes}
        # By the key of their lesson.
        self._outdated: dict[str, list[_Outdated]] = defaultdict(list)
        self.remaining = 0
        if course.quiz is None:
            return
        self._rows = StoredQuestions(course.builder, course.quiz)
        stored = self._rows.by_id(question.id for question in tracked)
        for question in tracked:
            self._sort(question, stored.get(question.id))

    def tasks(self) -> Iterator[SectionTask]:
        """The model sees only the passages that are new, so that it asks about those."""
        outline = self._revision.outline
        for key, outdated in self._outdated.items():
            if self._status.get(key, "removed") == "removed":
                continue
            lesson, known = outline.lesson(key), self._old.passages(self._old.lesson(key))
            seen = {passage_fingerprint(passage) for _, passage in known}
            passages = outline.passages(lesson)
            fresh = [pair for pair in passages if passage_fingerprint(pair[1]) not in seen]
            # An unchanged lesson has an outdated question only where an earlier revision failed.
            if chosen := fresh if self._status[key] == "changed" else passages:
                text = join_passages(passage for _, passage in chosen)
                yield SectionTask(
                    f"{key}:questions", lesson.title, text, chosen, False, len(outdated)
                )

    def write(self, outcomes: Mapping[str, SectionOutcome]) -> None:
        for key, outdated in self._outdated.items():
            outcome = outcomes.get(f"{key}:questions")
            written = outcome.questions if outcome else []
            fresh = [each for each in written if not each.second_reading.objects]
            for tracked, stored in outdated:
                try:
                    if fresh:
                        lesson = self._revision.outline.lesson(key)
                        self._replace(tracked, stored, _take_closest(fresh, stored), lesson)
                    elif outcome is None:
                        self._remove(tracked, stored)
                    else:
                        raise Refusal(outcome.failure or "The model wrote no sound replacement.")
                except Refusal as refusal:
                    # Still tracked, so that the next revision tries again.
                    self._course.questions.append(tracked)
                    self._ask(f"The question “{stored.row.label}” is out of date. {refusal}")

    def _sort(self, question: TrackedQuestion, stored: StoredQuestion | None) -> None:
        status = self._status.get(question.lesson, "removed")
        known = question.quote and question.lesson in self._status
        found = known and self._revision.follow(question.lesson, question.quote, question.location)
        if found:
            question.lesson, _, passage, question.quote = found
            question.location = str(passage.location)
        if stored is None:
            # Dropped or deleted. It is remembered, so that it is not asked again.
            question.id = None
        elif not found and (question.quote or status == "removed"):
            self._outdated[question.lesson].append((question, stored))
            self.remaining += status != "removed"
            return
        elif not found and status == "changed":
            self._ask(f"The question “{stored.row.label}” cites nothing, and its section changed.")
        self.remaining += stored is not None
        self._course.questions.append(question)
        self._course.asked.add(question.prompt, question.correct)

    def _replace(
        self,
        tracked: TrackedQuestion,
        stored: StoredQuestion,
        written: WrittenQuestion,
        lesson: OutlineLesson,
    ) -> None:
        course = self._course
        question = written.question.ordered(len(course.questions))
        new, old = map(question_fingerprints, (question, stored.question))
        if new["question"] == old["question"]:
            course.track_question(tracked.id, lesson, question, written)
            # Nothing is written, so a person's explanation stays marked as theirs.
            course.questions[-1].written = tracked.written | {"question": new["question"]}
        elif course.asked.duplicate_of(question.prompt, question.correct):
            self._remove(tracked, stored)
        elif stored.in_use:
            containers = course.holder_for(lesson) | self._place(stored)
            lead = course.add_question(lesson, written, containers)
            assert lead
            lead.reason = f"It replaces “{stored.row.label}”, whose passage has changed."
            self._retire(stored, lead.key)
        else:
            item = self._rows.rewrite(stored, question)
            annotate_question(item[0], written)
            item[0].reason = item[0].reason or "Its passage has changed."
            item[0].flags += self._edit_flags(tracked, stored)
            self._builder.add(*item)
            course.track_question(tracked.id, lesson, question, written)

    def _remove(self, tracked: TrackedQuestion, stored: StoredQuestion) -> None:
        if stored.in_use:
            self._retire(stored, "")
            return
        operation = ChangeOperation.delete(stored.row.entity.name, stored.row.id)
        operation.reason = "Its passage is no longer in the source."
        operation.flags = self._edit_flags(tracked, stored)
        self._builder.add(operation)

    def _retire(self, stored: StoredQuestion, lead: str) -> None:
        tests = [holder for holder in stored.holders if holder.id in self._place(stored).values()]
        if unlink := QuestionReplacer(self._builder, self._course.parts).remove(stored, tests):
            unlink.part_of = lead

    def _place(self, stored: StoredQuestion) -> dict[Any, Any]:
        """The test that it is in, and of several, the one that belongs to this course."""
        own = {row.id for row in self._course.rows.values()}
        holders = sorted(stored.holders, key=lambda holder: holder.id not in own)
        return {holder.entity: holder.id for holder in holders[:1]}

    def _edit_flags(self, tracked: TrackedQuestion, stored: StoredQuestion) -> list[Flag]:
        if tracked.written == question_fingerprints(stored.question):
            return []
        self._ask(f"A person has edited “{stored.row.label}”, whose passage has changed.")
        return [EDITED]

    def _ask(self, sentence: str) -> None:
        self._builder.plan.needs_action.append(sentence)


def _take_closest(fresh: list[WrittenQuestion], old: StoredQuestion) -> WrittenQuestion:
    def likeness(written: WrittenQuestion) -> float:
        return SequenceMatcher(None, written.question.prompt, old.question.prompt).ratio()

    closest = max(fresh, key=likeness)
    fresh.remove(closest)
    return closest
