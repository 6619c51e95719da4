"""A final exam. Each lesson's writer adds its share to the lesson's own, so none is a repeat."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from teachers_aid.agent.drafting.quotas import MAX_QUESTIONS, fitting_count, spread
from teachers_aid.agent.drafting.section import SectionOutcome, SectionTask, WrittenQuestion
from teachers_aid.catalog import EntityCatalog
from teachers_aid.outline import Outline, OutlineLesson
from teachers_aid.plan import ChangePlan
from teachers_aid.quality import QuestionIndex
from teachers_aid.translation import gettext as _
from teachers_aid.translation import ngettext

MAX_EXAM = 200
_LEAST_USUAL, _MOST_USUAL = 5, 20


def usual_size(outline: Outline) -> int:
    """For a brief that asks for an exam and names no number."""
    counts = [fitting_count(outline, each) for each in outline.lessons if each.gets_questions]
    return min(max(len(counts), _LEAST_USUAL), _MOST_USUAL, sum(counts))


@dataclass
class Allotted:
    """By the key of a lesson, in the course's order."""

    own: dict[str, list[WrittenQuestion]] = field(default_factory=dict)
    exam: dict[str, list[WrittenQuestion]] = field(default_factory=dict)

    @property
    def exam_size(self) -> int:
        return sum(_is_sound(each) for written in self.exam.values() for each in written)


class Exam:
    def __init__(self, outline: Outline, size: int) -> None:
        self._outline, self.size = outline, size
        asking = [each for each in outline.lessons if each.gets_questions and size]
        asking = [each for each in asking if not each.is_minor] or asking
        self._weights = {each.key: fitting_count(outline, each) for each in asking}
        self.shares = _capped(spread(size, self._weights))

    def make_up(
        self,
        tasks: Mapping[str, SectionTask],
        outcomes: Mapping[str, SectionOutcome],
        task_for: Callable[[OutlineLesson, int], SectionTask],
    ) -> list[SectionTask]:
        """One more try for those that were not written, were repeats or are disputed."""
        first = {key: outcomes[key] for key in tasks}
        if not self.size or any(each.failure or not each.finished for each in first.values()):
            return []
        spent = {key for key, task in tasks.items() if len(first[key].questions) < task.questions}
        weights = {key: weight for key, weight in self._weights.items() if key not in spent}
        missing = self.size - self.allot(tasks, first).exam_size
        return [
            replace(
                task_for(self._outline.lesson(key), count),
                key=_second(key),
                lesson=False,
                exam=count,
                asked=tuple(w.question.prompt for w in first.get(key, SectionOutcome()).questions),
            )
            for key, count in _capped(spread(missing, weights)).items()
            if count
        ]

    def allot(
        self, tasks: Mapping[str, SectionTask], outcomes: Mapping[str, SectionOutcome]
    ) -> Allotted:
        """The exam takes a lesson's last sound questions, but never its only one."""
        allotted, asked = Allotted(), QuestionIndex()
        for key, task in tasks.items():
            written = _new(outcomes[key], asked) if self.size else outcomes[key].questions
            sound = [each for each in written if _is_sound(each)]
            taken = sound[max(len(sound) - task.exam, 1) :] if task.exam else []
            taken = written if task.exam == task.questions else taken
            allotted.own[key] = [each for each in written if each not in taken]
            allotted.exam[key] = taken
        allotted.exam = {
            key: allotted.exam.get(key, []) + _new(outcomes.get(_second(key)), asked)
            for key in self._weights
        }
        return allotted

    def account(
        self, made: int, pass_mark: float | None, plan: ChangePlan, catalog: EntityCatalog
    ) -> Iterator[str]:
        """For the teacher, where `made` of its questions are in the plan."""
        if made < self.size:
            yield (
                _(
                    "The final exam has %(made)s of the %(size)s questions asked for: no "
                    "more were written that are sound and repeat no other."
                )
                % {"made": made, "size": self.size}
            )
        elif made:
            yield ngettext(
                "The final exam has %(count)d question.",
                "The final exam has %(count)d questions.",
                made,
            ) % {"count": made}
        if pass_mark is None:
            return
        test, values = catalog.entities.get("test"), {"mark": pass_mark}
        if not (test and "pass_mark" in test.roles):
            yield (
                _(
                    "The pass mark of %(mark)g%% was not set: the site has no entity "
                    "'test' with the role 'pass_mark'."
                )
                % values
            )
        elif made if self.size else any(op.entity == "test" for op in plan.operations):
            yield (
                _("The pass mark of the exam is %(mark)g%%.")
                if made
                else _("The pass mark of each test is %(mark)g%%.")
            ) % values
        else:
            yield (
                _("The pass mark of %(mark)g%% was not set: the draft has no test for it.") % values
            )


def _second(key: str) -> str:
    return f"{key}:exam"


def _capped(shares: Mapping[str, int]) -> dict[str, int]:
    return {key: min(count, MAX_QUESTIONS) for key, count in shares.items()}


def _is_sound(written: WrittenQuestion) -> bool:
    return not written.second_reading.objects


def _new(outcome: SectionOutcome | None, asked: QuestionIndex) -> list[WrittenQuestion]:
    new = []
    for each in outcome.questions if outcome else ():
        if not asked.duplicate_of(each.question.prompt, each.question.correct):
            asked.add(each.question.prompt, each.question.correct)
            new.append(each)
    return new
